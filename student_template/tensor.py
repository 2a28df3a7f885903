"""Arrays that remember how they were computed, and so can find their own gradients.

Some of this file is written for you. Read those parts, and leave them as they are.
"""

import numpy as np

from activations import relu, relu_grad, softmax_backward
from gradient_rules import (
    add_backward,
    divide_backward,
    matmul_backward,
    multiply_backward,
    power_backward,
    sum_backward,
    take_backward,
)
from losses import one_hot, softmax_cross_entropy, softmax_cross_entropy_grad
from outputs import softmax


def topological_order(root):
    """List a tensor and all that it was computed from, each after its parents.

    Args:
        root: a Tensor. No chain of parents is longer than 100, so you may use
            recursion. Two tensors with equal data are still two tensors.

    Returns:
        A list that holds each of these tensors once, so root is last. Where
        several orders are possible, any of them is right.

    >>> a = Tensor(3.0)
    >>> root = plus(a, times(a, a))
    >>> [float(tensor.data) for tensor in topological_order(root)]
    [3.0, 9.0, 12.0]
    """
    # TODO: follow `parents`. A tensor joins the list once all its parents are in it.
    raise NotImplementedError


class Tensor:
    """An array, and the step that made it.

    Attributes:
        data: the array, as float64.
        parents: a tuple of the tensors that the step used. A leaf has none.
        rule: a function. Given the gradient at this tensor, it returns a list
            or tuple with one gradient for each parent. A leaf has None.
        grad: None, until `backward` sets it.

    No operation changes the tensors that it is given.
    """

    # With an array on the left of an operator, NumPy then leaves the work to this class.
    __array_ufunc__ = None

    def __init__(self, data, parents=(), rule=None):
        self.data = np.asarray(data, dtype=float)
        self.parents, self.rule, self.grad = parents, rule, None

    def backward(self):
        """Set `grad` on this tensor, and on all that it was computed from.

        The loss L is the sum of this tensor's entries. Each `grad` becomes
        dL / d data, in the shape of `data`. It replaces any earlier `grad`.
        Call each rule once. A rule may return the very array that it was given.

        >>> a, b = Tensor(3.0), Tensor(4.0)
        >>> plus(times(a, b), a).backward()
        >>> float(a.grad), float(b.grad)
        (5.0, 3.0)
        """
        # TODO: go from this tensor to the leaves, passing each gradient to the parents.
        raise NotImplementedError

    def __add__(self, other):
        """Give self + other. `other` is a Tensor, an array or a number."""
        other = as_tensor(other)
        a, b = self.data, other.data
        return Tensor(a + b, (self, other), lambda up: add_backward(a, b, up))

    def __mul__(self, other):
        """Give self * other, entry by entry, as a Tensor that passes gradients back.

        Args:
            other: a Tensor, an array or a number. The shapes broadcast together.

        >>> a = Tensor([1.0, 2.0])
        >>> (a * a * 3).backward()
        >>> a.grad
        array([ 6., 12.])
        """
        # TODO: make a Tensor with the product, its parents and its rule.
        raise NotImplementedError

    def __sub__(self, other):
        """Give self - other, as a Tensor that passes gradients back.

        Args:
            other: a Tensor, an array or a number. The shapes broadcast together.

        >>> a, b = Tensor([5.0, 7.0]), Tensor(1.0)
        >>> (a - b).backward()
        >>> a.grad, float(b.grad)
        (array([1., 1.]), -2.0)
        """
        # TODO: build it from operators that you have. It needs no rule of its own.
        raise NotImplementedError

    def mean(self, axis=None, keepdims=False):
        """Give the mean along an axis, as a Tensor that passes gradients back.

        Args:
            axis: one axis, which may be negative, or None for all of them.
            keepdims: whether to keep those axes, with length 1.

        >>> a = Tensor([[1.0, 3.0], [5.0, 9.0]])
        >>> a.mean(axis=1).data
        array([2., 7.])
        """
        # TODO: build it from `sum` and an operator. It needs no rule of its own.
        raise NotImplementedError

    def softmax(self):
        """Give the softmax along the last axis, as a Tensor that passes gradients back.

        The data has one or more axes, of any length from 1, and entries of any
        finite size. Your `softmax` and `softmax_backward` expect two axes.

        >>> Tensor([[[0.0, 0.0], [0.0, -1000.0]]]).softmax().data
        array([[[0.5, 0.5],
                [1. , 0. ]]])
        """
        # TODO: treat the data as a stack of rows, on the way forward and on the way back.
        raise NotImplementedError

    # The rest of this file is written for you.

    def __truediv__(self, other):
        """Give self / other. `other` is a Tensor, an array or a number."""
        other = as_tensor(other)
        a, b = self.data, other.data
        return Tensor(a / b, (self, other), lambda up: divide_backward(a, b, up))

    def __matmul__(self, other):
        """Give self @ other. Both have at least two axes."""
        other = as_tensor(other)
        a, b = self.data, other.data
        return Tensor(a @ b, (self, other), lambda up: matmul_backward(a, b, up))

    def __pow__(self, exponent):
        """Give self ** exponent, for a fixed number."""
        a = self.data
        return Tensor(a**exponent, (self,), lambda up: [power_backward(a, exponent, up)])

    def __neg__(self):
        return Tensor(-self.data, (self,), lambda up: [-up])

    # Python calls these when the Tensor is on the right, as in 2 * a.

    def __radd__(self, other):
        return as_tensor(other) + self

    def __rsub__(self, other):
        return as_tensor(other) + -self

    def __rmul__(self, other):
        return as_tensor(other) * self

    def __rtruediv__(self, other):
        return as_tensor(other) / self

    def __rmatmul__(self, other):
        return as_tensor(other) @ self

    @property
    def shape(self):
        return self.data.shape

    def transpose(self):
        """Swap the last two axes."""
        swapped = self.data.swapaxes(-1, -2)
        return Tensor(swapped, (self,), lambda up: [up.swapaxes(-1, -2)])

    def sum(self, axis=None, keepdims=False):
        """Add up along one axis, or along all of them."""
        a = self.data
        total = a.sum(axis=axis, keepdims=keepdims)
        return Tensor(total, (self,), lambda up: [sum_backward(a, axis, keepdims, up)])

    def take(self, ids):
        """Pick rows of a (rows, d) table, as data[ids] does. `ids` are plain integers."""
        a, ids = self.data, np.asarray(ids)
        return Tensor(a[ids], (self,), lambda up: [take_backward(a, ids, up)])

    def relu(self):
        """Set the negative entries to 0."""
        a = self.data
        return Tensor(relu(a), (self,), lambda up: [up * relu_grad(a)])

    def cross_entropy(self, labels):
        """Give the mean softmax cross-entropy of (..., k) logits for (...) integer labels."""
        shape, k = self.shape, self.shape[-1]
        a, y = self.data.reshape(-1, k), one_hot(np.ravel(labels), k)

        def rule(up):
            return [up * np.reshape(softmax_cross_entropy_grad(a, y), shape)]

        return Tensor(softmax_cross_entropy(a, y), (self,), rule)


def as_tensor(value):
    """Leave a Tensor as it is, and make a leaf of an array or a number."""
    return value if isinstance(value, Tensor) else Tensor(value)


# Three operations that use none of your code. Try topological_order and backward on them.


def plus(a, b):
    """Add two tensors of the same shape."""
    return Tensor(a.data + b.data, (a, b), lambda up: [up, up])


def times(a, b):
    """Multiply two tensors of the same shape."""
    return Tensor(a.data * b.data, (a, b), lambda up: [up * b.data, up * a.data])


def watch(a, log):
    """Pass a tensor on unchanged. Each gradient that its rule is given joins the list `log`."""

    def rule(up):
        log.append(np.array(up))
        return [up]

    return Tensor(a.data, (a,), rule)
