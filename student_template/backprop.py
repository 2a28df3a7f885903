"""Backpropagation through a network of any depth.

`params` is the flat list [W1, b1, W2, b2, ...], and each W is (outputs, inputs).
Gradients are returned in the same order and shapes. Rows are examples.
"""

import numpy as np

from activations import relu, relu_grad, sigmoid_grad, tanh_grad
from losses import (
    sigmoid_cross_entropy,
    sigmoid_cross_entropy_grad,
    softmax_cross_entropy,
    softmax_cross_entropy_grad,
    squared_error,
    squared_error_grad,
)
from outputs import linear, sigmoid


def init_params(sizes, rng):
    """Make random starting parameters for a network.

    Each weight is drawn from a normal distribution with mean 0 and variance
    2 / (the number of inputs of its layer). Each bias is 0.

    Args:
        sizes: two or more layer sizes: [inputs, hidden..., outputs].
        rng: a numpy.random.Generator, the only source of randomness.

    Returns:
        [W1, b1, W2, b2, ...].

    >>> [p.shape for p in init_params([2, 5, 3], np.random.default_rng(0))]
    [(5, 2), (5,), (3, 5), (3,)]
    """
    # TODO: add a weight matrix and a bias for each pair of neighbouring sizes.
    raise NotImplementedError


def linear_backward(h, W, upstream):
    """Compute the gradients of h, W and b for the layer a = linear(h, W, b).

    dh = dL/dh,  dW = dL/dW,  db = dL/db,  given upstream = dL/da

    Args:
        h: (n, d) the layer's inputs.
        W: (k, d) its weights.
        upstream: (n, k). It already includes any factor 1/n.

    Returns:
        (dh, dW, db), of shapes (n, d), (k, d) and (k,).

    >>> linear_backward(np.array([[2.0]]), np.array([[3.0]]), np.array([[5.0]]))
    (array([[15.]]), array([[10.]]), array([5.]))
    """
    # TODO: apply the chain rule three times. Check the shapes.
    raise NotImplementedError


def forward(params, X, activation):
    """Run the network, and keep what the backward pass will need.

    h_0 = X,  a_l = linear(h_(l-1), W_l, b_l),  h_l = activation(a_l)
    The last layer has no activation.

    Args:
        params: [W1, b1, ..., WL, bL], for any depth L from 1.
        X: (n, d) inputs.
        activation: "sigmoid", "tanh" or "relu".

    Returns:
        (pre, acts): the lists [a_1, ..., a_L] and [h_0, ..., h_(L-1)].

    >>> params = [np.array([[-1.0]]), np.zeros(1), np.array([[3.0]]), np.ones(1)]
    >>> forward(params, np.array([[2.0]]), "relu")
    ([array([[-2.]]), array([[1.]])], [array([[2.]]), array([[0.]])])
    """
    # TODO: loop over the layers. Store each one's input and pre-activation.
    raise NotImplementedError


def backward(params, pre, acts, upstream, activation):
    """Compute the gradient of every parameter, by backpropagation.

    dL/da_(l-1) = dL/dh_(l-1) * (the activation's derivative at a_(l-1))

    Args:
        params: [W1, b1, ..., WL, bL], for any depth L from 1.
        pre, acts: the two lists that forward returned.
        upstream: (n, k) dL/da_L. It already includes any factor 1/n.
        activation: "sigmoid", "tanh" or "relu".

    Returns:
        [dW1, db1, ..., dWL, dbL].

    >>> params, X = [np.array([[3.0]]), np.zeros(1)], np.array([[2.0]])
    >>> backward(params, [np.array([[6.0]])], [X], np.array([[5.0]]), "relu")
    [array([[10.]]), array([5.])]
    """
    # TODO: loop over the layers from last to first, and apply the chain rule.
    raise NotImplementedError


def network_loss(params, X, Y, activation, output):
    """Compute a network's loss on a batch, and the gradient of every parameter.

    output = "linear":   L = squared_error(a_L, Y)
    output = "softmax":  L = softmax_cross_entropy(a_L, Y)
    output = "sigmoid":  L = sigmoid_cross_entropy(a_L, Y)

    Args:
        params: [W1, b1, ..., WL, bL], for any depth L from 1.
        X: (n, d) inputs.
        Y: (n, k) targets.
        activation: "sigmoid", "tanh" or "relu", for the hidden layers.
        output: "linear", "softmax" or "sigmoid".

    Returns:
        (loss, [dW1, db1, ..., dWL, dbL]).

    >>> params, X = [np.array([[1.0]]), np.zeros(1)], np.array([[3.0]])
    >>> loss, grads = network_loss(params, X, np.ones((1, 1)), "relu", "linear")
    >>> float(loss), grads
    (4.0, [array([[12.]]), array([4.])])
    """
    # TODO: run forward, compute the loss and the gradient of a_L, run backward.
    raise NotImplementedError


def numerical_gradient(f, x, step):
    """Estimate a gradient by central differences.

    G[i] = (f(x with x[i] raised by step) - f(x with x[i] lowered by step))
           / (2 * step)

    Args:
        f: a function from an array shaped like x to one number.
        x: an array of any shape. Do not change it.
        step: how far to move each entry.

    Returns:
        An array of the same shape as x.

    >>> numerical_gradient(lambda x: np.sum(x**3), np.array([1.0, 2.0]), 0.5)
    array([ 3.25, 12.25])
    """
    # TODO: move one entry at a time, up and down. np.ndindex can help.
    raise NotImplementedError
