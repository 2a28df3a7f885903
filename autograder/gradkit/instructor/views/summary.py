"""The few lines that close a class run in the terminal."""

import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from gradkit.instructor.record import PLAIN, ClassResult
from gradkit.instructor.views.statistics import averages
from gradkit.instructor.views.text import count, points, printable

_SHOWN = 10


def summary(result: ClassResult, report: Path, grades: Path, upload: Path) -> list[tuple[str, str]]:
    """Lines of plain text, each with its rich style."""
    statuses = Counter(row.status for row in result.rows)
    tally = ", ".join(
        f"{statuses[s]:,} {s}" for s in ("graded", "held", "rejected", "error") if statuses[s]
    )
    layout = "" if result.layout == PLAIN else f" from {result.layout}"
    lines = [
        (f"{result.assignment}: {count(len(result.rows), 'student')}{layout}: {tally}.", "bold")
    ]
    if middle := averages(result):
        mean, median = map(points, middle)
        lines.append((f"Mean {mean}, median {median}, out of {points(result.max_score)}.", ""))
    if result.reused:
        lines.append((f"{result.reused:,} unchanged, {result.graded:,} graded in this run.", ""))
    if result.inputs:
        lines.append((f"Still in use from an earlier run: {', '.join(result.inputs)}", ""))
    moved = [
        f"{move.student}: {points(move.before)} -> {points(move.after)}" for move in result.moved
    ]
    flagged = sorted((row for row in result.rows if row.review), key=lambda r: r.status != "error")
    lines += _section("Scores that moved", moved, "cyan")
    lines += _section(
        "Need a look", [f"{row.student}: {row.review[0]}" for row in flagged], "yellow"
    )
    unmatched = [path for path, fate in result.other_files.items() if fate == "unmatched"]
    lines += _section("Files that belong to no student", unmatched, "yellow")
    lines += _section("Warnings", result.warnings, "yellow")
    lines += _held(result)
    lines += [(f"Report: {report}", ""), (f"Grades: {grades}", "")]
    if sent := result.upload:
        lines.append((f"Upload: {upload}", ""))
        what = f"{count(sent.scores, 'score')} out of {points(sent.maximum)}"
        lines.append((f'  {what}, for the column "{sent.column}" in {sent.lms}.', ""))
        if sent.advice:
            lines.append((f"  {sent.advice}", ""))
    return [(printable(text), style) for text, style in lines]


def _held(result: ClassResult) -> Iterator[tuple[str, str]]:
    held = [row for row in result.rows if row.held]
    if held:
        yield f"Held, with no final score until you settle them ({len(held):,}):", "bold yellow"
    for row in held[:_SHOWN]:
        name = f" ({row.name})" if row.name else ""
        yield f"  {row.student}{name}, {points(row.score)} so far:", ""
        for hold in row.held:
            yield f"    {hold['cause']}", ""
            yield f"    {hold['step']}", "cyan"
    if len(held) > _SHOWN:
        yield f"  and {len(held) - _SHOWN:,} more in the report", "dim"


def _section(title: str, items: list[str], style: str) -> Iterator[tuple[str, str]]:
    if items:
        yield f"{title} ({len(items):,}):", style
        for item in items[:_SHOWN]:
            yield "  " + textwrap.shorten(item, 300, placeholder=" ..."), ""
        if len(items) > _SHOWN:
            yield f"  and {len(items) - _SHOWN:,} more in the report", "dim"
