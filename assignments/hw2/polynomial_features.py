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
    """Your powers stop one short of the degree. Counting from the 0th, there is one more column
    than the degree, and a range leaves out its end."""
    return right(x, degree)[:, :-1]


@mistake("polynomial_features", extra=[0, 1])
def no_constant(x, degree, *, extra):
    """Your powers start at the first. Without a column for the 0th, every fitted curve would have
    to pass through the origin."""
    return right(x, degree + extra)[:, 1:]


@mistake("polynomial_features")
def descending(x, degree):
    """Your powers run from the highest down, as np.vander's do by default. Column j should hold
    power j."""
    return np.vander(x, degree + 1)


@mistake("polynomial_features")
def transposed(x, degree):
    """Your table has one row for each power. In this course, examples are rows."""
    return right(x, degree).T


@mistake("polynomial_features")
def multiples(x, degree):
    """Your columns are multiples of x, which could only ever fit a straight line. They should be
    its powers."""
    return np.outer(x, np.arange(degree + 1))


@mistake("polynomial_features")
def constant_of_zero(x, degree):
    """Your first column is all zeros. Any number to the power 0 is 1."""
    return right(x, degree) * (np.arange(degree + 1) > 0)


@mistake("polynomial_features")
def integers(x, degree):
    """Your features have lost their fractions, as happens when they are stored in an array of
    integers."""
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
