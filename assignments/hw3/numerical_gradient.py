"""How numerical_gradient is marked."""

import numpy as np

import backprop
import public
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import TIES


def differencing(r, step, *shape):
    return public.twisted, r.normal(*shape), step


QUESTION = Question(
    backprop.numerical_gradient,
    Check(
        "vectors",
        differencing,
        [(0.5, 2), (0.1, 3)],
        points=3,
        hint="The result must be the central difference for the given step, even a large one.",
    ),
    Check(
        "any shape",
        differencing,
        [(0.25, 1), (0.25, 1, 1), (0.25, 2, 3), (0.25, 2, 1, 3)],
        points=2,
    ),
    Check("small steps", differencing, [(1e-5, 3)]),
    Check(TIES, differencing, [(0.25, 5), (0.25, 2, 3)], ties=True),
    Check(
        "zeros and large values",
        lambda r: (public.twisted, r.signed(20, 30, 3) * [1, 0, 1], 0.5),
    ),
)


# Known mistakes


@mistake("numerical_gradient", side=[1, -1])
def one_sided(f, x, step, *, side):
    """Your estimate equals a one-sided difference, between x and a point on one side of it. A
    central difference uses one point on each side, and is usually much more accurate."""
    nudges = side * step * np.eye(x.size).reshape(-1, *x.shape)
    return (np.reshape([f(x + nudge) for nudge in nudges], x.shape) - f(x)) / (side * step)


@mistake("numerical_gradient")
def divided_by_one_step(f, x, step):
    """Your estimate is twice the right one. The two points are one step above and one step below x,
    so they are two steps apart."""
    return 2 * right(f, x, step)


@mistake("numerical_gradient")
def multiplied_by_step(f, x, step):
    """Your estimate equals the right one times the square of the step. If you divide by a product,
    it needs brackets: Python does * and / from left to right."""
    return right(f, x, step) * step**2


@mistake("numerical_gradient")
def sign_flipped(f, x, step):
    """Your estimate has the wrong sign. It must be positive where a larger entry gives a larger
    f."""
    return -right(f, x, step)


@mistake("numerical_gradient")
def half_steps(f, x, step):
    """Your estimate is the one for half of the step. Each entry must move a whole step up and a
    whole step down."""
    return right(f, x, step / 2)


@mistake("numerical_gradient")
def step_ignored(f, x, step):
    """Your estimate is the one for a tiny step, even when `step` is large. It must use the step
    that is given."""
    return right(f, x, 1e-5)


@mistake("numerical_gradient")
def flattened(f, x, step):
    """Your result has one axis where x has several. The gradient must have the shape of x."""
    return right(f, x, step).ravel()


@mistake("numerical_gradient", spread=[False, True])
def all_at_once(f, x, step, *, spread):
    """Your estimate is the one for all entries moved together, which gives only one derivative. For
    the derivative of one entry, the other entries must stay fixed."""
    estimate = (f(x + step) - f(x - step)) / (2 * step)
    return np.full(x.shape, estimate) if spread else estimate


@mistake("numerical_gradient", copied=[False, True])
def not_restored(f, x, step, *, copied):
    """After the first entry, your estimates match a point where the earlier entries are one step
    too low. Every difference must start from the original x."""
    x, grad = x.copy() if copied else x, np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        x[index] += step
        above = f(x)
        x[index] -= 2 * step
        grad[index] = (above - f(x)) / (2 * step)
    return grad


@mistake("numerical_gradient")
def lowered_only_to_x(f, x, step):
    """Your estimate equals the change in f from x to one step above x, divided by two steps. The
    lower point must be one step below the original x."""
    nudges = step * np.eye(x.size).reshape(-1, *x.shape)
    return (np.reshape([f(x + nudge) for nudge in nudges], x.shape) - f(x)) / (2 * step)


@mistake("numerical_gradient")
def no_difference(f, x, step):
    """Your estimate is 0 everywhere. f must be evaluated at two different points. If you give an
    array a second name, it is not a copy: a change through one name shows in both."""
    return np.zeros(x.shape)


@mistake("numerical_gradient")
def whole_rows(f, x, step):
    """When x has several axes, your estimate is the one for a whole row moved together. Each single
    entry must be moved separately."""
    grad = np.zeros(x.shape)
    for row in range(len(x)):
        nudge = np.zeros(x.shape)
        nudge[row] = step
        grad[row] = (f(x + nudge) - f(x - nudge)) / (2 * step)
    return grad


# Unusual right answers


@unusual("numerical_gradient")
def moved_and_restored(f, x, step):
    grad, entries = np.zeros_like(x), np.nditer(x, flags=["multi_index"])
    for _ in entries:
        index = entries.multi_index
        old = x[index]
        x[index] = old + step
        above = f(x)
        x[index] = old - step
        grad[index] = (above - f(x)) / (2 * step)
        x[index] = old
    return grad


@unusual("numerical_gradient")
def there_and_back(f, x, step):
    point, slopes = x.flatten(), []
    for i in range(x.size):
        point[i] += step
        above = f(point.reshape(x.shape))
        point[i] -= 2 * step
        slopes.append((above - f(point.reshape(x.shape))) / 2 / step)
        point[i] += step
    return np.reshape(slopes, x.shape)


@unusual("numerical_gradient")
def identity_rows(f, x, step):
    nudges = step * np.eye(x.size).reshape(-1, *x.shape)
    return np.reshape([f(x + d) - f(x - d) for d in nudges], x.shape) / (2 * step)
