"""Judges for dropout_mask, which has many right answers.

Students get this file, so it tests properties and solves nothing. A right solution fails each
statistical test here less than once in a billion runs.
"""

from itertools import combinations

import numpy as np

from gradkit.judging import BrokenError

STANDARD_ERRORS = 7


def mask_of(call):
    shape, p, _ = call.args
    if call.value is None:
        raise BrokenError("wrong-form", "Expected an array, but got None.", call)
    mask = np.asarray(call.value, dtype=float)
    if mask.shape != tuple(shape):
        raise BrokenError("wrong-shape", f"The shape is {mask.shape}, not {tuple(shape)}.", call)
    if not np.isin(mask, (0, 1)).all():
        is_scaled = (np.isclose(mask, 1 / (1 - p)) | (mask == 0)).all()
        symptom = "scaled" if is_scaled else "not-zero-or-one"
        raise BrokenError(symptom, "Some entries are neither 0 nor 1.", call)
    return mask


def is_near(count, size, chance):
    """Whether `size` independent tries, each with this chance, could give this count."""
    return abs(count - size * chance) <= STANDARD_ERRORS * (size * chance * (1 - chance)) ** 0.5


def shaped(calls):
    for call in calls:
        mask_of(call)


def keeps_all(calls):
    for call in calls:
        if not mask_of(call).all():
            raise BrokenError("wrong-share", "With p = 0, some entries are dropped.", call)


def independently_drawn(calls):
    """Masks of about 12,000 entries."""
    masks = [(mask_of(call), call) for call in calls]
    for mask, call in masks:
        p, dropped = call.args[1], np.sum(mask == 0)
        if np.ptp(mask) and not (np.ptp(mask, axis=0).any() and np.ptp(mask, axis=1).any()):
            raise BrokenError("lines-alike", "Whole rows or columns are dropped together.", call)
        if not is_near(dropped, mask.size, p):
            symptom = "keeps-p" if is_near(dropped, mask.size, 1 - p) else "wrong-share"
            seen = f"With p = {p:g}, {dropped / mask.size:.1%} of the entries are dropped."
            raise BrokenError(symptom, seen, call)
        if not (np.ptp(mask.sum(axis=0)) and np.ptp(mask.sum(axis=1))):
            raise BrokenError("fixed-count", "Each row or column has the same count of 0s.", call)
        for lines in (mask, mask.T):
            pairs = lines[:-1:2] + lines[1::2]
            if not is_near(np.sum(pairs == 1), pairs.size, 2 * p * (1 - p)):
                raise BrokenError("not-independent", "Neighbouring entries are related.", call)
    for (first, _), (second, call) in combinations(masks, 2):
        if np.array_equal(first, second):
            raise BrokenError("same-mask", "Two calls gave the same mask.", call)


def counts_vary(calls):
    """Many small masks of one shape, with a p near a half."""
    if len({mask_of(call).sum() for call in calls}) == 1:
        raise BrokenError("fixed-count", "Every mask has the same count of 0s.", calls[0])
