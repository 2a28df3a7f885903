"""Write a value as text: cut short for reading, or as Python that makes it again."""

import inspect
from itertools import islice
from typing import Any

import numpy as np

from gradkit.core.reply import printable
from gradkit.core.tables import Cell, Column, Table
from gradkit.core.tensors import Tensor
from gradkit.core.wire import Opaque, Rng

WIDTH = 76
_MAX_SHOWN = 2500  # characters of one value
_MAX_ITEMS = 8  # of one list
_MAX_KEYS = 20  # of one dict
_MAX_COLUMNS, _MAX_CELL = 6, 20  # of one table, and characters of one of its cells
_MAX_TEXT = 300  # characters of one text


def show(value: Any, depth: int = 0) -> str:
    if isinstance(value, Table):
        return _show_table(value)
    if isinstance(value, Tensor):
        return "tensor(" + show(np.asarray(value)).replace("\n", "\n       ") + ")"
    if isinstance(value, np.ndarray):
        if value.ndim > 4:
            return f"<an array of shape {value.shape}>"
        options: dict[str, Any] = {"edgeitems": 2, "max_line_width": WIDTH - 16}
        options["threshold"] = 60 if value.ndim < 2 or len(value) <= 12 else 12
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
        return f"{value.__name__} in {value.__module__.replace('.', '/')}.py"
    return source(value)[:100]


def source(value: Any) -> str:
    if isinstance(value, Table):
        return _table_source(value)
    if isinstance(value, Tensor):
        gradient = ", requires_grad=True" if value.requires_grad else ""
        return f"torch.tensor({value.tolist()}, dtype=torch.{value.torch_dtype}{gradient})"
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


def kind_of(value: Any) -> str:
    """Its type, with its shape or its length."""
    if isinstance(value, np.ndarray):
        entries = {"f": "", "i": "int ", "b": "bool "}.get(value.dtype.kind, f"{value.dtype} ")
        return f"{entries}array {value.shape}"
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, list | tuple | dict | set):
        return f"{type(value).__name__} of {len(value)}"
    if value is None:
        return "None"
    if inspect.isroutine(value) or isinstance(value, np.ufunc):
        return "function"
    attributes = getattr(value, "__dict__", {}).items()
    arrays = [f"{key} {item.shape}" for key, item in attributes if isinstance(item, np.ndarray)]
    return " with ".join([type(value).__name__, *arrays[:1]])


def _show_table(table: Table) -> str:
    """Its first rows and columns, under a line that gives its size."""
    printed = []
    for column in [*table.index[:2], *table.columns[:_MAX_COLUMNS]]:
        name = "" if column.name is None else _cell(str(column.name))
        texts = [name, *map(_cell, column.cells[:_MAX_ITEMS])]
        width = max(map(len, texts))
        printed.append([text.rjust(width) for text in texts])
    more = "  ..." if len(table.columns) > _MAX_COLUMNS else ""
    lines = ["  ".join(row) + more for row in zip(*printed)]
    if table.rows > _MAX_ITEMS:
        lines.append("...")
    shape = f"({table.rows},)" if table.is_series else f"({table.rows}, {len(table.columns)})"
    return "\n".join([f"a {table.kind} of shape {shape}:", *filter(str.strip, lines)])


def _cell(cell: Cell) -> str:
    if isinstance(cell, str):
        text = " ".join(printable(cell[:99]).split("\n"))
        return text if len(text) <= _MAX_CELL else f"{text[: _MAX_CELL - 3]}..."
    return "NaN" if cell is None else show(cell)


def _table_source(table: Table) -> str:
    def cells(column: Column) -> str:
        if column.dtype:
            return f"pd.array({column.cells!a}, {column.dtype!a})"
        return ascii(column.cells)

    def name(column: Column) -> str:
        return ascii(tuple(column.name) if isinstance(column.name, list) else column.name)

    levels = [f"pd.Index({cells(level)}, name={name(level)})" for level in table.index]
    index = f", {levels[0]}" if len(levels) == 1 else f", [{', '.join(levels)}]"
    if len(levels) == 1 and table.index[0].cells == list(range(table.rows)):
        index = "" if table.index[0].name is None else index
    if table.is_series:
        return f"pd.Series({cells(table.columns[0])}{index}, name={name(table.columns[0])})"
    entries = [f"{name(column)}: {cells(column)}" for column in table.columns]
    return f"pd.DataFrame({{{', '.join(entries)}}}{index})"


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
