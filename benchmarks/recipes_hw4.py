"""Solutions to classify_galaxy. The bar must let the honest ones through, and not the simpler ones.

Importing this module needs solutions/ on sys.path.
"""

from functools import partial

import numpy as np

from backprop import init_params
from deep_layers import BatchNorm, Dense, Dropout, ReLU, Sequential
from losses import one_hot
from optimisers import Adam, AdamW, Momentum, RMSProp
from optimize import minibatches
from step_sizes import step_decay, warmup_cosine

PLAIN = partial(Momentum, beta=0)


def cosine(t, lr, total):
    return warmup_cosine(t, lr, total // 20, total)


def stairs(t, lr, total):
    return step_decay(t, lr, 0.3, total // 3 + 1)


def constant(t, lr, total):
    return lr


def recipe(hidden, optimiser_class, lr, schedule, epochs, batch_size, norm=True, dropout=0):
    def classify(X, y, X_new, rng):
        from deep_training import train_step  # That module imports this one, once it is graded.

        start, layers = init_params([X.shape[1], *hidden, 3], rng), []
        for W, b in zip(start[:-2:2], start[1::2]):
            layers += [Dense(W, b), *[BatchNorm(len(b))] * norm, ReLU()]
        layers += [Dropout(dropout, rng)] if dropout else []
        network = Sequential([*layers, Dense(*start[-2:])])
        optimiser, Y = optimiser_class(network.get_params(), lr), one_hot(y, 3)
        batches = [rows for _ in range(epochs) for rows in minibatches(len(X), batch_size, rng)]
        for t, rows in enumerate(batches):
            optimiser.lr = schedule(t, lr, len(batches))
            train_step(network, optimiser, X[rows], Y[rows])
        return np.argmax(network.forward(X_new, training=False), axis=1)

    return classify


RECIPES = {
    "classify_galaxy": {
        "4 x 32, Adam 0.01, cosine, 60 epochs, batch 256": recipe(
            [32] * 4, Adam, 0.01, cosine, 60, 256
        ),
        "5 x 32, Adam 0.003, constant, 50 epochs, batch 256": recipe(
            [32] * 5, Adam, 0.003, constant, 50, 256
        ),
        "5 x 32, momentum 0.1, step decay, 40 epochs, batch 128": recipe(
            [32] * 5, Momentum, 0.1, stairs, 40, 128
        ),
        "6 x 32, RMSProp 0.01, cosine, 30 epochs, batch 128": recipe(
            [32] * 6, RMSProp, 0.01, cosine, 30, 128
        ),
        "8 x 32, dropout 0.1, AdamW 0.01, cosine, 30 epochs, batch 256": recipe(
            [32] * 8, AdamW, 0.01, cosine, 30, 256, dropout=0.1
        ),
        "5 x 64, no batch norm, Adam 0.01, cosine, 50 epochs, batch 128": recipe(
            [64] * 5, Adam, 0.01, cosine, 50, 128, norm=False
        ),
        "must fail: 5 x 32, plain descent 0.1, 25 epochs, batch 256": recipe(
            [32] * 5, PLAIN, 0.1, constant, 25, 256, norm=False
        ),
        "must fail: 5 x 32, plain descent 0.1, 50 epochs, batch 64": recipe(
            [32] * 5, PLAIN, 0.1, constant, 50, 64, norm=False
        ),
        "must fail: 2 x 64, plain descent 0.1, 50 epochs, batch 64": recipe(
            [64] * 2, PLAIN, 0.1, constant, 50, 64, norm=False
        ),
    },
}
