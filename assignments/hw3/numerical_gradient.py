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
        hint="Large steps are used on purpose: they tell central differences from others.",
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
    """You compare f at x with f on one side of it. Going equally far to both sides cancels most
    of the error."""
    nudges = side * step * np.eye(x.size).reshape(-1, *x.shape)
    return (np.reshape([f(x + nudge) for nudge in nudges], x.shape) - f(x)) / (side * step)


@mistake("numerical_gradient")
def divided_by_one_step(f, x, step):
    """Your estimate is twice what it should be. The two points lie a step to either side of x, so
    think how far apart they are."""
    return 2 * right(f, x, step)


@mistake("numerical_gradient")
def multiplied_by_step(f, x, step):
    """You multiply by the step where you should divide. Division and multiplication go from left
    to right, so a pair of brackets may be missing."""
    return right(f, x, step) * step**2


@mistake("numerical_gradient")
def sign_flipped(f, x, step):
    """Your estimate has the wrong sign. It should be positive where raising the entry raises f."""
    return -right(f, x, step)


@mistake("numerical_gradient")
def half_steps(f, x, step):
    """You move each entry only half a step to either side. It should go a whole step each way."""
    return right(f, x, step / 2)


@mistake("numerical_gradient")
def step_ignored(f, x, step):
    """Your result is the same as for a tiny step, whatever step is given. Use the caller's."""
    return right(f, x, 1e-5)


@mistake("numerical_gradient")
def flattened(f, x, step):
    """The values are right, but come as a flat vector. The gradient has the shape of x."""
    return right(f, x, step).ravel()


@mistake("numerical_gradient", spread=[False, True])
def all_at_once(f, x, step, *, spread):
    """You move all the entries together, which gives one slope for them all. Each entry's slope
    needs the others to stay still."""
    estimate = (f(x + step) - f(x - step)) / (2 * step)
    return np.full(x.shape, estimate) if spread else estimate


@mistake("numerical_gradient", copied=[False, True])
def not_restored(f, x, step, *, copied):
    """Each entry stays lowered after its turn, so later slopes are taken at another point. Every
    entry should start from the original x."""
    x, grad = x.copy() if copied else x, np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        x[index] += step
        above = f(x)
        x[index] -= 2 * step
        grad[index] = (above - f(x)) / (2 * step)
    return grad


@mistake("numerical_gradient")
def lowered_only_to_x(f, x, step):
    """Your difference spans one step, from x upwards, but is divided as if it spanned two. After
    raising an entry, one step down only brings it back to where it was."""
    nudges = step * np.eye(x.size).reshape(-1, *x.shape)
    return (np.reshape([f(x + nudge) for nudge in nudges], x.shape) - f(x)) / (2 * step)


@mistake("numerical_gradient")
def no_difference(f, x, step):
    """Your estimate is 0 everywhere, so f probably sees the same values on both sides. Giving an
    array a second name does not copy it."""
    return np.zeros(x.shape)


@mistake("numerical_gradient")
def whole_rows(f, x, step):
    """When x has several axes, you move a whole row at a time. Each single entry needs its own
    turn."""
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
