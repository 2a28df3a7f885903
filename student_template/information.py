"""Information theory for one distribution at a time, measured in bits."""

import numpy as np


def expectation(p, values):
    """Compute the mean of the values, weighted by their probabilities.

    E = sum_i p_i * values_i

    Args:
        p: (k,) probabilities that sum to 1.
        values: (k,) the value of each outcome.

    Returns:
        One number.

    >>> float(expectation(np.array([0.25, 0.75]), np.array([8.0, -4.0])))
    -1.0
    """
    # TODO: weight each value by its probability, and take the sum.
    raise NotImplementedError


def information_content(p):
    """Compute the information of each event, in bits. Rare events have more.

    I(p) = -log2(p)

    Args:
        p: probabilities of any shape. Each is above 0, but may be tiny.

    Returns:
        An array of the same shape as p.

    >>> information_content(np.array([0.5, 0.125]))
    array([1., 3.])
    """
    # TODO: apply the formula to every entry of p.
    raise NotImplementedError


def entropy(p):
    """Compute the expected information of a distribution, in bits.

    H(p) = -sum_i p_i * log2(p_i),  where 0 * log2(0) counts as 0

    Args:
        p: (k,) probabilities that sum to 1. Some may be 0.

    Returns:
        One number.

    >>> float(entropy(np.array([0.5, 0.5, 0.0])))
    1.0
    """
    # TODO: take the expectation of the information. Skip outcomes with p = 0.
    raise NotImplementedError


def cross_entropy_bits(p, q):
    """Compute the cross-entropy in bits, for a true p and a predicted q.

    H(p, q) = -sum_i p_i * log2(q_i),  where 0 * log2(0) counts as 0

    Args:
        p: (k,) true probabilities. Some may be 0.
        q: (k,) predicted probabilities. They may be tiny, and may be 0 where
            p is 0. Use no epsilon: it would change the value.

    Returns:
        One number.

    >>> float(cross_entropy_bits(np.array([1.0, 0.0]), np.array([0.25, 0.75])))
    2.0
    """
    # TODO: weight the information of q by p. Skip outcomes with p = 0.
    raise NotImplementedError
