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
    """db is a single number. Each output has a bias of its own, so add up over the examples
    only."""
    return *right(h, W, upstream)[:2], upstream.sum()


@mistake("linear_backward")
def db_not_summed(h, W, upstream):
    """db has a row for each example. All the examples share one bias, so their parts add up."""
    return *right(h, W, upstream)[:2], upstream


@mistake("linear_backward")
def db_averaged(h, W, upstream):
    """db is averaged over the examples. Any average is already in upstream, so their parts only
    need adding up."""
    return *right(h, W, upstream)[:2], upstream.mean(axis=0)


@mistake("linear_backward")
def db_over_outputs(h, W, upstream):
    """db has an entry for each example, so the sum runs along the wrong axis. Each bias belongs to
    one output, and is shared by the examples."""
    return *right(h, W, upstream)[:2], upstream.sum(axis=1)


@mistake("linear_backward")
def db_as_row(h, W, upstream):
    """db holds the right numbers, but has an extra axis. It should be a flat vector, like b."""
    return *right(h, W, upstream)[:2], upstream.sum(axis=0, keepdims=True)


@mistake("linear_backward")
def db_from_one_example(h, W, upstream):
    """db comes from the first example alone. All the examples share the bias, so each adds its
    part."""
    return *right(h, W, upstream)[:2], upstream[0]


@mistake("linear_backward", divided=["dW", "dW db", "dh dW db"])
def averaged_again(h, W, upstream, *, divided):
    """dW is n times too small. Any average over the examples is already in upstream, so no
    gradient here needs another."""
    grads = zip(("dh", "dW", "db"), right(h, W, upstream))
    return [grad / len(h) if name in divided else grad for name, grad in grads]


@mistake("linear_backward")
def dw_transposed(h, W, upstream):
    """dW is transposed. It has an entry for each weight, in the same place, so like W it has one
    row for each output."""
    return upstream @ W, h.T @ upstream, upstream.sum(axis=0)


@mistake("linear_backward", by=["matmul", "dot"])
def weights_transposed(h, W, upstream, *, by):
    """dh uses W the same way round as the forward pass does. Going back leads from outputs to
    inputs, so it is the outputs that must meet in the product."""
    return getattr(np, by)(upstream, W.T), upstream.T @ h, upstream.sum(axis=0)


@mistake("linear_backward", order=["dW db dh", "dW dh db"])
def out_of_order(h, W, upstream, *, order):
    """The three gradients are right, but come in another order than the docstring's."""
    grads = dict(zip(("dh", "dW", "db"), right(h, W, upstream)))
    return [grads[name] for name in order.split()]


@mistake("linear_backward")
def upstream_ignored(h, W, upstream):
    """Your gradients are those for an upstream of all ones. The chain rule weights each output's
    effect by how much that output matters to the loss."""
    return right(h, W, np.ones_like(upstream))


# Unusual right answers


@unusual("linear_backward")
def einsum(h, W, upstream):
    dh, dW = np.einsum("nk,kd->nd", upstream, W), np.einsum("nk,nd->kd", upstream, h)
    return [dh, dW, np.ones(len(h)) @ upstream]


@unusual("linear_backward")
def outer_products(h, W, upstream):
    return [W.T @ row for row in upstream], sum(map(np.outer, upstream, h)), sum(upstream)
