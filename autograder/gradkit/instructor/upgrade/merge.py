"""Merge two sets of changes to one text, line by line."""

from difflib import SequenceMatcher
from typing import NamedTuple

Lines = list[str]


class Merged(NamedTuple):
    text: str  # with the instructor's side of each conflict
    marked: str  # with both sides of each, between the usual markers
    has_conflicts: bool


class _Change(NamedTuple):
    start: int  # the lines of the base that it replaces
    stop: int
    lines: Lines
    is_yours: bool


def merge(base: str, yours: str, ours: str, comment: tuple[str, ...] = ()) -> Merged:
    """Where both sides differ, our change to lines that start with a `comment` gives way."""
    original = base.splitlines(keepends=True)
    changes = sorted([*_changes(original, yours, True), *_changes(original, ours, False)])
    text: Lines = []
    marked: Lines = []
    position, has_conflicts = 0, False
    for group in _overlapping(changes):
        start, stop = group[0].start, max(change.stop for change in group)
        untouched = original[start:stop]
        your, our = (
            _applied(original, start, stop, [c for c in group if c.is_yours == side])
            for side in (True, False)
        )
        is_conflict = False
        if your == untouched:
            chosen = our
        elif our in (untouched, your) or (not untouched and _holds(your, our)):
            chosen = your
        elif not untouched:  # Both added something at one place, such as the end of the file.
            chosen = your + our
        elif _without(our, comment) == _without(untouched, comment):
            chosen = your
        else:
            chosen, is_conflict, has_conflicts = your, True, True
        both = ["<<<<<<< yours\n", *your, "=======\n", *our, ">>>>>>> gradkit's\n"]
        text += original[position:start] + chosen
        marked += original[position:start] + (both if is_conflict else chosen)
        position = stop
    rest = original[position:]
    return Merged("".join(text + rest), "".join(marked + rest), has_conflicts)


def _changes(original: Lines, changed: str, is_yours: bool) -> list[_Change]:
    lines = changed.splitlines(keepends=True)
    steps = SequenceMatcher(None, original, lines, autojunk=False).get_opcodes()
    return [_Change(i, j, lines[k:m], is_yours) for tag, i, j, k, m in steps if tag != "equal"]


def _overlapping(changes: list[_Change]) -> list[list[_Change]]:
    """Groups of changes to the same lines, or that add lines at the same place."""
    groups: list[list[_Change]] = []
    for change in changes:
        last = groups[-1] if groups else []
        if any(change.start < each.stop or change[:2] == each[:2] for each in last):
            last.append(change)
        else:
            groups.append([change])
    return groups


def _applied(original: Lines, start: int, stop: int, changes: list[_Change]) -> Lines:
    lines = []
    for change in changes:
        lines += original[start : change.start] + change.lines
        start = change.stop
    return lines + original[start:stop]


def _holds(lines: Lines, part: Lines) -> bool:
    return any(lines[start : start + len(part)] == part for start in range(len(lines)))


def _without(lines: Lines, comment: tuple[str, ...]) -> Lines:
    return [line for line in lines if not line.lstrip().startswith(comment)]
