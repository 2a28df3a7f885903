"""Expected gradients, by central differences of the reference loss. Students never get this."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gradkit.core.cases import Case
from gradkit.core.suite import Array
from gradkit.core.values import map_leaves
from gradkit.kinds.function import differencing
from gradkit.kinds.function.differencing import flatten
from gradkit.kinds.suite import Function

_LAST_DIGIT = 2.0**-52
_STEP = 1e-6
_ACCURACY = 2e-7  # a fifth of the checks' tolerance
_MAX_MAGNITUDE = 300  # Past this size of loss or input, rounding swamps a difference.


@dataclass(frozen=True)
class Gradient:
    """Says that a result is the gradient of the scalar `of(*arguments)`.

    `of` may also return (loss, grads), and so be the question's own function.
    """

    of: Function
    at: int | str | None = None  # where the gradient is in the result, as in (loss, grads)
    point: Function | None = None  # (arguments) -> what `of` gets in place of the first
    wrt: Sequence[str] = ()  # the parameters, in the result's order, if not just the first

    def require_fit(self, function: Function) -> None:
        if self.point and self.wrt:
            raise ValueError("a Gradient takes `point` or `wrt`, but not both")
        for name in self.names:
            if name not in inspect.signature(function).parameters:
                raise ValueError(
                    f"`wrt` names {name}, which is no parameter of {function.__name__}"
                )

    @property
    def names(self) -> list[str]:
        return [self.wrt] if isinstance(self.wrt, str) else list(self.wrt)


class Differences:
    """The loss around one call's arguments, as a function of one flat vector."""

    def __init__(self, gradient: Gradient, function: Function, case: Case) -> None:
        self._gradient, self._case = gradient, case
        self._positions = [0]  # of the arguments that move
        if gradient.wrt:
            parameters = list(inspect.signature(function).parameters)
            given = parameters[: len(case.args) - len(case.keywords)] + case.keywords
            self._positions = [given.index(name) for name in gradient.names]
        self._points = [case.args[position] for position in self._positions]
        if gradient.point:
            self._points = [case.apply(gradient.point)]
        self._flat = flatten(self._points)

    def expected_result(self, result: Any, rng: np.random.Generator) -> Any:
        """The reference's `result`, with its gradient held to central differences.

        Where one random direction confirms that gradient, differencing every entry would only
        reproduce it, and is skipped. At extreme values the reference's own gradient stands.
        """
        own, direction = flatten(self._gradient_in(result)), rng.normal(size=self._flat.shape)
        if own.shape == direction.shape and _near(own @ direction, self._slope(direction, _STEP)):
            return result
        measured = self.replace_in(result)
        return result if measured is None else measured

    def replace_in(self, result: Any) -> Any:
        """`result` with its gradient found entry by entry, or None if that would be inexact."""
        if max(abs(self._loss(self._flat)), abs(flatten(self._case.args)).max()) > _MAX_MAGNITUDE:
            return None
        fine, coarse = (
            np.array([self._slope(axis, step) for axis in np.eye(len(self._flat))])
            for step in (_STEP, 4 * _STEP)
        )
        if not _near(fine, coarse):  # a kink, or a sharp bend
            return None
        slopes = self._shaped(fine)
        if len(slopes) == 1:
            slopes = slopes[0]
        own = self._gradient_in(result)
        if isinstance(own, dict) and len(own) == len(slopes):  # Its keys may be "dW" for "W".
            slopes = dict(zip(own, slopes.values() if isinstance(slopes, dict) else slopes))
        if self._gradient.at is None:
            return slopes
        result = result.copy()
        result[self._gradient.at] = slopes
        return result

    def _gradient_in(self, result: Any) -> Any:
        """A dict of gradients goes by its keys where they are the point's, and else by order."""
        own = result if self._gradient.at is None else result[self._gradient.at]
        keys = self._points[0] if len(self._points) == 1 else dict.fromkeys(self._gradient.names)
        if isinstance(own, dict) and isinstance(keys, dict) and own.keys() == keys.keys():
            return {key: own[key] for key in keys}
        return own

    def _slope(self, along: Array, step: float) -> float:
        above, below = self._loss(self._flat + step * along), self._loss(self._flat - step * along)
        return (above - below) / (2 * step)

    def _loss(self, flat: Array) -> float:
        args = list(self._case.args)
        for position, point in zip(self._positions, self._shaped(flat)):
            args[position] = point
        loss = self._case.apply(self._gradient.of, args)
        return float(loss[0] if isinstance(loss, tuple | list) else loss)

    def _shaped(self, flat: Array) -> Any:
        """The points, with these numbers in them."""
        start = 0

        def take(leaf: Any) -> Any:
            nonlocal start
            if not isinstance(leaf, np.ndarray | float | int):
                return leaf
            numbers = flat[start : start + np.size(leaf)]
            start += len(numbers)
            return numbers.reshape(leaf.shape) if isinstance(leaf, np.ndarray) else numbers.item()

        return map_leaves(take, self._points)


def near_copies(args: list[Any], rng: np.random.Generator) -> list[list[Any]]:
    """The calls that `differencing` needs: the first argument moves in its last digits."""

    def nudged(value: Any) -> Any:
        return value * (1 + _LAST_DIGIT / 2 * rng.integers(-4, 5, np.shape(value)))

    moved = [[map_leaves(nudged, args[0]), *args[1:]] for _ in range(differencing.CALLS - 2)]
    return [args, args, *moved]


def rounding_error(results: list[Array]) -> float:
    """How far the reference's own result moves between such calls, and at least its last digit."""
    return float(max(np.ptp(results, axis=0).max(), _LAST_DIGIT * np.abs(results).max()))


def _near(first: Any, second: Any) -> bool:
    return bool(np.all(abs(first - second) < _ACCURACY * (1 + abs(second))))
