"""The result of grading one submission."""

from typing import Literal, TypedDict

FORMAT = 1

State = Literal["passed", "wrong", "not started", "waiting"]


class CheckResult(TypedDict):
    """One pass-or-fail check. It is also one Otter test case."""

    name: str
    hidden: bool
    passed: bool
    points: float


class QuestionResult(TypedDict):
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
