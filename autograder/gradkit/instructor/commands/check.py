"""`gradkit check`: one submission."""

import json
from contextlib import closing
from pathlib import Path

import click

from gradkit.core.errors import UserError
from gradkit.instructor.commands.options import Command, confinement_option, course_option


@click.command(cls=Command)
@click.argument("assignment")
@click.argument("path", type=click.Path(exists=True, path_type=Path))
@click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
@course_option
@confinement_option
def check(assignment: str, path: Path, as_json: bool, named: str | None, unconfined: bool) -> None:
    """Grade one submission, a folder or a zip, with every check."""
    from gradkit.execution.launcher import Launcher

    # The worker warms up while this process loads the course.
    with closing(Launcher("none" if unconfined else "full")) as launcher:
        from gradkit.instructor.attempt import grade_found
        from gradkit.instructor.commands.choice import choose_course
        from gradkit.instructor.grader import Grader
        from gradkit.instructor.intake.submission import read_submission
        from gradkit.student import terminal

        course = choose_course(named, [path], quiet=as_json)
        asked = course.assignment(assignment)
        found = read_submission(path, course, asked)
        if found.other_course:
            raise UserError(
                f"{path} was packed in another course, or another copy of this one: "
                f"{found.other_course}. Name that course with --course. To grade it here anyway, "
                "unpack it and delete submission.json."
            )
        student = path.resolve().name if path.is_dir() else path.stem
        with Grader(course, launcher=launcher) as grader:
            result = grade_found(grader, asked, student, found)
    print(json.dumps(result, indent=1) if as_json else terminal.report(result))
    for remark in found.review:
        click.echo(f"For review: {remark}", err=True)
    if result["status"] == "error":
        raise SystemExit(1)
