"""What every LMS's gradebook comes down to: its students, and the one column to fill."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from gradkit.core.errors import UserError
from gradkit.instructor.classroom.sheets import Sheet, number, plain


class Wanted(NamedTuple):
    """How to know the column."""

    assignment: str
    title: str
    column: str | None  # from --column


class Enrolment(NamedTuple):
    """One student's row."""

    row: int
    key: str  # the id by which the LMS matches an upload
    ids: tuple[str, ...]  # ids and addresses that other systems may know, one for each column
    name: str
    aliases: tuple[str, ...] = ()  # other ways in which the LMS writes the name

    def __str__(self) -> str:
        return f"{self.name} ({self.key})" if self.name else self.key


@dataclass
class Gradebook:
    lms: str
    sheet: Sheet
    students: list[Enrolment]
    column: int  # the one to fill
    maximum: str  # as the sheet spells it; empty if it gives none
    upload_columns: list[int]  # only these, as an LMS may write back every column that it gets
    upload_rows: list[int] = field(default_factory=list)  # those that go above the students
    advice: str = ""  # on how to upload it

    def __post_init__(self) -> None:
        seen: dict[str, int] = {}
        for student in self.students:
            first = seen.setdefault(student.key, student.row)
            if first != student.row:
                raise self.sheet.error(
                    student.row, f"the id {student.key} is in row {first + 1} too. Export it again."
                )
        if not self.students:
            raise UserError(f"{self.sheet.path} lists no students with their ids.")


def column_titles(sheet: Sheet, heading: re.Pattern[str]) -> dict[int, str]:
    """For each column whose heading fits the pattern, the pattern's first group."""
    matches = enumerate(map(heading.fullmatch, sheet.headings))
    return {index: match[1] for index, match in matches if match}


def choose_column(sheet: Sheet, titles: dict[int, str], wanted: Wanted) -> int:
    """The column with exactly the wanted name. `titles` are the assignments' bare headings."""
    names = [wanted.column] if wanted.column else [wanted.assignment, wanted.title]
    names = [plain(name) for name in names]
    fits = [i for i, title in titles.items() if plain(title) in names or sheet.columns[i] in names]
    if len(fits) == 1:
        return fits[0]
    if not titles:
        raise UserError(f"{sheet.path} has no assignment's column. Add one, and export it again.")
    problem = "several columns are" if fits else "no column is"
    choices = "".join(f"\n  {sheet.headings[index]}" for index in fits or titles)
    raise UserError(
        f"{sheet.path}: {problem} called {wanted.column or wanted.assignment}. "
        f"Give --column with one of these:{choices}"
    )


def read_maximum(sheet: Sheet, row: int, text: str) -> str:
    """`text` without any separator of thousands."""
    text = re.sub(r"(?<=\d),(?=\d{3}\.)|(?<=\d)\.(?=\d{3},)|(?<=\d)\s(?=\d{3})", "", text)
    if text and number(text) is None:
        raise sheet.error(row, f"the maximum {text!r} is not a plain number. Write it as 1000.")
    return text


def full_name(sheet: Sheet, row: int, first: int | None, last: int | None) -> str:
    return f"{sheet.cell(row, first)} {sheet.cell(row, last)}".strip()
