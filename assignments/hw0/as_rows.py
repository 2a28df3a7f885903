"""How as_rows is marked."""

import numpy as np

import numpy_basics
from gradkit.authoring import Check, Question, mistake, unusual
from shared import SIZE_1, TIES


def stack(r, n, height, width):
    return r.normal(n, height, width)


QUESTION = Question(
    numpy_basics.as_rows,
    Check("ordinary images", stack, [(2, 2, 3), (5, 7, 4), (4, 3, 2)], points=3),
    Check(SIZE_1, stack, [(1, 2, 3), (3, 1, 2), (3, 2, 1), (1, 1, 1), (3, 3, 3)], points=2),
    Check(TIES, stack, [(3, 2, 5)], ties=True),
    loops=False,
)


# Known mistakes


@mistake("as_rows")
def one_long_row(images):
    """All the pixels of all the images are in one flat array. The result needs two axes, with
    one row for each image."""
    return images.flatten()


@mistake("as_rows")
def image_rows_stacked(images):
    """The result has one row for each row of an image. All the rows of one image belong in a
    single row of the result."""
    return images.reshape(-1, images.shape[2])


@mistake("as_rows")
def sizes_swapped(images):
    """The two sizes of the result are swapped. The first axis counts the images, and the second
    counts the pixels of one image."""
    return images.reshape(-1, len(images))


@mistake("as_rows")
def read_down_the_columns(images):
    """Each image is read column by column. It should be read row by row, which is the order in
    which NumPy already keeps the entries."""
    return images.transpose(0, 2, 1).reshape(len(images), -1)


@mistake("as_rows")
def shape_unchanged(images):
    """The result still has the shape of images. It needs two axes, with one row for each image.
    Note that reshape returns its result, and does not change the array that it is called on."""
    images.reshape(len(images), -1)
    return images


@mistake("as_rows")
def squeezed(images):
    """An axis is missing when there is one image or one pixel. The result always has two axes,
    even if one has length 1."""
    return images.reshape(len(images), -1).squeeze()


# Unusual right answers


@unusual("as_rows")
def size_left_to_numpy(images):
    return np.reshape(images.ravel(), (len(images), -1))


@unusual("as_rows")
def joined(images):
    return np.concatenate(images.transpose(1, 0, 2), axis=1)
