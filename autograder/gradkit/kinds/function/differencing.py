"""Tell a gradient found by finite differences from one found by a formula.

The function gets one input twice, and then copies that differ in their last binary digits. A
formula's result moves as little as its input, even with an epsilon in it or in float32. Finite
differences divide the rounding errors of the loss by a tiny step, so their result jumps about.
"""

from typing import Any

import numpy as np

from gradkit.core.cases import CaseResult, Failure
from gradkit.core.compare import leaves
from gradkit.core.suite import Array
from gradkit.core.values import iter_leaves

BY_FORMULA = "no finite differences"
MAX_SHARE = 1 / 3  # of the points
CALLS = 6  # for each input: itself, itself again, and the copies
SYMPTOM = "finite-differences"
HINT = (
    "Your result jumps when the input changes only in its last digit. Finite differences do this, "
    "because they divide rounding errors by a tiny step. They are a good way to test a gradient, "
    "but too slow to train with. This question asks for a formula for the gradient, so they earn "
    "at most a third of the points."
)


def find(results: list[CaseResult]) -> Failure | None:
    """Wrong values and exceptions are for the other checks to find."""
    for failure in map(Failure, results):
        if failure.ended_the_worker:
            return failure
    for start in range(0, len(results), CALLS):
        group = results[start : start + CALLS]
        case = group[0].case
        values = [[leaf.got for leaf in leaves(each.reply.value, case.expected)] for each in group]
        if _jumps_about(values, flatten(case.expected), case.slack):
            return Failure(group[0], SYMPTOM, HINT)
    return None


def _jumps_about(results: list[Any], expected: Array, limit: float) -> bool:
    """Whether one input's results are about right, but differ by over `limit` again and again."""
    first, repeat, *others = map(flatten, results)
    if any(each.shape != expected.shape for each in [first, repeat, *others]):
        return False
    if not np.allclose(first, expected, rtol=0, atol=0.01 * abs(expected).max()):
        return False  # A wrong formula may well be sensitive to rounding.
    if not np.array_equal(first, repeat):  # State or chance is at work, which is another mistake.
        return False
    # Rounding to float32 can flip once, which gives two results. Noise gives many.
    distinct = [first]
    with np.errstate(all="ignore"):
        for result in others:
            if all(np.sum(abs(result - seen) > limit) >= 2 for seen in distinct):
                distinct.append(result)
    return len(distinct) >= 3


def flatten(value: Any) -> Array:
    """All the numbers in a value, as one vector."""
    parts = (leaf for _, leaf in iter_leaves(value))
    numbers = [np.ravel(leaf) for leaf in parts if isinstance(leaf, np.ndarray | float | int)]
    return np.concatenate([np.empty(0), *numbers])
