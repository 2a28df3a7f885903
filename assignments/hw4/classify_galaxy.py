"""How classify_galaxy is marked."""

import numpy as np

import deep_training
from backprop import init_params
from deep_layers import BatchNorm, Dense, ReLU, Sequential
from deep_training import train_step
from gradkit.authoring import Prediction, mistake, unusual
from losses import one_hot
from optimisers import Momentum
from step_sizes import warmup_cosine

QUESTION = Prediction(deep_training.classify_galaxy, "galaxy", bars=(0.70, 0.92))


# Known mistakes. They run again whenever a student's training fails, so they must be quick.


def nearest_labels(X, y, X_new):
    """Stands for a model that has learnt from these rows."""
    return y[np.argmin(np.sum(X**2, axis=1) - 2 * X_new @ X.T, axis=1)]


@mistake("classify_galaxy")
def falls_short(X, y, X_new, rng):
    """Print the losses. If they stay near 1.1 or still fall at the end, try more layers, batch
    norm or more steps. If they jump up and down, try a rate that falls."""
    return nearest_labels(X[:100], y[:100], X_new)


@mistake("classify_galaxy")
def no_progress(X, y, X_new, rng):
    """Guessing gets a third of the labels right. If the training loss does fall, the labels may
    come from another network, or belong to other rows than X_new."""
    return np.zeros(len(X_new), dtype=int)


@mistake("classify_galaxy")
def diverges(X, y, X_new, rng):
    """The usual cause is a learning rate so large that each step overshoots. Try a smaller one, a
    warm-up or clipping."""
    return np.full((len(X_new), 3), np.nan)


@mistake("classify_galaxy")
def wrong_rows(X, y, X_new, rng):
    """The result needs one label for each row of X_new, in the same order."""
    return y


# Unusual right answers


@unusual("classify_galaxy")
def momentum_and_logits(X, y, X_new, rng):
    start, layers = init_params([2, *[32] * 6, 3], rng), []
    for W, b in zip(start[:-2:2], start[1::2]):
        layers += [Dense(W, b), BatchNorm(len(b)), ReLU()]
    network = Sequential([*layers, Dense(*start[-2:])])
    optimiser = Momentum(network.get_params(), lr=0)
    for t in range(300):
        rows, optimiser.lr = rng.integers(len(X), size=256), warmup_cosine(t, 0.15, 10, 300)
        train_step(network, optimiser, X[rows], one_hot(y[rows], 3))
    return network.forward(X_new, training=False)
