"""How cross_entropy_bits is marked."""

import numpy as np

import information
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import TIES, A, guarded, with_tiny, with_zeros


def two_distributions(r, k, share_one):
    """If `share_one`, they agree on the first outcome alone."""
    p, q = r.probabilities(k), r.probabilities(k)
    return p, np.append(p[0], q[1:] * (1 - p[0]) / (1 - q[0])) if share_one else q


QUESTION = Question(
    information.cross_entropy_bits,
    Check(
        "ordinary distributions",
        lambda r, k: (r.probabilities(k), r.probabilities(k)),
        [2, 40, 3],
        points=3,
    ),
    Check(
        "impossible outcomes",
        lambda r, k, p, q: (
            with_zeros(r.probabilities(k), p),
            with_zeros(r.probabilities(k), q),
        ),
        [(3, 1, []), (3, 0, 0), (6, [0, 2, 3], [2])],
        points=3,
        examples=[[A([1.0, 0.0]), A([1.0, 0.0])]],
        hint="An outcome that p rules out adds nothing, whatever q says of it.",
    ),
    Check("perfect predictions", lambda r, k: (r.probabilities(k),) * 2, [1, 4]),
    Check(TIES, two_distributions, [(5, False), (8, True)], ties=True),
    Check(
        "rare outcomes",
        lambda r, p, q: (with_tiny(r.probabilities(3), p), with_tiny(r.probabilities(3), q)),
        [(0.3, 1e-5), (0.3, 1e-30), (9e-7, 1e-30)],
        hint="q may be tiny where p is not, and a guard then changes the value.",
    ),
)


# Known mistakes


@mistake("cross_entropy_bits", mask=["p", "q", ""])
def swapped(p, q, *, mask):
    """The two distributions have swapped roles. The true one says how often each outcome comes,
    and the predicted one how surprising it is."""
    keep = {"p": p > 0, "q": q > 0, "": p >= 0}[mask]
    return -np.sum(q[keep] * np.log2(p[keep]))


@mistake("cross_entropy_bits")
def in_nats(p, q):
    """Your result is in nats, the unit of the natural logarithm. This module counts in bits, in
    which a fair coin toss is worth exactly 1."""
    return right(p, q) * np.log(2)


@mistake("cross_entropy_bits")
def nan_at_zero(p, q):
    """An outcome that both p and q rule out gives NaN, because 0 times an infinite logarithm is
    undefined. An outcome that never happens should add nothing."""
    return -np.sum(p * np.log2(q))


@mistake("cross_entropy_bits")
def divergence(p, q):
    """Your result is too small by the entropy of p, which makes it the KL divergence. Even a
    perfect prediction leaves the surprise that is in p itself."""
    return right(p, q) - right(p, p)


@mistake("cross_entropy_bits")
def ignores_q(p, q):
    """You return the entropy of p, whatever q is. The surprise of each outcome should come from
    the predicted distribution."""
    return right(p, p)


@mistake("cross_entropy_bits", eps=[1e-8, 1e-9, 1e-10, 1e-12, 1e-15], how=["add", "clip"])
def epsilon(p, q, *, eps, how):
    """A tiny q costs too little, as when an epsilon or a clip guards the logarithm. Leave out the
    outcomes that p rules out instead; the others need no guard."""
    return right(p, guarded(q, eps, how))


# Unusual right answers


@unusual("cross_entropy_bits")
def ones_for_zeros(p, q):
    return -np.dot(p, np.log2(np.where(p > 0, q, 1)))


@unusual("cross_entropy_bits")
def masked_by_q(p, q):
    return -np.sum(p * np.log2(q, out=np.zeros_like(q), where=q > 0))


@unusual("cross_entropy_bits")
def smallest_float(p, q):
    return -np.sum(p * np.log2(np.maximum(q, np.finfo(float).tiny)))
