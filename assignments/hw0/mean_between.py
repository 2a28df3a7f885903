"""How mean_between is marked."""

import numpy as np

import numpy_basics
from gradkit.authoring import Check, Question, mistake, unusual
from shared import EXTREME, A


def spread(r, *shape, scale=1):
    """Readings below, within and above the range, in a random order."""
    levels = np.resize([2, 8, -5, 3, -0.5], shape)
    readings = r.generator.permuted(levels + r.uniform(-0.4, 0.4, *shape))
    return readings * scale, -1 * scale, 4 * scale


def on_the_limits(r):
    low, high = r.number(-3, -2), r.number(5, 6)
    return A([low, high, 9, high, 0, r.number(2, 3), -7]), low, high


def one_value(r):
    value = r.number(1, 2)
    return A([value, 5, value]), value, value


QUESTION = Question(
    numpy_basics.mean_between,
    Check("ordinary readings", spread, [4, 23, 9], points=3, examples=[[A([1.0, 9, 2]), 0, 5]]),
    Check("any shape", spread, [(1,), (1, 1), (2, 3), (4, 1), (2, 3, 4)]),
    Check(
        "readings on the limits",
        lambda r, make: make(r),
        [on_the_limits, one_value],
        hint="A reading that equals low or high counts, and so does a reading of 0 in the range.",
    ),
    Check(
        "no reading in the range",
        lambda r, n: (r.signed(5, 9, n), 1, 2),
        [1, 4],
        hint="If no reading lies in the range, the result is 0.",
    ),
    Check(EXTREME, lambda r, scale: spread(r, 5, scale=scale), [1e-3, 1e6]),
    loops=False,
)


# Known mistakes


@mistake("mean_between", how=["and", "chain"])
def one_truth_value(readings, low, high, *, how):
    """Python needed a single True or False, and got a whole array. `if`, `and`, `or` and a < x < b
    work on single values. On masks, & works entry by entry, and any gives one answer."""
    mask = (readings >= low and readings <= high) if how == "and" else low <= readings <= high
    return readings[mask].mean() if mask.any() else 0.0


@mistake("mean_between")
def no_brackets(readings, low, high):
    """The operator & works on masks and integers, but not on floats. Note that it is worked out
    before >= and <=, unless each comparison has its own brackets."""
    inside = readings[readings >= low & readings <= high]
    return inside.mean() if inside.size else 0.0


@mistake("mean_between")
def mean_of_all(readings, low, high):
    """Your result is the mean of all the readings. A reading counts only if it is both at least
    low and at most high."""
    return readings[(readings >= low) | (readings <= high)].mean()


@mistake("mean_between")
def divided_by_all(readings, low, high):
    """Your result is the sum of the readings in the range, divided by the count of all readings.
    The others must not count at all, not even as zeros."""
    return np.where((readings >= low) & (readings <= high), readings, 0).mean()


@mistake("mean_between")
def mean_of_the_mask(readings, low, high):
    """Your result is the share of the readings that lie in the range. A mask holds only True and
    False. As an index, it selects the readings themselves."""
    return np.mean((readings >= low) & (readings <= high))


@mistake("mean_between", ends=["both", "low", "high"])
def limits_left_out(readings, low, high, *, ends):
    """Your mean leaves out the readings that equal low, or high, or both. The range includes both
    limits."""
    above = readings >= low if ends == "high" else readings > low
    below = readings <= high if ends == "low" else readings < high
    inside = readings[above & below]
    return inside.mean() if inside.size else 0.0


@mistake("mean_between")
def mean_of_nothing(readings, low, high):
    """With no reading in the range, your result is NaN, "not a number". That is what NumPy gives
    for the mean of an empty array. The docstring asks for 0."""
    return readings[(readings >= low) & (readings <= high)].mean()


@mistake("mean_between")
def clipped(readings, low, high):
    """Readings outside the range count in your mean as if they lay on its limits. They should be
    left out."""
    return np.clip(readings, low, high).mean()


# Unusual right answers


@unusual("mean_between")
def sum_over_count(readings, low, high):
    mask = ~((readings < low) | (readings > high))
    return np.sum(readings * mask) / max(mask.sum(), 1)


@unusual("mean_between")
def two_selections(readings, low, high):
    rest = readings[readings >= low]
    rest = rest[rest <= high]
    return 0 if len(rest) == 0 else sum(rest) / len(rest)
