"""The files that could be a module of the course, and how much work each holds.

Source is matched by patterns, never parsed: it may be broken or hostile.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache

from gradkit.core import limits
from gradkit.instructor.intake.listing import Item, Listing
from gradkit.instructor.intake.names import NEVER_SOURCES, python_name

_PROSE = re.compile(rb'""".*?"""|#[^\r\n]*|\xef\xbb\xbf', re.DOTALL)
_FUNCTION = re.compile(rb"^def +(\w+)", re.MULTILINE)
_ANSWER = re.compile(rb"\b(return|yield)\b")


@dataclass(eq=False)
class Copy:
    module: str
    item: Item
    mark: str  # what sets it apart from other copies in its folder, such as " (1)"
    guessed: bool  # known by the functions that it defines, not by its name
    source: bytes
    stub: bytes

    @cached_property
    def work(self) -> frozenset[bytes]:
        """The top-level statements that the student wrote, without comments or layout."""
        written = _statements(self.source) - _stub_statements(self.stub)
        return frozenset(s for s in written if b"NotImplementedError" not in s or _ANSWER.search(s))

    @cached_property
    def finished(self) -> int:
        """How many of the module's functions are written."""
        return len(_functions(b"\n".join(self.work)) & _functions(self.stub))

    def adds_to(self, other: "Copy") -> bool:
        """Whether this holds work that `other` lacks."""
        return self.source != other.source and not self.work <= other.work


def find_copies(listing: Listing, stubs: Mapping[str, bytes], others: list[str]) -> list[Copy]:
    """Every readable copy of the modules in `stubs`. Files named in `others` are left alone."""
    modules = {module.lower(): module for module in stubs}
    copies = []
    for item in listing.items:
        name = python_name(item.file.name)
        if name is None or name.stem in NEVER_SOURCES:
            continue
        if module := modules.get(name.stem):
            if (source := listing.read(item)) is not None:
                copies.append(Copy(module, item, name.copy, False, source, stubs[module]))
        elif name.stem not in others and (source := listing.read(item)):
            defined = _functions(source)
            copies += [
                Copy(module, item, item.file.name, True, source, stub)
                for module, stub in stubs.items()
                if 2 * len(defined & _functions(stub)) > len(_functions(stub))
            ]
        limits.enforce(len(copies), limits.COPIES, "copies of the modules")
    return copies


def _functions(source: bytes) -> set[bytes]:
    return set(_FUNCTION.findall(source))


def _statements(source: bytes) -> frozenset[bytes]:
    lines = [line.rstrip().expandtabs(4) for line in _PROSE.sub(b"", source).splitlines()]
    statements = filter(None, re.split(rb"\n(?=\S)", b"\n".join(filter(None, lines))))
    # Of a function that is defined twice, only the last counts.
    return frozenset({(_FUNCTION.findall(s) or [s])[0]: s for s in statements}.values())


_stub_statements = lru_cache(maxsize=64)(_statements)
