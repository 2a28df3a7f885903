"""Hold a gradient in the reference's steps to central differences. Students never get this."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from gradkit.core.compare import agrees
from gradkit.core.steps import Script, Step
from gradkit.core.suite import Array

_STEP = 1e-6
_MAX_MAGNITUDE = 300  # Past this size of loss or input, rounding swamps a difference.


class Claim(NamedTuple):
    """That one value is the gradient of sum(upstream * output) for one item of the plain data."""

    gradient: int  # These three are numbers of values.
    output: int
    wrt: int
    upstream: Array


def holds(
    claim: Claim, steps: list[Step], data: list[Any], run: Callable[[list[Any], Script], list[Any]]
) -> bool | None:
    """None where differences would be inexact: at a kink, or at large values."""
    position = -1 - claim.wrt
    point = np.asarray(data[position], dtype=float)

    def value(number: int, at: Array) -> Any:
        moved = [*data[:position], at if at.ndim else float(at), *data[position + 1 :]]
        return run(moved, Script(steps[:number], (number,)))[0]

    def loss(at: Array) -> float:
        return float(np.sum(claim.upstream * value(claim.output, at)))

    def slopes(step: float) -> Array:
        nudges = step * np.eye(point.size).reshape(point.size, *point.shape)
        rises = [loss(point + nudge) - loss(point - nudge) for nudge in nudges]
        return np.reshape([rise / (2 * step) for rise in rises], point.shape)

    if max(abs(loss(point)), abs(point).max()) > _MAX_MAGNITUDE:
        return None
    fine = slopes(_STEP)
    if not np.allclose(fine, slopes(4 * _STEP), rtol=2e-7, atol=2e-7):
        return None
    return agrees(value(claim.gradient, point), fine)
