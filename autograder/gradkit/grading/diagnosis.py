"""Name the mistake behind a failure, from behaviour alone. A wrong hint is worse than none."""

from typing import Any

import numpy as np

from gradkit.core.cases import CaseResult
from gradkit.core.compare import agrees
from gradkit.core.suite import UNCHANGED, Diagnosis, KnownMistake
from gradkit.grading import faults
from gradkit.grading.context import SuiteSource
from gradkit.kinds.suite import SuiteRun


def diagnose(
    run: SuiteRun, source: SuiteSource, limits: dict[str, float], is_located: bool = False
) -> Diagnosis:
    """Explain the run's first failure, by the surest means that applies.

    The check's own hint is general, so it is left out once the slip `is_located`.
    """
    check, failure = run.first_failure
    fault = None if check == UNCHANGED else failure.fault
    if fault and not faults.is_exception(fault):
        return faults.describe(fault, limits)
    if fault:
        seen = faults.describe(fault, limits)
    elif failure.symptom:
        seen = Diagnosis(failure.symptom, failure.seen)
    else:
        seen = run.suite.diagnose(run)
    if run.suite.is_explained(run):
        return seen
    known = recognise(run, source.known_mistakes(run.suite.name))
    if known:
        first = faults.describe(fault, limits, explain=False).hint if fault else failure.seen
        if not fault and known.signature.behaviour and not known_by_results(run, [known]):
            first = "In this check, your code acts like a known mistake."
        return Diagnosis(known.id, f"{first} {known.hint}".strip())
    is_ordinary = check == run.suite.weights[0].check
    is_needless = is_ordinary and run.suite.is_editable if fault else is_located or failure.symptom
    return (
        seen if is_needless else seen._replace(hint=f"{seen.hint} {run.suite.advice(run)}".strip())
    )


def known_by_results(run: SuiteRun, catalogue: list[KnownMistake]) -> KnownMistake | None:
    """The known mistake that gives the same results on every public input."""
    behaviour = run.suite.signature(run).behaviour or []
    for known in catalogue:
        theirs = known.signature.behaviour
        if theirs and len(theirs) == len(behaviour) and all(map(_alike, behaviour, theirs)):
            return known
    return None


def recognise(run: SuiteRun, catalogue: list[KnownMistake]) -> KnownMistake | None:
    symptom, behaviour = run.suite.signature(run)
    if not behaviour:
        matches = [known for known in catalogue if known.signature.symptom == symptom]
        return matches[0] if symptom and matches else None
    if known := known_by_results(run, catalogue):
        return known

    # With two mistakes at once, the first may still show alone in the first failing check.
    check = run.first_failure[0]
    wrong = [result for result in run.results if result.check == check and not result.right]
    if len(wrong) < 2 or not all(map(_is_telling, wrong)):
        return None
    end = max(position for position, each in enumerate(run.results, 1) if each.check == check)
    partial = {
        known.id: known
        for known in catalogue
        if all(map(_same_outcome, behaviour[:end], known.signature.behaviour or []))
    }
    return partial.popitem()[1] if len(partial) == 1 else None


def _alike(mine: list[Any], theirs: list[Any]) -> bool:
    """Each is a `CaseResult.behaviour`."""
    return mine[2:] == theirs[2:] and _same_outcome(mine, theirs)


def _same_outcome(mine: list[Any], theirs: list[Any]) -> bool:
    (value, fault), (their_value, their_fault) = mine[:2], theirs[:2]
    return fault == their_fault and agrees(value, their_value)


def _is_telling(result: CaseResult) -> bool:
    """Whether a wrong value is particular enough that matching it is no coincidence."""
    pairs = [leaf.numbers() for leaf in result.case.wrong_leaves(result.reply.value)]
    return all(pair and np.isfinite(pair[0]).all() and (pair[0] % 1).any() for pair in pairs)
