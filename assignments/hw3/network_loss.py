"""How network_loss is marked."""

from itertools import product

import numpy as np

import backprop
from backprop import backward, forward
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from losses import cross_entropy, squared_error_grad
from outputs import log_softmax, sigmoid, softmax
from shared import ACTIVATIONS, FOUR, MAGNITUDES, NARROW, ONE, SIZE_1, THREE, TIES, TWO, network

OUTPUTS = ["linear", "softmax", "sigmoid"]


def loss_inputs(r, n, widths, activation, output, scale=1):
    k, hard = widths[-1], len(widths) % 2  # Every other depth has soft targets.
    if output == "softmax":
        Y = r.one_hot(n, k) if hard else r.probabilities(n, k)
    else:
        Y = r.normal(n, k) if output == "linear" else r.uniform(0, 1, n, k).round(0 if hard else 2)
    return *network(r, n, widths, activation, scale)[:2], Y, activation, output


def output_check(output):
    over = product([6], [ONE, TWO, THREE, FOUR], ACTIVATIONS, [output])
    return Check(f"{output} output", loss_inputs, [*over], points=2)


QUESTION = Question(
    backprop.network_loss,
    *map(output_check, OUTPUTS),
    Check(
        SIZE_1,
        loss_inputs,
        [
            *[(n, w, "tanh", out) for (n, w), out in product(NARROW, ["linear", "softmax"])],
            *[(3, (2, 3, 1), "relu", "sigmoid"), (1, (1, 1), "relu", "linear")],
        ],
    ),
    Check(
        MAGNITUDES,
        loss_inputs,
        [*product([8], [ONE, TWO], ["relu"], ["softmax", "sigmoid"], [30, 3e3])]
        + [(5, TWO, a, "linear", scale) for a, scale in zip(ACTIVATIONS, (3e3, 1e-3, 3e3))],
        points=2,
        hint="Scores may have any finite size, and the results must be exact.",
    ),
    Check(
        TIES,
        loss_inputs,
        [
            dict(n=5, widths=TWO, activation="relu", output="softmax"),
            dict(n=5, widths=TWO, activation="tanh", output="linear"),
        ],
        ties=True,
    ),
    ByFormula(loss_inputs, [(3, TWO, *pair) for pair in zip(ACTIVATIONS, OUTPUTS)]),
    gradient=Gradient(lambda *args: backprop.network_loss(*args)[0], at=1),
    returns=("loss", "dW# db#"),
)


# Known mistakes


def predict(output, a):
    return {"linear": np.copy, "softmax": softmax, "sigmoid": sigmoid}[output](a)


@mistake("network_loss", outputs=["softmax", "softmax sigmoid"])
def squashed_twice(params, X, Y, activation, output, *, outputs):
    """Your loss is the one for probabilities in place of logits: one softmax or sigmoid too many.
    The cross-entropy losses of hw1 take the last layer's scores directly."""
    pre, acts = forward(params, X, activation)
    p = predict(output, pre[-1]) if output in outputs else pre[-1]
    loss, _ = right([np.eye(p.shape[1]), np.zeros(p.shape[1])], p, Y, activation, output)
    upstream = (predict(output, p) - Y) * (1 + (output == "linear")) / len(X)
    return loss, backward(params, pre, acts, upstream, activation)


@mistake("network_loss")
def averaged_twice(params, X, Y, activation, output):
    """Your gradients are n times too small. The `_grad` functions of hw1 already include the factor
    1/n."""
    loss, grads = right(params, X, Y, activation, output)
    return loss, [grad / len(X) for grad in grads]


@mistake("network_loss", two=[True, False])
def gradients_summed(params, X, Y, activation, output, *, two):
    """Your gradients lack at least the factor 1/n of the mean. The `_grad` functions of hw1 include
    every factor of their losses."""
    loss, grads = right(params, X, Y, activation, output)
    return loss, [grad * len(X) / (1 if two or output != "linear" else 2) for grad in grads]


@mistake("network_loss")
def two_lost(params, X, Y, activation, output):
    """For the linear output, the gradients are half of the right ones. The gradient of the squared
    error has a factor of 2. Those of the cross-entropies do not."""
    loss, grads = right(params, X, Y, activation, output)
    return loss, [grad / (1 + (output == "linear")) for grad in grads]


@mistake("network_loss")
def gradients_flipped(*args):
    """The gradients have the wrong sign. A gradient points in the direction in which the loss
    grows. For the scores, it is positive where the prediction is above the target."""
    loss, grads = right(*args)
    return loss, [-grad for grad in grads]


@mistake("network_loss", sigmoid_as=["softmax", "linear"])
def sigmoid_not_handled(params, X, Y, activation, output, *, sigmoid_as):
    """For the sigmoid output, your results are those of a different output. Each of the three
    outputs has its own loss."""
    return right(params, X, Y, activation, sigmoid_as if output == "sigmoid" else output)


@mistake("network_loss", always=["linear", "softmax"])
def one_loss(params, X, Y, activation, output, *, always):
    """For at least one value of `output`, your results are those of a different output. Each of the
    three outputs has its own loss."""
    return right(params, X, Y, activation, always)


@mistake("network_loss")
def one_gradient(params, X, Y, activation, output):
    """Your gradients are those of the squared error, even for a cross-entropy loss. Each loss has
    its own gradient."""
    pre, acts = forward(params, X, activation)
    grads = backward(params, pre, acts, squared_error_grad(pre[-1], Y), activation)
    return right(params, X, Y, activation, output)[0], grads


@mistake("network_loss", always=["relu", "sigmoid", "tanh"])
def activation_ignored(params, X, Y, activation, output, *, always):
    """For at least one value of `activation`, your results are those of a different activation. The
    forward and the backward pass must both use the one that is given."""
    return right(params, X, Y, always, output)


@mistake("network_loss", eps=[0, 1e-9, 1e-12, 1e-15])
def through_probabilities(params, X, Y, activation, output, *, eps):
    """For the softmax output, large scores give a loss that is too small or infinite. A tiny
    probability rounds to 0. The loss of hw1 that takes logits is exact at any size."""
    loss, grads = right(params, X, Y, activation, output)
    if output == "softmax":
        loss = cross_entropy(softmax(forward(params, X, activation)[0][-1]) + eps, Y)
    return loss, grads


# Unusual right answers


@unusual("network_loss")
def written_out(params, X, Y, activation, output):
    pre, acts = forward(params, X, activation)
    a = pre[-1]
    if output == "linear":
        terms, delta = (a - Y) ** 2, 2 * (a - Y)
    elif output == "softmax":
        terms, delta = -Y * log_softmax(a), softmax(a) - Y
    else:
        terms, delta = np.logaddexp(0, a) - Y * a, sigmoid(a) - Y
    grads = backward(params, pre, acts, delta, activation)
    return float(terms.sum(axis=1).mean()), [grad / len(X) for grad in grads]


@unusual("network_loss")
def example_by_example(params, X, Y, activation, output):
    losses, grads = zip(
        *(right(params, x[None], y[None], activation, output) for x, y in zip(X, Y))
    )
    return [np.mean(losses), tuple(np.mean(each, axis=0) for each in zip(*grads))]
