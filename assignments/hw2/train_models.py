"""How train_regression, train_logistic and train_softmax are marked."""

import numpy as np

import linear_models
import public
from gradkit.authoring import Training, mistake, unusual
from outputs import sigmoid, softmax
from shared import with_ones

QUESTIONS = [
    Training(
        linear_models.train_regression,
        "penguin_measurements",
        public.r_squared,
        bars=(0.70, 0.81),
        metric="R^2",
        max_layers=1,
    ),
    Training(
        linear_models.train_logistic,
        "penguin_sex",
        public.two_class_accuracy,
        bars=(0.80, 0.85),
        max_layers=1,
    ),
    Training(
        linear_models.train_softmax,
        "digits",
        public.class_accuracy,
        bars=(0.85, 0.93),
        max_layers=1,
    ),
]


# Known mistakes. They run again whenever a student's training fails, so they must be quick.


def one_step(X, Y, lr):
    """A linear model after a single step of batch descent: quick, and not good enough."""
    return [lr * (Y - Y.mean(axis=0)).T @ X / len(X), np.zeros(Y.shape[1])]


@mistake("train_regression", "train_logistic", "train_softmax")
def untrained(X, Y, rng):
    """The parameters must be learned from the X and Y that are passed in. The result must be the
    parameters after training, not the starting ones."""
    return one_step(X, Y, 0)


@mistake("train_regression", "train_logistic", "train_softmax")
def diverges(X, Y, rng):
    """This can happen when the learning rate is too large, so that each step makes the loss larger.
    Try a smaller rate, and check the sign of the step."""
    return one_step(X, Y, 1e20)


@mistake("train_regression", "train_logistic", "train_softmax")
def no_progress(X, Y, rng):
    """The loss function must suit the task. If the loss rises or jumps, try a smaller learning
    rate. If it hardly changes, try a larger rate or more epochs."""
    return one_step(X, Y, -1)


@mistake("train_regression", "train_logistic", "train_softmax")
def falls_short(X, Y, rng):
    """The loss function must suit the task. If the loss is still falling at the end, try more
    epochs or a larger learning rate. If it jumps, try a smaller rate or larger batches."""
    return one_step(X, Y, 0.35)


# Unusual right answers


@unusual("train_regression")
def least_squares(X, Y, rng):
    solution = np.linalg.pinv(with_ones(X)) @ Y
    return solution[:-1].T, solution[-1]


@unusual("train_logistic")
def newton(X, Y, rng):
    F, w = with_ones(X), np.zeros(X.shape[1] + 1)
    for _ in range(5):
        p = sigmoid(F @ w)
        w -= np.linalg.solve((F.T * p * (1 - p)) @ F + np.eye(len(w)), F.T @ (p - Y[:, 0]) + w)
    return [[w[:-1].tolist()], [w[-1]]]


@unusual("train_softmax")
def momentum(X, Y, rng):
    F = with_ones(X)
    W, velocity = rng.normal(0, 0.01, (Y.shape[1], F.shape[1])), 0
    for _ in range(60):
        velocity = 0.9 * velocity - (softmax(F @ W.T) - Y).T @ F / len(F)
        W += velocity
    return W[:, :-1], W[:, -1]
