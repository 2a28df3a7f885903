"""The layers of a small attention model, built from Tensor operations.

No function here needs a gradient rule. There are n sequences of T positions,
and each position holds d numbers. Any of these sizes may be 1.
"""

import numpy as np

from tensor import Tensor


def embed(tokens, table, positions):
    """Give each token a vector that says what it is and where it stands.

    x[i, t] = table[tokens[i, t]] + positions[t]

    Args:
        tokens: (n, T) a plain array of integers, each a row of the table.
        table: (vocabulary, d) Tensor.
        positions: Tensor with d columns, and T or more rows.

    Returns:
        (n, T, d) Tensor, which passes gradients back to table and positions.

    >>> table, positions = Tensor([[10.0], [20.0]]), Tensor([[1.0], [2.0], [3.0]])
    >>> embed(np.array([[1, 0]]), table, positions).data
    array([[[21.],
            [12.]]])
    """
    # TODO: pick rows of both tensors, and let broadcasting add them.
    raise NotImplementedError


def layer_norm(x, gain, bias, eps=1e-5):
    """Standardise each vector along the last axis, then scale and shift it.

    y = gain * (x - mean) / sqrt(variance + eps) + bias
    The variance is the mean of (x - mean)^2, so it divides by d.

    Args:
        x: (..., d) Tensor, with one or more axes.
        gain, bias: (d,) Tensors.
        eps: a small positive number.

    Returns:
        A Tensor in the shape of x, which passes gradients back to all three.

    >>> x, gain, bias = Tensor([[1.0, 5.0]]), Tensor([3.0, 3.0]), Tensor([0.0, 1.0])
    >>> layer_norm(x, gain, bias).data.round(4)
    array([[-3.,  4.]])
    """
    # TODO: write the formula with Tensor operations. A square root is a power.
    raise NotImplementedError


def attention_weights(Q, K):
    """Say how much each position looks at itself and at each earlier one.

    score[t, s] = (Q[t] . K[s]) / sqrt(d)
    A[t] is the softmax of score[t, 0], ..., score[t, t], followed by zeros.

    Args:
        Q, K: (n, T, d) Tensors of queries and keys. No score is larger in
            size than a million.

    Returns:
        (n, T, T) Tensor A, which passes gradients back to Q and K.

    >>> attention_weights(Tensor([[[1.0], [1.0]]]), Tensor([[[0.0], [1.0]]])).data.round(4)
    array([[[1.    , 0.    ],
            [0.2689, 0.7311]]])
    """
    # TODO: score all pairs at once, hide the later positions, and normalise each row.
    raise NotImplementedError


def self_attention(x, Wq, Wk, Wv):
    """Let each position collect values from itself and from earlier positions.

    For one position:  q = Wq x,  k = Wk x,  v = Wv x
    y[t] = sum_s A[t, s] * v[s],  where A = attention_weights(Q, K)

    Args:
        x: (n, T, d) Tensor.
        Wq, Wk: (h, d) Tensors, for queries and keys with h entries.
        Wv: (k, d) Tensor, for values with k entries.

    Returns:
        (n, T, k) Tensor, which passes gradients back to all four.

    >>> x, zero = Tensor([[[2.0], [4.0]]]), Tensor([[0.0]])
    >>> self_attention(x, zero, zero, Tensor([[10.0]])).data
    array([[[20.],
            [30.]]])
    """
    # TODO: make queries, keys and values, then take weighted sums of the values.
    raise NotImplementedError


class TensorAdam:
    """The Adam optimiser for a list of tensors. It is written for you.

    Make one before training. After each `backward`, call `step`.
    """

    def __init__(self, params, lr):
        self.params, self.lr, self.steps = list(params), lr, 0
        self.means = [np.zeros(p.shape) for p in self.params]
        self.squares = [np.zeros(p.shape) for p in self.params]

    def step(self):
        """Move the `data` of every parameter against its `grad`."""
        for at, p in enumerate(self.params):
            if p.grad is None:
                raise ValueError(
                    f"The grad of params[{at}] is None. Call backward on the loss before step, "
                    "and check that the loss uses this tensor, not only its .data."
                )
        self.steps += 1
        rate = self.lr * np.sqrt(1 - 0.99**self.steps) / (1 - 0.9**self.steps)
        for p, mean, square in zip(self.params, self.means, self.squares):
            mean += 0.1 * (p.grad - mean)
            square += 0.01 * (p.grad**2 - square)
            p.data = p.data - rate * mean / (np.sqrt(square) + 1e-8)


def train_recall(X, y, X_new, rng):
    """Train an attention model on the memory game, and let it play new games.

    It is scored by the share of right labels in games that your code has not
    trained on. The labels are numbered differently for each student, so learn
    them from y.

    Args:
        X: (n, 12) tokens, as integers from 0 to 43.
        y: (n, 12) the label at each position, as integers from 0 to 9.
        X_new: (m, 12) tokens of new games.
        rng: the random generator.

    Returns:
        (m, 12) a plain array of the labels that your model predicts for X_new.
    """
    # TODO: make the parameters, write the model, train it on batches, and predict.
    raise NotImplementedError
