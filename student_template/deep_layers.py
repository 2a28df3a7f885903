"""Layers as objects, and a network that is a list of them.

Every layer has two methods. Rows are examples, and neither method changes its arguments.

forward(x, training) returns the output, and stores what backward will need.
    `training` is True while the network learns, and False while it is evaluated.
backward(upstream) takes dL/d(output), and returns dL/dx for the latest forward,
    which had training=True. Any average over examples is already in upstream.

`learned` names a layer's parameters. backward stores the gradient of W as dW, and so on.
"""

import numpy as np

from activations import relu, relu_grad
from backprop import linear_backward
from outputs import linear


class ReLU:
    """This layer is written for you, as an example."""

    learned = ()

    def forward(self, x, training):
        self.x = x
        return relu(x)

    def backward(self, upstream):
        return upstream * relu_grad(self.x)


class Dense:
    """A linear layer, with weights W of shape (k, d) and a bias b of shape (k,)."""

    learned = ("W", "b")

    def __init__(self, W, b):
        self.W, self.b = W, b
        self.x = self.dW = self.db = None

    def forward(self, x, training):
        """Compute W x + b for each row of x, and store the input in `self.x`.

        Args:
            x: (n, d) inputs.
            training: it makes no difference to this layer's output.

        Returns:
            An array of shape (n, k).

        >>> layer = Dense(np.array([[3.0, 1.0]]), np.array([1.0]))
        >>> layer.forward(np.array([[2.0, 1.0]]), training=True)
        array([[8.]])
        """
        # TODO: you have already written the formula, in outputs.py.
        raise NotImplementedError

    def backward(self, upstream):
        """Set `self.dW` and `self.db` to this batch's gradients, and return dL/dx.

        W and b do not change here. That is the optimiser's job.

        Args:
            upstream: (n, k).

        Returns:
            An array of shape (n, d).

        >>> layer = Dense(np.array([[3.0]]), np.zeros(1))
        >>> out = layer.forward(np.array([[2.0]]), training=True)
        >>> layer.backward(np.array([[5.0]])), layer.dW, layer.db
        (array([[15.]]), array([[10.]]), array([5.]))
        """
        # TODO: you have already written the formulas, in backprop.py.
        raise NotImplementedError


def dropout_mask(shape, p, rng):
    """Choose which entries dropout keeps.

    Each entry is 0 (dropped) with probability p, and otherwise 1 (kept),
    independently of all the others. False and True count as 0 and 1.

    Args:
        shape: (n, d), the shape of the mask.
        p: the probability of dropping, from 0 to below 1.
        rng: a numpy.random.Generator, the only source of randomness.
            Any way of drawing from it is right.

    Returns:
        An array of that shape.

    >>> dropout_mask((1, 3), 0.0, np.random.default_rng(0)) * 1
    array([[1, 1, 1]])
    """
    # TODO: make one random draw for each entry.
    raise NotImplementedError


class Dropout:
    """Sets each entry to 0 with probability p, in training only. p is from 0 to below 1."""

    learned = ()

    def __init__(self, p, rng):
        self.p, self.rng = p, rng
        self.mask = None

    def forward(self, x, training):
        """Drop random entries of x in training, and return x as it is in evaluation.

        In training, draw a new mask of zeros and ones from `self.rng`, and store
        it in `self.mask`. Dropped entries become 0. Kept entries are multiplied
        by one constant, such that each output's expected value equals its input.

        Args:
            x: (n, d) inputs.
            training: True or False.

        Returns:
            An array of shape (n, d).

        >>> layer = Dropout(0.5, np.random.default_rng(0))
        >>> np.unique(layer.forward(np.full((9, 9), 3.0), training=True))
        array([0., 6.])
        """
        # TODO: use dropout_mask. The handout helps you to find the constant.
        raise NotImplementedError

    def backward(self, upstream):
        """Return dL/dx, for the mask that the latest forward stored in `self.mask`.

        Args:
            upstream: (n, d).

        Returns:
            An array of shape (n, d).

        >>> layer = Dropout(0.5, np.random.default_rng(0))
        >>> out = layer.forward(np.ones((9, 9)), training=True)
        >>> np.unique(layer.backward(np.full((9, 9), 5.0)))
        array([ 0., 10.])
        """
        # TODO: by what did forward multiply each entry?
        raise NotImplementedError


