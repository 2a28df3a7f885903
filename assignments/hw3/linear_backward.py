"""How linear_backward is marked."""

import numpy as np

import backprop
import outputs
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1, TIES


def layer_inputs(r, n, d, k, scale=1):
    return r.normal(n, d), r.normal(k, d), r.normal(n, k, scale=scale)


def large_layer(r, size):
    """A layer is linear, so even a step of 1 is exact, unless the values are far larger."""
    return r.normal(4, 3, scale=size), r.normal(5, 3, scale=size), r.normal(4, 5)


QUESTION = Question(
    backprop.linear_backward,
    Check("ordinary layers", layer_inputs, [(2, 3, 4), (13, 7, 5), (5, 2, 3)], points=4),
    Check(SIZE_1, layer_inputs, [(1, 1, 1), (1, 3, 2), (3, 1, 2), (3, 2, 1), (3, 3, 3)], points=2),
    Check(
        MAGNITUDES,
        layer_inputs,
        [dict(n=2, d=3, k=4, scale=scale) for scale in (0, 1e-4, 20, 1e6)],
    ),
    Check(TIES, layer_inputs, [(5, 4, 3)], ties=True),
    ByFormula(large_layer, [1, 1e5]),
    gradient=Gradient(
        lambda point, W, upstream: np.sum(upstream * outputs.linear(*point)),
        point=lambda h, W, upstream: [h, W, np.zeros(len(W))],
    ),
    returns=("dh", "dW", "db"),
)


# Known mistakes


@mistake("linear_backward")
def db_scalar(h, W, upstream):
    """db is a single number, with no axis. Each output has its own bias, so db has the shape (k,).
    The sum is over the examples only."""
    return *right(h, W, upstream)[:2], upstream.sum()


@mistake("linear_backward")
def db_not_summed(h, W, upstream):
    """db has one row for each example. All the examples use the same bias, so db is the sum of
    these rows."""
    return *right(h, W, upstream)[:2], upstream


@mistake("linear_backward")
def db_averaged(h, W, upstream):
    """db equals the mean over the examples. It must be their sum, because upstream already includes
    any factor 1/n."""
    return *right(h, W, upstream)[:2], upstream.mean(axis=0)


@mistake("linear_backward")
def db_over_outputs(h, W, upstream):
    """db has one entry for each example: it equals a sum over the outputs. It needs one entry for
    each output, which is a sum over the examples."""
    return *right(h, W, upstream)[:2], upstream.sum(axis=1)


@mistake("linear_backward")
def db_as_row(h, W, upstream):
    """db has one axis too many. It must have the shape (k,), like b."""
    return *right(h, W, upstream)[:2], upstream.sum(axis=0, keepdims=True)


@mistake("linear_backward")
def db_from_one_example(h, W, upstream):
    """db equals the gradient from the first example only. All the examples use the same bias, so
    all of them add to db."""
    return *right(h, W, upstream)[:2], upstream[0]


@mistake("linear_backward", divided=["dW", "dW db", "dh dW db"])
def averaged_again(h, W, upstream, *, divided):
    """dW is n times too small. upstream already includes any factor 1/n, so no gradient here needs
    another."""
    grads = zip(("dh", "dW", "db"), right(h, W, upstream))
    return [grad / len(h) if name in divided else grad for name, grad in grads]


@mistake("linear_backward")
def dw_transposed(h, W, upstream):
    """Your dW is the transpose of the right one. It must have the same shape as W, with one row for
    each output."""
    return upstream @ W, h.T @ upstream, upstream.sum(axis=0)


@mistake("linear_backward", by=["matmul", "dot"])
def weights_transposed(h, W, upstream, *, by):
    """The shapes in a matrix product do not fit. The left matrix needs as many columns as the right
    one has rows. upstream is (n, k), W is (k, d), and h is (n, d)."""
    return getattr(np, by)(upstream, W.T), upstream.T @ h, upstream.sum(axis=0)


@mistake("linear_backward", order=["dW db dh", "dW dh db"])
def out_of_order(h, W, upstream, *, order):
    """The three gradients are in the wrong order. The order must be (dh, dW, db)."""
    grads = dict(zip(("dh", "dW", "db"), right(h, W, upstream)))
    return [grads[name] for name in order.split()]


@mistake("linear_backward")
def upstream_ignored(h, W, upstream):
    """Your gradients are those for an upstream of all ones. In the chain rule, the derivative of
    each output is multiplied by its entry of upstream."""
    return right(h, W, np.ones_like(upstream))


# Unusual right answers


@unusual("linear_backward")
def einsum(h, W, upstream):
    dh, dW = np.einsum("nk,kd->nd", upstream, W), np.einsum("nk,nd->kd", upstream, h)
    return [dh, dW, np.ones(len(h)) @ upstream]


@unusual("linear_backward")
def outer_products(h, W, upstream):
    return [W.T @ row for row in upstream], sum(map(np.outer, upstream, h)), sum(upstream)
