"""Canvas's gradebook export. An import posts every cell that differs, blanks too."""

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

_OTHER_IDS = ("sis user id", "sis login id", "integration id")
_LEADING = ("student", "lastname", "firstname", "id", *_OTHER_IDS, "root account", "section")
_ASSIGNMENT = re.compile(r"(.*?)\s?[(（]\d+[)）]", re.DOTALL)


def is_header(row: list[str], below: list[str]) -> bool:
    return "id" in row and ("student" in row or "lastname" in row)


def read(sheet: Sheet, wanted: Wanted) -> Gradebook:
    column = choose_column(sheet, column_titles(sheet, _ASSIGNMENT), wanted)
    students, points_rows = [], []
    for row in sheet.body():
        if re.search(r"\d", sheet.cell(row, sheet.column("id"))):
            students.append(_student(sheet, row))
        elif not students and re.search(r"\d", sheet.cell(row, column)):
            points_rows = [row]  # "Points Possible", in any language
    maximum = "".join(read_maximum(sheet, row, sheet.cell(row, column)) for row in points_rows)
    leading = [sheet.columns.index(name) for name in _LEADING if name in sheet.columns]
    return Gradebook("Canvas", sheet, students, column, maximum, [*leading, column], points_rows)


def _student(sheet: Sheet, row: int) -> Enrolment:
    split_name = full_name(sheet, row, sheet.column("firstname"), sheet.column("lastname"))
    return Enrolment(
        row,
        key=sheet.cell(row, sheet.column("id")),
        ids=tuple(sheet.cell(row, sheet.column(name)) for name in _OTHER_IDS),
        name=sheet.cell(row, sheet.column("student")) or split_name,
    )
