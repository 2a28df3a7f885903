"""`gradkit init` and `gradkit new`: a course of one's own."""

from pathlib import Path

import click

from gradkit.instructor.commands.options import FOLDER, Command, course_option


@click.command(cls=Command)
@click.argument("directory", type=FOLDER)
def init(directory: Path) -> None:
    """Copy the built-in course into a new folder, for editing."""
    from gradkit.instructor.release.scaffold import copy_course

    zone = copy_course(directory)
    click.echo(
        f"The course is in {directory}. Keep it private: it holds solutions and a secret seed."
    )
    click.echo(f"Its time zone is {zone}, as on this computer. It must be the one of your LMS.")
    click.echo("Edit assignments/course.toml there, then run `gradkit build`.")


@click.command(cls=Command)
@click.argument("name")
@course_option
def new(name: str, named: str | None) -> None:
    """Add a small working assignment to your course."""
    from gradkit.instructor.commands.choice import choose_own_course
    from gradkit.instructor.release.scaffold import add_assignment

    for path in add_assignment(choose_own_course(named), name):
        click.echo(f"Wrote {path}")
    click.echo(f"Edit those, and then run `gradkit verify {name}`.")
