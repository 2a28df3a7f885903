"""`gradkit upgrade`: take gradkit's fixes and new assignments into a course."""

import click

from gradkit.instructor.commands.options import Command, course_option


@click.command(cls=Command)
@course_option
@click.option(
    "--rearrange",
    multiple=True,
    metavar="ASSIGNMENT",
    help="Take its new files, and set aside the old ones that you have edited.",
)
def upgrade(named: str | None, rearrange: tuple[str, ...]) -> None:
    """Take gradkit's fixes and new assignments, and keep your own edits."""
    from gradkit.instructor.commands.choice import own_folder
    from gradkit.instructor.course.loader import SETTINGS
    from gradkit.instructor.course.settings import read_settings
    from gradkit.instructor.upgrade import run
    from gradkit.instructor.views.text import printable

    root = own_folder(named)
    settings = read_settings(root / SETTINGS)
    click.echo(printable(f"Course: {settings.title} ({root})"))
    plan = run.upgrade(root, rearrange=rearrange)
    for path in sorted(plan.writes):
        click.echo(f"Wrote {path}")
    for path in sorted(plan.deletions):
        click.echo(f"Removed {path}")
    if plan.new_assignments:
        click.echo(f"New, and not yet in `offer`: {', '.join(plan.new_assignments)}.")
    if rearrange:
        click.echo(f"Any edits of yours to the removed files are in {root / run.BEFORE}, as diffs.")
    for name, edited in plan.old_layouts.items():
        click.echo(
            f"The checks of {name} are not upgraded. gradkit has moved them to other files, and "
            f"you have changed {', '.join(edited)}. To take the new files, run "
            f"`gradkit upgrade --rearrange {name}`, and make your edits again in those."
        )
    if not settings.timezone:
        click.echo("Set `timezone` in course.toml, so that late days are calendar days.")
    if conflicts := run.open_conflicts(root):
        click.echo(
            "These files are in conflict: both you and gradkit have changed them. Your side is "
            "still in the course.\nTake what you want from each copy, and then delete the copy:"
        )
        for path in conflicts:
            click.echo(f"  {root / run.CONFLICTS / path}")
        raise SystemExit(1)
    if plan.writes or plan.deletions:
        click.echo("Now run `gradkit build`.")
    elif not plan.old_layouts:
        click.echo("The course is up to date.")
