"""A class's scores as CSV."""

import csv
import io
from collections.abc import Iterable

from gradkit.instructor.record import ClassResult
from gradkit.instructor.views.text import points, printable

Cell = str | float | None


def grades(result: ClassResult) -> bytes:
    header: list[Cell] = ["student", "name", "status", "score", "max_score", "raw_score"]
    header += ["days_late", "penalty", "adjustment", *result.points, "review"]
    rows = (
        [
            *(row.student, row.name, row.status, row.final_score, result.max_score, row.raw_score),
            *(row.days_late, row.penalty, row.adjustment),
            *(row.scores.get(question) for question in result.points),
            row.remarks,
        ]
        for row in result.rows
    )
    return _csv([header, *rows])


def otter_grades(result: ClassResult) -> bytes:
    """The columns of Otter's `final_grades.csv`. The total is the final score."""
    questions = sorted(result.points)
    rows: list[list[Cell]] = [
        ["file", *questions, "total_points_earned", "percent_correct", "grading_status"],
        ["points-per-question", *map(result.points.get, questions), result.max_score, 1, "--"],
    ]
    for row in result.rows:
        missing = None if row.score is None else 0
        score = row.final_score
        share = None if score is None else score / (result.max_score or 1)
        status = "Completed" if row.status == "graded" else f"{row.status}: {row.remarks}"
        scores = [row.scores.get(question, missing) for question in questions]
        rows.append([row.student, *scores, score, share, status])
    return _csv(rows)


def _csv(rows: Iterable[Iterable[Cell]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode()


def _cell(value: Cell) -> str:
    if isinstance(value, str):
        return as_text(value)
    return "" if value is None else points(value)


def as_text(value: str) -> str:
    """A cell that is never a formula, whatever a student is called."""
    value = printable(value)
    is_formula = value.lstrip().startswith(("=", "+", "-", "@")) and value != "--"
    return "'" + value if is_formula else value
