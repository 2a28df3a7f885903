"""How train_spirals and train_digits are marked."""

import numpy as np

import public
import training
from activations import relu
from backprop import init_params, network_loss
from gradkit.authoring import Training, mistake, unusual
from optimize import gradient_descent, minibatches

QUESTIONS = [
    Training(training.train_spirals, "spirals", public.network_accuracy, bars=(0.80, 0.95)),
    Training(training.train_digits, "digits", public.network_accuracy, bars=(0.85, 0.94)),
]


# Known mistakes. They run again whenever a student's training fails, so they must be quick.


def one_step(X, Y, lr):
    """A fixed hidden layer, and one step of descent on the last: quick, and not good enough."""
    W = np.random.default_rng(0).normal(size=(32, X.shape[1]))
    h = relu(X @ W.T)
    return [W, np.zeros(32), lr * (Y - Y.mean(axis=0)).T @ h / len(X), np.zeros(Y.shape[1])]


@mistake("train_spirals", "train_digits")
def untrained(X, Y, rng):
    """The parameters must be learned from the X and Y that are passed in. The result must be the
    parameters after training, not the starting ones."""
    return init_params([X.shape[1], 4, Y.shape[1]], rng)


@mistake("train_spirals", "train_digits")
def linear_model(X, Y, rng):
    """The network needs a hidden layer. If it has one, a very large step or bias can make each unit
    always active or always 0."""
    return [np.linalg.lstsq(X, Y, rcond=None)[0].T, np.zeros(Y.shape[1])]


@mistake("train_spirals", "train_digits")
def diverges(X, Y, rng):
    """This can happen when the learning rate is too large, so that each step makes the loss larger.
    Try a smaller rate, and check the sign of the step."""
    return one_step(X, Y, 1e20)


@mistake("train_spirals", "train_digits")
def no_progress(X, Y, rng):
    """If the loss rises or jumps, try a smaller learning rate. If it hardly changes, try a larger
    rate or more hidden units. The weights must start at random values."""
    return one_step(X, Y, -1)


@mistake("train_spirals", "train_digits")
def falls_short(X, Y, rng):
    """If the loss still falls at the end, train longer. If it jumps, lower the learning rate. If it
    stays high, add units. The network is scored with ReLU, so it must be trained with ReLU."""
    start = init_params([X.shape[1], 8, Y.shape[1]], rng)

    def objective(params, X, Y):
        return network_loss(params, X, Y, "relu", "softmax")

    return gradient_descent(objective, start, X, Y, 0.3, 2, 96, rng)[0]


# Unusual right answers


@unusual("train_spirals", "train_digits")
def adam(X, Y, rng):
    params = init_params([X.shape[1], 32, 16, Y.shape[1]], rng)
    means, squares = [0 * p for p in params], [0 * p for p in params]
    batches = [rows for _ in range(60) for rows in minibatches(len(X), 64, rng)][:200]
    for t, rows in enumerate(batches, 1):
        _, grads = network_loss(params, X[rows], Y[rows], "relu", "softmax")
        for p, grad, mean, square in zip(params, grads, means, squares):
            mean += 0.1 * (grad - mean)
            square += 0.01 * (grad**2 - square)
            p -= 0.02 * mean / (1 - 0.9**t) / (np.sqrt(square / (1 - 0.99**t)) + 1e-8)
    return tuple(params)
