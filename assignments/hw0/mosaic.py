"""How mosaic is marked."""

import numpy as np

import numpy_basics
from gradkit.authoring import Check, Question, mistake, unusual
from shared import SIZE_1, A


def gaps(image, centres):
    """From every pixel to every centre: (height, width, k, 2)."""
    return np.stack(np.indices(image.shape[:2]), axis=-1)[:, :, None] - centres


def painted(image, centres, distances):
    return image[centres[:, 0], centres[:, 1]][distances.argmin(axis=2)]


def scattered(r, height, width, k):
    """No pixel has two nearest centres, so rounding cannot decide."""
    image = r.uniform(0, 1, height, width, 3)
    while True:
        centres = np.column_stack(divmod(r.generator.permutation(height * width)[:k], width))
        squares = np.sum(gaps(image, centres) ** 2, axis=3)
        if np.sum(squares == squares.min(axis=2, keepdims=True)) == height * width:
            return image, centres


def fixed(r, height, width, centres):
    return r.uniform(0, 1, height, width, 3), A(centres)


QUESTION = Question(
    numpy_basics.mosaic,
    Check(
        "ordinary images",
        scattered,
        [(2, 4, 2), (7, 9, 4), (11, 8, 3), (9, 12, 3), (5, 4, 3)],
        points=3,
        examples=[[np.arange(12.0).reshape(1, 4, 3), A([[0, 0], [0, 3]])]],
    ),
    Check(SIZE_1, scattered, [(1, 1, 1), (1, 5, 2), (5, 1, 2), (2, 4, 1), (3, 3, 2)], points=2),
    Check(
        "centres that are equally near",
        fixed,
        [(1, 3, [[0, 2], [0, 0]]), (3, 2, [[0, 1], [2, 1]]), (2, 2, [[1, 0], [1, 0], [1, 1]])],
        hint="If several centres are equally near, the first of them counts.",
    ),
    Check("a long way across", fixed, [(4, 8, [[0, 0], [3, 6]]), (2, 300, [[0, 7], [1, 291]])]),
    loops=False,
)


# Known mistakes


@mistake("mosaic")
def farthest_centre(image, centres):
    """Each pixel has the colour of its farthest centre. The nearest one has the smallest
    distance."""
    return painted(image, centres, -np.sum(gaps(image, centres) ** 2, axis=3))


@mistake("mosaic")
def list_of_pixels(image, centres):
    """The colours are right, but the pixels form one long list. The result needs the shape of
    the image."""
    return painted(image, centres, np.sum(gaps(image, centres) ** 2, axis=3)).reshape(-1, 3)


@mistake("mosaic")
def numbers_for_colours(image, centres):
    """Your result holds the number of each pixel's nearest centre. Each number still has to be
    replaced by that centre's colour."""
    return np.sum(gaps(image, centres) ** 2, axis=3).argmin(axis=2)


@mistake("mosaic")
def colours_of_first_pixels(image, centres):
    """The pieces have the right shapes, but the colours of the image's first k pixels. A centre's
    number says where it is in centres, not where it is in the image."""
    return image.reshape(-1, 3)[np.sum(gaps(image, centres) ** 2, axis=3).argmin(axis=2)]


@mistake("mosaic")
def listed_down_the_columns(image, centres):
    """Your colours are in the order of pixels listed column by column. An image keeps its pixels
    row by row, and reshape fills it in that order."""
    result = painted(image, centres, np.sum(gaps(image, centres) ** 2, axis=3))
    return result.transpose(1, 0, 2).reshape(image.shape)


@mistake("mosaic")
def positions_swapped(image, centres):
    """Your pieces are those for centres with row and column swapped. Both a centre and a pixel's
    position have the row first."""
    return painted(image, centres, np.sum(gaps(image, centres[:, ::-1]) ** 2, axis=3))


@mistake("mosaic")
def along_the_grid(image, centres):
    """Your pieces fit a distance that adds the steps down and the steps across. The distance
    here is a straight line."""
    return painted(image, centres, np.sum(np.abs(gaps(image, centres)), axis=3))


@mistake("mosaic")
def nearest_in_colour(image, centres):
    """Each pixel gets the centre whose colour is most like its own. The nearest centre is found
    from positions, and colours play no part in that."""
    colours = image[centres[:, 0], centres[:, 1]]
    return painted(image, centres, np.sum((image[:, :, None] - colours) ** 2, axis=3))


# Unusual right answers


@unusual("mosaic")
def three_axes(image, centres):
    height, width, _ = image.shape
    rows, columns = centres.T
    down, across = np.arange(height)[:, None, None] - rows, np.arange(width)[:, None] - columns
    nearest = np.hypot(down, across).argmin(axis=-1)
    return image[rows[nearest], columns[nearest]]


@unusual("mosaic")
def numbered_pixels(image, centres):
    height, width, _ = image.shape
    positions = np.column_stack(divmod(np.arange(height * width), width))
    squares = numpy_basics.squared_distances(centres * 1.0, positions * 1.0)
    chosen = centres[np.argsort(squares, axis=0, kind="stable")[0]]
    return image[tuple(chosen.T)].reshape(height, width, 3)
