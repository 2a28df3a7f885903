"""What several files of hw6 use."""

import numpy as np

SIZE_1 = "sizes of 1, and equal sizes"
MAGNITUDES = "small and large values"
TIES = "tied and repeated values"

# Pairs of shapes. The first check has all the kinds of broadcast that fit in a few numbers.
PAIRS = [((2,), (2,)), ((2, 3), (3,)), ((2, 1), (2, 3)), ((3, 1), (1, 2))]
MORE_AXES = [((2, 3, 4), (4,)), ((3, 1), (2, 3, 4)), ((2, 1, 4), (5, 1, 3, 1))]
NARROW_PAIRS = [((), ()), ((), (2, 3)), ((3,), ()), ((1,), (1, 1)), ((3, 3), (3,))]


def cut_to(a, grad):
    """The gradient of the first copy of each entry of `a`."""
    first = grad[(0,) * (grad.ndim - a.ndim)]
    return first[tuple(slice(length) for length in a.shape)]


def copies(a, upstream):
    return np.size(upstream) / np.size(a)
