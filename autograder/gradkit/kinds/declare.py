"""What every kind of declaration tells the course, the build and `verify`."""

import hashlib
import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import CodeType
from typing import Any, ClassVar

import numpy as np

from gradkit.core.cases import Case
from gradkit.core.question_rules import find_routine
from gradkit.core.suite import REPEATED, UNCHANGED, Weight
from gradkit.core.tables import is_pandas
from gradkit.core.tensors import is_torch
from gradkit.core.values import from_wire, iter_leaves, map_leaves, to_wire
from gradkit.core.wire import Opaque, Rng
from gradkit.kinds.suite import Function, Suite, SuiteRun

AUTOMATIC = [Weight(UNCHANGED, 1), Weight(REPEATED, 1)]
PLAIN_DATA = "Use arrays, numbers, strings, None, and lists, tuples or dicts of these."


@dataclass(frozen=True)
class Setting:
    """What a declaration needs in order to make a suite."""

    seed: int
    public: bool
    data: Path  # the course's data folder
    questions: Mapping[Function, str]  # the name of each of the course's questions


class Declared(ABC):
    function: Function
    weights: list[Weight]

    # Its hidden inputs change with the student's code, so that no resubmission can learn them.
    seeded_by_code: ClassVar[bool] = False
    # Even a digest of its solution, or how its known mistakes behave, would give it away.
    is_guessable: ClassVar[bool] = False
    # Small changes to its solution are wrong, so the checks must catch them.
    has_mutants: ClassVar[bool] = True

    @property
    def name(self) -> str:
        """A function's name, or `Class.method`. The course may put its module in front."""
        return self.function.__qualname__

    @cached_property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.function).parameters)

    @abstractmethod
    def suite(self, setting: Setting) -> Suite: ...

    def call(self, case: Case) -> Any:
        """What the reference gives for one of its cases."""
        return case.apply(self.function, from_wire(case.args, {}))

    def scoring_functions(self) -> list[str]:
        return []

    def also_uses(self) -> set[CodeType]:
        """The reference's code that its checks call, other than through its own function."""
        return set()

    def data_files(self) -> list[str]:
        return []

    def goal(self) -> str:
        """A sentence for the handout, where the docstring does not say all."""
        return ""

    def rules_in_words(self) -> str:
        """For the stub's docstring."""
        return ""

    def memorised(self, public: SuiteRun) -> list[tuple[list[Any], Any]]:
        """The arguments and results that a student could copy from a public run."""
        return [(result.case.args, result.reply.value) for result in public.results]

    def check_gradient(self, suites: Callable[[], list[Suite]]) -> Iterator[str]:
        """For each input tried, how the reference's gradient is wrong, or ""."""
        return iter(())

    def _common_fields(self) -> dict[str, Any]:
        parameters = inspect.signature(self.function).parameters.values()
        return {
            "name": self.name,
            "module": self.function.__module__,
            "parameters": self.parameters,
            "optional": [each.name for each in parameters if each.default is not each.empty],
            "weights": self.weights,
        }


def seed_from(*words: str | bytes) -> int:
    return int.from_bytes(hashlib.sha256(repr(words).encode()).digest()[:8], "big")


def require_public(function: Function) -> Function:
    """A function that check.py calls must be one that it can import by name."""
    name = getattr(function, "__name__", repr(function))
    scope: dict[str, object] = getattr(function, "__globals__", {})
    if scope.get("__name__") != "public" or scope.get(name) != function:
        raise TypeError(f"{name} must be a function defined at the top level of public.py")
    return function


def require_tolerance(tolerance: float) -> None:
    if not 0 <= tolerance < 1:
        raise ValueError("a tolerance must be from 0 to below 1")


def require_sound_checks(weights: list[Weight], entries: list[Sequence[Any]]) -> None:
    if not entries or not (weights[0].public and weights[0].hidden):
        raise ValueError("a question's first check must be both public and hidden")
    if len({each.check for each in weights}) < len(weights):
        raise ValueError("a question's checks need different names")
    if not all(entries) or any(w.weight < 0 or not (w.public or w.hidden) for w in weights):
        raise ValueError("a check needs an entry in `over`, points from 0, and a side to run on")


def require_routines(forbid: Sequence[str]) -> None:
    if isinstance(forbid, str) or not all(isinstance(name, str) for name in forbid):
        raise TypeError('`forbid` is a list of names in quotes, as in forbid=["np.polyfit"]')
    for name in forbid:
        try:
            find_routine(name)
        except ValueError as error:
            raise ValueError(f"`forbid` names {name}, but {error}") from None


def call_with_entry(function: Function, first: list[Any], entry: Any) -> Any:
    """An entry of `over` is a tuple of arguments, a dict of named ones, or a single one."""
    if isinstance(entry, dict):
        return function(*first, **entry)
    return function(*first, *entry) if isinstance(entry, tuple) else function(*first, entry)


def sendable(arg: Any) -> Any:
    """An author's argument as plain data, or an error that says why it cannot be sent."""
    for path, _ in iter_leaves(arg):
        for key in path:
            if not isinstance(key, (str, int)):
                raise TypeError("the keys of a dict must be strings or integers")
    return map_leaves(_sendable_leaf, arg)


def _sendable_leaf(arg: Any) -> Any:
    if isinstance(arg, np.generic):
        return arg.item()
    if isinstance(arg, np.ndarray) and arg.dtype.kind in "fib":
        return arg
    if is_pandas(arg) or is_torch(arg):
        return to_wire(arg)
    if callable(arg):
        return require_public(arg)
    if not isinstance(arg, int | float | str | Rng | None):
        raise TypeError(f"an argument is a {type(arg).__name__}. {PLAIN_DATA}")
    return arg


def expected_value(returned: Any, check: str) -> Any:
    """What the reference returned, as plain data that a student's result can be compared with."""
    value = to_wire(returned)
    for _, leaf in iter_leaves(value):
        if isinstance(leaf, Opaque):
            raise TypeError(f"the reference returns a {leaf.kind}. {PLAIN_DATA}")
        if isinstance(leaf, (np.ndarray, float)) and not np.isfinite(leaf).all():
            raise ValueError(f'the reference returns NaN or infinity on "{check}"')
    return value
