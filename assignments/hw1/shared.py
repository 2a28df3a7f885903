"""What several files of hw1 use."""

import numpy as np

A = np.array
TABLES = [(2, 3), (13, 11), (4, 2)]  # (n, k), never square, so that a wrong axis shows
SOFT = [(2, 3, False), (4, 2, False), (4, 3, True)]
NARROW = [(1, 1), (1, 3), (3, 1), (3, 3)]
NARROW_CLASSES = [(1, 2), (1, 4), (2, 2), (3, 3)]
ANY_SHAPE = [(3,), (2, 3, 4), (3, 2)]
ANY_NARROW = [(1,), (1, 1), (1, 3), (3, 1)]
# (how far rows lie from 0, how far entries lie apart within a row)
EXTREME = [(0, 20), (1e3, 1), (1e6, 1), (0, 100), (0, 3e3), (1e12, 1e8), (0, 1e30)]
SIZE_1 = "sizes of 1, and equal sizes"
TIES = "tied and repeated values"
STAY_EXACT = "Logits may have any finite size. Note that e^710 overflows, and e^-746 rounds to 0."


def logits(r, *shape):
    return r.normal(*shape, scale=2)


def far_logits(r, offset, spread):
    """Rows far above and far below 0, each with entries `spread` apart in a random order."""
    steps = r.generator.permuted(np.tile([-1.0, 0.0, 1.0], (4, 1)), axis=1)
    return r.signed(offset, 2 * offset, 4, 1) + spread * steps + r.uniform(-0.4, 0.4, 4, 3)


def far_entries(r, size):
    return r.signed(size, 2 * size, 4, 3)


def tied_logits(r, level):
    return np.full((2, 3), level) + r.normal(2, 1) * (level != 0)


def with_zeros(p, at):
    """The distributions `p`, with the outcomes `at` made impossible."""
    p = p.copy()
    p[..., at] = 0
    return p / p.sum(axis=-1, keepdims=True)


def with_tiny(p, tiny):
    """The distributions `p`, with the first outcome made very unlikely."""
    p = with_zeros(p, 0) * (1 - tiny)
    p[..., 0] = tiny
    return p


def soft_targets(r, n, k, mixed):
    """If `mixed`, the first and last rows are one-hot, and the second has a tiny share."""
    y = r.probabilities(n, k)
    if mixed:
        y[[0, -1]], y[1] = r.one_hot(2, k), with_tiny(y[1], 5e-4)
    return y


def guarded(p, eps, how):
    return p + eps if how == "add" else np.maximum(p, eps)


def powers(a, shift):
    """e^a, after subtracting the maximum of each row or column, of the whole array, or nothing."""
    tops = {"row": a.max(axis=1, keepdims=True), "column": a.max(axis=0), "all": a.max(), "": 0}
    return np.exp(a - tops[shift])


def by_rows(table):
    return table / table.sum(axis=1, keepdims=True)


def weighted_logs(y, p):
    """The sum of y ln(p), where 0 ln(0) is 0."""
    return np.sum(y[y > 0] * np.log(p[y > 0]))


def log_sum_exp(a):
    top = np.max(a, axis=1, keepdims=True)
    return top + np.log(np.sum(np.exp(a - top), axis=1, keepdims=True))
