"""How Tensor.backward is marked. Its graphs have only rules that are given."""

import numpy as np

from gradkit.authoring import Question, Steps, keep, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1
from tensor import Tensor, topological_order


def tree(r, m, *shape, size=1):
    a, b, c = (m.Tensor(size * r.uniform(1, 3, *shape)) for _ in range(3))
    product = m.times(a, b)
    out = m.times(product, c)
    out.backward()
    return a.grad, b.grad, c.grad, product.grad, out.grad, a.data, out.data


def leaf(r, m, *shape):
    a = m.Tensor(r.normal(*shape))
    a.backward()
    return a.grad


def leaf_used_twice(r, m, *shape):
    a, b = m.Tensor(r.uniform(1, 3, *shape)), m.Tensor(r.uniform(1, 3, *shape))
    m.times(m.times(a, a), m.times(a, b)).backward()
    return a.grad, b.grad


def result_used_twice(r, m, short_path_first):
    a, b = m.Tensor(r.uniform(1, 2, 2)), m.Tensor(r.uniform(1, 2, 2))
    shared = m.times(a, b)
    further = m.times(m.times(shared, b), b)
    out = m.times(shared, further) if short_path_first else m.times(further, shared)
    out.backward()
    return a.grad, b.grad, shared.grad


def sums(r, m, *shape):
    """The rule of `plus` gives both parents the same array."""
    a, b, c = (m.Tensor(r.uniform(1, 3, *shape)) for _ in range(3))
    total = m.plus(a, b)
    out = m.times(m.plus(total, a), c)
    out.backward()
    return a.grad, b.grad, c.grad, total.grad


def watched(r, m):
    log = keep([])
    a, b = m.Tensor(r.uniform(1, 2, 3)), m.Tensor(r.uniform(3, 4, 3))
    shared = m.watch(a, log)
    m.times(shared, m.times(shared, b)).backward()
    return log


def twice(r, m, same_root):
    a, b = m.Tensor(r.uniform(1, 3, 2)), m.Tensor(r.uniform(1, 3, 2))
    product = m.times(a, b)
    out = m.times(product, b)
    out.backward()
    (out if same_root else product).backward()
    return a.grad, b.grad, product.grad


def other_shapes(r, m):
    a = m.Tensor(r.normal(2, 3))
    m.times(a.transpose(), m.Tensor(r.normal(3, 2))).backward()
    return a.grad


QUESTION = Question(
    Tensor.backward,
    Steps("each tensor used once", tree, [(2,), (2, 3)], points=2),
    Steps("a leaf used several times", leaf_used_twice, [(), (2, 3)], points=2),
    Steps("a result used twice", result_used_twice, [True, False], points=2),
    Steps("a rule that returns its argument", sums, [(2,), ()], points=2),
    Steps("each rule called once", watched, hint="A rule must wait until its gradient is whole."),
    Steps("a second backward pass", twice, [True, False]),
    Steps("a rule that changes the shape", other_shapes),
    Steps("a leaf alone", leaf, [(), (3,)]),
    Steps(SIZE_1, tree, [(), (1,), (1, 1)]),
    Steps(MAGNITUDES, lambda r, m, size: tree(r, m, 2, size=size), [0, 1e-2, 1e8]),
)


def started(root):
    """The tensors from the root to the leaves, with their gradients at the start."""
    order = topological_order(root)[::-1]
    for tensor in order:
        tensor.grad = np.zeros(tensor.data.shape)
    root.grad = np.ones(root.data.shape)
    return order


def passed_back(tensor, upstream):
    return zip(tensor.parents, tensor.rule(upstream)) if tensor.parents else []


# Known mistakes


@mistake("Tensor.backward")
def overwrites(self):
    """A tensor that is used several times does not get the sum of their gradients. It affects the
    loss along every path, so the gradients add up."""
    for tensor in started(self):
        for parent, grad in passed_back(tensor, tensor.grad):
            parent.grad = grad


@mistake("Tensor.backward")
def same_parent_once(self):
    """When both parents of a step are the same tensor, it gets one of its two gradients. Each use
    counts, also within one step."""
    for tensor in started(self):
        for parent, grad in dict(passed_back(tensor, tensor.grad)).items():
            parent.grad += grad


