"""Run solutions through the accuracy checks, and print the table of docs/grading.md.

Usage: python benchmarks/calibrate.py [--students N] [--jobs N] [QUESTION ...]

Each benchmarks/recipes*.py has RECIPES: for each question, its solutions by label.
"""

import re
import statistics
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from gradkit.execution.submission import CompiledSubmission
from gradkit.instructor.course.loader import builtin_course, load_course
from gradkit.instructor.grader import Grader

sys.path.append(str(builtin_course() / "solutions"))
FILES = sorted(Path(__file__).parent.glob("recipes*.py"))
REFERENCE = "the reference"


def recipes_by_question() -> dict[str, tuple[str, dict[str, Callable[..., Any]]]]:
    """Each question's recipes, after the name of the module that holds them."""
    return {
        name: (file.stem, recipes)
        for file in FILES
        for name, recipes in import_module(file.stem).RECIPES.items()
    }


def submission_of(grader: Grader, name: str, label: str) -> CompiledSubmission:
    if label == REFERENCE:
        return grader.reference
    module, parameters = grader.module_of[name], ", ".join(grader.public(name).parameters)
    body = (
        f"\ndef {name}({parameters}):\n"
        f"    from {recipes_by_question()[name][0]} import RECIPES\n"
        f"    return RECIPES[{name!r}][{label!r}]({parameters})\n"
    )
    sources = {file.stem: file.read_bytes() for file in FILES}
    return grader.edited(sources | {module: grader.reference.sources[module] + body.encode()})


def calibrate(students: int, name: str, label: str) -> str:
    with Grader(load_course(builtin_course())) as grader:
        bars, submission = grader.public(name).task.bars, submission_of(grader, name, label)
        runs = []
        for student in range(students):
            grading = grader.grading(submission, str(student))
            suite = grading.context.hidden(name)
            runs.append(suite.run_alone(grading.runner.workers(suite), hidden=True))
        if unscored := [run for run in runs if not run.scores]:
            failure = unscored[0].first_failure[1]
            return f"| | {label} | {failure.fault or failure.seen} | | | |"
        validation = [run.scores[0] for run in runs]
        if len(runs[0].scores) == 1:  # A Prediction has one public run, the same for everyone.
            validation = grader.checking(submission).alone(name).runs[0].scores
    ranges = [
        f"{min(scores):.3f} / {statistics.median(scores):.3f}"
        for scores in (validation, [run.scores[-1] for run in runs])
    ]
    heading = f"`{name}`, bars {bars[0]:.2f} and {bars[1]:.2f}" if label == REFERENCE else ""
    passed = sum(not run.failures for run in runs)
    cpu = statistics.median(run.results[0].reply.seconds for run in runs)
    return f"| {' | '.join([heading, label, *ranges, str(passed), f'{cpu * 1000:.0f}'])} |"


@click.command()
@click.argument("questions", nargs=-1)
@click.option("--students", default=100, show_default=True, help="For each solution.")
@click.option("--jobs", type=int, help="Processes. By default, one for each core.")
@click.option("--only", default="", help="A pattern for the labels of the solutions.")
def main(questions: tuple[str, ...], students: int, jobs: int | None, only: str) -> None:
    recipes = recipes_by_question()
    if unknown := sorted(set(questions) - set(recipes)):
        raise click.UsageError(f"There are no recipes for {', '.join(unknown)}.")
    print(
        "| Question | Solution | Validation | Held-out | Full marks | CPU ms |\n" + "|---" * 6 + "|"
    )
    names = questions or recipes
    pairs = [(name, label) for name in names for label in (REFERENCE, *recipes[name][1])]
    pairs = [pair for pair in pairs if re.search(only, pair[1])]
    with ProcessPoolExecutor(jobs) as pool:
        for line in pool.map(partial(calibrate, students), *zip(*pairs)):
            print(line, flush=True)


if __name__ == "__main__":
    main()
