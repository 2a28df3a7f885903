"""Take gradkit's changes into a course, around the instructor's own.

Each file is replaced in one step and the base last, so an interrupted upgrade can be repeated.
"""

import re
import tempfile
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

import msgspec

from gradkit.core.errors import UserError
from gradkit.core.files import replace, unused
from gradkit.instructor.course.loader import SETTINGS, Course, course_files, course_id, read_tree
from gradkit.instructor.course.settings import read_settings
from gradkit.instructor.upgrade import layout
from gradkit.instructor.upgrade.base import (
    Files,
    builtin_files,
    comparable,
    is_text,
    read_base,
    write_base,
)
from gradkit.instructor.upgrade.merge import merge

CONFLICTS, BEFORE = Path("upgrade", "conflicts"), Path("upgrade", "before")
_TOML = SETTINGS.as_posix()
_OFFER = re.compile(rb"(?m)^offer\s*=[^\]]*\]")


@dataclass
class Plan:
    writes: Files = field(default_factory=dict)
    deletions: list[str] = field(default_factory=list)
    conflicts: Files = field(default_factory=dict)  # what goes to CONFLICTS
    new_assignments: list[str] = field(default_factory=list)
    # The assignments that keep their old files, each with the edited ones that are the reason.
    old_layouts: dict[str, list[str]] = field(default_factory=dict)


def upgrade(root: Path, ours: Files | None = None, rearrange: Collection[str] = ()) -> Plan:
    """`ours` are the files to upgrade to: by default, the built-in course's.

    The assignments in `rearrange` get their new files even if the old ones were edited.
    The course need not load, as it may not after an upgrade that was cut short.
    """
    settings, ours = read_settings(root / SETTINGS), dict(ours or builtin_files())
    base, yours = read_base(root), course_files(root)
    for name in rearrange:
        if name not in settings.assignments:
            raise UserError(f"The course has no assignment called {name}.")
    old_layouts = {}
    for name in settings.assignments:
        edited = layout.in_the_way(base, yours, ours, name)
        if edited and name not in rearrange:
            old_layouts[name], ours = edited, layout.with_code_of(base, ours, name)
    given_up = [path for name in rearrange for path in layout.retired(base, ours, name)]
    offer = _OFFER.search(base[_TOML])
    assert offer
    ours[_TOML] = _OFFER.sub(offer[0], ours[_TOML])  # What is offered is never gradkit's to change.

    added = [name for name in _assignments(ours) if name not in _assignments(base)]
    clashing = [name for name in added if _is_taken(name, ours, yours)]
    plan = _plan(base, yours, ours, given_up, held_back=clashing)
    if _problem(yours, plan, added):  # A new question may have the name of the instructor's own.
        plan = _plan(base, yours, ours, given_up, held_back=added)
    if problem := _problem(yours, plan):
        for path, content in {**plan.writes, **plan.conflicts}.items():
            _keep(root / CONFLICTS / path, content)
        raise UserError(
            f"Your edits and gradkit's do not work together: {problem}\nThe course was not "
            f"changed. The upgraded files are in {root / CONFLICTS}. Undo or adapt that edit, and "
            "run `gradkit upgrade` again."
        )
    after = _assignments(yours | plan.writes)
    plan.new_assignments = [name for name in after if name not in settings.assignments]
    plan.old_layouts = old_layouts
    if not settings.id:  # Hand-ins stay this course's, even if the seed is changed later.
        plan.writes[_TOML] = with_id(plan.writes.get(_TOML, yours[_TOML]), course_id(settings))

    for path, content in plan.conflicts.items():
        _keep(root / CONFLICTS / path, content)
    for path in [*plan.writes, *plan.deletions]:
        if path in yours and comparable(yours[path]) != base.get(path):
            _keep(root / BEFORE / path, yours[path])
            if path in given_up:
                _keep(root / BEFORE / f"{path}.diff", layout.edits(path, base[path], yours[path]))
    for path in sorted(plan.writes, key=lambda path: path == _TOML):
        replace(root / path, plan.writes[path])
    for path in plan.deletions:
        (root / path).unlink()
    write_base(root, ours)
    return plan


