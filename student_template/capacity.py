"""Capacity and generalisation: how a model does on rows that it has not seen."""

import numpy as np


def train_test_split(X, Y, n_test, rng):
    """Split the rows at random into a training part and a test part.

    Every row is in exactly one part, and keeps its own target.

    Args:
        X: (n, d) inputs.
        Y: (n, k) targets.
        n_test: the number of test rows, from 1 to n - 1.
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        (X_train, X_test, Y_train, Y_test).

    >>> rng = np.random.default_rng(0)
    >>> parts = train_test_split(np.zeros((5, 3)), np.zeros((5, 1)), 2, rng)
    >>> [part.shape for part in parts]
    [(3, 3), (2, 3), (3, 1), (2, 1)]
    """
    # TODO: shuffle the row numbers once, and use them for both X and Y.
    raise NotImplementedError


def polynomial_features(x, degree):
    """Compute the powers of x, from 0 up to and including `degree`.

    F[i, j] = x_i ^ j

    Args:
        x: (n,) inputs.
        degree: the highest power, 0 or more.

    Returns:
        (n, degree + 1) features.

    >>> polynomial_features(np.array([2.0, 3.0]), 2)
    array([[1., 2., 4.],
           [1., 3., 9.]])
    """
    # TODO: make one column for each power, from lowest to highest.
    raise NotImplementedError


def fit_polynomial(x, y, degree):
    """Find the polynomial with the least squared error on the points.

    c minimises  sum_i (c_0 + c_1 x_i + ... + c_degree x_i^degree - y_i)^2

    Args:
        x: (n,) inputs from -1 to 1, all different. n is larger than `degree`.
        y: (n,) targets.
        degree: the highest power, 0 or more.

    Returns:
        (degree + 1,) coefficients, the constant first.

    >>> fit_polynomial(np.array([0.0, 1.0]), np.array([1.0, 3.0]), 1).round(4)
    array([1., 2.])
    """
    # TODO: solve the least-squares problem exactly. np.linalg can help.
    raise NotImplementedError


def capacity_curve(x_train, y_train, x_test, y_test, degrees):
    """Fit each degree to the training points. Compute training and test errors.

    error = the mean of (prediction - y)^2

    Args:
        x_train, y_train: (n,) the points to fit.
        x_test, y_test: (m,) the points to test on.
        degrees: a list of degrees, in any order.

    Returns:
        (train_errors, test_errors), each with one entry for each degree.

    >>> x, y = np.array([0.0, 1.0]), np.array([1.0, 3.0])
    >>> curve = capacity_curve(x, y, np.array([0.5]), np.array([4.0]), [0, 1])
    >>> np.round(curve, 4).tolist()
    [[1.0, 0.0], [4.0, 4.0]]
    """
    # TODO: for each degree, fit once and use that one fit for both errors.
    raise NotImplementedError


def diagnose_fit(train_error, test_error, max_error, max_gap):
    """Say whether a model underfits, overfits or does neither.

    It underfits if its training error is above max_error. If not, it overfits
    if the gap, test error minus training error, is above max_gap. Otherwise
    it is good.

    Args:
        train_error, test_error: the model's two errors, floats.
        max_error: the largest training error that is acceptable.
        max_gap: the largest gap that is acceptable.

    Returns:
        "underfit", "overfit" or "good".

    >>> diagnose_fit(0.1, 0.9, 0.5, 0.25)
    'overfit'
    """
    # TODO: test the two conditions in the order given above.
    raise NotImplementedError
