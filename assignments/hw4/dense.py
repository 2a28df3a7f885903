"""How the methods of Dense are marked."""

import numpy as np

from deep_layers import Dense
from gradkit.authoring import Question, Steps, gradients, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1


def outputs(r, m, n, d, k, scale=1):
    layer = m.Dense(r.normal(k, d), r.signed(0.2, 2, k))
    out = layer.forward(r.normal(n, d, scale=scale), training=True)
    return out, layer.x


def later_outputs(r, m, training, n):
    layer = m.Dense(r.normal(3, 2), r.signed(0.2, 2, 3))
    layer.forward(r.normal(4, 2), training=True)
    layer.W, layer.b = r.normal(3, 2), r.signed(0.2, 2, 3)
    out = layer.forward(r.normal(n, 2), training=training)
    return (out, layer.x) if training else out


def backward(r, m, n, d, k, scale=1, batches=1):
    W, b = r.normal(k, d), r.normal(k)
    layer = m.Dense(W, b)
    for _ in range(batches):
        x, upstream = r.normal(n, d), r.normal(n, k, scale=scale)
        out = layer.forward(x, training=True)
        dx = layer.backward(upstream)
    return gradients(out, upstream, (x, dx), (W, layer.dW), (b, layer.db)), layer.W, layer.b


ORDINARY, NARROW = [(1, 2, 3), (2, 3, 4), (7, 5, 3)], [(1, 1, 1), (3, 1, 2), (3, 2, 1), (3, 3, 3)]
SCALED = [(2, 3, 4, scale) for scale in (0, 1e-4, 1e6)]
QUESTIONS = [
    Question(
        Dense.forward,
        Steps("ordinary layers", outputs, ORDINARY, points=4),
        Steps(
            "a second batch, and evaluation",
            later_outputs,
            [(True, 2), (False, 2), (True, 4), (False, 4)],
            points=2,
        ),
        Steps(SIZE_1, outputs, NARROW),
        Steps(MAGNITUDES, outputs, SCALED),
    ),
    Question(
        Dense.backward,
        Steps("ordinary layers", backward, ORDINARY, points=4),
        Steps("a second batch", backward, [dict(n=2, d=1, k=3, batches=2)], points=2),
        Steps(SIZE_1, backward, NARROW),
        Steps(MAGNITUDES, backward, SCALED),
        shares=["x"],
    ),
]


# Known mistakes


@mistake(Dense.forward)
def input_not_stored(self, x, training):
    """The output is right, but layer.x is still None. backward gets only the upstream gradient,
    so it needs the input from here."""
    return x @ self.W.T + self.b


@mistake(Dense.forward)
def stale_for_one_shape(self, x, training):
    """After a second batch of the same shape, layer.x is not that batch. backward needs the
    latest input."""
    if self.x is None or self.x.shape != x.shape:
        self.x = x
    return x @ self.W.T + self.b


@mistake(Dense.forward)
def output_stored(self, x, training):
    """layer.x holds the output. The gradient of W depends on the layer's input, so that is what
    backward needs."""
    self.x = x @ self.W.T + self.b
    return self.x


@mistake(Dense.forward)
def no_bias(self, x, training):
    """Your outputs lack the bias. Each output has a bias of its own, which is added in every
    row."""
    self.x = x
    return x @ self.W.T


@mistake(Dense.forward)
def not_transposed(self, x, training):
    """Your code behaves like a product of x with W as it stands. W is (outputs, inputs), and it is
    the inputs that must meet."""
    self.x = x
    return x @ self.W + self.b


@mistake(Dense.forward)
def with_relu(self, x, training):
    """Your negative outputs have become 0. A dense layer is linear, and ReLU is a layer of its
    own."""
    self.x = x
    return np.maximum(x @ self.W.T + self.b, 0)


@mistake(Dense.backward)
def not_stored(self, upstream):
    """dx is right, but layer.dW and layer.db are still None. The optimiser gets the gradients from
    there."""
    return upstream @ self.W


@mistake(Dense.backward)
def returns_all_three(self, upstream):
    """The result has three parts. The layer before this one needs only dx. The other two stay in
    the layer."""
    return right(self, upstream), self.dW, self.db


@mistake(Dense.backward)
def averaged_again(self, upstream):
    """dW and db are n times too small. Any average over the examples is already in upstream."""
    self.dW, self.db = upstream.T @ self.x / len(upstream), upstream.mean(axis=0)
    return upstream @ self.W


@mistake(Dense.backward)
def adds_up(self, upstream):
    """After a second batch, dW and db are the sums over both batches. Here they should be those of
    the latest batch alone."""
    if self.dW is None:
        self.dW = self.db = 0
    self.dW, self.db = self.dW + upstream.T @ self.x, self.db + upstream.sum(axis=0)
    return upstream @ self.W


@mistake(Dense.backward)
def dw_transposed(self, upstream):
    """dW is transposed. Like W, it has one row for each output."""
    self.dW, self.db = self.x.T @ upstream, upstream.sum(axis=0)
    return upstream @ self.W


# Unusual right answers


@unusual(Dense.forward)
def stores_only_in_training(self, x, training):
    if training:
        self.x = x.copy()
    return np.einsum("nd,kd->nk", x, self.W) + self.b


@unusual(Dense.forward)
def by_columns(self, x, training):
    self.x = x
    return (self.W @ x.T).T + self.b[None]


@unusual(Dense.backward)
def outer_products(self, upstream):
    self.dW, self.db = sum(map(np.outer, upstream, self.x)), sum(upstream)
    return np.array([self.W.T @ row for row in upstream])


@unusual(Dense.backward)
def frees_the_input(self, upstream):
    self.dW, self.db, self.x = upstream.T @ self.x, np.ones(len(upstream)) @ upstream, None
    return upstream @ self.W
