"""How squared_error and squared_error_grad are marked."""

import numpy as np

import losses
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from shared import NARROW, SIZE_1, TABLES, TIES


def pair(r, n, k, scale=1):
    return r.normal(n, k, scale=scale), r.normal(n, k, scale=scale)


def partly_equal(r, n, k):
    y_hat, y = pair(r, n, k)
    y_hat[-1], y_hat[:, -1] = y[-1], y[:, -1]
    return y_hat, y


def squared_error_checks():
    return [
        Check("ordinary predictions", pair, TABLES, points=3),
        Check(SIZE_1, pair, NARROW),
        Check("perfect predictions", lambda r, n, k: (r.normal(n, k),) * 2, [(2, 3), (1, 1)]),
        Check(TIES, partly_equal, [(5, 4)], ties=True),
        Check("small and large errors", pair, [(3, 2, 0.003), (3, 2, 30), (3, 2, 1e6)]),
    ]


QUESTIONS = [
    Question(losses.squared_error, *squared_error_checks()),
    Question(
        losses.squared_error_grad,
        *squared_error_checks(),
        ByFormula(pair, [(4, 3), (4, 3, 1e5)]),
        gradient=Gradient(losses.squared_error),
    ),
]


# Known mistakes


@mistake("squared_error", "squared_error_grad")
def subtracts_in_place(y_hat, y):
    """Your function changes the input array `y_hat`. An operator such as -= changes an array in
    place. The caller still needs the old values."""
    y_hat -= y
    return right(y_hat, 0 * y)


@mistake("squared_error")
def half(y_hat, y):
    """Your loss is half of the right one. Some books have a factor of 1/2 in the squared error.
    This course does not."""
    return right(y_hat, y) / 2


@mistake("squared_error")
def half_of_total(y_hat, y):
    """Your loss equals half of the sum over the examples. In this course it is the mean over the
    examples, with no factor of 1/2."""
    return right(y_hat, y) * len(y) / 2


@mistake("squared_error")
def root(y_hat, y):
    """Your result equals the square root of the loss. The squared error has no square root."""
    return np.sqrt(right(y_hat, y))


@mistake("squared_error")
def distance_not_squared(y_hat, y):
    """Your loss equals the mean distance between prediction and target. It must be the mean of the
    squared distances."""
    return np.linalg.norm(y_hat - y, axis=1).mean()


@mistake("squared_error")
def absolute(y_hat, y):
    """Your loss is the one for absolute errors. It must use squared errors."""
    return abs(y_hat - y).sum() / len(y)


@mistake("squared_error", axis=[None, 1])
def squared_after_summing(y_hat, y, *, axis):
    """Your loss is the one for errors that are first added and then squared. Positive and negative
    errors can then cancel. Each error must be squared separately."""
    return np.sum(np.sum(y_hat - y, axis=axis) ** 2) / len(y)


@mistake("squared_error_grad")
def two_lost(y_hat, y):
    """Your gradient is half of the right one. The derivative of a square has a factor of 2, and
    this course's loss has no 1/2 to cancel it."""
    return right(y_hat, y) / 2


@mistake("squared_error_grad")
def bare_difference(y_hat, y):
    """Your gradient equals y_hat - y. Two factors are missing from it: one from the derivative of a
    square, and one from the mean over the examples."""
    return y_hat - y


# Unusual right answers


@unusual("squared_error")
def mean_of_sums(y_hat, y):
    return np.mean(np.sum(np.square(y - y_hat), axis=1, keepdims=True), axis=0)


@unusual("squared_error")
def norm(y_hat, y):
    return np.linalg.norm(y_hat - y) ** 2 / y.shape[0]


@unusual("squared_error")
def trace(y_hat, y):
    return np.trace((y_hat - y) @ (y_hat - y).T) / len(y)


@unusual("squared_error_grad")
def minus_twice_the_residual(y_hat, y):
    return np.matrix(-2.0 / y.shape[0] * (y - y_hat))
