"""How dropout_mask is marked."""

import numpy as np

import deep_layers
import public
from gradkit.authoring import Check, Question, mistake, unusual


def drawn(r, n, d, low, high):
    return (n, d), round(r.number(low, high), 2), r.rng()


def one_generator(r):
    return (100, 120), 0.4, r.rng(shared=True)


LARGE = [(100, 120, 0.15, 0.35), (150, 80, 0.65, 0.85)]
QUESTION = Question(
    deep_layers.dropout_mask,
    Check("large masks", drawn, LARGE, points=4, judge=public.independently_drawn),
    Check(
        "small masks",
        drawn,
        [(2, 3, 0.2, 0.8), (1, 1, 0.2, 0.8), (1, 4, 0.2, 0.8), (4, 1, 0.9, 0.99)],
        judge=public.shaped,
    ),
    Check("p = 0", drawn, [(2, 3, 0, 0), (30, 40, 0, 0)], judge=public.keeps_all),
    Check("a new mask each time", one_generator, [(), ()], judge=public.independently_drawn),
    Check("the count is random", drawn, [(4, 6, 0.5, 0.5)] * 16, judge=public.counts_vary),
)


# Known mistakes


@mistake("dropout_mask")
def keeps_p(shape, p, rng):
    """That is the share that should be kept. p is the probability of a 0."""
    return rng.random(shape) < p


@mistake("dropout_mask")
def normal_draws(shape, p, rng):
    """Each entry must be 0 with probability p. A uniform draw from 0 to 1, for example, is below p
    with that probability."""
    return rng.normal(size=shape) > p


@mistake("dropout_mask")
def scaled(shape, p, rng):
    """Those equal 1 / (1 - p). Here the mask only says what is kept. Scaling is the layer's
    job."""
    return (rng.random(shape) >= p) / (1 - p)


@mistake("dropout_mask")
def one_row_for_all(shape, p, rng):
    """Each entry needs a draw of its own, so that different examples can lose different units."""
    return np.ones(shape) * (rng.random(shape[1]) >= p)


@mistake("dropout_mask")
def fixed_count(shape, p, rng):
    """The entries must be independent, so the number of dropped ones should vary by chance."""
    size = shape[0] * shape[1]
    return rng.permutation(size).reshape(shape) >= round(p * size)


@mistake("dropout_mask")
def own_seed(shape, p, rng):
    """Each call must take new numbers from the generator that it is given."""
    return np.random.default_rng(0).random(shape) >= p


@mistake("dropout_mask")
def global_generator(shape, p, rng):
    """The same seed gave two different masks. rng must be the only source of randomness, so that
    a run can be repeated."""
    return np.random.rand(*shape) >= p


# Unusual right answers


@unusual("dropout_mask")
def binomial(shape, p, rng):
    return rng.binomial(1, 1 - p, shape)


@unusual("dropout_mask")
def by_columns(shape, p, rng):
    columns = [rng.choice([1.0, 0.0], shape[0], p=[1 - p, p]) for _ in range(shape[1])]
    return np.column_stack(columns)


@unusual("dropout_mask")
def count_then_places(shape, p, rng):
    size = shape[0] * shape[1]
    return rng.permutation(size).reshape(shape) >= rng.binomial(size, p)
