"""From a student's graded attempts to one final score, which is held if it rests on a guess."""

import math
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple, cast

from gradkit.core.result import Result
from gradkit.instructor.classroom.late import Deadline, Extension, after_penalty
from gradkit.instructor.classroom.roster import Roster
from gradkit.instructor.course.settings import Late
from gradkit.instructor.intake.lms import Attempt, Person
from gradkit.instructor.intake.times import END_OF_DAY
from gradkit.instructor.record import Adjustment, AttemptRecord, Hold, Record

_GIVE_TIME = "Give its time in the `submitted` column of --extensions."


class Outcome(NamedTuple):
    attempt: Attempt
    result: Result
    digest: str
    review: list[str]
    files: dict[str, str]
    work: str  # a digest of the sources alone


class Lateness(NamedTuple):
    """How many days late an attempt is taken to be, and how few or many it could be."""

    submitted: datetime | None
    days: int = 0
    fewest: float = 0
    most: float = 0
    doubt: Hold | None = None


@dataclass
class Policy:
    deadline: Deadline | None  # An assignment with none is never late.
    late: Late
    extensions: dict[str, Extension]
    adjustments: dict[str, list[Adjustment]]
    roster: Roster
    accepted: dict[str, list[str]]  # for each student, the causes that no longer hold their score
    accepting: set[str]  # the students whose present causes join those
    timed: dict[str, tuple[str, str]]  # each time from a list, and the work that it was given for

    def final_record(self, person: Person, outcomes: list[Outcome]) -> Record:
        """The best attempt after its penalty counts; of equals, the last."""
        extension = self.extensions.get(person.id, Extension())
        times = _times([outcome.attempt for outcome in outcomes], extension)
        lateness = [self._lateness(o.attempt, time, extension) for o, time in zip(outcomes, times)]
        attempts = [self._record(*pair) for pair in zip(outcomes, lateness)]

        def merit(index: int) -> tuple[bool, float, bool, int]:
            # An attempt that could not be graded might have been the best: then there is no score.
            status = outcomes[index].result["status"]
            return status == "error", attempts[index]["score"] or 0, status == "graded", index

        best = max(range(len(outcomes)), key=merit)
        outcome, counted = outcomes[best], attempts[best]
        counted["result"] = None
        adjustments = self.adjustments.get(person.id, [])
        raw, score, penalty = counted["raw_score"], counted["score"], 0.0
        holds = []
        if raw is not None and score is not None:
            penalty = round(raw - score, 4)
            score = round(max(0, score + sum(a["points"] for a in adjustments)), 4)
            holds = self._holds(person, outcomes, lateness, extension)

        review = outcome.attempt.review + outcome.review
        for other in outcomes:
            if other is not outcome and other.result["status"] == "rejected":
                review.append(f"{other.attempt.label} was rejected: {other.result['reason']}")
        has_no_penalty = not (counted["days_late"] or holds or self.late.applied_by_lms)
        is_unexplained = has_no_penalty and (not self.deadline or counted["submitted"])
        if outcome.attempt.marked_late and is_unexplained and extension == Extension():
            why = "It is on time by course.toml" if self.deadline else "course.toml has no due time"
            review.append(f"Marked late. {why}, so there is no penalty.")
        student = self.roster.students[person.id]
        return {
            **outcome.result,
            "student": person.id,
            "score": score,
            "name": student.display_name(),
            "email": person.email,
            "raw_score": raw,
            "submitted": counted["submitted"],
            "due": self.deadline.extended(extension).isoformat() if self.deadline else None,
            "days_late": counted["days_late"],
            "penalty": penalty,
            "adjustments": adjustments,
            "review": review,
            "attempts": attempts,
            "held": [hold.about(person.id) for hold in holds],
        }

    def is_accepted(self, student: str, cause: str) -> bool:
        if student in self.accepting and cause not in self.accepted.get(student, []):
            self.accepted.setdefault(student, []).append(cause)
        return cause in self.accepted.get(student, [])

    def _lateness(self, attempt: Attempt, time: datetime | None, extension: Extension) -> Lateness:
        deadline = self.deadline
        if deadline is None:
            return Lateness(time)
        if time is None:
            if attempt.marked_late or attempt.unreadable_time:
                cause = "It is marked late, but the download gives no time."
                if attempt.unreadable_time:
                    cause = f"Its time ({attempt.unreadable_time}) cannot be read."
                return Lateness(None, most=math.inf, doubt=Hold(cause, _GIVE_TIME))
            return Lateness(None)

        is_a_date = time is extension.submitted and time.time() == END_OF_DAY
        if is_a_date:
            time = time.replace(second=0)  # Deadlines are to the minute.
        days = deadline.days_late(time, extension)
        possible = deadline.possible_days_late(time, extension)
        fewest = min(possible)
        doubt = _clock_doubt(deadline) if len(possible) > 1 else None
        if is_a_date and (early := deadline.days_late(_morning(time), extension)) < fewest:
            fewest, doubt = early, Hold("Its penalty depends on the time of day.", _GIVE_TIME)
        lms_days = attempt.most_days_late
        if lms_days is not None and lms_days < fewest and extension == Extension():
            fewest = lms_days
            doubt = Hold(
                "It is later by course.toml than by Moodle, which may have an extension for it.",
                "Give the student's deadline in the `due` column of --extensions.",
            )
        return Lateness(deadline.local(time), days, fewest, max(possible), doubt)

    def _record(self, outcome: Outcome, lateness: Lateness) -> AttemptRecord:
        raw = outcome.result["score"]
        return {
            "label": outcome.attempt.label,
            "submitted": lateness.submitted.isoformat() if lateness.submitted else None,
            "days_late": lateness.days,
            "raw_score": raw,
            "score": None if raw is None else after_penalty(raw, lateness.days, self.late),
            "digest": outcome.digest,
            "files": outcome.files,
            "result": outcome.result,
        }

    def _holds(
        self,
        person: Person,
        outcomes: list[Outcome],
        lateness: list[Lateness],
        extension: Extension,
    ) -> list[Hold]:
        """The doubts about whose work this is, and those about time that could move the score."""
        holds = list(self.roster.students[person.id].holds)
        raws = [outcome.result["score"] or 0 for outcome in outcomes]
        surely = max(after_penalty(raw, late.most, self.late) for raw, late in zip(raws, lateness))
        for outcome, raw, late in zip(outcomes, raws, lateness):
            holds += outcome.attempt.holds
            if late.doubt and after_penalty(raw, late.fewest, self.late) > surely:
                holds.append(late.doubt)
            holds += self._displaced(outcome, late, extension, surely)
        work = " ".join(outcome.work for outcome in outcomes)
        if extension.submitted and self._is_for_other_work(person.id, extension.submitted, work):
            cause = "The work has changed since its time was given."
            step = "Give the new time in --extensions. If the old one is right, add --accept {id}."
            holds.append(Hold(cause, step))
        # Accepting one thing waives nothing else, and nothing about later work.
        return [
            hold
            for hold in dict.fromkeys(holds)
            if not (hold.can_be_accepted and self.is_accepted(person.id, f"{hold.cause} {work}"))
        ]

    def _is_for_other_work(self, student: str, submitted: datetime, work: str) -> bool:
        time, earlier_work = self.timed.get(student, ("", ""))
        if time != submitted.isoformat():
            self.timed[student] = submitted.isoformat(), work
            return False
        return work != earlier_work

    def _displaced(
        self, outcome: Outcome, lateness: Lateness, extension: Extension, score: float
    ) -> list[Hold]:
        """A hold if an attempt that the download lacks was less late, and might score more."""
        if not self.deadline:
            return []
        top = outcome.result["max_score"]
        ceiling = after_penalty(top, lateness.days, self.late)
        for time in sorted(outcome.attempt.other_times, reverse=True):
            days = min(self.deadline.possible_days_late(time, extension))
            if after_penalty(top, days, self.late) > max(score, ceiling):
                when = f"{self.deadline.local(time):%Y-%m-%d %H:%M}"
                cause = f"This late attempt replaced one of {when}, which is not in the download."
                step = (
                    "To grade that one, activate it in Gradescope and export again. "
                    "To keep the late one, add --accept {id}."
                )
                return [Hold(cause, step)]
        return []


