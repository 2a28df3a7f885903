"""Find a function in a student's module. Patterns do this, as the module may not parse."""

import re
from typing import NamedTuple

_STRING = r'"""(?:\\.|[^\\])*?"""|' + r"'''(?:\\.|[^\\])*?'''"
_HEADER = re.compile(r"^(?:def|class)\b(?:[^\n#]|#[^\n]*|\n(?=[ \t)]))*?:[ \t]*(?:#.*)?\n", re.M)
_DOCSTRING = re.compile(rf"(?:[ \t]*(?:#[^\n]*)?\n)*([ \t]+[rRuU]?(?:{_STRING}))", re.DOTALL)


class Definition(NamedTuple):
    """Where a function is, from its decorators to the next top-level statement."""

    whole: slice
    header: slice
    docstring: slice  # empty, and straight after the header, if it has none


def definitions(text: str, name: str) -> list[Definition]:
    """Each top-level definition of `name`, in text whose lines end in a line feed."""
    pattern = rf'^(@.*\n)*(?P<def>def|class)\s+{name}\b.*((\n(#.*)?)*\n([ \t)\]}}]|""").*)*\n?'
    found = []
    for match in re.finditer(pattern, text, re.MULTILINE):
        header = _HEADER.match(text, match.start("def"), match.end())
        end = header.end() if header else match.end()
        docstring = _DOCSTRING.match(text, end) if header else None
        found.append(
            Definition(
                slice(*match.span()),
                slice(match.start("def"), end),
                slice(*docstring.span(1)) if docstring else slice(end, end),
            )
        )
    return found


def spliced(text: str, place: slice, new: str) -> str:
    return text[: place.start] + new + text[place.stop :]
