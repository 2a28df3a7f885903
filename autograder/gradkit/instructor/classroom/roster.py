"""The class: each student of the download, joined to their row of the gradebook."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

from gradkit.core.errors import UserError
from gradkit.instructor.classroom.gradebooks.gradebook import Enrolment, Gradebook
from gradkit.instructor.classroom.identity import (
    Index,
    id_keys,
    is_numeric_id,
    name_keys,
    names_agree,
)
from gradkit.instructor.intake.download import Download
from gradkit.instructor.intake.lms import Person
from gradkit.instructor.record import PLAIN, Hold

# Downloads whose ids are the institution's. Other ids mean nothing outside their own LMS.
_SHARED_IDS = ("Gradescope", "Blackboard", PLAIN)
# Downloads that hold the very id by which that LMS's gradebook goes.
_OWN_IDS = ("Canvas", "Moodle", "Blackboard")


class Evidence(IntEnum):
    DOUBTFUL = 0
    NAME = 1
    ID = 2
    INSTRUCTOR = 3


@dataclass(eq=False)
class Student:
    person: Person | None  # None if they handed nothing in
    enrolment: Enrolment | None = None
    evidence: Evidence = Evidence.ID  # that these two are the same student
    holds: list[Hold] = field(default_factory=list)

    def names(self) -> list[str]:
        return [each.name for each in (self.person, self.enrolment) if each and each.name]

    def display_name(self) -> str:
        """The gradebook spells names better than a file name does, if its row is sure."""
        if self.enrolment and self.enrolment.name and self.evidence > Evidence.DOUBTFUL:
            return self.enrolment.name
        return self.person.name if self.person else ""

    def __str__(self) -> str:
        return str(self.enrolment or self.person)


class Roster:
    def __init__(
        self, download: Download, gradebook: Gradebook | None, matches: Mapping[str, str]
    ) -> None:
        """`matches` are the instructor's own: an id in the download -> one in the gradebook."""
        self.layout = download.layout
        people = list({p.id: p for attempt in download.attempts for p in attempt.people}.values())
        students = [Student(person) for person in people]
        if gradebook:
            join = _Join(people, download.layout, gradebook)
            students = [join.match(person, matches.get(person.id)) for person in people]
            _one_for_each_row(students)
        self.students = {person.id: student for person, student in zip(people, students)}
        taken = {student.enrolment for student in students}
        self.absent = [row for row in gradebook.students if row not in taken] if gradebook else []

        self._ids, self._names = Index[Student](id_keys), Index[Student](name_keys)
        for student in [*students, *(Student(None, row) for row in self.absent)]:
            person, row = student.person, student.enrolment
            ids = [person.id, person.email] if person else []
            for text in ids + ([row.key, *row.ids] if row else []):
                self._ids.add(text, student)
            for name in student.names():
                self._names.add(name, student)
            if person and not student.names():  # A folder may be named after its student.
                self._names.add(person.id, student)

    def find(self, text: str) -> set[Student]:
        """Everyone whom an id, an address or a name could mean."""
        return self._ids.find(text) or self._names.find(text)

    def one(self, text: str, option: str) -> str:
        """The id of the student in the download whom an option names."""
        if text in self.students:
            return text
        found = [student.person for student in self.find(text) if student.person]
        if len(found) != 1:
            problem = f"could be {either(found)}" if found else "is not in the download"
            raise UserError(f"{option}: {text} {problem}.")
        return found[0].id


