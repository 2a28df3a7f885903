"""How linear is marked."""

import numpy as np

import outputs
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import SIZE_1, TIES


def layer(r, n, d, k, scale=1):
    return r.normal(n, d, scale=scale), r.normal(k, d), r.normal(k, scale=scale)


QUESTION = Question(
    outputs.linear,
    Check("ordinary inputs", layer, [(2, 3, 4), (13, 11, 7), (5, 2, 3)], points=3),
    Check(SIZE_1, layer, [(1, 1, 1), (1, 3, 2), (3, 1, 2), (3, 2, 1), (3, 3, 3)], points=2),
    Check(
        "small and large inputs",
        layer,
        [dict(n=2, d=3, k=4, scale=size) for size in (0, 1e-4, 1e6)],
    ),
    Check(TIES, layer, [(3, 5, 4)], ties=True),
)


# Known mistakes


@mistake("linear")
def no_bias(h, W, b):
    """Your scores are those for a bias of 0. Each output has its own bias, which is added to its
    score for every example."""
    return h @ W.T


@mistake("linear")
def bias_subtracted(h, W, b):
    """Your scores are those for the bias -b. A larger bias must give a larger score."""
    return h @ W.T - b


@mistake("linear", by=["matmul", "dot"])
def weights_not_transposed(h, W, b, *, by):
    """The shapes in a matrix product do not fit. The left matrix needs as many columns as the right
    one has rows. h is (n, d), W is (k, d), and the scores are (n, k)."""
    return getattr(np, by)(h, W) + b


@mistake("linear", by=["matmul", "dot"])
def examples_as_columns(h, W, b, *, by):
    """The shapes in a matrix product do not fit. The formula W h is for one example as a column,
    but here each row of h is an example. From (n, d) and (k, d) you need (n, k)."""
    return getattr(np, by)(W, h) + b


@mistake("linear")
def result_transposed(h, W, b):
    """Your result is the transpose of the right one. It must have one row for each example, and one
    column for each output."""
    return W @ h.T + b[:, None]


@mistake("linear", flip=[False, True])
def elementwise_product(h, W, b, *, flip):
    """Two shapes do not broadcast. An operator such as * works entry by entry. A score is a sum of
    products over all the inputs, which is a matrix product."""
    return h * (W.T if flip else W) + b


@mistake("linear")
def bias_per_example(h, W, b):
    """Two shapes do not broadcast. The scores are (n, k), and the k biases belong to the columns.
    Every example gets the same k biases."""
    return h @ W.T + b[:, None]


@mistake("linear")
def squeezed(h, W, b):
    """Your result loses an axis when there is one example or one output. It must always have the
    shape (n, k)."""
    return np.squeeze(right(h, W, b))


# Unusual right answers


@unusual("linear")
def loops(h, W, b):
    scores = [[float(bias) for bias in b] for _ in h]
    for i in range(len(h)):
        for j in range(len(W)):
            for m in range(h.shape[1]):
                scores[i][j] += W[j, m] * h[i, m]
    return scores


@unusual("linear")
def einsum(h, W, b):
    return np.einsum("nd,kd->nk", h, W) + b


@unusual("linear")
def there_and_back(h, W, b):
    return (np.dot(W, h.T) + b.reshape(-1, 1)).T


@unusual("linear")
def matrix(h, W, b):
    return np.matrix(h) * np.matrix(W).T + b


@unusual("linear")
def generator(h, W, b):
    return (W @ row + b for row in h)


@unusual("linear")
def single_precision(h, W, b):
    return right(h, W, b).astype(np.float32)
