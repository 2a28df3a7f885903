"""How conv_output_size and pad_images are marked."""

import math

import numpy as np

import convolution
import public
from gradkit.authoring import Check, Question, mistake, unusual
from shared import MAGNITUDES, SIZE_1, TIES, image


def axis(r, stride, padding, left_over):
    window = r.integer(2 * padding + 2, 2 * padding + 6)
    return window + stride * r.integer(2, 30) + left_over - 2 * padding, window, stride, padding


def one_place(r, stride, padding):
    size = r.integer(1, 9)
    return size, size + 2 * padding, stride, padding


def images(r, shape, padding, scale=1):
    return r.normal(*shape, scale=scale), padding


QUESTIONS = [
    Question(
        convolution.conv_output_size,
        Check("stride 1, no padding", axis, 4 * [(1, 0, 0)], examples=[[5, 3, 1, 0]], points=2),
        Check("padding", axis, [(1, 1, 0), (1, 2, 0), (1, 3, 0)], points=2),
        Check("strides", axis, [(2, 0, 0), (3, 0, 0), (2, 1, 0), (5, 2, 0)], points=2),
        Check(
            "entries left over",
            axis,
            [(2, 0, 1), (3, 0, 2), (3, 1, 1), (4, 2, 3), (5, 1, 2)],
            examples=[[6, 3, 2, 0]],
            points=2,
        ),
        Check(
            "room for one window",
            one_place,
            [(1, 0), (3, 0), (1, 2), (20, 1)],
            examples=[[1, 1, 1, 0], [3, 1, 5, 0]],
        ),
        Check("an int", axis, [(2, 1, 1)], judge=public.is_an_int),
    ),
    Question(
        convolution.pad_images,
        Check(
            "a border of 1",
            images,
            [((1, 1, 2, 3), 1), ((2, 3, 4, 5), 1)],
            examples=[[image([1.5, 2]), 1]],
            points=3,
        ),
        Check("wider borders", images, [((1, 1, 1, 2), 2), ((3, 2, 5, 4), 3)], points=2),
        Check("no border", images, [((1, 1, 2, 3), 0), ((2, 3, 4, 5), 0)], points=2),
        Check(SIZE_1, images, [((1, 1, 1, 1), 1), ((2, 1, 3, 1), 2), ((2, 2, 2, 2), 2)]),
        Check(MAGNITUDES, images, [((2, 1, 2, 3), 1, scale) for scale in (0, 1e-4, 1e6)]),
        Check(TIES, images, [((2, 2, 3, 4), 1)], ties=True),
    ),
]


# Known mistakes


@mistake("conv_output_size")
def counts_steps(size, window, stride, padding):
    """Your result is 1 too small: it equals the number of steps. The window also has a place
    before its first step."""
    return (size + 2 * padding - window) // stride


@mistake("conv_output_size")
def padded_at_one_end(size, window, stride, padding):
    """Your result is right for an axis with zeros at one end only. Both ends get `padding`
    zeros."""
    return (size + padding - window) // stride + 1


@mistake("conv_output_size")
def padding_ignored(size, window, stride, padding):
    """Your result does not change with the padding. The zeros make the axis longer, so the window
    has more places."""
    return (size - window) // stride + 1


@mistake("conv_output_size")
def not_whole(size, window, stride, padding):
    """Your result matches a count that includes part of a step. Only whole steps count, and the
    result must be an int. Entries that are left over stay unused."""
    return (size + 2 * padding - window) / stride + 1


@mistake("conv_output_size", way=["ceil", "round", "round all"])
def rounded_up(size, window, stride, padding, *, way):
    """Your result can be 1 too large when entries are left over. A step that would take the window
    past the end does not count."""
    steps = (size + 2 * padding - window) / stride
    return {"ceil": math.ceil(steps) + 1, "round": round(steps) + 1}.get(way, round(steps + 1))


@mistake("conv_output_size")
def first_place_divided(size, window, stride, padding):
    """With a stride above 1, your result can be 1 too small. The window's first place always
    counts, whatever the stride is."""
    return (size + 2 * padding - window + 1) // stride


@mistake("conv_output_size")
def as_a_float(size, window, stride, padding):
    """Your result is a float. It will be the length of an axis, and NumPy accepts only ints in a
    shape."""
    return np.floor((size + 2 * padding - window) / stride) + 1


@mistake("pad_images")
def every_axis(X, padding):
    """Your result has more examples and more channels than X. Only the height and the width
    grow."""
    return np.pad(X, padding)


@mistake("pad_images")
def wrong_axes(X, padding):
    """Your result has more channels than X, and the same width. The height and the width are the
    last two axes."""
    return np.pad(X, [(0, 0), (padding, padding), (padding, padding), (0, 0)])


@mistake("pad_images", before=[True, False])
def two_sides(X, padding, *, before):
    """Your images have a border on two sides only. It goes above, below, left and right."""
    border = (padding, 0) if before else (0, padding)
    return np.pad(X, [(0, 0), (0, 0), border, border])


@mistake("pad_images")
def in_the_corner(X, padding):
    """The shape is right, but each image is in the top left corner. It belongs in the middle."""
    n, c, h, w = X.shape
    padded = np.zeros((n, c, h + 2 * padding, w + 2 * padding))
    padded[:, :, :h, :w] = X
    return padded


@mistake("pad_images")
def minus_zero(X, padding):
    """Your function fails when the padding is 0. If you use a slice, note that -0 is 0 in Python. A
    slice that ends at -0 is empty."""
    n, c, h, w = X.shape
    padded = np.zeros((n, c, h + 2 * padding, w + 2 * padding))
    padded[:, :, padding:-padding, padding:-padding] = X
    return padded


@mistake("pad_images")
def edges_repeated(X, padding):
    """Your border repeats the pixels at the edge. It must hold zeros."""
    return np.pad(X, [(0, 0), (0, 0), (padding, padding), (padding, padding)], mode="edge")


# Unusual right answers


@unusual("conv_output_size")
def counted(size, window, stride, padding):
    return len(range(-padding, size + padding - window + 1, stride))


@unusual("conv_output_size")
def by_ceiling(size, window, stride, padding):
    return np.ceil((size + 2 * padding - window + 1) / stride).astype(int)


@unusual("pad_images")
def into_zeros(X, padding):
    if padding == 0:
        return X
    n, c, h, w = X.shape
    padded = np.zeros((n, c, h + 2 * padding, w + 2 * padding))
    padded[:, :, padding:-padding, padding:-padding] = X
    return padded


@unusual("pad_images")
def one_channel_at_a_time(X, padding):
    return [[np.pad(channel, padding) for channel in example] for example in X]
