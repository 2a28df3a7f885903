"""How random_pixels is marked."""

import numpy as np

import numpy_basics
import public
from gradkit.authoring import Check, Question, mistake, unusual
from shared import SIZE_1


def choosing(r, n, height, width, shared=False):
    return n, height, width, r.rng(shared)


def any_size(r, least, most):
    return choosing(r, r.integer(least, most), r.integer(3, 4), r.integer(7, 9))


QUESTION = Question(
    numpy_basics.random_pixels,
    Check(
        "pixels in the image",
        any_size,
        [(3, 5), (300, 900), (6, 20)],
        points=2,
        judge=public.lie_in_the_image,
    ),
    Check(
        "every pixel equally likely",
        choosing,
        [(4000, 3, 3), (4000, 2, 5), (4000, 4, 3)],
        points=3,
        judge=public.are_equally_likely,
    ),
    Check(
        SIZE_1,
        choosing,
        [(1, 3, 4), (2, 2, 2), (5, 1, 4), (5, 4, 1), (3, 1, 1)],
        judge=public.lie_in_the_image,
    ),
    Check(
        "a pixel may come twice", choosing, [(200, 20, 30), (300, 20, 15)], judge=public.may_repeat
    ),
    Check(
        "a new choice each time",
        choosing,
        [(8, 30, 40, True), (8, 30, 40, True)],
        judge=public.differ_between_calls,
    ),
    Check(
        "many calls with a small n",
        choosing,
        # Chance misses a pixel with probability below 8 (7/8)^180 + 9 (8/9)^210 < 5e-10.
        [(1, 2, 4, True)] * 180 + [(3, 3, 3, True)] * 70,
        judge=public.reach_every_pixel,
    ),
    loops=False,
)


# Known mistakes


@mistake("random_pixels")
def never_twice(n, height, width, rng):
    """Each choice must be independent of the others. So a pixel that has been chosen is as likely
    as any other to be chosen next."""
    flat = rng.choice(height * width, size=n, replace=n > height * width)
    return np.column_stack(np.divmod(flat, width))


@mistake("random_pixels")
def spread_evenly(n, height, width, rng):
    """Every pixel must have the same chance, even when n is small. Each choice is made from the
    whole image."""
    return np.column_stack([rng.permutation(n) * height // n, rng.permutation(n) * width // n])


@mistake("random_pixels")
def two_rows(n, height, width, rng):
    """The two sizes are swapped. Each pixel needs a row of its own, with its row number and its
    column number side by side."""
    return np.array([rng.integers(height, size=n), rng.integers(width, size=n)])


@mistake("random_pixels")
def one_row(n, height, width, rng):
    """The result is one flat array. It needs two axes, with one row for each pixel."""
    return np.concatenate([rng.integers(height, size=n), rng.integers(width, size=n)])


@mistake("random_pixels")
def floats(n, height, width, rng):
    """Pixels are used as indices, so they must be integers. Even 2.0 is refused. An array from
    np.zeros, for example, holds floats."""
    pixels = np.zeros((n, 2))
    pixels[:, 0], pixels[:, 1] = rng.integers(height, size=n), rng.integers(width, size=n)
    return pixels


@mistake("random_pixels")
def columns_first(n, height, width, rng):
    """The pixels of this call would fit if height and width were swapped. The row number comes
    first, and it is the one that stays below height."""
    return np.column_stack([rng.integers(width, size=n), rng.integers(height, size=n)])


@mistake("random_pixels")
def one_too_far(n, height, width, rng):
    """Rows and columns count from 0. So the last row is height - 1, and the last column is width -
    1."""
    return np.column_stack([rng.integers(height + 1, size=n), rng.integers(width + 1, size=n)])


@mistake("random_pixels")
def last_never_chosen(n, height, width, rng):
    """Row height - 1 and column width - 1 must be possible too. Note that rng.integers, like
    range, leaves out its upper limit."""
    return np.column_stack([rng.integers(height - 1, size=n), rng.integers(width - 1, size=n)])


@mistake("random_pixels")
def one_draw_repeated(n, height, width, rng):
    """Each of the n pixels needs a draw of its own. One call to rng can make a whole array of
    draws."""
    return np.full((n, 2), [rng.integers(height), rng.integers(width)])


@mistake("random_pixels")
def uneven(n, height, width, rng):
    """Every pixel needs the same chance. Rounding a random float, for example, makes the two ends
    half as likely as the numbers between them."""
    return np.round(rng.random((n, 2)) * [height - 1, width - 1]).astype(int)


@mistake("random_pixels")
def own_seed(n, height, width, rng):
    """Each call must take new numbers from the rng that is passed in. A new generator with a fixed
    seed, for example, gives the same numbers every time."""
    rng = np.random.default_rng(0)
    return np.column_stack([rng.integers(height, size=n), rng.integers(width, size=n)])


# Unusual right answers


@unusual("random_pixels")
def one_call(n, height, width, rng):
    return rng.integers(0, [height, width], (n, 2), dtype=np.uint16)


@unusual("random_pixels")
def numbered_pixels(n, height, width, rng):
    return np.transpose(divmod(rng.choice(height * width, n), width))


@unusual("random_pixels")
def scaled_floats(n, height, width, rng):
    return (rng.random((n, 2)) * [height, width]).astype(int).tolist()
