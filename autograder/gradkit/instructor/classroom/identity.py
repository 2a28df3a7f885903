"""Compare ids and names, however a person or a spreadsheet has respelt them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

from anyascii import anyascii

T = TypeVar("T", bound=Hashable)

_ACCENTS = re.compile("[\u0300-\u036f]")
# Only these are folded to ASCII. In other scripts, different names can sound alike.
_LATIN = re.compile("[\u00c0-\u024f\u1e00-\u1eff]")
_NUMERIC_ID = re.compile(r'(?:=")?0*(\d+?)(?:[.,]0+|")?')  # as in 007, 7.0 and ="007"
_LONGEST_NAME = 200


class Index(Generic[T]):
    """Finds items by a text. `keys` gives its spellings, from the strictest to the loosest."""

    def __init__(self, keys: Callable[[str], list[str]]) -> None:
        self._keys = keys
        self._items: dict[tuple[int, str], set[T]] = defaultdict(set)

    def add(self, text: str, item: T) -> None:
        for level, key in enumerate(self._keys(text)):
            if key:
                self._items[level, key].add(item)

    def find(self, text: str) -> set[T]:
        """All that `text` could mean, by the strictest spelling that means anything."""
        for entry in enumerate(self._keys(text)):
            if entry in self._items:
                return self._items[entry]
        return set()


def id_keys(text: str) -> list[str]:
    """For ids, usernames and addresses."""
    exact = text.strip().lstrip("'#")
    numeric = _NUMERIC_ID.fullmatch(exact)
    return [exact, numeric[1] if numeric else _fold(exact)]


def is_numeric_id(text: str) -> bool:
    return id_keys(text)[1].isdigit()


def name_keys(text: str) -> list[str]:
    """The order of the words never counts, as each LMS has its own."""
    accented = _words(unicodedata.normalize("NFKC", text).casefold())
    folded = name_words(text)
    return [" ".join(sorted(accented)), " ".join(sorted(folded)), _joined(folded)]


def name_words(text: str) -> list[str]:
    return _words(_fold(text))


def names_agree(first: str, second: str) -> bool:
    """Whether two names could be one person's. Either may lack words, or all of its spaces."""
    fewer, more = sorted((name_words(first), name_words(second)), key=len)
    if set(fewer) <= set(more) or _joined(fewer) == _joined(more):
        return True
    return len(fewer) == 1 and all(word in fewer[0] for word in more)


def _fold(text: str) -> str:
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return _LATIN.sub(lambda letter: anyascii(letter[0]), bare).casefold()


def _words(text: str) -> list[str]:
    """Runs of letters, and numbers without their leading zeros."""
    text = re.sub("['\u2019]", "", text[:_LONGEST_NAME])
    return [word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\d\s!-/:-@\[-`{-~]+", text)]


def _joined(words: list[str]) -> str:
    """The same for "First Last" and for Canvas's "lastfirst": one is a rotation of the other."""
    text = "".join(words)
    return min((text[start:] + text[:start] for start in range(len(text))), default="")
