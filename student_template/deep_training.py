"""Training deep networks. Keep the imports: the checks take your classes from here."""

import numpy as np

from backprop import init_params
from deep_layers import BatchNorm, Dense, Dropout, ReLU, Sequential
from losses import one_hot, softmax_cross_entropy, softmax_cross_entropy_grad
from optimisers import Adam, AdamW, Momentum, RMSProp
from optimize import minibatches
from step_sizes import clip_by_norm, step_decay, warmup_cosine


def train_step(network, optimiser, X, Y):
    """Improve a classifier by one step of the optimiser, on one batch.

    The network runs forward once, in training mode, and gives logits.
    The loss is their softmax cross-entropy. The network ends up with the
    parameters that the optimiser returns. X and Y stay unchanged.

    Args:
        network: a Sequential.
        optimiser: any object with step(params, grads), made for this network.
        X: (n, d) inputs.
        Y: (n, k) targets, as rows of probabilities, such as one-hot rows.
            Integer labels do not work here.

    Returns:
        The batch's loss, from before the step.

    >>> network = Sequential([Dense(np.zeros((2, 1)), np.zeros(2))])
    >>> optimiser = Momentum(network.get_params(), lr=1.0)
    >>> loss = train_step(network, optimiser, np.ones((1, 1)), np.array([[1.0, 0.0]]))
    >>> round(float(loss), 4), network.get_params()[1]
    (0.6931, array([ 0.5, -0.5]))
    """
    # TODO: go forward, go backward, and step. Sequential has three methods that help.
    raise NotImplementedError


class EarlyStopping:
    """Watches the validation loss, and remembers the best parameters. `patience` is 1 or more."""

    def __init__(self, patience):
        self.patience, self.waited = patience, 0
        self.best_loss, self.best_params = np.inf, None

    def update(self, loss, params):
        """Note one validation loss, and say whether to stop training.

        A loss is an improvement only if it is below `self.best_loss`. Then it
        becomes the best loss, and `self.best_params` becomes a copy of params,
        which later changes to their arrays cannot reach.

        Args:
            loss: a number. NaN is never an improvement.
            params: the list of arrays that gave this loss.

        Returns:
            True if the last `patience` losses in a row, counting this one,
            brought no improvement. Otherwise False.

        >>> stopper = EarlyStopping(patience=2)
        >>> [stopper.update(loss, [np.zeros(1)]) for loss in (5.0, 3.0, 4.0, 3.0)]
        [False, False, False, True]
        """
        # TODO: count in self.waited.
        raise NotImplementedError


def classify_galaxy(X, y, X_new, rng):
    """Train a deep network on the stars of a spiral galaxy, and label new stars.

    The labels are scored by their accuracy. The network, the optimiser and
    the schedule are yours to choose. About a second of training is enough.

    Args:
        X: (n, 2) the positions of the training stars, at most about 2 from the origin.
        y: (n,) integer labels, the arm of each star: 0, 1 or 2.
            train_step needs one-hot rows, so convert the labels first.
        X_new: (m, 2) the positions of the stars to label.
        rng: the random generator.

    Returns:
        (m,) integer labels.
    """
    # TODO: build a Sequential, call train_step on many batches, and then evaluate.
    raise NotImplementedError