def _times(attempts: list[Attempt], extension: Extension) -> list[datetime | None]:
    """A time from a list is that of the attempts marked late, or else of the last attempt."""
    if not extension.submitted:
        return [attempt.submitted for attempt in attempts]
    meant = [attempt for attempt in attempts if attempt.marked_late] or attempts[-1:]
    return [
        extension.submitted if any(attempt is each for each in meant) else attempt.submitted
        for attempt in attempts
    ]


def _morning(time: datetime) -> datetime:
    return time.replace(hour=0, minute=0)


def _clock_doubt(deadline: Deadline) -> Hold:
    if not deadline.course_zone:
        cause = "A change of the clocks could alter its penalty."
        return Hold(cause, 'Put your zone at the top of course.toml: timezone = "Europe/Berlin".')
    if len(deadline.possible_zones) > 1:
        cause = f"Its penalty depends on the zone: `due` has another offset than {deadline.zone}."
        return Hold(cause, "In course.toml, correct `timezone`, and write `due` with no offset.")
    cause = "It was handed in during the hour in which the clocks changed."
    return Hold(cause, "Give its time and offset in the `submitted` column of --extensions.")


def stored_result(record: Record | None, digest: str) -> Result | None:
    """The raw result that `record` holds for these very inputs. An error is never reused."""
    for attempt in record["attempts"] if record else []:
        if record and attempt["digest"] == digest and attempt["raw_score"] is not None:
            raw = {**record, "score": record["raw_score"]}
            own = {key: value for key, value in raw.items() if key in Result.__annotations__}
            return attempt["result"] or cast(Result, own)
    return None
