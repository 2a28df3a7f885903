"""How backward is marked."""

import numpy as np

import backprop
from activations import relu_grad, sigmoid_grad, tanh_grad
from backprop import forward, linear_backward
from gradkit.authoring import ByFormula, Gradient, Question, mistake, right, unusual
from shared import ACTIVATIONS, TWO, depth_checks, network, with_biases


def backward_inputs(r, n, widths, activation, scale=1, upstream=1):
    params, _, pre, acts = network(r, n, widths, activation, scale)
    return params, pre, acts, r.normal(n, widths[-1], scale=upstream), activation


QUESTION = Question(
    backprop.backward,
    *depth_checks(backward_inputs, [1e-3, 1e-2], [8, 1], [3e3, 1], [1, 1e4]),
    ByFormula(
        backward_inputs,
        [dict(n=3, widths=TWO, activation=a, scale=1, upstream=1e8) for a in ACTIVATIONS],
    ),
    gradient=Gradient(
        lambda params, pre, acts, upstream, activation: np.sum(
            upstream * backprop.forward(params, acts[0], activation)[0][-1]
        )
    ),
    returns="dW# db#",
)


# Known mistakes


def slope(activation, a):
    return {"sigmoid": sigmoid_grad, "tanh": tanh_grad, "relu": relu_grad}[activation](a)


def walk_back(params, acts, upstream, hand_down):
    """Backpropagation, where hand_down(layer, upstream, dh) gives the next upstream gradient."""
    grads = []
    for layer in reversed(range(len(acts))):
        dh, dW, db = linear_backward(acts[layer], params[2 * layer], upstream)
        grads = [dW, db, *grads]
        upstream = hand_down(layer, upstream, dh) if layer else None
    return grads


@mistake("backward")
def slope_left_out(params, pre, acts, upstream, activation):
    """Your gradients match a backward pass with no derivative of the activation. Between two
    layers, the chain rule multiplies the gradient by that derivative."""
    return walk_back(params, acts, upstream, lambda layer, _, dh: dh)


@mistake("backward")
def slope_of_activation(params, pre, acts, upstream, activation):
    """Your gradients match the activation's derivative at its output h, not at its input a. The
    `_grad` functions take the pre-activation."""
    return right(params, acts[1:] + pre[-1:], acts, upstream, activation)


@mistake("backward")
def times_the_value(params, pre, acts, upstream, activation):
    """Your gradients match a multiplication by the activation's value. The chain rule needs its
    derivative."""
    return walk_back(params, acts, upstream, lambda layer, _, dh: dh * acts[layer])


@mistake("backward")
def slope_of_gradient(params, pre, acts, upstream, activation):
    """Your gradients match the activation's derivative evaluated at the gradient. The derivative
    must be evaluated at the pre-activation, and then multiplied by the gradient."""
    return walk_back(params, acts, upstream, lambda layer, _, dh: slope(activation, dh))


@mistake("backward")
def slope_of_wrong_layer(params, pre, acts, upstream, activation):
    """Two shapes do not broadcast. The gradient of a layer's input has the shape of the previous
    layer's pre-activation. The derivative must be taken there."""
    return right(params, pre[1:] + pre[-1:], acts, upstream, activation)


@mistake("backward")
def slope_on_output(params, pre, acts, upstream, activation):
    """Your gradients are those of a network with an activation after the last layer. The last layer
    has none: upstream is already the gradient of its scores."""
    return right(params, pre, acts, upstream * slope(activation, pre[-1]), activation)


@mistake("backward", always=["relu", "sigmoid", "tanh"])
def one_slope(params, pre, acts, upstream, activation, *, always):
    """For at least one value of `activation`, your gradients match the derivative of a different
    activation. The derivative must be that of the activation that is given."""
    return right(params, pre, acts, upstream, always)


@mistake("backward")
def weights_skipped(params, pre, acts, upstream, activation):
    """Two shapes do not broadcast. A gradient must go back through a layer's weights first. Then it
    has the shape of the previous layer's pre-activation."""
    return walk_back(
        params, acts, upstream, lambda layer, up, _: up * slope(activation, pre[layer - 1])
    )


@mistake("backward")
def output_for_input(params, pre, acts, upstream, activation):
    """Your dW is the one for each layer's output in place of its input. The gradient of a weight
    depends on the input that the weight multiplies."""
    return right(params, pre, acts[1:] + pre[-1:], upstream, activation)


