"""The backward rule of each operation, as a plain function on arrays.

`upstream` is the gradient of a loss L at the operation's result, and has the
result's shape. A rule gives the gradient of L at each input, in the shape of
that input. An input may have any number of axes, also none: shape ().
"""

import numpy as np


def unbroadcast(a, upstream):
    """Carry a gradient back through the broadcasting of an array.

    Broadcasting copies entries. An entry's gradient is the sum over its copies.

    Args:
        a: the array before broadcasting. Only its shape matters. It may have
            fewer axes than upstream, and 1 in place of any length.
        upstream: the gradient at the array after broadcasting.

    Returns:
        da, in the shape of a.

    >>> upstream = np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])
    >>> unbroadcast(np.zeros(3), upstream)
    array([5., 7., 9.])
    >>> unbroadcast(np.zeros((2, 1)), upstream)
    array([[ 6.],
           [15.]])
    """
    # TODO: undo the axes that were added, and the axes that were stretched.
    # BEGIN SOLUTION
    added = tuple(range(np.ndim(upstream) - np.ndim(a)))
    stretched = tuple(axis for axis, length in enumerate(np.shape(a)) if length == 1)
    return np.sum(upstream, axis=added).sum(axis=stretched, keepdims=True)
    # END SOLUTION


def add_backward(a, b, upstream):
    """Carry a gradient back through a + b.

    Args:
        a, b: arrays that broadcast together. Either may be the smaller one.
        upstream: the gradient at a + b.

    Returns:
        (da, db), in the shapes of a and b.

    >>> add_backward(np.zeros(2), np.zeros(1), np.array([3.0, 4.0]))
    (array([3., 4.]), array([7.]))
    """
    # TODO: find each slope, then give each gradient the shape of its input.
    # BEGIN SOLUTION
    return unbroadcast(a, upstream), unbroadcast(b, upstream)
    # END SOLUTION


def multiply_backward(a, b, upstream):
    """Carry a gradient back through a * b.

    Args:
        a, b: arrays that broadcast together. Entries may be 0.
        upstream: the gradient at a * b.

    Returns:
        (da, db), in the shapes of a and b.

    >>> multiply_backward(np.array([1.0, 2.0]), np.array([5.0]), np.array([3.0, 4.0]))
    (array([15., 20.]), array([11.]))
    """
    # TODO: apply the chain rule entry by entry, then undo the broadcast.
    # BEGIN SOLUTION
    return unbroadcast(a, upstream * b), unbroadcast(b, upstream * a)
    # END SOLUTION


def divide_backward(a, b, upstream):
    """Carry a gradient back through a / b.

    Args:
        a, b: arrays that broadcast together. Entries of a may be 0. Those of b
            may be small, but are never 0, so use no epsilon.
        upstream: the gradient at a / b.

    Returns:
        (da, db), in the shapes of a and b.

    >>> divide_backward(np.array([6.0]), np.array([2.0]), np.array([10.0]))
    (array([5.]), array([-15.]))
    """
    # TODO: derive both slopes, then go on as for a product.
    # BEGIN SOLUTION
    return unbroadcast(a, upstream / b), unbroadcast(b, -upstream * a / b**2)
    # END SOLUTION


def power_backward(a, exponent, upstream):
    """Carry a gradient back through a ** exponent.

    Args:
        a: an array. Entries are negative only if the exponent is a whole
            number, and 0 only if the exponent is at least 1.
        exponent: a fixed number, which gets no gradient.
        upstream: the gradient at a ** exponent.

    Returns:
        da, in the shape of a.

    >>> power_backward(np.array([2.0, -1.0]), 3, np.array([1.0, 10.0]))
    array([12., 30.])
    """
    # TODO: apply the chain rule entry by entry.
    # BEGIN SOLUTION
    return upstream * exponent * a ** (exponent - 1)
    # END SOLUTION


def sum_backward(a, axis, keepdims, upstream):
    """Carry a gradient back through a.sum(axis=axis, keepdims=keepdims).

    Args:
        a: an array.
        axis: one axis, which may be negative, or None for all of them.
        keepdims: whether the sum kept its axes, with length 1.
        upstream: the gradient at the sum.

    Returns:
        da, in the shape of a.

    >>> sum_backward(np.zeros((2, 3)), 1, False, np.array([4.0, 5.0]))
    array([[4., 4., 4.],
           [5., 5., 5.]])
    """
    # TODO: give each entry the gradient of the sum that it went into.
    # BEGIN SOLUTION
    if axis is not None and not keepdims:
        upstream = np.expand_dims(upstream, axis)
    return upstream * np.ones(a.shape)
    # END SOLUTION


def matmul_backward(a, b, upstream):
    """Carry a gradient back through a @ b.

    Args:
        a: (..., n, d). It has at least two axes.
        b: (..., d, k). It has at least two axes. The axes before the last two
            are batch axes, and those of a and b broadcast together.
        upstream: (..., n, k) the gradient at a @ b.

    Returns:
        (da, db), in the shapes of a and b.

    >>> a, b = np.array([[1.0, 2.0]]), np.array([[3.0], [4.0]])
    >>> matmul_backward(a, b, np.array([[10.0]]))
    (array([[30., 40.]]), array([[10.],
           [20.]]))
    """
    # TODO: derive the rule for two matrices, then allow for the batch axes.
    # BEGIN SOLUTION
    da, db = upstream @ b.swapaxes(-1, -2), a.swapaxes(-1, -2) @ upstream
    return unbroadcast(a, da), unbroadcast(b, db)
    # END SOLUTION


def take_backward(table, ids, upstream):
    """Carry a gradient back through table[ids], which picks rows.

    Args:
        table: (rows, d).
        ids: integers from 0 to rows - 1, in an array with one or more axes.
            A row may be picked many times, or never.
        upstream: the gradient at table[ids]. Its shape is that of ids, then d.

    Returns:
        (rows, d) the gradient at the table.

    >>> upstream = np.array([[1.0], [2.0], [4.0]])
    >>> take_backward(np.zeros((3, 1)), np.array([2, 0, 2]), upstream)
    array([[2.],
           [0.],
           [5.]])
    """
    # TODO: send each row of upstream to the row of the table that it came from.
    # BEGIN SOLUTION
    grad = np.zeros(table.shape)
    np.add.at(grad, ids, upstream)
    return grad
    # END SOLUTION
