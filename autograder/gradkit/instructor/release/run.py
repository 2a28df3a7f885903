"""Build a course: verify it, make every zip, and only then write them."""

from pathlib import Path

from gradkit.core.errors import UserError
from gradkit.core.files import replace
from gradkit.core.names import matching
from gradkit.execution.launcher import can_confine
from gradkit.instructor.course.loader import Assignment, Course
from gradkit.instructor.grader import Grader
from gradkit.instructor.release.archive import is_built, zipped
from gradkit.instructor.release.autograder import autograder
from gradkit.instructor.release.workspace import generated, workspace
from gradkit.instructor.verify.run import choose, list_misses, verify_questions


def build_course(course: Course, out: Path) -> list[Path]:
    for name in ("student.zip", *map(_zip_name, course.offered)):
        if (out / name).exists() and not is_built(out / name):
            raise UserError(
                f"{out / name} is not as gradkit built it, and would be overwritten. Move it, or "
                "change --out. Files for students belong in student_template/."
            )
    generated(course)  # A bad marker or handout is reported before the slower steps.
    if misses := list_misses(verify_questions(course, choose(course, []), 1, mutants=False)):
        raise UserError(
            f"Nothing was built, as the checks fail `gradkit verify --quick`:\n{misses}"
        )
    zips = make_zips(course)
    out.mkdir(parents=True, exist_ok=True)
    for name, content in zips.items():
        replace(out / name, content)
    return [out / name for name in zips]


def make_zips(course: Course) -> dict[str, bytes]:
    with Grader(course, can_confine()) as grader:
        zips = {"student.zip": zipped(workspace(grader))}
    return zips | {_zip_name(each): zipped(autograder(course, each)) for each in course.offered}


def _zip_name(assignment: Assignment) -> str:
    return f"{assignment.name}-autograder.zip"


def remarks(course: Course) -> list[str]:
    """What the instructor should know about this build."""
    offered = {assignment.name: assignment.points for assignment in course.offered}
    dropped = [
        name
        for name, owner in course.assignment_of.items()
        if name not in offered.get(owner, [name])
    ]
    lines = []
    if dropped:
        lines.append(f"Not graded, as course.toml gives them no points: {', '.join(dropped)}.")
    if course.settings.given:
        lines.append(f"student.zip holds the answers to: {', '.join(course.settings.given)}.")
    for name in course.settings.given:
        asked = {q: course.module_of[q] for points in offered.values() for q in points}
        if name in offered or set(matching(name, asked)) & set(course.given):
            lines.append(f"{name} is still offered, so students can hand in the given answers.")
    if course.settings.seed == "public":
        lines.append(
            "The hidden inputs come from a public seed. `gradkit init` makes a secret one."
        )
    return lines
