"""What several files of hw3 use."""

from itertools import pairwise, product

import numpy as np

import backprop
from activations import relu
from gradkit.authoring import Check
from outputs import sigmoid

ACTIVATIONS = ["sigmoid", "tanh", "relu"]
# Widths from input to output. They differ from each other, and from the 6 examples.
ONE, TWO, THREE, FOUR = (3, 2), (2, 4, 3), (3, 5, 4, 2), (2, 3, 5, 4, 3)
NARROW = [(1, (1, 2)), (1, (2, 3, 2)), (3, (1, 1, 2)), (3, (3, 3, 3, 3))]  # (examples, widths)
SIZE_1 = "sizes of 1, and equal sizes"
MAGNITUDES = "small and large values"
TIES = "tied and repeated values"


def network(r, n, widths, activation, scale=1):
    """Params with biases that are not 0, and inputs that keep every ReLU off its kink."""
    while True:
        params = [p for d, k in pairwise(widths) for p in (r.normal(k, d), r.signed(0.2, 1, k))]
        X = r.normal(n, widths[0], scale=scale)
        pre, acts = backprop.forward(params, X, activation)
        if activation != "relu" or all(abs(a).min() > 1e-3 and a.max() > 0 for a in pre[:-1]):
            return params, X, pre, acts


def depth_checks(inputs, *magnitudes):
    narrow = [(n, widths, a) for (n, widths), a in product([*NARROW, (3, (2, 3, 1))], ACTIVATIONS)]
    return [
        Check("one layer", inputs, [(4, ONE, activation) for activation in ACTIVATIONS]),
        Check("two layers", inputs, [*product([5], [TWO], ACTIVATIONS)], points=3),
        Check(
            "deeper networks",
            inputs,
            [*product([6], [THREE, FOUR], ACTIVATIONS), (2, (2, 3, 2, 3, 2, 3, 2), "tanh")],
            points=3,
        ),
        Check(SIZE_1, inputs, narrow),
        Check(TIES, inputs, [(5, TWO, "relu"), (5, THREE, "tanh")], ties=True),
        Check(MAGNITUDES, inputs, [(5, TWO, a, *m) for m, a in product(magnitudes, ACTIVATIONS)]),
    ]


def activate(activation, a):
    return {"sigmoid": sigmoid, "tanh": np.tanh, "relu": relu}[activation](a)


def with_biases(grads, change):
    return [change(grad) if position % 2 else grad for position, grad in enumerate(grads)]
