"""How softmax and log_softmax are marked."""

import math

import numpy as np

import outputs
from gradkit.authoring import Check, Question, mistake, right, unusual
from outputs import softmax
from shared import (
    EXTREME,
    NARROW_CLASSES,
    SIZE_1,
    STAY_EXACT,
    TABLES,
    TIES,
    A,
    by_rows,
    far_logits,
    guarded,
    log_sum_exp,
    logits,
    powers,
    tied_logits,
)


def softmax_checks(*examples):
    return [
        Check("ordinary logits", logits, TABLES, points=2, examples=[[A([[0.0, 1], [2, 4]])]]),
        Check(SIZE_1, logits, NARROW_CLASSES),
        Check("equal logits", tied_logits, [0.0, -5.0, 800.0, -800.0]),
        Check(TIES, logits, [(5, 5)], ties=True),
        Check("extreme logits", far_logits, EXTREME, points=4, examples=examples, hint=STAY_EXACT),
    ]


QUESTIONS = [
    Question(
        outputs.softmax,
        *softmax_checks(
            [A([[710.0, 0]])],
            [A([[-800.0, -801]])],
            [A([[0.0, 1], [1000, 1001]])],
            [A([[1e300, -1e300, 2e300]])],
        ),
    ),
    Question(
        outputs.log_softmax,
        *softmax_checks([A([[0.0, -800]])], [A([[710.0, 0]])], [A([[0.0, 1], [1000, 1001]])]),
    ),
]


# Known mistakes


@mistake("softmax")
def softmax_no_shift(a):
    """Your softmax breaks down where e^a overflows or rounds to 0. Adding the same number to a
    whole row leaves its softmax unchanged, so you are free to move each row to a safe range."""
    return by_rows(np.exp(a))


@mistake("softmax")
def batch_maximum(a):
    """Rows far below the batch's largest logit give NaN, as when one shift serves the whole
    batch and all their powers round to 0. Each row needs a shift of its own."""
    return by_rows(powers(a, "all"))


@mistake("softmax", by=["mean", "min"])
def shift_too_small(a, *, by):
    """Your softmax overflows when the logits within one row lie far apart. The shift must leave
    no exponent in the row above 0."""
    return by_rows(np.exp(a - getattr(a, by)(axis=1, keepdims=True)))


@mistake("softmax", shift=["", "all", "row"])
def whole_array(a, *, shift):
    """Your whole table sums to 1, so the examples compete with one another. Each row is a
    distribution of its own, with its own total."""
    return powers(a, shift) / powers(a, shift).sum()


@mistake("softmax", shift=["", "all", "row", "column"])
def down_columns(a, *, shift):
    """Your columns sum to 1, not your rows. A row holds one example's classes, and those are
    what share out the probability."""
    return powers(a, shift) / powers(a, shift).sum(axis=0)


@mistake("softmax", shift=["", "all", "row"])
def sums_without_keepdims(a, *, shift):
    """The row totals are lined up with the columns, which fails or divides by another row's
    total. A sum drops its axis unless it is told to keep it, and broadcasting then goes astray."""
    return powers(a, shift) / powers(a, shift).sum(axis=1)


@mistake("softmax", "log_softmax", keep=[True, False])
def maximum_without_keepdims(a, *, keep):
    """One number for each row is lined up with the columns, which fails or mixes up the rows. A
    maximum or a sum drops its axis unless it is told to keep it."""
    shifted = a - a.max(axis=1)
    totals = np.exp(shifted).sum(axis=1, keepdims=keep)
    if right.__name__ == "softmax":
        return np.exp(shifted) / totals
    return shifted - np.log(totals)


@mistake("softmax", "log_softmax")
def column_maximum(a):
    """Each column is shifted by its own maximum, which changes the answer. A shift is harmless
    only when it is the same along a whole row."""
    return right(a - a.max(axis=0))


@mistake("softmax", "log_softmax")
def shifts_in_place(a):
    """The values are right, but the caller's logits are changed, probably by the shift. An
    operator such as -= writes into the caller's array; make a new one instead."""
    a -= a.max(axis=1, keepdims=True)
    return right(a)


@mistake("softmax")
def total_kept(a, totals={}):
    """The totals grow from call to call, so a second call gives smaller values. Nothing may
    carry over; a global variable or a default argument is the usual cause."""
    totals[a.shape] = totals.get(a.shape, 0) + powers(a, "row").sum(axis=1, keepdims=True)
    return powers(a, "row") / totals[a.shape]


@mistake("softmax", limit=[50, 100, 500, 700, 709])
def logits_clipped(a, *, limit):
    """Very large logits come out as equals, as if they were clipped. Clipping loses the
    differences between logits, and those are all that softmax depends on."""
    return by_rows(np.exp(np.clip(a, -limit, limit)))


@mistake("softmax")
def no_exponential(a):
    """You divide the logits themselves by their total. Logits can be negative, so they must
    first be made positive in a way that keeps their order."""
    return by_rows(a)


