"""Training whole networks: ReLU in the hidden layers, softmax at the output.

You choose the number of layers and their sizes, up to 100,000 parameters.
A network needs a hidden layer: a linear model earns nothing here.
"""

import numpy as np

from backprop import init_params, network_loss
from optimize import gradient_descent


def train_spirals(X, Y, rng):
    """Train a network that classifies the points of three spirals.

    The network is scored by accuracy on points that your code never sees.
    Columns and classes come in a different order for each student.

    Args:
        X: (n, 2) points, at most about 2 from the origin.
        Y: (n, 3) one-hot targets.
        rng: the random generator.

    Returns:
        [W1, b1, ..., WL, bL], for a network with 2 inputs and 3 outputs.
    """
    # TODO: choose the layer sizes, lr, epochs and batch_size. Then train.
    raise NotImplementedError


def train_digits(X, Y, rng):
    """Train a network that classifies 8x8 handwritten digits.

    The network is scored by accuracy on digits that your code never sees.
    Pixels and classes come in a different order for each student.

    Args:
        X: (n, 64) pixels from 0 to 1.
        Y: (n, 10) one-hot targets.
        rng: the random generator.

    Returns:
        [W1, b1, ..., WL, bL], for a network with 64 inputs and 10 outputs.
    """
    # TODO: choose the layer sizes, lr, epochs and batch_size. Then train.
    raise NotImplementedError
