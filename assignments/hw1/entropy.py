"""How information_content and entropy are marked."""

import math

import numpy as np

import information
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import ANY_NARROW, ANY_SHAPE, TIES, A, guarded, with_tiny, with_zeros

QUESTIONS = [
    Question(
        information.information_content,
        Check(
            "ordinary probabilities",
            lambda r, *shape: r.uniform(0.05, 0.95, *shape),
            ANY_SHAPE,
            points=3,
            examples=[[A([0.5, 0.25])]],
        ),
        Check("size 1", lambda r, *shape: r.uniform(0.1, 0.9, *shape), ANY_NARROW),
        Check(TIES, lambda r, *shape: r.uniform(0.1, 0.9, *shape), [(5,), (3, 4)], ties=True),
        Check(
            "certain and very rare events",
            lambda r, tiny: A([1.0, 1 - tiny, tiny * r.number(1, 9)]),
            [1e-4, 1e-12, 1e-30],
            hint="p may be 1, or tiny, but never 0. The result must be exact, with no epsilon.",
        ),
    ),
    Question(
        information.entropy,
        Check(
            "ordinary distributions",
            lambda r, k: r.probabilities(k),
            [2, 40, 3],
            points=3,
            examples=[[A([0.5, 0.5])]],
        ),
        Check(
            "impossible outcomes",
            lambda r, k, at: with_zeros(r.probabilities(k), at),
            [(2, 0), (3, 2), (6, [0, 2, 3])],
            points=3,
            examples=[[A([1.0, 0.0])]],
            hint="An outcome with probability 0 must add 0 to the entropy.",
        ),
        Check("one outcome, and equal ones", lambda r, k: np.full(k, 1 / k), [1, 5]),
        Check(TIES, lambda r, k: r.probabilities(k), [3, 8], ties=True),
        Check(
            "rare outcomes",
            lambda r, tiny: with_tiny(r.probabilities(3), tiny),
            [1e-4, 9e-7, 1 - 5e-6],
        ),
    ),
]


# Known mistakes


@mistake("information_content", "entropy")
def nats(p):
    """Your result is the one for natural logarithms. This module uses bits, so logarithms have base
    2. A fair coin gives exactly 1 bit."""
    return right(p) * np.log(2)


@mistake("information_content", "entropy")
def base_ten(p):
    """Your result is the one for logarithms to base 10. This module uses bits, so logarithms have
    base 2. A fair coin gives exactly 1 bit."""
    return right(p) * np.log10(2)


@mistake("information_content", "entropy")
def minus_lost(p):
    """Your result has the wrong sign. The logarithm of a probability is never positive, and
    information is never negative."""
    return -right(p)


@mistake("information_content")
def weighted(p):
    """Your result equals each event's information times its probability. Entropy has that weight,
    but the information of one event does not."""
    return p * right(p)


@mistake("information_content")
def added_up(p):
    """Your result equals the sum of the information of all the events. Each entry of p needs its
    own value."""
    return np.sum(right(p))


@mistake("information_content", eps=[1e-8, 1e-9, 1e-10, 1e-12, 1e-15], how=["add", "clip"])
def capped(p, *, eps, how):
    """Very rare events get too little information, as with an epsilon or a clip in the logarithm.
    Here p is never 0, so neither is needed."""
    return right(guarded(p, eps, how))


@mistake("entropy")
def zero_log_zero(p):
    """A probability of 0 makes your result NaN. In NumPy, 0 * log(0) is NaN. An outcome that never
    happens must add 0 to the entropy."""
    return -np.sum(p * np.log2(p))


@mistake("entropy")
def unweighted(p):
    """Your result equals the sum of the outcomes' information, with no weights. Entropy is an
    expectation, so each outcome is weighted by its probability."""
    return -np.sum(np.log2(p[p > 0]))


@mistake("entropy", zeros=[True, False])
def mean_of_terms(p, *, zeros):
    """Your result equals the entropy divided by a count of outcomes. The probabilities sum to 1, so
    the weighted sum is already a mean."""
    return right(p) / (len(p) if zeros else np.count_nonzero(p))


@mistake("entropy")
def stops_at_zero(p):
    """Your result counts only the outcomes before the first probability of 0. The outcomes after it
    count too."""
    return right(p[np.cumprod(p > 0) > 0])


@mistake("entropy", fill=[1, 1e-8])
def zeros_overwritten(p, *, fill):
    """Your function changes the input array `p`. An assignment to entries changes an array in
    place. A copy, or a selection by a mask, is a new array."""
    p[p == 0] = fill
    return right(p)


# Unusual right answers


@unusual("information_content")
def reciprocal(p):
    return np.log2(1 / p)


@unusual("information_content")
def change_of_base(p):
    return (-np.log(p) / math.log(2)).tolist()


@unusual("entropy")
def nansum(p):
    return -np.nansum(p * np.log2(p))


@unusual("entropy")
def comprehension(p):
    return -sum(chance * math.log(chance, 2) for chance in p if chance)


@unusual("entropy", eps=[1e-9, 1e-12])
def tiny_guard(p, *, eps):
    return np.array(-np.sum(p * np.log2(p + eps)))


@unusual("entropy")
def product_of_powers(p):
    return -np.log2(np.prod(p**p))
