"""Moodle's grading worksheet. Its headings are translated, but their order is fixed."""

import re
from dataclasses import dataclass

from gradkit.core.errors import UserError
from gradkit.instructor.classroom.gradebooks.gradebook import (
    Enrolment,
    Gradebook,
    Wanted,
    read_maximum,
)
from gradkit.instructor.classroom.sheets import Sheet, plain

_PARTICIPANT = re.compile(r"\D+?(\d+)")  # "Participant 12", in any language
_TIME = re.compile(r"-|.{0,60}\d{4}.{0,60}")
_STATUS = ("status", "estado", "estatus", "statut", "stato", "статус", "ステータス", "状态", "狀態")
_ADVICE = (
    'If this assignment has grades in Moodle already, tick "Allow updating records that have been '
    'modified more recently in Moodle than in the spreadsheet". Without it, Moodle skips them.'
)


@dataclass(kw_only=True)
class Worksheet(Gradebook):
    """Also says what the download does not: who is in which team, when, and what is a draft."""

    status: int | None
    submitted: int | None


def is_header(row: list[str], below: list[str]) -> bool:
    if "identifier" in row and "grade" in row:
        return True
    translated = sum(map(bool, row)) > 5 and not re.search(r"\d", row[0])
    return translated and bool(below and _PARTICIPANT.fullmatch(below[0]))


def read(sheet: Sheet, wanted: Wanted) -> Worksheet:
    if "scale" in sheet.columns:
        raise UserError(f"{sheet.path}: this assignment is graded on a scale, not in points.")
    identifier = sheet.column("identifier") or 0
    ids = {
        row: match[1]
        for row in sheet.body()
        if (match := _PARTICIPANT.fullmatch(sheet.cell(row, identifier)))
    }
    cells = [[sheet.cell(row, column) for row in ids] for column in range(len(sheet.columns))]
    is_english = "identifier" in sheet.columns
    top = sheet.column("maximum grade") if is_english else _maximum_column(cells)
    grade = sheet.column("grade") if is_english else top and top - 1
    if wanted.column and grade is None:
        grade = sheet.column(plain(wanted.column))
    if grade is None or not ids:
        raise UserError(
            f"{sheet.path}: found no participants with a grade column. "
            "Give Moodle's grading worksheet, and name the column with --column."
        )
    if wanted.column and plain(wanted.column) != sheet.columns[grade]:
        raise UserError(
            f"{sheet.path}: Moodle takes grades only from {sheet.headings[grade]}. "
            "Leave out --column."
        )

    if is_english:
        status, name = sheet.column("status"), sheet.column("full name")
        submitted = sheet.column("last modified (submission)")
        graded = sheet.column("last modified (grade)")
        text_columns = [sheet.column("online text"), sheet.column("feedback comments")]
    else:
        status = sheet.column(*_STATUS) or _status_column(cells[:grade])
        name = None if status == 1 else 1  # Blind marking leaves the name out.
        times = [i for i in range(grade + 2, len(cells)) if all(map(_TIME.fullmatch, cells[i]))]
        submitted, graded = (times[0], times[-1]) if len(times) > 1 else (None, None)
        text_columns = list(range(submitted + 1, len(cells))) if submitted else []

    others = [i for i in range(status or grade) if i not in (identifier, name)]
    students = [
        Enrolment(row, key, tuple(sheet.cell(row, i) for i in others), sheet.cell(row, name))
        for row, key in ids.items()
    ]
    first = students[0].row
    return Worksheet(
        lms="Moodle",
        sheet=sheet,
        students=students,
        column=grade,
        maximum=read_maximum(sheet, first, sheet.cell(first, top)),
        # Moodle imports the comments too, and old ones would replace any written since.
        upload_columns=[i for i in range(len(cells)) if i == graded or i not in text_columns],
        advice=_ADVICE,
        status=status,
        submitted=submitted,
    )


def _maximum_column(cells: list[list[str]]) -> int | None:
    """The last column that holds one and the same number in every row."""
    for column in reversed(range(2, len(cells))):
        if len(set(cells[column])) == 1 and re.fullmatch(r"\d+([.,]\d+)?", cells[column][0]):
            return column
    return None


def _status_column(cells: list[list[str]]) -> int | None:
    """The first column after the names that holds words in every row, and no address."""
    for column in range(2, len(cells)):
        if all(re.match(r"[^\W\d]{2}\D*(?: - |$)", t) and "@" not in t for t in cells[column]):
            return column
    return None
