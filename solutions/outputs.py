"""Output functions: from a network's last hidden layer to its prediction.

Rows are examples: n examples, d inputs, k outputs.
"""

import numpy as np


def linear(h, W, b):
    """Compute the scores of one linear layer for every example.

    For one example:  a = W h + b

    Args:
        h: (n, d) inputs.
        W: (k, d) weights, one row for each output.
        b: (k,) biases.

    Returns:
        (n, k) scores.

    >>> linear(np.array([[1.0, 2.0]]), np.array([[3.0, 4.0]]), np.array([0.5]))
    array([[11.5]])
    """
    # TODO: apply the formula to every row of h. Check the shapes.
    # BEGIN SOLUTION
    return h @ W.T + b
    # END SOLUTION


def sigmoid(a):
    """Map every entry to a number between 0 and 1.

    sigmoid(a) = 1 / (1 + e^(-a))

    Args:
        a: logits of any shape and any finite size. An overflow warning is
            allowed if the values are right.

    Returns:
        An array of the same shape as a.

    >>> sigmoid(np.array([0.0, 2.0])).round(4)
    array([0.5   , 0.8808])
    """
    # TODO: apply the formula to every entry of a.
    # BEGIN SOLUTION
    return np.exp(-np.logaddexp(0, -a))
    # END SOLUTION


def softmax(a):
    """Turn each row of logits into a probability distribution.

    For one row:  softmax(a)_i = e^(a_i) / sum_j e^(a_j)

    Args:
        a: (n, k) logits of any finite size.

    Returns:
        (n, k) probabilities. Each row sums to 1.

    >>> softmax(np.array([[0.0, 1.0], [1000.0, 1000.0]])).round(4)
    array([[0.2689, 0.7311],
           [0.5   , 0.5   ]])
    """
    # TODO: normalise each row separately. Do not let e^a overflow.
    # BEGIN SOLUTION
    powers = np.exp(a - a.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)
    # END SOLUTION


def log_softmax(a):
    """Compute the natural logarithm of the softmax of each row.

    For one row:  log_softmax(a)_i = a_i - ln(sum_j e^(a_j))

    Args:
        a: (n, k) logits of any finite size.

    Returns:
        (n, k) log-probabilities, all finite, with no epsilon and no clipping.

    >>> log_softmax(np.array([[0.0, -1000.0]]))
    array([[    0., -1000.]])
    """
    # TODO: be exact even if e^a overflows or a probability rounds to 0.
    # BEGIN SOLUTION
    shifted = a - a.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))
    # END SOLUTION
