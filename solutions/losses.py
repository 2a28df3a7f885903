"""Losses and their gradients.

Rows are examples: n examples, k outputs. Every loss is a sum over the outputs
and a mean over the examples, with no factor of 1/2. Logarithms are natural.
"""

import numpy as np

from outputs import log_softmax, sigmoid, softmax


def one_hot(labels, k):
    """Turn each label into a row of zeros with a single 1.

    Y[i, j] = 1 if labels[i] == j, else 0

    Args:
        labels: (n,) integers from 0 to k - 1. Some classes may not occur.
        k: the number of classes.

    Returns:
        (n, k) zeros and ones.

    >>> one_hot(np.array([1, 0]), 3)
    array([[0., 1., 0.],
           [1., 0., 0.]])
    """
    # TODO: make one row for each label, with a single 1 in it.
    # BEGIN SOLUTION
    return np.eye(k)[labels]
    # END SOLUTION


def squared_error(y_hat, y):
    """Compute the mean squared distance between prediction and target.

    L = (1/n) * sum_i sum_j (y_hat_ij - y_ij)^2

    Args:
        y_hat: (n, k) predictions.
        y: (n, k) targets.

    Returns:
        One number.

    >>> float(squared_error(np.array([[1.0, 2.0]]), np.array([[0.0, 4.0]])))
    5.0
    """
    # TODO: take the sum over the outputs, and the mean over the examples.
    # BEGIN SOLUTION
    return np.sum((y_hat - y) ** 2) / len(y)
    # END SOLUTION


def squared_error_grad(y_hat, y):
    """Compute the gradient of squared_error with respect to y_hat.

    G[i, j] = dL / d y_hat_ij,  where L = squared_error(y_hat, y)

    Args:
        y_hat: (n, k) predictions.
        y: (n, k) targets.

    Returns:
        (n, k) gradient.

    >>> squared_error_grad(np.array([[1.0, 2.0]]), np.array([[0.0, 4.0]]))
    array([[ 2., -4.]])
    """
    # TODO: differentiate the whole loss, including its factor 1/n.
    # BEGIN SOLUTION
    return 2 * (y_hat - y) / len(y)
    # END SOLUTION


def cross_entropy(y_hat, y):
    """Compute the mean cross-entropy of predicted probabilities.

    L = -(1/n) * sum_i sum_j y_ij * ln(y_hat_ij),  where 0 * ln(0) counts as 0

    Args:
        y_hat: (n, k) predicted probabilities. They may be 0 where y is 0.
            An epsilon or a clip of at most 1e-8 in the logarithm is allowed.
        y: (n, k) target probabilities, one-hot or soft.

    Returns:
        One number.

    >>> y_hat, y = np.array([[0.5, 0.5, 0.0]]), np.array([[1.0, 0.0, 0.0]])
    >>> round(float(cross_entropy(y_hat, y)), 4)
    0.6931
    """
    # TODO: apply the formula so that a perfect prediction gives 0, not NaN.
    # BEGIN SOLUTION
    possible = y > 0
    return -np.sum(y[possible] * np.log(y_hat[possible])) / len(y)
    # END SOLUTION


def softmax_cross_entropy(a, y):
    """Compute the cross-entropy of softmax(a), directly from the logits.

    L = -(1/n) * sum_i sum_j y_ij * ln(softmax(a)_ij)

    Args:
        a: (n, k) logits of any finite size.
        y: (n, k) target probabilities, one-hot or soft.

    Returns:
        One number. It is exact: use no epsilon and no clipping.

    >>> a, y = np.array([[0.0, -1000.0]]), np.array([[0.0, 1.0]])
    >>> float(softmax_cross_entropy(a, y))
    1000.0
    """
    # TODO: compute the loss without taking the logarithm of a probability.
    # BEGIN SOLUTION
    return -np.sum(y * log_softmax(a)) / len(y)
    # END SOLUTION


def softmax_cross_entropy_grad(a, y):
    """Compute the gradient of softmax_cross_entropy with respect to a.

    G[i, j] = dL / d a_ij,  where L = softmax_cross_entropy(a, y)

    Args:
        a: (n, k) logits of any finite size.
        y: (n, k) target probabilities, one-hot or soft.

    Returns:
        (n, k) gradient.

    >>> softmax_cross_entropy_grad(np.zeros((1, 2)), np.array([[0.0, 1.0]]))
    array([[ 0.5, -0.5]])
    """
    # TODO: compare prediction with target. Remember the factor 1/n.
    # BEGIN SOLUTION
    return (softmax(a) - y) / len(y)
    # END SOLUTION


def sigmoid_cross_entropy(a, y):
    """Compute the two-class cross-entropy of sigmoid(a), from the logits.

    L = -(1/n) * sum_i sum_j [y_ij * ln(p_ij) + (1 - y_ij) * ln(1 - p_ij)]
    where p = sigmoid(a). Each entry is a separate yes-or-no problem.

    Args:
        a: (n, k) logits of any finite size.
        y: (n, k) targets, each anywhere from 0 to 1.

    Returns:
        One number. It is exact: use no epsilon and no clipping.

    >>> float(sigmoid_cross_entropy(np.array([[1000.0]]), np.array([[0.0]])))
    1000.0
    """
    # TODO: rewrite both logarithms so that they use a, not p.
    # BEGIN SOLUTION
    log_yes, log_no = -np.logaddexp(0, -a), -np.logaddexp(0, a)
    return -np.sum(y * log_yes + (1 - y) * log_no) / len(y)
    # END SOLUTION


def sigmoid_cross_entropy_grad(a, y):
    """Compute the gradient of sigmoid_cross_entropy with respect to a.

    G[i, j] = dL / d a_ij,  where L = sigmoid_cross_entropy(a, y)

    Args:
        a: (n, k) logits of any finite size.
        y: (n, k) targets, each anywhere from 0 to 1.

    Returns:
        (n, k) gradient.

    >>> sigmoid_cross_entropy_grad(np.zeros((1, 2)), np.array([[0.0, 1.0]]))
    array([[ 0.5, -0.5]])
    """
    # TODO: compare prediction with target. Remember the factor 1/n.
    # BEGIN SOLUTION
    return (sigmoid(a) - y) / len(y)
    # END SOLUTION
