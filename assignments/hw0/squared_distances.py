"""How squared_distances is marked."""

import numpy as np

import numpy_basics
from gradkit.authoring import Check, Question, mistake, unusual
from shared import EXTREME, SIZE_1, A


def two_sets(r, n, k, d, scale=1):
    return r.normal(n, d, scale=scale), r.normal(k, d, scale=scale)


def shared_points(r):
    points = r.normal(4, 3)
    return points, points[[2, 0, 2]]


QUESTION = Question(
    numpy_basics.squared_distances,
    Check(
        "ordinary points",
        two_sets,
        [(2, 4, 3), (11, 7, 5), (5, 3, 2)],
        points=3,
        examples=[[A([[1.0, 2], [0, 1], [3, 0]]), A([[4.0, 6], [1, 0]])]],
    ),
    Check(SIZE_1, two_sets, [(3, 3, 3), (1, 3, 2), (3, 1, 2), (3, 2, 1), (1, 1, 1)], points=2),
    Check(EXTREME, two_sets, [(2, 4, 3, scale) for scale in (0, 1e-2, 1e5)]),
    Check("points that are also centres", shared_points),
    loops=False,
)


# Known mistakes


@mistake("squared_distances")
def paired_row_by_row(points, centres):
    """Your code behaves as if point i met only centre i. Every point must meet every centre, so
    the result needs an axis for each."""
    return np.sum((points - centres) ** 2, axis=1)


@mistake("squared_distances")
def root_taken(points, centres):
    """Your values are the distances themselves. This function gives their squares."""
    return np.linalg.norm(points[:, None] - centres, axis=2)


@mistake("squared_distances")
def transposed(points, centres):
    """Your result has one row for each centre. It needs one row for each point, and one column
    for each centre."""
    return np.sum((points - centres[:, None]) ** 2, axis=2)


@mistake("squared_distances")
def sum_squared(points, centres):
    """Your values are the square of the summed differences, in which plus and minus cancel. Each
    difference is squared before the sum."""
    return np.sum(points[:, None] - centres, axis=2) ** 2


@mistake("squared_distances", times=[-1, 0, 2])
def wrong_middle_term(points, centres, *, times):
    """Your values fit a formula in which the term that mixes a point and a centre is wrong or
    missing. Multiply out (p - c)(p - c), and look at that term's sign and factor."""
    squares = np.sum(points**2, axis=1)[:, None] + np.sum(centres**2, axis=1)
    return squares + times * points @ centres.T


@mistake("squared_distances")
def centres_not_transposed(points, centres):
    """Your code behaves as if a point's coordinates met the wrong axis of centres. In a matrix
    product, the last axis on the left meets the first on the right."""
    return np.sum(points**2, axis=1)[:, None] - 2 * points @ centres + np.sum(centres**2, axis=1)


@mistake("squared_distances")
def both_sums_flat(points, centres):
    """Your code behaves as if the points' sums of squares were lined up with the columns. An array
    of shape (n,) acts as a row. One number for each row needs shape (n, 1)."""
    return np.sum(points**2, axis=1) - 2 * points @ centres.T + np.sum(centres**2, axis=1)


@mistake("squared_distances")
def both_sums_columns(points, centres):
    """Your code behaves as if the centres' sums of squares were lined up with the rows. Shape (k,
    1) gives one number to each row, but each centre has a column."""
    of_points = np.sum(points**2, axis=1, keepdims=True)
    return of_points - 2 * points @ centres.T + np.sum(centres**2, axis=1, keepdims=True)


@mistake("squared_distances")
def sums_over_everything(points, centres):
    """Your values include the squares of all the points and all the centres. Each entry involves
    one point and one centre, so each sum runs along one axis."""
    return np.sum(points**2) - 2 * points @ centres.T + np.sum(centres**2)


# Unusual right answers


@unusual("squared_distances")
def three_axes(points, centres):
    return ((points[:, None, :] - centres[None, :, :]) ** 2).sum(axis=-1)


@unusual("squared_distances")
def norm_squared(points, centres):
    return np.linalg.norm(points[:, None] - centres, axis=2) ** 2


@unusual("squared_distances")
def never_negative(points, centres):
    squares = np.add.outer(np.diag(points @ points.T), np.diag(centres @ centres.T))
    return np.maximum(squares - 2 * np.inner(points, centres), 0)
