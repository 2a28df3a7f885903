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
        hint="Logits and upstream may have any finite size. Rows may be far apart.",
    ),
    gradient=Gradient(lambda a, upstream: np.sum(upstream * outputs.softmax(a))),
)


# Known mistakes


@mistake("softmax_backward")
def diagonal_only(a, upstream):
    """Your gradient includes only the effect of each logit on its own probability. A larger logit
    also lowers all the other probabilities in its row."""
    return upstream * softmax(a) * (1 - softmax(a))


@mistake("softmax_backward", by=["size", "value"])
def assumes_one_hot(a, upstream, *, by):
    """Your gradient is the one for only one entry in each row of upstream. For a general loss,
    every entry of upstream counts."""
    chosen = (abs(upstream) if by == "size" else upstream).argmax(axis=1)
    return right(a, upstream * np.eye(a.shape[1])[chosen])


@mistake("softmax_backward", average=[False, True])
def upstream_taken_as_target(a, upstream, *, average):
    """Your result matches the gradient of cross-entropy, with upstream as the target. But upstream
    is the gradient of any loss with respect to the probabilities. Use the chain rule."""
    return (softmax(a) - upstream) / len(a) ** average


@mistake("softmax_backward")
def all_zeros(a, upstream):
    """Your gradient is 0 everywhere. The probabilities of a row sum to 1, so their derivatives sum
    to 0. In the chain rule, each derivative is first multiplied by its entry of upstream."""
    return np.zeros_like(a)


@mistake("softmax_backward")
def passes_through(a, upstream):
    """Your result equals upstream, the gradient with respect to the probabilities. The gradient
    with respect to the logits also needs the derivative of the softmax."""
    return upstream


@mistake("softmax_backward")
def logits_taken_as_probabilities(a, upstream):
    """Your result matches the formula with a in place of the probabilities. a holds logits, and the
    probabilities are their softmax."""
    return a * (upstream - np.sum(upstream * a, axis=1, keepdims=True))


@mistake("softmax_backward", axis=[None, 0])
def rows_mixed(a, upstream, *, axis):
    """Your gradient for one row depends on the other rows. A logit affects only the probabilities
    of its own row, so each row has its own sum."""
    return softmax(a) * (upstream - np.sum(upstream * softmax(a), axis=axis))


@mistake("softmax_backward")
def sums_without_keepdims(a, upstream):
    """Shapes (n, k) and (n,) do not broadcast row by row: NumPy matches the last axes first. A sum
    along an axis removes that axis, unless `keepdims` is set."""
    return softmax(a) * (upstream - np.sum(upstream * softmax(a), axis=1))


@mistake("softmax_backward")
def sum_unweighted(a, upstream):
    """Your result matches the formula with an unweighted sum of each row of upstream. In that sum,
    each entry must be weighted by its probability."""
    return softmax(a) * (upstream - upstream.sum(axis=1, keepdims=True))


@mistake("softmax_backward")
def no_shared_total(a, upstream):
    """Your result equals upstream times the probabilities. That is the derivative of the numerator
    only. The denominator of the softmax also depends on every logit."""
    return softmax(a) * upstream


@mistake("softmax_backward")
def divided_by_n(a, upstream):
    """Your gradient is n times too small. upstream already includes any factor 1/n."""
    return right(a, upstream) / len(a)


@mistake("softmax_backward")
def no_shift(a, upstream):
    """Extreme logits give NaN. There e^a overflows or rounds to 0. A softmax that shifts each row
    is safe at any size, and `softmax` is imported for you."""
    p = np.exp(a) / np.exp(a).sum(axis=1, keepdims=True)
    return p * (upstream - np.sum(upstream * p, axis=1, keepdims=True))


@mistake("softmax_backward")
def overwrites_upstream(a, upstream):
    """Your function changes the input array `upstream`. An operator such as -= changes an array in
    place. The caller still needs the old values."""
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
