"""Which packages each assignment may use."""

from collections.abc import Mapping

from gradkit.core.imports import with_imports
from gradkit.instructor.course.settings import Settings


def allowed_packages(
    settings: Settings, modules: Mapping[str, set[str]], sources: Mapping[str, bytes]
) -> dict[str, list[str]]:
    """An assignment has its own, and those of each earlier one whose modules it imports or shares.

    `modules` holds the questions of each assignment, and `sources` is the reference.
    """
    allowed: dict[str, list[str]] = {}
    for name, assignment in settings.assignments.items():
        packages = set(assignment.packages)
        if any(allowed.values()):
            reached = with_imports(modules[name], sources.get).keys()
            packages.update(
                *(theirs for other, theirs in allowed.items() if modules[other] & reached)
            )
        allowed[name] = sorted(packages)
    return allowed