@mistake("Tensor.backward")
def leaves_first(self):
    """Gradients reach the parents of the root, but do not go all the way back. Every rule must run,
    and only after its own tensor has received its gradient."""
    for tensor in reversed(started(self)):
        for parent, grad in passed_back(tensor, tensor.grad):
            parent.grad += grad


@mistake("Tensor.backward")
def counted_again(self):
    """When a result is used twice, the tensors that it came from get part of their gradient more
    than once. Its rule must run once, after all its uses have added their parts."""

    def visit(tensor):
        for parent, grad in passed_back(tensor, tensor.grad):
            parent.grad = parent.grad + grad
            visit(parent)

    started(self)
    visit(self)


@mistake("Tensor.backward")
def path_by_path(self):
    """A rule runs more than once when several paths lead to its tensor. A deep graph has far too
    many paths. Collect a tensor's whole gradient before its rule runs."""

    def visit(tensor, upstream):
        for parent, grad in passed_back(tensor, upstream):
            parent.grad = parent.grad + grad
            visit(parent, grad)

    started(self)
    visit(self, self.grad)


@mistake("Tensor.backward")
def shared_array(self):
    """After a sum, part of one tensor's gradient also appears in another's. A rule may give two
    parents the same array. A change in place, such as +=, then changes both."""
    order = topological_order(self)[::-1]
    for tensor in order:
        tensor.grad = None
    self.grad = np.ones(self.data.shape)
    for tensor in order:
        for parent, grad in passed_back(tensor, tensor.grad):
            if parent.grad is None:
                parent.grad = grad
            else:
                parent.grad += grad


@mistake("Tensor.backward")
def old_gradients_stay(self):
    """A second backward pass adds to the gradients of the first. Here each pass replaces them, in
    every tensor of the graph."""
    self.grad = np.ones(self.data.shape)
    for tensor in reversed(topological_order(self)):
        for parent, grad in passed_back(tensor, tensor.grad):
            parent.grad = grad if parent.grad is None else parent.grad + grad


@mistake("Tensor.backward", start=["zeros", "data"])
def wrong_start(self, *, start):
    """The gradient at the root is not all ones. The loss is the sum of the root's entries, so it
    has slope 1 in each of them."""
    order = started(self)
    self.grad = np.zeros(self.data.shape) if start == "zeros" else self.data
    for tensor in order:
        for parent, grad in passed_back(tensor, tensor.grad):
            parent.grad += grad


@mistake("Tensor.backward")
def starts_from_a_number(self):
    """The gradient at the root is a single number. Like every gradient, it needs the shape of its
    tensor's data."""
    order = started(self)
    self.grad = 1.0
    for tensor in order:
        for parent, grad in passed_back(tensor, tensor.grad):
            parent.grad += grad


@mistake("Tensor.backward")
def rule_of_a_leaf(self):
    """Your backward pass raises an error. One possible cause is a call to the rule of a leaf. A
    leaf has no parents, and its rule is None."""
    for tensor in started(self):
        for parent, grad in zip(tensor.parents, tensor.rule(tensor.grad)):
            parent.grad += grad


# Unusual right answers


@unusual("Tensor.backward")
def in_a_dict(self):
    grads = {id(self): np.ones_like(self.data)}
    for tensor in topological_order(self)[::-1]:
        tensor.grad = grads.pop(id(tensor))
        for parent, grad in passed_back(tensor, tensor.grad):
            grads[id(parent)] = grads.get(id(parent), 0) + grad


@unusual("Tensor.backward")
def starts_from_none(self):
    order = topological_order(self)
    for tensor in order:
        tensor.grad = None
    self.grad = np.ones(self.shape)
    for tensor in reversed(order):
        if tensor.rule is not None:
            grads = tensor.rule(tensor.grad)
            for at, parent in enumerate(tensor.parents):
                parent.grad = grads[at] if parent.grad is None else parent.grad + grads[at]


@unusual("Tensor.backward")
def returns_itself(self):
    right(self)
    return self
