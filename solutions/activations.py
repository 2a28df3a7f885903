"""Activation functions and their derivatives.

`a` is always the pre-activation: the value before the function is applied.
"""

import numpy as np

from outputs import sigmoid, softmax


def relu(a):
    """Keep the positive entries, and set the others to 0.

    relu(a) = max(0, a)

    Args:
        a: pre-activations of any shape.

    Returns:
        An array of the same shape as a.

    >>> relu(np.array([-2.0, 3.0]))
    array([0., 3.])
    """
    # TODO: apply the formula to every entry, and do not change a itself.
    # BEGIN SOLUTION
    return np.maximum(a, 0)
    # END SOLUTION


def relu_grad(a):
    """Compute the derivative of relu at every entry.

    result = d relu(a) / da. It is undefined at exactly 0, and not checked.

    Args:
        a: pre-activations of any shape.

    Returns:
        An array of the same shape as a.

    >>> relu_grad(np.array([-2.0, 3.0]))
    array([0., 1.])
    """
    # TODO: give the derivative for negative and for positive entries.
    # BEGIN SOLUTION
    return np.where(a > 0, 1.0, 0.0)
    # END SOLUTION


def sigmoid_grad(a):
    """Compute the derivative of the sigmoid at every entry.

    result = d sigmoid(a) / da

    Args:
        a: pre-activations of any shape and any finite size.

    Returns:
        An array of the same shape as a.

    >>> sigmoid_grad(np.array([0.0, -1000.0]))
    array([0.25, 0.  ])
    """
    # TODO: write the derivative in terms of sigmoid(a).
    # BEGIN SOLUTION
    squashed = sigmoid(a)
    return squashed * (1 - squashed)
    # END SOLUTION


def tanh_grad(a):
    """Compute the derivative of tanh at every entry.

    result = d tanh(a) / da

    Args:
        a: pre-activations of any shape and any finite size.

    Returns:
        An array of the same shape as a.

    >>> tanh_grad(np.array([0.0, 1.0])).round(4)
    array([1.  , 0.42])
    """
    # TODO: write the derivative in terms of np.tanh(a).
    # BEGIN SOLUTION
    return 1 - np.tanh(a) ** 2
    # END SOLUTION


def softmax_backward(a, upstream):
    """Turn the gradient of the softmax's output into the gradient of its input.

    For one row, with p = softmax(a):  dL/da_j = sum_i upstream_i * dp_i/da_j

    Args:
        a: (n, k) logits of any finite size.
        upstream: (n, k) the gradient of any loss with respect to softmax(a).

    Returns:
        (n, k) the gradient of that loss with respect to a.

    >>> softmax_backward(np.zeros((1, 2)), np.array([[3.0, 1.0]]))
    array([[ 0.5, -0.5]])
    """
    # TODO: each logit affects every probability in its row. Include them all.
    # BEGIN SOLUTION
    probs = softmax(a)
    return probs * (upstream - np.sum(upstream * probs, axis=1, keepdims=True))
    # END SOLUTION
