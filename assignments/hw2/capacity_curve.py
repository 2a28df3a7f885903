"""How capacity_curve is marked."""

import numpy as np

import capacity
from capacity import fit_polynomial, polynomial_features
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import TIES, points, repeated_targets


def repeated_test_points(r, degrees):
    x_train, y_train, _ = repeated_targets(r, 4, 0)
    return x_train, y_train, r.uniform(-0.9, 0.9, 5), r.normal(5), degrees


def curve(r, n, m, degrees, scale=1):
    (x_train, y_train), (x_test, y_test) = points(r, n), points(r, m, 0.9)
    return x_train, scale * y_train, x_test, scale * y_test, degrees


QUESTION = Question(
    capacity.capacity_curve,
    Check(
        "ascending degrees",
        curve,
        [(3, 2, [0, 1]), (20, 11, [1, 2, 9]), (7, 5, [1, 2, 3])],
        points=3,
    ),
    Check(
        "degrees in any order",
        curve,
        [(7, 5, [3, 0, 2]), (7, 5, [2, 2, 1])],
        hint="Entry i of each list belongs to degrees[i].",
    ),
    Check(
        "size 1, and equal sizes",
        curve,
        [(1, 1, [0]), (4, 1, [2]), (4, 4, [1, 3]), (3, 8, [1])],
    ),
    Check(
        "small and large errors",
        curve,
        [dict(n=5, m=3, degrees=[0, 2], scale=0.01), dict(n=5, m=3, degrees=[0, 2], scale=1e4)],
    ),
    Check(TIES, repeated_test_points, [[2, 1, 2]], ties=True),
    returns=("train_errors", "test_errors"),
)


# Known mistakes


def errors_of(fit, x, y):
    return polynomial_features(x, len(fit) - 1) @ fit - y


@mistake("capacity_curve")
def refits_on_test(x_train, y_train, x_test, y_test, degrees):
    """Your test errors are those of a fit to the test points. They must measure the fit to the
    training points, on points that it has never seen."""
    train = right(x_train, y_train, x_train, y_train, degrees)[0]
    return train, right(x_test, y_test, x_test, y_test, degrees)[0]


@mistake("capacity_curve")
def fits_on_everything(x_train, y_train, x_test, y_test, degrees):
    """Your errors are those of a fit to the training and test points together. The fit must use
    only the training points."""
    x, y = np.append(x_train, x_test), np.append(y_train, y_test)
    return right(x, y, x_train, y_train, degrees)[1], right(x, y, x_test, y_test, degrees)[1]


@mistake("capacity_curve")
def root(*args):
    """Your results equal the square roots of the errors. A mean squared error has no square
    root."""
    return np.sqrt(right(*args))


@mistake("capacity_curve")
def halved(*args):
    """Your errors are half of the right ones. Some books have a factor of 1/2 in the squared error.
    This course does not."""
    return np.divide(right(*args), 2)


@mistake("capacity_curve")
def summed(x_train, y_train, x_test, y_test, degrees):
    """Your results equal the sums of the squared errors. They must be means, so that sets of
    different sizes can be compared."""
    train, test = right(x_train, y_train, x_test, y_test, degrees)
    return train * len(x_train), test * len(x_test)


@mistake("capacity_curve")
def divided_by_training_size(x_train, y_train, x_test, y_test, degrees):
    """Your test error equals its sum divided by the number of training points. It must be a mean
    over the test points."""
    train, test = right(x_train, y_train, x_test, y_test, degrees)
    return train, test * len(x_test) / len(x_train)


@mistake("capacity_curve")
def absolute(x_train, y_train, x_test, y_test, degrees):
    """Your results equal the mean absolute errors. They must be the mean squared errors."""
    fits = [fit_polynomial(x_train, y_train, degree) for degree in degrees]
    sets = (x_train, y_train), (x_test, y_test)
    return [[abs(errors_of(fit, *points)).mean() for fit in fits] for points in sets]


@mistake("capacity_curve")
def coefficients_reversed(x_train, y_train, x_test, y_test, degrees):
    """Your errors are those of polynomials with the coefficients in reverse order. fit_polynomial
    gives the constant first, but np.polyval expects it last."""
    fits = [fit_polynomial(x_train, y_train, degree)[::-1] for degree in degrees]
    sets = (x_train, y_train), (x_test, y_test)
    return [[np.mean(errors_of(fit, *points) ** 2) for fit in fits] for points in sets]


@mistake("capacity_curve")
def curves_swapped(*args):
    """The two lists are swapped. The training errors come first."""
    return right(*args)[::-1]


@mistake("capacity_curve")
def positions_for_degrees(x_train, y_train, x_test, y_test, degrees):
    """Your errors are those for the degrees 0, 1, 2 and so on. The degrees are the values in the
    list, not their positions."""
    return right(x_train, y_train, x_test, y_test, range(len(degrees)))


@mistake("capacity_curve")
def degrees_sorted(x_train, y_train, x_test, y_test, degrees):
    """Your errors are in order of increasing degree. They must be in the same order as
    `degrees`."""
    return right(x_train, y_train, x_test, y_test, sorted(degrees))


# Unusual right answers


@unusual("capacity_curve")
def polyval(x_train, y_train, x_test, y_test, degrees):
    fits = [fit_polynomial(x_train, y_train, degree)[::-1] for degree in degrees]
    sets = (x_train, y_train), (x_test, y_test)
    return np.array([[np.mean((np.polyval(c, x) - y) ** 2) for c in fits] for x, y in sets])


@unusual("capacity_curve")
def zipped(x_train, y_train, x_test, y_test, degrees):
    def errors(degree):
        F = polynomial_features(x_train, degree)
        fit = np.linalg.inv(F.T @ F) @ F.T @ y_train
        for x, y in (x_train, y_train), (x_test, y_test):
            yield np.linalg.norm(polynomial_features(x, degree) @ fit - y) ** 2 / len(x)

    return zip(*map(errors, degrees))
