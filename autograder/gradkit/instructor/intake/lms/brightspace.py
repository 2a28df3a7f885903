"""Brightspace: each attempt is `<user>-<assignment> - <name> - <time>`, a folder or a prefix."""

import re
from collections import defaultdict
from contextlib import suppress

from gradkit.instructor.intake.lms import Attempt, Person, accumulate
from gradkit.instructor.intake.times import TimeError, read_time
from gradkit.instructor.intake.tree import Entry

_NAME = re.compile(
    r"(?P<user>\d+)-(?P<folder>\d+) - (?P<name>.+?) - "
    r"(?P<time>(?:(?! - ).)*\d{4}(?:(?! - ).)*?)(?: - (?P<file>.+))?",
    re.DOTALL,
)
_CLOCK = re.compile(r" (\d{1,2})[_h]?(\d\d)(\s?[AaPp]\.?[Mm]\.?)?$")  # "529 PM" is 5:29 PM


def read(entries: list[Entry]) -> list[Attempt]:
    named = [(entry, match) for entry in entries if (match := _NAME.fullmatch(entry.name))]
    names = defaultdict(set)
    for _, match in named:
        names[match["user"]].add(match["name"])
    attempts: dict[tuple[Person, str], Attempt] = {}
    for entry, match in named:
        is_shared = len(names[match["user"]]) > 1  # Then the first number is not the user's.
        student = f"{match['user']}-{match['folder']}" if is_shared else match["user"]
        key = Person(student, match["name"]), match["time"]
        if key not in attempts:
            attempts[key] = _attempt(*key)
        attempts[key].parts.append((entry, match["file"] or ""))
    index = [entry for entry in entries if entry.name == "index.html"]
    for attempt in attempts.values():
        attempt.records += index
    return accumulate(list(attempts.values()))


def _attempt(person: Person, time: str) -> Attempt:
    attempt = Attempt([person], time, unreadable_time=time)
    text, has_clock = _CLOCK.subn(r" \1:\2\3", time)
    if has_clock:
        with suppress(TimeError):
            attempt.submitted = read_time(text)
    return attempt
