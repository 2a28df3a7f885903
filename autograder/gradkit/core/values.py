"""Walk nested values, and convert between the wire's plain data and what student code handles."""

import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

import numpy as np

from gradkit.core.tables import Table, from_pandas, is_pandas
from gradkit.core.tensors import Tensor, from_torch, is_torch
from gradkit.core.wire import (
    MAX_DEPTH,
    MAX_KEYS,
    Opaque,
    Rng,
    TooLargeError,
    is_numbers,
    is_sendable_shape,
)

Key = int | str
ValuePath = tuple[Key, ...]  # the positions and keys that lead to a part of a value
IsLeaf = Callable[[Any], bool]

_NESTED = (list, tuple, dict)
_WIDEST = {"f": np.float64, "i": np.int64, "u": np.int64, "b": np.bool_}
_MAX_ITEMS = 1_000_000  # in the lists, dicts and generators of one value
_MAX_NESTING = MAX_DEPTH // 2


def children(value: Any) -> Iterable[tuple[Key, Any]] | None:
    """The items of a list, tuple or dict, each with its position or key. None for a leaf."""
    if isinstance(value, (list, tuple)):
        return enumerate(value)
    return value.items() if isinstance(value, dict) else None


def map_leaves(function: Callable[[Any], Any], value: Any, is_leaf: IsLeaf | None = None) -> Any:
    """A copy of `value` with `function` applied to each leaf. Tuples become lists."""
    if not isinstance(value, _NESTED) or (is_leaf and is_leaf(value)):
        return function(value)
    if isinstance(value, dict):
        return {key: map_leaves(function, item, is_leaf) for key, item in value.items()}
    return [map_leaves(function, item, is_leaf) for item in value]


def iter_leaves(
    value: Any, is_leaf: IsLeaf | None = None, path: ValuePath = ()
) -> Iterator[tuple[ValuePath, Any]]:
    """Each leaf with its path. What is nested too deeply for the wire counts as a leaf."""
    items = children(value)
    if items is None or len(path) > _MAX_NESTING or (is_leaf and is_leaf(value)):
        yield path, value
    else:
        for key, item in items:
            if isinstance(item, _NESTED):
                yield from iter_leaves(item, is_leaf, (*path, key))
            else:
                yield (*path, key), item


def zip_leaves(
    value: Any, model: Any, is_leaf: IsLeaf | None = None, path: ValuePath = ()
) -> Iterator[tuple[ValuePath, Any, Any]]:
    """Walk `value` in step with `model`. Where a length or the keys differ, both are leaves."""
    items = children(model)
    if items is None or not _has_same_keys(value, model) or (is_leaf and is_leaf(model)):
        yield path, value, model
    else:
        for key, item in items:
            yield from zip_leaves(value[key], item, is_leaf, (*path, key))


def _has_same_keys(value: Any, model: Any) -> bool:
    if isinstance(model, dict):
        return isinstance(value, dict) and value.keys() == model.keys()
    is_sequence = isinstance(value, list) or (isinstance(value, np.ndarray) and value.ndim > 0)
    return is_sequence and len(value) == len(model)


def from_wire(value: Any, shared: dict[int, np.random.Generator]) -> Any:
    """A decoded value as student code should get it: writable arrays, real Generators and so on."""

    def convert(leaf: Any) -> Any:
        if isinstance(leaf, (np.ndarray, list)):
            return leaf.to_torch() if isinstance(leaf, Tensor) else leaf.copy()
        if isinstance(leaf, Table):
            return leaf.to_pandas()
        if isinstance(leaf, Rng):
            fresh = np.random.default_rng(leaf.seed)
            return shared.setdefault(leaf.seed, fresh) if leaf.shared else fresh
        return leaf

    return map_leaves(convert, value, is_numbers)


def to_wire(value: Any) -> Any:
    """A copy of `value` as plain data. Everything counts as what it converts to."""
    return _Converter().convert(value, 0)


