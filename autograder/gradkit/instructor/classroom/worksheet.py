"""Complete a Moodle download from its worksheet, which alone has the teams, times and drafts."""

import re
from collections import Counter, defaultdict

from gradkit.instructor.classroom.gradebooks.gradebook import Enrolment
from gradkit.instructor.classroom.gradebooks.moodle import Worksheet
from gradkit.instructor.classroom.identity import name_words, names_agree
from gradkit.instructor.classroom.roster import Roster
from gradkit.instructor.intake.lms import Attempt, Person
from gradkit.instructor.intake.times import TimeError, read_time
from gradkit.instructor.record import Hold

# Translations keep the brackets of "Draft (not submitted)".
_DRAFT = re.compile(r"^draft|^reopened|[(（]", re.IGNORECASE)


def find_teams(attempts: list[Attempt], worksheet: Worksheet) -> None:
    """Give each folder that is a team's to the team's members."""
    sheet, column = worksheet.sheet, _group_column(attempts, worksheet)
    teams: dict[str, list[Enrolment]] = defaultdict(list)
    for member in worksheet.students:
        teams[_bare(sheet.cell(member.row, column))].append(member)
    teams.pop("", None)
    by_id = {student.key: student for student in worksheet.students}
    folders = Counter(_bare(attempt.people[0].name) for attempt in attempts)
    no_name = name_words(sheet.cell(worksheet.students[0].row, 0))[:-1]  # "Participant"

    for attempt in attempts:
        (folder,) = attempt.people
        name, student = _bare(folder.name), by_id.get(folder.id)
        if name in teams:
            attempt.people = [Person(member.key, member.name) for member in teams[name]]
            spellings = {sheet.cell(member.row, column) for member in teams[name]}
            if folders[name] > 1 or len(spellings) > 1:
                cause = f"Several teams are called {folder.name}."
                attempt.holds.append(Hold(cause, "Rename one in Moodle, and download both again."))
        elif student and name_words(folder.name)[-len(no_name) :] == no_name:  # blind marking
            attempt.people = [Person(student.key, student.name)]
        elif teams and not (student and student.name and names_agree(folder.name, student.name)):
            # The number is a participant's only before Moodle 4.1, in "Team-Member_12_...".
            attempt.people = [Person(f"team {folder.name}", folder.name)]


def add_times(attempts: list[Attempt], worksheet: Worksheet, roster: Roster) -> None:
    """Give each attempt that has no time of its own the time and status of its student's row."""
    for attempt in attempts:
        enrolment = roster.students[attempt.people[0].id].enrolment
        if enrolment and not attempt.submitted:
            _read_status(attempt, worksheet, enrolment.row, roster.layout == "Moodle")


def _bare(name: str) -> str:
    """A name, whatever Moodle did to its punctuation in a folder's name."""
    return "".join(name_words(name))


def _group_column(attempts: list[Attempt], worksheet: Worksheet) -> int | None:
    """In another language, it is the column after the status that holds a folder's name."""
    sheet = worksheet.sheet
    if "identifier" in sheet.columns:
        return sheet.column("group")
    folders = {_bare(attempt.people[0].name) for attempt in attempts}
    for column in range((worksheet.status or 1) + 1, worksheet.column):
        if any(_bare(sheet.cell(each.row, column)) in folders for each in worksheet.students):
            return column
    return None


def _read_status(attempt: Attempt, worksheet: Worksheet, row: int, is_from_moodle: bool) -> None:
    sheet = worksheet.sheet
    status, time = sheet.cell(row, worksheet.status), sheet.cell(row, worksheet.submitted)
    state, *remarks = re.split(r"\s[-–—]\s", status)
    if time == "-" and not is_from_moodle:
        return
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
