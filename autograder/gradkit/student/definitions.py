"""Find the definitions in a student's module. Patterns do this, as the module may not parse."""

import re
import textwrap
from typing import NamedTuple

_STRING = r'"""(?:\\.|[^\\])*?"""|' + r"'''(?:\\.|[^\\])*?'''"
_HEADER = re.compile(r"(?:[^\n#]|#[^\n]*|\n(?=[ \t)]))*?:[ \t]*(?:#.*)?\n")
_DOCSTRING = re.compile(rf"(?:[ \t]*(?:#[^\n]*)?\n)*([ \t]+[rRuU]?(?:{_STRING}))", re.DOTALL)
_INDENT = re.compile(r"^([ \t]+)[^\s#]", re.MULTILINE)


class Definition(NamedTuple):
    """Where a function, class or method is, from its decorators to the end of its body."""

    name: str  # "Class.method" for a method
    is_class: bool
    whole: slice
    header: slice
    docstring: slice  # empty, and straight after the header, if it has none
    indent: str
    body_indent: str


def outline(text: str) -> list[Definition]:
    """Each top-level function and class, and each method, in text whose lines end in line feeds."""
    found = []
    for each in _scan(text, slice(0, len(text)), indent="", prefix=""):
        found.append(each)
        if each.is_class:
            body = slice(each.docstring.stop, each.whole.stop)
            found += _scan(text, body, each.body_indent, prefix=f"{each.name}.")
    return found


def definitions(text: str, name: str) -> list[Definition]:
    return [each for each in outline(text) if each.name == name]


def code_of(text: str, name: str) -> str:
    """Without indentation. A property and its setter are two definitions of one name."""
    return "\n".join(textwrap.dedent(text[each.whole]) for each in definitions(text, name))


def with_added(text: str, name: str, starter: str) -> str:
    """Put the starter's `name` at the end of its class, or of the module."""
    owner = name.rpartition(".")[0]
    if not definitions(text, owner):
        return f"{text.rstrip()}\n\n\n{code_of(starter, owner or name)}"
    place = definitions(text, owner)[-1]
    method = textwrap.indent(code_of(starter, name), place.body_indent)
    return spliced(text, place.whole, f"{text[place.whole].rstrip()}\n\n{method}")


def spliced(text: str, place: slice, new: str) -> str:
    return text[: place.start] + new + text[place.stop :]


def _scan(text: str, region: slice, indent: str, prefix: str) -> list[Definition]:
    decorators = rf"(?:{indent}@.*\n)*"
    first_line = rf"{indent}(?P<keyword>def|class)\s+(?P<name>\w+).*"
    blank_or_comment = r"\n[ \t]*(?:#.*)?"
    inner_line = rf'\n{indent}(?:[ \t)\]}}]|""").*'
    pattern = rf"^{decorators}{first_line}(?:(?:{blank_or_comment})*{inner_line})*\n?"
    found = []
    for match in re.compile(pattern, re.MULTILINE).finditer(text, region.start, region.stop):
        header = _HEADER.match(text, match.start("keyword"), match.end())
        end = header.end() if header else match.end()
        docstring = _DOCSTRING.match(text, end) if header else None
        body_indent = _INDENT.search(text, end, match.end())
        found.append(
            Definition(
                name=prefix + match["name"],
                is_class=match["keyword"] == "class",
                whole=slice(*match.span()),
                header=slice(match.start("keyword"), end),
                docstring=slice(*docstring.span(1)) if docstring else slice(end, end),
                indent=indent,
                body_indent=body_indent[1] if body_indent else f"{indent}    ",
            )
        )
    return found
