"""How expectation is marked."""

import math

import numpy as np

import information
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import TIES, A, with_tiny

QUESTION = Question(
    information.expectation,
    Check(
        "ordinary distributions",
        lambda r, k: (r.probabilities(k), r.signed(1, 9, k)),
        [2, 40, 3],
        points=3,
    ),
    Check("one outcome", lambda r: (A([1.0]), r.normal(1))),
    Check(
        "impossible and rare outcomes",
        lambda r, tiny: (with_tiny(r.probabilities(3), tiny), r.signed(1, 9, 3) * [1e12, 1, 1]),
        [0, 1e-12],
    ),
    Check("equal values", lambda r, value: (r.probabilities(3), A([value, value, 0])), [0.0, 2.5]),
    Check(TIES, lambda r, k: (r.probabilities(k), r.signed(1, 9, k)), [5, 8], ties=True),
)


# Known mistakes


@mistake("expectation")
def plain_mean(p, values):
    """Your result equals the mean of the values, with equal weights. In an expectation, each value
    is weighted by its probability."""
    return np.mean(values)


@mistake("expectation")
def not_summed(p, values):
    """Your result holds one term for each outcome. An expectation is one number: the sum of these
    terms."""
    return p * values


@mistake("expectation")
def signs_dropped(p, values):
    """Your result equals the expectation of the absolute values. A negative value must lower the
    expectation."""
    return right(p, abs(values))


# Unusual right answers


@unusual("expectation")
def dot(p, values):
    return float(p @ values)


@unusual("expectation")
def average(p, values):
    return np.array([np.average(values, weights=p)])


@unusual("expectation")
def python_sum(p, values):
    return math.fsum(chance * value for chance, value in zip(p, values))
