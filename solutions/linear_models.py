"""Linear models: regression, logistic regression and softmax regression.

Rows are examples: n examples, d inputs, k outputs. `params` is [W, b], where
W is (k, d) and b is (k,).
"""

import numpy as np

from losses import (
    sigmoid_cross_entropy,
    sigmoid_cross_entropy_grad,
    softmax_cross_entropy,
    softmax_cross_entropy_grad,
    squared_error,
    squared_error_grad,
)
from optimize import gradient_descent
from outputs import linear


def classify(X, w, b):
    """Label each example by its side of a hyperplane.

    label = 1 if w . x + b > 0, else 0

    Args:
        X: (n, d) inputs.
        w: (d,) weights.
        b: the bias, a float.

    Returns:
        (n,) zeros and ones. A score of exactly 0 gives 0.

    >>> classify(np.array([[3.0], [1.0], [0.0]]), np.array([2.0]), -2.0)
    array([1, 0, 0])
    """
    # TODO: compute the score of every row, and compare it with 0.
    # BEGIN SOLUTION
    return (X @ w + b > 0).astype(int)
    # END SOLUTION


def signed_distance(X, w, b):
    """Compute each example's signed distance from the hyperplane.

    distance = (w . x + b) / ||w||

    Args:
        X: (n, d) inputs.
        w: (d,) weights, not all 0.
        b: the bias, a float.

    Returns:
        (n,) distances, positive on the side that w points to.

    >>> signed_distance(np.array([[0.0, 0.0]]), np.array([3.0, 4.0]), -10.0)
    array([-2.])
    """
    # TODO: compute the score of every row, and turn it into a distance.
    # BEGIN SOLUTION
    return (X @ w + b) / np.linalg.norm(w)
    # END SOLUTION


def accuracy(scores, labels):
    """Compute the fraction of examples whose label has the largest score.

    accuracy = (number of correct predictions) / n

    Args:
        scores: (n, k) scores or probabilities. Each row has one largest score.
        labels: (n,) integers from 0 to k - 1.

    Returns:
        One number from 0 to 1.

    >>> float(accuracy(np.array([[2.0, 1.0], [5.0, 3.0]]), np.array([0, 1])))
    0.5
    """
    # TODO: find each row's predicted class, and count the matches.
    # BEGIN SOLUTION
    return np.mean(scores.argmax(axis=1) == labels)
    # END SOLUTION


def linear_regression_loss(params, X, Y):
    """Compute the squared error of a linear model, and its gradients.

    L = squared_error(linear(X, W, b), Y)

    Args:
        params: [W, b], of shapes (k, d) and (k,).
        X: (n, d) inputs.
        Y: (n, k) targets.

    Returns:
        (loss, [dW, db]), with dW and db shaped like W and b.

    >>> params = [np.array([[1.0]]), np.array([0.0])]
    >>> loss, grads = linear_regression_loss(params, np.array([[3.0]]), np.ones((1, 1)))
    >>> float(loss), grads
    (4.0, [array([[12.]]), array([4.])])
    """
    # TODO: find the gradient of the scores, then those of W and b.
    # BEGIN SOLUTION
    scores = linear(X, *params)
    slope = squared_error_grad(scores, Y)
    return squared_error(scores, Y), [slope.T @ X, slope.sum(axis=0)]
    # END SOLUTION


def logistic_regression_loss(params, X, Y):
    """Compute the loss of a two-class linear model, and its gradients.

    L = sigmoid_cross_entropy(linear(X, W, b), Y)

    Args:
        params: [W, b], of shapes (1, d) and (1,).
        X: (n, d) inputs.
        Y: (n, 1) targets, each from 0 to 1.

    Returns:
        (loss, [dW, db]), with dW and db shaped like W and b.

    >>> params, X = [np.zeros((1, 1)), np.zeros(1)], np.array([[3.0]])
    >>> loss, grads = logistic_regression_loss(params, X, np.array([[1.0]]))
    >>> round(float(loss), 4), grads
    (0.6931, [array([[-1.5]]), array([-0.5])])
    """
    # TODO: find the gradient of the logits, then those of W and b.
    # BEGIN SOLUTION
    logits = linear(X, *params)
    slope = sigmoid_cross_entropy_grad(logits, Y)
    return sigmoid_cross_entropy(logits, Y), [slope.T @ X, slope.sum(axis=0)]
    # END SOLUTION


