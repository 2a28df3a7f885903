"""A question as the marker needs it: inputs with their answers, and no code that solves it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from gradkit.core.reply import Callback

Array = NDArray[Any]

UNCHANGED = "arguments unchanged"
REPEATED = "repeated calls"
BY_FORMULA = "no finite differences"
LOWER_BAR = "lower bar"
FULL_BAR = "full bar"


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


@dataclass
class Case:
    args: list[Any]
    expected: Any = None
    slack: float = 0  # allowed on top of the usual tolerance


@dataclass
class Part:
    """One check's cases."""

    check: str
    cases: list[Case]
    judge: Judge | None = None  # decides in place of the expected values
    hint: str = ""


@dataclass
class Drill:
    """An accuracy check: rows to train on, rows to score on, and the bars."""

    X: Array
    Y: Array
    splits: list[tuple[Array, Array]]  # validation rows, then held-out rows if they are known
    score: Callable[..., float]  # (model, X, Y, then course functions by name)
    metric: str
    bars: tuple[float, float]
    max_layers: int
    max_parameters: int
    seed: int


class Weight(NamedTuple):
    check: str
    weight: float
    public: bool = True
    hidden: bool = True


@dataclass
class Suite:
    name: str
    module: str
    parameters: list[str]
    weights: list[Weight]  # Nothing is earned unless the first of these checks passes.
    parts: list[Part] = field(default_factory=list)
    drill: Drill | None = None
    returns: Any = None  # names for the parts of the result; see `compare.label`
    primer: str = ""  # a function whose earlier calls must not matter
    form: Any = ""  # the types in the reference's result; see `worker.inside.forms`


class Answer(NamedTuple):
    """A call that the reference makes to another function, on a question's public inputs."""

    name: str
    args: list[Any]
    value: Any


class Known(NamedTuple):
    """A known mistake, as it behaves on the public suite."""

    id: str
    hint: str
    symptom: str  # for judged questions
    behaviour: list[Any]  # for the others


class Syllabus(Protocol):
    """Where suites come from: the course on the trusted side, a recording in a student's folder."""

    @property
    def module_of(self) -> Mapping[str, str]:
        """Each question's module, in course order."""

    def public(self, name: str) -> Suite: ...

    def known(self, name: str) -> list[Known]: ...

    def answers(self, name: str) -> list[Answer]: ...


class Slot(NamedTuple):
    """One pass-or-fail line of a result."""

    check: str
    hidden: bool
    points: float

    @property
    def title(self) -> str:
        return f"{self.check} (hidden)" if self.hidden else self.check


def slots(weights: list[Weight], points: float, with_hidden: bool = True) -> list[Slot]:
    """Share out a question's points. A hidden twin carries them, so memorising earns nothing."""
    weights = [each for each in weights if each.public or with_hidden]
    running = np.cumsum([0, *(each.weight for each in weights)])
    shares = np.diff(np.round(running / running[-1] * points, 2)).round(2).tolist()
    lines = []
    for each, share in zip(weights, shares):
        twin = each.hidden and with_hidden
        if each.public:
            lines.append(Slot(each.check, False, 0 if twin else share))
        if twin:
            lines.append(Slot(each.check, True, share))
    return lines
