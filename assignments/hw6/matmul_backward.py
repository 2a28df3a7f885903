"""How matmul_backward is marked."""

import numpy as np

import gradient_rules
from gradient_rules import unbroadcast
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1, TIES, copies


def product(r, left, right, scale=1, size=1):
    a, b = r.normal(*left, scale=size), r.normal(*right, scale=size)
    return a, b, r.normal(*(a @ b).shape, scale=scale)


QUESTION = Question(
    gradient_rules.matmul_backward,
    Check(
        "two matrices", product, [((1, 2), (2, 3)), ((2, 3), (3, 4)), ((7, 5), (5, 3))], points=3
    ),
    Check("batches", product, [((2, 1, 3), (2, 3, 2)), ((2, 3, 4, 5), (2, 3, 5, 6))], points=2),
    Check(
        "broadcast batches",
        product,
        [
            ((2, 1, 3), (3, 2)),
            ((1, 3), (2, 3, 2)),
            ((1, 2, 3), (5, 3, 4)),
            ((2, 1, 4, 5), (3, 5, 6)),
            ((2, 3, 4, 5), (5, 6)),
        ],
        points=3,
    ),
    Check(
        SIZE_1,
        product,
        [((1, 1), (1, 1)), ((3, 1), (1, 3)), ((1, 2, 3), (3, 1)), ((3, 3, 3), (3, 3, 3))],
    ),
    Check(MAGNITUDES, product, [((2, 3), (3, 4), scale) for scale in (0, 1e-4, 1e6)]),
    Check(TIES, product, [((5, 4), (4, 3))], ties=True),
    ByFormula(product, [((4, 3), (3, 5), 1, size) for size in (1, 1e5)]),
    gradient=Gradient(lambda a, b, upstream: np.sum(upstream * (a @ b)), wrt=["a", "b"]),
    returns=("da", "db"),
)


def swapped(matrices):
    return matrices.swapaxes(-1, -2)


# Known mistakes


@mistake("matmul_backward")
def all_axes_reversed(a, b, upstream):
    """Your function fails with batch axes. Each matrix in a batch must be transposed on its own. If
    you use .T, note that it reverses all the axes of an array."""
    return unbroadcast(a, upstream @ b.T), unbroadcast(b, a.T @ upstream)


@mistake("matmul_backward")
def not_unbroadcast(a, b, upstream):
    """A matrix that the whole batch shares gets one gradient for each use. It was broadcast, so
    those gradients add up."""
    return upstream @ swapped(b), swapped(a) @ upstream


@mistake("matmul_backward")
def only_b_unbroadcast(a, b, upstream):
    """da has the batch axes of upstream, even where a lacks them. Either input may have been
    broadcast."""
    return upstream @ swapped(b), unbroadcast(b, swapped(a) @ upstream)


@mistake("matmul_backward")
def only_added_axes(a, b, upstream):
    """Where an input has a batch axis of length 1, its gradient has a longer one. Broadcasting
    stretches such an axis, as well as adding new ones."""
    da, db = upstream @ swapped(b), swapped(a) @ upstream
    return da.sum(tuple(range(da.ndim - a.ndim))), db.sum(tuple(range(db.ndim - b.ndim)))


@mistake("matmul_backward")
def averaged(a, b, upstream):
    """A shared matrix gets the mean of its gradients over the batch. They add up, as any average
    is already in upstream."""
    da, db = upstream @ swapped(b), swapped(a) @ upstream
    return unbroadcast(a, da) / copies(a, da), unbroadcast(b, db) / copies(b, db)


@mistake("matmul_backward")
def not_transposed(a, b, upstream):
    """Your function behaves like one that does not transpose a and b. Write down the shapes of a, b
    and upstream, and see which lengths must be equal in each product."""
    return unbroadcast(a, upstream @ b), unbroadcast(b, a @ upstream)


@mistake("matmul_backward")
def db_transposed(a, b, upstream):
    """db is transposed. Here b is (d, k), unlike the W of a linear layer, and its gradient has the
    same shape."""
    da, db = right(a, b, upstream)
    return da, swapped(db)


@mistake("matmul_backward")
def out_of_order(a, b, upstream):
    """Your results match (db, da). The gradients must follow the order of the inputs."""
    return right(a, b, upstream)[::-1]


# Unusual right answers


@unusual("matmul_backward")
def einsum(a, b, upstream):
    da = np.einsum("...nk,...dk->...nd", upstream, b)
    return [unbroadcast(a, da), unbroadcast(b, np.einsum("...nd,...nk->...dk", a, upstream))]


@unusual("matmul_backward")
def as_products_and_a_sum(a, b, upstream):
    left, right_side = a[..., None], b[..., None, :, :]
    spread = upstream[..., None, :] * np.ones((a.shape[-1], 1))
    da, db = gradient_rules.multiply_backward(left, right_side, spread)
    return np.reshape(da, a.shape), np.reshape(db, b.shape)
