"""Decide whether a check passes, and which failure to show first."""

import sys

import numpy as np

from gradkit.core.cases import CaseResult, Failure, size
from gradkit.core.suite import UNCHANGED, BrokenError, Call, Judge
from gradkit.kinds.function.differencing import BY_FORMULA
from gradkit.kinds.suite import SuiteRun


def mark(results: list[CaseResult], judge: Judge | None = None) -> Failure | None:
    """Decide one check."""
    for result in results:
        is_accepted = judge is not None or result.case.accepts(result.reply.value)
        result.right = is_accepted and not result.reply.fault
    failures = [Failure(result) for result in results if not result.right]
    if failures:
        return min(failures, key=_difficulty)
    return _ask(judge, results) if judge else None


def order_failures(run: SuiteRun) -> None:
    """Put the failure that teaches best first, and a changed argument last."""
    if run.passed_first_check:
        run.failures = dict(sorted(run.failures.items(), key=lambda item: _difficulty(item[1])))
    if run.too_slow:  # Finite differences explain the other failures too.
        run.failures = {BY_FORMULA: run.failures[BY_FORMULA]} | run.failures
    changers = [result for result in run.results if result.reply.changed]
    if changers:
        run.failures[UNCHANGED] = Failure(min(changers, key=lambda each: size(each.case.args)))


def _difficulty(failure: Failure) -> int:
    """Calls after a fatal one only inherit its fault, so those keep their order, and come last."""
    return sys.maxsize if failure.ended_the_worker else size(failure.result.case.args)


def _ask(judge: Judge, results: list[CaseResult]) -> Failure | None:
    calls = [Call(each.case.args, each.reply.value, each.reply.callbacks) for each in results]
    try:
        with np.errstate(all="ignore"):
            judge(calls)
    except BrokenError as error:
        culprits = [result for result, call in zip(results, calls) if call is error.call]
        return Failure((culprits or results)[0], error.symptom, error.seen)
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError):
        # A student can return anything, and that must never count as the grader's fault.
        seen = "The result does not have the form that the docstring describes."
        return Failure(results[0], "wrong-form", seen)
    return None
