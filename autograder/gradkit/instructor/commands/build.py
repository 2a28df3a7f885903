"""`gradkit build`: the zips."""

from pathlib import Path

import click

from gradkit.instructor.commands.options import FOLDER, Command, course_option


@click.command(cls=Command)
@click.option("--out", type=FOLDER, default="dist", show_default=True, help="Where the zips go.")
@click.option(
    "--refresh-template", is_flag=True, help="Also rewrite the stubs in student_template/."
)
@course_option
def build(out: Path, refresh_template: bool, named: str | None) -> None:
    """Verify the course, then write student.zip and the autograder zips."""
    from gradkit.instructor.commands.choice import choose_course
    from gradkit.instructor.release.run import build_course, remarks
    from gradkit.instructor.release.workspace import generated

    course = choose_course(named)
    for path in build_course(course, out):
        click.echo(f"Wrote {path}")
    for remark in remarks(course):
        click.echo(remark)
    for name, content in generated(course).items() if refresh_template else ():
        if not name.endswith(".html"):
            (course.root / "student_template" / name).write_bytes(content)
    click.echo("Give students student.zip alone: the autograder zips hold the solutions.")
