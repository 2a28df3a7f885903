"""Blackboard's offline grade data. An upload is matched by username, and by a heading's number."""

import re

from gradkit.core.errors import UserError
from gradkit.instructor.classroom.gradebooks.gradebook import (
    Enrolment,
    Gradebook,
    Wanted,
    choose_column,
    full_name,
    read_maximum,
)
from gradkit.instructor.classroom.sheets import Sheet, plain

# As in "hw1 [Total Pts: 100 Score] |664617". The words are translated, and the order is not.
_GRADE = re.compile(r"(.*?) *(?:\[[^\[]*:\D*([\d.,]+) *([^\[]*)\])? *\|\d+", re.DOTALL)
_IDENTITY = ("last name", "first name", "username", "student id")
_NOT_POINTS = ("percentage", "letter", "text", "complete/incomplete")


def is_header(row: list[str], below: list[str]) -> bool:
    return len(row) > 3 and any(map(_GRADE.fullmatch, row[1:]))


def read(sheet: Sheet, wanted: Wanted) -> Gradebook:
    grades = {
        index: match
        for index, heading in enumerate(sheet.headings)
        if (match := _GRADE.fullmatch(heading))
    }
    column = choose_column(sheet, {index: match[1] for index, match in grades.items()}, wanted)
    _, maximum, display = grades[column].groups("")
    if plain(display) in _NOT_POINTS:
        raise UserError(
            f"{sheet.path}: the column {sheet.headings[column]} is not in points. "
            "Set its primary display to Score in Blackboard, and export it again."
        )
    identity = [sheet.column(name) for name in _IDENTITY]
    if not {"last name", "student id"} & set(sheet.columns):  # another language
        identity = [index if index < min(grades) else None for index in range(len(_IDENTITY))]
    last, first, username, student_id = identity
    students = [
        Enrolment(
            row,
            key=sheet.cell(row, username),
            ids=(sheet.cell(row, username), sheet.cell(row, student_id)),
            name=full_name(sheet, row, first, last),
        )
        for row in sheet.body()
        if sheet.cell(row, username)
    ]
    kept = [index for index in identity if index is not None]
    maximum = read_maximum(sheet, sheet.header, maximum)
    return Gradebook("Blackboard", sheet, students, column, maximum, [*kept, column])
