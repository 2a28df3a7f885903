"""Choose one copy of each module, without mixing two attempts.

Copies that share a folder and a mark such as " (1)" belong together. Each such set is
completed from the sets that do not contradict it, and the most finished outcome wins.
"""

from collections import defaultdict
from collections.abc import Collection

from gradkit.instructor.intake.copies import Copy
from gradkit.instructor.intake.names import is_backup, natural

Version = dict[str, Copy]  # module -> its copy


def choose(copies: list[Copy], own: Collection[str]) -> Version:
    """The version to grade. The assignment's `own` modules weigh more than those it builds on."""
    copies = [copy for copy in copies if not (copy.guessed and _is_named(copy, copies))]
    sets: dict[tuple[str, str], list[Copy]] = defaultdict(list)
    for copy in copies:
        sets[copy.item.folder, copy.mark].append(copy)
    if len(sets) == 1 and len(version := {copy.module: copy for copy in copies}) == len(copies):
        return version  # the usual case, decided without a look at the code

    def merit(version: Version) -> tuple[object, ...]:
        mine = [copy for copy in version.values() if copy.module in own]
        return (
            any(copy.finished for copy in mine),
            not any(is_backup(copy.item.path) for copy in mine),
            sum(copy.finished for copy in mine),
            sum(bool(copy.work) for copy in mine),
            sum(copy.finished for copy in version.values()),
        )

    starts = [{c.module: c for c in sorted(members, key=_merit)} for members in sets.values()]
    starts.sort(key=lambda start: max(map(_standing, start.values())), reverse=True)
    return max((_completed(start, starts) for start in starts), key=merit, default={})


def conflicting_copies(chosen: Version, copies: list[Copy], own: Collection[str]) -> list[Copy]:
    """The copies passed over that may be what the student meant to hand in."""
    # An earlier assignment's old zip, left in the workspace, is no rival.
    folders = {copy.item.folder for copy in chosen.values()}
    near = [copy for copy in copies if copy.module in own or copy.item.folder in folders]
    return [copy for copy in near if _is_rival(copy, chosen.get(copy.module))]


def _is_named(guess: Copy, copies: list[Copy]) -> bool:
    """Whether a rightly named file with work in it lies beside `guess`."""
    beside = (c for c in copies if (c.module, c.item.folder) == (guess.module, guess.item.folder))
    return any(not copy.guessed and copy.work for copy in beside)


def _is_rival(copy: Copy, winner: Copy | None) -> bool:
    if winner is None:
        return bool(copy.work)
    if not copy.adds_to(winner) or (winner.finished and not copy.finished):
        return False
    set_aside = is_backup(copy.item.path) and not is_backup(winner.item.path)
    return not set_aside or copy.finished > winner.finished


def _completed(start: Version, others: list[Version]) -> Version:
    version = dict(start)
    folder = _folder(start)
    for other in sorted(others, key=lambda other: _folder(other) != folder):
        # Within a folder, each file is numbered on its own: "losses-2" goes with "outputs-1".
        if _folder(other) == folder or not _contradict(version, other):
            for module, copy in other.items():
                held = version.get(module)
                if held is None or (not held.finished and _progress(copy) > _progress(held)):
                    version[module] = copy
    return version


def _contradict(one: Version, other: Version) -> bool:
    """Whether they answer a module differently, or each has done one that the other has not."""
    pairs = [(one[module], other[module]) for module in one.keys() & other.keys()]
    leads = {bool(a.finished) - bool(b.finished) for a, b in pairs}
    return leads >= {1, -1} or any(a.finished and b.finished and a.work != b.work for a, b in pairs)


def _folder(version: Version) -> str:
    return next(iter(version.values())).item.folder


def _progress(copy: Copy) -> tuple[int, bool]:
    return copy.finished, bool(copy.work)


def _merit(copy: Copy) -> tuple[object, ...]:
    return _progress(copy), copy.item.file.name == f"{copy.module}.py"


def _standing(copy: Copy) -> tuple[object, ...]:
    """Among equally finished copies: rightly named, then nearest the top, then numbered last."""
    folder = copy.item.folder
    return (
        not is_backup(copy.item.path),
        not copy.guessed,
        -folder.count("/"),
        natural(folder.replace(".", "\0").replace("/", "\0")),  # hw1.zip before hw1-1.zip
        natural(copy.mark),
    )
