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
        hint="The result must be the exact least-squares fit, also for high degrees.",
    ),
)


# Known mistakes


@mistake("fit_polynomial")
def highest_first(x, y, degree):
    """Your coefficients are in reverse order, with the highest power first. Here the constant comes
    first, like the columns of the features."""
    return right(x, y, degree)[::-1]


@mistake("fit_polynomial")
def degree_too_low(x, y, degree):
    """Your result is the fit for one degree less. With the constant, there are degree + 1
    coefficients."""
    return right(x, y, degree - 1)


@mistake("fit_polynomial", penalty=[1e-2, 1e-3, 1e-4, 1e-6, 1e-8])
def ridge(x, y, degree, *, penalty):
    """Your coefficients match a fit with a small penalty on their size, which is a small number
    added to the diagonal. The least-squares fit has no penalty."""
    F = polynomial_features(x, degree)
    return np.linalg.solve(F.T @ F + penalty * np.eye(degree + 1), F.T @ y)


@mistake("fit_polynomial", by=["solve", "inv"])
def square_systems_only(x, y, degree, *, by):
    """A function that needs a square matrix got one that is not square. With more points than
    coefficients, there is usually no exact solution. Look for the least-squares solution."""
    F = polynomial_features(x, degree)
    return np.linalg.solve(F, y) if by == "solve" else np.linalg.inv(F) @ y


@mistake("fit_polynomial")
def whole_lstsq_result(x, y, degree):
    """Your result has four parts, like that of np.linalg.lstsq. Only the first part holds the
    coefficients."""
    return np.linalg.lstsq(polynomial_features(x, degree), y, rcond=None)


@mistake("fit_polynomial")
def coefficients_as_column(x, y, degree):
    """Your coefficients form a column. The shape must be (degree + 1,)."""
    return right(x, y, degree)[:, None]


@mistake("fit_polynomial")
def fitted_values(x, y, degree):
    """Your result equals the values of the fitted polynomial at the points. It must be the
    coefficients."""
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
