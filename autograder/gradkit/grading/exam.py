"""Put one suite to a worker, and see which checks pass."""

import sys
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gradkit.core.compare import agrees
from gradkit.core.reply import FATAL, Invocation, Reply
from gradkit.core.suite import (
    BY_FORMULA,
    REPEATED,
    UNCHANGED,
    BrokenError,
    Call,
    Case,
    Part,
    Suite,
)
from gradkit.core.wire import Opaque
from gradkit.execution.submission import WorkerSession
from gradkit.grading import differencing


@dataclass
class Attempt:
    check: str
    case: Case
    reply: Reply
    right: bool = True

    def behaviour(self) -> list[Any]:
        """All that tells one mistake from another, as plain data."""
        reply = self.reply
        fault = f"{reply.fault.kind}: {reply.fault.message}" if reply.fault else ""
        return [reply.value, fault, list(reply.changed), reply.overwrote]


@dataclass
class Failure:
    attempt: Attempt  # the smallest that shows it
    symptom: str = ""  # what a judge found
    seen: str = ""


@dataclass
class Sitting:
    suite: Suite
    attempts: list[Attempt] = field(default_factory=list)
    failures: dict[str, Failure] = field(
        default_factory=dict
    )  # by check; the first is the one to show
    used: set[str] = field(default_factory=set)  # the course functions that it reached
    scores: list[float] = field(default_factory=list)  # an accuracy check's, on each split

    @property
    def started(self) -> bool:
        """Whether it passes the first check, without which no other counts."""
        return self.suite.weights[0].check not in self.failures

    @property
    def differences(self) -> bool:
        """Whether it was seen to use finite differences."""
        failure = self.failures.get(BY_FORMULA)
        return failure is not None and failure.symptom == differencing.SYMPTOM

    def passes(self, check: str) -> bool:
        return self.started and check not in self.failures


def sit(suite: Suite, session: WorkerSession, hidden: bool = False) -> Sitting:
    cases = [case for part in suite.parts for case in part.cases]
    replies = iter(session.call([Invocation(suite.name, c.args) for c in cases], hidden=hidden))
    sitting = Sitting(suite, used=set(session.used))
    for part in suite.parts:
        attempts = [Attempt(part.check, case, next(replies)) for case in part.cases]
        if part.check == BY_FORMULA:
            sitting.failures |= _by_formula(attempts)
            continue
        sitting.attempts += attempts
        if failure := _mark(part, attempts):
            sitting.failures[part.check] = failure
        for attempt in attempts:
            attempt.reply.callbacks = []
            if failure:
                _forget_bulk(attempt)
    if sitting.started:  # Past the first check, the smallest failure teaches best.
        sitting.failures = dict(sorted(sitting.failures.items(), key=lambda item: _rank(item[1])))
    if sitting.differences:  # This explains the other failures too.
        sitting.failures = {BY_FORMULA: sitting.failures[BY_FORMULA]} | sitting.failures
    if meddling := [each for each in sitting.attempts if each.reply.changed]:
        sitting.failures[UNCHANGED] = Failure(smallest(meddling))
    if sitting.started:
        _repeat(sitting, session)
    return sitting


def smallest(attempts: list[Attempt]) -> Attempt:
    return min(attempts, key=lambda attempt: size(attempt.case.args))


def size(value: Any) -> int:
    if isinstance(value, list):
        return sum(map(size, value)) or 1
    return value.size if isinstance(value, np.ndarray) else 1


def _rank(failure: Failure) -> int:
    """Calls after a fatal one only inherit its fault, so those keep their order, and come last."""
    fault = failure.attempt.reply.fault
    return sys.maxsize if fault and fault.kind in FATAL else size(failure.attempt.case.args)


def _mark(part: Part, attempts: list[Attempt]) -> Failure | None:
    for attempt in attempts:
        reply, case = attempt.reply, attempt.case
        attempt.right = not reply.fault and bool(
            part.judge or agrees(reply.value, case.expected, case.slack)
        )
    if wrong := [attempt for attempt in attempts if not attempt.right]:
        return min(map(Failure, wrong), key=_rank)
    return _judge(part, attempts) if part.judge else None


def _by_formula(attempts: list[Attempt]) -> dict[str, Failure]:
    """Wrong values and exceptions are for the other checks to find."""
    for attempt in attempts:
        if attempt.reply.fault and attempt.reply.fault.kind in FATAL:
            return {BY_FORMULA: Failure(attempt)}
    for start in range(0, len(attempts), differencing.CALLS):
        group = attempts[start : start + differencing.CALLS]
        results, case = [each.reply.value for each in group], group[0].case
        if differencing.jumps_about(results, case.expected, case.slack):
            _forget_bulk(group[0])
            return {BY_FORMULA: Failure(group[0], differencing.SYMPTOM, differencing.HINT)}
    return {}


def _forget_bulk(attempt: Attempt) -> None:
    """Sittings are kept until the submission is done, so they must not hoard what it returns."""
    if (entries := size(attempt.reply.value)) > 2000 + 2 * size(attempt.case.expected):
        attempt.reply.value = Opaque(f"value with about {entries:,} entries")


def _judge(part: Part, attempts: list[Attempt]) -> Failure | None:
    assert part.judge
    calls = [Call(each.case.args, each.reply.value, each.reply.callbacks) for each in attempts]
    try:
        with np.errstate(all="ignore"):
            part.judge(calls)
    except BrokenError as error:
        culprit = next((a for a, call in zip(attempts, calls) if call is error.call), attempts[0])
        return Failure(culprit, error.symptom, error.seen)
    except (ValueError, TypeError, LookupError, ArithmeticError):
        # A student can return anything, and that must never count as the grader's fault.
        seen = "The result does not have the form that the docstring describes."
        return Failure(attempts[0], "wrong-form", seen)
    return None


def primed(suite: Suite, args: list[Any]) -> list[Invocation]:
    """The call, after one to the suite's primer with other values of the same shapes."""
    others = [np.flip(arg) if isinstance(arg, np.ndarray) else arg for arg in args]
    return [Invocation(suite.primer, others)] * bool(suite.primer) + [Invocation(suite.name, args)]


def _repeat(sitting: Sitting, session: WorkerSession) -> None:
    """Ask an earlier question again, after everything else, and expect the same answer."""
    suite = sitting.suite
    first = sitting.attempts[len(suite.parts[0].cases) - 1]
    args = first.case.args
    *_, reply = session.call(primed(suite, args), hidden=False)
    earlier = first.reply.value if suite.parts[0].judge else first.case.expected
    same = not reply.fault and agrees(reply.value, earlier, first.case.slack)
    again = Attempt(REPEATED, Case(args, earlier), reply, same)
    _forget_bulk(again)
    sitting.attempts.append(again)
    if overwriters := [each for each in sitting.attempts if each.reply.overwrote]:
        sitting.failures[REPEATED] = Failure(overwriters[0])
    elif not same:
        sitting.failures[REPEATED] = Failure(again)
        sitting.used |= session.used
