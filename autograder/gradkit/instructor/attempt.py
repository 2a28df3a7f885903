"""Grade one attempt. `gradkit check` and Gradescope come this way too, so imports stay light."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gradkit.core.result import Result, ungraded
from gradkit.instructor.intake.submission import Submission

if TYPE_CHECKING:
    from gradkit.instructor.course.loader import Assignment
    from gradkit.instructor.grader import Grader


def grade_found(grader: Grader, assignment: Assignment, student: str, found: Submission) -> Result:
    """Grade what `read_submission` found: its rejection, or its sources with its notes in front."""
    if found.rejection:
        return rejected(assignment, student, found)
    result = grader.grade(assignment.name, student, found.sources)
    return {**result, "notes": found.notes + result["notes"]}


def rejected(assignment: Assignment, student: str, found: Submission) -> Result:
    return ungraded(student, assignment.name, assignment.max_score, "rejected", found.rejection)


def failed(assignment: Assignment, student: str, reason: str) -> Result:
    return ungraded(student, assignment.name, assignment.max_score, "error", reason)
