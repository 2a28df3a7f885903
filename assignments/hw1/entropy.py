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
            hint="p is always above 0, so it needs no guard, and a guard changes the value.",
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
            hint="An outcome of probability 0 adds nothing.",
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
    """Your result is in nats, the unit of the natural logarithm. This module counts in bits, in
    which a fair coin toss is worth exactly 1."""
    return right(p) * np.log(2)


@mistake("information_content", "entropy")
def base_ten(p):
    """Your result uses logarithms to base 10. This module counts in bits, in which a fair coin
    toss is worth exactly 1."""
    return right(p) * np.log10(2)


@mistake("information_content", "entropy")
def minus_lost(p):
    """Your result has the wrong sign. The logarithm of a probability is never positive, and
    information is never negative."""
    return -right(p)


@mistake("information_content")
def weighted(p):
    """Each event's information is multiplied by its probability. That weighting belongs to
    entropy; the surprise of one event depends only on how rare it is."""
    return p * right(p)


@mistake("information_content")
def added_up(p):
    """You add the events' information into one number. Each entry of p needs its own."""
    return np.sum(right(p))


@mistake("information_content", eps=[1e-8, 1e-9, 1e-10, 1e-12, 1e-15], how=["add", "clip"])
def capped(p, *, eps, how):
    """Very rare events get too little information, as when an epsilon or a clip guards the
    logarithm. Here p is never 0, so no guard is needed."""
    return right(guarded(p, eps, how))


@mistake("entropy")
def zero_log_zero(p):
    """An outcome of probability 0 turns your result into NaN, because 0 times an infinite
    logarithm is undefined. Such an outcome never happens, so it should add nothing."""
    return -np.sum(p * np.log2(p))


@mistake("entropy")
def unweighted(p):
    """Every possible outcome's information counts in full. Entropy is an expectation, so each
    counts in proportion to its probability."""
    return -np.sum(np.log2(p[p > 0]))


@mistake("entropy", zeros=[True, False])
def mean_of_terms(p, *, zeros):
    """Your result is divided by the number of outcomes. The probabilities already sum to 1, so
    weighting by them is all the averaging that is needed."""
    return right(p) / (len(p) if zeros else np.count_nonzero(p))


@mistake("entropy")
def stops_at_zero(p):
    """Outcomes that come after a probability of 0 are left out. Skip the impossible outcome
    alone, and carry on with the rest."""
    return right(p[np.cumprod(p > 0) > 0])


@mistake("entropy", fill=[1, 1e-8])
def zeros_overwritten(p, *, fill):
    """The value is right, but the zeros in the caller's p are overwritten. Work on a copy, or
    select the entries that you need."""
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