class _Join:
    """Looks for each person's row, and says what is doubtful about it."""

    def __init__(self, people: list[Person], layout: str, gradebook: Gradebook) -> None:
        self._layout = layout
        self._is_own = layout == gradebook.lms and layout in _OWN_IDS
        keys, self._names = Index[Enrolment](id_keys), Index[Enrolment](name_keys)
        columns = [Index[Enrolment](id_keys) for _ in gradebook.students[0].ids]
        for row in gradebook.students:
            keys.add(row.key, row)
            for column, text in zip(columns, row.ids):
                column.add(text, row)
            for name in (row.name, *row.aliases):
                self._names.add(name, row)
        self._keys, self._columns = keys, columns

        if self._is_own:
            searched = [keys]
        elif layout in _SHARED_IDS:
            searched = [keys, *columns] if layout == PLAIN else columns
        else:
            searched = []
        self._by_id, self._odd_ids = _look_up_ids([p.id for p in people if _has_id(p)], searched)
        self._by_address = {p.id: rows for p in people if (rows := _find(columns, p.email))}

    def match(self, person: Person, chosen: str | None) -> Student:
        if chosen:
            rows = self._keys.find(chosen) or _find(self._columns, chosen)
            if len(rows) != 1:
                problem = f"could be {either(rows)}" if rows else "is no id in the gradebook"
                raise UserError(f"--match {person.id}={chosen}: {chosen} {problem}.")
            return Student(person, min(rows), Evidence.INSTRUCTOR)

        by_id, by_address = (hits.get(person.id, set()) for hits in (self._by_id, self._by_address))
        by_name = set() if self._is_own else self._names.find(person.name or person.id)
        rows = by_id & by_address
        if not rows and by_id and by_address:
            return _unplaced(person, by_id | by_address)
        rows = rows or by_id or by_address or by_name
        if len(rows) > 1 and rows & by_name:
            rows = rows & by_name
        if len(rows) != 1:
            return _unplaced(person, rows) if rows else Student(person)

        (row,) = rows
        if row in by_address:
            return Student(person, row)
        doubt = self._doubt_of_id(person, row) if by_id else self._doubt_of_name(person, row)
        if doubt:
            step = f"If that is the right row, add --match {{id}}={row.key}. If not, give theirs."
            if self._layout == "Canvas":
                step += " For a group, give --match once for each member."
            return Student(person, row, Evidence.DOUBTFUL, [Hold(doubt, step)])
        return Student(person, row, Evidence.ID if by_id else Evidence.NAME)

    def _doubt_of_id(self, person: Person, row: Enrolment) -> str:
        if person.name and row.name:
            if names_agree(person.name, row.name):
                return ""
            return f"The download calls this id {person.name}, and the gradebook {row.name}."
        if person.id in self._odd_ids:
            return f"This number fits {row}, but in another column than the rest of the class."
        return ""

    def _doubt_of_name(self, person: Person, row: Enrolment) -> str:
        """It may be a namesake's row, if classmates are found by more than their names."""
        if self._by_id and _has_id(person) and person.name:
            return f"The name fits {row}, but the id {person.id} is not in the gradebook."
        if self._by_address and person.email and any("@" in text for text in row.ids):
            return f"The name fits {row}, but the address {person.email} is not in the gradebook."
        return ""


def _has_id(person: Person) -> bool:
    """Gradescope knows some students only by address or name."""
    return person.id not in (person.email, person.name)


def _find(columns: list[Index[Enrolment]], text: str) -> set[Enrolment]:
    return {row for column in columns for row in column.find(text)}


def _look_up_ids(
    ids: list[str], columns: list[Index[Enrolment]]
) -> tuple[dict[str, set[Enrolment]], set[str]]:
    """The rows for each id, and the numbers that may fit by coincidence.

    Two systems can give the same number to different students, so a class's numbers are taken
    from the column that holds them all.
    """
    numbers = {text for text in ids if is_numeric_id(text)}
    held = [{text for text in numbers if column.find(text)} for column in columns]
    known = set[str]().union(*held)
    complete = [column for column, texts in zip(columns, held) if texts == known]
    rows = {
        text: _find(complete if complete and text in numbers else columns, text) for text in ids
    }
    usual = max(held, key=len, default=set())
    return {text: found for text, found in rows.items() if found}, known - usual


def _unplaced(person: Person, rows: set[Enrolment]) -> Student:
    cause = f"In the gradebook, this could be {either(rows)}."
    return Student(person, holds=[Hold(cause, "Say which, with --match {id}=THEIR_ID.")])


def _one_for_each_row(students: list[Student]) -> None:
    """Of several students who fit one row, only the one with the best evidence keeps it."""
    claims: dict[Enrolment, list[Student]] = defaultdict(list)
    for student in students:
        if student.enrolment:
            claims[student.enrolment].append(student)
    for row, claimants in claims.items():
        best = max(student.evidence for student in claimants)
        leaders = [student for student in claimants if student.evidence == best]
        if best == Evidence.INSTRUCTOR and len(leaders) > 1:
            both = " and ".join(student.person.id for student in leaders if student.person)
            raise UserError(f"--match gives both {both} the row of {row}. Give one another row.")
        for student in claimants:
            if leaders != [student]:
                cause = f"Several students in the download fit the gradebook's {row}."
                student.holds = [Hold(cause, "Give the right row, with --match {id}=THEIR_ID.")]
                student.enrolment = None


def either(choices: Iterable[object]) -> str:
    return " or ".join(sorted(map(str, choices))[:5])
