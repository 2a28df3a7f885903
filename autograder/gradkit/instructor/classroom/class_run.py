"""One pass over a download: reuse what still holds, hand out the rest, store what comes back."""

import hashlib
import platform
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import msgspec
import numpy as np

from gradkit.core.result import Result
from gradkit.instructor.attempt import failed, rejected
from gradkit.instructor.classroom.jobs import Task
from gradkit.instructor.classroom.policy import Outcome, Policy, stored_result
from gradkit.instructor.classroom.store import Store, file_names
from gradkit.instructor.course.fingerprint import fingerprint
from gradkit.instructor.course.loader import Assignment, Course
from gradkit.instructor.intake.lms import Attempt, Person
from gradkit.instructor.intake.submission import Submission, find_work
from gradkit.instructor.record import ClassResult, Record, Row
from gradkit.instructor.views import pages

OUTDATED = "This score is from an earlier run: the submission or the checks have changed since."
_VERSIONS = platform.python_version_tuple()[:2], np.__version__


@dataclass
class ClassRun:
    course: Course
    assignment: Assignment
    attempts: list[Attempt]
    policy: Policy
    store: Store
    result: ClassResult
    only: set[str]  # if any: regrade these students, and run nobody else's code
    confined: bool
    progress: Callable[[int, int], None]

    def __post_init__(self) -> None:
        self._expected = Counter(p.id for attempt in self.attempts for p in attempt.people)
        self._outcomes: dict[str, dict[int, Outcome | None]] = defaultdict(dict)
        self._stored: dict[str, tuple[Record | None, bool]] = {}
        self._fingerprints: dict[frozenset[str], str] = {}
        self._done = 0
        self.files = file_names(self._expected)
        self.design = pages.design(self.result)

    def tasks(self) -> Iterator[Task]:
        """The attempts that have to run. The others are settled on the way."""
        for key, attempt in enumerate(self.attempts):
            students = sorted(person.id for person in attempt.people)
            # A group is graded once, on its first member's hidden inputs.
            task, fault = Task(key, students[0], Submission()), attempt.fault
            try:
                found = find_work(attempt.entries(), self.course, self.assignment)
                task = task._replace(found=found)
            except Exception as error:  # one unreadable submission must not stop the class
                fault = f"The submission could not be read: {error}"
            chosen = not self.only.isdisjoint(students)
            if fault:
                self.finish(task, failed(self.assignment, task.student, fault))
            elif task.found.rejection:
                self.finish(task, rejected(self.assignment, task.student, task.found))
            elif not chosen and (old := self._reusable(task)):
                self.result.reused += 1
                self.finish(task, old)
            elif chosen or not self.only:
                self.result.graded += 1
                yield task
            else:
                self.finish(task, None)

    def finish(self, task: Task, result: Result | None) -> None:
        """Take an attempt's result, or None if it was passed over."""
        attempt, found = self.attempts[task.key], task.found
        files = found.files | {entry.name: "ignored: the LMS's record" for entry in attempt.records}
        work = hashlib.sha256(msgspec.msgpack.encode(found.sources)).hexdigest()[:12]
        outcome = result and Outcome(attempt, result, self._digest(task), found.review, files, work)
        for person in attempt.people:
            outcomes = self._outcomes[person.id]
            outcomes[task.key] = outcome
            if len(outcomes) == self._expected[person.id]:
                self._conclude(person, [outcomes[key] for key in sorted(outcomes)])
                del self._outcomes[person.id], self._stored[person.id]
        self._done += 1
        self.progress(self._done, len(self.attempts))

    def _conclude(self, person: Person, outcomes: list[Outcome | None]) -> None:
        file, (old, is_unedited) = self.files[person.id], self._load(person.id)
        outdated = None in outcomes
        record = old if outdated else self.policy.final_record(person, [o for o in outcomes if o])
        if record is None:
            return
        page = f"feedback/{file}.html"
        current = self.store.last_pages == self.design and (self.store.folder / page).exists()
        if record != old or not current:
            self.store.write(page, pages.feedback_page(record, self.result).encode())
        if record != old or not (is_unedited or outdated):
            self.store.save(file, record)
        row = Row.of(record, file)
        if outdated:
            row = replace(row, outdated=True, review=[OUTDATED, *row.review])
        self.result.rows.append(row)

    def _reusable(self, task: Task) -> Result | None:
        record, is_unedited = self._load(task.student)
        return stored_result(record, self._digest(task)) if is_unedited else None

    def _load(self, student: str) -> tuple[Record | None, bool]:
        if student not in self._stored:
            self._stored[student] = self.store.load(self.files[student])
        return self._stored[student]

    def _digest(self, task: Task) -> str:
        """Of all that decides the attempt's raw result."""
        found = task.found
        modules = frozenset(found.sources).intersection(self.course.modules)
        if modules not in self._fingerprints:
            self._fingerprints[modules] = fingerprint(self.course, self.assignment, modules)
        grader = self._fingerprints[modules], self.confined, _VERSIONS
        work = task.student, found.notes, found.rejection, found.sources
        return hashlib.sha256(msgspec.msgpack.encode([grader, work])).hexdigest()
