"""Results as terminal text. Students have this too, so it is plain ASCII with optional colour."""

import os
import re
import shutil
import sys
import textwrap
from itertools import accumulate

from gradkit.core.result import QuestionResult, Result, State

MARKS: dict[State, str] = {"passed": "#", "wrong": "X", "waiting": "~", "not started": "."}
_COLOURS = {"passed": "32", "wrong": "31", "waiting": "33", "not started": "2", "bold": "1"}


def is_fancy() -> bool:
    """Whether the terminal takes escape codes."""
    old_console = os.name == "nt" and not {"WT_SESSION", "TERM_PROGRAM"} & os.environ.keys()
    return sys.stdout.isatty() and os.environ.get("TERM") != "dumb" and not old_console


def paint(text: str, style: str) -> str:
    coloured = is_fancy() and not os.environ.get("NO_COLOR")
    return f"\x1b[{_COLOURS[style]}m{text}\x1b[0m" if coloured else text


def overflows(text: str) -> bool:
    """Whether the top of `text` would scroll off the screen."""
    return _fitting(text) < len(text.splitlines())


def pages(text: str) -> list[str]:
    lines, found = text.splitlines(), []
    while lines:
        count = max(_fitting("\n".join(lines) + "\n"), 1)
        found.append("\n".join(lines[:count]))
        lines = lines[count:]
    return found


def redraw(text: str) -> None:
    print("\x1b[2J\x1b[H" if is_fancy() else "-" * 78 + "\n", text, sep="")


def _fitting(text: str) -> int:
    """How many lines fit on the screen, with three rows to spare."""
    columns, rows = shutil.get_terminal_size()
    lines = re.sub(r"\x1b\[\d+m", "", text).splitlines()
    used = accumulate(max(len(line) - 1, 0) // columns + 1 for line in lines)
    return sum(total <= rows - 3 or not sys.stdout.isatty() for total in used)


def report(result: Result) -> str:
    """Every question's score, and then all the feedback."""
    title = f"{result['student']}, {result['assignment']}"
    if result["status"] != "graded":
        return fill(f"{title}: {result['status']}. {result['reason']}")
    questions = result["questions"]
    lines = [f"{line(q)}{q['score']:6g} / {q['max_score']:g}" for q in questions]
    told = [q for q in questions if q["feedback"] and q["state"] != "not started"]
    total = paint(f"{title}: {result['score']:g} / {result['max_score']:g}", "bold")
    return "\n\n".join(["\n".join(lines), *map(detail, told), *notes(result), total])


def line(question: QuestionResult) -> str:
    state = question["state"]
    word = paint(f"{_word(question):12}", state)
    return f"  {paint(MARKS[state], state)} {question['name']:30}{word}"


def detail(question: QuestionResult, place: str = "", text: str | None = None) -> str:
    """With `text` in place of its whole feedback."""
    heading = f"{paint(question['name'], 'bold')}: {paint(_word(question), question['state'])}"
    body = textwrap.indent(question["feedback"] if text is None else text, "  ")
    return f"{heading}{place and f'  ({place})'}\n\n{body}".rstrip()


def _word(question: QuestionResult) -> str:
    """A fixed answer passes the check of its form without earning a point."""
    is_unmarked = question["state"] == "passed" and question["score"] == 0 < question["max_score"]
    return "answered" if is_unmarked else question["state"]


def notes(result: Result) -> list[str]:
    return [fill(f"Note: {note}") for note in result["notes"]]


def progress(name: str, title: str, questions: list[QuestionResult], width: int) -> str:
    """`width` is the length of the longest bar."""
    bar = "".join(paint(MARKS[question["state"]], question["state"]) for question in questions)
    passed = sum(question["state"] == "passed" for question in questions)
    return f"{name:4} [{bar}]{' ' * (width - len(questions))} {passed:2}/{len(questions)} {title}"


def legend() -> str:
    return "     " + "   ".join(f"{paint(mark, state)} {state}" for state, mark in MARKS.items())


def fill(text: str) -> str:
    return textwrap.fill("".join(c if c.isprintable() else " " for c in text), 78)
