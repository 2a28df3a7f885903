"""How conv_forward is marked, and the mistakes and right answers of both forward passes."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import convolution
from convolution import pad_images
from fast_convolution import image_patches
from gradkit.authoring import Question, mistake, right, unusual
from shared import (
    conv_checks,
    forward_inputs,
    image,
    output_shape,
    places,
)

BOTH = "conv_forward", "fast_conv_forward"
CHECKS = conv_checks(forward_inputs, [image([1, 2, 4]), image([-1, 1]), np.array([10.0]), 1, 0])
QUESTION = Question(convolution.conv_forward, *CHECKS)


def empty_result(X, W, stride, padding):
    return np.zeros(output_shape(X.shape, (len(W), *W.shape[2:]), stride, padding))


# Known mistakes


@mistake(*BOTH)
def flipped(X, W, b, stride, padding):
    """Your results are those of filters turned by 180 degrees, as in signal processing. Here the
    top left weight meets the top left pixel of the window."""
    return right(X, W[:, :, ::-1, ::-1], b, stride, padding)


@mistake(*BOTH)
def no_bias(X, W, b, stride, padding):
    """Your results lack the bias. Each filter has one, which is part of every output of that
    filter."""
    return right(X, W, 0 * b, stride, padding)


@mistake("conv_forward", per=["channel", "weight"])
def bias_repeated(X, W, b, stride, padding, *, per):
    """Your results match a bias that is added once for each channel, or for each weight. Each
    output gets its filter's bias only once."""
    return right(X, W, b * (X.shape[1] if per == "channel" else W[0].size), stride, padding)


@mistake("conv_forward", channel=[0, -1])
def one_channel(X, W, b, stride, padding, *, channel):
    """Your results depend on only one channel of the image. A filter covers all the channels, and
    their parts add up."""
    P, A = pad_images(X, padding), empty_result(X, W, stride, padding)
    for i, j, window in places(P.shape, W.shape[2:], stride):
        for e, f in np.ndindex(A.shape[:2]):
            A[e, f, i, j] = np.sum(P[window][e, channel] * W[f, channel]) + b[f]
    return A


@mistake("conv_forward")
def examples_mixed(X, W, b, stride, padding):
    """In a batch, every example gets the sum of the products from all the images. Each example's
    outputs come from its own image only."""
    P, A = pad_images(X, padding), empty_result(X, W, stride, padding)
    for i, j, window in places(P.shape, W.shape[2:], stride):
        for f in range(len(W)):
            A[:, f, i, j] = np.sum(P[window] * W[f]) + b[f]
    return A


@mistake("conv_forward")
def steps_of_one(X, W, b, stride, padding):
    """The shape is right, but the values come from windows that are 1 pixel apart. Neighbouring
    outputs have windows that are `stride` pixels apart."""
    P, A, (fh, fw) = pad_images(X, padding), empty_result(X, W, stride, padding), W.shape[2:]
    for e, f, i, j in np.ndindex(A.shape):
        A[e, f, i, j] = np.sum(P[e, :, i : i + fh, j : j + fw] * W[f]) + b[f]
    return A


@mistake("conv_forward")
def last_window_missed(X, W, b, stride, padding):
    """An output is 0 where its window ends exactly at the bottom or right edge of the padded image.
    Such a window fits, so it counts too."""
    P, A, (fh, fw) = pad_images(X, padding), empty_result(X, W, stride, padding), W.shape[2:]
    for e, f in np.ndindex(A.shape[:2]):
        for top in range(0, P.shape[2] - fh, stride):
            for left in range(0, P.shape[3] - fw, stride):
                window = P[e, :, top : top + fh, left : left + fw]
                A[e, f, top // stride, left // stride] = np.sum(window * W[f]) + b[f]
    return A


@mistake("conv_forward")
def averaged(X, W, b, stride, padding):
    """Your results equal the mean of the products in a window, plus the bias. A convolution adds
    the products up."""
    return right(X, W / W[0].size, b, stride, padding)


@mistake(*BOTH)
def filters_last(X, W, b, stride, padding):
    """Your result has the filters on its last axis. It must be a batch of images again, (n, k, oh,
    ow), with one channel for each filter."""
    return right(X, W, b, stride, padding).transpose(0, 2, 3, 1)


@mistake("fast_conv_forward")
def reshaped_only(X, W, b, stride, padding):
    """With several filters, the right values are in the wrong places. A reshape keeps the order of
    the entries, so it cannot move the filters' axis forward."""
    rows = image_patches(pad_images(X, padding), *W.shape[2:], stride) @ W.reshape(len(W), -1).T
    return (rows + b).reshape(empty_result(X, W, stride, padding).shape)


@mistake("fast_conv_forward")
def weights_reshaped(X, W, b, stride, padding):
    """Your results match filters whose weights are in the wrong places. Note that a reshape to the
    transposed shape is not a transpose."""
    return right(X, W.reshape(-1, len(W)).T.reshape(W.shape), b, stride, padding)


@mistake("fast_conv_forward")
def height_and_width_swapped(X, W, b, stride, padding):
    """Each output image is transposed. The result is (n, k, oh, ow), so the height comes before the
    width."""
    return right(X, W, b, stride, padding).swapaxes(2, 3)


# Unusual right answers


@unusual("conv_forward")
def seven_loops(X, W, b, stride, padding):
    A = empty_result(X, W, stride, padding) + b[:, None, None]
    for e, f, i, j in np.ndindex(A.shape):
        for c, u, v in np.ndindex(W.shape[1:]):
            row, column = i * stride + u - padding, j * stride + v - padding
            if 0 <= row < X.shape[2] and 0 <= column < X.shape[3]:
                A[e, f, i, j] += W[f, c, u, v] * X[e, c, row, column]
    return A


@unusual(*BOTH)
def einsum(X, W, b, stride, padding):
    windows = sliding_window_view(pad_images(X, padding), W.shape[2:], axis=(2, 3))
    return np.einsum("ecijuv,fcuv->efij", windows[:, :, ::stride, ::stride], W) + b[:, None, None]


@unusual(*BOTH)
def one_weight_at_a_time(X, W, b, stride, padding):
    P, A = pad_images(X, padding), empty_result(X, W, stride, padding) + b[:, None, None]
    for u, v in np.ndindex(W.shape[2:]):
        pixels = P[:, :, u::stride, v::stride][:, :, : A.shape[2], : A.shape[3]]
        A += np.einsum("ecij,fc->efij", pixels, W[:, :, u, v])
    return A
