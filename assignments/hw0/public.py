"""The judges of random_pixels, and the curves for area_under.

Students get this file, so it tests properties and solves nothing. A right solution fails each
statistical test here less than once in a billion runs.
"""

from collections import Counter
from itertools import combinations

import numpy as np

from gradkit.judging import BrokenError, arrays


def wave(x):
    """A curve with parts above and below 0."""
    x = np.asarray(x, dtype=float)
    return 3 * np.sin(x) + x**2 / 4 - 1


def bell(x):
    return 5 / (1 + np.asarray(x, dtype=float) ** 2)


def pixels_of(call):
    """The chosen pixels, as pairs of integers."""
    n = call.args[0]
    rows = arrays(call.value, call, f"an array of shape ({n}, 2)")
    shape = (len(rows), *rows[0].shape) if len({row.shape for row in rows}) == 1 else "uneven"
    if shape != (n, 2):
        symptom = {(2, n): "two-rows", (2 * n,): "one-row"}.get(shape, "wrong-shape")
        raise BrokenError(symptom, f"The shape is {shape}, not ({n}, 2).", call)
    if np.asarray(call.value).dtype.kind not in "iu":
        raise BrokenError("not-integers", "The numbers are not of an integer type.", call)
    return [(int(row), int(column)) for row, column in rows]


def lie_in_the_image(calls):
    for call in calls:
        pixels_of(call)
    for call in sorted(calls, key=lambda call: -call.args[0]):  # Many pixels show the most.
        _, height, width, _ = call.args
        pixels = pixels_of(call)
        if outside := [(i, j) for i, j in pixels if not (0 <= i < height and 0 <= j < width)]:
            symptom = "outside"
            if all(0 <= j < height and 0 <= i < width for i, j in pixels):
                symptom = "swapped"
            elif all(0 <= i <= height and 0 <= j <= width for i, j in pixels):
                symptom = "one-too-far"
            seen = f"The pixel {outside[0]} is outside an image of shape ({height}, {width})."
            raise BrokenError(symptom, seen, call)


def are_equally_likely(calls):
    lie_in_the_image(calls)
    for call in calls:
        n, height, width, _ = call.args
        counts, due = Counter(pixels := pixels_of(call)), n / (height * width)
        if len(counts) == 1:
            raise BrokenError("one-pixel", f"All {n} pixels are the same.", call)
        if all(i < height - 1 for i, _ in counts) or all(j < width - 1 for _, j in counts):
            raise BrokenError("last-missing", "The last row or column is never chosen.", call)
        if all(i == j for i, j in counts):
            raise BrokenError("diagonal", "Row and column are always equal.", call)
        for pixel in np.ndindex(height, width):
            if abs(counts[pixel] - due) > 7.5 * due**0.5:
                seen = f"The pixel {pixel} comes {counts[pixel]} times, not about {due:.0f}."
                raise BrokenError("uneven", seen, call)
        if pixels == sorted(pixels):
            raise BrokenError("in-order", "The pixels come in order, not at random.", call)


def may_repeat(calls):
    """With a third as many choices as pixels, or more, chance all but always repeats one."""
    lie_in_the_image(calls)
    for call in calls:
        if len(set(pixels_of(call))) == call.args[0]:
            seen = f"No pixel comes twice in {call.args[0]} choices."
            raise BrokenError("no-repeats", seen, call)


def reach_every_pixel(calls):
    """Many calls with a small n, which share one generator."""
    lie_in_the_image(calls)
    for n, height, width in sorted({tuple(call.args[:3]) for call in calls}):
        alike = [call for call in calls if tuple(call.args[:3]) == (n, height, width)]
        chosen = {pixel for call in alike for pixel in pixels_of(call)}
        if missing := [pixel for pixel in np.ndindex(height, width) if pixel not in chosen]:
            seen = f"In {len(alike)} calls with n = {n}, the pixel {missing[0]} is never chosen."
            raise BrokenError("never-chosen", seen, alike[0])


def differ_between_calls(calls):
    lie_in_the_image(calls)
    for first, second in combinations(calls, 2):
        if pixels_of(first) == pixels_of(second):
            raise BrokenError("same-pixels", "Two calls chose the same pixels.", second)
