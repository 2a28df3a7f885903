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
    """A value exactly on its limit is judged too large. Each limit is the largest value that is
    still acceptable."""
    return right(train_error, test_error, max_error - 1e-9 * error, max_gap - 1e-9)


@mistake("diagnose_fit")
def error_limit_counts_as_over(train_error, test_error, max_error, max_gap):
    """A training error exactly on its limit is called underfitting. The limit is the largest
    error that is still acceptable."""
    return right(train_error, test_error, max_error - 1e-9, max_gap)


@mistake("diagnose_fit")
def gap_asked_first(train_error, test_error, max_error, max_gap):
    """When both limits are broken, you say "overfit". A model that cannot fit even its training
    data underfits, whatever the gap."""
    if test_error - train_error > max_gap:
        return "overfit"
    return right(train_error, test_error, max_error, max_gap)


@mistake("diagnose_fit")
def gap_unsigned(train_error, test_error, max_error, max_gap):
    """A test error far below the training error is called overfitting. Only doing worse on unseen
    data is a sign of that."""
    return right(train_error, train_error + abs(test_error - train_error), max_error, max_gap)


@mistake("diagnose_fit")
def gap_reversed(train_error, test_error, max_error, max_gap):
    """Your gap is measured the wrong way round. An overfitted model does worse on the test data
    than on the training data."""
    return right(train_error, 2 * train_error - test_error, max_error, max_gap)


@mistake("diagnose_fit")
def test_error_for_gap(train_error, test_error, max_error, max_gap):
    """You compare the test error itself with max_gap. The gap is how far it lies above the
    training error."""
    return right(train_error, test_error + train_error, max_error, max_gap)


@mistake("diagnose_fit")
def underfit_by_test_error(train_error, test_error, max_error, max_gap):
    """You compare the test error with max_error. Underfitting is a failure to fit the training
    data, so it shows in the training error."""
    if test_error > max_error:
        return "underfit"
    return right(train_error, test_error, np.inf, max_gap)


@mistake("diagnose_fit")
def names_swapped(*args):
    """The two names are swapped. Underfitting is doing badly even on the training data;
    overfitting is doing well there, and much worse on unseen data."""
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
