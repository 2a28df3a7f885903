"""How train_test_split is marked."""

import numpy as np

import capacity
import public
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import SIZE_1, TIES, repeated_rows, tagged


def split(r, n, n_test, d=2, k=1, shared=False):
    return *tagged(r, n, d, k), n_test, r.rng(shared)


QUESTION = Question(
    capacity.train_test_split,
    Check(
        "ordinary data",
        split,
        [dict(n=5, n_test=2), dict(n=23, n_test=17, d=4, k=3), dict(n=30, n_test=7)],
        points=3,
        judge=public.split_every_row,
    ),
    Check(
        SIZE_1,
        split,
        [
            dict(n=2, n_test=1, d=1, k=1),
            dict(n=4, n_test=1),
            dict(n=4, n_test=3),
            dict(n=3, n_test=1, d=3, k=3),
            dict(n=49, n_test=1),
            dict(n=100, n_test=29),
        ],
        judge=public.split_every_row,
    ),
    Check(
        "sizes that a ratio would round",
        split,
        [(22, 7), (46, 19), (76, 53), (77, 63), (307, 100)],
        judge=public.split_every_row,
    ),
    Check(
        "equal rows",
        lambda r: (np.tile(r.normal(2), (5, 1)), np.ones((5, 1)), 2, r.rng()),
        judge=public.split_to_size,
    ),
    Check(TIES, lambda r: (*repeated_rows(r, 8), 3, r.rng()), judge=public.split_every_row),
    Check(
        "a random split",
        split,
        [
            dict(n=300, n_test=100, d=1, k=1, shared=True),
            dict(n=300, n_test=100, d=1, k=1, shared=True),
            dict(n=300, n_test=100, d=1, k=1),
        ],
        points=3,
        judge=public.split_at_random,
    ),
    Check(
        "every row has a chance",
        lambda r: (np.arange(6.0)[:, None], np.arange(6.0)[:, None], 3, r.rng(shared=True)),
        [()] * 38,
        points=2,
        judge=public.split_fairly,
    ),
)


# Known mistakes


@mistake("train_test_split")
def not_shuffled(X, Y, n_test, rng):
    """Data is often sorted, so a block or a regular pattern of rows is not a fair sample. Every set
    of n_test rows must be equally likely."""
    return X[n_test:], X[:n_test], Y[n_test:], Y[:n_test]


@mistake("train_test_split")
def same_split(X, Y, n_test, rng):
    """The split must come from `rng`. A fixed seed gives the same split every time."""
    return right(X, Y, n_test, np.random.default_rng(0))


@mistake("train_test_split", last=["tested", "trained"])
def biased(X, Y, n_test, rng, *, last):
    """Every row must have the same chance to be a test row, including the first and the last."""
    order = np.insert(
        rng.permutation(len(X) - 1), 0 if last == "tested" else len(X) - 1, len(X) - 1
    )
    return X[order[n_test:]], X[order[:n_test]], Y[order[n_test:]], Y[order[:n_test]]


@mistake("train_test_split")
def parts_overlap(X, Y, n_test, rng):
    """Each row must be in exactly one part. Rows can repeat if they are drawn with replacement, if
    the parts are drawn separately, or if slices overlap."""
    test, train = np.split(rng.integers(len(X), size=len(X)), [n_test])
    return X[train], X[test], Y[train], Y[test]


@mistake("train_test_split")
def test_rows_with_replacement(X, Y, n_test, rng):
    """A row is repeated in the test part. Each row may be chosen only once. A draw with replacement
    can choose a row again."""
    test = rng.integers(len(X), size=n_test)
    return np.delete(X, test, axis=0), X[test], np.delete(Y, test, axis=0), Y[test]


@mistake("train_test_split")
def targets_shuffled_apart(X, Y, n_test, rng):
    """Each example must keep its own target. Use the same row numbers for X and for Y."""
    return right(X, rng.permutation(Y), n_test, rng)


@mistake("train_test_split")
def sizes_swapped(X, Y, n_test, rng):
    """The sizes of the training and test parts are swapped. n_test is the number of test rows, and
    each training part comes before its test part."""
    return right(X, Y, len(X) - n_test, rng)


@mistake("train_test_split")
def parts_out_of_order(X, Y, n_test, rng):
    """These are the right shapes in another order. Both parts of X come first, then both parts of
    Y."""
    X_train, X_test, Y_train, Y_test = right(X, Y, n_test, rng)
    return X_train, Y_train, X_test, Y_test


@mistake("train_test_split")
def shuffles_in_place(X, Y, n_test, rng):
    """The caller's X or Y is changed. Both must stay as they were. A shuffle of the row numbers is
    enough to select the parts."""
    order = rng.permutation(len(X))
    X[:], Y[:] = X[order], Y[order]
    return X[n_test:], X[:n_test], Y[n_test:], Y[:n_test]


# Unusual right answers


@unusual("train_test_split")
def last_rows_for_testing(X, Y, n_test, rng):
    order = rng.permutation(len(X))
    X, Y = X[order], Y[order]
    return [X[:-n_test], X[-n_test:], Y[:-n_test], Y[-n_test:]]


@unusual("train_test_split")
def masked(X, Y, n_test, rng):
    test = np.isin(np.arange(len(X)), rng.choice(len(X), n_test, replace=False))
    return X[~test], X[test], Y[~test], Y[test]


@unusual("train_test_split")
def stacked(X, Y, n_test, rng):
    rows, d = np.hstack([X, Y]), X.shape[1]
    rng.shuffle(rows)
    return rows[n_test:, :d], rows[:n_test, :d], rows[n_test:, d:], rows[:n_test, d:]
