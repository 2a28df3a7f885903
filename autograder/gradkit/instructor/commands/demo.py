"""`gradkit demo`: the whole job, on a sample class."""

from pathlib import Path

import click

from gradkit.instructor.commands.options import FOLDER, Command, course_option

_STUDENTS = 12
_ASSIGNMENTS = 3
_MARK = ".demo"  # in case a demo is stopped before it has any results


@click.command(cls=Command)
@click.option("--out", type=FOLDER, default="demo", show_default=True, help="Where it all goes.")
@click.option("--all", "is_whole", is_flag=True, help="Take every assignment that is offered.")
@course_option
def demo(out: Path, is_whole: bool, named: str | None) -> None:
    """Build the zips and grade a sample class, for the first three assignments."""
    from gradkit.execution.launcher import can_confine
    from gradkit.instructor.classroom.run import grade_class
    from gradkit.instructor.commands.choice import choose_course
    from gradkit.instructor.course.samples import write_class
    from gradkit.instructor.release.run import build_course

    course = choose_course(named)
    offered = [assignment.name for assignment in course.offered]
    left_out = [] if is_whole else offered[_ASSIGNMENTS:]
    course = course.offering([name for name in offered if name not in left_out])
    _require_no_real_work(out)
    out.mkdir(parents=True, exist_ok=True)
    (out / _MARK).touch()
    for path in build_course(course, out / "dist"):
        click.echo(f"Wrote {path}")
    confined = can_confine()  # The samples are the course's own code, so they may run either way.
    for assignment in course.offered:
        submissions, grades = out / "submissions" / assignment.name, out / assignment.name
        for copy in write_class(course, assignment, submissions.parent, _STUDENTS):
            click.echo(f"You had edited a sample. Your version is now {submissions.parent / copy}.")
        grade_class(course, assignment.name, submissions, grades, confined=confined, is_demo=True)
        click.echo(
            f"Graded {_STUDENTS} samples on {assignment.name}. Report: {grades / 'index.html'}"
        )
    if left_out:
        click.echo(f"The course also has {', '.join(left_out)}. `gradkit demo --all` adds those.")


def _require_no_real_work(out: Path) -> None:
    from gradkit.core.errors import UserError
    from gradkit.instructor.classroom.store import last_run

    runs = {folder: run for folder in out.glob("*") if (run := last_run(folder))}
    for folder, run in runs.items():
        # A folder that names no course is a demo's if the samples lie beside it.
        if not (run.is_demo if run.course else (out / "submissions" / folder.name).is_dir()):
            raise UserError(f"{folder} holds real results. Choose another --out for the demo.")
    for name in ("submissions", "dist"):
        if (out / name).exists() and not runs and not (out / _MARK).exists():
            raise UserError(f"{out / name} is not from a demo. Choose another --out.")
