"""How init_params is marked."""

from itertools import pairwise

import numpy as np

import backprop
import public
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import SIZE_1, with_biases

QUESTION = Question(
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
)


# Known mistakes


def drawn(sizes, weights):
    """Params whose weights are weights(outputs, inputs)."""
    return [p for d, k in pairwise(sizes) for p in (weights(k, d), np.zeros(k))]


@mistake("init_params")
def weights_equal(sizes, rng):
    """Random weights make the units different, which helps them to learn different things. Each
    weight needs its own random number."""
    return drawn(sizes, lambda k, d: np.zeros((k, d)))


@mistake("init_params")
def never_negative(sizes, rng):
    """The weights must come from a normal distribution with mean 0. Note that rng.random gives only
    numbers from 0 to 1."""
    return drawn(sizes, lambda k, d: rng.random((k, d)) * np.sqrt(2 / d))


@mistake("init_params")
def not_centred(sizes, rng):
    """Positive and negative weights must be equally likely. Note that rng.normal takes the mean
    first, and the standard deviation second."""
    return drawn(sizes, lambda k, d: rng.normal(np.sqrt(2 / d), size=(k, d)))


@mistake("init_params")
def transposed(sizes, rng):
    """Each weight matrix has the shape of its transpose. It must have one row for each output."""
    return [p.T for p in right(sizes, rng)]


@mistake("init_params")
def bias_shape(sizes, rng):
    """Here the weights have the right shapes. Each bias must have one axis, with one entry for each
    output of its layer."""
    return with_biases(right(sizes, rng), lambda b: b[None])


@mistake("init_params")
def biases_not_zero(sizes, rng):
    """All biases must start at 0. The random weights are enough to make the units different."""
    return with_biases(right(sizes, rng), lambda b: rng.normal(size=b.shape))


@mistake("init_params")
def one_variance(sizes, rng):
    """The layers in this check have about the same variance. A unit sums over its inputs, so a
    layer with more inputs needs smaller weights."""
    return drawn(sizes, lambda k, d: rng.normal(0, 0.1, (k, d)))


@mistake("init_params")
def variance_as_deviation(sizes, rng):
    """The standard deviation of your weights is about the wanted variance. The variance is the
    square of the standard deviation, and rng.normal takes the standard deviation."""
    return drawn(sizes, lambda k, d: rng.normal(0, 2 / d, (k, d)))


@mistake("init_params")
def half_variance(sizes, rng):
    """Your variance is about half of the right one. ReLU sets about half of the values to 0, and
    the factor 2 in the variance makes up for that."""
    return drawn(sizes, lambda k, d: rng.normal(0, np.sqrt(1 / d), (k, d)))


@mistake("init_params")
def double_variance(sizes, rng):
    """Your variance is about twice the right one. The standard deviation is the square root of the
    whole variance, including its factor 2."""
    return drawn(sizes, lambda k, d: rng.normal(0, 2 / np.sqrt(d), (k, d)))


@mistake("init_params")
def variance_by_outputs(sizes, rng):
    """Your variance is about 2 divided by the number of outputs. It must depend on the number of
    inputs, because each unit sums over its inputs."""
    return drawn(sizes, lambda k, d: rng.normal(0, np.sqrt(2 / k), (k, d)))


@mistake("init_params")
def variance_by_both(sizes, rng):
    """Your variance is about 2 / (inputs + outputs), as in Glorot's rule. Here it must depend only
    on the number of inputs."""
    return drawn(sizes, lambda k, d: rng.normal(0, np.sqrt(2 / (d + k)), (k, d)))


@mistake("init_params")
def not_normal(sizes, rng):
    """The mean and the variance of that layer are about right. Each weight must also be a separate
    draw from a normal distribution: not uniform, clipped, rounded or repeated."""
    return drawn(sizes, lambda k, d: rng.uniform(-1, 1, (k, d)) * np.sqrt(6 / d))


@mistake("init_params")
def own_seed(sizes, rng):
    """Every layer of every call must draw new numbers from `rng`. A fixed seed gives the same
    numbers again."""
    return right(sizes, np.random.default_rng(0))


@mistake("init_params")
def other_randomness(sizes, rng):
    """Two generators with the same seed gave different results. All random numbers must come from
    `rng`. np.random.normal, for example, does not use it."""
    return right(sizes, np.random.default_rng())


# Unusual right answers


@unusual("init_params")
def scaled_standard_normal(sizes, rng):
    for d, k in pairwise(sizes):
        yield rng.standard_normal((d, k)).T * (2 / d) ** 0.5
        yield [0] * k


@unusual("init_params")
def last_layer_first(sizes, rng):
    params = ()
    for layer in range(len(sizes) - 1, 0, -1):
        W = rng.standard_normal((sizes[layer], sizes[layer - 1]), dtype=np.float32)
        params = (W / np.sqrt(sizes[layer - 1] / 2), np.zeros(sizes[layer]), *params)
    return params


@unusual("init_params")
def box_muller(sizes, rng):
    params = []
    for d, k in pairwise(sizes):
        u, v = rng.random((2, k, d))
        params += [np.sqrt(-4 * np.log(1 - u) / d) * np.cos(2 * np.pi * v), np.zeros(k)]
    return params
