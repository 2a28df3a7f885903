"""Decide which course a command means. The built-in one is never a guess."""

import os
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import click

from gradkit.core.errors import UserError
from gradkit.instructor.course.loader import (
    BUILTIN,
    SETTINGS,
    Course,
    builtin_course,
    course_around,
    course_root,
    load_course,
)
from gradkit.instructor.views.text import printable


def choose_course(
    named: str | None, paths: Iterable[Path] = (), signs: Iterable[str] = (), quiet: bool = False
) -> Course:
    """Load the course, and name it. `paths` are the command's; `signs` point to another course."""
    folder = Path(named) if named else course_around(Path.cwd())
    if folder is None:
        for sign in chain(_nearby_courses(paths), signs):
            raise UserError(
                f"Which course is this for? {sign} Add --course with the course's folder, "
                f"or --course {BUILTIN} for the one that comes with gradkit."
            )
    course = load_course(builtin_course() if folder is None or named == BUILTIN else folder)
    if not quiet:
        place = "built-in" if course.place == BUILTIN else course.place
        click.echo(printable(f"Course: {course.settings.title} ({place})"))
    return course


def choose_own_course(named: str | None) -> Course:
    """The same, for a command that changes the course."""
    return choose_course(str(own_folder(named)))


def own_folder(named: str | None) -> Path:
    folder = Path(named) if named else course_around(Path.cwd())
    if named == BUILTIN or folder is None:
        raise UserError(
            "This is not a course folder of yours. Name one with --course, or make one with "
            "`gradkit init DIR`."
        )
    return course_root(folder)


def _nearby_courses(paths: Iterable[Path]) -> Iterator[str]:
    builtin = builtin_course().resolve()
    for folder in sorted(Path.cwd().iterdir()):
        # Unlike Path.exists, this takes a folder that is closed to us as a no.
        if os.path.exists(folder / SETTINGS) and folder.resolve() != builtin:  # noqa: PTH110
            yield f"There is a course in {folder.name}."
    for path in paths:
        if (around := course_around(path)) not in (None, builtin):
            yield f"{path} is in the course {around}."
