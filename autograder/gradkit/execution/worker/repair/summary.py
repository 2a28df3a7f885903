"""Say in a few words what a value in the student's code is. Nothing here changes or consumes it."""

import inspect
from typing import Any

import numpy as np

from gradkit.core.display import kind_of, show
from gradkit.core.inspection import Value

_MAX_CHARACTERS = 200
_MAX_ITEMS = 6
_MAX_ENTRIES = 24  # of an array that is written in full


def summary(value: Any) -> Value:
    text = _text(value, depth=0)
    if isinstance(value, float) and text.lstrip("-").isdigit():
        text += ".0"
    is_long = len(text) > _MAX_CHARACTERS
    return Value(
        kind_of(value), f"{text[:_MAX_CHARACTERS].rpartition(' ')[0]} ..." if is_long else text
    )


def _text(value: Any, depth: int) -> str:
    if isinstance(value, np.ndarray) and value.dtype.kind in "fiub":
        if depth and value.size > _MAX_ITEMS:
            return f"array {value.shape}"
        text = _rows(value, _MAX_ENTRIES if value.size <= _MAX_ENTRIES else 3)
        return f"array({text})" if depth else text
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return f"{value:.5g}"
    if isinstance(value, list | tuple):
        items = [_text(item, depth + 1) or "..." for item in value[:_MAX_ITEMS] if depth < 3]
        text = ", ".join(items + ["..."] * (len(value) > len(items)))
        return f"[{text}]" if isinstance(value, list) else f"({text}{',' * (len(value) == 1)})"
    if isinstance(value, dict) and not depth:
        pairs = list(value.items())[:_MAX_ITEMS]
        items = [f"{_text(key, 1)}: {_text(item, 1) or '...'}" for key, item in pairs]
        return "{" + ", ".join(items + ["..."] * (len(value) > len(items))) + "}"
    if isinstance(value, int) and value.bit_length() > 64:
        return "a very large number"
    if isinstance(value, int | range) or (value is None and depth):
        return repr(value)
    if isinstance(value, str):
        return show(value)
    return getattr(value, "__name__", "") if inspect.isroutine(value) else ""


def _rows(array: Any, length: int) -> str:
    """With at most `length` entries along each axis."""
    if not array.ndim:
        return _text(array.item(), depth=0)
    if array.ndim > 4:
        return "..."
    items = [_rows(row, length) for row in array[:length]] + ["..."] * (len(array) > length)
    return f"[{', '.join(items)}]"
