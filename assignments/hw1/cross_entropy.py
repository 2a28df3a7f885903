"""How cross_entropy is marked."""

import numpy as np

import losses
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import (
    NARROW,
    SIZE_1,
    SOFT,
    TABLES,
    TIES,
    A,
    guarded,
    soft_targets,
    weighted_logs,
    with_tiny,
    with_zeros,
)


def guard(y_hat, y):
    """How much a guard of 1e-8 inside the logarithm can change cross_entropy."""
    return 1.01 * np.sum(y[y > 0] * np.log1p(1e-8 / y_hat[y > 0])) / len(y)


QUESTION = Question(
    losses.cross_entropy,
    Check(
        "one-hot targets",
        lambda r, n, k: (r.probabilities(n, k), r.one_hot(n, k)),
        TABLES,
        points=2,
        slack=guard,
    ),
    Check(
        "soft targets",
        lambda r, n, k, mixed: (r.probabilities(n, k), soft_targets(r, n, k, mixed)),
        SOFT,
        points=2,
        slack=guard,
        hint="A target row may be any distribution.",
    ),
    Check(SIZE_1, lambda r, n, k: (r.probabilities(n, k), r.one_hot(n, k)), NARROW, slack=guard),
    Check(
        "perfect predictions and zeros",
        lambda r, k: (
            with_zeros(r.probabilities(2, k), 0),
            with_zeros(r.probabilities(2, k), 0),
        ),
        [2, 4],
        points=2,
        examples=[[A([[1.0, 0.0]]), A([[1.0, 0.0]])]],
        slack=guard,
        hint="A class with target 0 must add 0 to the loss, even if its prediction is 0.",
    ),
    Check(
        TIES,
        lambda r, n, k: (r.probabilities(n, k), r.probabilities(n, k)),
        [(4, 5)],
        ties=True,
        slack=guard,
    ),
    Check(
        "confident and wrong",
        lambda r, tiny: (with_tiny(r.probabilities(2, 3), tiny), np.eye(3)[[0, 0]]),
        [1e-3, 1e-6, 3e-8],
        slack=guard,
        hint="Predictions may be tiny. An epsilon or a clip in the logarithm may be at most 1e-8.",
    ),
)


# Known mistakes


@mistake("cross_entropy")
def nan_when_perfect(y_hat, y):
    """A class with target 0 and prediction 0 makes your result NaN. In NumPy, 0 * log(0) is NaN.
    Such a class must add 0 to the loss."""
    return -np.sum(y * np.log(y_hat)) / len(y)


@mistake("cross_entropy")
def log_outside_sum(y_hat, y):
    """Your loss matches minus the logarithm of a weighted sum of probabilities. That works for
    one-hot targets, but not in general. Cross-entropy uses a weighted sum of logarithms."""
    return -np.mean(np.log(np.sum(y * y_hat, axis=1)))


@mistake("cross_entropy", eps=[1e-7, 1e-6, 1e-5, 1e-4, 1e-3], how=["add", "clip"])
def guard_too_large(y_hat, y, *, eps, how):
    """Small probabilities give too small a loss, as with an epsilon or a clip above 1e-8 in the
    logarithm. At most 1e-8 is allowed."""
    return right(guarded(y_hat, eps, how), y)


@mistake("cross_entropy")
def all_rows_by_all_labels(y_hat, y):
    """Your loss equals the mean over every pair of a row and a label. Each row must be compared
    only with its own target."""
    return -np.mean(np.log(y_hat[:, y.argmax(axis=1)]))


@mistake("cross_entropy", eps=[0, 1e-12])
def two_class_formula(y_hat, y, *, eps):
    """Your loss equals the yes-or-no cross-entropy, which has an extra term with 1 - y. Here the
    classes of a row form one distribution, so each class has only one term."""
    return -(weighted_logs(y, y_hat + eps) + weighted_logs(1 - y, 1 - y_hat + eps)) / len(y)


@mistake("cross_entropy", eps=[0, 1e-8, 1e-9, 1e-10, 1e-12, 1e-15])
def roles_swapped(y_hat, y, *, eps):
    """Your loss is the one with y and y_hat swapped. The logarithm is of the prediction, and the
    target is its weight."""
    return -np.sum(y_hat * np.log(y + eps)) / len(y)


@mistake("cross_entropy", how=["add", "clip"])
def guard_in_place(y_hat, y, *, how):
    """Your function changes the input array `y_hat`. An operator such as += changes an array in
    place. The caller still needs the old values."""
    y_hat[...] = guarded(y_hat, 1e-8, how)
    return right(y_hat, y)


@mistake("cross_entropy")
def mean_over_possible_classes(y_hat, y):
    """Your loss equals the total divided by the number of targets above 0. The mean is over the n
    examples. The two counts are equal only for one-hot targets."""
    return right(y_hat, y) * len(y) / np.count_nonzero(y)


# Unusual right answers


@unusual("cross_entropy", eps=[1e-8, 1e-12])
def guard_added(y_hat, y, *, eps):
    return -np.mean(np.sum(y * np.log(y_hat + eps), axis=1))


@unusual("cross_entropy", eps=[1e-8, 1e-15])
def guard_clipped(y_hat, y, *, eps):
    return float(-np.sum(y * np.log(np.clip(y_hat, eps, 1 - eps))) / len(y))


@unusual("cross_entropy")
def nan_dropped(y_hat, y):
    return -np.where(y == 0, 0, y * np.log(y_hat)).sum(axis=1).mean()
