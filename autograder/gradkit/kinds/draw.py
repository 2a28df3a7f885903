"""Random inputs for checks."""

import copy
from typing import Any

import numpy as np

from gradkit.core.suite import Array
from gradkit.core.wire import Rng

_READABLE = 12  # Public arrays up to this size have two decimals, as students must read them.
_TIES = ("within rows", "rows and columns", "all")


class Draw:
    def __init__(self, seed: int, public: bool) -> None:
        self.generator, self._seed, self._public = np.random.default_rng(seed), seed, public
        self._ties = ""

    def normal(self, *shape: int, scale: float = 1) -> Array:
        return self._tidy(self._tie(self.generator.normal(0, scale, shape)))

    def uniform(self, low: float, high: float, *shape: int) -> Array:
        return self._tidy(self._tie(self.generator.uniform(low, high, shape)))

    def number(self, low: float, high: float) -> float:
        return float(self.uniform(low, high))

    def integer(self, low: int, high: int) -> int:
        """From `low` to `high`, both included."""
        return int(self.generator.integers(low, high + 1))

    def signed(self, low: float, high: float, *shape: int) -> Array:
        """Sizes from `low` to `high`, with random signs. Two or more entries have both signs."""
        signs = np.where(self.generator.random(shape) < 0.5, -1.0, 1.0)
        signs.flat[1:2] = -signs.flat[0]
        return self._tie(signs * self._tidy(self.generator.uniform(low, high, shape)))

    def labels(self, n: int, k: int) -> Array:
        return self._tie(self.generator.integers(k, size=n))

    def one_hot(self, n: int, k: int) -> Array:
        return np.eye(k)[self.labels(n, k)]

    def probabilities(self, *shape: int) -> Array:
        """Distributions along the last axis, with no entry near 0."""
        weights = self._tie(self.generator.uniform(0.15, 1, shape))
        shares = self._tidy(weights / weights.sum(axis=-1, keepdims=True))
        if self._public:  # Rounding must not spoil the sum.
            shares[..., -1] = np.round(1 - shares[..., :-1].sum(axis=-1), 15)
        return shares

    def rng(self, shared: bool = False) -> Any:
        """An argument that arrives as a Generator. The `shared` one carries on between calls."""
        seed = int(self.generator.integers(1000 if self._public else 1 << 62))
        return Rng(self._seed % 1000, shared=True) if shared else Rng(seed)

    def with_ties(self) -> list["Draw"]:
        """Three sources like this one, whose arrays repeat their values."""
        sources = [copy.copy(self) for _ in _TIES]
        for source, ties in zip(sources, _TIES):
            source._ties = ties
        return sources

    def _tie(self, values: Array) -> Array:
        if not self._ties or not values.ndim:
            return values
        if self._ties == "all":
            return np.full_like(values, values.flat[0])
        if self._ties == "within rows":  # in other places for each array
            places = self.generator.permutation(_repeating(values.shape[-1]))
            return np.ascontiguousarray(values[..., places])
        return values[np.ix_(*map(_repeating, values.shape))]

    def _tidy(self, values: Array) -> Array:
        if self._public and values.size <= _READABLE and abs(values).max(initial=0) > 0.05:
            return np.asarray(values.round(2))
        return values


def _repeating(length: int) -> Array:
    """Positions along an axis: a pair side by side, a pair apart, and one on its own."""
    return np.resize([0, 0, 1, 2, 1], length)
