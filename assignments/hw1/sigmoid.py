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
    """Your result equals sigmoid(-a), which falls from 1 to 0. The sigmoid rises: a large logit
    gives a value near 1."""
    return 1 / (1 + np.exp(a))


@mistake("sigmoid")
def brackets_lost(a):
    """Your result equals the denominator of the sigmoid, which is never below 1. The sigmoid is
    never above 1. If you divide by a sum, the sum needs brackets."""
    return 1 / 1 + np.exp(-a)


@mistake("sigmoid")
def minus_in_denominator(a):
    """Your result equals 1 / (1 - e^(-a)), which is never between 0 and 1. The denominator of the
    sigmoid is always above 1."""
    return 1 / (1 - np.exp(-a))


@mistake("sigmoid")
def if_on_array(a):
    """Python needed one True or False, but got a whole array. An `if` cannot decide for each entry
    separately. A NumPy mask can."""
    if a >= 0:
        return 1 / (1 + np.exp(-a))
    return np.exp(a) / (1 + np.exp(a))


@mistake("sigmoid")
def scalar_function(a):
    """An array was used where only one number is allowed. `float` and the functions of `math` take
    one number. NumPy's functions work on whole arrays."""
    return 1 / (1 + math.exp(-a))


@mistake("sigmoid")
def infinity_over_infinity(a):
    """Large positive logits give NaN. There e^a overflows to infinity, and infinity / infinity is
    NaN. Another form of the sigmoid gives 0 or 1 even after an overflow."""
    return np.exp(a) / (1 + np.exp(a))


@mistake("sigmoid")
def negative_half_mirrored(a):
    """Your result equals the sigmoid of the absolute value of a. A negative logit must give a value
    below 0.5."""
    return right(abs(a))


@mistake("sigmoid", limit=[5, 6, 10])
def clipped_too_soon(a, *, limit):
    """Your result equals the sigmoid of logits that are clipped to a small range. The sigmoid still
    changes outside that range. An overflow warning is allowed, but a changed value is not."""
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
