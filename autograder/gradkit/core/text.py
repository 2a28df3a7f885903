"""Lay feedback out for a terminal."""

import textwrap

from gradkit.core.display import WIDTH

_MAX_PRINTED_LINES = 40


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)


def wrap(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False)


def indent(lines: list[str]) -> str:
    return textwrap.indent("\n".join(lines), "  ")


def table(rows: list[tuple[str, str]]) -> str:
    width = max((len(name) for name, _ in rows), default=0) + 2
    margin = "\n" + " " * width
    return indent([name.ljust(width) + text.replace("\n", margin) for name, text in rows])


def listed(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def printout(printed: str) -> str:
    lines = printed.rstrip().splitlines()
    if len(lines) > _MAX_PRINTED_LINES:
        lines[_MAX_PRINTED_LINES:] = ["..."]
    return "Your code printed:\n" + indent(lines) if lines else ""
