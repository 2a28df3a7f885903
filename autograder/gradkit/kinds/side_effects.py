"""Explain the two automatic checks: arguments stay unchanged, and a call can be repeated."""

from gradkit.core.suite import UNCHANGED, Diagnosis, Signature
from gradkit.core.wire import Rng
from gradkit.kinds.suite import SuiteRun


def diagnose(run: SuiteRun, preceding_call: str = "") -> Diagnosis:
    check, failure = run.first_failure
    case, reply = failure.result.case, failure.result.reply
    if check == UNCHANGED:
        names = run.suite.argument_names(case)
        changed = [name for position, name in enumerate(names) if position in reply.changed]
        return Diagnosis(
            "argument-changed",
            f"Your function changes the caller's `{'` and `'.join(changed)}`. Operators such as "
            "-= and assignments to entries work in place; make a new array instead.",
        )
    if reply.overwrote:
        return Diagnosis(
            "result-reused",
            "A later call overwrote an array that an earlier call had returned. Each call needs "
            "a result of its own.",
        )
    if any(isinstance(arg, Rng) for arg in case.args):
        return Diagnosis(
            "other-randomness",
            "Two generators with the same seed gave different results, so something other than "
            "`rng` affects them.",
        )
    between = f", after a call to {preceding_call}" if preceding_call else ""
    return Diagnosis(
        "keeps-state",
        f"The same input gave another result the second time{between}. Nothing may carry over "
        "from one call to the next.",
    )


def symptom_signature(run: SuiteRun) -> Signature:
    """Where many results are right, a mistake is known by what its first failure showed."""
    if not run.failures:
        return Signature()
    check, failure = run.first_failure
    if check == UNCHANGED:
        return Signature(f"changes {failure.result.reply.changed}")
    if failure.fault or failure.result.reply.overwrote:
        return Signature()
    return Signature(failure.symptom or check)
