"""How sum_backward is marked."""

import numpy as np

import gradient_rules
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1, TIES, copies


def summed(r, shape, axis, keepdims=False, scale=1, size=1):
    a = r.normal(*shape, scale=size)
    return a, axis, keepdims, r.normal(*a.sum(axis=axis, keepdims=keepdims).shape, scale=scale)


QUESTION = Question(
    gradient_rules.sum_backward,
    Check("one axis", summed, [((2, 3), 0), ((2, 3), 1), ((2, 3, 4), 1)], points=3),
    Check("kept axes", summed, [((2, 3), 0, True), ((2, 3), 1, True), ((2, 3, 4), 1, True)]),
    Check("negative axes", summed, [((2, 3), -1), ((2, 3), -1, True), ((2, 3, 4), -2)]),
    Check("all axes", summed, [((2, 3), None), ((2, 3), None, True), ((), None)]),
    Check(SIZE_1, summed, [((3,), 0), ((1, 3), 1), ((1, 1), 0), ((3, 3), 1), ((2, 1, 2), 0)]),
    Check(MAGNITUDES, summed, [((2, 3), 1, False, scale) for scale in (0, 1e-4, 1e8)]),
    Check(TIES, summed, [((5, 4, 3), 1)], ties=True),
    ByFormula(summed, [((4, 5), 1, False, 1, size) for size in (1, 1e5)]),
    gradient=Gradient(lambda a, axis, keep, up: np.sum(up * a.sum(axis=axis, keepdims=keep))),
)


# Known mistakes


@mistake("sum_backward")
def passes_through(a, axis, keepdims, upstream):
    """The result equals upstream. Every entry of a needs a gradient: that of the sum which it went
    into."""
    return upstream


@mistake("sum_backward")
def not_spread(a, axis, keepdims, upstream):
    """The summed axis has length 1 in the result. Each entry along that axis needs its own copy of
    the gradient."""
    return upstream if axis is None or keepdims else np.expand_dims(upstream, axis)


@mistake("sum_backward", by=["product", "broadcast_to"])
def axis_not_restored(a, axis, keepdims, upstream, *, by):
    """Your function fails when the sum has dropped an axis other than the first. Broadcasting lines
    shapes up at the end, so upstream needs its missing axis back."""
    return upstream * np.ones(a.shape) if by == "product" else np.broadcast_to(upstream, a.shape)


@mistake("sum_backward")
def keepdims_ignored(a, axis, keepdims, upstream):
    """With keepdims, your function fails or gives one axis too many. In that case upstream still
    has the summed axis."""
    return np.ones(a.shape) * (upstream if axis is None else np.expand_dims(upstream, axis))


@mistake("sum_backward")
def none_not_handled(a, axis, keepdims, upstream):
    """Your function fails when axis is None. Then all the entries went into a single sum."""
    return np.ones(a.shape) * (upstream if keepdims else np.expand_dims(upstream, axis))


@mistake("sum_backward")
def shared_out(a, axis, keepdims, upstream):
    """The result is the gradient of a mean. In a sum, each entry has slope 1, however many entries
    there are."""
    return right(a, axis, keepdims, upstream) / copies(a, upstream)


@mistake("sum_backward")
def all_ones(a, axis, keepdims, upstream):
    """The result is all ones. Those are the slopes, and the chain rule multiplies them by
    upstream."""
    return np.ones(a.shape)


@mistake("sum_backward")
def times_the_input(a, axis, keepdims, upstream):
    """Each entry is a times the right value. The slope of a sum does not depend on what is being
    added."""
    return right(a, axis, keepdims, upstream) * a


# Unusual right answers


@unusual("sum_backward")
def read_only_view(a, axis, keepdims, upstream):
    kept = a.sum(axis=axis, keepdims=True).shape
    return np.broadcast_to(np.reshape(upstream, kept), a.shape)


@unusual("sum_backward")
def repeated(a, axis, keepdims, upstream):
    if axis is None:
        return np.full(a.shape, np.sum(upstream))
    if keepdims:
        return np.repeat(upstream, a.shape[axis], axis=axis)
    return np.stack([upstream] * a.shape[axis], axis=axis)
