"""The plain parts of a suite: its checks' weights, what a judge sees, and what is recorded."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gradkit.core.reply import Callback

Array = NDArray[Any]

# The checks that most questions get without asking.
UNCHANGED = "arguments unchanged"
REPEATED = "repeated calls"


class Call(NamedTuple):
    """What a judge sees of one call."""

    args: list[Any]
    value: Any
    callbacks: list[Callback]


class BrokenError(Exception):
    """A judge's finding. Known mistakes that show the same `symptom` lend it their hint."""

    def __init__(self, symptom: str, seen: str, call: Call | None = None) -> None:
        self.symptom, self.seen, self.call = symptom, seen, call


# Looks at all the calls of one check, and raises BrokenError if they break the contract.
Judge = Callable[[list[Call]], None]


class Weight(NamedTuple):
    check: str
    weight: float
    public: bool = True
    hidden: bool = True


class RecordedCall(NamedTuple):
    """A call that the reference makes to another function, on a question's public inputs."""

    name: str
    args: list[Any]
    value: Any


class Signature(NamedTuple):
    """What tells one mistake from another: a symptom, or how each public case went."""

    symptom: str = ""
    behaviour: list[Any] | None = None


class KnownMistake(NamedTuple):
    id: str
    hint: str
    signature: Signature


class Diagnosis(NamedTuple):
    id: str | None
    hint: str


class ScoreLine(NamedTuple):
    """One pass-or-fail line of a result."""

    check: str
    hidden: bool
    points: float

    @property
    def title(self) -> str:
        return f"{self.check} (hidden)" if self.hidden else self.check


def score_lines(weights: list[Weight], points: float, with_hidden: bool = True) -> list[ScoreLine]:
    """Share out a question's points. The hidden checks carry them, so memorising earns nothing."""
    weights = [each for each in weights if each.public or with_hidden]
    running = np.cumsum([0, *(each.weight for each in weights)])
    shares = np.diff(np.round(running / (running[-1] or 1) * points, 2)).round(2).tolist()
    lines = []
    for each, share in zip(weights, shares):
        runs_hidden = each.hidden and with_hidden
        if each.public:
            lines.append(ScoreLine(each.check, False, 0 if runs_hidden else share))
        if runs_hidden:
            lines.append(ScoreLine(each.check, True, share))
    return lines
