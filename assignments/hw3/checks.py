"""How hw3 is marked. `docs/writing-assignments.md` explains the declarations."""

from itertools import pairwise, product

import numpy as np

import activations
import backprop
import outputs
import public
import training
from gradkit.authoring import ByFormula, Check, Gradient, Question, Training

A = np.array

ACTIVATIONS = ["sigmoid", "tanh", "relu"]
OUTPUTS = ["linear", "softmax", "sigmoid"]
# Widths from input to output. They differ from each other, and from the 6 examples.
ONE, TWO, THREE, FOUR = (3, 2), (2, 4, 3), (3, 5, 4, 2), (2, 3, 5, 4, 3)
NARROW = [(1, (1, 2)), (1, (2, 3, 2)), (3, (1, 1, 2)), (3, (3, 3, 3, 3))]  # (examples, widths)

SIZE_1 = "sizes of 1, and equal sizes"
MAGNITUDES = "small and large values"
TIES = "tied and repeated values"


def entries(r, low, high, shape=(6,)):
    """Both signs, and never at ReLU's kink."""
    return r.signed(low, high, *shape)


def elementwise_checks():
    shapes, narrow = [(3,), (2, 3, 4), (3, 2)], [(1,), (1, 1), (1, 3), (3, 1)]
    return [
        Check("ordinary values", entries, [(0.1, 3, shape) for shape in shapes], points=3),
        Check("size 1", entries, [(0.1, 3, shape) for shape in narrow]),
        Check(TIES, entries, [(0.1, 3, (3, 5))], ties=True),
        Check(
            MAGNITUDES,
            entries,
            [(1e-4, 1e-3), (4, 8), (8, 14), (20, 40), (800, 1600), (1e29, 1e30)],
            points=2,
            hint="A pre-activation may have any finite size, and e^710 overflows.",
        ),
    ]


AT_ZERO = Check("zeros", lambda r: r.signed(0.5, 2, 4) * [0, 1, 1, 0])

# The last entry makes two sizes of step disagree, so central differences stay out of this check.
NEAR_ZERO = Check("close to the kink", lambda r: r.signed(1, 1.5, 3) * [1e-12, 1e-12, 2e-6])


SMOOTH = ByFormula(entries, [(0.1, 2, (4, 6))])

# ReLU is straight, so only a step across a power of two shows the rounding in a difference.
AT_POWERS_OF_TWO = ByFormula(lambda r: 2.0 ** r.labels(24, 12))


def slope_of(function):
    return Gradient(lambda a: function(a).sum())


def softmax_inputs(r, n, k, offset=0, spread=2, upstream=1):
    a = r.signed(offset, offset, n, 1) + r.normal(n, k, scale=spread)
    return a, r.normal(n, k, scale=upstream)


def layer_inputs(r, n, d, k, scale=1):
    return r.normal(n, d), r.normal(k, d), r.normal(n, k, scale=scale)


def large_layer(r, size):
    """A layer is linear, so even a step of 1 is exact, unless the values are far larger."""
    return r.normal(4, 3, scale=size), r.normal(5, 3, scale=size), r.normal(4, 5)


def network(r, n, widths, activation, scale=1):
    """Params with biases that are not 0, and inputs that keep every ReLU off its kink."""
    while True:
        params = [p for d, k in pairwise(widths) for p in (r.normal(k, d), r.signed(0.2, 1, k))]
        X = r.normal(n, widths[0], scale=scale)
        pre, acts = backprop.forward(params, X, activation)
        if activation != "relu" or all(abs(a).min() > 1e-3 and a.max() > 0 for a in pre[:-1]):
            return params, X, pre, acts


def forward_inputs(r, n, widths, activation, scale=1):
    return *network(r, n, widths, activation, scale)[:2], activation


def backward_inputs(r, n, widths, activation, scale=1, upstream=1):
    params, _, pre, acts = network(r, n, widths, activation, scale)
    return params, pre, acts, r.normal(n, widths[-1], scale=upstream), activation


def loss_inputs(r, n, widths, activation, output, scale=1):
    k, hard = widths[-1], len(widths) % 2  # Every other depth has soft targets.
    if output == "softmax":
        Y = r.one_hot(n, k) if hard else r.probabilities(n, k)
    else:
        Y = r.normal(n, k) if output == "linear" else r.uniform(0, 1, n, k).round(0 if hard else 2)
    return *network(r, n, widths, activation, scale)[:2], Y, activation, output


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


def output_check(output):
    over = product([6], [ONE, TWO, THREE, FOUR], ACTIVATIONS, [output])
    return Check(f"{output} output", loss_inputs, [*over], points=2)


def differencing(r, step, *shape):
    return public.twisted, r.normal(*shape), step


