"""How unbroadcast is marked."""

import numpy as np

import gradient_rules
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1, TIES, copies, cut_to


def broadcast(r, before, after, scale=1, size=1):
    return r.normal(*before, scale=size), r.normal(*after, scale=scale)


QUESTION = Question(
    gradient_rules.unbroadcast,
    Check(
        "one axis added or stretched",
        broadcast,
        [((3,), (2, 3)), ((2, 1), (2, 3)), ((1, 3), (2, 3)), ((2, 3), (2, 3))],
        points=3,
    ),
    Check(
        "several axes at once",
        broadcast,
        [
            ((2,), (3, 2, 2)),
            ((3, 1), (2, 3, 2)),
            ((1, 3, 1), (2, 3, 4)),
            ((3, 1, 5, 1), (2, 6, 3, 4, 5, 2)),
        ],
        points=3,
    ),
    Check(
        SIZE_1,
        broadcast,
        [
            ((), (2, 3)),
            ((), ()),
            ((1,), (3,)),
            ((3,), (1, 3)),
            ((1, 1), (1, 1)),
            ((3,), (3, 3)),
            ((3, 1), (3, 3, 3)),
        ],
        points=2,
        hint="An array of shape () has no axes. An added axis may have length 1.",
    ),
    Check(MAGNITUDES, broadcast, [((3, 1), (2, 3, 4), scale) for scale in (0, 1e-4, 1e8)]),
    Check(TIES, broadcast, [((5, 1), (4, 5, 3))], ties=True),
    ByFormula(broadcast, [((4, 1, 3), (2, 4, 5, 3), 1, size) for size in (1, 1e5)]),
    gradient=Gradient(lambda a, upstream: np.sum(upstream * a)),
)


# Known mistakes


@mistake("unbroadcast")
def unchanged(a, upstream):
    """The result equals upstream, even where a has another shape. An entry that was copied gets
    the sum of its copies' gradients."""
    return upstream


@mistake("unbroadcast")
def only_added_axes(a, upstream):
    """Where a has an axis of length 1, the result has a longer one. Broadcasting also copies along
    each axis where a has length 1."""
    while upstream.ndim > a.ndim:
        upstream = upstream.sum(axis=0)
    return upstream


@mistake("unbroadcast")
def one_added_axis(a, upstream):
    """Your function fails when upstream has at least two more axes than a. Broadcasting can add any
    number of axes in front."""
    if upstream.ndim > a.ndim:
        upstream = upstream.sum(axis=0)
    return upstream.sum(axis=tuple(i for i, n in enumerate(a.shape) if n == 1), keepdims=True)


@mistake("unbroadcast")
def only_stretched_axes(a, upstream):
    """The result has as many axes as upstream, even where a has fewer. Broadcasting can add axes in
    front, but the result must have the shape of a."""
    for axis, length in enumerate(a.shape):
        if length == 1:
            upstream = upstream.sum(axis=axis, keepdims=True)
    return upstream


@mistake("unbroadcast")
def axes_dropped(a, upstream):
    """Where a has an axis of length 1, the result has no axis. A sum drops its axis unless it is
    told to keep it."""
    upstream = upstream.sum(axis=tuple(range(upstream.ndim - a.ndim)))
    return upstream.sum(axis=tuple(i for i, n in enumerate(a.shape) if n == 1))


@mistake("unbroadcast")
def one_stretched_axis(a, upstream):
    """Your function fails when a has several axes of length 1. Each of them may have been
    stretched."""
    upstream = upstream.sum(axis=tuple(range(upstream.ndim - a.ndim)))
    return upstream.sum(axis=a.shape.index(1), keepdims=True) if 1 in a.shape else upstream


@mistake("unbroadcast")
def stretched_too_early(a, upstream):
    """The result is wrong when axes were both added and stretched. Shapes line up at their last
    axis, so axis 0 of a need not be axis 0 of upstream."""
    for axis, length in enumerate(a.shape):
        if length == 1:
            upstream = upstream.sum(axis=axis, keepdims=True)
    return upstream.sum(axis=tuple(range(upstream.ndim - a.ndim)))


@mistake("unbroadcast")
def added_at_the_end(a, upstream):
    """Your function behaves as if the new axes were the last axes of upstream. Broadcasting adds
    its new axes in front."""
    while upstream.ndim > a.ndim:
        upstream = upstream.sum(axis=-1)
    return upstream.sum(axis=tuple(i for i, n in enumerate(a.shape) if n == 1), keepdims=True)


@mistake("unbroadcast")
def averaged(a, upstream):
    """Each entry is the mean of its copies' gradients. Moving an entry moves all its copies, so
    their effects add up."""
    return right(a, upstream) / copies(a, upstream)


@mistake("unbroadcast")
def first_copy(a, upstream):
    """Each entry has the gradient of its first copy only. Every copy affects the loss."""
    return cut_to(a, upstream)


# Unusual right answers


@unusual("unbroadcast")
def one_axis_at_a_time(a, upstream):
    while upstream.ndim > a.ndim:
        upstream = upstream.sum(axis=0)
    for axis in range(a.ndim):
        if a.shape[axis] != upstream.shape[axis]:
            upstream = upstream.sum(axis=axis, keepdims=True)
    return upstream


@unusual("unbroadcast")
def by_origin(a, upstream):
    origin = np.broadcast_to(np.arange(a.size).reshape(a.shape), upstream.shape)
    return np.bincount(origin.ravel(), upstream.ravel()).reshape(a.shape)


@unusual("unbroadcast")
def padded_shape(a, upstream):
    padded = (1,) * (upstream.ndim - a.ndim) + a.shape
    return upstream.sum(axis=tuple(i for i, n in enumerate(padded) if n == 1)).reshape(a.shape)
