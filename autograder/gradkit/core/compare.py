"""Decide whether a returned value is the expected one."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from gradkit.core.suite import Array

TOLERANCE = 1e-6  # absolute, and as much again relative


class Leaf(NamedTuple):
    """One array, number or word of a result, beside its expected value."""

    path: tuple[int, ...]
    got: Any
    expected: Any

    def numbers(self) -> tuple[Array, Array] | None:
        """Both sides as arrays of one shape, if they can be compared entry by entry."""
        got = to_array(self.got)
        if got is None or not isinstance(self.expected, np.ndarray | float | int):
            return None
        if isinstance(self.expected, np.ndarray):
            return (got, self.expected.astype(float)) if got.shape == self.expected.shape else None
        return (got.reshape(()), np.array(float(self.expected))) if got.size == 1 else None

    def agrees(self, slack: float = 0) -> bool:
        got, expected = self.got, self.expected
        if type(got) is type(expected):
            if not isinstance(got, np.ndarray):
                if not isinstance(got, list) and got == expected:
                    return True
            elif (got.shape, got.dtype) == (expected.shape, expected.dtype) and (
                got.tobytes() == expected.tobytes()
            ):
                return True
        pair = self.numbers()
        return pair is not None and close(*pair, slack)


def agrees(got: Any, expected: Any, slack: float = 0) -> bool:
    return all(leaf.agrees(slack) for leaf in leaves(got, expected))


def leaves(got: Any, expected: Any, path: tuple[int, ...] = ()) -> Iterator[Leaf]:
    """Walk both values in step. A list of the wrong length is a leaf, and never agrees."""
    is_sequence = isinstance(got, list) or (isinstance(got, np.ndarray) and got.ndim > 0)
    if isinstance(expected, list) and is_sequence and len(got) == len(expected):
        for position, pair in enumerate(zip(got, expected)):
            yield from leaves(*pair, (*path, position))
    else:
        yield Leaf(path, got, expected)


def close(got: Array, expected: Array, slack: float = 0) -> bool:
    return bool(close_entries(got, expected, slack).all())


def close_entries(got: Array, expected: Array, slack: float = 0) -> Array:
    """NaN and infinity match only themselves, which known mistakes need; no answer holds them."""
    with np.errstate(all="ignore"):
        if np.isfinite(expected).all():
            return np.asarray(abs(got - expected) <= TOLERANCE * (1 + abs(expected)) + slack)
        return np.asarray(np.isclose(got, expected, TOLERANCE, TOLERANCE + slack, equal_nan=True))


def to_array(value: Any) -> Array | None:
    """`value` as floats, or None if it is ragged or holds anything but numbers."""
    try:
        return np.asarray(value, dtype=float) if _is_numeric(value) else None
    except ValueError:
        return None


def _is_numeric(value: Any) -> bool:
    if isinstance(value, list):
        return all(map(_is_numeric, value))
    return isinstance(value, np.ndarray | np.number | float | int)


def label(returns: Any, path: tuple[int, ...]) -> tuple[str, int]:
    """A leaf's name, and its layer (0 for none).

    `returns` mirrors the result: a name, a list of such, or "dW# db#" for a list that repeats
    those names for each layer.
    """
    while isinstance(returns, list | tuple) and path:
        returns, path = returns[path[0]], path[1:]
    if isinstance(returns, str) and "#" in returns and path:
        names = returns.split()
        layer, position = divmod(path[0], len(names))
        return names[position].replace("#", str(layer + 1)), layer + 1
    if not isinstance(returns, str) or "#" in returns:
        returns = "result" if path or not returns else f"[{_spell(returns)}]"
    return returns + "".join(f"[{position}]" for position in path), 0


def first_to_blame(wrong: list[Leaf], returns: Any) -> Leaf:
    """What is not in a layer comes first. Then, as gradients flow, the layer nearest the output."""
    return max(wrong, key=lambda leaf: label(returns, leaf.path)[1] or np.inf)


def _spell(returns: Any) -> str:
    if isinstance(returns, str):
        return ", ".join([*returns.replace("#", "1").split(), "..."])
    return ", ".join(label(each, ())[0] for each in returns)