@mistake("backward")
def pre_for_input(params, pre, acts, upstream, activation):
    """Your dW is the one for the previous layer's pre-activation in place of its activation. The
    weights multiply the values after the activation."""
    return right(params, pre, acts[:1] + pre[:-1], upstream, activation)


@mistake("backward", fill=["", "none", "zeros"])
def stops_early(params, pre, acts, upstream, activation, *, fill):
    """The gradients of the first layer are missing or 0. Every layer needs its gradients. Check
    where your backward pass stops."""
    first = {"": [], "none": [None, None], "zeros": [0 * params[0], 0 * params[1]]}[fill]
    return first + right(params, pre, acts, upstream, activation)[2:]


@mistake("backward")
def last_layer_first(params, pre, acts, upstream, activation):
    """The gradients of the last layer come first. The gradients must be in the same order as
    params."""
    grads = right(params, pre, acts, upstream, activation)
    return [grad for pair in zip(grads[-2::-2], grads[::-2]) for grad in pair]


@mistake("backward")
def biases_first(params, pre, acts, upstream, activation):
    """In each layer, db comes before dW. The order must be that of params. If you reverse a flat
    list, each dW and its db change places too."""
    grads = right(params, pre, acts, upstream, activation)
    return [grad for pair in zip(grads[1::2], grads[::2]) for grad in pair]


@mistake("backward")
def divided_by_examples(params, pre, acts, upstream, activation):
    """Your gradients are n times too small. upstream already includes any factor 1/n."""
    return right(params, pre, acts, upstream / len(upstream), activation)


@mistake("backward")
def biases_averaged(params, pre, acts, upstream, activation):
    """The bias gradients are n times too small. upstream already includes any factor 1/n, so each
    db is a sum over the examples."""
    return with_biases(right(params, pre, acts, upstream, activation), lambda db: db / len(pre[0]))


@mistake("backward")
def biases_scalar(*args):
    """Each bias gradient is a single number. Every unit has its own bias, so the sum is over the
    examples only."""
    return with_biases(right(*args), np.sum)


@mistake("backward")
def dws_transposed(*args):
    """Each dW is the transpose of the right one. It must have the same shape as its W, with one row
    for each output."""
    return [grad.T for grad in right(*args)]


@mistake("backward")
def upstream_unused(params, pre, acts, upstream, activation):
    """Your gradients are those for an upstream of all ones. The backward pass starts from upstream,
    the gradient of the loss with respect to the last layer's scores."""
    return right(params, pre, acts, np.ones_like(upstream), activation)


@mistake("backward")
def depth_fixed(params, pre, acts, upstream, activation):
    """Python could not unpack some values, because their number did not match the number of names.
    Note that a network may have any number of layers from 1, and params has two arrays for each."""
    W1, b1, W2, b2 = params
    return right([W1, b1, W2, b2], pre, acts, upstream, activation)


@mistake("backward", emptied=["pre", "acts", "pre acts"])
def lists_used_up(params, pre, acts, upstream, activation, *, emptied):
    """Your function changes the list `pre` or `acts`. Methods such as pop and reverse change a list
    in place. The caller still needs both lists."""
    grads = right(params, pre, acts, upstream, activation)
    for name in emptied.split():
        {"pre": pre, "acts": acts}[name].pop()
    return grads


# Unusual right answers


@unusual("backward")
def slopes_from_acts(params, pre, acts, upstream, activation):
    grads, delta = [None] * len(params), upstream
    for layer in range(len(acts) - 1, -1, -1):
        h = acts[layer]
        grads[2 * layer], grads[2 * layer + 1] = delta.T @ h, delta.sum(0)
        delta = delta @ params[2 * layer]
        delta *= {"sigmoid": h * (1 - h), "tanh": 1 - h * h, "relu": h > 0}[activation]
    return grads


@unusual("backward")
def recursive(params, pre, acts, upstream, activation):
    slope = {"sigmoid": sigmoid_grad, "tanh": tanh_grad, "relu": relu_grad}[activation]

    def from_layer(layer, delta):
        if layer:
            yield from from_layer(layer - 1, delta @ params[2 * layer] * slope(pre[layer - 1]))
        yield from ((acts[layer].T @ delta).T, np.sum(delta, axis=0))

    return from_layer(len(pre) - 1, upstream)


@unusual("backward")
def forward_again(params, pre, acts, upstream, activation):
    return tuple(right(params, *forward(params, acts[0], activation), upstream, activation))
