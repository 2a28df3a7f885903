"""Decide whether a returned value is the expected one."""

from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gradkit.core.table_differences import table_difference
from gradkit.core.tables import Table
from gradkit.core.values import ValuePath, zip_leaves
from gradkit.core.wire import is_numbers

Array = NDArray[Any]

TOLERANCE = 1e-6  # absolute, and as much again relative
_MAX_LISTED = 16  # A longer list of numbers is reported as one leaf. The verdict is the same.


class Leaf(NamedTuple):
    """One array, number or word of a result, beside its expected value."""

    path: ValuePath
    got: Any
    expected: Any

    def numbers(self) -> tuple[Array, Array] | None:
        """Both sides as arrays of one shape, if they can be compared entry by entry."""
        got = to_array(self.got)
        if got is None or not isinstance(self.expected, np.ndarray | float | int):
            return None
        if isinstance(self.expected, np.ndarray):
            expected = np.array(self.expected, dtype=float)
            return (got, expected) if got.shape == expected.shape else None
        return (got.reshape(()), np.array(float(self.expected))) if got.size == 1 else None

    def agrees(self, slack: float = 0, tolerance: float = TOLERANCE) -> bool:
        got, expected = self.got, self.expected
        if isinstance(expected, Table):
            return not self.table_difference(slack, tolerance)
        if type(got) is type(expected):
            if not isinstance(got, np.ndarray):
                if not isinstance(got, list | dict) and got == expected:
                    return True
            elif (got.shape, got.dtype) == (expected.shape, expected.dtype) and (
                got.tobytes() == expected.tobytes()
            ):
                return True
        pair = self.numbers()
        return pair is not None and close(*pair, slack, tolerance)

    def table_difference(self, slack: float = 0, tolerance: float = TOLERANCE) -> str:
        entries_agree = partial(close_entries, slack=slack, tolerance=tolerance)
        return table_difference(self.got, self.expected, entries_agree)


def agrees(got: Any, expected: Any, slack: float = 0, tolerance: float = TOLERANCE) -> bool:
    return all(leaf.agrees(slack, tolerance) for leaf in leaves(got, expected))


def leaves(got: Any, expected: Any) -> Iterator[Leaf]:
    """Walk both values in step.

    A list of the wrong length is a leaf, and never agrees. So is a dict with other keys.
    """
    if not isinstance(expected, (list, dict)):
        yield Leaf((), got, expected)
        return
    for path, part, model in zip_leaves(got, expected, _is_long_list):
        if _is_long_list(model):
            yield from _long_list_leaves(path, part, model)
        else:
            yield Leaf(path, part, model)


def _is_long_list(value: Any) -> bool:
    return isinstance(value, list) and len(value) > _MAX_LISTED and is_numbers(value)


def _long_list_leaves(path: ValuePath, got: Any, expected: list[float]) -> Iterator[Leaf]:
    array = to_array(got)
    if array is not None and array.ndim and len(array) == array.size == len(expected):
        yield Leaf(path, array.ravel(), np.array(expected, dtype=float))
    else:
        yield from (Leaf(*leaf) for leaf in zip_leaves(got, expected, path=path))


def close(got: Array, expected: Array, slack: float = 0, tolerance: float = TOLERANCE) -> bool:
    return bool(close_entries(got, expected, slack, tolerance).all())


def close_entries(
    got: Array, expected: Array, slack: float = 0, tolerance: float = TOLERANCE
) -> Array:
    """NaN and infinity match only themselves, which known mistakes need; no answer holds them."""
    with np.errstate(all="ignore"):
        if np.isfinite(expected).all():
            return np.asarray(abs(got - expected) <= tolerance * (1 + abs(expected)) + slack)
        return np.asarray(np.isclose(got, expected, tolerance, tolerance + slack, equal_nan=True))


def to_array(value: Any) -> Array | None:
    """`value` as floats, or None if it is ragged or holds anything but numbers."""
    if isinstance(value, Table):
        columns = [column.numbers() for column in value.columns]
        array = to_array(columns)
        if array is None:
            return None
        return np.asarray(array[0] if value.is_series else array.T)
    try:
        return np.asarray(value, dtype=float) if _is_numeric(value) else None
    except ValueError:
        return None


def _is_numeric(value: Any) -> bool:
    if isinstance(value, list):
        return is_numbers(value) or all(map(_is_numeric, value))
    return isinstance(value, np.ndarray | np.number | float | int)


def label(returns: Any, path: ValuePath) -> tuple[str, int]:
    """A leaf's name, and its layer (0 for none).

    `returns` mirrors the result: a name, a list or dict of such, or "dW# db#" for a list that
    repeats those names for each layer.
    """
    while path and _names_part(returns, path[0]):
        returns, path = returns[path[0]], path[1:]
    if isinstance(returns, str) and "#" in returns and path and isinstance(path[0], int):
        names = returns.split()
        layer, position = divmod(path[0], len(names))
        return names[position].replace("#", str(layer + 1)), layer + 1
    if not isinstance(returns, str) or "#" in returns:
        is_whole_list = returns and not path and not isinstance(returns, dict)
        returns = f"[{_spell(returns)}]" if is_whole_list else "result"
    return returns + "".join(f"[{key!r}]" for key in path), 0


def _names_part(returns: Any, key: int | str) -> bool:
    if isinstance(returns, dict):
        return key in returns
    return isinstance(returns, list | tuple) and isinstance(key, int)


def first_to_blame(wrong: list[Leaf], returns: Any) -> Leaf:
    """What is not in a layer comes first. Then, as gradients flow, the layer nearest the output."""
    return max(wrong, key=lambda leaf: label(returns, leaf.path)[1] or np.inf)


def _spell(returns: Any) -> str:
    if isinstance(returns, str):
        return ", ".join([*returns.replace("#", "1").split(), "..."])
    return ", ".join(label(each, ())[0] for each in returns)
