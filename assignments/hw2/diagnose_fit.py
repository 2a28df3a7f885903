"""How diagnose_fit is marked."""

import numpy as np

import capacity
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import TIES


def errors(r, *eighths):
    """Errors and limits in eighths of a power of two, so that every comparison is exact."""
    unit = 2.0 ** r.integer(-2, 2) / 8
    return tuple(unit * value for value in eighths)


JUST = 2**-36


QUESTION = Question(
    capacity.diagnose_fit,
    Check("clear cases", errors, [(1, 2, 6, 3), (9, 10, 6, 3), (1, 12, 6, 3)], points=2),
    Check(
        "cases that need the exact rule",
        errors,
        [
            *[(9, 20, 6, 3), (9, 2, 6, 3), (5, 7, 6, 3), (5, 1, 6, 3), (1, 5, 6, 3)],
            *[(4, 5, 2, 6), (1, 5, 2, 6), (0, 0, 0, 0), (0, 2, 6, 3), (400, 404, 600, 3)],
            *[(1, 1, 0, 3), (1, 2, 6, 0)],
        ],
        points=2,
    ),
    Check(TIES, errors, [(3, 3, 3, 3), (5, 5, 3, 3), (2, 2, 5, 5), (3, 7, 3, 3), (5, 3, 3, 5)]),
    Check(
        "on the limits",
        errors,
        [(6, 7, 6, 3), (2, 5, 6, 3), (6, 12, 6, 3), (6 + JUST, 7, 6, 3), (2, 5 + JUST, 6, 3)],
        points=2,
        hint="A value that equals its limit is acceptable.",
    ),
)


# Known mistakes


@mistake("diagnose_fit", error=[True, False])
def limit_counts_as_over(train_error, test_error, max_error, max_gap, *, error):
    """In your results, a value exactly equal to its limit can count as too high. Such a value is
    still acceptable, for both limits."""
    return right(train_error, test_error, max_error - 1e-9 * error, max_gap - 1e-9)


@mistake("diagnose_fit")
def error_limit_counts_as_over(train_error, test_error, max_error, max_gap):
    """A training error exactly equal to max_error gives "underfit". A value equal to its limit is
    still acceptable."""
    return right(train_error, test_error, max_error - 1e-9, max_gap)


@mistake("diagnose_fit")
def gap_asked_first(train_error, test_error, max_error, max_gap):
    """When both limits are exceeded, your result is "overfit". A model whose training error is too
    high underfits, for any gap."""
    if test_error - train_error > max_gap:
        return "overfit"
    return right(train_error, test_error, max_error, max_gap)


@mistake("diagnose_fit")
def gap_unsigned(train_error, test_error, max_error, max_gap):
    """A test error far below the training error gives "overfit". A model overfits only when its
    test error is the higher one."""
    return right(train_error, train_error + abs(test_error - train_error), max_error, max_gap)


@mistake("diagnose_fit")
def gap_reversed(train_error, test_error, max_error, max_gap):
    """Your results are those for a gap with the opposite sign. A model that overfits has a higher
    error on the test data than on the training data."""
    return right(train_error, 2 * train_error - test_error, max_error, max_gap)


@mistake("diagnose_fit")
def test_error_for_gap(train_error, test_error, max_error, max_gap):
    """Your results match a comparison of the test error with max_gap. The gap is how much higher
    the test error is than the training error."""
    return right(train_error, test_error + train_error, max_error, max_gap)


@mistake("diagnose_fit")
def underfit_by_test_error(train_error, test_error, max_error, max_gap):
    """Your results match a comparison of the test error with max_error. Underfitting means a high
    error on the training data."""
    if test_error > max_error:
        return "underfit"
    return right(train_error, test_error, np.inf, max_gap)


@mistake("diagnose_fit")
def names_swapped(*args):
    """The results "underfit" and "overfit" are swapped. Underfitting is a high training error.
    Overfitting is a low training error with a much higher test error."""
    return {"underfit": "overfit", "overfit": "underfit", "good": "good"}[right(*args)]


# Unusual right answers


@unusual("diagnose_fit")
def good_first(train_error, test_error, max_error, max_gap):
    if train_error <= max_error and test_error <= train_error + max_gap:
        return "good"
    return "overfit" if train_error <= max_error else "underfit"


@unusual("diagnose_fit")
def looked_up(train_error, test_error, max_error, max_gap):
    broken = [train_error > max_error, test_error - train_error > max_gap, True]
    return np.array(["underfit", "overfit", "good"])[np.argmax(broken)]
