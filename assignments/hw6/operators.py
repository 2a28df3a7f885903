"""How Tensor.__mul__, Tensor.__sub__ and Tensor.mean are marked."""

from operator import mul, sub

import numpy as np

from gradient_rules import add_backward, multiply_backward, sum_backward
from gradkit.authoring import Question, Steps, mistake, right, unusual
from shared import MAGNITUDES, MORE_AXES, NARROW_PAIRS, PAIRS, SIZE_1
from tensor import Tensor, as_tensor


def two_tensors(r, m, operator, left, right, size=1):
    a, b = m.Tensor(size * r.normal(*left)), m.Tensor(r.normal(*right))
    out = operator(a, b)
    m.times(out, m.Tensor(r.normal(*np.broadcast_shapes(left, right)))).backward()
    return out.data, a.grad, b.grad, a.data, b.data


def with_a_constant(r, m, operator, shape):
    a = m.Tensor(r.normal(3))
    out = operator(a, r.normal(*shape) if shape else r.integer(2, 9))
    out.backward()
    return out.data, a.grad


def in_a_graph(r, m, operator):
    a, b = m.Tensor(r.normal(2)), m.Tensor(r.normal(2))
    product = m.times(a, b)
    out = m.plus(operator(a, a), operator(product, m.plus(a, product)))
    out.backward()
    return out.data, a.grad, b.grad


def binary(method, operator):
    def over(entries):
        return [(operator, *entry) for entry in entries]

    return Question(
        method,
        Steps("two tensors", two_tensors, over(PAIRS), points=4),
        Steps("a number or an array", with_a_constant, over([[()], [(3,)], [(2, 1)]]), points=2),
        Steps("within a larger graph", in_a_graph, [operator], points=2),
        Steps("more axes", two_tensors, over(MORE_AXES)),
        Steps(SIZE_1, two_tensors, over(NARROW_PAIRS)),
        Steps(MAGNITUDES, two_tensors, over(((3,), (3,), size) for size in (0, 1e8))),
    )


def averaged(r, m, shape, size=1, **options):
    a = m.Tensor(size * r.normal(*shape))
    out = a.mean(**options)
    m.times(out, m.Tensor(r.normal(*np.zeros(shape).sum(**options).shape))).backward()
    return out.data, a.grad, a.data


def means(*entries, **options):
    return [dict(shape=shape, axis=axis, **options) for shape, axis in entries]


QUESTIONS = [
    binary(Tensor.__mul__, mul),
    binary(Tensor.__sub__, sub),
    Question(
        Tensor.mean,
        Steps("one axis", averaged, means(((2, 3), 1), ((2, 3), 0), ((2, 3, 4), -2)), points=4),
        Steps("kept axes", averaged, means(((2, 3), -1), ((2, 3), None), keepdims=True), points=2),
        Steps("all axes", averaged, [dict(shape=(2, 3)), dict(shape=(2, 3, 4))], points=2),
        Steps(SIZE_1, averaged, means(((), None), ((3,), 0), ((1, 3), 0), ((3, 3), 1))),
        Steps(MAGNITUDES, averaged, [dict(shape=(2, 3), axis=1, size=size) for size in (0, 1e8)]),
    ),
]


# Known mistakes


@mistake("Tensor.__mul__", "Tensor.__sub__", "Tensor.mean")
def no_parents(self, *args, **options):
    """No gradient reaches the inputs. A new Tensor is a leaf unless it is given parents and a
    rule."""
    return Tensor(right(self, *args, **options).data)


@mistake("Tensor.__mul__")
def tensors_only(self, other):
    """Your method fails when `other` is a number or an array. A parent must be a Tensor, and
    as_tensor makes one."""
    a, b = self.data, other.data
    return Tensor(a * b, (self, other), lambda up: multiply_backward(a, b, up))


@mistake("Tensor.__mul__", "Tensor.__sub__")
def other_as_a_constant(self, other):
    """No gradient reaches the tensor on the right. If it is a Tensor already, it must be in the
    graph itself. A copy of its data passes no gradient back to it."""
    return right(self, as_tensor(other).data)


@mistake("Tensor.__mul__")
def not_unbroadcast(self, other):
    """The backward pass fails when the two shapes differ. An input that was broadcast needs a
    gradient of its own shape."""
    other = as_tensor(other)
    a, b = self.data, other.data
    return Tensor(a * b, (self, other), lambda up: [up * b, up * a])


@mistake("Tensor.__mul__")
def parents_swapped(self, other):
    """The backward pass behaves as if each input got the other's gradient. A rule returns its
    gradients in the order of the parents."""
    other = as_tensor(other)
    a, b = self.data, other.data
    return Tensor(a * b, (other, self), lambda up: multiply_backward(a, b, up))


