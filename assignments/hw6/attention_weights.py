"""How attention_weights is marked."""

import numpy as np

import attention
from gradkit.authoring import Question, Steps, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1, TIES
from tensor import Tensor


def weighed(r, m, n, T, d, size=1):
    return through(r, m, size * r.normal(n, T, d), size * r.normal(n, T, d))


def later_keys_win(r, m, size):
    """Scores rise steeply along each row, and lie far below 0 or far above it."""
    keys = size * (np.arange(1, 4) + r.uniform(0, 0.5, 3))
    return through(r, m, np.full((2, 3, 1), abs(size)), np.stack([keys, -keys[::-1]])[..., None])


def widest_scores(r, m):
    """Each row rises from nearly the lowest score that is allowed to nearly the highest."""
    keys = np.array([-995, 990, 995]) + r.uniform(-2, 2, 3)
    return through(r, m, np.full((1, 3, 1), 1000.0), keys[None, :, None])


def through(r, m, queries, keys):
    Q, K = m.Tensor(queries), m.Tensor(keys)
    A = m.attention_weights(Q, K)
    (A * r.normal(*keys.shape[:2], keys.shape[1])).backward()
    return A.data, Q.grad, K.grad


QUESTION = Question(
    attention.attention_weights,
    Steps("ordinary sequences", weighed, [(1, 2, 3), (2, 3, 4), (3, 5, 2)], points=5),
    Steps(SIZE_1, weighed, [(1, 1, 1), (2, 1, 3), (2, 3, 1), (3, 3, 3)]),
    Steps(TIES, weighed, [(1, 3, 2, 0)]),
    Steps(MAGNITUDES, later_keys_win, [3, 30, 500], points=2),
    Steps("scores near a million", widest_scores),
)


def scores_of(Q, K):
    return Q @ K.transpose() / np.sqrt(Q.shape[-1])


def allowed(Q):
    return np.tri(Q.shape[1])


# Known mistakes


@mistake("attention_weights")
def no_mask(Q, K):
    """Positions give weight to later positions. In causal attention, everything above the diagonal
    is 0."""
    return scores_of(Q, K).softmax()


@mistake("attention_weights")
def masked_after_softmax(Q, K):
    """Later positions have weight 0, but some rows add up to less than 1. A mask after the softmax
    gives these results, because later scores have already taken their share."""
    return scores_of(Q, K).softmax() * allowed(Q)


@mistake("attention_weights")
def normalised_again(Q, K):
    """A very large score at a later position gives NaN. If such a score enters the softmax, the
    allowed weights round to 0. It must be hidden before the softmax."""
    kept = scores_of(Q, K).softmax() * allowed(Q)
    return kept / kept.sum(-1, True)


@mistake("attention_weights")
def scores_set_to_zero(Q, K):
    """Later positions have the weight that a score of 0 gives. As e^0 is 1, a score must be far
    below all the others to get no weight."""
    return (scores_of(Q, K) * allowed(Q)).softmax()


@mistake("attention_weights", low=[-1e4, -1e3, -100, -1e5, -1e6])
def mask_too_weak(Q, K, *, low):
    """With large scores, later positions get some weight. Scores can reach a million in size, and a
    hidden one must lie far below all the others."""
    return (scores_of(Q, K) + low * (1 - allowed(Q))).softmax()


@mistake("attention_weights")
def past_hidden(Q, K):
    """The zeros are below the diagonal. Row t is the position that looks, and it may see the
    columns up to t."""
    return (scores_of(Q, K) - 1e9 * (1 - allowed(Q).T)).softmax()


@mistake("attention_weights", low=[-1e9, -np.inf])
def itself_hidden(Q, K, *, low):
    """After the first row, the diagonal is 0. A position may look at itself, and the first has
    nothing else to look at."""
    return (scores_of(Q, K) + np.where(np.tri(Q.shape[1], k=-1), 0, low)).softmax()


@mistake("attention_weights")
def not_scaled(Q, K):
    """The weights equal those for scores that are not scaled. Dot products grow with d, and the
    division undoes that."""
    return right(Q * np.sqrt(Q.shape[-1]), K)


@mistake("attention_weights", by=["d", "root of T"])
def wrongly_scaled(Q, K, *, by):
    """The weights equal those for scores that are divided by another number. It should be the
    square root of d, the number of entries in one query."""
    _, T, d = Q.shape
    return right(Q * np.sqrt(d) / (d if by == "d" else np.sqrt(T)), K)


@mistake("attention_weights")
def roles_swapped(Q, K):
    """The weights equal those with Q and K exchanged. Row t compares the query of position t with
    the key of each position."""
    return right(K, Q)


@mistake("attention_weights")
def no_gradient(Q, K):
    """No gradient reaches Q and K. Every step from them to the weights, also the mask, must be an
    operation of Tensor. No gradient passes through .data."""
    return Tensor(np.where(allowed(Q), scores_of(Q, K).data, -1e9)).softmax()


# Unusual right answers


@unusual("attention_weights")
def minus_infinity(Q, K):
    return (scores_of(Q, K) + np.triu(np.full(allowed(Q).shape, -np.inf), 1)).softmax()


@unusual("attention_weights")
def scores_replaced(Q, K):
    scores = (K @ (Q * Q.shape[2] ** -0.5).transpose()).transpose()
    return (allowed(Q) * scores - 1e30 * (1 - allowed(Q))).softmax()
