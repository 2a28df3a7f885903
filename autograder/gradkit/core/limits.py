"""How much one submission may hold."""

ARCHIVE_MB = 200  # one archive, as handed in
UNPACKED_MB = 250  # all files, outside clutter such as virtual environments
FILES = 5_000  # likewise
ARCHIVE_ENTRIES = 100_000  # listed by all its archives, clutter included
NESTING = 5  # archives inside archives
COPIES = 100  # files that could be the course's modules
PATH_DEPTH = 40  # a file that lies deeper in an archive is left out
MODULE_KB = 256  # a larger module is left out, and the rest is graded


class OverLimit(Exception):
    """The submission is refused as a whole."""


def enforce(amount: float, limit: int, what: str) -> None:
    if amount > limit:
        raise OverLimit(
            f"The submission is over the limit of {limit:,} {what}. "
            "Hand in only the zip that submit.py writes."
        )
