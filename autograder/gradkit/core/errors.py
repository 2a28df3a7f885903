"""The one error that users see."""

from collections.abc import Iterable


class UserError(Exception):
    """A problem that the user can fix. Its message is shown without a traceback."""


def suggestion(name: str, known: Iterable[str]) -> str:
    import difflib

    close = difflib.get_close_matches(name.lower(), list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""
