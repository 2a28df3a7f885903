"""What several files of hw2 use."""

import numpy as np

A = np.array
SIZE_1 = "sizes of 1, and equal sizes"
TIES = "tied and repeated values"


def tagged(r, n, d=2, k=1):
    """Rows of X and Y that can be told apart by their first column."""
    X, Y = r.normal(n, d), r.normal(n, k)
    X[:, 0], Y[:, 0] = r.generator.permutation(n) / 4, r.generator.permutation(n) - 1
    return X, Y


def repeated_rows(r, n):
    """Examples that occur more than once."""
    X, Y = tagged(r, 3)
    rows = r.generator.permutation(n) % 3
    return X[rows], Y[rows]


def points(r, n, reach=1.0):
    """Spread over -reach..reach well enough for the normal equations too, in no order."""
    x = reach * np.cos(np.pi * (r.generator.permutation(n) + r.uniform(0.3, 0.7, n)) / n)
    return x.round(4), (0.5 + x - 2 * x**2 + np.sin(4 * x) + r.normal(n, scale=0.1)).round(4)


def repeated_targets(r, n, degree):
    """The x must differ, but they lie in pairs around 0, and the y repeat."""
    x = points(r, 2 * n)[0]
    x = np.concatenate([x[x > 0], -x[x > 0]])
    return x, r.normal(2 * n), degree


def cut(order, size):
    return [order[start : start + size] for start in range(0, len(order), size)]


def with_ones(X):
    return np.column_stack([X, np.ones(len(X))])
