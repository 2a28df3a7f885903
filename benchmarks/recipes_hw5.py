"""Solutions to read_digits. The CNNs must reach the full bar, and the others must miss both.

Importing this module needs solutions/ on sys.path.
"""

from functools import partial

import numpy as np

from activations import relu
from backprop import forward, init_params, network_loss
from cnn import cnn_loss
from fast_convolution import fast_conv_forward
from losses import one_hot
from optimize import gradient_descent
from pooling import max_pool


def cnn(filters, side, lr, epochs, batch_size, pool=None):
    """By default, one pooling window covers a whole channel."""

    def read(X, y, X_new, rng):
        width = X.shape[2] - side + 1
        size = pool or width
        W1, b1 = init_params([side * side, filters], rng)
        last = init_params([filters * (width // size) ** 2, 10], rng)
        start, loss = [W1.reshape(filters, 1, side, side), b1, *last], partial(cnn_loss, pool=size)
        params, _ = gradient_descent(loss, start, X, one_hot(y, 10), lr, epochs, batch_size, rng)
        pooled = max_pool(relu(fast_conv_forward(X_new, *params[:2], 1, 0)), size, size)
        return pooled.reshape(len(X_new), -1) @ params[2].T + params[3]

    return read


def dense(hidden, lr, epochs):
    def read(X, y, X_new, rng):
        X, X_new = X.reshape(len(X), -1), X_new.reshape(len(X_new), -1)
        start = init_params([X.shape[1], *hidden, 10], rng)
        loss = partial(network_loss, activation="relu", output="softmax")
        params, _ = gradient_descent(loss, start, X, one_hot(y, 10), lr, epochs, 64, rng)
        return forward(params, X_new, "relu")[0][-1]

    return read


def neighbours(count):
    def read(X, y, X_new, rng):
        X, X_new = X.reshape(len(X), -1), X_new.reshape(len(X_new), -1)
        nearest = (np.sum(X**2, axis=1) - 2 * X_new @ X.T).argsort(axis=1)[:, :count]
        votes = 1 - 0.01 * np.arange(count)  # The nearer neighbour wins a tie.
        return votes @ np.eye(10)[y[nearest]]

    return read


RECIPES = {
    "read_digits": {
        "16 filters of 5x5, lr 0.1, 30 epochs, batch 16": cnn(16, 5, 0.1, 30, 16),
        "32 filters of 5x5, lr 0.2, 20 epochs, batch 32": cnn(32, 5, 0.2, 20, 32),
        "16 filters of 7x7, lr 0.1, 20 epochs, batch 16": cnn(16, 7, 0.1, 20, 16),
        "24 filters of 6x6, lr 0.05, 15 epochs, batch 8": cnn(24, 6, 0.05, 15, 8),
        "32 filters of 4x4, lr 0.2, 30 epochs, batch 16": cnn(32, 4, 0.2, 30, 16),
        "must miss: dense 256-1024-10": dense([1024], 0.3, 30),
        "must miss: dense 256-256-256-10": dense([256, 256], 0.2, 30),
        "must miss: nearest neighbour": neighbours(1),
        "must miss: 5 nearest neighbours": neighbours(5),
    }
}
