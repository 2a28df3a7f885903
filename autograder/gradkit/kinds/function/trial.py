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
from gradkit.execution.submission import WorkerSession
from gradkit.kinds.function.marking import mark
from gradkit.kinds.suite import SuiteRun

_TELLING = 7  # entries in the arguments. With fewer, wrong code is too often right by chance.
_KNOWN = 0.72  # the least closeness of a known mistake's result
_SIMPLE_FACTORS = np.array([*range(1, 17), math.log(2), math.log(10), math.log2(10)])


@dataclass
class FunctionTrial:
    """See `kinds.suite.Trial`."""

    check: str
    results: list[CaseResult]
    calls: list[Invocation]
    judge: Judge | None
    known: set[Any] = field(default_factory=set)  # the values that known mistakes give
    _latest: tuple[object, tuple[str, int]] = None, ("", 0)  # replies, and what the judge said

    def passes(self, replies: list[Reply]) -> bool:
        if any(reply.fault for reply in replies):
            return False
        if self.check == REPEATED:
            return agrees(replies[0].value, replies[1].value) and not replies[1].overwrote
        if self.check == UNCHANGED and any(reply.changed for reply in replies):
            return False
        if self.judge:
            return not self._judged(replies)[0]
        return self.results[0].case.accepts(replies[0].value)

    def outcome(self, replies: list[Reply]) -> Any:
        faults = [reply.fault for reply in replies if reply.fault]
        if self.judge and not faults:
            return self._judged(replies)
        return faults[0][:2] if faults else tuple(_key(reply.value) for reply in replies)

    def closeness(self, replies: list[Reply]) -> float:
        if any(reply.fault for reply in replies):
            return 0
        if self.judge:
            (symptom, reached), (first, first_reached) = self._judged(replies), self._unedited
            if symptom == "wrong-form":
                return 0.15
            return 0.3 + (0.35 if reached > first_reached else 0.02) * (symptom != first)
        measured = self._measured(replies[0])
        is_known = measured > self._unedited_measure and _key(replies[0].value) in self.known
        return max(measured, is_known * (_KNOWN + measured / 5))

    def _measured(self, reply: Reply) -> float:
        with np.errstate(all="ignore"):
            parts = list(map(_closeness, leaves(reply.value, self.results[0].case.expected)))
        return sum(parts) / len(parts) if parts else 0

    @cached_property
    def _unedited_measure(self) -> float:
        return max(self._measured(self.results[0].reply), 0.2)

    def _symptom(self, replies: list[Reply]) -> str:
        results = [replace(each, reply=reply) for each, reply in zip(self.results, replies)]
        failure = mark(results, self.judge)
        return (failure.symptom or "fault") if failure else ""

    @cached_property
    def _unedited(self) -> tuple[str, int]:
        return self._judged([each.reply for each in self.results])

    def _judged(self, replies: list[Reply]) -> tuple[str, int]:
        """A judge tests one thing after another, so the lines that it reaches measure progress."""
        if replies is self._latest[0]:
            return self._latest[1]
        lines, before = set(), sys.gettrace()

        def note(frame: FrameType, event: str, arg: Any) -> Any:
            if frame.f_globals is not getattr(self.judge, "__globals__", None):
                return None
            lines.add(frame.f_lineno)
            return note

        sys.settrace(note)
        try:
            self._latest = replies, (self._symptom(replies), len(lines))
            return self._latest[1]
        finally:
            sys.settrace(before)


def compared_trial(run: SuiteRun, known: list[KnownMistake]) -> FunctionTrial:
    """For a first failure in which a value is not the expected one."""
    check, failure = run.first_failure
    failed = [each for each in run.results if each.check == check and not each.right]
    wrong = sorted(failed, key=_entries) or [failure.result]
    chosen = next((each for each in wrong if _entries(each) >= _TELLING), wrong[-1])
    position = next(at for at, each in enumerate(run.results) if each is chosen)
    behaviours = [each.signature.behaviour or [] for each in known]
    values = {_key(each[position][0]) for each in behaviours if position < len(each)}
    results = [chosen] * (2 if check == REPEATED else 1)
    return FunctionTrial(check, results, _calls(run, results), None, values)


def judged_trial(run: SuiteRun, judge: Judge, session: WorkerSession) -> FunctionTrial:
    """A run does not keep all that a judge needs, so the check's calls are made again."""
    check, failure = run.first_failure
    results = [each for each in run.results if each.check == check]
    if failure.fault or not results:
        results = [failure.result]
    replies = session.call(_calls(run, results), hidden=False)
    results = [replace(each, reply=reply) for each, reply in zip(results, replies)]
    alone = [(each, mark([replace(each)], judge)) for each in results]
    enough = [each for each, found in alone if found and found.symptom == failure.symptom]
    if enough:
        results = [min(enough, key=lambda each: size(each.reply.value))]
    return FunctionTrial(check, results, _calls(run, results), judge)


def _calls(run: SuiteRun, results: list[CaseResult]) -> list[Invocation]:
    return [run.suite.invocation(each.case) for each in results]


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
        return 0.8 if has_numbers or adds_up else 0.22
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
