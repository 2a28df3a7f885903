"""How max_pool and max_pool_backward are marked."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import pooling
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1, SPEED, TIES, TIME_LIMIT, image, output_shape, repeated

# Each is (the images' shape, size, stride).
TILED = [((1, 1, 2, 4), 2, 2), ((2, 3, 4, 2), 2, 2), ((2, 1, 6, 9), 3, 3)]
OVERLAPPING = [((1, 1, 2, 4), 2, 1), ((2, 3, 4, 5), 3, 1), ((1, 2, 7, 5), 3, 2)]
LEFT_OUT = [((1, 1, 2, 5), 2, 2), ((2, 2, 5, 7), 2, 2), ((1, 2, 9, 6), 2, 3)]
NARROW = [((1, 1, 1, 1), 1, 1), ((2, 1, 3, 4), 1, 2), ((2, 3, 4, 4), 4, 1), ((2, 2, 2, 2), 2, 2)]
EXTREME = [(*TILED[0], 1, -10), (*TILED[0], 1e6), (*TILED[0], 1e6, -1e12), (*TILED[0], 1e-3, 1e3)]
MANY = 16, 16, 17, 17  # about 65,000 windows
EXAMPLE = image([1, 5, 2, 0], [3, 4, 6, 1])


def distinct(r, shape, size, stride, scale=1, centre=0):
    """No two values are close, so every window has a clear winner."""
    ranks = r.generator.permutation(np.prod(shape)).reshape(shape)
    return (ranks - ranks.size // 2 + r.number(0.1, 0.9)) * scale / 4 + centre, size, stride


def tied(r, shape, size, stride, values):
    return r.generator.integers(values, size=shape).astype(float), size, stride


def many_windows(r):
    return repeated(r, *MANY), 2, 1


def with_upstream(make):
    def inputs(r, *entry):
        X, size, stride = make(r, *entry)
        shape = output_shape(X.shape, (X.shape[1], size, size), stride, 0)
        upstream = repeated(r, *shape) if make is many_windows else r.signed(0.2, 2, *shape)
        return X, upstream, size, stride

    return inputs


def checks(adapt, example, tie, overlap):
    ties = [(*TILED[0], 1), (*TILED[1], 2), (*OVERLAPPING[1], 3)]
    return [
        Check("windows side by side", adapt(distinct), TILED, examples=[example], points=3),
        Check("overlapping windows", adapt(distinct), OVERLAPPING, examples=[overlap], points=3),
        Check("pixels in no window", adapt(distinct), LEFT_OUT),
        Check(SIZE_1, adapt(distinct), NARROW),
        Check(MAGNITUDES, adapt(distinct), EXTREME),
        Check(TIES, adapt(tied), ties, examples=[tie], points=2),
        Check(SPEED, adapt(many_windows), time_limit=TIME_LIMIT, points=5),
    ]


def pooled_loss(X, upstream, size, stride):
    """A slight slope in reading order makes the first of some tied values a clear winner."""
    slope = 1e-4 * np.arange(X[0, 0].size).reshape(X.shape[2:])
    return np.sum(upstream * pooling.max_pool(X - slope, size, stride))


TIE, PEAK = image([1, 4], [4, 2]), image([1, 9, 2], [3, 4, 6])
QUESTIONS = [
    Question(
        pooling.max_pool, *checks(lambda make: make, [EXAMPLE, 2, 2], [TIE, 2, 2], [PEAK, 2, 1])
    ),
    Question(
        pooling.max_pool_backward,
        *checks(
            with_upstream,
            [EXAMPLE, image([7, 8]), 2, 2],
            [TIE, image([5]), 2, 2],
            [PEAK, image([7, 8]), 2, 1],
        ),
        ByFormula(with_upstream(distinct), [((2, 2, 4, 4), 2, 2, scale) for scale in (1, 1e5)]),
        gradient=Gradient(pooled_loss),
        returns="dX",
    ),
]


def windows(X, size, stride):
    """(n, c, oh, ow, size * size)"""
    view = sliding_window_view(X, (size, size), axis=(2, 3))[:, :, ::stride, ::stride]
    return view.reshape(*view.shape[:4], -1)


def spread(shape, parts, size, stride):
    """Add up what each window gives to each of its pixels."""
    dX, (oh, ow) = np.zeros(shape), parts.shape[2:4]
    for place, (u, v) in enumerate(np.ndindex(size, size)):
        rows, columns = slice(u, u + oh * stride, stride), slice(v, v + ow * stride, stride)
        dX[:, :, rows, columns] += parts[..., place]
    return dX


def winners(X, size, stride):
    """The example, channel, i and j of each window, and its maximum's row and column in it."""
    first = windows(X, size, stride).argmax(axis=-1)
    return *np.indices(first.shape), *np.divmod(first, size)


# Known mistakes


@mistake("max_pool")
def averaged(X, size, stride):
    """Your results are the means of the windows. Max pooling keeps the largest value."""
    return windows(X, size, stride).mean(axis=-1)


@mistake("max_pool")
def never_negative(X, size, stride):
    """Your result is 0 where a whole window is negative. The largest of some negative values is
    negative too."""
    return windows(X, size, stride).max(axis=-1, initial=0)


