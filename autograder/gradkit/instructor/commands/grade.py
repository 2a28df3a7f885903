"""`gradkit grade`: a whole class."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

from gradkit.instructor.commands.options import Command, confinement_option, course_option

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command(cls=Command)
@click.argument("assignment")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    help="Where the results go.  [default: grades/ASSIGNMENT]",
)
@click.option("--jobs", type=click.IntRange(min=1), help="Submissions at once.  [default: cores]")
@click.option(
    "--gradebook", type=_FILE, help="Your LMS's sheet of grades, to make upload.csv from."
)
@click.option("--column", metavar="TITLE", help="Its column, if not named as the assignment.")
@click.option(
    "--extensions", type=_FILE, multiple=True, help="A list: student, and due, days or hours."
)
@click.option("--adjustments", type=_FILE, multiple=True, help="A list: student, points, reason.")
@click.option("--accept", metavar="ID", multiple=True, help="Count this student's held score.")
@click.option(
    "--match", metavar="ID=ID", multiple=True, help="A student, and their id in the gradebook."
)
@click.option("--only", metavar="ID", multiple=True, help="Grade just this student, afresh.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on this Dask cluster.")
@course_option
@confinement_option
def grade(
    assignment: str,
    path: Path,
    out: Path | None,
    named: str | None,
    unconfined: bool,
    jobs: int | None,
    scheduler: str | None,
    **options: Any,
) -> None:
    """Grade a class: an LMS download, or a folder or zip for each student.

    Run it again to resume, or to regrade what has changed.
    """
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from gradkit.instructor.classroom.inputs import Inputs
    from gradkit.instructor.classroom.run import grade_class
    from gradkit.instructor.classroom.store import GRADES, REPORT, UPLOAD
    from gradkit.instructor.commands.choice import choose_course
    from gradkit.instructor.views.summary import summary

    out, inputs = out or Path("grades", assignment), Inputs(**options)
    course = choose_course(named, [path, out], _signs_of_a_course(out, inputs.gradebook))
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    terminal = Console(stderr=True)
    # Redrawn by hand: jobs are forked, and must not inherit a thread or a redirected stream.
    bar = Progress(
        *columns,
        console=terminal,
        disable=not terminal.is_terminal,
        transient=True,
        auto_refresh=False,
        redirect_stdout=False,
        redirect_stderr=False,
    )
    task, drawn = bar.add_task("Grading", total=None), 0.0

    def progress(done: int, total: int) -> None:
        nonlocal drawn
        if time.monotonic() - drawn > 0.1:
            bar.update(task, completed=done, total=total, refresh=True)
            drawn = time.monotonic()

    with bar:
        result = grade_class(
            course,
            assignment,
            path,
            out,
            inputs,
            jobs=jobs,
            scheduler=scheduler,
            confined=not unconfined,
            progress=progress,
        )
    console = Console(markup=False, emoji=False, highlight=False, soft_wrap=True)
    for line, style in summary(result, out / REPORT, out / GRADES, out / UPLOAD):
        console.print(line, style=style)
    if any(row.status == "error" for row in result.rows):
        raise SystemExit(1)


def _signs_of_a_course(out: Path, gradebook: Path | None) -> Iterator[str]:
    """What suggests that the built-in course is not the one meant."""
    from gradkit.instructor.classroom.store import last_run, records
    from gradkit.instructor.course.loader import BUILTIN, SETTINGS, builtin_course
    from gradkit.instructor.course.settings import read_settings

    run = last_run(out)
    if run and run.course and run.course.place != BUILTIN:
        yield f"The results in {out} are from the course in {run.course.place}."
    if run and not run.course:  # The folder does not say, but its deadline or points may.
        builtin = read_settings(builtin_course() / SETTINGS).assignments.get(run.assignment)
        for record in records(out):
            points = {question["name"]: question["max_score"] for question in record["questions"]}
            if not builtin or record["due"] or points not in ({}, builtin.points):
                yield f"The results in {out} are not from the built-in course."
    if gradebook:
        yield "With --gradebook, the scores are real ones."
