"""Fail a check whose results are right, but came too slowly beside the reference's."""

from math import inf

from gradkit.core.cases import CaseResult, CheckCases, Failure
from gradkit.kinds.suite import SuiteRun, Workers

TOO_SLOW = "too-slow"
_GRACE_SECONDS = 0.05  # on top of every limit, as shorter times are mostly noise
_MORE_TRIES = 2


def enforce(run: SuiteRun, timed: list[CheckCases], workers: Workers) -> None:
    """`timed` are the public suite's checks, whose limits hold for the hidden ones too."""
    for check in timed:
        results = [result for result in run.results if result.check == check.name]
        if results and run.passes(check.name) and not _is_quick(run, check, results, workers):
            seen = (
                f"The results are right, but take over {check.time_limit:g} times as long as the "
                "course's solution. Work on whole arrays, and compute nothing twice."
            )
            run.failures[check.name] = Failure(results[-1], TOO_SLOW, seen)


def _is_quick(
    run: SuiteRun, check: CheckCases, results: list[CaseResult], workers: Workers
) -> bool:
    """The best try counts, so that a busy moment fails nobody."""
    if _is_within(sum(result.reply.seconds for result in results), check, workers):
        return True
    tries = (_time_again(run, check, results, workers) for _ in range(_MORE_TRIES))
    return any(_is_within(seconds, check, workers) for seconds in tries)


def _is_within(seconds: float, check: CheckCases, workers: Workers) -> bool:
    if seconds <= _GRACE_SECONDS or not check.reference_time:  # A hidden suite alone has none.
        return True
    # The reference may be like any of the yardsticks, so the slowest estimate counts.
    estimates = [units * now for units, now in zip(check.reference_time, workers.yardsticks())]
    return seconds <= check.time_limit * max(estimates) + _GRACE_SECONDS


def _time_again(
    run: SuiteRun, check: CheckCases, results: list[CaseResult], workers: Workers
) -> float:
    """In a fresh worker, which cannot remember the results."""
    cases = [result.case for result in results]
    with workers.fresh(workers.limits["cpu_seconds"]) as session:
        replies = session.call([run.suite.invocation(case) for case in cases], hidden=run.hidden)
    for case, reply in zip(cases, replies):
        if reply.fault or not (check.judge or case.accepts(reply.value)):
            return inf
    return sum(reply.seconds for reply in replies)