class BatchNorm:
    """Standardises each of d columns, and then scales it by gamma and shifts it by beta."""

    learned = ("gamma", "beta")

    def __init__(self, d, rate=0.1, eps=1e-5):
        self.rate, self.eps = rate, eps
        self.gamma, self.beta = np.ones(d), np.zeros(d)
        self.running_mean, self.running_var = np.zeros(d), np.ones(d)
        self.x_hat = self.std = self.dgamma = self.dbeta = None

    def forward(self, x, training):
        """Return gamma * x_hat + beta, where x_hat is x with standardised columns.

        std = sqrt(var + eps),  x_hat = (x - mean) / std

        In training, mean and var are those of this batch's columns, and var
        divides by n. Store `self.x_hat`, of shape (n, d), and `self.std`, of
        shape (d,). Update `self.running_mean` and `self.running_var`:
        running = (1 - rate) * running + rate * (the batch's value)

        In evaluation, mean and var are the running values, which do not change.

        Args:
            x: (n, d) inputs. n may be 1.
            training: True or False.

        Returns:
            An array of shape (n, d).

        >>> layer = BatchNorm(1, eps=0)
        >>> layer.forward(np.array([[1.0], [5.0]]), training=True).T
        array([[-1.,  1.]])
        >>> layer.running_mean, layer.running_var
        (array([0.3]), array([1.3]))
        """
        # TODO: first choose mean and var. The rest is the same in both modes.
        raise NotImplementedError

    def backward(self, upstream):
        """Set `self.dgamma` and `self.dbeta`, each of shape (d,), and return dL/dx.

        The batch's mean and variance depend on x, and dL/dx includes that.
        `self.x_hat` and `self.std` hold all that you need from forward.
        gamma and beta do not change here, and an entry of gamma may be 0.

        Args:
            upstream: (n, d).

        Returns:
            An array of shape (n, d).

        >>> layer = BatchNorm(1, eps=0)
        >>> out = layer.forward(np.array([[0.0], [0.0], [4.0], [4.0]]), training=True)
        >>> layer.backward(np.array([[8.0], [0.0], [0.0], [0.0]])).T
        array([[ 2., -2.,  0.,  0.]])
        >>> layer.dgamma, layer.dbeta
        (array([-8.]), array([8.]))
        """
        # TODO: derive the formulas on paper first. The handout has hints.
        raise NotImplementedError


class Sequential:
    """A network: a list of layers, in which each layer's output is the next one's input.

    A layer stores values for backward, so each position needs its own object.
    """

    def __init__(self, layers):
        self.layers = list(layers)
        if len({id(each) for each in self.layers}) < len(self.layers):
            raise ValueError(
                "The same layer object is in the list more than once. "
                "Make a new object for each position, such as a new ReLU()."
            )

    def forward(self, x, training):
        """Run x through the layers from first to last, each in the same mode.

        Args:
            x: (n, d) inputs.
            training: True or False.

        Returns:
            The last layer's output. There is at least one layer.

        >>> network = Sequential([Dense(np.array([[3.0]]), np.ones(1)), ReLU()])
        >>> network.forward(np.array([[2.0], [-2.0]]), training=True).T
        array([[7., 0.]])
        """
        # TODO: one loop is enough. It need not know what kind each layer is.
        raise NotImplementedError

    def backward(self, upstream):
        """Carry a gradient back through every layer, so that each stores its gradients.

        Args:
            upstream: the gradient at the last layer's output.

        Returns:
            dL/dx, the gradient at the first layer's input.

        >>> network = Sequential([Dense(np.array([[3.0]]), np.ones(1)), ReLU()])
        >>> out = network.forward(np.array([[2.0], [-2.0]]), training=True)
        >>> network.backward(np.ones((2, 1))).T
        array([[3., 0.]])
        """
        # TODO: what one layer returns is the upstream gradient of the layer before it.
        raise NotImplementedError

    def get_params(self):
        """All the parameters in one list, as an optimiser takes them."""
        return [getattr(each, name) for each in self.layers for name in each.learned]

    def get_grads(self):
        """The gradients from the latest backward, in the order of get_params."""
        return [getattr(each, "d" + name) for each in self.layers for name in each.learned]

    def set_params(self, params):
        """Put a list like that of get_params into the layers."""
        places = [(each, name) for each in self.layers for name in each.learned]
        for (each, name), value in zip(places, params, strict=True):
            setattr(each, name, np.asarray(value))
