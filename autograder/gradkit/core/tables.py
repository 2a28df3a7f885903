"""pandas' DataFrames and Series as plain data. Only `to_pandas` needs pandas."""

import numbers
import sys
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

Cell = None | bool | int | float | str  # None is a missing value

# Types that pandas would not guess from the cells.
_KEPT_DTYPES = (
    "category",
    "datetime64",
    "timedelta64",
    "period",
    "Int",
    "UInt",
    "Float",
    "boolean",
)
_TIMES = ("datetime64", "timedelta64")


@dataclass(eq=False)
class Column:
    """A column, or one level of the index."""

    name: Any  # a cell, or a list of cells for a name with several levels
    cells: list[Cell]  # Dates, and other values that are no number, are held as text.
    dtype: str = ""

    @property
    def holds_times(self) -> bool:
        return self.dtype.startswith(_TIMES)

    def numbers(self) -> np.ndarray[Any, Any] | None:
        """With NaN for what is missing. None if any cell is text."""
        return None if str in set(map(type, self.cells)) else np.array(self.cells, dtype=float)


@dataclass(eq=False)
class Table:
    is_series: bool
    index: list[Column]
    columns: list[Column]

    def __post_init__(self) -> None:
        """A worker may send anything, so raise ValueError unless all of it can be relied on."""
        every = [*self.index, *self.columns]
        if not self.index or (self.is_series and len(self.columns) != 1):
            raise ValueError("not a table")
        for column in every:
            names = column.name if type(column.name) is list else [column.name]
            if not (_are_cells(column.cells) and _are_cells(names) and type(column.dtype) is str):
                raise ValueError("not a column")
        if len({len(column.cells) for column in every}) > 1:
            raise ValueError("columns of different lengths")

    @property
    def kind(self) -> str:
        return "Series" if self.is_series else "DataFrame"

    @property
    def rows(self) -> int:
        return len(self.index[0].cells)

    @property
    def size(self) -> int:
        return self.rows * len(self.columns)

    def row_label(self, row: int) -> Any:
        labels = tuple(level.cells[row] for level in self.index)
        return labels[0] if len(labels) == 1 else labels

    def to_pandas(self) -> Any:
        pandas = import_module("pandas")
        levels = [pandas.Index(_to_series(level), name=_label(level)) for level in self.index]
        index = levels[0] if len(levels) == 1 else pandas.MultiIndex.from_arrays(levels)
        if self.is_series:
            series = _to_series(self.columns[0]).set_axis(index)
            series.name = _label(self.columns[0])
            return series
        columns = dict(enumerate(map(_to_series, self.columns)))
        frame = pandas.DataFrame(columns, index=range(self.rows)).set_axis(index)
        return frame.set_axis(pandas.Index([_label(column) for column in self.columns]), axis=1)


def is_pandas(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return hasattr(pandas, "DataFrame") and isinstance(value, (pandas.DataFrame, pandas.Series))  # type: ignore[union-attr]


def from_pandas(value: Any) -> Table:
    levels = [value.index.get_level_values(level) for level in range(value.index.nlevels)]
    index = [_to_column(level.name, level) for level in levels]
    if value.ndim == 1:
        return Table(True, index, [_to_column(value.name, value)])
    return Table(False, index, [_to_column(name, series) for name, series in value.items()])


def _to_column(name: Any, values: Any) -> Column:
    dtype = str(values.dtype)
    cells = [
        None if is_missing else _to_cell(item)
        for item, is_missing in zip(values.tolist(), values.isna().tolist())
    ]
    label = [_to_cell(part) for part in name] if isinstance(name, tuple) else _to_cell(name)
    is_kept = dtype.startswith(_KEPT_DTYPES) or (dtype == "float64" and not any(cells))
    return Column(label, cells, dtype if is_kept else "")


def _to_cell(item: Any) -> Cell:
    if item is None or type(item) in (float, str, bool):
        return item  # type: ignore[no-any-return]
    if isinstance(item, np.bool_):
        return bool(item)
    if isinstance(item, numbers.Integral) and abs(int(item)) < 1 << 63:
        return int(item)
    return float(item) if isinstance(item, numbers.Real) else str(item)[:]


def _to_series(column: Column) -> Any:
    return import_module("pandas").Series(column.cells, dtype=column.dtype or None)


def _label(column: Column) -> Any:
    return tuple(column.name) if isinstance(column.name, list) else column.name


def _are_cells(cells: Any) -> bool:
    if type(cells) is not list or not set(map(type, cells)) <= {type(None), bool, int, float, str}:
        return False
    return all(abs(cell) < 1 << 63 for cell in cells if type(cell) is int)
