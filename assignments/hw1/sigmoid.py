"""How sigmoid is marked."""

import math

import numpy as np

import outputs
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import ANY_NARROW, ANY_SHAPE, STAY_EXACT, TIES, A, far_entries, logits

QUESTION = Question(
    outputs.sigmoid,
    Check("ordinary logits", logits, ANY_SHAPE, points=3, examples=[[A([0.0, 1.0])]]),
    Check("size 1", logits, ANY_NARROW),
    Check("logits near 0", lambda r, scale: r.normal(4, scale=scale), [0, 1e-3]),
    Check(TIES, logits, [(3, 5)], ties=True),
    Check(
        "extreme logits",
        far_entries,
        [6, 12, 40, 800, 1e300],
        points=2,
        examples=[[A([-800.0, 800.0])]],
        hint=STAY_EXACT,
    ),
)


# Known mistakes


@mistake("sigmoid")
def sign_lost(a):
    """Your curve falls from 1 to 0, the mirror image of the sigmoid. A large logit should give a
    value near 1, so look at the sign of the exponent."""
    return 1 / (1 + np.exp(a))


@mistake("sigmoid")
def brackets_lost(a):
    """You return the sigmoid's denominator, which is never below 1. Division binds more tightly
    than addition, so a pair of brackets may be missing."""
    return 1 / 1 + np.exp(-a)


@mistake("sigmoid")
def minus_in_denominator(a):
    """Your denominator subtracts the exponential, so it reaches 0 at a logit of 0. The sigmoid's
    denominator is always above 1, which keeps the result between 0 and 1."""
    return 1 / (1 - np.exp(-a))


@mistake("sigmoid")
def if_on_array(a):
    """A whole array is used as one true-or-false value, probably in an `if`. Each entry needs
    its own decision, which NumPy makes with masks."""
    if a >= 0:
        return 1 / (1 + np.exp(-a))
    return np.exp(a) / (1 + np.exp(a))


@mistake("sigmoid")
def scalar_function(a):
    """An array is passed to something that takes one number, probably from the math module.
    NumPy's functions work on every entry at once."""
    return 1 / (1 + math.exp(-a))


@mistake("sigmoid")
def infinity_over_infinity(a):
    """Large positive logits give NaN, as when an exponential overflows above and below the
    fraction bar. Choose a form of the sigmoid in which an overflow still leads to 0 or 1."""
    return np.exp(a) / (1 + np.exp(a))


@mistake("sigmoid")
def negative_half_mirrored(a):
    """Negative logits get the same value as positive ones of the same size. They should fall
    below one half, so the two signs need different treatment."""
    return right(abs(a))


@mistake("sigmoid", limit=[5, 6, 10])
def clipped_too_soon(a, *, limit):
    """Your curve goes flat while the sigmoid is still visibly moving, as if the logits were
    clipped to a narrow range. An overflow warning is harmless here; a changed value is not."""
    return right(np.clip(a, -limit, limit))


# Unusual right answers


@unusual("sigmoid")
def textbook(a):
    return 1 / (1 + np.exp(-a))


@unusual("sigmoid")
def by_tanh(a):
    return 0.5 * (1 + np.tanh(a / 2))


@unusual("sigmoid")
def masks(a):
    result, positive = np.empty_like(a), a >= 0
    result[positive] = 1 / (1 + np.exp(-a[positive]))
    result[~positive] = np.exp(a[~positive]) / (1 + np.exp(a[~positive]))
    return result


@unusual("sigmoid")
def where(a):
    return np.where(a >= 0, 1 / (1 + np.exp(-a)), np.exp(a) / (1 + np.exp(a)))


@unusual("sigmoid", limit=[30, 500])
def clipped(a, *, limit):
    return 1 / (1 + np.exp(-np.clip(a, -limit, limit)))


@unusual("sigmoid")
@np.vectorize
def vectorized(a):
    return 1 / (1 + math.exp(-a)) if a >= 0 else math.exp(a) / (1 + math.exp(a))
