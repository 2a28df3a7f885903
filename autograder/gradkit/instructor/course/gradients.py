"""Expected gradients, by central differences of the reference loss. Students never get this."""

from typing import Any

import numpy as np

from gradkit.core.suite import Array
from gradkit.grading import differencing
from gradkit.grading.differencing import flatten
from gradkit.instructor.course.declare import Gradient

_LAST_DIGIT = 2.0**-52
_STEP = 1e-6
_ACCURACY = 2e-7  # a fifth of the checks' tolerance
_MAX_MAGNITUDE = 300  # Past this size of loss or input, rounding swamps a difference.


class Differences:
    """The loss around one call's arguments, as a function of one flat vector."""

    def __init__(self, gradient: Gradient, args: list[Any]) -> None:
        self._gradient, self._args = gradient, args
        self._point = gradient.point(*args)
        self._flat = flatten(self._point)
        arrays = self._point if isinstance(self._point, list) else [self._point]
        self._spans, start = [], 0
        for array in arrays:
            self._spans.append((slice(start, start := start + array.size), array.shape))

    def confirm(self, result: Any, rng: np.random.Generator) -> bool:
        """Whether the gradient in `result` gives the right slope along a random direction."""
        at = self._gradient.at
        own, direction = (
            flatten(result if at is None else result[at]),
            rng.normal(size=self._flat.shape),
        )
        slope = self._slope(direction, _STEP)
        return own.shape == direction.shape and _near(own @ direction, slope)

    def replace_in(self, result: Any) -> Any:
        """`result` with its gradient found entry by entry, or None if that would be inexact."""
        if max(abs(self._loss(self._flat)), abs(flatten(self._args)).max()) > _MAX_MAGNITUDE:
            return None
        fine, coarse = (
            np.array([self._slope(axis, step) for axis in np.eye(len(self._flat))])
            for step in (_STEP, 4 * _STEP)
        )
        if not _near(fine, coarse):  # a kink, or a sharp bend
            return None
        at, slopes = self._gradient.at, self._shaped(fine)
        return slopes if at is None else [*result[:at], slopes, *result[at + 1 :]]

    def _slope(self, along: Array, step: float) -> float:
        above, below = self._loss(self._flat + step * along), self._loss(self._flat - step * along)
        return (above - below) / (2 * step)

    def _loss(self, flat: Array) -> float:
        loss = self._gradient.of(self._shaped(flat), *self._args[1:])
        return float(loss[0] if isinstance(loss, tuple | list) else loss)

    def _shaped(self, flat: Array) -> Any:
        parts = [flat[span].reshape(shape) for span, shape in self._spans]
        return parts if isinstance(self._point, list) else parts[0]


def expected_result(
    gradient: Gradient, args: list[Any], result: Any, rng: np.random.Generator
) -> Any:
    """The reference's `result`, with its gradient held to central differences.

    Where one random direction confirms that gradient, differencing every entry would only
    reproduce it, and is skipped. At extreme values the reference's own gradient stands.
    """
    differences = Differences(gradient, args)
    if differences.confirm(result, rng):
        return result
    measured = differences.replace_in(result)
    return result if measured is None else measured


def _near(first: Any, second: Any) -> bool:
    return bool(np.all(abs(first - second) < _ACCURACY * (1 + abs(second))))


def near_copies(args: list[Any], rng: np.random.Generator) -> list[list[Any]]:
    """The calls that `checks.differencing` needs: the first argument moves in its last digits."""
    moved = [[_nudged(args[0], rng), *args[1:]] for _ in range(differencing.CALLS - 2)]
    return [args, args, *moved]


def rounding_error(results: list[Array]) -> float:
    """How far the reference's own result moves between such calls, and at least its last digit."""
    return float(max(np.ptp(results, axis=0).max(), _LAST_DIGIT * np.abs(results).max()))


def _nudged(value: Any, rng: np.random.Generator) -> Any:
    if isinstance(value, list):
        return [_nudged(item, rng) for item in value]
    return value * (1 + _LAST_DIGIT / 2 * rng.integers(-4, 5, np.shape(value)))
