"""The instructor's two lists: extensions and adjustments."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from gradkit.core.errors import UserError
from gradkit.instructor.classroom.identity import names_agree
from gradkit.instructor.classroom.late import Extension
from gradkit.instructor.classroom.roster import Roster, Student, either
from gradkit.instructor.classroom.sheets import Sheet, number, plain, read_sheet
from gradkit.instructor.course.loader import Assignment
from gradkit.instructor.intake.times import TimeError, puts_day_first, read_time
from gradkit.instructor.record import Adjustment, Hold

# Each kind of column, with the headings that it may have.
_IDS = (
    *("student", "id", "student id", "student number", "sid", "user id", "id number"),
    *("sis id", "sis user id", "sis login id", "orgdefinedid", "username", "login"),
    *("email", "e-mail", "email address"),
)
_NAMES = ("name", "full name", "student name")
_COMMON = {
    "first name": ("first name", "firstname"),
    "last name": ("last name", "lastname", "surname"),
    "assignment": ("assignment",),
    "reason": ("reason", "comment", "comments", "note", "notes", "remark", "remarks"),
}
_EXTENSIONS = {
    "due": ("due", "due date", "new due date", "deadline", "until"),
    "days": ("days", "extra days"),
    "hours": ("hours", "extra hours"),
    "submitted": ("submitted",),
}
_ADJUSTMENTS: dict[str, tuple[str, ...]] = {"points": ("points", "adjustment")}
_FARTHEST_DAYS = 300  # from the deadline. Beyond this, the year is wrong.


class Table:
    """One list, each of whose columns is known."""

    def __init__(self, path: Path, own: dict[str, tuple[str, ...]]) -> None:
        def is_header(row: list[str], _: list[str]) -> bool:
            who = {*_IDS, *_NAMES, *_COMMON["last name"]}
            return bool(who & set(row)) and any(set(row) & set(names) for names in own.values())

        self.sheet: Sheet = read_sheet(path, is_header, f"student and {' or '.join(own)}")
        self.columns: dict[str, int] = {}
        kinds = {name: kind for kind, names in (own | _COMMON).items() for name in names}
        for index, heading in enumerate(self.sheet.columns):
            if heading in ("", *_IDS, *_NAMES):
                continue
            if heading not in kinds:
                raise UserError(
                    f"{path}: the column {self.sheet.headings[index]!r} is unknown, and would be "
                    f"ignored. Delete or rename it. This list takes student, {', '.join(own)}, "
                    "reason and assignment."
                )
            if self.columns.setdefault(kinds[heading], index) != index:
                raise UserError(f"{path}: two columns give the {kinds[heading]}. Delete one.")
        self._day_first = puts_day_first(
            [self.text(row, kind) for row in self.sheet.body() for kind in ("due", "submitted")]
        )

    def rows(self) -> Iterator[int]:
        headed = {index for index, heading in enumerate(self.sheet.columns) if heading}
        for row in self.sheet.body():
            cells = self.sheet.rows[row]
            if any(cell.strip() for index, cell in enumerate(cells) if index not in headed):
                raise self.sheet.error(
                    row, "it has more cells than the header. Put text in quotes."
                )
            yield row

    def text(self, row: int, kind: str) -> str:
        return self.sheet.cell(row, self.columns.get(kind))

    def texts(self, row: int, headings: tuple[str, ...]) -> list[str]:
        columns = [i for i, heading in enumerate(self.sheet.columns) if heading in headings]
        return [text for column in columns if (text := self.sheet.cell(row, column))]

    def number(self, row: int, kind: str) -> float:
        text = self.text(row, kind)
        value = number(text or "0")
        if value is None or abs(value) > 10_000:
            raise self.sheet.error(row, f"{text!r} is not a plain number, such as 2 or -1.5.")
        return value

    def time(self, row: int, kind: str) -> datetime | None:
        text = self.text(row, kind)
        try:
            return read_time(text, self._day_first) if text else None
        except TimeError as error:
            fix = "Write it as 2027-02-05 23:59, or save the sheet as .xlsx."
            raise self.sheet.error(row, f"{error} {fix}") from None


@dataclass
class Lists:
    """Reads the lists of one assignment."""

    assignment: Assignment
    assignments: list[str]  # all of the course's
    roster: Roster
    warnings: list[str]

    def extensions(self, paths: Sequence[Path]) -> dict[str, Extension]:
        """A student's deadline and their time may come from different rows."""
        extensions: dict[str, Extension] = {}
        for table, row, student in self._rows(paths, _EXTENSIONS):
            if not any(table.text(row, kind) for kind in _EXTENSIONS):
                raise table.sheet.error(row, "it gives no date and no extra time.")
            new = Extension(
                table.time(row, "due"),
                table.number(row, "days"),
                table.number(row, "hours"),
                table.time(row, "submitted"),
            )
            for time in filter(None, (new.due, new.submitted)):
                due = self.assignment.due
                if due and abs(time.date() - due.date()).days > _FARTHEST_DAYS:
                    raise table.sheet.error(row, f"{time.date()} is far from {due.date()}. A typo?")
            old = extensions.get(student, Extension())
            deadlines = {each._replace(submitted=None) for each in (old, new)} - {Extension()}
            times = {old.submitted, new.submitted} - {None}
            may_add_up = (old.days or old.hours) and (new.days or new.hours)
            if len(deadlines) > 1 or len(times) > 1 or may_add_up:
                problem = f"{student} has an extension already. Give the whole of it in one row."
                raise table.sheet.error(row, problem)
            deadline = next(iter(deadlines), Extension())
            extensions[student] = deadline._replace(submitted=next(iter(times), None))
        return extensions

    def adjustments(self, paths: Sequence[Path]) -> dict[str, list[Adjustment]]:
        adjustments: dict[str, list[Adjustment]] = defaultdict(list)
        for table, row, student in self._rows(paths, _ADJUSTMENTS):
            if not table.text(row, "points") or not table.text(row, "reason"):
                raise table.sheet.error(row, "an adjustment needs both points and a reason.")
            new = Adjustment(points=table.number(row, "points"), reason=table.text(row, "reason"))
            if new in adjustments[student]:
                raise table.sheet.error(row, "it repeats an earlier row. Delete or reword one.")
            adjustments[student].append(new)
        return adjustments

    def _rows(
        self, paths: Sequence[Path], columns: dict[str, tuple[str, ...]]
    ) -> Iterator[tuple[Table, int, str]]:
        """The rows for this assignment and for students in the download, each with their id."""
        known = {plain(name): name for name in self.assignments}
        for table in (Table(path, columns) for path in paths):
            for row in table.rows():
                name = table.text(row, "assignment") or self.assignment.name
                if plain(name) not in known:
                    raise table.sheet.error(row, f"{name!r} is not an assignment of this course.")
                if known[plain(name)] != self.assignment.name:
                    continue
                student = self._student(table, row)
                if student.person:
                    yield table, row, student.person.id
                else:
                    place = f"{table.sheet.path.name}, row {row + 1}"
                    self.warnings.append(f"{place} is not used: {student} has no work here.")

    def _student(self, table: Table, row: int) -> Student:
        """The one student who fits every id and name in the row that anybody has."""
        names = table.texts(row, _NAMES)
        if table.text(row, "last name"):
            names.append(f"{table.text(row, 'first name')} {table.text(row, 'last name')}")
        texts = table.texts(row, _IDS) + names
        if not texts:
            raise table.sheet.error(row, "it names no student.")
        who = ", ".join(map(repr, texts))
        found = [students for text in texts if (students := self.roster.find(text))]
        if not found:
            raise table.sheet.error(
                row,
                f"nobody in the class is {who}. Correct or delete the row. The class is the "
                "students in the download, and those in the sheet that --gradebook gives.",
            )
        fitting = set.intersection(*found)
        if len(fitting) != 1:
            choices = either(fitting or set.union(*found))
            raise table.sheet.error(row, f"{who} could be {choices}. Give an id of theirs alone.")
        (student,) = fitting
        for name in names:
            if student.names() and not any(names_agree(name, own) for own in student.names()):
                cause = f"A list gives this student's id the name {name}."
                student.holds.append(Hold(cause, f"Correct row {row + 1} of {table.sheet.path}."))
        return student
