"""How Tensor.softmax is marked."""

import numpy as np

from activations import softmax_backward
from gradkit.authoring import Question, Steps, mistake, right, unusual
from outputs import softmax
from shared import MAGNITUDES, SIZE_1, TIES
from tensor import Tensor


def logits(r, m, shape, offset=0, spread=1):
    a = m.Tensor(r.signed(offset, offset, *shape[:-1], 1) + r.normal(*shape, scale=spread))
    out = a.softmax()
    m.times(out, m.Tensor(r.normal(*shape))).backward()
    return out.data, a.grad, a.data


QUESTION = Question(
    Tensor.softmax,
    Steps("matrices", logits, [[1, 2], [2, 3], [5, 4]], points=3),
    Steps("other numbers of axes", logits, [[2, 2, 3], [3], [2, 3, 4, 5]], points=3),
    Steps(SIZE_1, logits, [[1], [2, 1, 1], [1, 1, 2], [3, 3, 3]]),
    Steps(TIES, logits, [((2, 3), 0, 0)]),
    Steps(
        MAGNITUDES,
        logits,
        [((2, 3), 1e3), ((2, 2, 3), 1e3), ((2, 3), 0, 1e9)],
        points=2,
        hint="Logits may have any finite size, and each row its own.",
    ),
)


def with_rule(a, probabilities, gradient):
    return Tensor(probabilities, (a,), lambda up: [gradient(up)])


def rows(array):
    return array.reshape(-1, array.shape[-1])


# Known mistakes


@mistake("Tensor.softmax")
def no_parents(self):
    """No gradient reaches the logits. A new Tensor is a leaf unless it is given parents and a
    rule."""
    return Tensor(right(self).data)


@mistake("Tensor.softmax")
def matrices_only(self):
    """Your function fails for data that does not have two axes. Each row along the last axis is a
    softmax of its own, however many axes come before it."""
    return with_rule(self, softmax(self.data), lambda up: softmax_backward(self.data, up))


@mistake("Tensor.softmax")
def stays_flat(self):
    """The result has two axes, even when the logits do not. It needs the shape of the logits."""
    a = rows(self.data)
    return with_rule(self, softmax(a), lambda up: softmax_backward(a, rows(up)).reshape(self.shape))


@mistake("Tensor.softmax")
def bare_gradient(self):
    """Every row of your gradient is a copy of the correct first row. A rule must return a list with
    one gradient for each parent, also for one parent. A plain array is read as a list of rows."""
    out = right(self)
    return Tensor(out.data, (self,), lambda up: out.rule(up)[0])


@mistake("Tensor.softmax")
def softmax_twice(self):
    """The gradient is that of a softmax whose logits are the probabilities. softmax_backward
    expects the logits."""
    p = softmax(self.data)
    return with_rule(self, p, lambda up: softmax_backward(rows(p), rows(up)).reshape(p.shape))


@mistake("Tensor.softmax")
def diagonal_only(self):
    """The gradient counts only each logit's effect on its own probability. Raising one logit also
    lowers the others in its row."""
    p = softmax(self.data)
    return with_rule(self, p, lambda up: up * p * (1 - p))


@mistake("Tensor.softmax")
def no_shift(self):
    """Extreme logits give NaN, as when their exponentials overflow or all round to 0. Your softmax
    from hw1 already deals with that."""
    p = np.exp(self.data) / np.exp(self.data).sum(axis=-1, keepdims=True)
    return with_rule(self, p, lambda up: p * (up - (up * p).sum(axis=-1, keepdims=True)))


# Unusual right answers


@unusual("Tensor.softmax")
def along_the_last_axis(self):
    p = np.exp(self.data - np.logaddexp.reduce(self.data, axis=-1, keepdims=True))
    return with_rule(self, p, lambda up: p * (up - (up * p).sum(axis=-1, keepdims=True)))


@unusual("Tensor.softmax")
def from_other_operations(self):
    shifted = self - self.data.max(axis=-1, keepdims=True)
    powers = with_rule(shifted, np.exp(shifted.data), lambda up: up * np.exp(shifted.data))
    return powers / powers.sum(axis=-1, keepdims=True)
