"""How adam_step is marked."""

import numpy as np
import optimisers

from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import AWKWARD, layers


def adam_state(r, sizes, t, scale=1, eps=1e-8):
    """The arguments of step t, for gradients of about this scale. m and v start as zeros."""
    memory = scale if t > 1 else 0
    params = layers(r, sizes)
    grads = [scale * g for g in layers(r, sizes)]
    m = [memory * a for a in layers(r, sizes)]
    v = [memory**2 * r.uniform(0.2, 2, *p.shape) for p in params]
    lr, beta1, beta2 = r.number(0.1, 0.4), r.number(0.6, 0.85), r.number(0.9, 0.99)
    return params, grads, m, v, t, lr, beta1, beta2, eps


QUESTION = Question(
    optimisers.adam_step,
    Check("early steps", adam_state, [((3, 2), 2), ((2, 4, 3), 5)], points=3),
    Check("the first step, and a late one", adam_state, [((3, 2), 1), ((3, 2), 1000)]),
    Check("size 1, square and deep", adam_state, [(s, 3) for s in AWKWARD]),
    Check(
        "where eps matters",
        adam_state,
        [
            dict(sizes=(3, 2), t=2, scale=1, eps=0.1),
            dict(sizes=(3, 2), t=2, scale=1e-8),
            dict(sizes=(3, 2), t=1, scale=0),
        ],
        hint="Add the eps that you are given to the square root of v_hat.",
    ),
    returns=("W# b#", "m_W# m_b#", "v_W# v_b#"),
)


# Known mistakes


@mistake("adam_step")
def not_corrected(params, grads, m, v, t, lr, beta1, beta2, eps):
    """The step does not depend on t. Use m_hat and v_hat, which make up for the start at 0."""
    return right(params, grads, m, v, np.inf, lr, beta1, beta2, eps)


@mistake("adam_step")
def counts_one_ahead(params, grads, m, v, t, lr, beta1, beta2, eps):
    """The correction is that of the next step. t already counts from 1."""
    return right(params, grads, m, v, t + 1, lr, beta1, beta2, eps)


@mistake("adam_step")
def returns_corrected(params, grads, m, v, t, lr, beta1, beta2, eps):
    """m_hat and v_hat come back, and the next step would correct them again. Return m and v."""
    params, m, v = right(params, grads, m, v, t, lr, beta1, beta2, eps)
    return params, [a / (1 - beta1**t) for a in m], [a / (1 - beta2**t) for a in v]


@mistake("adam_step")
def eps_under_root(params, grads, m, v, t, lr, beta1, beta2, eps):
    """eps is under the square root, where it swamps small gradients. Add it afterwards."""
    _, m, v = right(params, grads, m, v, t, lr, beta1, beta2, eps)
    steps = [a / (1 - beta1**t) / np.sqrt(b / (1 - beta2**t) + eps) for a, b in zip(m, v)]
    return [p - lr * step for p, step in zip(params, steps)], m, v


# Unusual right answers


@unusual("adam_step")
def folded_correction(params, grads, m, v, t, lr, beta1, beta2, eps):
    """Folds both corrections into the learning rate and eps."""
    m = [a + (1 - beta1) * (g - a) for a, g in zip(m, grads)]
    v = [b + (1 - beta2) * (g * g - b) for b, g in zip(v, grads)]
    root = (1 - beta2**t) ** 0.5
    rate = lr * root / (1 - beta1**t)
    return [p - rate * a / (b**0.5 + eps * root) for p, a, b in zip(params, m, v)], m, v
