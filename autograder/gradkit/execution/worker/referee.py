"""Hold one question to its rules, as the probes in the student's code report what it does.

Routines are known by identity, so no other name for one helps. Libraries have no probes, so what
they do inside is never a breach.
"""

import contextlib
import functools
import inspect
import sys
import traceback
from collections.abc import Iterator
from types import BuiltinMethodType, CodeType, FrameType, MethodType, MethodWrapperType
from typing import Any

import numpy as np

from gradkit.core.question_rules import BROKEN_RULE, QuestionRules, find_routine
from gradkit.core.reply import Fault
from gradkit.execution.worker import probes
from gradkit.execution.worker.loader import Function, Loader

# These run a Python loop on their caller's behalf.
_LOOPING = (
    *("map", "filter", "functools.reduce", "itertools.starmap", "itertools.accumulate"),
    *("np.vectorize", "np.frompyfunc", "np.apply_along_axis"),
)
_LOOPING_IN_PANDAS = (
    *("pd.DataFrame.apply", "pd.DataFrame.map", "pd.DataFrame.iterrows"),
    *("pd.DataFrame.itertuples", "pd.Series.apply"),
)
_UNCHECKABLE = ("eval", "exec")  # The code that these run has no probes.
_MAX_NESTED = 2  # A function may call itself once, as for an input with one axis fewer.
_NO_LOOPS = "This question allows no loops, but your code has {}"


class _Breach(BaseException):
    """Ends the call early. The breach counts even if this is caught."""


class Referee:
    def __init__(self, rules: QuestionRules, loader: Loader) -> None:
        self._rules, self._loader = rules, loader
        self._routines: dict[int, tuple[Any, str]] = {}  # by id, with what to say of each
        for name in _UNCHECKABLE:
            self._forbid(name, f"This question has rules, and so does not allow {name}. It is used")
        if not rules.loops:
            in_pandas = _LOOPING_IN_PANDAS if "pandas" in loader.packages else ()
            for name in (*_LOOPING, *in_pandas):
                self._forbid(name, _NO_LOOPS.format(f"a loop inside {name}"))
        for name in rules.forbid:
            self._forbid(name, f"This question does not allow {name}, but your code uses it")
        self._is_on = False
        self._breach: Fault | None = None
        self._calls: set[tuple[FrameType, int, CodeType]] = set()
        loader.around = _marked
        loader.extra_builtins = {
            probes.LOOP: self._loop,
            probes.ENTER: self._enter,
            probes.USE: self._use,
        }

    def start(self) -> None:
        self._is_on, self._breach = True, None

    def finish(self) -> Fault | None:
        """The first breach since `start`."""
        self._is_on = False
        self._calls.clear()
        return self._breach

    def _forbid(self, name: str, words: str) -> None:
        with contextlib.suppress(ValueError):  # What is not there cannot be used.
            routine = find_routine(name)
            for each in (routine, inspect.unwrap(routine)):
                self._routines[id(each)] = each, words

    def _loop(self, what: str) -> None:
        if not self._rules.loops:
            self._report(_NO_LOOPS.format(what), sys._getframe(1))

    def _use(self, value: Any) -> Any:
        if callable(value):
            for routine in _behind(value):
                if id(routine) in self._routines:
                    self._report(self._routines[id(routine)][1], sys._getframe(1))
        return value

    def _enter(self) -> None:
        """Without a loop, no place in a running function calls the same function twice."""
        frame = sys._getframe(1)
        if self._rules.loops or not self._applies(frame):
            return
        callers = [each for each in _outwards(frame.f_back) if self._is_students(each)]
        if sum(each.f_code is frame.f_code for each in callers) >= _MAX_NESTED:
            self._report(_NO_LOOPS.format("recursion"), callers[0])
        if callers:
            call = callers[0], callers[0].f_lasti, frame.f_code
            if call in self._calls:
                self._report(_NO_LOOPS.format("a function called again and again"), callers[0])
            self._calls.add(call)

    def _report(self, words: str, frame: FrameType) -> None:
        if not self._applies(frame):
            return
        frames = tuple(self._loader.frames(traceback.walk_stack(frame))[::-1][-6:])
        message = f"{words} in {frames[-1].place}" if frames else words
        self._breach = self._breach or Fault(BROKEN_RULE, message, frames)
        raise _Breach

    def _applies(self, frame: FrameType) -> bool:
        """Whether the innermost course function under way is the one that has the rules."""
        if not self._is_on:
            return False
        for each in _outwards(frame):
            code = each.f_code
            if code is _MARK:
                return bool(each.f_locals["name"] == self._rules.question)
            if code.co_name == "<module>" and self._is_students(each):
                return False  # an import
            if code.co_flags & inspect.CO_GENERATOR:  # It runs after its call has ended.
                module = each.f_globals.get("__name__", "")
                for name in (code.co_name, f"{module}.{code.co_name}"):
                    if self._loader.module_of.get(name) == module:
                        return name == self._rules.question
        return True

    def _is_students(self, frame: FrameType) -> bool:
        return frame.f_globals.get("__loader__") is self._loader


def _marked(name: str, function: Function) -> Function:
    """`function`, with a frame on the stack that tells which course function is running."""

    def mark(*args: Any, **kwargs: Any) -> Any:
        assert name  # This puts it among the frame's variables.
        return function(*args, **kwargs)

    return mark


_MARK = _marked("", print).__code__


def _outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame:
        yield frame
        frame = frame.f_back


def _behind(value: Any) -> Iterator[Any]:
    """`value`, and the routines that calling it would use."""
    yield value
    kind = type(value)
    if kind is functools.partial:
        for part in (value.func, *value.args, *value.keywords.values()):
            yield from _behind(part)
    elif kind is np.vectorize:
        yield kind
        yield from _behind(value.pyfunc)
    elif kind is np.ufunc and value.__name__.endswith("(vectorized)"):
        yield np.frompyfunc
    elif kind in (MethodType, BuiltinMethodType, MethodWrapperType):
        owner = value.__self__  # such as np.add in np.add.reduce
        yield from _behind(owner)
        yield getattr(value, "__func__", None) or getattr(type(owner), value.__name__, value)
