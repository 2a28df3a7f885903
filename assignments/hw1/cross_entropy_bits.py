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
        hint="An outcome with p = 0 must add 0 to the result, for any q.",
    ),
    Check("perfect predictions", lambda r, k: (r.probabilities(k),) * 2, [1, 4]),
    Check(TIES, two_distributions, [(5, False), (8, True)], ties=True),
    Check(
        "rare outcomes",
        lambda r, p, q: (with_tiny(r.probabilities(3), p), with_tiny(r.probabilities(3), q)),
        [(0.3, 1e-5), (0.3, 1e-30), (9e-7, 1e-30)],
        hint="p and q may be tiny. The result must be exact, with no epsilon.",
    ),
)


# Known mistakes


@mistake("cross_entropy_bits", mask=["p", "q", ""])
def swapped(p, q, *, mask):
    """Your result is the one with p and q swapped. The logarithm is of the predicted probability q,
    and the true probability p is its weight."""
    keep = {"p": p > 0, "q": q > 0, "": p >= 0}[mask]
    return -np.sum(q[keep] * np.log2(p[keep]))


@mistake("cross_entropy_bits")
def in_nats(p, q):
    """Your result is the one for natural logarithms. This module uses bits, so logarithms have base
    2. A fair coin gives exactly 1 bit."""
    return right(p, q) * np.log(2)


@mistake("cross_entropy_bits")
def nan_at_zero(p, q):
    """An outcome with p = 0 and q = 0 makes your result NaN. In NumPy, 0 * log(0) is NaN. An
    outcome that never happens must add 0."""
    return -np.sum(p * np.log2(q))


@mistake("cross_entropy_bits")
def divergence(p, q):
    """Your result is too small by the entropy of p: it equals the KL divergence. When q equals p,
    the cross-entropy is the entropy of p, not 0."""
    return right(p, q) - right(p, p)


@mistake("cross_entropy_bits")
def ignores_q(p, q):
    """Your result equals the entropy of p, and does not depend on q. The information of each
    outcome must come from the predicted distribution q."""
    return right(p, p)


@mistake("cross_entropy_bits", eps=[1e-8, 1e-9, 1e-10, 1e-12, 1e-15], how=["add", "clip"])
def epsilon(p, q, *, eps, how):
    """A tiny q gives too small a result, as with an epsilon or a clip in the logarithm. Neither is
    needed: q is 0 only where p is 0, and those outcomes add nothing."""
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
