"""The verdict, score and hint of every known mistake and unusual answer stay as recorded.

Credit for a small edit is left out: it depends on how a mistake is written.
After a change that is meant to alter them, run this file with Python, and read the diff.
"""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from gradkit.grading.question import grade_question
from gradkit.instructor.course.loader import builtin_course, load_course
from gradkit.instructor.grader import Grader
from short_course import write_short_course

PINNED = Path(__file__).with_name("pinned.jsonl")


def results(grader, assignment):
    course = grader.course
    points = course.assignment(assignment).points
    variants = course.mistakes | course.unusual
    for identity in sorted(variants):
        name = variants[identity].question
        if name in points:
            program = grader.variant(name, variants[identity].sources()[0])
            grading = grader.grading(program, "sample-01")
            result = grade_question(grading, name, points[name], look_inside=False)
            verdict = [result[field] for field in ("state", "score", "mistake", "hint")]
            yield [assignment, identity, *verdict]


@pytest.mark.parametrize("assignment", ["hw1", "hw2", "hw3"])
def test_results_are_as_pinned(grader, assignment):
    pinned = [json.loads(line) for line in PINNED.read_text("utf-8").splitlines()]
    assert list(results(grader, assignment)) == [row for row in pinned if row[0] == assignment]


if __name__ == "__main__":
    with (
        TemporaryDirectory() as root,
        Grader(load_course(write_short_course(builtin_course(), Path(root)))) as grader,
    ):
        rows = [row for name in grader.course.settings.assignments for row in results(grader, name)]
    PINNED.write_text("".join(json.dumps(row) + "\n" for row in rows), "utf-8")
