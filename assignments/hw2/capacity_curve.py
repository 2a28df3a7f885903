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
    """The test error comes from a new fit to the test points. It should measure how the fit to the
    training points does on points that it has never seen."""
    train = right(x_train, y_train, x_train, y_train, degrees)[0]
    return train, right(x_test, y_test, x_test, y_test, degrees)[0]


@mistake("capacity_curve")
def fits_on_everything(x_train, y_train, x_test, y_test, degrees):
    """The test points are included in the fit, so they are no longer unseen. Fit to the training
    points alone."""
    x, y = np.append(x_train, x_test), np.append(y_train, y_test)
    return right(x, y, x_train, y_train, degrees)[1], right(x, y, x_test, y_test, degrees)[1]


@mistake("capacity_curve")
def root(*args):
    """You give the square roots of the errors. A mean squared error stays squared."""
    return np.sqrt(right(*args))


@mistake("capacity_curve")
def halved(*args):
    """Your errors are half of what they should be. Some books include a factor of one half; this
    course does not."""
    return np.divide(right(*args), 2)


@mistake("capacity_curve")
def summed(x_train, y_train, x_test, y_test, degrees):
    """You give the total squared errors. Only means can be compared between sets of different
    sizes."""
    train, test = right(x_train, y_train, x_test, y_test, degrees)
    return train * len(x_train), test * len(x_test)


@mistake("capacity_curve")
def divided_by_training_size(x_train, y_train, x_test, y_test, degrees):
    """The test error is divided by the number of training points. Each mean is over its own
    points."""
    train, test = right(x_train, y_train, x_test, y_test, degrees)
    return train, test * len(x_test) / len(x_train)


@mistake("capacity_curve")
def absolute(x_train, y_train, x_test, y_test, degrees):
    """You average the sizes of the errors. It is their squares that are averaged."""
    fits = [fit_polynomial(x_train, y_train, degree) for degree in degrees]
    sets = (x_train, y_train), (x_test, y_test)
    return [[abs(errors_of(fit, *points)).mean() for fit in fits] for points in sets]


@mistake("capacity_curve")
def coefficients_reversed(x_train, y_train, x_test, y_test, degrees):
    """Your predictions use the coefficients in reverse, as np.polyval would. Those of
    fit_polynomial start with the constant."""
    fits = [fit_polynomial(x_train, y_train, degree)[::-1] for degree in degrees]
    sets = (x_train, y_train), (x_test, y_test)
    return [[np.mean(errors_of(fit, *points) ** 2) for fit in fits] for points in sets]


@mistake("capacity_curve")
def curves_swapped(*args):
    """The two lists are swapped. The training errors come first."""
    return right(*args)[::-1]


@mistake("capacity_curve")
def positions_for_degrees(x_train, y_train, x_test, y_test, degrees):
    """You fit the degrees 0, 1, 2 and so on, whatever the list holds. Use its values, and not
    their positions."""
    return right(x_train, y_train, x_test, y_test, range(len(degrees)))


@mistake("capacity_curve")
def degrees_sorted(x_train, y_train, x_test, y_test, degrees):
    """Your errors come in order of degree. They should follow the order of the list that was
    given, so that the caller can pair them up."""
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
