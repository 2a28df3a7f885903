"""How momentum_step is marked."""

import optimisers

from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import AWKWARD, ORDINARY, layers


def rolling(r, sizes, speed=1, beta=None):
    beta = r.number(0.6, 0.95) if beta is None else beta
    return layers(r, sizes), layers(r, sizes), layers(r, sizes, speed), r.number(0.1, 0.4), beta


QUESTION = Question(
    optimisers.momentum_step,
    Check("one layer and two", rolling, [(s,) for s in ORDINARY], points=3),
    Check("size 1, square and deep", rolling, [(s,) for s in AWKWARD]),
    Check("from rest, and with beta = 0", rolling, [((3, 2), 0), ((3, 2), 1, 0.0)]),
    returns=("W# b#", "velocity_W# velocity_b#"),
)


# Known mistakes


@mistake("momentum_step")
def old_velocity(params, grads, velocity, lr, beta):
    """The parameters move along the old velocity. Update it first, and use the new one."""
    new = right(params, grads, velocity, lr, beta)[1]
    return [p - lr * u for p, u in zip(params, velocity)], new


@mistake("momentum_step")
def damped(params, grads, velocity, lr, beta):
    """The gradient is scaled by 1 - beta, as in Adam. Here all of it joins the velocity."""
    return right(params, [(1 - beta) * g for g in grads], velocity, lr, beta)


@mistake("momentum_step")
def uphill(params, grads, velocity, lr, beta):
    """The parameters move uphill. The velocity is a sum of gradients, so step against it."""
    return right(params, grads, velocity, -lr, beta)


@mistake("momentum_step")
def velocity_not_returned(params, grads, velocity, lr, beta):
    """The old velocity comes back, so no speed would ever build up. Return the new one."""
    return right(params, grads, velocity, lr, beta)[0], velocity


# Unusual right answers


@unusual("momentum_step")
def on_copies(params, grads, velocity, lr, beta):
    """Works in place, but on copies."""
    params, velocity = [p.copy() for p in params], [u.copy() for u in velocity]
    for p, g, u in zip(params, grads, velocity):
        u *= beta
        u += g
        p -= lr * u
    return params, velocity
