"""How read_digits is marked."""

import numpy as np

import cnn
from cnn import cnn_loss
from fast_convolution import fast_conv_forward
from gradkit.authoring import Prediction, mistake, unusual
from losses import one_hot
from optimize import minibatches
from pooling import max_pool

QUESTION = Prediction(cnn.read_digits, "shifted_digits", bars=(0.75, 0.88))


# Known mistakes. They run again whenever a student's training fails, so they must be quick.


@mistake("read_digits")
def no_progress(X, y, X_new, rng):
    """Look at the losses. If they stay near 2.3, try another learning rate. If they fall, check
    that the predictions use the trained parameters and the same steps as training."""
    return rng.integers(10, size=len(X_new))


@mistake("read_digits")
def falls_short(X, y, X_new, rng):
    """A digit may be anywhere in the image, so check the pooling window first. Can it cover the
    convolution's whole output? If it does, and the loss still falls, train longer or use more
    filters."""
    seen, new = X.reshape(len(X), -1), X_new.reshape(len(X_new), -1)
    return y[(np.sum(seen**2, axis=1) - 2 * new @ seen.T).argmin(axis=1)]


@mistake("read_digits")
def one_label_each(X, y, X_new, rng):
    """There must be one label for each image of X_new. X_new and X may hold different numbers of
    images. Each label is the class with the highest score for that image."""
    return y


@mistake("read_digits")
def diverges(X, y, X_new, rng):
    """One possible cause is a learning rate that is too large. Look at the losses. If they grow or
    become NaN, try a smaller one."""
    return np.full((len(X_new), 10), np.nan)


# Unusual right answers


@unusual("read_digits")
def momentum_and_scores(X, y, X_new, rng):
    params = [rng.normal(0, 0.2, (24, 1, 6, 6)), np.zeros(24), np.zeros((10, 24)), np.zeros(10)]
    speeds, Y = [0 * p for p in params], one_hot(y, 10)
    for lr in np.linspace(0.1, 0.01, 7):
        for rows in minibatches(len(X), 32, rng):
            for p, speed, grad in zip(params, speeds, cnn_loss(params, X[rows], Y[rows], 11)[1]):
                speed += grad - 0.1 * speed
                p -= lr * speed
    pooled = max_pool(fast_conv_forward(X_new, *params[:2], 1, 0), 11, 11)
    return np.maximum(pooled[:, :, 0, 0], 0) @ params[2].T + params[3]