@mistake("max_pool")
def channels_mixed(X, size, stride):
    """All the channels get the same result, the maximum over all of them. Each channel is pooled on
    its own."""
    return right(X, size, stride).max(axis=1, keepdims=True).repeat(X.shape[1], axis=1)


@mistake("max_pool")
def stride_ignored(X, size, stride):
    """Your windows are always side by side, whatever the stride is. They start `stride` pixels
    apart, so they may overlap or leave gaps."""
    return windows(X, size, size).max(axis=-1)


@mistake("max_pool")
def steps_of_one(X, size, stride):
    """The shape is right, but the values come from windows that are 1 pixel apart. Neighbouring
    outputs have windows that are `stride` pixels apart."""
    oh, ow = right(X, size, stride).shape[2:]
    return windows(X, size, 1).max(axis=-1)[:, :, :oh, :ow]


@mistake("max_pool")
def reshaped_only(X, size, stride):
    """Each result is the maximum of entries that follow one another along the rows, not of a
    square. A window has `size` rows and `size` columns."""
    n, c, h, w = X.shape
    return X.reshape(n, c, h // size, w // size, size * size).max(axis=-1)


@mistake("max_pool_backward")
def overlaps_overwritten(X, upstream, size, stride):
    """A pixel that is the maximum of several windows gets the gradient of only one. The parts add
    up. If you use `+=` with index arrays, note that it adds only once at a repeated index."""
    (e, c, i, j, u, v), dX = winners(X, size, stride), np.zeros(X.shape)
    dX[e, c, i * stride + u, j * stride + v] += upstream
    return dX


@mistake("max_pool_backward")
def windows_overwritten(X, upstream, size, stride):
    """Where windows overlap, dX holds the values from the last window only, even its zeros. The
    parts from all the windows add up."""
    dX, (oh, ow) = np.zeros(X.shape), upstream.shape[2:]
    first = windows(X, size, stride).argmax(axis=-1)
    for u, v in reversed(list(np.ndindex(size, size))):
        part = upstream * (first == u * size + v)
        dX[:, :, u : u + oh * stride : stride, v : v + ow * stride : stride] = part
    return dX


@mistake("max_pool_backward")
def every_tie_wins(X, upstream, size, stride):
    """When a window holds its maximum several times, each of them gets the whole gradient. Only the
    first must get it."""
    values = windows(X, size, stride)
    mask = values == values.max(axis=-1, keepdims=True)
    return spread(X.shape, mask * upstream[..., None], size, stride)


@mistake("max_pool_backward")
def ties_shared(X, upstream, size, stride):
    """Tied maxima share the gradient equally. Some libraries do that, but here the first of them
    gets it all."""
    values = windows(X, size, stride)
    mask = values == values.max(axis=-1, keepdims=True)
    shares = mask / mask.sum(axis=-1, keepdims=True)
    return spread(X.shape, shares * upstream[..., None], size, stride)


@mistake("max_pool_backward")
def last_tie_wins(X, upstream, size, stride):
    """When a window holds its maximum several times, the last of them gets the gradient. It must be
    the first."""
    last = size * size - 1 - windows(X, size, stride)[..., ::-1].argmax(axis=-1)
    return spread(X.shape, np.eye(size * size)[last] * upstream[..., None], size, stride)


@mistake("max_pool_backward", averaged=[True, False])
def whole_window(X, upstream, size, stride, *, averaged):
    """Every pixel of a window gets some gradient. A small change to a pixel that is not the maximum
    does not change the output."""
    shares = np.ones(size * size) / (size * size if averaged else 1)
    return spread(X.shape, shares * upstream[..., None], size, stride)


@mistake("max_pool_backward")
def times_the_maximum(X, upstream, size, stride):
    """Each gradient is multiplied by the value of its pixel. The output is a copy of the maximum,
    so its slope with respect to that pixel is 1."""
    return right(X, upstream, size, stride) * X


@mistake("max_pool_backward")
def row_and_column_swapped(X, upstream, size, stride):
    """Inside each window, the gradient is at the transposed place of the maximum. A flattened
    window lists its first row first."""
    (e, c, i, j, u, v), dX = winners(X, size, stride), np.zeros(X.shape)
    np.add.at(dX, (e, c, i * stride + v, j * stride + u), upstream)
    return dX


# Unusual right answers


@unusual("max_pool")
def window_view(X, size, stride):
    return sliding_window_view(X, (size, size), (2, 3))[:, :, ::stride, ::stride].max(axis=(4, 5))


@unusual("max_pool")
def running_maximum(X, size, stride):
    (h, w), best = X.shape[2:], -np.inf
    for u, v in np.ndindex(size, size):
        rows, columns = slice(u, h - size + u + 1, stride), slice(v, w - size + v + 1, stride)
        best = np.maximum(best, X[:, :, rows, columns])
    return best


@unusual("max_pool_backward")
def one_hot_masks(X, upstream, size, stride):
    mask = windows(X, size, stride).argmax(axis=-1)[..., None] == np.arange(size * size)
    return spread(X.shape, mask * upstream[..., None], size, stride)


@unusual("max_pool_backward")
def bincount(X, upstream, size, stride):
    e, c, i, j, u, v = winners(X, size, stride)
    places = np.ravel_multi_index((e, c, i * stride + u, j * stride + v), X.shape)
    return np.bincount(places.ravel(), upstream.ravel(), X.size).reshape(X.shape)
