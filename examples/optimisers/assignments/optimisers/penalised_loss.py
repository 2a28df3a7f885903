"""How penalised_loss is marked."""

import optimisers
from optimisers import l2_penalty, l2_penalty_grad

from backprop import network_loss
from gradkit.authoring import Check, Gradient, Question, mistake, right
from shared import AWKWARD, ORDINARY, weights


def batch(r, sizes, n, activation, output, decay=None):
    params, decay = weights(r, sizes, decay)
    k = sizes[-1]
    Y = r.one_hot(n, k) if output == "softmax" else r.uniform(0, 1, n, k)
    return params, r.normal(n, sizes[0]), Y, activation, output, decay


QUESTION = Question(
    optimisers.penalised_loss,
    Check(
        "one layer and two",
        batch,
        [dict(sizes=s, n=5, activation="tanh", output="linear") for s in ORDINARY],
        points=3,
    ),
    Check(
        "other activations and outputs",
        batch,
        [
            dict(sizes=(2, 4, 3), n=5, activation="sigmoid", output="softmax"),
            dict(sizes=(2, 4, 3), n=5, activation="relu", output="sigmoid"),
        ],
        hint="Pass activation and output on to network_loss.",
    ),
    Check(
        "size 1, square and deep",
        batch,
        [dict(sizes=s, n=s[0], activation="tanh", output="linear") for s in AWKWARD],
    ),
    Check(
        "no decay",
        batch,
        [dict(sizes=(2, 4, 3), n=5, activation="tanh", output="linear", decay=0.0)],
    ),
    gradient=Gradient(lambda *args: optimisers.penalised_loss(*args)[0], at=1),
    returns=("J", "dW# db#"),
)


# Known mistakes


@mistake("penalised_loss")
def penalty_not_in_gradient(params, X, Y, activation, output, decay):
    """J has the penalty but the gradient does not, so training would never shrink a weight."""
    data = network_loss(params, X, Y, activation, output)
    return data[0] + l2_penalty(params, decay), data[1]


@mistake("penalised_loss")
def penalty_not_in_loss(params, X, Y, activation, output, decay):
    """The gradient has the penalty but J does not. The two must describe one function."""
    value, grads = right(params, X, Y, activation, output, decay)
    return value - l2_penalty(params, decay), grads


@mistake("penalised_loss")
def lists_joined(params, X, Y, activation, output, decay):
    """The list of gradients is too long. On lists, + joins: add the arrays pair by pair."""
    value, grads = network_loss(params, X, Y, activation, output)
    return value + l2_penalty(params, decay), grads + l2_penalty_grad(params, decay)


@mistake("penalised_loss")
def penalty_averaged(params, X, Y, activation, output, decay):
    """The penalty shrinks as the batch grows. It is added once, after the average."""
    return right(params, X, Y, activation, output, decay / len(X))
