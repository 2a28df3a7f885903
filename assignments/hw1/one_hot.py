"""How one_hot is marked."""

import numpy as np

import losses
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import NARROW, SIZE_1, TIES, A


def few_classes(r, n, k, low, high):
    return low + r.labels(n, high - low), k


QUESTION = Question(
    losses.one_hot,
    Check(
        "every class present",
        lambda r, n, k: (r.generator.permutation(n) % k, k),
        [(3, 2), (29, 13), (5, 3)],
        points=2,
        examples=[[A([1, 0, 1]), 2]],
    ),
    Check(
        "classes missing",
        few_classes,
        [
            dict(n=2, k=5, low=0, high=3),
            dict(n=4, k=3, low=1, high=3),
            dict(n=3, k=4, low=2, high=3),
            dict(n=1, k=270, low=256, high=269),
        ],
        points=2,
        examples=[[A([0]), 2]],
        hint="There must be k columns, even if some classes do not occur.",
    ),
    Check(SIZE_1, lambda r, n, k: (np.roll(np.arange(n) % k, 1), k), NARROW),
    Check(TIES, lambda r, n, k: (r.labels(n, k), k), [(6, 4)], ties=True),
)


# Known mistakes


@mistake("one_hot")
def width_from_labels(labels, k):
    """The last column of your result is that of the largest label in the batch. There must be k
    columns, even if some classes do not occur."""
    return np.eye(labels.max() + 1)[labels]


@mistake("one_hot", renumber=[False, True])
def width_from_distinct_labels(labels, k, *, renumber):
    """Your function fails when some classes do not occur in the batch. There must always be k
    columns, one for each class from 0 to k - 1."""
    classes, places = np.unique(labels, return_inverse=True)
    table = np.zeros((len(labels), len(classes)))
    table[np.arange(len(labels)), places if renumber else labels] = 1
    return table


@mistake("one_hot")
def transposed(labels, k):
    """Your result is the transpose of the right one. It must have one row for each example."""
    return right(labels, k).T


@mistake("one_hot")
def counted_from_one(labels, k):
    """Each 1 is one column too far to the left, and label 0 is in the last column. Labels and
    columns both count from 0."""
    return right(labels - 1, k)


@mistake("one_hot")
def whole_columns(labels, k):
    """Every row has a 1 at every label in the batch. Each row must have a single 1, at its own
    label."""
    table = np.zeros((len(labels), k))
    table[:, labels] = 1
    return table


# Unusual right answers


@unusual("one_hot")
def booleans(labels, k):
    return labels[:, None] == np.arange(k)


@unusual("one_hot")
def assigned(labels, k):
    table = np.zeros((labels.size, k), dtype=np.uint8)
    table[np.arange(labels.size), labels] = 1
    return table


@unusual("one_hot")
def lists(labels, k):
    return [[int(label == j) for j in range(k)] for label in labels]
