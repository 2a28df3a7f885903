"""One reader for each layout of a class download.

A reader takes the entries of a folder and returns the attempts that it recognises in them.
"""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from gradkit.instructor.intake.names import python_name
from gradkit.instructor.intake.tree import Entry, File, Folder
from gradkit.instructor.record import Hold


class Person(NamedTuple):
    id: str
    name: str = ""
    email: str = ""

    def __str__(self) -> str:
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id


@dataclass(slots=True)
class Attempt:
    people: list[Person]  # several for a group
    label: str = ""  # tells it from the same student's other attempts
    submitted: datetime | None = None  # without a zone if the download gives none
    unreadable_time: str = ""  # what the download gives in place of one
    marked_late: bool = False
    most_days_late: int | None = None  # by the LMS's own count, if it gives one
    other_times: list[datetime] = field(default_factory=list)  # of attempts that are not there
    holds: list[Hold] = field(default_factory=list)
    parts: list[tuple[Entry, str]] = field(default_factory=list)  # each with its original name
    records: list[Entry] = field(default_factory=list)  # the LMS's own files about it
    review: list[str] = field(default_factory=list)
    fault: str = ""  # what the download lacks, through no fault of the student

    def entries(self) -> list[Entry]:
        """What the student handed in. A folder with no original name is only a wrapper."""
        entries: list[Entry] = []
        for entry, name in self.parts:
            if isinstance(entry, Folder):
                entries += [Folder(name, entry.entries)] if name else entry.entries()
            elif isinstance(entry, File):
                entries.append(File(name or entry.name, entry.size, entry.open))
            else:
                entries.append(entry)
        return entries


def accumulate(attempts: list[Attempt]) -> list[Attempt]:
    """Put attempts in order of time. One of loose files also gets those handed in before it.

    Where each upload is an attempt, students send a forgotten or mended module on its own.
    """
    attempts = sorted(attempts, key=lambda attempt: attempt.submitted or datetime.max)
    so_far: dict[str, dict[str, Entry]] = {}
    for attempt in attempts:
        student, entries = attempt.people[0].id, attempt.entries()
        modules = {name.stem: entry for entry in entries if (name := python_name(entry.name))}
        earlier = so_far.get(student, {}) if modules else {}
        carried = [entry for module, entry in earlier.items() if module not in modules]
        if carried:
            attempt.parts += [(entry, entry.name) for entry in carried]
            names = ", ".join(entry.name for entry in carried)
            attempt.review.append(f"Graded together with {names} from an earlier attempt.")
        so_far[student] = earlier | modules
    return attempts
