"""`gradkit verify`: test the checks themselves."""

import click

from gradkit.instructor.commands.options import Command, course_option


@click.command(cls=Command)
@click.argument("names", nargs=-1, metavar="[ASSIGNMENT or QUESTION]...")
@click.option("--quick", is_flag=True, help="One student seed, and no mutants.")
@click.option(
    "--seeds", type=click.IntRange(min=1), default=20, show_default=True, help="Students to try."
)
@course_option
def verify(names: tuple[str, ...], quick: bool, seeds: int, named: str | None) -> None:
    """Prove that the checks pass what is right and catch what is wrong."""
    from gradkit.instructor.commands.choice import choose_course
    from gradkit.instructor.release.run import remarks
    from gradkit.instructor.release.workspace import generated
    from gradkit.instructor.verify.run import choose, show, verify_questions

    course = choose_course(named)
    generated(course)  # A bad marker or handout is reported before the slower steps.
    proofs = verify_questions(course, choose(course, names), 1 if quick else seeds, not quick)
    show(proofs)
    for remark in remarks(course):
        click.echo(remark)
    if any(proof.misses for proof in proofs):
        raise SystemExit(1)
