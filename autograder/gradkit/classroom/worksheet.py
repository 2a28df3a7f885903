"""Complete a Moodle download from its worksheet, which alone has the teams, times and drafts."""

import re
from collections import Counter, defaultdict

from gradkit.classroom.gradebooks.gradebook import Enrolment
from gradkit.classroom.gradebooks.moodle import Worksheet
from gradkit.classroom.identity import name_words
from gradkit.intake.lms import Attempt, Person
from gradkit.intake.times import TimeError, read_time
from gradkit.results.record import Hold

# Translations keep the brackets of "Draft (not submitted)".
_DRAFT = re.compile(r"^draft|^reopened|[(（]", re.IGNORECASE)

Words = tuple[str, ...]  # a name, whatever Moodle did to its punctuation in a folder's name


def complete(attempts: list[Attempt], worksheet: Worksheet) -> None:
    column = _group_column(attempts, worksheet)
    teams: dict[Words, list[Enrolment]] = defaultdict(list)
    for member in worksheet.students:
        teams[_words(worksheet.sheet.cell(member.row, column))].append(member)
    teams.pop((), None)
    by_id = {student.key: student for student in worksheet.students}
    folders = Counter(_words(attempt.people[0].name) for attempt in attempts)

    for attempt in attempts:
        (folder,) = attempt.people
        name, student = _words(folder.name), by_id.get(folder.id)
        if name in teams:
            members = teams[name]
            attempt.people = [Person(member.key, member.name) for member in members]
            spellings = {worksheet.sheet.cell(member.row, column) for member in members}
            if folders[name] > 1 or len(spellings) > 1:
                cause = f"Several teams are called {folder.name}."
                attempt.holds.append(Hold(cause, "Rename one in Moodle, and download both again."))
            student = members[0]
        elif teams:
            # The number is a participant's only before Moodle 4.1, in "Team-Member_12_...".
            team = _words(worksheet.sheet.cell(student.row, column)) if student else ()
            if not team or name[: len(team)] != team:
                attempt.people, student = [Person(f"team {folder.name}", folder.name)], None
        if student:
            if name == _words(worksheet.sheet.cell(student.row, 0))[:-1]:  # blind marking
                attempt.people = [Person(student.key, student.name)]
            _read_status(attempt, worksheet, student.row)


def _words(name: str) -> Words:
    return tuple(name_words(name))


def _group_column(attempts: list[Attempt], worksheet: Worksheet) -> int | None:
    """In another language, it is the column after the status that holds a folder's name."""
    sheet = worksheet.sheet
    if "identifier" in sheet.columns:
        return sheet.column("group")
    folders = {_words(attempt.people[0].name) for attempt in attempts}
    for column in range((worksheet.status or 1) + 1, worksheet.column):
        if any(_words(sheet.cell(each.row, column)) in folders for each in worksheet.students):
            return column
    return None


def _read_status(attempt: Attempt, worksheet: Worksheet, row: int) -> None:
    sheet = worksheet.sheet
    status, time = sheet.cell(row, worksheet.status), sheet.cell(row, worksheet.submitted)
    state, *remarks = re.split(r"\s[-–—]\s", status)
    if time == "-":
        cause = "The download has work, but the worksheet shows no submission."
        attempt.holds.append(Hold(cause, "Download the worksheet again."))
    elif _DRAFT.search(state):
        attempt.holds.append(Hold(f'Moodle shows this work as "{state}".'))
    if status:
        attempt.most_days_late = _most_days_late(remarks)
        attempt.marked_late = attempt.most_days_late != 0
    if time not in ("", "-"):
        try:
            attempt.submitted = read_time(time)
        except TimeError as error:
            raise sheet.error(row, f"{error} Download the worksheet again.") from None


def _most_days_late(remarks: list[str]) -> int | None:
    """How many days Moodle's own count can have begun. It allows for Moodle's extensions."""
    for remark in remarks:
        is_date = re.search(r"\d{4}", remark)
        if re.search(r"\d", remark) and not is_date and not remark.endswith("early"):
            if not remark.endswith("late") or "year" in remark:
                return None
            days = re.search(r"(\d+) day", remark)
            return int(days[1]) + 1 if days else 1
    return 0
