"""A failing input on which edits are tried, and how close a result on it is to the right one."""

import math
import sys
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import FrameType
from typing import Any

import numpy as np

from gradkit.core.cases import CaseResult, size
from gradkit.core.compare import Leaf, agrees, close, close_entries, leaves, to_array
from gradkit.core.reply import Invocation, Reply
from gradkit.core.suite import REPEATED, UNCHANGED, Array, Judge, KnownMistake
from gradkit.core.values import iter_leaves
from gradkit.kinds.function.marking import mark
from gradkit.kinds.suite import SuiteRun

_TELLING = 7  # entries in the arguments. With fewer, wrong code is too often right by chance.
_KNOWN = 0.85  # the closeness of a known mistake's result
_SIMPLE_FACTORS = np.array([*range(1, 17), math.log(2), math.log(10), math.log2(10)])


@dataclass
class FunctionTrial:
    """See `kinds.suite.Trial`."""

    check: str
    results: list[CaseResult]
    calls: list[Invocation]
    judge: Judge | None
    known: set[Any] = field(default_factory=set)  # the values that known mistakes give

    def passes(self, replies: list[Reply]) -> bool:
        if any(reply.fault for reply in replies):
            return False
        if self.check == REPEATED:
            return agrees(replies[0].value, replies[1].value) and not replies[1].overwrote
        if self.check == UNCHANGED and any(reply.changed for reply in replies):
            return False
        if self.judge:
            return not self._symptom(replies)
        return self.results[0].case.accepts(replies[0].value)

    def outcome(self, replies: list[Reply]) -> Any:
        faults = [reply.fault for reply in replies if reply.fault]
        return faults[0][:2] if faults else tuple(_key(reply.value) for reply in replies)

    def closeness(self, replies: list[Reply]) -> float:
        if any(reply.fault for reply in replies):
            return 0
        if self.judge:
            (symptom, reached), (first, first_reached) = self._judged(replies), self._unedited
            if symptom == "wrong-form":
                return 0.15
            return 0.3 + (0.35 if reached > first_reached else 0.02) * (symptom != first)
        with np.errstate(all="ignore"):
            parts = list(map(_closeness, leaves(replies[0].value, self.results[0].case.expected)))
        measured = sum(parts) / len(parts) if parts else 0
        is_known = measured > 0.1 and _key(replies[0].value) in self.known
        return max(measured, _KNOWN * is_known)

    def _symptom(self, replies: list[Reply]) -> str:
        results = [replace(each, reply=reply) for each, reply in zip(self.results, replies)]
        failure = mark(results, self.judge)
        return (failure.symptom or "fault") if failure else ""

    @cached_property
    def _unedited(self) -> tuple[str, int]:
        return self._judged([each.reply for each in self.results])

    def _judged(self, replies: list[Reply]) -> tuple[str, int]:
        """A judge tests one thing after another, so the lines that it reaches measure progress."""
        lines, before = set(), sys.gettrace()

        def note(frame: FrameType, event: str, arg: Any) -> Any:
            if frame.f_globals is not getattr(self.judge, "__globals__", None):
                return None
            lines.add(frame.f_lineno)
            return note

        sys.settrace(note)
        try:
            return self._symptom(replies), len(lines)
        finally:
            sys.settrace(before)


def make_trial(run: SuiteRun, judge: Judge | None, known: list[KnownMistake]) -> FunctionTrial:
    """For the run's first failure, whose check has this `judge`."""
    check, failure = run.first_failure
    chosen, values = [failure.result], set()
    same_check = [each for each in run.results if each.check == failure.result.check]
    if check == REPEATED:
        chosen *= 2
    elif judge and check != UNCHANGED and not failure.fault:
        alone = [(each, mark([replace(each)], judge)) for each in same_check]
        enough = [each for each, found in alone if found and found.symptom == failure.symptom]
        smallest = min(enough, key=lambda each: size(each.reply.value), default=None)
        chosen = [smallest] if smallest else same_check
    elif not judge and check != UNCHANGED:
        wrong = sorted((each for each in same_check if not each.right), key=_entries)
        telling = [each for each in wrong if _entries(each) >= _TELLING]
        chosen = telling[:1] or wrong[-1:] or chosen
        position = next((at for at, each in enumerate(run.results) if each is chosen[0]), 0)
        behaviours = [each.signature.behaviour or [] for each in known]
        values = {_key(each[position][0]) for each in behaviours if position < len(each)}
    calls = [run.suite.invocation(each.case) for each in chosen]
    return FunctionTrial(check, chosen, calls, judge, values)


def _entries(result: CaseResult) -> int:
    return size(result.case.args)


def _key(value: Any) -> Any:
    """The same for values that are equal but for rounding."""
    with np.errstate(all="ignore"):
        return hash(
            tuple(
                (np.shape(leaf), (np.asarray(leaf, np.float32) + 0).tobytes())
                if isinstance(leaf, np.ndarray | float | int)
                else str(leaf)[:100]
                for _, leaf in iter_leaves(value)
            )
        )


def _closeness(leaf: Leaf) -> float:
    """1 if it is right, and about 0.8 if one more edit is likely to make it so."""
    if leaf.agrees():
        return 1
    pair = leaf.numbers()
    if not pair:
        got, expected = to_array(leaf.got), to_array(leaf.expected)
        if got is None or expected is None or not got.size:
            return 0.05 if leaf.got is None else 0.15
        has_numbers = got.size == expected.size and _are_rearranged(got, expected)
        adds_up = close(got.sum(), expected.sum()) and bool(expected.sum() % 1)
        return 0.8 if has_numbers or adds_up else 0.2
    got, expected = (each.ravel() for each in pair)
    if not np.isfinite(got).all():
        return 0.25
    if not got.any() or (got.size > 1 and not np.ptp(got) and np.ptp(expected)):
        return 0.2
    if _is_proportional(got, expected) or _are_rearranged(abs(got), abs(expected)):
        return 0.8
    telling = expected != 0 if expected.any() else expected == 0
    share = close_entries(got, expected)[telling].mean() if got.size > 1 else 0
    error = np.linalg.norm(got - expected) / (np.linalg.norm(expected) + 1e-9)
    return float(0.35 + max(0.4 * share, 0.12 / (1 + 4 * error), 0.4 * (error < 1e-3)))


def _are_rearranged(got: Array, expected: Array) -> bool:
    return close(np.sort(got, None), np.sort(expected, None))


def _is_proportional(got: Array, expected: Array) -> bool:
    """With several different entries, by any factor and offset. Otherwise by a simple factor."""
    if len(set(expected[:20].tolist())) > 2:
        got, expected = got - got.mean(), expected - expected.mean()
        return bool((got @ expected) ** 2 > (1 - 1e-10) * (got @ got) * (expected @ expected))
    ratio = got @ expected / (expected @ expected)
    is_simple = abs(_SIMPLE_FACTORS[:, None] - [abs(ratio), 1 / abs(ratio)]).min() < 1e-6
    return bool(is_simple) and close(got, ratio * expected)
