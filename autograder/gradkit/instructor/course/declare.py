"""How an instructor declares a question and its checks."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import cached_property
from typing import Any

from gradkit.core.suite import BY_FORMULA, FULL_BAR, LOWER_BAR, REPEATED, UNCHANGED, Judge, Weight

Function = Callable[..., Any]

_AUTOMATIC = [Weight(UNCHANGED, 1), Weight(REPEATED, 1)]


def require_public(function: Function) -> Function:
    """A function that a student's checker calls must be one that it can import by name."""
    name = getattr(function, "__name__", repr(function))
    scope: dict[str, object] = getattr(function, "__globals__", {})
    if scope.get("__name__") != "public" or scope.get(name) != function:
        raise TypeError(f"{name} must be a function defined at the top level of public.py")
    return function


@dataclass(frozen=True)
class Check:
    """One kind of input. Each entry of `over` is one call, with arguments `make(r, *entry)`.

    The public check uses fixed inputs, and its hidden twin fresh ones for each student.
    """

    name: str
    make: Function
    over: Sequence[Any] = ((),)
    _: KW_ONLY
    points: float = 1  # its weight within the question
    examples: Sequence[Sequence[Any]] = ()  # small arguments written out, for readable failures
    hint: str = ""  # shown when this check fails and no known mistake matches
    judge: Judge | None = None  # from public.py, where many results are right
    slack: Function | None = None  # (arguments) -> tolerance on top of the usual
    public: bool = True
    hidden: bool = True
    ties: bool = False  # each entry makes three calls, in which `r` repeats the values it draws


class ByFormula(Check):
    """Limits finite differences to a third of a question's points, and weighs nothing itself.

    The gradient must be smooth around the first argument that `make` gives.
    """

    def __init__(self, make: Function, over: Sequence[Any] = ((),)) -> None:
        super().__init__(BY_FORMULA, make, over, points=0)


@dataclass(frozen=True)
class Gradient:
    """Says that a result is the gradient of the scalar `of(point, *other arguments)`.

    `of` may also return (loss, grads), and so be the question's own function.
    """

    of: Function
    at: int | None = None  # where the gradient is in the result, as in (loss, grads)
    point: Function = lambda first, *others: first  # an array, or a list of arrays


class Declared:
    function: Function
    weights: list[Weight]

    @property
    def name(self) -> str:
        return self.function.__qualname__

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.function).parameters)


class Question(Declared):
    """A reference function and its checks. The first must pass before any other earns points.

    Two more come free, with one point each: unchanged arguments, and repeated calls.
    `returns` names the parts of the result, such as ("loss", "dW# db#") for one pair a layer.
    """

    def __init__(
        self,
        function: Function,
        *checks: Check,
        gradient: Gradient | None = None,
        returns: Any = None,
    ) -> None:
        if not all(isinstance(check, Check) for check in checks):
            raise TypeError("after the function come Checks, one by one. Unpack a list with *")
        if not isinstance(gradient, Gradient | None):
            raise TypeError("write gradient=Gradient(the loss)")
        for judge in filter(None, (check.judge for check in checks)):
            require_public(judge)
        if checks and isinstance(checks[0], ByFormula):
            raise ValueError("a question's first check must compare values, so ByFormula is later")
        # It runs second, before slow differences can use up the time.
        later = sorted(checks[1:], key=lambda check: not isinstance(check, ByFormula))
        checks = (*checks[:1], *later)
        self.function, self.checks = function, checks
        self.gradient, self.returns = gradient, returns
        self.weights = [Weight(c.name, c.points, c.public, c.hidden) for c in checks]
        self.weights += _AUTOMATIC
        if not checks or not (checks[0].public and checks[0].hidden):
            raise ValueError("a question's first check must be both public and hidden")
        if len({each.check for each in self.weights}) < len(self.weights):
            raise ValueError("a question's checks need different names")
        if not all(c.over and c.points >= 0 and (c.public or c.hidden) for c in checks):
            raise ValueError(
                "a check needs an entry in `over`, points from 0, and a side to run on"
            )


@dataclass
class Training(Declared):
    """An accuracy check on `function(X, Y, rng)`, which returns [W1, b1, ...]."""

    function: Function
    data: str  # names a file in assignments/data
    score: Function  # from public.py: (model, X, Y, then course functions by name)
    _: KW_ONLY
    bars: tuple[float, float]  # for part of the points, and for all
    metric: str = "Accuracy"
    max_layers: int = 10
    max_parameters: int = 100_000

    def __post_init__(self) -> None:
        require_public(self.score)
        self.weights = [Weight(LOWER_BAR, 3), Weight(FULL_BAR, 5), *_AUTOMATIC]
