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
        hint="The number of columns is k, whichever labels happen to occur.",
    ),
    Check(SIZE_1, lambda r, n, k: (np.roll(np.arange(n) % k, 1), k), NARROW),
    Check(TIES, lambda r, n, k: (r.labels(n, k), k), [(6, 4)], ties=True),
)


# Known mistakes


@mistake("one_hot")
def width_from_labels(labels, k):
    """Your table ends at the largest label that occurs. A batch may miss some classes, and each
    still needs its column."""
    return np.eye(labels.max() + 1)[labels]


@mistake("one_hot", renumber=[False, True])
def width_from_distinct_labels(labels, k, *, renumber):
    """You make room only for as many classes as occur. A batch may miss some classes, and each
    still needs its column."""
    classes, places = np.unique(labels, return_inverse=True)
    table = np.zeros((len(labels), len(classes)))
    table[np.arange(len(labels)), places if renumber else labels] = 1
    return table


@mistake("one_hot")
def transposed(labels, k):
    """Your table has one column for each example. In this course, examples are rows."""
    return right(labels, k).T


@mistake("one_hot")
def counted_from_one(labels, k):
    """Each 1 sits one column too far left, and label 0 wraps round to the end. Labels count from
    0, just as columns do."""
    return right(labels - 1, k)


@mistake("one_hot")
def whole_columns(labels, k):
    """Every row is marked at every label that occurs. Each row should be paired with its own
    label alone; a slice selects all the rows at once."""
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
