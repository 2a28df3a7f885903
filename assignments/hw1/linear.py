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
    """The bias has no effect on your scores. Each output has a bias of its own, which shifts its
    score for every example."""
    return h @ W.T


@mistake("linear")
def bias_subtracted(h, W, b):
    """Your scores move against the bias. A larger bias should raise its output's score."""
    return h @ W.T - b


@mistake("linear", by=["matmul", "dot"])
def weights_not_transposed(h, W, b, *, by):
    """Your product reads W as (inputs, outputs). Here each row of W belongs to one output, so
    each row of h must meet each row of W."""
    return getattr(np, by)(h, W) + b


@mistake("linear", by=["matmul", "dot"])
def examples_as_columns(h, W, b, *, by):
    """Your product treats the columns of h as the examples. The formula is for one example as a
    column, but h holds one example in each row; write down the shapes, and see which must meet."""
    return getattr(np, by)(W, h) + b


@mistake("linear")
def result_transposed(h, W, b):
    """Your scores have one row for each output. They need one row for each example."""
    return W @ h.T + b[:, None]


@mistake("linear", flip=[False, True])
def elementwise_product(h, W, b, *, flip):
    """You multiply h and W entry by entry. A score adds up the products over all the inputs,
    which is what a matrix product does."""
    return h * (W.T if flip else W) + b


@mistake("linear")
def bias_per_example(h, W, b):
    """The biases are added down the rows, one to each example. They belong to the outputs, so
    every example gets the same k biases."""
    return h @ W.T + b[:, None]


@mistake("linear")
def squeezed(h, W, b):
    """An axis vanishes when there is one example or one output. The result keeps both axes, even
    where one has length 1."""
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
