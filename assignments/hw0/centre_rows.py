"""How centre_rows is marked."""

import numpy as np

import numpy_basics
from gradkit.authoring import Check, Question, mistake, unusual
from shared import EXTREME, SIZE_1, TIES


def rows(r, n, d, scale=1):
    return r.normal(n, d, scale=scale)


QUESTION = Question(
    numpy_basics.centre_rows,
    Check("ordinary tables", rows, [(2, 3), (7, 11), (5, 4)], points=3),
    Check(SIZE_1, rows, [(3, 3), (1, 3), (3, 1), (1, 1)], points=2),
    Check(EXTREME, rows, [(2, 3, 0), (2, 3, 1e-3), (2, 3, 1e6)]),
    Check(TIES, rows, [(3, 5)], ties=True),
    loops=False,
)


# Known mistakes


@mistake("centre_rows")
def mean_of_everything(table):
    """Every entry moves by the mean of the whole table. Each row has a mean of its own, so the
    mean must be taken along one axis."""
    return table - table.mean()


@mistake("centre_rows")
def mean_of_columns(table):
    """Your columns have a mean of 0, but it is the rows that should. A mean runs along the axis
    that it is given, and that axis disappears."""
    return table - table.mean(axis=0)


@mistake("centre_rows")
def axis_not_kept(table):
    """Your code behaves as if the row means were lined up with the columns. An array of shape (n,)
    acts as a row. One number for each row needs shape (n, 1)."""
    return table - table.mean(axis=1)


@mistake("centre_rows")
def sum_for_mean(table):
    """Each row moves by its sum. Its mean is that sum divided by the number of entries in the
    row."""
    return table - table.sum(axis=1, keepdims=True)


@mistake("centre_rows")
def divided_by_rows(table):
    """Each row moves by its sum over n, the number of rows. A row has d entries. Note that len
    gives the size of the first axis."""
    return table - table.sum(axis=1, keepdims=True) / len(table)


@mistake("centre_rows")
def only_the_means(table):
    """The result holds the means of the rows. It should hold every entry of the table, minus the
    mean of its row."""
    return table.mean(axis=1, keepdims=True)


@mistake("centre_rows")
def in_place(table):
    """The values are right, but the caller's table has changed. On an array, an operator such as
    -= changes the array itself, while - makes a new one."""
    table -= table.mean(axis=1, keepdims=True)
    return table


# Unusual right answers


@unusual("centre_rows")
def transposed_twice(table):
    return (table.T - np.average(table, axis=-1)).T


@unusual("centre_rows")
def matrix_product(table):
    d = table.shape[1]
    return table @ (np.eye(d) - 1 / d)
