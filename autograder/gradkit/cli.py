"""The `gradkit` command."""

import io
import os
import sys
from typing import Any

import click

from gradkit.core.errors import UserError
from gradkit.instructor.commands.build import build
from gradkit.instructor.commands.check import check
from gradkit.instructor.commands.demo import demo
from gradkit.instructor.commands.grade import grade
from gradkit.instructor.commands.scaffold import init, new
from gradkit.instructor.commands.upgrade import upgrade
from gradkit.instructor.commands.verify import verify


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except UserError as error:
            raise click.ClickException(str(error)) from None
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(cause) from None


@click.group(cls=_Commands, commands=[demo, build, check, grade, verify, init, new, upgrade])
@click.version_option(package_name="gradkit")
def main() -> None:
    """Build, check and grade NumPy assignments. Try `gradkit demo` first."""
    # The arrays are small, and the parallelism is across submissions.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