@mistake("Tensor.__mul__")
def rule_of_a_sum(self, other):
    """The data is a product, but the gradients are those of a sum. Each operation needs its own
    rule."""
    other = as_tensor(other)
    a, b = self.data, other.data
    return Tensor(a * b, (self, other), lambda up: add_backward(a, b, up))


@mistake("Tensor.__sub__")
def sign_lost(self, other):
    """The gradient on the right has the wrong sign. Raising b lowers a - b."""
    other = as_tensor(other)
    a, b = self.data, other.data
    return Tensor(a - b, (self, other), lambda up: add_backward(a, b, up))


@mistake("Tensor.__sub__")
def both_negated(self, other):
    """The gradient on the left has the wrong sign. Raising a raises a - b."""
    other = as_tensor(other)
    a, b = self.data, other.data
    return Tensor(a - b, (self, other), lambda up: add_backward(a, b, -up))


@mistake("Tensor.__sub__")
def not_unbroadcast_difference(self, other):
    """The backward pass fails when the two shapes differ. An input that was broadcast needs a
    gradient of its own shape."""
    other = as_tensor(other)
    return Tensor(self.data - other.data, (self, other), lambda up: [up, -up])


@mistake("Tensor.__sub__")
def wrong_way_round(self, other):
    """The result is other minus self. In a - b, self is a."""
    return -self + other


@mistake("Tensor.mean")
def gradient_of_a_sum(self, axis=None, keepdims=False):
    """Your gradient is that of a sum. A mean also divides, and that step has its own slope."""
    a = self.data
    mean = a.mean(axis=axis, keepdims=keepdims)
    return Tensor(mean, (self,), lambda up: [sum_backward(a, axis, keepdims, up)])


@mistake("Tensor.mean")
def divided_by_all(self, axis=None, keepdims=False):
    """The result is the sum divided by the number of all entries. Along one axis, each sum holds
    only as many entries as that axis is long."""
    return self.sum(axis, keepdims) / self.data.size


@mistake("Tensor.mean", fixed=[0, -1])
def divided_by_one_length(self, axis=None, keepdims=False, *, fixed):
    """Your method behaves as if it divided by the length of the first or the last axis. The count
    is the length of the axis that is chosen."""
    return self.sum(axis, keepdims) / (self.data.size if axis is None else self.shape[fixed])


@mistake("Tensor.mean")
def axis_0_as_none(self, axis=None, keepdims=False):
    """Along axis 0, your result is the sum divided by the number of all entries. If you test `axis`
    in a condition, note that 0 and None both count as false."""
    return self.sum(axis, keepdims) / (self.shape[axis] if axis else self.data.size)


@mistake("Tensor.mean")
def none_not_handled(self, axis=None, keepdims=False):
    """Your method fails when axis is None. Then the mean is over all the entries."""
    return self.sum(axis, keepdims) / self.shape[axis]


@mistake("Tensor.mean")
def keepdims_ignored(self, axis=None, keepdims=False):
    """The axis is dropped even with keepdims. It should then stay, with length 1."""
    return right(self, axis)


# Unusual right answers


@unusual("Tensor.__mul__")
def constants_are_no_parents(self, other):
    a = self.data
    if isinstance(other, Tensor):
        b = other.data
        return Tensor(a * b, [other, self], lambda up: multiply_backward(b, a, up))
    b = np.asarray(other, dtype=float)
    return Tensor(a * b, [self], lambda up: multiply_backward(a, b, up)[:1])


@unusual("Tensor.__mul__")
def rule_set_afterwards(self, other):
    other = as_tensor(other)
    out = Tensor(self.data * other.data)
    out.parents = (self, other)
    out.rule = lambda up: multiply_backward(self.data, other.data, up.reshape(out.shape))
    return out


@unusual("Tensor.__sub__")
def negated(self, other):
    return self + -other


@unusual("Tensor.__sub__")
def own_rule(self, other):
    other = as_tensor(other)

    def rule(up):
        da, db = add_backward(self.data, other.data, up)
        return da, -db

    return Tensor(self.data - other.data, (self, other), rule)


@unusual("Tensor.mean")
def by_the_sizes(self, axis=None, keepdims=False):
    total = self.sum(axis=axis, keepdims=keepdims)
    return total * (total.data.size / self.data.size)


@unusual("Tensor.mean")
def with_a_rule(self, axis=None, keepdims=False):
    a, mean = self.data, self.data.mean(axis=axis, keepdims=keepdims)
    share = mean.size / a.size
    return Tensor(mean, (self,), lambda up: [sum_backward(a, axis, keepdims, up) * share])
