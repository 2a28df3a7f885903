"""Whether a blind set of wrong and right solutions gets the right verdicts.

    python benchmarks/verdicts.py benchmarks/blind/verdicts.toml

Each is graded with the other quick questions of its assignment, as one mistake must cost once.
"""

import argparse
import re
from collections import Counter
from pathlib import Path

import msgspec
from slips import print_table, sources_with

from gradkit.grading.question import grade_question
from gradkit.instructor.course.loader import builtin_course, load_course
from gradkit.instructor.grader import Grader


def lost(grading, names):
    with grading.runner.reusing_workers():
        results = [grade_question(grading, name, 100, look_inside=False) for name in names]
    return {each["name"]: each["feedback"] for each in results if each["score"] < 100}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("file", type=Path)
    parser.add_argument("--only", default="", help="a pattern for the ids of the solutions")
    options = parser.parse_args()
    tallies = {}
    with Grader(load_course(builtin_course())) as grader:
        course = grader.course
        for solution in msgspec.toml.decode(options.file.read_bytes())["solution"]:
            if not re.search(options.only, solution["id"]):
                continue
            name, is_wrong = solution["question"], solution["kind"] == "wrong"
            points = course.assignment(course.assignment_of[name]).points
            quick = [each for each in points if not grader.public(each).is_slow]
            submission = grader.edited(sources_with(course, solution)[0])
            graded = lost(grader.grading(submission, "sample-01"), quick)
            local = lost(grader.checking(submission), [name])
            outcome = {
                "solutions": True,
                "right verdict": (name in graded) == is_wrong,
                "the same in check.py": (name in local) == (name in graded),
                "costs no other question": graded.keys() <= {name},
            }
            for kind in (solution["kind"], "all"):
                tallies.setdefault(kind, Counter()).update({k: int(v) for k, v in outcome.items()})
            if not all(outcome.values()):
                print(f"=== {solution['id']}: {outcome}", solution["code"], sep="\n")
                print(*(f"{other}: {text}" for other, text in graded.items()), sep="\n", flush=True)
    print_table(tallies)


if __name__ == "__main__":
    main()
