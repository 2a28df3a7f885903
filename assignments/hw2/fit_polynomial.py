"""How fit_polynomial is marked."""

import numpy as np

import capacity
from capacity import polynomial_features
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import TIES, points, repeated_targets


def parabola(r, scale, degree):
    """Points that lie exactly on a parabola, so that any higher coefficients are 0."""
    x, _ = points(r, 6)
    return x, scale * np.polyval(r.signed(1, 2, 3), x), degree


QUESTION = Question(
    capacity.fit_polynomial,
    Check(
        "noisy points",
        lambda r, n, degree, reach=1: (*points(r, n, reach), degree),
        [(3, 1), (20, 4), (9, 2, 0.5), (7, 2)],
        points=3,
    ),
    Check(
        "exact fits, and degree 0",
        lambda r, n, d: (*points(r, n), d),
        [(1, 0), (4, 0), (2, 1), (4, 3)],
    ),
    Check("small, large and zero coefficients", parabola, [(1, 3), (1e-4, 2), (1e4, 2)]),
    Check(TIES, repeated_targets, [(4, 3)], ties=True),
    Check(
        "high degrees",
        lambda r, n, degree: (*points(r, n), degree),
        [(15, 6), (30, 9)],
        points=2,
        hint="The fit must be the exact least-squares one: no penalty, and no stopping early.",
    ),
)


# Known mistakes


@mistake("fit_polynomial")
def highest_first(x, y, degree):
    """Your coefficients run from the highest power down, as np.polyfit's do. Here the constant
    comes first, to match the columns of the features."""
    return right(x, y, degree)[::-1]


@mistake("fit_polynomial")
def degree_too_low(x, y, degree):
    """You fit a polynomial of one degree less. Counting the constant, there is one more
    coefficient than the degree."""
    return right(x, y, degree - 1)


@mistake("fit_polynomial", penalty=[1e-2, 1e-3, 1e-4, 1e-6, 1e-8])
def ridge(x, y, degree, *, penalty):
    """Your coefficients are pulled towards 0, as by a small term added to the diagonal. That is a
    penalty on their size, and the result is no longer the least-squares fit."""
    F = polynomial_features(x, degree)
    return np.linalg.solve(F.T @ F + penalty * np.eye(degree + 1), F.T @ y)


@mistake("fit_polynomial", by=["solve", "inv"])
def square_systems_only(x, y, degree, *, by):
    """You solve as if the curve could pass through every point, which needs a square table of
    features. With more points than coefficients, look for the least squared error instead."""
    F = polynomial_features(x, degree)
    return np.linalg.solve(F, y) if by == "solve" else np.linalg.inv(F) @ y


@mistake("fit_polynomial")
def whole_lstsq_result(x, y, degree):
    """You return everything that np.linalg.lstsq gives. Only the first of its results is the
    solution."""
    return np.linalg.lstsq(polynomial_features(x, degree), y, rcond=None)


@mistake("fit_polynomial")
def coefficients_as_column(x, y, degree):
    """The coefficients are right, but form a column. They should be a flat vector."""
    return right(x, y, degree)[:, None]


@mistake("fit_polynomial")
def fitted_values(x, y, degree):
    """You return the curve's values at the points. The caller needs its coefficients, to predict
    at new points too."""
    return polynomial_features(x, degree) @ right(x, y, degree)


# Unusual right answers


@unusual("fit_polynomial", by=["inv", "pinv"])
def normal_equations(x, y, degree, *, by):
    F = polynomial_features(x, degree)
    return getattr(np.linalg, by)(F.T @ F) @ F.T @ y


@unusual("fit_polynomial")
def solved(x, y, degree):
    F = polynomial_features(x, degree)
    return np.linalg.solve(F.T @ F, F.T @ y)


@unusual("fit_polynomial")
def by_qr(x, y, degree):
    Q, R = np.linalg.qr(polynomial_features(x, degree))
    return np.linalg.solve(R, Q.T @ y).tolist()


@unusual("fit_polynomial")
def polyfit(x, y, degree):
    return np.polyfit(x, y, degree)[::-1]
