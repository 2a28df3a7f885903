"""Recognise a class download, and split it into attempts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from gradkit.core import limits
from gradkit.core.errors import UserError
from gradkit.instructor.intake.archives import ARCHIVE, Unpacker, open_zip
from gradkit.instructor.intake.listing import list_files
from gradkit.instructor.intake.lms import (
    Attempt,
    Person,
    blackboard,
    brightspace,
    canvas,
    gradescope,
    moodle,
    plain,
)
from gradkit.instructor.intake.names import RUN_FILE, is_clutter, natural, python_name
from gradkit.instructor.intake.tree import Entry, File, Folder, Unreadable, on_disk
from gradkit.instructor.record import PLAIN

READERS: dict[str, Callable[[list[Entry]], list[Attempt]]] = {
    "Gradescope": gradescope.read,
    "Moodle": moodle.read,
    "Blackboard": blackboard.read,
    "Brightspace": brightspace.read,
    "Canvas (anonymous)": canvas.read_anonymous,
    "Canvas": canvas.read,  # last: its pattern is the loosest
}

_CLASS_NAME = re.compile(r"submissions|\bclass|download|export|students|^hw\d+$", re.IGNORECASE)


@dataclass
class Download:
    layout: str
    attempts: list[Attempt]
    other_files: dict[str, str]  # what belongs to no attempt: path -> "ignored" or "unmatched"


@contextmanager
def open_download(path: Path, modules: list[str]) -> Iterator[Download]:
    """Read a folder or an archive. `modules` tell a student's folder from a class's."""
    root = on_disk(path)
    if isinstance(root, Folder):
        yield _checked(path, _split(root.entries(), modules, zipped=False))
        return
    with root.open() as stream:
        try:
            is_tar = ARCHIVE.search(root.name) and not root.name.lower().endswith(".zip")
            download = _split(Unpacker().open(root) if is_tar else open_zip(stream), modules, True)
        except Unreadable as error:
            raise UserError(f"{path} {error}. Give a folder, or the zip from your LMS.") from None
        except limits.OverLimit:
            raise UserError(f"{path} is too large to read as it is. Unpack it first.") from None
        yield _checked(path, download)


def _split(everything: list[Entry], modules: list[str], zipped: bool, depth: int = 0) -> Download:
    entries: list[Entry] = []
    ignored: list[Entry] = []
    for entry in sorted(everything, key=lambda entry: natural(entry.name)):
        (ignored if is_clutter(entry.name) or _is_output(entry) else entries).append(entry)
    students = plain.read(entries)
    if download := _recognise(entries, students):
        taken = _taken(download.attempts)
    elif len(students) == 1 and (download := _unwrap(students[0], modules, zipped, depth)):
        taken = _taken(students)
    else:
        workspace = _holds_modules(entries, modules) and any(e.name == "check.py" for e in entries)
        entries = plain.without_subfolders(entries)
        download = Download(PLAIN, [] if workspace else plain.read(entries), {})
        taken = _taken(download.attempts)
    for fate, group in (("ignored", ignored), ("unmatched", entries)):
        for entry in group:
            if id(entry) not in taken:
                download.other_files[entry.name + ("/" if isinstance(entry, Folder) else "")] = fate
    return download


def _recognise(entries: list[Entry], students: list[Attempt]) -> Download | None:
    """The LMS that accounts for most students, if more than folders and zips by name would."""
    found = []
    for layout, read in READERS.items():
        attempts = read(entries)
        taken = _taken(attempts)
        if len(attempts) > sum(id(student.parts[0][0]) not in taken for student in students):
            found.append((len(taken), Download(layout, attempts, {})))
    return max(found, key=lambda pair: pair[0])[1] if found else None


def _unwrap(only: Attempt, modules: list[str], zipped: bool, depth: int) -> Download | None:
    """Look inside a lone folder or zip, which may hold the class or be a class of one."""
    wrapper = only.parts[0][0]
    entries = wrapper.entries() if isinstance(wrapper, Folder) else []
    if isinstance(wrapper, File):
        with suppress(Unreadable, limits.OverLimit):
            entries = Unpacker().open(wrapper)
    if not entries or depth > limits.NESTING or _holds_modules(entries, modules):
        return None
    inner = _split(entries, modules, zipped, depth + 1)
    if inner.layout == PLAIN and not (inner.attempts and _CLASS_NAME.search(only.people[0].id)):
        # A class is often zipped with its folder. On disk, a lone folder is more often a student.
        enough = 2 if zipped else 3
        working = (a for a in inner.attempts if _may_hold_modules(a, modules))
        if len(list(islice(working, enough))) < enough:
            return None
    inner.other_files = {f"{wrapper.name}/{path}": fate for path, fate in inner.other_files.items()}
    inner.other_files |= {entry.name: "unmatched" for entry, _ in only.parts[1:]}
    return inner


def _checked(path: Path, download: Download) -> Download:
    if not download.attempts:
        raise UserError(
            f"{path} holds no submissions: expected an LMS download, or a folder or zip for each "
            "student. To grade one submission, use `gradkit check`."
        )
    _part_namesakes(download.attempts)
    return download


def _part_namesakes(attempts: list[Attempt]) -> None:
    """Two accounts that give the same id are two students, known by their addresses."""
    emails = defaultdict(set)
    for person in (person for attempt in attempts for person in attempt.people if person.email):
        emails[person.id].add(person.email.lower())
    for attempt in attempts:
        for index, person in enumerate(attempt.people):
            if person.email and len(emails[person.id]) > 1:
                attempt.people[index] = Person(person.email, person.name, person.email)
                attempt.review.append(f"Several students give the id {person.id}.")


def _taken(attempts: list[Attempt]) -> set[int]:
    parts = {id(entry) for attempt in attempts for entry, _ in attempt.parts}
    return parts | {id(entry) for attempt in attempts for entry in attempt.records}


def _holds_modules(entries: list[Entry], modules: list[str]) -> bool:
    return any((name := python_name(e.name)) and name.stem in modules for e in entries)


def _may_hold_modules(attempt: Attempt, modules: list[str]) -> bool:
    try:
        items = list_files(attempt.entries()).items
    except (limits.OverLimit, OSError):
        return True
    return _holds_modules([item.file for item in items], modules)


def _is_output(entry: Entry, depth: int = 3) -> bool:
    """Whether this is a folder that `gradkit grade` wrote, or holds only such folders."""
    if not isinstance(entry, Folder) or not depth:
        return False
    try:
        inside = entry.entries()
    except OSError:  # reported when the student is graded
        return False
    if any(e.name == RUN_FILE for e in inside):
        return not any(python_name(e.name) or ARCHIVE.search(e.name) for e in inside)
    inside = [e for e in inside if not is_clutter(e.name)]
    return bool(inside) and all(_is_output(e, depth - 1) for e in inside)
