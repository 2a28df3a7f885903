"""Run honest solutions through the accuracy checks, and print the table of docs/grading.md.

Usage: python benchmarks/calibrate.py [--seeds N]
"""

import statistics
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import click
import numpy as np

from gradkit.instructor.course.loader import builtin_course, load_course
from gradkit.instructor.grader import Grader

sys.path.append(str(builtin_course() / "solutions"))
from recipes import RECIPES

REFERENCE = "the reference"


def calibrate(seeds: int, name: str, label: str) -> str:
    course = load_course(builtin_course())
    with Grader(course) as grader:
        task, submission = grader.public(name).task, grader.reference
        train = course.questions[name].function
        if label != REFERENCE:
            train, module = RECIPES[name][label], course.module_of[name]
            body = f"\ndef {name}(X, Y, rng):\n    from recipes import RECIPES\n"
            body += f"    return RECIPES[{name!r}][{label!r}](X, Y, rng)\n"
            recipes = Path(__file__).with_name("recipes.py").read_bytes()
            submission = grader.edited(
                {module: submission.sources[module] + body.encode(), "recipes": recipes}
            )
        verdicts = [
            grader.grading(submission, str(seed)).alone(name, True) for seed in range(seeds)
        ]
    start = time.process_time()
    train(task.X, task.Y, np.random.default_rng(0))
    cpu = time.process_time() - start
    splits = zip(*(verdict.runs[0].scores for verdict in verdicts))
    ranges = [f"{min(scores):.3f} / {statistics.median(scores):.3f}" for scores in splits]
    heading = (
        f"`{name}`, bars {task.bars[0]:.2f} and {task.bars[1]:.2f}" if label == REFERENCE else ""
    )
    passed = sum(verdict.passed for verdict in verdicts)
    return f"| {' | '.join([heading, label, *ranges, str(passed), f'{cpu * 1000:.0f}'])} |"


@click.command()
@click.option("--seeds", default=100, show_default=True)
def main(seeds: int) -> None:
    print(
        "| Question | Solution | Validation | Held-out | Full marks | CPU ms |\n" + "|---" * 6 + "|"
    )
    pairs = [(name, label) for name in RECIPES for label in (REFERENCE, *RECIPES[name])]
    with ProcessPoolExecutor() as pool:
        for line in pool.map(partial(calibrate, seeds), *zip(*pairs)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
