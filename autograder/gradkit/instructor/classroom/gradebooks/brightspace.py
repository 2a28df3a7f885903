"""Brightspace's grade export. Its download shares no id with it, only the students' names."""

import re

from gradkit.instructor.classroom.gradebooks.gradebook import (
    Enrolment,
    Gradebook,
    Wanted,
    choose_column,
    column_titles,
    full_name,
    read_maximum,
)
from gradkit.instructor.classroom.sheets import Sheet

_GRADE = re.compile(r"(.*?) Points Grade *(?:<.*>)?", re.IGNORECASE | re.DOTALL)
_MAXIMUM = re.compile(r"MaxPoints: *([\d.,]+)", re.IGNORECASE)
_KEYS = ("orgdefinedid", "username")
_END = "end-of-line indicator"


def is_header(row: list[str], below: list[str]) -> bool:
    return any(key in row for key in _KEYS) and (_END in row or any(map(_GRADE.fullmatch, row)))


def read(sheet: Sheet, wanted: Wanted) -> Gradebook:
    column = choose_column(sheet, column_titles(sheet, _GRADE), wanted)
    stated = _MAXIMUM.search(sheet.headings[column])
    maximum = read_maximum(sheet, sheet.header, stated[1] if stated else "")
    students = [student for row in sheet.body() if (student := _student(sheet, row)).key]
    keys = [sheet.columns.index(key) for key in _KEYS if key in sheet.columns]
    end = [sheet.columns.index(_END)] if _END in sheet.columns else []
    advice = "Brightspace may show imported grades to students at once."
    return Gradebook(
        "Brightspace", sheet, students, column, maximum, [*keys, column, *end], advice=advice
    )


def _student(sheet: Sheet, row: int) -> Enrolment:
    number, username = (sheet.cell(row, sheet.column(key)).lstrip("#") for key in _KEYS)
    name = full_name(sheet, row, sheet.column("first name"), sheet.column("last name"))
    return Enrolment(
        row,
        key=username or number,
        ids=(number, username, sheet.cell(row, sheet.column("email"))),
        name=name,
        aliases=(f"{username} {name}", f"{name} {number}"),
    )
