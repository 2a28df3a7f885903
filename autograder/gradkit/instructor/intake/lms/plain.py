"""One folder or archive for each student, named after the student."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from gradkit.instructor.intake.archives import ARCHIVE, FOREIGN_ARCHIVE
from gradkit.instructor.intake.lms import Attempt, Person
from gradkit.instructor.intake.names import is_clutter, natural, python_name
from gradkit.instructor.intake.tree import Barred, Entry, File, Folder
from gradkit.instructor.record import Hold

_COPY = re.compile(r"(?: ?\(\d{1,2}\)|(?: -)? copy)+$", re.IGNORECASE)
_LATE = re.compile(r"(?<![a-z])(late|overdue)(?![a-z])", re.IGNORECASE)
# Folders that sort students, such as "late" or "section 2".
_SORTING = re.compile(
    r"(late|overdue|on[ _-]?time|extensions?|extended|resubmi\w+|section|tutorial|batch)"
    r"([ _-]?(\d+|[a-z]|work|submissions?))?",
    re.IGNORECASE,
)
# Names of a piece of work, and not of a student.
_WORK = re.compile(
    r"(hw|homework|assignment|lab|submission|archive|student|work|code|src|v|version|attempt|try"
    r"|part|task|q|question|ex|exercise)"
    r"[ _-]?\d?",
    re.IGNORECASE,
)


def read(entries: list[Entry]) -> list[Attempt]:
    attempts: dict[str, Attempt] = {}  # A folder and an archive of one name are one attempt.
    for entry in entries:
        path = _stem(entry)
        # A link may stand for a student's folder: they are told that it is not followed.
        is_work = path != entry.name or not isinstance(entry, File)
        if is_work and not (isinstance(entry, Barred) and "/" in path):
            attempts.setdefault(path, _attempt(path)).parts.append((entry, ""))
    folders = defaultdict(set)
    for path, attempt in attempts.items():
        if not attempt.marked_late:
            folders[attempt.people[0].id].add(path.rpartition("/")[0])
    for attempt in attempts.values():
        if len(folders[attempt.people[0].id] - {""}) > 1:
            places = " and ".join(sorted(folders[attempt.people[0].id] - {""}))
            step = "If these are two students, rename one. If not, add --accept {id}."
            attempt.holds.append(Hold(f"{places} each have a student of this name.", step))
        attempt.holds += _may_be_students(attempt.parts[0][0])
    return sorted(attempts.values(), key=lambda attempt: (attempt.marked_late, attempt.label))


def without_subfolders(entries: list[Entry]) -> list[Entry]:
    """Replace each folder of students by what it holds, under names such as "late/sample-01"."""
    patterns = Counter(map(_pattern, entries))
    flat: list[Entry] = []
    for entry in entries:
        inside = _students_in(entry, patterns) if isinstance(entry, Folder) else []
        flat += [replace(each, name=f"{entry.name}/{each.name}") for each in inside] or [entry]
    return flat


def _students_in(folder: Folder, patterns: Counter[str]) -> list[Entry]:
    """What the folder holds, if its name or theirs show that these are students."""
    is_sorting = _SORTING.fullmatch(folder.name)
    if not is_sorting and patterns[_pattern(folder)] > 1:
        return []  # It is named like the other students.
    try:
        inside = [entry for entry in folder.entries() if not is_clutter(entry.name)]
    except OSError:  # reported when the student is graded
        return []
    work = [e for e in inside if isinstance(e, Folder) or _stem(e) != e.name]
    if not work or any(python_name(e.name) or _WORK.fullmatch(_stem(e)) for e in inside):
        return []
    like_students = all("#" in _pattern(e) and patterns[_pattern(e)] for e in work)
    if is_sorting or (like_students and len(work) > 1):
        return sorted(inside, key=lambda entry: natural(entry.name))
    return []


def _may_be_students(entry: Entry) -> list[Hold]:
    """For a folder that holds nothing but s01, s02 and the like."""
    try:
        inside = entry.entries() if isinstance(entry, Folder) else []
    except OSError:
        return []
    work = [e for e in inside if not is_clutter(e.name)]
    patterns = {_pattern(each) for each in work}
    is_series = len(work) > 1 and len(patterns) == 1 and "#" in patterns.pop()
    if not is_series or _WORK.fullmatch(_stem(work[0])) or python_name(work[0].name):
        return []
    if isinstance(work[0], File) and _stem(work[0]) == work[0].name:
        return []
    names = " and ".join(sorted(each.name for each in work)[:2])
    step = "If those are students, move them up beside this folder. If not, add --accept {id}."
    return [Hold(f"This folder holds {names}.", step)]


def _attempt(path: str) -> Attempt:
    folder, _, name = path.rpartition("/")
    student = _COPY.sub("", name)
    if not student or _WORK.fullmatch(student):  # "hw1 (2).zip" is not a second try by "hw1".
        student = name
    return Attempt([Person(student)], path, marked_late=bool(_LATE.search(folder)))


def _stem(entry: Entry) -> str:
    if isinstance(entry, Folder):
        return entry.name
    return FOREIGN_ARCHIVE.sub("", ARCHIVE.sub("", entry.name))


def _pattern(entry: Entry) -> str:
    """The same for sample-01 and sample-02.zip."""
    return re.sub(r"\d", "#", _stem(entry))