def softmax_regression_loss(params, X, Y):
    """Compute the loss of a k-class linear model, and its gradients.

    L = softmax_cross_entropy(linear(X, W, b), Y)

    Args:
        params: [W, b], of shapes (k, d) and (k,).
        X: (n, d) inputs.
        Y: (n, k) target probabilities, one-hot or soft.

    Returns:
        (loss, [dW, db]), with dW and db shaped like W and b.

    >>> params, X = [np.zeros((2, 1)), np.zeros(2)], np.array([[3.0]])
    >>> loss, (dW, db) = softmax_regression_loss(params, X, np.array([[0.0, 1.0]]))
    >>> round(float(loss), 4), dW.tolist(), db.tolist()
    (0.6931, [[1.5], [-1.5]], [0.5, -0.5])
    """
    # TODO: find the gradient of the logits, then those of W and b.
    # BEGIN SOLUTION
    logits = linear(X, *params)
    slope = softmax_cross_entropy_grad(logits, Y)
    return softmax_cross_entropy(logits, Y), [slope.T @ X, slope.sum(axis=0)]
    # END SOLUTION


def train_regression(X, Y, rng):
    """Fit a linear model that predicts three measurements of a penguin.

    The model is scored by R^2 on penguins that your code never sees. Columns
    come in a different order for each student.

    Args:
        X: (n, d) mass, sex and species, already scaled.
        Y: (n, 3) measurements, already scaled.
        rng: the random generator.

    Returns:
        [W, b], of shapes (3, d) and (3,).
    """
    # TODO: choose starting params, lr, epochs and batch_size. Then train.
    # BEGIN SOLUTION
    start = [np.zeros((Y.shape[1], X.shape[1])), np.zeros(Y.shape[1])]
    return gradient_descent(linear_regression_loss, start, X, Y, 0.3, 20, len(X), rng)[0]
    # END SOLUTION


def train_logistic(X, Y, rng):
    """Fit a logistic regression that predicts a penguin's sex.

    The model is scored by accuracy on penguins that your code never sees.
    Columns and classes come in a different order for each student.

    Args:
        X: (n, 4) measurements, already scaled.
        Y: (n, 1) zeros and ones.
        rng: the random generator.

    Returns:
        [W, b], of shapes (1, 4) and (1,).
    """
    # TODO: choose starting params, lr, epochs and batch_size. Then train.
    # BEGIN SOLUTION
    start = [np.zeros((1, X.shape[1])), np.zeros(1)]
    return gradient_descent(logistic_regression_loss, start, X, Y, 2.0, 30, len(X), rng)[0]
    # END SOLUTION


def train_softmax(X, Y, rng):
    """Fit a softmax regression that classifies 8x8 handwritten digits.

    The model is scored by accuracy on digits that your code never sees.
    Pixels and classes come in a different order for each student.

    Args:
        X: (n, 64) pixels from 0 to 1.
        Y: (n, 10) one-hot targets.
        rng: the random generator.

    Returns:
        [W, b], of shapes (10, 64) and (10,).
    """
    # TODO: choose starting params, lr, epochs and batch_size. Then train.
    # BEGIN SOLUTION
    start = [np.zeros((Y.shape[1], X.shape[1])), np.zeros(Y.shape[1])]
    return gradient_descent(softmax_regression_loss, start, X, Y, 1.0, 8, 64, rng)[0]
    # END SOLUTION