@mistake("softmax", shift=["", "row"])
def not_normalised(a, *, shift):
    """You return the exponentials, whose rows do not sum to 1. Each must become a share of its
    row's total."""
    return powers(a, shift)


@mistake("softmax")
def shift_on_top_only(a):
    """Each row is off by a factor of e to its largest logit, as when only the numerator is
    shifted. The shift cancels only if it is made above and below the fraction bar."""
    return powers(a, "row") / np.exp(a).sum(axis=1, keepdims=True)


@mistake("softmax")
def divided_by_maximum(a):
    """The logits are divided by their row's maximum, which changes the probabilities. Softmax is
    unchanged by moving a row, but not by scaling it."""
    return right(a / a.max(axis=1, keepdims=True))


@mistake("softmax", "log_softmax")
def squeezed_row(a):
    """A batch of one example loses its first axis. The result keeps the shape of the logits."""
    return np.squeeze(right(a))


@mistake("log_softmax", shift=["row", "", "all"])
def log_of_softmax(a, *, shift):
    """Extreme logits give infinities, as when the logarithm is taken of a probability that has
    already rounded to 0. Simplify the logarithm of the fraction on paper first."""
    return np.log(by_rows(powers(a, shift)))


@mistake("log_softmax")
def log_softmax_no_shift(a):
    """The sum of the exponentials overflows, or rounds to 0, before its logarithm is taken. Adding
    the same number to a whole row changes nothing, so move each row to a safe range first."""
    return a - np.log(np.exp(a).sum(axis=1, keepdims=True))


@mistake("log_softmax")
def one_shift_for_all(a):
    """Rows far below the batch's largest logit come out infinite, as when one shift serves the
    whole batch. Each row needs a shift of its own."""
    return a - a.max() - np.log(powers(a, "all").sum(axis=1, keepdims=True))


@mistake("log_softmax", eps=[1e-8, 1e-9, 1e-10, 1e-12, 1e-15, 1e-300], how=["add", "clip"])
def floored(a, *, eps, how):
    """Your values never fall below a floor, as when an epsilon or a clip guards the logarithm of
    a probability. A log-probability can be any negative number; get it from the logits."""
    return np.log(guarded(softmax(a), eps, how))


@mistake("log_softmax")
def shift_not_undone(a):
    """Each row is too high by its largest logit. A shift cancels only if the logits and the sum
    of their exponentials both get it."""
    return a - np.log(powers(a, "row").sum(axis=1, keepdims=True))


@mistake("log_softmax")
def no_logarithm_of_total(a):
    """You subtract the total of the exponentials itself. Dividing by a total turns into
    subtracting its logarithm."""
    return a - a.max(axis=1, keepdims=True) - powers(a, "row").sum(axis=1, keepdims=True)


@mistake("log_softmax", shift=["all", "row"])
def one_total_for_all(a, *, shift):
    """One total serves the whole table, so the examples compete with one another. Each row is a
    distribution of its own."""
    shifted = a - (a.max() if shift == "all" else a.max(axis=1, keepdims=True))
    return shifted - np.log(np.exp(shifted).sum())


@mistake("log_softmax")
def totals_down_columns(a):
    """You normalise the columns, not the rows. A row holds one example's classes, and those are
    what share out the probability."""
    return right(a.T).T


@mistake("log_softmax")
def totals_without_keepdims(a):
    """One number for each row is lined up with the columns, which fails or mixes up the rows. A
    sum drops its axis unless it is told to keep it."""
    return a - a.max(axis=1, keepdims=True) - np.log(powers(a, "row").sum(axis=1))


# Unusual right answers


@unusual("softmax")
def row_by_row(a):
    rows = []
    for row in a.tolist():
        powers = [math.exp(logit - max(row)) for logit in row]
        rows.append(tuple(power / sum(powers) for power in powers))
    return rows


@unusual("softmax")
def by_log_sum_exp(a):
    return np.exp(a - log_sum_exp(a))


@unusual("softmax")
def in_place_on_a_copy(a, axis=-1):
    a = a.copy()
    a -= a.max(axis=axis, keepdims=True)
    np.exp(a, out=a)
    a /= a.sum(axis=axis, keepdims=True)
    return a


@unusual("softmax")
def transposing(a):
    powers = np.exp(a.T - a.max(axis=1))
    return (powers / powers.sum(axis=0)).T


@unusual("softmax")
def pairwise_differences(a):
    return 1 / np.exp(a[:, None, :] - a[:, :, None]).sum(axis=2)


@unusual("softmax")
def harmless_epsilon(a):
    powers = np.exp(a - a.max(axis=1)[:, None])
    print("powers", powers.shape)
    return powers / (powers.sum(axis=1)[:, None] + 1e-12)


@unusual("log_softmax")
def minus_log_sum_exp(a):
    return a - log_sum_exp(a)


@unusual("log_softmax")
def logaddexp(a):
    return a - np.logaddexp.reduce(a, axis=1, keepdims=True)
