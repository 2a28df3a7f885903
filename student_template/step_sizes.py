"""Controlling the size of a step: learning-rate schedules and gradient clipping.

A schedule gives the learning rate for step t. The first step has t = 0.
"""

import numpy as np


def step_decay(t, lr, factor, every):
    """Start at lr, and multiply the rate by `factor` at regular times.

    Args:
        t: the step, an integer from 0.
        lr: the first rate, for t = 0 to t = every - 1.
        factor: a number above 0, and at most 1.
        every: how many steps in a row have the same rate, 1 or more.

    Returns:
        The learning rate for step t.

    >>> [float(step_decay(t, 1.0, 0.5, 2)) for t in range(5)]
    [1.0, 1.0, 0.5, 0.5, 0.25]
    """
    # TODO: count how often the rate has dropped by step t.
    raise NotImplementedError


def warmup_cosine(t, lr, warmup, total):
    """Rise from 0 to lr in a straight line, and then fall to 0 along a cosine.

    The rate is 0 at t = 0, lr at t = warmup, and 0 from t = total onwards.
    The fall is lr * (1 + cos(pi * s)) / 2, where s grows evenly from 0 to 1.
    With warmup = 0 there is no rise, and the rate at t = 0 is lr.

    Args:
        t: the step, an integer from 0. It may be larger than total.
        lr: the highest rate.
        warmup: the length of the rise, an integer from 0.
        total: the length of the rise and the fall together, larger than warmup.

    Returns:
        The learning rate for step t.

    >>> [round(float(warmup_cosine(t, 1.0, 2, 5)), 2) for t in range(7)]
    [0.0, 0.5, 1.0, 0.75, 0.25, 0.0, 0.0]
    """
    # TODO: is t in the rise, in the fall, or after the end? Each has its own formula.
    raise NotImplementedError


def clip_by_norm(grads, max_norm):
    """Shorten a gradient that is too long, and keep its direction.

    norm = sqrt(the sum of the squares of all the entries of all the arrays)
    If norm is above max_norm, scale all the arrays by one factor, so that the
    new norm is exactly max_norm. Otherwise the values stay as they are.

    Args:
        grads: a list of one or more arrays, of any shapes. All may be 0.
        max_norm: a number above 0.

    Returns:
        A list of arrays, in the order and shapes of grads.

    >>> clip_by_norm([np.array([3.0]), np.array([-4.0])], 2.5)
    [array([1.5]), array([-2.])]
    """
    # TODO: measure all the arrays together, and then scale them together.
    raise NotImplementedError