QUESTIONS = [
    Question(activations.relu, *elementwise_checks(), AT_ZERO),
    Question(
        activations.relu_grad,
        *elementwise_checks(),
        NEAR_ZERO,
        AT_POWERS_OF_TWO,
        gradient=slope_of(activations.relu),
    ),
    Question(
        activations.sigmoid_grad,
        *elementwise_checks(),
        AT_ZERO,
        SMOOTH,
        gradient=slope_of(outputs.sigmoid),
    ),
    Question(
        activations.tanh_grad, *elementwise_checks(), AT_ZERO, SMOOTH, gradient=slope_of(np.tanh)
    ),
    Question(
        activations.softmax_backward,
        Check("dense upstream gradients", softmax_inputs, [(2, 3), (7, 11), (4, 2)], points=4),
        Check(SIZE_1, softmax_inputs, [(1, 2), (1, 4), (2, 2), (3, 3)]),
        Check(TIES, softmax_inputs, [(4, 5)], ties=True),
        ByFormula(softmax_inputs, [(4, 6, 0, 1), (4, 6, 0, 1, 1e8)]),
        Check(
            MAGNITUDES,
            softmax_inputs,
            [(4, 3, 0, 0), (4, 3, 0, 2, 1e-3), (4, 3, 0, 6, 1e4), (4, 3, 1e3), (4, 3, 0, 1e30)],
            points=2,
            examples=[[A([[level, level - 1]]), A([[3.0, 1.0]])] for level in (800.0, -800.0)],
            hint="Logits may have any finite size, and each row its own.",
        ),
        gradient=Gradient(lambda a, upstream: np.sum(upstream * outputs.softmax(a))),
    ),
    Question(
        backprop.init_params,
        Check(
            "shapes and biases",
            lambda r, depth, most: (
                (2 + r.generator.permutation(most)[: depth + 1]).tolist(),
                r.rng(),
            ),
            [(1, 2), (4, 30), (2, 5)],
            points=2,
            judge=public.shaped,
        ),
        Check(
            SIZE_1,
            lambda r, *sizes: (sizes, r.rng()),
            [(1, 1), (2, 1, 3), (3, 3, 3), (2, 4, 2, 4)],
            judge=public.shaped,
        ),
        Check(
            "normal weights",
            lambda r, *sizes: (sizes, r.rng(shared=True)),
            [(60, 200, 120), (60, 200)],
            points=4,
            judge=public.normally_drawn,
        ),
        Check(
            "layers with few inputs",
            lambda r, *sizes: (sizes, r.rng()),
            [(1, 2000, 1), (2, 1000), (1, 2000, 1, 2000, 1)],
            judge=public.narrowly_drawn,
        ),
    ),
    Question(
        backprop.linear_backward,
        Check("ordinary layers", layer_inputs, [(2, 3, 4), (13, 7, 5), (5, 2, 3)], points=4),
        Check(
            SIZE_1, layer_inputs, [(1, 1, 1), (1, 3, 2), (3, 1, 2), (3, 2, 1), (3, 3, 3)], points=2
        ),
        Check(MAGNITUDES, layer_inputs, [(2, 3, 4, scale) for scale in (0, 1e-4, 20, 1e6)]),
        Check(TIES, layer_inputs, [(5, 4, 3)], ties=True),
        ByFormula(large_layer, [1, 1e5]),
        gradient=Gradient(
            lambda point, W, upstream: np.sum(upstream * outputs.linear(*point)),
            point=lambda h, W, upstream: [h, W, np.zeros(len(W))],
        ),
        returns=("dh", "dW", "db"),
    ),
    Question(
        backprop.forward,
        *depth_checks(forward_inputs, [1e-3], [20], [3e3]),
        returns=("pre", "acts"),
    ),
    Question(
        backprop.backward,
        *depth_checks(backward_inputs, [1e-3, 1e-2], [8, 1], [3e3, 1], [1, 1e4]),
        ByFormula(backward_inputs, [(3, TWO, a, 1, 1e8) for a in ACTIVATIONS]),
        gradient=Gradient(
            lambda params, pre, acts, upstream, activation: np.sum(
                upstream * backprop.forward(params, acts[0], activation)[0][-1]
            )
        ),
        returns="dW# db#",
    ),
    Question(
        backprop.network_loss,
        *map(output_check, OUTPUTS),
        Check(
            SIZE_1,
            loss_inputs,
            [
                *[(n, w, "tanh", out) for (n, w), out in product(NARROW, ["linear", "softmax"])],
                *[(3, (2, 3, 1), "relu", "sigmoid"), (1, (1, 1), "relu", "linear")],
            ],
        ),
        Check(
            MAGNITUDES,
            loss_inputs,
            [*product([8], [ONE, TWO], ["relu"], ["softmax", "sigmoid"], [30, 3e3])]
            + [(5, TWO, a, "linear", scale) for a, scale in zip(ACTIVATIONS, (3e3, 1e-3, 3e3))],
            points=2,
            hint="Take the loss from the logits a_L, as the losses of hw1 do.",
        ),
        Check(
            TIES, loss_inputs, [(5, TWO, "relu", "softmax"), (5, TWO, "tanh", "linear")], ties=True
        ),
        ByFormula(loss_inputs, [(3, TWO, *pair) for pair in zip(ACTIVATIONS, OUTPUTS)]),
        gradient=Gradient(lambda *args: backprop.network_loss(*args)[0], at=1),
        returns=("loss", "dW# db#"),
    ),
    Question(
        backprop.numerical_gradient,
        Check(
            "vectors",
            differencing,
            [(0.5, 2), (0.1, 3)],
            points=3,
            hint="Large steps are used on purpose: they tell central differences from others.",
        ),
        Check(
            "any shape",
            differencing,
            [(0.25, 1), (0.25, 1, 1), (0.25, 2, 3), (0.25, 2, 1, 3)],
            points=2,
        ),
        Check("small steps", differencing, [(1e-5, 3)]),
        Check(TIES, differencing, [(0.25, 5), (0.25, 2, 3)], ties=True),
        Check(
            "zeros and large values",
            lambda r: (public.twisted, r.signed(20, 30, 3) * [1, 0, 1], 0.5),
        ),
    ),
    Training(training.train_spirals, "spirals", public.network_accuracy, bars=(0.80, 0.95)),
    Training(training.train_digits, "digits", public.network_accuracy, bars=(0.85, 0.94)),
]
