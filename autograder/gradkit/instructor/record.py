"""What a class run keeps: a record for each student, and a summary of them all."""

import shlex
from dataclasses import dataclass, field
from sys import intern
from typing import NamedTuple, TypedDict

from gradkit.core.result import Result

PLAIN = "plain"  # the layout of a download that comes from no LMS


class AttemptRecord(TypedDict):
    label: str
    submitted: str | None  # ISO 8601
    days_late: int
    raw_score: float | None
    score: float | None  # after the late penalty
    digest: str  # of all that the raw score depends on
    files: dict[str, str]  # path -> "graded" or "ignored..."
    result: Result | None  # None for the attempt that counts: the record itself holds that


class Adjustment(TypedDict):
    points: float
    reason: str


class HoldRecord(TypedDict):
    cause: str
    step: str


class Hold(NamedTuple):
    """Why a score is not final, and the step that settles it, where {id} is the student's."""

    cause: str
    step: str = "To count it as it is, add --accept {id}."

    @property
    def can_be_accepted(self) -> bool:
        return "--accept" in self.step

    def about(self, student: str) -> HoldRecord:
        return {"cause": self.cause, "step": self.step.replace("{id}", shlex.quote(student))}


class _Optional(TypedDict, total=False):
    """Stored records must stay readable, so a field that they may lack goes here."""

    held: list[HoldRecord]


class Record(Result, _Optional):
    """The result of the attempt that counts. Here `score` is the final score, unless held."""

    name: str
    email: str
    raw_score: float | None
    submitted: str | None
    due: str | None  # the student's own, with any extension
    days_late: int
    penalty: float  # in points
    adjustments: list[Adjustment]
    review: list[str]  # for the instructor alone
    attempts: list[AttemptRecord]


class Mistake(NamedTuple):
    question: str
    id: str


@dataclass(slots=True)
class Row:
    """The little of a record that stays in memory for the class's tables."""

    student: str
    name: str
    email: str
    file: str  # the stem of its files in results/ and feedback/
    status: str
    score: float | None
    raw_score: float | None
    days_late: int
    penalty: float
    adjustment: float
    review: list[str]
    scores: dict[str, float]  # by question
    mistakes: list[Mistake]
    files: str  # one line for each file of each attempt
    held: list[HoldRecord]
    outdated: bool = False  # left as it was by --only, although its inputs changed

    @property
    def final_score(self) -> float | None:
        return None if self.held else self.score

    @property
    def remarks(self) -> str:
        return " ".join([*(f"{hold['cause']} {hold['step']}" for hold in self.held), *self.review])

    @classmethod
    def of(cls, record: Record, file: str) -> "Row":
        questions, attempts = record["questions"], record["attempts"]
        files = [
            f"{attempt['label'] + ': ' if len(attempts) > 1 else ''}{path}\t{fate}"
            for attempt in attempts
            for path, fate in sorted(attempt["files"].items())
        ]
        return cls(
            student=record["student"],
            name=record["name"],
            email=record["email"],
            file=file,
            status="held" if record.get("held") else record["status"],
            score=record["score"],
            raw_score=record["raw_score"],
            days_late=record["days_late"],
            penalty=record["penalty"],
            adjustment=sum(adjustment["points"] for adjustment in record["adjustments"]),
            review=[*filter(None, [record["reason"]]), *record["review"]],
            scores={intern(q["name"]): q["score"] for q in questions},
            mistakes=[Mistake(q["name"], q["mistake"]) for q in questions if q["mistake"]],
            files=intern("\n".join(files)),
            held=record.get("held", []),
        )


class Move(NamedTuple):
    student: str
    before: float | None
    after: float | None


class Upload(NamedTuple):
    lms: str
    column: str
    maximum: float
    scores: int
    advice: str


@dataclass
class ClassResult:
    course: str
    assignment: str
    title: str
    points: dict[str, float]
    layout: str
    hints: dict[str, str]  # for the mistakes in the course's catalogue
    rows: list[Row] = field(default_factory=list)
    other_files: dict[str, str] = field(default_factory=dict)  # files of no student -> their fate
    moved: list[Move] = field(default_factory=list)  # since the last complete run
    warnings: list[str] = field(default_factory=list)
    inputs: list[str] = field(default_factory=list)  # those that an earlier run was given
    upload: Upload | None = None
    graded: int = 0  # attempts that ran this time
    reused: int = 0  # attempts whose stored result still held

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()), 4)
