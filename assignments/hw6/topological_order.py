"""How topological_order is marked.

Many orders can be right. So each graph either has only one, or is judged by what all orders share.
"""

from gradkit.authoring import Question, Steps, mistake, right, unusual
from tensor import topological_order

# Each new tensor's parents, by position. Each uses the one before it, which fixes the order.
SHORTCUTS = [
    [(0, 0), (0, 1)],
    [(0, 0), (1, 0)],
    [(0, 0), (1, 1), (2, 1), (0, 3)],
    [(0, 0), (1, 0), (0, 2), (3, 1), (2, 4), (5, 0), (3, 6)],
]


def chain(r, m, length):
    root = m.Tensor(r.number(1, 2))
    for _ in range(length):
        root = -root
    return [item.data for item in m.topological_order(root)]


def used_twice(r, m):
    a = m.Tensor(r.number(2, 3))
    b = m.times(a, a)
    first, second, third = m.topological_order(m.plus(b, a))
    return first.data, second.data, third.data


def shortcuts(r, m, parents):
    made = [m.Tensor(r.number(1, 2))]
    for left, right_side in parents:
        made.append(m.plus(made[left], made[right_side]))
    return [item.data for item in m.topological_order(made[-1])]


def branches(r, m, equal):
    value = r.normal(2)
    a, b, c = (m.Tensor(value if equal else r.normal(2)) for _ in range(3))
    root = m.plus(m.times(a, b), m.times(b, c))
    *others, last = m.topological_order(root)
    return sum(item.data for item in others), last.data


def two_roots(r, m):
    a = m.Tensor(r.number(2, 3))
    b = m.times(a, a)
    c = m.plus(a, b)
    return [item.data for root in (b, c, b) for item in m.topological_order(root)]


QUESTION = Question(
    topological_order,
    Steps("a tensor used twice", used_twice, points=2),
    Steps("short and long paths to one tensor", shortcuts, SHORTCUTS, points=3),
    Steps("several leaves", branches, [False], points=2),
    Steps("tensors with equal data", branches, [True]),
    Steps("chains", chain, [0, 1, 60]),
    Steps("several calls", two_roots, hint="Each call must start with nothing seen."),
)


# Known mistakes


@mistake("topological_order")
def root_first(root):
    """The list starts with the root. Each tensor must come after its parents, so the root comes
    last."""
    return right(root)[::-1]


@mistake("topological_order")
def repeats(root):
    """The list is too long when a tensor is used twice. Several paths can lead to one tensor, and
    it must be listed once."""

    def listed(tensor):
        return [each for parent in tensor.parents for each in listed(parent)] + [tensor]

    return listed(root)


@mistake("topological_order", take=[0, -1])
def in_order_of_discovery(root, *, take):
    """Where a short and a long path lead to one tensor, it can come after a tensor that was made
    from it. A tensor may join the list only when all its parents are in it."""
    found, waiting = [], [root]
    while waiting:
        tensor = waiting.pop(take)
        if tensor not in found:
            found.append(tensor)
            waiting += tensor.parents
    return found[::-1]


@mistake("topological_order")
def listed_before_the_parents(root):
    """Where two paths lead to one tensor, it can come after a tensor that was made from it. Every
    tensor must come after all its parents, whichever path reaches it first."""
    found = []

    def visit(tensor):
        if tensor not in found:
            found.append(tensor)
            for parent in tensor.parents:
                visit(parent)

    visit(root)
    return found[::-1]


@mistake("topological_order", without=["root", "leaves"])
def too_short(root, *, without):
    """The list is too short. It must hold the root, the leaves, and every tensor between them."""
    order = right(root)
    return order[:-1] if without == "root" else [tensor for tensor in order if tensor.parents]


@mistake("topological_order")
def first_parent_only(root):
    """Tensors that are reached only through a second parent are missing. Every parent must be
    followed."""
    order = [root]
    while order[0].parents:
        order.insert(0, order[0].parents[0])
    return order


@mistake("topological_order")
def same_data_merged(root):
    """Of several tensors with equal data, only one is listed. They are different tensors, and each
    needs a gradient of its own."""
    first = {}
    for tensor in right(root):
        first.setdefault(tensor.data.tobytes(), tensor)
    return list(first.values())


@mistake("topological_order")
def marks_stay(root):
    """A second call leaves out the tensors that an earlier call listed. Each call must start with
    nothing seen."""
    order = []

    def visit(tensor):
        if not getattr(tensor, "seen", False):
            tensor.seen = True
            for parent in tensor.parents:
                visit(parent)
            order.append(tensor)

    visit(root)
    return order


# Unusual right answers


@unusual("topological_order")
def by_counting_uses(root):
    uses, waiting = {root: 0}, [root]
    while waiting:
        for parent in waiting.pop().parents:
            if parent not in uses:
                waiting.append(parent)
            uses[parent] = uses.get(parent, 0) + 1
    order = [root]
    for tensor in order:
        for parent in tensor.parents:
            uses[parent] -= 1
            if not uses[parent]:
                order.append(parent)
    return order[::-1]


@unusual("topological_order")
def by_depth(root):
    depths = {}

    def depth(tensor):
        if tensor not in depths:
            depths[tensor] = 1 + max(map(depth, tensor.parents), default=0)
        return depths[tensor]

    depth(root)
    return tuple(sorted(depths, key=depths.get))


@unusual("topological_order")
def with_a_stack(root):
    done, stack = {}, [root]
    while stack:
        missing = [parent for parent in stack[-1].parents if id(parent) not in done]
        if missing:
            stack.append(missing[-1])
        else:
            tensor = stack.pop()
            done[id(tensor)] = tensor
    return list(done.values())
