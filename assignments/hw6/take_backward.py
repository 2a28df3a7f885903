"""How take_backward is marked."""

import numpy as np

import gradient_rules
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1, TIES


def picked(r, rows, d, pattern, scale=1, size=1):
    """The ids repeat as the pattern does. The last row is never picked unless all are."""
    ids = r.generator.permutation(np.max(pattern) + 1)[np.array(pattern)]
    return r.normal(rows, d, scale=size), ids, r.normal(*ids.shape, d, scale=scale)


QUESTION = Question(
    gradient_rules.take_backward,
    Check(
        "a list of ids",
        picked,
        [(3, 2, [0, 1]), (3, 2, [0, 1, 0, 0]), (7, 3, [0, 4, 2, 2, 5, 4, 1, 2])],
        points=4,
    ),
    Check(
        "ids with more axes",
        picked,
        [(4, 1, [[0, 1, 0], [2, 1, 1]]), (5, 4, [[[0, 1, 2]] * 2, [[3, 3, 1], [0, 4, 2]]])],
        points=3,
    ),
    Check(SIZE_1, picked, [(1, 1, [0]), (1, 3, [0, 0]), (3, 1, [[1]]), (2, 2, [[0, 1], [1, 1]])]),
    Check(MAGNITUDES, picked, [(3, 2, [0, 1, 0], scale) for scale in (0, 1e-4, 1e8)]),
    Check(TIES, picked, [(5, 4, [0, 0, 1, 2, 3])], ties=True),
    ByFormula(picked, [(5, 3, [0, 1, 2, 3, 4, 1], 1, size) for size in (1, 1e5)]),
    gradient=Gradient(lambda table, ids, upstream: np.sum(upstream * table[ids])),
)


# Known mistakes


@mistake("take_backward")
def last_use_only(table, ids, upstream):
    """A row that is picked several times has only its last gradient. They must add up. If you use
    += with an index array, note that it adds only once at a repeated index."""
    grad = np.zeros(table.shape)
    grad[ids] += upstream
    return grad


@mistake("take_backward")
def last_use_in_each_sequence(table, ids, upstream):
    """An id that repeats within one row of ids counts only once. Every use must count. If you use
    += with an index array, note that it adds only once at a repeated index."""
    grad = np.zeros(table.shape)
    for some, rows in zip(ids, upstream):
        grad[some] += rows
    return grad


@mistake("take_backward")
def averaged(table, ids, upstream):
    """A row that is picked several times has the mean of its gradients. Moving the row moves every
    copy, so their effects add up."""
    uses = np.bincount(ids.ravel(), minlength=len(table))
    return right(table, ids, upstream) / np.maximum(uses, 1)[:, None]


@mistake("take_backward")
def starts_from_the_table(table, ids, upstream):
    """The result is the gradient plus the table. A row that is never picked has no effect on the
    loss, so its gradient is 0."""
    grad = table.copy()
    np.add.at(grad, ids, upstream)
    return grad


@mistake("take_backward")
def counts_uses(table, ids, upstream):
    """Each row holds the number of times that it was picked. Each use should count with its own
    row of upstream."""
    grad = np.zeros(table.shape)
    np.add.at(grad, ids, 1)
    return grad


@mistake("take_backward")
def last_rows_missing(table, ids, upstream):
    """The result ends at the largest id. It needs a row for every row of the table, picked or
    not."""
    grad = np.zeros((ids.max() + 1, table.shape[1]))
    np.add.at(grad, ids, upstream)
    return grad


@mistake("take_backward")
def passes_through(table, ids, upstream):
    """The result equals upstream, with a row for each id. It needs a row for each row of the
    table."""
    return upstream


# Unusual right answers


@unusual("take_backward")
def one_hot_product(table, ids, upstream):
    return np.eye(len(table))[ids.ravel()].T @ upstream.reshape(ids.size, -1)


@unusual("take_backward")
def row_by_row(table, ids, upstream):
    return [upstream[ids == row].sum(axis=0) for row in range(len(table))]


@unusual("take_backward")
def id_by_id(table, ids, upstream):
    grad = np.zeros_like(table)
    for place in np.ndindex(ids.shape):
        grad[ids[place]] += upstream[place]
    return grad
