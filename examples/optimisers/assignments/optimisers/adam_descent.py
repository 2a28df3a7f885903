"""How adam_descent is marked."""

import numpy as np
import optimisers
from optimisers import adam_step

import public
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import layers


def descent(r, sizes, steps, loss_fn=public.bowl):
    X, Y = r.normal(5, sizes[0]), r.normal(5, sizes[-1])
    return loss_fn, layers(r, sizes), X, Y, r.number(0.1, 0.4), steps


QUESTION = Question(
    optimisers.adam_descent,
    Check("a few steps", descent, [((3, 2), 3), ((2, 4, 3), 6)], points=3),
    Check("one step, and many", descent, [((1, 1), 1), ((2, 2, 2), 30)]),
    Check(
        "a nearly flat loss",
        descent,
        [((3, 2), 4, public.shallow_bowl)],
        hint="The gradients here are tiny, so eps must be exactly 1e-8.",
    ),
    returns=("W# b#", "losses"),
)


# Known mistakes


@mistake("adam_descent")
def forgets_averages(loss_fn, params, X, Y, lr, steps):
    """m and v are zeros at every step. Pass on the ones that adam_step returns."""
    zeros, history = [0 * p for p in params], []
    for t in range(1, steps + 1):
        value, grads = loss_fn(params, X, Y)
        history.append(value)
        params = adam_step(params, grads, zeros, zeros, t, lr, 0.9, 0.999, 1e-8)[0]
    return params, np.array(history)


@mistake("adam_descent")
def t_stays_at_one(loss_fn, params, X, Y, lr, steps):
    """Every step is corrected as if it were the first. t must count 1, 2, 3, ..."""
    m, v, history = [0 * p for p in params], [0 * p for p in params], []
    for _ in range(steps):
        value, grads = loss_fn(params, X, Y)
        history.append(value)
        params, m, v = adam_step(params, grads, m, v, 1, lr, 0.9, 0.999, 1e-8)
    return params, np.array(history)


@mistake("adam_descent")
def loss_after_step(loss_fn, params, X, Y, lr, steps):
    """Each loss is from after its step. The first should be that of the starting params."""
    final, history = right(loss_fn, params, X, Y, lr, steps)
    return final, np.append(history[1:], loss_fn(final, X, Y)[0])


@mistake("adam_descent")
def one_step_short(loss_fn, params, X, Y, lr, steps):
    """One step is missing. t runs from 1 up to and including steps."""
    return right(loss_fn, params, X, Y, lr, steps - 1)


# Unusual right answers


@unusual("adam_descent")
def extra_call_and_list(loss_fn, params, X, Y, lr, steps):
    """Calls the loss once more than it needs, and gives the losses as a list."""
    loss_fn(params, X, Y)
    final, history = right(loss_fn, params, X, Y, lr, steps)
    return final, list(history)
