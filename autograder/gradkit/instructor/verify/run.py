"""Verify many questions on all cores, and print the table."""

import atexit
import multiprocessing
import os
import signal
import textwrap
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path

from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from gradkit.core.errors import UserError, suggestion
from gradkit.core.names import find
from gradkit.execution.launcher import can_confine
from gradkit.instructor.course.loader import Course, load_course
from gradkit.instructor.grader import Grader
from gradkit.instructor.verify.proof import COLUMNS, Proof, Prover

_HEADINGS = {
    "reference": "ref",
    "gradient": "grad",
    "mistakes": "wrong",
    "unusual": "right",
    "memorised": "copy",
    "callers": "calls",
}
_LEGEND = (
    "ref: the reference passes, for each seed. stub: earns nothing. grad: agrees with central "
    "differences. wrong: known mistakes caught in public and in hidden, and named. right: unusual "
    "answers passed. copy: memorised answers earn nothing. calls: unusual answers that cost "
    "nothing in the questions that call them. mutants: caught, or equivalent."
)


def choose(course: Course, names: Sequence[str]) -> list[str]:
    """The questions that `names` mean: by default, all that are offered."""
    questions: list[str] = []
    for name in names or course.settings.offer:
        if name in course.settings.assignments:
            questions += course.assignment(name).points
        elif question := find(name, course.module_of):
            questions.append(question)
        else:
            hint = suggestion(name, [*course.settings.assignments, *course.questions])
            raise UserError(f"The course has no assignment or question called {name}.{hint}")
    return list(dict.fromkeys(questions))


def verify_questions(course: Course, names: list[str], seeds: int, mutants: bool) -> list[Proof]:
    course.stubs, course.mistakes, course.unusual  # noqa: B018  (Their errors come first.)
    jobs = min(os.cpu_count() or 1, len(names)) or 1
    context = multiprocessing.get_context("spawn")
    prove = partial(_prove, course.root, can_confine(), seeds, mutants)
    console = Console(stderr=True)
    pool = ProcessPoolExecutor(jobs, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        proofs = pool.map(prove, names)
        bar = {"console": console, "transient": True, "disable": not console.is_terminal}
        return list(track(proofs, "Verifying", len(names), **bar))  # type: ignore[arg-type]
    finally:
        pool.shutdown(cancel_futures=True)


def _prove(root: Path, confined: bool, seeds: int, mutants: bool, name: str) -> Proof:
    return Prover(_grader(root, confined), name, seeds).prove(mutants)


@cache
def _grader(root: Path, confined: bool) -> Grader:
    """One for the life of each process in the pool."""
    grader = Grader(load_course(root), confined)
    atexit.register(grader.__exit__)
    return grader


def show(proofs: list[Proof]) -> None:
    console = Console(highlight=False, markup=False)
    columns = [column for column in COLUMNS if any(column in proof.tallies for proof in proofs)]
    table = Table("question", box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=0)
    table.columns[0].no_wrap = True
    for column in columns:
        table.add_column(_HEADINGS.get(column, column), justify="right")
    for proof in proofs:
        table.add_row(proof.question, *(_cell(proof.tallies.get(column)) for column in columns))
    totals = [[proof.tallies.get(column, (0, 0)) for proof in proofs] for column in columns]
    sums = [(sum(good for good, _ in rows), sum(tried for _, tried in rows)) for rows in totals]
    table.add_row("all", *map(_cell, sums), style="bold")
    console.print(table, "", _LEGEND, sep="\n")
    if equivalent := [f"{p.question}: {each}" for p in proofs for each in p.equivalent]:
        print("\nMutants that survive, recorded as equivalent:", *equivalent, sep="\n  ")
    print("\n" + (list_misses(proofs) or "No misses."))


def list_misses(proofs: list[Proof]) -> str:
    misses = [f"{proof.question}: {miss}" for proof in proofs for miss in proof.misses]
    return "\n".join("MISS " + textwrap.indent(miss, "     ").lstrip() for miss in misses)


def _cell(tally: tuple[int, int] | None) -> Text:
    if not tally:
        return Text("-", "dim")
    good, tried = tally
    return Text(str(good), "green") if good == tried else Text(f"{good}/{tried}!", "bold red")
