"""How l2_penalty and l2_penalty_grad are marked."""

import numpy as np
import optimisers

from gradkit.authoring import Check, Gradient, Question, mistake, right, unusual
from shared import AWKWARD, ORDINARY, weights

PENALTY = [
    Check("one layer and two", weights, [(s,) for s in ORDINARY], points=3),
    Check("size 1, square and deep", weights, [(s,) for s in AWKWARD]),
    Check("no decay, and strong decay", weights, [((3, 2), 0.0), ((3, 2), 50.0)]),
]


QUESTIONS = [
    Question(optimisers.l2_penalty, *PENALTY),
    Question(
        optimisers.l2_penalty_grad,
        *PENALTY,
        gradient=Gradient(optimisers.l2_penalty),
        returns="dW# db#",
    ),
]


# Known mistakes


@mistake("l2_penalty", "l2_penalty_grad")
def doubled(params, decay):
    """The result is double the right one. The penalty has a half, which its derivative cancels."""
    return right(params, 2 * decay)


@mistake("l2_penalty", "l2_penalty_grad")
def decay_ignored(params, decay):
    """The result does not depend on decay, which should scale all of it."""
    return right(params, 1.0)


@mistake("l2_penalty")
def counts_biases(params, decay):
    """The biases are being penalised. Only every other entry of params is a weight matrix."""
    return decay / 2 * sum(np.sum(p**2) for p in params)


@mistake("l2_penalty")
def first_layer_only(params, decay):
    """Only the first layer is counted. Every weight matrix adds to the penalty."""
    return right(params[:2], decay)


@mistake("l2_penalty")
def averaged(params, decay):
    """Each layer's squares are averaged. The penalty is their sum."""
    return decay / 2 * sum(np.mean(W**2) for W in params[::2])


@mistake("l2_penalty_grad")
def decays_biases(params, decay):
    """The biases have a gradient. Does the penalty change when a bias does?"""
    return [decay * p for p in params]


@mistake("l2_penalty_grad")
def biases_left_out(params, decay):
    """The list holds only the weights' gradients. Each bias needs an array in its place too."""
    return right(params, decay)[::2]


@mistake("l2_penalty_grad")
def half_kept(params, decay):
    """The gradient is half the right one. Differentiating a square brings down a 2."""
    return right(params, decay / 2)


# Unusual right answers


@unusual("l2_penalty")
def by_norms(params, decay):
    """Tells weights from biases by their axes, and gives a Python float."""
    return float(0.5 * decay * sum(np.linalg.norm(p) ** 2 for p in params if p.ndim == 2))


@unusual("l2_penalty_grad")
def masked(params, decay):
    """Gives a tuple, in which a bias's gradient may be -0.0."""
    return tuple(p * decay * (i % 2 == 0) for i, p in enumerate(params))
