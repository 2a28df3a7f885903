"""Note the losses that the course's functions return while a student's model trains."""

import re
from typing import Any

import numpy as np

_NAME = re.compile("loss|entropy|error|cost", re.IGNORECASE)
_MAX_KEPT = 200_000


class LossLog:
    """A loss is a float that a function returns, alone or as the first of a pair.

    A learning rate is a float too, so the function's name must say that it is a loss.
    """

    def __init__(self) -> None:
        self._losses: dict[str, list[float]] = {}  # the function that returned last comes last

    def note(self, function: str, result: Any) -> None:
        if isinstance(result, tuple | list) and len(result) == 2:
            result = result[0]
        if isinstance(result, float | np.floating) and _NAME.search(function):
            losses = self._losses[function] = self._losses.pop(function, [])
            if len(losses) < _MAX_KEPT:
                losses.append(float(result))

    def outermost(self) -> tuple[str, list[float]]:
        """Of the functions that gave the most losses, the one that calls the others."""
        return max(reversed(self._losses.items()), key=lambda item: len(item[1]), default=("", []))
