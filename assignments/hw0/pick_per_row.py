"""How pick_per_row is marked."""

import numpy as np

import numpy_basics
from gradkit.authoring import Check, Question, mistake, unusual
from shared import SIZE_1, TIES, A


def choices(r, n, k):
    return r.normal(n, k), r.generator.permutation(max(n, k))[:n] % k


QUESTION = Question(
    numpy_basics.pick_per_row,
    Check(
        "ordinary tables",
        choices,
        [(3, 4), (13, 7), (5, 3)],
        points=3,
        examples=[[A([[1.0, 2, 3], [4, 5, 6]]), A([2, 0])]],
    ),
    Check(SIZE_1, choices, [(1, 3), (3, 1), (1, 1), (4, 4)], points=2),
    Check(TIES, lambda r: (r.normal(6, 5), r.labels(6, 5)), ties=True),
    Check("zeros in the table", lambda r: (r.normal(3, 4) * [[1], [0], [1]], r.labels(3, 4))),
    loops=False,
)


# Known mistakes


@mistake("pick_per_row")
def whole_columns(table, columns):
    """Your result has every chosen column for every row. A slice takes all the rows each time.
    Two index arrays are read in pairs, one entry for each pair."""
    return table[:, columns]


@mistake("pick_per_row")
def whole_rows(table, columns):
    """Your code behaves as if the column numbers selected whole rows. A single index array selects
    along the first axis, and two are read in pairs."""
    return table[columns]


@mistake("pick_per_row")
def indices_swapped(table, columns):
    """Your code behaves as if row and column had changed places. The first index selects the row,
    and the second the column."""
    return table[columns, np.arange(len(table))]


@mistake("pick_per_row")
def rows_counted_by_columns(table, columns):
    """Your code behaves as if the table had k rows, which is true only of a square table. It has n
    rows, and n is the size of the first axis."""
    return table[np.arange(table.shape[1]), columns]


@mistake("pick_per_row")
def first_row_only(table, columns):
    """All your entries come from the first row. Entry i of the result comes from row i."""
    return np.take(table, columns)


@mistake("pick_per_row")
def column_returned(table, columns):
    """The entries are right, but they form a column of shape (n, 1). The result should have one
    axis, with shape (n,)."""
    return np.take_along_axis(table, columns[:, None], axis=1)


# Unusual right answers


@unusual("pick_per_row")
def diagonal(table, columns):
    return np.diag(table[:, columns])


@unusual("pick_per_row")
def flat_positions(table, columns):
    return table.ravel()[np.arange(0, table.size, table.shape[1]) + columns]


@unusual("pick_per_row")
def with_range(table, columns):
    return table[range(len(columns)), list(columns)]
