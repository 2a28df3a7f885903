"""The result of grading one submission."""

from typing import Literal, TypedDict

FORMAT = 1

State = Literal["passed", "wrong", "not started", "waiting"]


class _CheckExtras(TypedDict, total=False):
    note: str  # why it earns nothing though it passes, or the reason for partial credit


class CheckResult(_CheckExtras):
    """One pass-or-fail check, which is also one Otter test case. A last one may be partial credit.

    A question's score is the sum of the points of those that pass.
    """

    name: str
    hidden: bool
    passed: bool
    points: float


class Spot(TypedDict):
    """A place in the student's code."""

    file: str
    line: int  # from 1
    code: str  # the part of that line
    column: int  # where that part starts, from 0
    what: str  # the kind of slip, or what happened there


class _QuestionExtras(TypedDict, total=False):
    spots: list[Spot]  # Only results that were stored by an earlier release lack it.
    ladder: list[str]  # in check.py alone: the feedback, in steps that each show more


class QuestionResult(_QuestionExtras):
    name: str
    score: float
    max_score: float
    state: State
    mistake: str | None  # a short id, from the catalogue or a general one
    hint: str  # the diagnosis alone, without the input
    feedback: str  # plain text, laid out for a fixed-width font
    public_feedback: str  # all that may be shown before grades are published
    served: list[str]  # the functions that the reference stood in for
    metric: float | None  # an accuracy check's score on the held-out rows
    checks: list[CheckResult]


class Result(TypedDict):
    format: int
    student: str
    assignment: str
    status: Literal["graded", "rejected", "error"]
    score: float | None  # None after an error: the grader's fault is never a zero
    max_score: float
    reason: str  # why the status is not "graded"
    notes: list[str]  # remarks on the submission as a whole, for the student
    questions: list[QuestionResult]


def graded(
    student: str, assignment: str, questions: list[QuestionResult], notes: list[str]
) -> Result:
    return {
        "format": FORMAT,
        "student": student,
        "assignment": assignment,
        "status": "graded",
        "score": round(sum(question["score"] for question in questions), 4),
        "max_score": round(sum(question["max_score"] for question in questions), 4),
        "reason": "",
        "notes": notes,
        "questions": questions,
    }


def ungraded(
    student: str,
    assignment: str,
    max_score: float,
    status: Literal["rejected", "error"],
    reason: str,
) -> Result:
    return {
        **graded(student, assignment, [], []),
        "status": status,
        "score": 0 if status == "rejected" else None,
        "max_score": max_score,
        "reason": reason,
    }
