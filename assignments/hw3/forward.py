"""How forward is marked."""

import numpy as np

import backprop
from activations import relu
from gradkit.authoring import Question, mistake, right, unusual
from outputs import linear, sigmoid
from shared import activate, depth_checks, network, with_biases


def forward_inputs(r, n, widths, activation, scale=1):
    return *network(r, n, widths, activation, scale)[:2], activation


QUESTION = Question(
    backprop.forward,
    *depth_checks(forward_inputs, [1e-3], [20], [3e3]),
    returns=("pre", "acts"),
)


# Known mistakes


@mistake("forward")
def output_activated(params, X, activation):
    """The last entry of pre equals the activation of the right scores. The last layer has no
    activation, because the loss applies its own output function."""
    pre, acts = right(params, X, activation)
    return [*pre[:-1], activate(activation, pre[-1])], acts


@mistake("forward", squashed=[False, True])
def extra_act(params, X, activation, *, squashed):
    """acts has one entry too many. It holds the input of each layer, so it does not include the
    output of the last layer."""
    pre, acts = right(params, X, activation)
    return pre, [*acts, activate(activation, pre[-1]) if squashed else pre[-1]]


@mistake("forward", last=["", "raw", "squashed"])
def input_missing(params, X, activation, *, last):
    """acts does not start with X. It holds the input of each layer, and X is the input of the first
    layer."""
    pre, acts = right(params, X, activation)
    ends = {"": [], "raw": pre[-1:], "squashed": [activate(activation, pre[-1])]}
    return pre, acts[1:] + ends[last]


@mistake("forward")
def lists_swapped(params, X, activation):
    """The two lists are swapped. The pre-activations come first."""
    return right(params, X, activation)[::-1]


@mistake("forward")
def pre_activated(params, X, activation):
    """For the hidden layers, pre holds the values after the activation. It must hold the values
    before the activation, because the backward pass needs them."""
    pre, acts = right(params, X, activation)
    return acts[1:] + pre[-1:], acts


@mistake("forward", noted=[False, True])
def no_activation(params, X, activation, *, noted):
    """Your pre-activations are those of a network with no activation. The input of each later layer
    is the activation of the previous layer's scores."""
    pre = []
    for W, b in zip(params[::2], params[1::2]):
        pre.append(linear(pre[-1] if pre else X, W, b))
    return pre, [X, *(activate(activation, a) if noted else a for a in pre[:-1])]


@mistake("forward")
def input_activated(params, X, activation):
    """Your results are those for the activation of X in place of X. The first layer takes the data
    unchanged."""
    return right(params, activate(activation, X), activation)


@mistake("forward")
def no_biases(params, X, activation):
    """Your results are those of a network whose biases are 0. Biases start at 0, but training
    changes them. Each layer adds its own."""
    return right(with_biases(params, np.zeros_like), X, activation)


@mistake("forward", always=["relu", "sigmoid", "tanh"])
def one_activation(params, X, activation, *, always):
    """For at least one value of `activation`, your results are those of a different activation.
    That argument chooses one of three functions."""
    return right(params, X, always)


@mistake("forward")
def two_layers_only(params, X, activation):
    """Python could not unpack some values, because their number did not match the number of names.
    Note that a network may have any number of layers from 1, and params has two arrays for each."""
    W1, b1, W2, b2 = params
    return right([W1, b1, W2, b2], X, activation)


# Unusual right answers


@unusual("forward")
def textbook(params, X, activation):
    pre, acts, depth = [], [X.copy()], len(params) // 2
    for layer in range(depth):
        a = np.dot(acts[layer], params[2 * layer].T) + params[2 * layer + 1]
        pre.append(a)
        if layer == depth - 1:
            break
        if activation == "sigmoid":
            acts.append(1 / (1 + np.exp(-a)))
        else:
            acts.append(np.tanh(a) if activation == "tanh" else np.maximum(0, a))
    return pre, acts


@unusual("forward")
def last_act_dropped(params, X, activation):
    activate = {"sigmoid": sigmoid, "tanh": lambda a: 2 * sigmoid(2 * a) - 1, "relu": relu}
    pre, acts, rest = (), (X,), list(params)
    while rest:
        pre += ((rest.pop(0) @ acts[-1].T).T + rest.pop(0),)
        acts += (activate[activation](pre[-1]),)
    return [pre, acts[:-1]]
