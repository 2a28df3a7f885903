"""The label that submit.py puts in each zip: what the work is for, and what checked it."""

import json
from contextlib import suppress
from typing import NamedTuple

FILE = "submission.json"


class Label(NamedTuple):
    """A field is empty where the hand-in does not say."""

    assignment: str = ""
    course: str = ""  # its id
    title: str = ""
    release: str = ""

    def encode(self) -> str:
        return json.dumps(self._asdict())

    @classmethod
    def decode(cls, content: bytes) -> "Label":
        with suppress(ValueError, AttributeError, RecursionError):
            fields = json.loads(content)
            return cls(*(str(fields.get(name) or "")[:100] for name in cls._fields))
        return cls()
