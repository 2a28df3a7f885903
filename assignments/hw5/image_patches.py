"""How image_patches is marked."""

import numpy as np
from numpy.lib.stride_tricks import as_strided, sliding_window_view

import fast_convolution
from convolution import conv_output_size
from gradkit.authoring import Check, Question, mistake, unusual
from shared import MAGNITUDES, SIZE_1, TIES, image


def inputs(r, shape, fh, fw, stride, scale=1):
    return r.normal(*shape, scale=scale), fh, fw, stride


QUESTION = Question(
    fast_convolution.image_patches,
    Check(
        "one image with one channel",
        inputs,
        [((1, 1, 3, 3), 2, 2, 1), ((1, 1, 5, 8), 2, 3, 1)],
        examples=[[image([1, 2, 3], [4, 5, 6]), 2, 2, 1]],
        points=2,
    ),
    Check("several channels", inputs, [((1, 2, 1, 3), 1, 2, 1), ((1, 3, 4, 7), 3, 2, 1)], points=2),
    Check("several images", inputs, [((2, 1, 1, 3), 1, 2, 1), ((2, 3, 5, 8), 2, 4, 1)], points=2),
    Check(
        "strides",
        inputs,
        [((1, 1, 1, 5), 1, 3, 2), ((2, 3, 6, 9), 3, 2, 2), ((2, 2, 8, 5), 2, 1, 3)],
        points=2,
    ),
    Check(
        SIZE_1, inputs, [((1, 1, 1, 1), 1, 1, 1), ((2, 3, 2, 4), 1, 1, 1), ((3, 3, 3, 3), 3, 3, 3)]
    ),
    Check(MAGNITUDES, inputs, [((1, 1, 3, 4), 2, 2, 1, scale) for scale in (0, 1e-4, 1e6)]),
    Check(TIES, inputs, [((2, 2, 3, 4), 2, 2, 1)], ties=True),
    loops=False,
)


def windows(X, fh, fw, stride):
    """(n, c, oh, ow, fh, fw)"""
    return sliding_window_view(X, (fh, fw), axis=(2, 3))[:, :, ::stride, ::stride]


# Known mistakes


@mistake("image_patches")
def reshaped_only(X, fh, fw, stride):
    """With several channels, your values are in the wrong rows. A row must hold one window, with
    all its channels. Note that a reshape keeps the order of entries, so it cannot move an axis."""
    return windows(X, fh, fw, stride).reshape(-1, X.shape[1] * fh * fw)


@mistake("image_patches")
def channels_last(X, fh, fw, stride):
    """Within each row, the channels alternate. The whole window of the first channel must come
    first, as in a flattened filter."""
    return windows(X, fh, fw, stride).transpose(0, 2, 3, 4, 5, 1).reshape(-1, X.shape[1] * fh * fw)


@mistake("image_patches")
def images_alternate(X, fh, fw, stride):
    """Your rows alternate between the images. All the windows of the first image must come
    first."""
    return windows(X, fh, fw, stride).transpose(2, 3, 0, 1, 4, 5).reshape(-1, X.shape[1] * fh * fw)


@mistake("image_patches")
def down_first(X, fh, fw, stride):
    """Your windows go down before they go across. They must go left to right first."""
    return windows(X, fh, fw, stride).transpose(0, 3, 2, 1, 4, 5).reshape(-1, X.shape[1] * fh * fw)


@mistake("image_patches")
def stride_ignored(X, fh, fw, stride):
    """There is a row for every possible window, whatever the stride is. The windows must be
    `stride` pixels apart, both down and across."""
    return windows(X, fh, fw, 1).transpose(0, 2, 3, 1, 4, 5).reshape(-1, X.shape[1] * fh * fw)


@mistake("image_patches")
def stride_down_only(X, fh, fw, stride):
    """Your windows are `stride` pixels apart going down, but 1 pixel apart going across. The stride
    holds in both directions."""
    kept = windows(X, fh, fw, 1)[:, :, ::stride]
    return kept.transpose(0, 2, 3, 1, 4, 5).reshape(-1, X.shape[1] * fh * fw)


@mistake("image_patches")
def as_columns(X, fh, fw, stride):
    """Your matrix has a column for each window. In this course rows are examples, so each window is
    a row."""
    return windows(X, fh, fw, stride).transpose(1, 4, 5, 0, 2, 3).reshape(X.shape[1] * fh * fw, -1)


# Unusual right answers


@unusual("image_patches")
def index_arrays(X, fh, fw, stride):
    n, c, h, w = X.shape
    oh, ow = conv_output_size(h, fh, stride, 0), conv_output_size(w, fw, stride, 0)
    e, i, j, channel, u, v = np.indices((n, oh, ow, c, fh, fw), sparse=True)
    return X[e, channel, i * stride + u, j * stride + v].reshape(n * oh * ow, -1)


@unusual("image_patches")
def strides_by_hand(X, fh, fw, stride):
    (n, c, h, w), (example, channel, row, column) = X.shape, X.strides
    shape = n, (h - fh) // stride + 1, (w - fw) // stride + 1, c, fh, fw
    steps = example, row * stride, column * stride, channel, row, column
    return as_strided(X, shape, steps).reshape(-1, c * fh * fw)
