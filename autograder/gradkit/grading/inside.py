"""Show places in the student's code, and the values that it had there."""

import textwrap
from itertools import groupby

from gradkit.core.display import WIDTH
from gradkit.core.inspection import Span, Value
from gradkit.core.reply import Frame, printable
from gradkit.core.result import Spot
from gradkit.core.text import indent, table
from gradkit.execution.messages import Inspection
from gradkit.execution.submission import CompiledSubmission

_MAX_OPERANDS = 4
_MAX_VARIABLES = 60
_ROOM = WIDTH - 4  # for a line of code


def spots(spans: list[Span], submission: CompiledSubmission) -> list[Spot]:
    """Those that lie in the student's files. Their code is read there, and not from the worker."""
    found: list[Spot] = []
    for module, line, start, end, what in spans:
        lines = submission.lines(module)
        if 0 < line <= len(lines) and lines[line - 1].strip():
            text = lines[line - 1]
            if not text[max(start, 0) : max(end, 0)].strip():
                start, end = len(text) - len(text.lstrip()), len(text.rstrip())
            spot: Spot = {
                "file": f"{module}.py",
                "line": line,
                "code": printable(text[max(start, 0) : end][:400]),
                "column": max(start, 0),
                "what": _clean(what, 80),
            }
            found.append(spot)
    return found


def underlined(spot: Spot, submission: CompiledSubmission) -> str:
    """Its line, cut to fit the screen, and a mark under the spot."""
    line = submission.lines(spot["file"].removesuffix(".py"))[spot["line"] - 1]
    text = printable(line.replace("\t", " ")).rstrip()
    start, length = spot["column"], len(spot["code"])
    first = len(text) - len(text.lstrip())
    if start + length - first > _ROOM and start - first > 16:
        word = text.rfind(" ", start - 12, start) + 1 or start
        first, text = word - 4, f"{text[: word - 4]}... {text[word:]}"
    shown = text[first:] if len(text) - first <= _ROOM else f"{text[first : first + _ROOM - 4]} ..."
    marks = (" " * (start - first) + "^" * length)[: len(shown)]
    return f"    {shown}\n    {marks}"


def operands(inspection: Inspection) -> str:
    """What the operation that failed was given."""
    rows = [
        (_clean(each.code, 22), _described(each.value, WIDTH - 30))
        for each in inspection.operands[:_MAX_OPERANDS]
    ]
    return indent([table(list(dict.fromkeys(rows)))]) if rows else ""


def variables(inspection: Inspection, submission: CompiledSubmission) -> str:
    lines = []
    recorded = inspection.variables[:_MAX_VARIABLES]
    for (module, number), changed in groupby(recorded, lambda each: each[:2]):
        if not number:
            lines.append("      ... (lines that repeat are left out)")
            continue
        lines.append(_clean(f"{number:>4}  {submission.line(Frame(module, number, ''))}", WIDTH))
        for each in changed:
            text = f"{_clean(each.name, 30)}: {_described(each.value, 3 * WIDTH)}"
            lines += textwrap.wrap(text, WIDTH, initial_indent=" " * 8, subsequent_indent=" " * 10)
    return (
        "\n".join(["Your variables, after each line that changes them:", *lines]) if lines else ""
    )


def _described(value: Value, room: int) -> str:
    return _clean(f"{value.kind}  {value.text}".rstrip(), room)


def _clean(text: str, room: int) -> str:
    text = printable(text[: 2 * room]).replace("\n", " ").replace("\t", " ")
    return text if len(text) <= room else f"{text[: room - 3]}..."
