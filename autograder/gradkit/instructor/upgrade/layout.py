"""Assignments whose code gradkit has moved to other files.

Lines cannot be merged across files. So where the instructor has edited a file that is to go, all
the code of that assignment stays as it is, until they ask for the new files.
"""

import difflib
import re

from gradkit.instructor.upgrade.base import Files, comparable


def retired(base: Files, ours: Files, assignment: str) -> list[str]:
    """The assignment's code files that gradkit no longer has."""
    return sorted(_code(base, assignment).keys() - ours.keys())


def in_the_way(base: Files, yours: Files, ours: Files, assignment: str) -> list[str]:
    """The files in which a move would undo something of the instructor's."""
    old, new = retired(base, ours, assignment), _code(ours, assignment).keys() - base.keys()
    present = sorted(new & yours.keys())
    has_begun = any(yours[path] == ours[path] for path in present)  # and was cut short
    if not old or has_begun:
        return []
    return [path for path in old if comparable(yours.get(path, b"")) != base[path]] + present


def with_code_of(base: Files, ours: Files, assignment: str) -> Files:
    """`ours`, with this assignment's code as it is in `base`."""
    moved = _code(ours, assignment)
    return {path: data for path, data in ours.items() if path not in moved} | _code(
        base, assignment
    )


def edits(path: str, old: bytes, own: bytes) -> bytes:
    """What the instructor has changed in a file, as a diff."""
    texts = [text.decode(errors="replace").splitlines(True) for text in (old, comparable(own))]
    return "".join(difflib.unified_diff(texts[0], texts[1], path, path)).encode()


def _code(files: Files, assignment: str) -> Files:
    pattern = re.compile(rf"assignments/{re.escape(assignment)}/[^/]*\.py")
    return {path: data for path, data in files.items() if pattern.fullmatch(path)}
