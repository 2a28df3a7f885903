"""Moodle: `<name>_<number>_assignsubmission_<kind>`, as a folder or a prefix.

These are a participant's name and id, or a team's. Only the grading worksheet tells which.
"""

import re

from gradkit.instructor.intake.lms import Attempt, Person
from gradkit.instructor.intake.tree import Entry

# The team of those who are in no group has no number.
_NAME = re.compile(r"(.*?)(?:_(\d+))?_+assignsubmission_[a-z]+(?:_(.*))?", re.DOTALL)


def read(entries: list[Entry]) -> list[Attempt]:
    attempts: dict[str, Attempt] = {}
    for entry in entries:
        if match := _NAME.fullmatch(entry.name):
            name, number, original = match.groups("")
            person = Person(number or name, name)
            attempts.setdefault(person.id, Attempt([person])).parts.append((entry, original))
    return list(attempts.values())
