"""Between the wire's plain data and the values that student code takes and returns."""

import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from gradkit.core.wire import MAX_DEPTH, Opaque, Rng, TooLargeError

_WIDEST = {"f": np.float64, "i": np.int64, "u": np.int64, "b": np.bool_}
_MAX_ITEMS = 1_000_000  # in the lists and generators of one value


def from_wire(value: Any, shared: dict[int, np.random.Generator]) -> Any:
    """A decoded value as student code should get it: writable arrays and real Generators."""
    if isinstance(value, np.ndarray):
        return value.copy()
    if isinstance(value, list | tuple):
        return [from_wire(item, shared) for item in value]
    if isinstance(value, Rng):
        fresh = np.random.default_rng(value.seed)
        return shared.setdefault(value.seed, fresh) if value.shared else fresh
    return value


def to_wire(value: Any) -> Any:
    """A copy of `value` as plain data. Everything counts as what it converts to."""
    return _to_wire(value, 0, [_MAX_ITEMS])


def _to_wire(value: Any, depth: int, budget: list[int]) -> Any:
    if isinstance(value, np.ndarray):
        if value.dtype.kind in _WIDEST:
            return np.array(value, dtype=_WIDEST[value.dtype.kind])
        return _to_wire(value.tolist(), depth, budget)
    if value is None or isinstance(value, bool | float):
        return value
    if isinstance(value, str):
        return value[:200]
    if isinstance(value, numbers.Integral | np.bool_) and abs(int(value)) < 1 << 63:
        return int(value)
    if isinstance(value, numbers.Number):
        number = complex(value)  # type: ignore[call-overload]
        return Opaque("complex number") if number.imag else number.real
    if isinstance(value, np.random.Generator):
        return Rng(int(value.integers(1 << 62)))
    unordered = isinstance(value, Mapping | set | frozenset | bytes)
    if unordered or not isinstance(value, Iterable) or depth >= MAX_DEPTH // 2:
        return Opaque(type(value).__name__)
    items = []
    for item in value:
        budget[0] -= 1 + getattr(item, "size", 0) // 4
        if budget[0] < 0:
            raise TooLargeError
        items.append(_to_wire(item, depth + 1, budget))
    long_and_flat = len(items) > 16 and all(isinstance(item, float) for item in items)
    return np.array(items) if long_and_flat else items


def contents(value: Any, depth: int = 0) -> bytes:
    """The numbers in a returned value, to see later whether it has been written over."""
    if isinstance(value, list | tuple) and depth < 3:
        return b"".join(contents(item, depth + 1) for item in value)
    return np.asarray(value).tobytes() if isinstance(value, np.ndarray | float) else b""


def changed(before: list[Any], after: list[Any]) -> list[int]:
    """The positions of the arguments that no longer hold what they held."""
    # Probing a function with `x += h; f(x); x -= h` leaves rounding errors, which are forgiven.
    slack = 1e-9 if any(map(callable, before)) else 0
    return [at for at, pair in enumerate(zip(before, after)) if not _same(*pair, slack)]


def _same(before: Any, after: Any, slack: float) -> bool:
    if isinstance(before, np.ndarray):
        if not isinstance(after, np.ndarray) or after.shape != before.shape:
            return False
        if after.tobytes() == before.tobytes():
            return True
        with np.errstate(all="ignore"):
            return bool(np.allclose(after, before, slack, slack))
    if isinstance(before, list):
        return (
            isinstance(after, list)
            and len(after) == len(before)
            and all(_same(*pair, slack) for pair in zip(before, after))
        )
    return not isinstance(before, float | int | str) or (np.isscalar(after) and after == before)
