"""How distance_map is marked."""

import numpy as np

import numpy_basics
from gradkit.authoring import Check, Question, mistake, unusual
from shared import SIZE_1


def point_inside(r, height, width):
    return height, width, r.number(0.1, 0.4) * height, r.number(0.5, 0.9) * width


def on_a_pixel(r, height, width):
    return height, width, r.integer(0, height - 1), r.integer(0, width - 1)


def point_outside(r, size):
    return 3, 4, -r.number(size, 2 * size), r.number(size, 2 * size)


QUESTION = Question(
    numpy_basics.distance_map,
    Check("ordinary points", point_inside, [(2, 3), (9, 7), (3, 5)], points=3),
    Check(SIZE_1, point_inside, [(1, 3), (3, 1), (1, 1), (3, 3)], points=2),
    Check("points on a pixel", on_a_pixel, [(3, 4), (6, 5)]),
    Check("points outside the image", point_outside, [5, 1e4]),
    loops=False,
)


# Known mistakes


@mistake("distance_map")
def two_flat_arrays(height, width, row, column):
    """Your code behaves as if row and column numbers were paired one by one. Every row must meet
    every column. A column of shape (height, 1) and a row give such a table."""
    return np.sqrt((np.arange(height) - row) ** 2 + (np.arange(width) - column) ** 2)


@mistake("distance_map")
def transposed(height, width, row, column):
    """Your result is the transpose of the right one. The row number i changes along the first
    axis, which has length height."""
    return np.sqrt((np.arange(height) - row) ** 2 + (np.arange(width)[:, None] - column) ** 2)


@mistake("distance_map")
def point_swapped(height, width, row, column):
    """Your distances are to the point (column, row). In an array the row comes first: it counts
    downwards, and the column counts across."""
    return np.sqrt((np.arange(height)[:, None] - column) ** 2 + (np.arange(width) - row) ** 2)


@mistake("distance_map")
def no_root(height, width, row, column):
    """Your values are the squares of the distances. Compare them with the formula in the
    docstring."""
    return (np.arange(height)[:, None] - row) ** 2 + (np.arange(width) - column) ** 2


@mistake("distance_map")
def along_the_grid(height, width, row, column):
    """Your values are the steps down plus the steps across. A straight line can be shorter.
    Compare with the formula in the docstring."""
    return np.abs(np.arange(height)[:, None] - row) + np.abs(np.arange(width) - column)


@mistake("distance_map")
def counted_from_one(height, width, row, column):
    """Your distances fit pixels that are numbered from 1. Rows and columns count from 0."""
    i, j = np.arange(1, height + 1), np.arange(1, width + 1)
    return np.sqrt((i[:, None] - row) ** 2 + (j - column) ** 2)


# Unusual right answers


@unusual("distance_map")
def index_grids(height, width, row, column):
    i, j = np.indices((height, width))
    return np.hypot(i - row, j - column)


@unusual("distance_map")
def complex_numbers(height, width, row, column):
    j, i = np.meshgrid(range(width), range(height))
    return abs(i + 1j * j - complex(row, column))
