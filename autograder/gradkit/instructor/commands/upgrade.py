"""`gradkit upgrade`: take gradkit's fixes and new assignments into a course."""

import click

from gradkit.instructor.commands.options import Command, course_option


@click.command(cls=Command)
@course_option
def upgrade(named: str | None) -> None:
    """Take gradkit's fixes and new assignments, and keep your own edits."""
    from gradkit.instructor.commands.choice import choose_own_course
    from gradkit.instructor.upgrade import run

    course = choose_own_course(named)
    plan = run.upgrade(course)
    for path in sorted(plan.writes):
        click.echo(f"Wrote {path}")
    for path in sorted(plan.deletions):
        click.echo(f"Removed {path}")
    if plan.new_assignments:
        click.echo(f"New, and not yet in `offer`: {', '.join(plan.new_assignments)}.")
    if not course.settings.timezone:
        click.echo("Set `timezone` in course.toml, so that late days are calendar days.")
    if conflicts := run.open_conflicts(course.root):
        click.echo(
            "These files are in conflict: both you and gradkit have changed them. Your side is "
            "still in the course.\nTake what you want from each copy, and then delete the copy:"
        )
        for path in conflicts:
            click.echo(f"  {course.root / run.CONFLICTS / path}")
        raise SystemExit(1)
    changed = plan.writes or plan.deletions
    click.echo("Now run `gradkit build`." if changed else "The course is up to date.")
