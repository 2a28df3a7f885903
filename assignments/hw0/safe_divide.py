"""How safe_divide is marked."""

import numpy as np

import numpy_basics
from gradkit.authoring import Check, Question, mistake, unusual
from shared import EXTREME, A


def with_zeros(r, *shape, scale=1):
    """Every third divisor is 0, and the others have both signs."""
    bottom = r.signed(0.5, 3, *shape) * scale
    bottom.flat[2::3] = 0
    return r.signed(1, 9, *shape), bottom


def zeros_on_top(r):
    return r.signed(1, 9, 4) * [0, 0, 1, 1], r.signed(1, 3, 4) * [0, 1, 0, 1]


QUESTION = Question(
    numpy_basics.safe_divide,
    Check("ordinary vectors", with_zeros, [3, 14, 6], points=3),
    Check("any shape", with_zeros, [(1,), (1, 1), (2, 3), (3, 1), (2, 3, 4)]),
    Check(
        "zeros in both arrays",
        zeros_on_top,
        examples=[[A([0.0]), A([0.0])]],
        hint="Where bottom is 0 the result is 0, whatever top is.",
    ),
    Check(
        EXTREME,
        lambda r, scale: with_zeros(r, 4, scale=scale),
        [1e-13, 1e4],
        hint="Only a bottom of exactly 0 is special. A tiny one gives a huge result.",
    ),
    loops=False,
)


# Known mistakes


@mistake("safe_divide")
def plain_division(top, bottom):
    """Where bottom is 0, your result is inf or NaN. NumPy does not stop at a division by 0: it
    warns and goes on. Those entries need a rule of their own."""
    return top / bottom


@mistake("safe_divide")
def one_truth_value(top, bottom):
    """Python needed a single True or False, and got a whole array. An `if`, for example, makes one
    choice for the whole array. A mask or np.where makes one for each entry."""
    if bottom == 0:
        return np.zeros(top.shape)
    return top / bottom


@mistake("safe_divide")
def multiplied_by_mask(top, bottom):
    """Where bottom is 0, your result is NaN, and it should be 0. Note that inf or NaN times 0 is
    NaN. Such an entry must be replaced, or never computed."""
    return top / bottom * (bottom != 0)


@mistake("safe_divide")
def only_positive(top, bottom):
    """Your result is also 0 where bottom is negative. Dividing by a negative number is fine."""
    return np.where(bottom > 0, top / bottom, 0)


@mistake("safe_divide")
def entries_dropped(top, bottom):
    """The entries at which bottom is 0 are missing from your result. Selecting with a mask gives
    a shorter, flat array. The result must keep the full shape."""
    return top[bottom != 0] / bottom[bottom != 0]


@mistake("safe_divide")
def top_kept(top, bottom):
    """Where bottom is 0, your result equals top, as if it were divided by 1. It should be 0
    there."""
    return top / np.where(bottom == 0, 1, bottom)


@mistake("safe_divide")
def only_infinity_replaced(top, bottom):
    """Your result is NaN where both entries are 0. In NumPy 1 / 0 is inf, but 0 / 0 is NaN. It
    is easier to decide from bottom than from the result."""
    ratios = top / bottom
    ratios[np.isinf(ratios)] = 0
    return ratios


@mistake("safe_divide")
def bottom_changed(top, bottom):
    """The values are right, but the caller's bottom has changed. Assigning to entries of an
    argument changes the caller's array."""
    bottom[bottom == 0] = np.inf
    return top / bottom


# Unusual right answers


@unusual("safe_divide")
def with_warnings(top, bottom):
    return np.where(bottom == 0, 0, top / bottom)


@unusual("safe_divide")
def masked_ufunc(top, bottom):
    return np.divide(top, bottom, out=np.zeros_like(top), where=bottom != 0)


@unusual("safe_divide")
def cleaned_afterwards(top, bottom):
    return np.nan_to_num(top / bottom, posinf=0, neginf=0)
