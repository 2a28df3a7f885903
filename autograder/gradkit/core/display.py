"""Write a value as text: cut short for reading, or as Python that makes it again."""

from itertools import islice
from typing import Any

import numpy as np

from gradkit.core.reply import printable
from gradkit.core.wire import Opaque, Rng

WIDTH = 76
_MAX_SHOWN = 2500  # characters of one value
_MAX_ITEMS = 8  # of one list
_MAX_KEYS = 20  # of one dict
_MAX_TEXT = 300  # characters of one text


def show(value: Any, depth: int = 0) -> str:
    if isinstance(value, np.ndarray):
        if value.ndim > 3:
            return f"<an array of shape {value.shape}>"
        options: dict[str, Any] = {"threshold": 60, "edgeitems": 2, "max_line_width": WIDTH - 16}
        return np.array2string(value, separator=", ", formatter={"float_kind": show}, **options)
    if isinstance(value, list):
        if depth > 2:
            return "[...]"
        items = [show(item, depth + 1) for item in value[:_MAX_ITEMS]]
        return f"[{_lay_out(items, len(value))}]"
    if isinstance(value, dict):
        if depth > 2:
            return "{...}"
        items = [_entry(key, item, depth) for key, item in islice(value.items(), _MAX_KEYS)]
        return f"{{{_lay_out(items, len(value))}}}"
    if isinstance(value, str):
        if len(value) <= _MAX_TEXT:
            return ascii(value)
        half = _MAX_TEXT // 2
        return f"{value[:half]!a} ... {value[-half:]!a} ({len(value):,} characters)"
    if isinstance(value, Opaque):
        return f"<a {printable(value.kind)}>"
    if isinstance(value, float):
        return f"{value:.8g}"
    if callable(value):
        return f"the function {value.__name__} in {value.__module__.replace('.', '/')}.py"
    return source(value)[:100]


def source(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    if isinstance(value, list):
        return f"[{', '.join(map(source, value))}]"
    if isinstance(value, dict):
        entries = [f"{key!a}: {source(item)}" for key, item in value.items()]
        return f"{{{', '.join(entries)}}}"
    if isinstance(value, Rng):
        return f"np.random.default_rng({value.seed})"
    return str(value.__name__) if callable(value) else ascii(value)


def _entry(key: int | str, item: Any, depth: int) -> str:
    start = f"{ascii(key)[:40]}: "
    return start + show(item, depth + 1).replace("\n", "\n" + " " * len(start))


def _lay_out(items: list[str], total: int) -> str:
    """The first of `total` items, on one line if they fit."""
    if total > len(items):
        items = [*items, "..."]
    flat = ", ".join(items)
    if len(flat) < WIDTH - 18 and "\n" not in flat:
        return flat
    stacked = ",\n".join(items).replace("\n", "\n ")
    return stacked if len(stacked) <= _MAX_SHOWN else f"{stacked[:_MAX_SHOWN]} ..."
