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
    """Your result is wrong where e^a overflows or rounds to 0. Subtracting one number from a whole
    row does not change its softmax, so each row can be shifted to a safe range."""
    return by_rows(np.exp(a))


@mistake("softmax")
def batch_maximum(a):
    """Rows far below the largest logit of the batch give NaN. One shift for the whole batch is not
    enough to keep e^a above 0. Each row needs its own shift."""
    return by_rows(powers(a, "all"))


@mistake("softmax", by=["mean", "min"])
def shift_too_small(a, *, by):
    """Your result has NaN when the logits of one row are far apart. If the largest exponent of a
    row is 0, its sum cannot overflow or round to 0."""
    return by_rows(np.exp(a - getattr(a, by)(axis=1, keepdims=True)))


@mistake("softmax", shift=["", "all", "row"])
def whole_array(a, *, shift):
    """Your whole result sums to 1, but its rows do not. Each row is a separate distribution, with
    its own sum."""
    return powers(a, shift) / powers(a, shift).sum()


@mistake("softmax", shift=["", "all", "row", "column"])
def down_columns(a, *, shift):
    """The columns of your result sum to 1, not the rows. A row holds the classes of one example, so
    each row must sum to 1."""
    return powers(a, shift) / powers(a, shift).sum(axis=0)


@mistake("softmax", shift=["", "all", "row"])
def sums_without_keepdims(a, *, shift):
    """Shapes (n, k) and (n,) do not broadcast row by row: NumPy matches the last axes first. A sum
    along an axis removes that axis, unless `keepdims` is set."""
    return powers(a, shift) / powers(a, shift).sum(axis=1)


@mistake("softmax", "log_softmax", keep=[True, False])
def maximum_without_keepdims(a, *, keep):
    """Shapes (n, k) and (n,) do not broadcast row by row: NumPy matches the last axes first. A
    maximum or a sum along an axis removes that axis, unless `keepdims` is set."""
    shifted = a - a.max(axis=1)
    totals = np.exp(shifted).sum(axis=1, keepdims=keep)
    if right.__name__ == "softmax":
        return np.exp(shifted) / totals
    return shifted - np.log(totals)


@mistake("softmax", "log_softmax")
def column_maximum(a):
    """Your result is the one for logits with each column's maximum subtracted. A shift leaves the
    softmax unchanged only if it is the same along a whole row."""
    return right(a - a.max(axis=0))


@mistake("softmax", "log_softmax")
def shifts_in_place(a):
    """Your function changes the input array `a`. An operator such as -= changes an array in place.
    The caller still needs the old values."""
    a -= a.max(axis=1, keepdims=True)
    return right(a)


@mistake("softmax")
def total_kept(a, totals={}):
    """A later call gives smaller values than the first, so the rows no longer sum to 1. Nothing may
    be kept between calls. Global variables and default arguments do keep their values."""
    totals[a.shape] = totals.get(a.shape, 0) + powers(a, "row").sum(axis=1, keepdims=True)
    return powers(a, "row") / totals[a.shape]


@mistake("softmax", limit=[50, 100, 500, 700, 709])
def logits_clipped(a, *, limit):
    """Your result equals the softmax of clipped logits, so very large logits count as equal.
    Softmax depends on the differences between logits, and clipping loses them."""
    return by_rows(np.exp(np.clip(a, -limit, limit)))


@mistake("softmax")
def no_exponential(a):
    """Your result equals the logits divided by their row's sum. Logits can be negative. The softmax
    first makes them positive with the exponential."""
    return by_rows(a)


@mistake("softmax", shift=["", "row"])
def not_normalised(a, *, shift):
    """Your result holds exponentials whose rows do not sum to 1. In the softmax, each exponential
    is divided by the sum of its row."""
    return powers(a, shift)


@mistake("softmax")
def shift_on_top_only(a):
    """Each row equals the right one divided by e^m, where m is its largest logit. A shift cancels
    only if it is in both the numerator and the denominator."""
    return powers(a, "row") / np.exp(a).sum(axis=1, keepdims=True)


@mistake("softmax")
def divided_by_maximum(a):
    """Your result equals the softmax of the logits divided by their row's maximum. Subtracting a
    number from a row does not change its softmax, but dividing can."""
    return right(a / a.max(axis=1, keepdims=True))


@mistake("softmax", "log_softmax")
def squeezed_row(a):
    """For a batch of one example, your result has only one axis. It must have the same shape as the
    logits."""
    return np.squeeze(right(a))


@mistake("log_softmax", shift=["row", "", "all"])
def log_of_softmax(a, *, shift):
    """Extreme logits give infinity or NaN. e^a can overflow, a tiny probability can round to 0, and
    ln(0) is -infinity. Simplify the logarithm of the fraction on paper first."""
    return np.log(by_rows(powers(a, shift)))


@mistake("log_softmax")
def log_softmax_no_shift(a):
    """Your result is infinite where the sum of e^a overflows or rounds to 0. Subtracting one number
    from a whole row does not change the answer, so each row can be shifted to a safe range."""
    return a - np.log(np.exp(a).sum(axis=1, keepdims=True))


@mistake("log_softmax")
def one_shift_for_all(a):
    """Rows far below the largest logit of the batch give infinity. One shift for the whole batch is
    not enough to keep e^a above 0. Each row needs its own shift."""
    return a - a.max() - np.log(powers(a, "all").sum(axis=1, keepdims=True))


@mistake("log_softmax", eps=[1e-8, 1e-9, 1e-10, 1e-12, 1e-15, 1e-300], how=["add", "clip"])
def floored(a, *, eps, how):
    """Your values stop at a lower limit, like the logarithm of a probability with an epsilon or a
    clip. A log-probability has no lower limit. It can be computed exactly from the logits."""
    return np.log(guarded(softmax(a), eps, how))


@mistake("log_softmax")
def shift_not_undone(a):
    """Each row equals the right one plus its largest logit. A shift cancels only if it is in both
    terms: the logit, and the sum of the exponentials."""
    return a - np.log(powers(a, "row").sum(axis=1, keepdims=True))


@mistake("log_softmax")
def no_logarithm_of_total(a):
    """Your result equals the shifted logits minus the sum of their exponentials. The logarithm of a
    fraction is a difference of two logarithms."""
    return a - a.max(axis=1, keepdims=True) - powers(a, "row").sum(axis=1, keepdims=True)


@mistake("log_softmax", shift=["all", "row"])
def one_total_for_all(a, *, shift):
    """The exponentials of your result sum to 1 over the whole array, not in each row. Each row is a
    separate distribution, with its own sum."""
    shifted = a - (a.max() if shift == "all" else a.max(axis=1, keepdims=True))
    return shifted - np.log(np.exp(shifted).sum())


@mistake("log_softmax")
def totals_down_columns(a):
    """Your result equals the log-softmax of each column, not of each row. A row holds the classes
    of one example."""
    return right(a.T).T


@mistake("log_softmax")
def totals_without_keepdims(a):
    """Shapes (n, k) and (n,) do not broadcast row by row: NumPy matches the last axes first. A sum
    along an axis removes that axis, unless `keepdims` is set."""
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
