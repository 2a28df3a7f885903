"""Read a date and time as people and LMSs write it, unless it could mean two things."""

import re
import warnings
from datetime import datetime, time
from functools import lru_cache

from dateutil import parser

END_OF_DAY = time(23, 59, 59)
_DAY_AND_MONTH = re.compile(r"'?(\d\d?)[./-](\d\d?)[./-]\d\d")


class TimeError(Exception):
    """The message is a sentence about the text."""


@lru_cache(maxsize=4096)
def read_time(text: str, day_first: bool | None = None) -> datetime:
    """A date alone means the end of that day. `day_first` settles dates such as 02/03/2027."""
    # dateutil reads "UTC+2" in the POSIX way, as two hours behind.
    spelt = re.sub(r"(?i)\b(UTC|GMT) ?(?=[+-]\d)", "", text.lstrip("'"))
    if re.match(r"\d{4}", spelt):
        day_first = False
    orders = (False, True) if day_first is None else (day_first, day_first)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error", parser.UnknownTimezoneWarning)
            # Whatever the text leaves out differs between these two.
            one = parser.parse(spelt, default=datetime(2001, 1, 1), dayfirst=orders[0])
            other = parser.parse(spelt, default=datetime(2002, 3, 3, 1), dayfirst=orders[1])
    except parser.UnknownTimezoneWarning:
        raise TimeError(f"{text!r} has no known zone.") from None
    except (ValueError, OverflowError):
        return _translated(text)
    if one.date() != other.date() or not re.search(r"\d{4}", spelt) or not 2000 < one.year < 2200:
        raise TimeError(f"{text!r} can be read as more than one date.")
    return one if one == other else datetime.combine(one, END_OF_DAY, one.tzinfo)


def puts_day_first(texts: list[str]) -> bool | None:
    """The order of a column's dates, if some of them show it, as 13/02/2027 does."""
    dates = [match for text in texts if (match := _DAY_AND_MONTH.match(text))]
    shown = {int(date[1]) > 12 for date in dates if max(int(date[1]), int(date[2])) > 12}
    return shown.pop() if len(shown) == 1 else None


def _translated(text: str) -> datetime:
    """For a date whose month is a word of another language."""
    import dateparser  # slow to import, and seldom needed

    found = None
    if re.search(r"[^\W\d]", text) and not _DAY_AND_MONTH.search(text):
        found = dateparser.parse(
            text, settings={"STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
        )
    if found is None or not 2000 < found.year < 2200:
        raise TimeError(f"{text!r} is not a date.")
    has_time = found.time() != time() or re.search(r"\d[:.h]00", text)
    return found if has_time else datetime.combine(found, END_OF_DAY, found.tzinfo)
