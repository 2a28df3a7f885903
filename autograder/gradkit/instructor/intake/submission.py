"""Find the sources to grade in one submission, or the reason why there are none."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from gradkit.core.label import FILE, Label
from gradkit.core.limits import OverLimit
from gradkit.instructor.course.fingerprint import release_id
from gradkit.instructor.intake.choice import Version, choose, conflicting_copies
from gradkit.instructor.intake.copies import Copy, find_copies
from gradkit.instructor.intake.helpers import Helpers
from gradkit.instructor.intake.listing import Listing, list_files
from gradkit.instructor.intake.names import python_name
from gradkit.instructor.intake.tree import Entry, Folder, on_disk

if TYPE_CHECKING:
    from gradkit.instructor.course.loader import Assignment, Course

_SHOWN = 5  # remarks of one kind


@dataclass
class Submission:
    sources: dict[str, bytes] = field(default_factory=dict)  # module -> its bytes
    notes: list[str] = field(default_factory=list)  # for the student
    review: list[str] = field(default_factory=list)  # for the instructor
    rejection: str = ""  # why nothing can be graded
    files: dict[str, str] = field(default_factory=dict)  # path -> "graded" or "ignored..."
    other_course: str = ""  # its title, if the work was packed in another

    def flag(self, remark: str) -> None:
        """Tell both the student and the instructor."""
        self.notes.append(remark)
        self.review.append(remark)


def read_submission(path: Path, course: Course, assignment: Assignment) -> Submission:
    """Read a folder, an archive or a single module. Raises OSError if the disk does."""
    entry = on_disk(path)
    return find_work(entry.entries() if isinstance(entry, Folder) else [entry], course, assignment)


def find_work(entries: list[Entry], course: Course, assignment: Assignment) -> Submission:
    """Read a submission that consists of `entries`."""
    stubs = {module: course.stubs[module].encode() for module in assignment.needs}
    try:
        listing = list_files(entries)
        copies = find_copies(listing, stubs, course.modules)
    except OverLimit as error:
        return Submission(rejection=str(error), files={e.name: "ignored: refused" for e in entries})

    helpers = Helpers(listing, assignment.needs, course.settings.packages)
    copies = helpers.remove_from(copies)
    chosen = choose(copies, assignment.modules)
    own = [copy for copy in chosen.values() if copy.module in assignment.modules]
    labels = read_labels(listing, {copy.item.folder for copy in own})
    label = _other_assignment(labels, course, assignment.name)
    found, used = Submission(other_course=other_course(labels, course)), set[str]()
    if label and _only_serves(course.assignment(label), own, assignment):
        found.rejection = _wrong_assignment(label, assignment)
    elif not own:
        found.rejection = _why_nothing(listing, course, assignment)
    else:
        found.sources, used = helpers.gather(chosen.values())
        if label:
            found.flag(f"This was packed for {label}. Its {assignment.name} files were graded.")
        releases = {each.release for each in labels if each.assignment == assignment.name} - {""}
        if releases and release_id(course, assignment) not in releases:
            found.flag(
                f"This was checked against an older release of {assignment.name}, and the checks "
                "have changed since. Unzip the latest student.zip, and run check.py again."
            )
        _explain(found, chosen, copies, assignment)
        for problem in _problems(listing):
            found.flag(problem)

    found.files = {
        **{item.path: "graded" if item.path in used else "ignored" for item in listing.items},
        **dict.fromkeys(listing.clutter, "ignored"),
        **{path: f"ignored: {why}" for path, why in listing.problems.items()},
    }
    return found


def _explain(
    found: Submission, chosen: Version, copies: list[Copy], assignment: Assignment
) -> None:
    """Say whatever was not plain about the choice of files."""
    own = [copy for copy in chosen.values() if copy.module in assignment.modules]
    if not any(copy.work for copy in own):
        found.flag(f"The {assignment.name} files are empty, or the untouched starter files.")
    elif any(a.item.folder != b.item.folder and a.work and b.work for a, b in combinations(own, 2)):
        paths = ", ".join(sorted(copy.item.path for copy in own))
        found.flag(f"The modules lie in different folders. These were graded: {paths}.")
    for copy in chosen.values():
        if copy.item.file.name != f"{copy.module}.py":
            tell = found.flag if copy.guessed else found.notes.append
            tell(f"{copy.item.path} was graded as {copy.module}.py.")
    for copy in conflicting_copies(chosen, copies, assignment.modules)[:_SHOWN]:
        if winner := chosen.get(copy.module):
            found.flag(f"{winner.item.path} was graded, and not {copy.item.path}, which differs.")
        else:
            found.flag(f"{copy.item.path} was not graded: it is part of another attempt.")


def read_labels(listing: Listing, folders: Collection[str] = ()) -> list[Label]:
    """Those in these folders, or in any if none is named."""
    items = [item for item in listing.items if item.file.name == FILE]
    wanted = [item for item in items if item.folder in folders or not folders]
    return [Label.decode(listing.read(item) or b"") for item in wanted]


def other_course(labels: list[Label], course: Course) -> str:
    """The title of the course that packed this work, unless that is `course` or is not known."""
    titles = {label.course: label.title for label in labels if label.course}
    return "" if course.id in titles or not titles else next(iter(titles.values())) or "no title"


def _other_assignment(labels: list[Label], course: Course, name: str) -> str:
    """The assignment that submit.py packed these files for, if that is not the one asked for."""
    known = [each.assignment for each in labels if each.assignment in course.settings.assignments]
    return known[0] if known and name not in known else ""


def _only_serves(other: Assignment, own: list[Copy], assignment: Assignment) -> bool:
    """Whether the files are no more than the part of this assignment that `other` builds on."""
    worked_on = {copy.module for copy in own if copy.work}
    is_part = len(own) < len(assignment.modules)
    return not worked_on or (is_part and worked_on <= set(other.needs))


def _wrong_assignment(other: str, assignment: Assignment) -> str:
    return (
        f"This is a submission for {other}, not {assignment.name}. "
        f"Hand in the zip that `python submit.py {assignment.name}` writes."
    )


def _why_nothing(listing: Listing, course: Course, assignment: Assignment) -> str:
    names = [item.file.name for item in listing.items]
    stems = {name.stem for name in map(python_name, names) if name}
    if not listing.problems:
        for other in reversed(course.offered):
            if other.name != assignment.name and stems & set(other.modules):
                return _wrong_assignment(other.name, assignment)

    wanted = ", ".join(f"{module}.py" for module in assignment.modules)
    suffixes = {name.lower().rpartition(".")[2] for name in names}
    reasons = _problems(listing)
    if names:
        more = f" and {len(names) - _SHOWN} more" if len(names) > _SHOWN else ""
        reasons.append(f"The submission holds {', '.join(names[:_SHOWN])}{more}.")
    if "ipynb" in suffixes:
        reasons.append("A notebook is not graded: the functions belong in the .py files.")
    if "pdf" in suffixes:
        reasons.append("A PDF cannot be run.")
    return " ".join([*(reasons or ["The submission is empty."]), f"Expected {wanted}."])


def _problems(listing: Listing) -> list[str]:
    """What was left out, modules first."""
    paths = sorted(listing.problems, key=lambda path: not path.endswith(".py"))
    return [f"{path} was left out: it {listing.problems[path]}." for path in paths[:_SHOWN]]