class _Converter:
    """Counts items as it goes, because a generator may never end."""

    def __init__(self) -> None:
        self._items_left = _MAX_ITEMS

    def convert(self, value: Any, depth: int) -> Any:
        if isinstance(value, np.ndarray):
            if not is_sendable_shape(value.shape):
                return Opaque(f"NumPy array of shape {value.shape}")
            if value.dtype.kind in _WIDEST:
                return np.array(value, dtype=_WIDEST[value.dtype.kind])
            return self.convert(value.tolist(), depth)
        if value is None or isinstance(value, bool):
            return value
        if isinstance(value, float):
            return float(value)
        if isinstance(value, str):
            return value[:]  # a plain str, even from a subclass
        if isinstance(value, numbers.Integral | np.bool_) and abs(int(value)) < 1 << 63:
            return int(value)
        if isinstance(value, numbers.Number):
            number = complex(value)  # type: ignore[call-overload]
            return Opaque("complex number") if number.imag else number.real
        if isinstance(value, np.random.Generator):
            return Rng(int(value.integers(1 << 62)))
        if is_torch(value):
            return from_torch(value)
        if is_pandas(value):
            self._count(value.size + len(value))
            return from_pandas(value)
        if isinstance(value, Table):
            return value
        is_ordered = isinstance(value, Iterable) and not isinstance(value, set | frozenset | bytes)
        if not is_ordered or depth >= _MAX_NESTING:
            return Opaque(type(value).__name__)
        if isinstance(value, Mapping):
            keys = self._items(value.keys(), depth)
            if len(keys) > MAX_KEYS:
                raise TooLargeError
            if not all(isinstance(key, int | str) for key in keys):
                return Opaque("dict with keys other than text and whole numbers")
            keys = [int(key) if isinstance(key, bool) else key for key in keys]
            return dict(zip(keys, self._items(value.values(), depth)))
        return self._items(value, depth)

    def _items(self, items: Iterable[Any], depth: int) -> list[Any]:
        converted = []
        for item in items:
            plain = item if type(item) is float else self.convert(item, depth + 1)
            if isinstance(plain, np.ndarray):
                self._count(1 + plain.size // 4)
            else:
                self._count(1 + len(plain) // 32 if isinstance(plain, str) else 1)
            converted.append(plain)
        return converted

    def _count(self, items: int) -> None:
        self._items_left -= items
        if self._items_left < 0:
            raise TooLargeError


def is_data(value: Any) -> bool:
    """Whether it holds only arrays, numbers, text and None, and so no object or function."""
    data = np.ndarray | np.generic | int | float | str | None
    return all(isinstance(leaf, data) for _, leaf in iter_leaves(value))


def contents(value: Any) -> bytes:
    """The numbers in a returned value, to see later whether it has been written over."""
    if isinstance(value, (np.ndarray, float)):  # by far the most common
        return np.asarray(value).tobytes()
    found = (leaf for _, leaf in iter_leaves(value, is_numbers))
    numeric = (leaf for leaf in found if isinstance(leaf, np.ndarray | float) or is_numbers(leaf))
    return b"".join(np.asarray(leaf).tobytes() for leaf in numeric)


def changed(before: list[Any], after: list[Any]) -> list[int]:
    """The positions of the arguments that no longer hold what they held."""
    # Probing a function with `x += h; f(x); x -= h` leaves rounding errors, which are forgiven.
    slack = 1e-9 if any(map(callable, before)) else 0
    return [at for at, pair in enumerate(zip(before, after)) if not _same(*pair, slack)]


def _same(before: Any, after: Any, slack: float) -> bool:
    if not isinstance(before, _NESTED):
        return _same_leaf(before, after, slack)
    pairs = zip_leaves(after, before, is_numbers)
    return all(_same_leaf(was, now, slack) for _, now, was in pairs)


def _same_leaf(before: Any, after: Any, slack: float) -> bool:
    if isinstance(before, np.ndarray):
        if isinstance(before, Tensor) and is_torch(after):
            after = from_torch(after)
        if not isinstance(after, np.ndarray) or after.shape != before.shape:
            return False
        if after.tobytes() == before.tobytes():
            return True
        with np.errstate(all="ignore"):
            return bool(np.allclose(after, before, slack, slack))
    if isinstance(before, (float, int, str)):
        return after is before or bool(np.isscalar(after) and after == before)
    if isinstance(before, Table):
        return is_pandas(after) and _cells(from_pandas(after)) == _cells(before)
    if is_numbers(before):
        return isinstance(after, list) and all(map(np.isscalar, after)) and after == before
    return not isinstance(before, _NESTED)  # Otherwise its length or its keys have changed.


def _cells(table: Table) -> list[Any]:
    return [(column.name, column.cells) for column in (*table.index, *table.columns)]
