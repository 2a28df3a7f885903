"""How softmax_backward is marked."""

import numpy as np

import activations
import outputs
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from outputs import log_softmax, softmax
from shared import MAGNITUDES, SIZE_1, TIES

A = np.array


def softmax_inputs(r, n, k, offset=0, spread=2, upstream=1):
    a = r.signed(offset, offset, n, 1) + r.normal(n, k, scale=spread)
    return a, r.normal(n, k, scale=upstream)


QUESTION = Question(
    activations.softmax_backward,
    Check("dense upstream gradients", softmax_inputs, [(2, 3), (7, 11), (4, 2)], points=4),
    Check(SIZE_1, softmax_inputs, [(1, 2), (1, 4), (2, 2), (3, 3)]),
    Check(TIES, softmax_inputs, [(4, 5)], ties=True),
    ByFormula(
        softmax_inputs,
        [dict(n=4, k=6, offset=0, spread=1), dict(n=4, k=6, offset=0, spread=1, upstream=1e8)],
    ),
    Check(
        MAGNITUDES,
        softmax_inputs,
        [
            dict(n=4, k=3, offset=0, spread=0),
            dict(n=4, k=3, offset=0, spread=2, upstream=1e-3),
            dict(n=4, k=3, offset=0, spread=6, upstream=1e4),
            dict(n=4, k=3, offset=1e3),
            dict(n=4, k=3, offset=0, spread=1e30),
        ],
        points=2,
        examples=[[A([[level, level - 1]]), A([[3.0, 1.0]])] for level in (800.0, -800.0)],
        hint="Logits may have any finite size, and each row its own.",
    ),
    gradient=Gradient(lambda a, upstream: np.sum(upstream * outputs.softmax(a))),
)


# Known mistakes


@mistake("softmax_backward")
def diagonal_only(a, upstream):
    """You count only each logit's effect on its own probability, as for a sigmoid. Raising one
    logit also lowers all the other probabilities in its row."""
    return upstream * softmax(a) * (1 - softmax(a))


@mistake("softmax_backward", by=["size", "value"])
def assumes_one_hot(a, upstream, *, by):
    """Only one entry in each row of upstream counts. That is enough after a cross-entropy with
    one-hot targets, but in general every probability affects the loss."""
    chosen = (abs(upstream) if by == "size" else upstream).argmax(axis=1)
    return right(a, upstream * np.eye(a.shape[1])[chosen])


@mistake("softmax_backward", average=[False, True])
def upstream_taken_as_target(a, upstream, *, average):
    """You use the shortcut for cross-entropy, with upstream as the target. Here upstream is the
    gradient of any loss, and must be carried through the softmax by the chain rule."""
    return (softmax(a) - upstream) / len(a) ** average


@mistake("softmax_backward")
def all_zeros(a, upstream):
    """Your gradient is 0 everywhere. A row's probabilities always sum to 1, so their slopes cancel
    unless each is first weighted by its own entry of upstream."""
    return np.zeros_like(a)


@mistake("softmax_backward")
def passes_through(a, upstream):
    """You return upstream as it came. That is the gradient at the probabilities, and it has yet to
    go back through the softmax."""
    return upstream


@mistake("softmax_backward")
def logits_taken_as_probabilities(a, upstream):
    """You use a as if it held the probabilities. It holds the logits, so the softmax has yet to be
    applied."""
    return a * (upstream - np.sum(upstream * a, axis=1, keepdims=True))


@mistake("softmax_backward", axis=[None, 0])
def rows_mixed(a, upstream, *, axis):
    """Your sum takes in other examples' rows. A logit affects only the probabilities of its own
    row."""
    return softmax(a) * (upstream - np.sum(upstream * softmax(a), axis=axis))


@mistake("softmax_backward")
def sums_without_keepdims(a, upstream):
    """One number for each row is lined up with the columns, which fails or mixes up the rows. A
    sum drops its axis unless it is told to keep it."""
    return softmax(a) * (upstream - np.sum(upstream * softmax(a), axis=1))


@mistake("softmax_backward")
def sum_unweighted(a, upstream):
    """You subtract the plain total of each row of upstream. Each entry should count in proportion
    to its probability."""
    return softmax(a) * (upstream - upstream.sum(axis=1, keepdims=True))


@mistake("softmax_backward")
def no_shared_total(a, upstream):
    """You differentiate the numerator of the softmax alone. Its denominator depends on every
    logit too."""
    return softmax(a) * upstream


@mistake("softmax_backward")
def divided_by_n(a, upstream):
    """Your gradient is n times too small. Any average over the examples is already in upstream."""
    return right(a, upstream) / len(a)


@mistake("softmax_backward")
def no_shift(a, upstream):
    """Extreme logits give NaN, as when their exponentials overflow or all round to 0. Your own
    softmax should already deal with that, so build on it."""
    p = np.exp(a) / np.exp(a).sum(axis=1, keepdims=True)
    return p * (upstream - np.sum(upstream * p, axis=1, keepdims=True))


@mistake("softmax_backward")
def overwrites_upstream(a, upstream):
    """The values are right, but the caller's upstream is changed. An operator such as -= writes
    into the caller's array; make a new one instead."""
    upstream -= np.sum(upstream * softmax(a), axis=1, keepdims=True)
    return softmax(a) * upstream


# Unusual right answers


@unusual("softmax_backward")
def full_jacobian(a, upstream):
    return [(np.diag(p) - np.outer(p, p)) @ row for p, row in zip(softmax(a), upstream)]


@unusual("softmax_backward")
def three_loops(a, upstream):
    p, grad = softmax(a), np.zeros(a.shape)
    for n in range(len(a)):
        for i in range(a.shape[1]):
            for j in range(a.shape[1]):
                grad[n, j] += upstream[n, i] * p[n, i] * ((i == j) - p[n, j])
    return grad


@unusual("softmax_backward")
def contracted(a, upstream):
    p = np.exp(log_softmax(a))
    return p * upstream - np.einsum("ni,ni,nj->nj", upstream, p, p)