def open_conflicts(root: Path) -> list[str]:
    return list(read_tree(root / CONFLICTS))


def with_id(settings: bytes, identity: str) -> bytes:
    """course.toml with an id, in place of the comment that shows one, or else at the top."""
    line = f'id = "{identity}"'.encode()
    filled, found = re.subn(rb'(?m)^# id = ".*"', line, settings, count=1)
    return filled if found else line + b"\n" + settings.removeprefix(b"\xef\xbb\xbf")


def _plan(
    base: Files, yours: Files, ours: Files, given_up: list[str], held_back: list[str]
) -> Plan:
    """The files that are `given_up` go even if they were edited.

    The assignments that are `held_back` go to the conflicts, with any new solutions.
    """
    plan, folders = Plan(), tuple(f"assignments/{name}/" for name in held_back)
    for path, new in ours.items():
        old, own = base.get(path), yours.get(path)
        if comparable(new) == old or (own is not None and comparable(own) == comparable(new)):
            continue
        if path == _TOML and held_back:
            plan.conflicts[path], new = new, _without_tables(new, held_back)
        if old is None and (own is not None or path.startswith(folders)):
            plan.conflicts[path] = new
        elif old is None or (own is not None and comparable(own) == old):
            plan.writes[path] = new
        elif own is not None:  # What the instructor deleted stays deleted.
            _merge(plan, path, old, own, new)
    for path in base.keys() - ours.keys():
        if path in yours and (path in given_up or comparable(yours[path]) == base[path]):
            plan.deletions.append(path)
    return plan


def _merge(plan: Plan, path: str, old: bytes, own: bytes, new: bytes) -> None:
    if not all(map(is_text, (old, own, new))):
        plan.conflicts[path] = new
        return
    comment = ("#",) if path == _TOML else ()
    merged = merge(old.decode(), comparable(own).decode(), comparable(new).decode(), comment)
    newline = "\r\n" if b"\r\n" in own else "\n"
    if merged.has_conflicts:
        plan.conflicts[path] = merged.marked.replace("\n", newline).encode()
    # Settings stand alone, but half of a change to code may be worse than none.
    if (path == _TOML or not merged.has_conflicts) and merged.text.encode() != comparable(own):
        plan.writes[path] = merged.text.replace("\n", newline).encode()


def _assignments(files: Files) -> list[str]:
    return list(msgspec.toml.decode(comparable(files[_TOML]))["assignments"])


def _is_taken(name: str, ours: Files, yours: Files) -> bool:
    """Whether the instructor has an assignment of their own by this name."""
    own = {path: data for path, data in yours.items() if path.startswith(f"assignments/{name}/")}
    return any(ours.get(path) != data for path, data in own.items())


def _without_tables(settings: bytes, assignments: list[str]) -> bytes:
    for name in assignments:
        table = rb"(?m)^\[assignments\.%s[.\]].*\n([^\[\n].*\n|\n)*" % re.escape(name.encode())
        settings = re.sub(table, b"", settings)
    return settings.rstrip() + b"\n"


def _problem(yours: Files, plan: Plan, added: Collection[str] = ()) -> str:
    """Why the course would not load after the upgrade, or which name the `added` would take."""
    with tempfile.TemporaryDirectory(prefix="gradkit-") as folder:
        for path, content in (yours | plan.writes).items():
            if path not in plan.deletions:
                replace(Path(folder, path), content)
        try:
            trial = Course(Path(folder))
            trial.stubs, trial.mistakes, trial.unusual  # noqa: B018
        except UserError as error:
            return str(error).replace(f"{folder}/", "")
    for name, owner in trial.assignment_of.items():
        # Of two questions with one name the earlier keeps it, and results know them by name.
        if owner not in added and trial.assignment_of.get(trial.path_of(name)) in added:
            return f"{trial.path_of(name)} would be renamed {name}."
    return ""


def _keep(path: Path, content: bytes) -> None:
    if not (path.exists() and path.read_bytes() == content):
        replace(unused(path), content)
