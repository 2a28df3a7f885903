"""Options that several commands share."""

from collections import Counter
from pathlib import Path

import click

FOLDER = click.Path(file_okay=False, path_type=Path)

course_option = click.option(
    "--course",
    "named",
    metavar="DIR",
    help="The course folder, or `builtin`.  [default: the course that the current folder is in]",
)
confinement_option = click.option(
    "--unconfined", is_flag=True, help="Run student code with all of your own rights."
)


class Command(click.Command):
    """Refuses an option that is given twice but takes one value: click would drop the first."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        _, _, given = self.make_parser(ctx).parse_args(list(args))
        for option, times in Counter(given).items():
            takes_one = isinstance(option, click.Option) and not (option.multiple or option.is_flag)
            if takes_one and times > 1:
                raise click.UsageError(f"{option.opts[0]} can be given only once.", ctx)
        return super().parse_args(ctx, args)
