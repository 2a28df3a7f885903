"""Name the mistake behind a failure, from behaviour alone. A wrong hint is worse than none."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gradkit.core.compare import agrees, leaves
from gradkit.core.reply import FATAL
from gradkit.core.suite import BY_FORMULA, REPEATED, UNCHANGED, Known
from gradkit.core.wire import Rng
from gradkit.grading import faults, patterns
from gradkit.grading.exam import Failure, Sitting


class Diagnosis(NamedTuple):
    id: str | None
    hint: str


def diagnose(
    sitting: Sitting, catalogue: Callable[[], list[Known]], limits: dict[str, float]
) -> Diagnosis:
    """Explain the sitting's first failure."""
    check, failure = next(iter(sitting.failures.items()))
    fault = failure.attempt.reply.fault if check != UNCHANGED else None
    if fault and (fault.kind in FATAL or fault.kind.islower()):
        return Diagnosis(*faults.describe(fault, limits))
    if check == BY_FORMULA:
        return Diagnosis(failure.symptom, failure.seen)
    if known := _recognise(sitting, catalogue()):
        return Diagnosis(known.id, f"{failure.seen} {known.hint}".strip())
    if fault:
        return Diagnosis(*faults.describe(fault, limits))
    if failure.symptom:
        return Diagnosis(failure.symptom, failure.seen)
    if check in (UNCHANGED, REPEATED):
        return _side_effect(sitting, check, failure)
    return Diagnosis(*patterns.observe(sitting, failure.attempt))


def fingerprint(sitting: Sitting) -> tuple[str, list[Any]]:
    """What `Known` keeps of a sitting: a symptom if the right answers are many, else behaviour."""
    suite = sitting.suite
    if not (suite.drill or suite.parts[0].judge):
        return "", [attempt.behaviour() for attempt in sitting.attempts]
    for check, failure in sitting.failures.items():
        if check == UNCHANGED:
            return f"changes {failure.attempt.reply.changed}", []
        if not (failure.attempt.reply.fault or failure.attempt.reply.overwrote):
            return failure.symptom or check, []
        break
    return "", []


def _recognise(sitting: Sitting, catalogue: list[Known]) -> Known | None:
    symptom, behaviour = fingerprint(sitting)
    if not behaviour:
        return next((known for known in catalogue if symptom and known.symptom == symptom), None)
    matches = [
        (known, [_alike(*pair) for pair in zip(behaviour, known.behaviour)]) for known in catalogue
    ]
    for known, alike in matches:
        if all(alike) and len(known.behaviour) == len(behaviour):
            return known
    # With two mistakes at once, the first may still show alone in the first failing check.
    check = next(iter(sitting.failures))
    mine = [position for position, each in enumerate(sitting.attempts) if each.check == check]
    telling = [sitting.attempts[at] for at in mine if not sitting.attempts[at].right]
    if len(telling) < 2 or not all(_is_telling(a.reply.value, a.case.expected) for a in telling):
        return None
    partial = {
        known.id: known
        for known, _ in matches
        if all(_alike(*pair, 2) for pair in zip(behaviour[: mine[-1] + 1], known.behaviour))
    }
    return next(iter(partial.values())) if len(partial) == 1 else None


def _alike(mine: list[Any], theirs: list[Any], fields: int = 4) -> bool:
    return mine[1:fields] == theirs[1:fields] and agrees(mine[0], theirs[0])


def _is_telling(got: Any, expected: Any) -> bool:
    """Whether a wrong value is particular enough that matching it is no coincidence."""
    pairs = [leaf.numbers() for leaf in leaves(got, expected) if not leaf.agrees()]
    return all(pair and np.isfinite(pair[0]).all() and (pair[0] % 1).any() for pair in pairs)


def _side_effect(sitting: Sitting, check: str, failure: Failure) -> Diagnosis:
    suite, attempt = sitting.suite, failure.attempt
    if check == UNCHANGED:
        changed = [name for at, name in enumerate(suite.parameters) if at in attempt.reply.changed]
        return Diagnosis(
            "argument-changed",
            f"Your function changes the caller's `{'` and `'.join(changed)}`. Operators such as "
            "-= and assignments to entries work in place; make a new array instead.",
        )
    if attempt.reply.overwrote:
        return Diagnosis(
            "result-reused",
            "A later call overwrote an array that an earlier call had returned. Each call needs "
            "a result of its own.",
        )
    if any(isinstance(arg, Rng) for arg in attempt.case.args):
        return Diagnosis(
            "other-randomness",
            "Two generators with the same seed gave different results, so something other than "
            "`rng` affects them.",
        )
    between = f", after a call to {suite.primer}" if suite.primer else ""
    return Diagnosis(
        "keeps-state",
        f"The same input gave another result the second time{between}. Nothing may carry over "
        "from one call to the next.",
    )
