"""How self_attention is marked."""

import attention
from attention import attention_weights
from gradkit.authoring import Question, Steps, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1, TIES
from tensor import Tensor


def attended(r, m, n, T, d, h, k, size=1):
    x = m.Tensor(r.normal(n, T, d))
    Wq, Wk = m.Tensor(size * r.normal(h, d)), m.Tensor(r.normal(h, d))
    Wv = m.Tensor(r.normal(k, d))
    y = m.self_attention(x, Wq, Wk, Wv)
    (y * r.normal(n, T, k)).backward()
    return y.data, x.grad, Wq.grad, Wk.grad, Wv.grad


QUESTION = Question(
    attention.self_attention,
    Steps("square weights", attended, [(1, 3, 2, 2, 2), (2, 4, 3, 3, 3)], points=3),
    Steps("other lengths", attended, [(1, 2, 3, 2, 1), (2, 3, 4, 5, 6)], points=3),
    Steps(SIZE_1, attended, [(1, 1, 1, 1, 1), (2, 1, 3, 2, 2), (2, 3, 1, 1, 2), (3, 3, 3, 3, 3)]),
    Steps(TIES, attended, [(1, 3, 2, 2, 2, 0)]),
    Steps(MAGNITUDES, attended, [(2, 3, 2, 2, 2, 1e3)]),
)


def projected(x, *weights):
    return [x @ W.transpose() for W in weights]


# Known mistakes


@mistake("self_attention")
def weights_not_transposed(x, Wq, Wk, Wv):
    """Your function behaves as if Wq, Wk and Wv were (inputs, outputs). As in every layer, a weight
    matrix is (outputs, inputs), while the vectors in x are rows."""
    return attention_weights(x @ Wq, x @ Wk) @ (x @ Wv)


@mistake("self_attention")
def roles_swapped(x, Wq, Wk, Wv):
    """The result equals that with Wq and Wk exchanged. The position that looks supplies the query,
    and the positions that it looks at supply the keys."""
    return right(x, Wk, Wq, Wv)


@mistake("self_attention")
def collects_inputs(x, Wq, Wk, Wv):
    """The result is a weighted sum of the inputs, whatever Wv is. Each position should collect the
    values."""
    return attention_weights(*projected(x, Wq, Wk)) @ x


@mistake("self_attention")
def columns_as_weights(x, Wq, Wk, Wv):
    """Your results match attention with A transposed, where positions collect from later ones. Row
    t of A holds the weights for the output at t."""
    Q, K, V = projected(x, Wq, Wk, Wv)
    return attention_weights(Q, K).transpose() @ V


@mistake("self_attention")
def no_mask(x, Wq, Wk, Wv):
    """The result equals that of attention without a mask. The weights must be causal, like those
    of attention_weights."""
    Q, K, V = projected(x, Wq, Wk, Wv)
    return (Q @ K.transpose() / Q.shape[-1] ** 0.5).softmax() @ V


@mistake("self_attention")
def scaled_twice(x, Wq, Wk, Wv):
    """The result equals that for scores that are scaled twice. attention_weights already divides
    them."""
    return right(x, Wq / Wq.shape[0] ** 0.5, Wk, Wv)


@mistake("self_attention")
def input_added(x, Wq, Wk, Wv):
    """Your function behaves like one that adds x to its result. A model may add x afterwards, but
    this function gives only the weighted sums of the values."""
    return x + right(x, Wq, Wk, Wv)


@mistake("self_attention")
def weights_as_constants(x, Wq, Wk, Wv):
    """No gradient reaches Wq and Wk. The attention weights depend on both. Note that no gradient
    passes through .data."""
    Q, K, V = projected(x, Wq, Wk, Wv)
    return Tensor(attention_weights(Q, K).data) @ V


# Unusual right answers


@unusual("self_attention")
def values_last(x, Wq, Wk, Wv):
    return attention_weights(*projected(x, Wq, Wk)) @ x @ Wv.transpose()


@unusual("self_attention")
def as_columns(x, Wq, Wk, Wv):
    Q, K, V = (W @ x.transpose() for W in (Wq, Wk, Wv))
    return (V @ attention_weights(Q.transpose(), K.transpose()).transpose()).transpose()
