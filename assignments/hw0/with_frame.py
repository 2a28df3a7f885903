"""How with_frame is marked."""

import numpy as np

import numpy_basics
from gradkit.authoring import Check, Question, mistake, unusual
from shared import SIZE_1


def framing(r, height, width, thickness):
    return r.uniform(0, 1, height, width), thickness, r.number(2, 9)


QUESTION = Question(
    numpy_basics.with_frame,
    Check("ordinary frames", framing, [(3, 4, 1), (9, 7, 3), (5, 8, 2)], points=3),
    Check(
        "a thickness of 0",
        framing,
        [(2, 3, 0), (1, 1, 0)],
        hint="With a thickness of 0, no pixel is painted.",
    ),
    Check(
        "frames that cover everything",
        framing,
        [(2, 5, 1), (3, 4, 2), (4, 3, 5), (5, 7, 6), (2, 3, 20)],
        hint="Every pixel is painted once the frame reaches the middle.",
    ),
    Check(SIZE_1, framing, [(1, 1, 1), (1, 4, 1), (4, 1, 1), (3, 3, 1)]),
    Check("zeros", lambda r: (r.normal(4, 5) * [1, 1, 0, 1, 1], 1, r.integer(-9, -2))),
    loops=False,
)


def paint(image, thickness, shade):
    image[:thickness] = image[-thickness:] = shade
    image[:, :thickness] = image[:, -thickness:] = shade
    return image


# Known mistakes


@mistake("with_frame")
def original_painted(image, thickness, shade):
    """The frame is right, but the caller's image now has it too. A new name or a slice still
    refers to the same numbers. Only a copy has numbers of its own."""
    framed = image[:]
    return paint(framed, thickness, shade) if thickness else framed


@mistake("with_frame")
def minus_zero(image, thickness, shade):
    """With a thickness of 0, your whole image is painted, but no pixel should be. Note that -0 in
    a slice is the same as 0, so it means the start of the axis."""
    return paint(image.copy(), thickness, shade)


@mistake("with_frame")
def image_grown(image, thickness, shade):
    """Your result is larger than the image, with the frame around it. The frame should cover the
    image's own outer pixels."""
    return np.pad(image, thickness, constant_values=shade)


@mistake("with_frame")
def top_and_bottom_only(image, thickness, shade):
    """Only the top and bottom edges are painted. A single index selects rows. Columns are
    selected by a second index, after a comma."""
    framed = image.copy()
    if thickness:
        framed[:thickness] = framed[-thickness:] = framed[:][:thickness] = shade
    return framed


@mistake("with_frame")
def single_lines(image, thickness, shade):
    """Your frame is always one pixel thick. A number as an index selects one row or column, and
    a slice selects several."""
    return paint(image.copy(), 1, shade)


@mistake("with_frame")
def inside_painted(image, thickness, shade):
    """The inside is painted, and the edges keep their values. It should be the other way
    round."""
    framed = image.copy()
    framed[thickness:-thickness, thickness:-thickness] = shade
    return framed


@mistake("with_frame")
def last_line_missed(image, thickness, shade):
    """The frame is incomplete along the bottom and right edges. Note that a slice leaves out its
    stop, so a stop of -1 leaves out the last entry."""
    framed = image.copy()
    if thickness:
        framed[:thickness] = framed[-thickness:-1] = shade
        framed[:, :thickness] = framed[:, -thickness:-1] = shade
    return framed


# Unusual right answers


@unusual("with_frame")
def inside_copied(image, thickness, shade):
    height, width = image.shape
    inside = slice(thickness, height - thickness), slice(thickness, width - thickness)
    framed = np.full(image.shape, shade, dtype=float)
    framed[inside] = image[inside]
    return framed


@unusual("with_frame")
def by_mask(image, thickness, shade):
    i, j = np.indices(image.shape)
    depth = np.minimum(np.minimum(i, i[::-1]), np.minimum(j, j[:, ::-1]))
    return np.where(depth < thickness, shade, image)


@unusual("with_frame")
def same_image_if_no_frame(image, thickness, shade):
    return paint(np.array(image), thickness, shade) if thickness else image
