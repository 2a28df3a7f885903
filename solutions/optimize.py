"""Gradient descent, in batches of any size.

`rng` is a numpy.random.Generator, and the only source of randomness.
"""

import numpy as np


def minibatches(n, batch_size, rng):
    """Shuffle the row numbers 0..n-1 on every call, and cut them into batches.

    number of batches = ceil(n / batch_size)

    Args:
        n: the number of rows.
        batch_size: the number of rows in a batch. It may be larger than n.
        rng: the random generator.

    Returns:
        A list of integer arrays that together hold every row number once.
        Only the last may be shorter than batch_size.

    >>> [len(rows) for rows in minibatches(5, 2, np.random.default_rng(0))]
    [2, 2, 1]
    """
    # TODO: shuffle with rng, then slice. Keep the short last batch.
    # BEGIN SOLUTION
    order = rng.permutation(n)
    return [order[start : start + batch_size] for start in range(0, n, batch_size)]
    # END SOLUTION


def gradient_descent(loss_fn, params, X, Y, lr, epochs, batch_size, rng):
    """Minimise a loss by gradient descent, with one step for each batch.

    For each batch, update every parameter:  new = old - lr * gradient

    Args:
        loss_fn: loss_fn(params, X_batch, Y_batch) returns (loss, grads).
            grads has the same order and shapes as params.
        params: a list of starting arrays. Do not change the list or its arrays.
        X: (n, d) inputs.
        Y: (n, k) targets.
        lr: the learning rate.
        epochs: the number of passes over the rows. Shuffle again for each pass.
        batch_size: n gives batch descent, and 1 gives stochastic descent.
        rng: the random generator.

    Returns:
        (params, losses): the final parameters, and a list with one loss for
        each step. It is the loss of that step's batch, before the step.

    >>> def bowl(params, X, Y):
    ...     return float(params[0][0] ** 2), [2 * params[0]]
    >>> X, rng = np.zeros((4, 1)), np.random.default_rng(0)
    >>> gradient_descent(bowl, [np.array([4.0])], X, X, 0.25, 1, 2, rng)
    ([array([1.])], [16.0, 4.0])
    """
    # TODO: in each epoch, take one step for each minibatch. Record its loss.
    # BEGIN SOLUTION
    losses = []
    for _ in range(epochs):
        for rows in minibatches(len(X), batch_size, rng):
            loss, grads = loss_fn(params, X[rows], Y[rows])
            params = [value - lr * grad for value, grad in zip(params, grads)]
            losses.append(loss)
    return params, losses
    # END SOLUTION
