"""Compare two tables: their kind, column names, row labels and cells, each in order.

The name of a Series or of an index does not count, and nor does the type of a number.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from gradkit.core.tables import Cell, Column, Table

CloseEntries = Callable[[Any, Any], Any]  # for each pair of entries, whether they agree


def table_difference(got: Any, expected: Table, close: CloseEntries) -> str:
    """The first difference, in words that follow "The result", or "" if there is none."""
    if not isinstance(got, Table):
        return f"should be a {expected.kind}"
    if got.kind != expected.kind:
        return f"is a {got.kind}, but should be a {expected.kind}"
    names, right_names = ([column.name for column in t.columns] for t in (got, expected))
    if not expected.is_series and names != right_names:
        return f"has the columns {_short(names)}, but should have {_short(right_names)}"
    if got.rows != expected.rows:
        return f"has {got.rows} rows, but should have {expected.rows}"
    if len(got.index) != len(expected.index):
        return f"has {len(got.index)} levels in its index, but should have {len(expected.index)}"
    for level, right in zip(got.index, expected.index):
        row = _first_wrong_row(level, right, close)
        if row is not None:
            labels = _short(got.row_label(row)), _short(expected.row_label(row))
            return f"has the label {labels[0]} at position {row} of its index, not {labels[1]}"
        if level.holds_times != right.holds_times:
            return f"should {'' if right.holds_times else 'not '}have dates or times as its index"
    for column, right in zip(got.columns, expected.columns):
        where = "" if expected.is_series else f" in column {_short(right.name)}"
        row = _first_wrong_row(column, right, close)
        if row is not None:
            place = f"at row {_short(expected.row_label(row))}{where}"
            return (
                f"has {_cell(column.cells[row])} {place}, but should have {_cell(right.cells[row])}"
            )
        if column.holds_times != right.holds_times:
            return f"should {'' if right.holds_times else 'not '}hold dates or times{where}"
    return ""


def _first_wrong_row(got: Column, expected: Column, close: CloseEntries) -> int | None:
    texts, right_texts = _texts(got), _texts(expected)
    same_text = np.array([a == b for a, b in zip(texts, right_texts)], dtype=bool)
    wrong = np.flatnonzero(~(same_text & close(_numbers(got), _numbers(expected))))
    return int(wrong[0]) if wrong.size else None


def _texts(column: Column) -> list[str | None]:
    return [cell if isinstance(cell, str) else None for cell in column.cells]


def _numbers(column: Column) -> Any:
    return np.array([None if isinstance(cell, str) else cell for cell in column.cells], dtype=float)


def _cell(cell: Cell) -> str:
    if cell is None:
        return "a missing value"
    return f"{cell:.8g}" if isinstance(cell, float) else _short(cell)


def _short(value: Any) -> str:
    text = ascii(value)
    return text if len(text) <= 150 else f"{text[:150]} ..."
