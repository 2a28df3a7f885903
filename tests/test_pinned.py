"""The verdict, score and hint of every known mistake and unusual answer stay as recorded.

After a change that is meant to alter them, run this file with Python, and read the diff.
"""

import json
from pathlib import Path

import pytest

from gradkit.grading.question import grade_question
from gradkit.instructor.course.loader import builtin_course, load_course
from gradkit.instructor.grader import Grader

PINNED = Path(__file__).with_name("pinned.jsonl")


def results(grader, assignment):
    course = grader.course
    points = course.assignment(assignment).points
    variants = course.mistakes | course.unusual
    for identity in sorted(variants):
        name = variants[identity].question
        if name in points:
            program = grader.variant(name, variants[identity].sources()[0])
            result = grade_question(grader.grading(program, "sample-01"), name, points[name])
            verdict = [result[field] for field in ("state", "score", "mistake", "hint")]
            yield [assignment, identity, *verdict]


@pytest.mark.parametrize("assignment", ["hw1", "hw2", "hw3"])
def test_results_are_as_pinned(grader, assignment):
    pinned = [json.loads(line) for line in PINNED.read_text("utf-8").splitlines()]
    assert list(results(grader, assignment)) == [row for row in pinned if row[0] == assignment]


if __name__ == "__main__":
    with Grader(load_course(builtin_course())) as grader:
        rows = [row for name in grader.course.settings.assignments for row in results(grader, name)]
    PINNED.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
