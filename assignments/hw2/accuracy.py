"""How accuracy is marked."""

import numpy as np

import linear_models
from gradkit.authoring import Check, Question, mistake, right, unusual
from losses import one_hot
from shared import SIZE_1, TIES


def predictions(r, n, k, right, shift=0, scale=1):
    """Scores without ties, and labels that match `right` of their rows (None: some)."""
    right = r.integer(1, n - 1) if right is None else right
    ranks = r.generator.permuted(np.tile(np.arange(k), (n, 1)), axis=1)
    labels = (ranks.argmax(axis=1) + (np.arange(n) >= right)) % k
    order = r.generator.permutation(n)
    return (shift + scale * (ranks + r.uniform(0, 0.9, n, k)))[order], labels[order]


def tied_losers(r, n, k):
    """Repeated rows, in which all the scores but the highest are equal. Some labels are wrong."""
    winners = r.labels(n, k)
    labels = np.where(np.arange(n) < r.integer(1, n - 1), winners, (winners + 1) % k)
    return r.normal(n, 1) + np.eye(k)[winners], labels


QUESTION = Question(
    linear_models.accuracy,
    Check(
        "ordinary scores",
        predictions,
        [(3, 2, 2), (97, 3, None), (61, 12, None), (301, 2, None), (53, 2, None)],
        points=3,
    ),
    Check(SIZE_1, predictions, [(1, 1, 1), (1, 3, 1), (1, 3, 0), (3, 1, 3), (5, 5, 4)]),
    Check("all right and all wrong", predictions, [(4, 3, 4), (4, 3, 0)]),
    Check(TIES, tied_losers, [(7, 4)], ties=True),
    Check(
        "negative, close and large scores",
        predictions,
        [
            dict(n=9, k=3, right=8, shift=-9),
            dict(n=9, k=3, right=8, shift=0.3, scale=1e-7),
            dict(n=9, k=3, right=8, shift=1e3, scale=1e3),
        ],
    ),
)


# Known mistakes


@mistake("accuracy")
def percentage(scores, labels):
    """Your result equals the accuracy in percent. It must be a fraction, from 0 to 1."""
    return 100 * right(scores, labels)


@mistake("accuracy")
def count(scores, labels):
    """Your result equals the number of correct rows. Accuracy is the fraction of all rows that are
    correct."""
    return len(labels) * right(scores, labels)


@mistake("accuracy")
def error_rate(scores, labels):
    """Your result equals the fraction of rows that are wrong. Accuracy is the fraction that are
    correct."""
    return 1 - right(scores, labels)


@mistake("accuracy")
def down_columns(scores, labels):
    """Shapes (k,) and (n,) do not broadcast. There are n labels, so you need n predictions: one
    class for each row. Along axis 0, NumPy gives one result for each column."""
    return np.mean(scores.argmax(axis=0) == labels)


@mistake("accuracy")
def one_winner(scores, labels):
    """Your result is the one for a single prediction: the position of the largest score in the
    whole array. Each row needs its own prediction."""
    return np.mean(scores.argmax() == labels)


@mistake("accuracy")
def smallest_score(scores, labels):
    """Your result is the accuracy of the class with the smallest score. The predicted class is the
    one with the largest score."""
    return right(-scores, labels)


@mistake("accuracy")
def all_pairs(scores, labels):
    """Your result matches a comparison of every prediction with every label. Shapes (n, 1) and (n,)
    broadcast to (n, n). Each prediction must be compared only with its own label."""
    return np.mean(scores.argmax(axis=1)[:, None] == labels)


@mistake("accuracy", by=["classes", "entries"])
def wrong_divisor(scores, labels, *, by):
    """Your result equals the number of correct rows divided by k, or by n * k. Accuracy is a
    fraction of the n examples, which are the rows."""
    return right(scores, labels) * len(labels) / (scores.size if by == "entries" else len(scores.T))


@mistake("accuracy", places=[2, 3, 4])
def rounded(scores, labels, *, places):
    """Your result equals the right one after rounding. Round only for printing. The function must
    keep every digit."""
    return round(right(scores, labels), places)


# Unusual right answers


@unusual("accuracy")
def counted(scores, labels):
    return sum(row.index(max(row)) == y for row, y in zip(scores.tolist(), labels)) / len(labels)


@unusual("accuracy")
def score_at_label(scores, labels):
    return float(np.mean(scores[np.arange(len(labels)), labels] == scores.max(axis=1)))


@unusual("accuracy")
def by_one_hot(scores, labels):
    k = scores.shape[1]
    return np.sum(one_hot(np.argsort(scores)[:, -1], k) * one_hot(labels, k)) / len(labels)
