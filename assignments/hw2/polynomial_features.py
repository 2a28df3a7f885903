"""How polynomial_features is marked."""

import numpy as np

import capacity
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import SIZE_1, TIES, A

QUESTION = Question(
    capacity.polynomial_features,
    Check(
        "ordinary inputs",
        lambda r, n, degree: (r.signed(0.2, 3, n), degree),
        [(2, 2), (7, 12), (5, 3)],
        points=3,
        examples=[[A([2.0, 3.0]), 2]],
    ),
    Check(
        SIZE_1,
        lambda r, n, degree: (r.normal(n), degree),
        [(1, 0), (1, 2), (3, 0), (3, 1), (3, 2)],
    ),
    Check("zeros and repeats", lambda r: (A([0.0, 1, 0, 1]) * r.number(-9, -2), 3)),
    Check(TIES, lambda r: (r.signed(0.2, 3, 5), 3), ties=True),
)


# Known mistakes


@mistake("polynomial_features")
def top_power_missing(x, degree):
    """The column of the highest power is missing. The powers start at 0, so there are degree + 1
    columns."""
    return right(x, degree)[:, :-1]


@mistake("polynomial_features", extra=[0, 1])
def no_constant(x, degree, *, extra):
    """Your powers start at 1. The first column must hold the power 0. Without it, every fitted
    curve would pass through the origin."""
    return right(x, degree + extra)[:, 1:]


@mistake("polynomial_features")
def descending(x, degree):
    """Your columns are in reverse order, with the highest power first. Column j must hold the power
    j."""
    return np.vander(x, degree + 1)


@mistake("polynomial_features")
def transposed(x, degree):
    """Your result is the transpose of the right one. It must have one row for each example."""
    return right(x, degree).T


@mistake("polynomial_features")
def multiples(x, degree):
    """Your column j equals x times j. It must be x to the power j. In Python, * multiplies and **
    raises to a power."""
    return np.outer(x, np.arange(degree + 1))


@mistake("polynomial_features")
def constant_of_zero(x, degree):
    """Your first column is all zeros. Any number to the power 0 is 1."""
    return right(x, degree) * (np.arange(degree + 1) > 0)


@mistake("polynomial_features")
def integers(x, degree):
    """Your features equal the right ones without their decimal parts. An array of integers drops
    the decimal part of any value that is stored in it."""
    return np.trunc(right(x, degree))


# Unusual right answers


@unusual("polynomial_features")
def vander(x, degree):
    return np.vander(x, degree + 1, increasing=True)


@unusual("polynomial_features")
def running_product(x, degree):
    columns = [np.ones_like(x)]
    for _ in range(degree):
        columns.append(columns[-1] * x)
    return np.column_stack(columns)


@unusual("polynomial_features")
def lists(x, degree):
    return [[value**power for power in range(degree + 1)] for value in x.tolist()]
