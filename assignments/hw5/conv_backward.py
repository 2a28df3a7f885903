"""How conv_backward is marked, and the mistakes and right answers of both backward passes."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import convolution
from convolution import pad_images
from fast_convolution import image_patches
from gradkit.authoring import ByFormula, Question, mistake, right, unusual
from shared import (
    CONV_GRADIENT,
    backward_inputs,
    conv_checks,
    image,
    large_backward_inputs,
    places,
    unpadded,
)

BOTH = "conv_backward", "fast_conv_backward"
CHECKS = [
    *conv_checks(backward_inputs, [image([1, 2, 4]), image([-1, 1]), image([1, 3]), 1, 0]),
    ByFormula(large_backward_inputs, [1, 1e5]),
]
OPTIONS = dict(gradient=CONV_GRADIENT, returns=("dX", "dW", "db"))
QUESTION = Question(convolution.conv_backward, *CHECKS, **OPTIONS)


def by_weight(W, upstream, stride):
    """For each place in a filter: the index of the pixels that it meets, and their gradients."""
    oh, ow = upstream.shape[2:]
    for u, v in np.ndindex(W.shape[2:]):
        pixels = np.s_[..., u : u + oh * stride : stride, v : v + ow * stride : stride]
        yield pixels, np.einsum("efij,fc->ecij", upstream, W[:, :, u, v])


# Known mistakes


@mistake(*BOTH, first=[True, False])
def overlaps_overwritten(X, W, upstream, stride, padding, *, first):
    """Where windows overlap, dX holds the part from one window only. A pixel affects the loss
    through every window that it is in, and these parts add up."""
    dP, parts = np.zeros(pad_images(X, padding).shape), list(by_weight(W, upstream, stride))
    for pixels, part in parts if first else parts[::-1]:
        dP[pixels] = part
    return unpadded(dP, padding), *right(X, W, upstream, stride, padding)[1:]


@mistake("conv_backward")
def dx_from_last_write(X, W, upstream, stride, padding):
    """Each entry of dX holds the part from at most one window and one filter. A pixel affects every
    output that uses it, and all these parts add up."""
    dP = np.zeros(pad_images(X, padding).shape)
    for i, j, window in places(dP.shape, W.shape[2:], stride):
        for e, f in np.ndindex(upstream.shape[:2]):
            dP[window][e] = upstream[e, f, i, j] * W[f]
    return unpadded(dP, padding), *right(X, W, upstream, stride, padding)[1:]


@mistake("conv_backward")
def dw_from_one_window(X, W, upstream, stride, padding):
    """dW holds the part from the last window only. The same weights serve every window of every
    example, so all these parts add up."""
    P, dW = pad_images(X, padding), np.zeros(W.shape)
    for i, j, window in places(P.shape, W.shape[2:], stride):
        for e, f in np.ndindex(upstream.shape[:2]):
            dW[f] = upstream[e, f, i, j] * P[window][e]
    dX, _, db = right(X, W, upstream, stride, padding)
    return dX, dW, db


@mistake(*BOTH)
def border_kept(X, W, upstream, stride, padding):
    """dX has the shape of the padded images. The border is not part of X, so its gradient is not
    part of dX."""
    return right(pad_images(X, padding), W, upstream, stride, 0)


@mistake(*BOTH)
def minus_zero(X, W, upstream, stride, padding):
    """dX is empty when the padding is 0. If you cut off the border with a slice, note that -0 is 0
    in Python. A slice that ends at -0 is empty."""
    dP, dW, db = right(pad_images(X, padding), W, upstream, stride, 0)
    return dP[:, :, padding:-padding, padding:-padding], dW, db


@mistake("conv_backward")
def corner_cut_out(X, W, upstream, stride, padding):
    """With padding, dX is shifted down and to the right. The image is in the middle of the padded
    image, and so is its gradient."""
    dP, dW, db = right(pad_images(X, padding), W, upstream, stride, 0)
    return dP[:, :, : X.shape[2], : X.shape[3]], dW, db


@mistake("conv_backward")
def dx_flipped(X, W, upstream, stride, padding):
    """dX is that of filters turned by 180 degrees. Each pixel's gradient goes back through the same
    weight that the pixel met on the way forward."""
    return right(X, W[:, :, ::-1, ::-1], upstream, stride, padding)


@mistake("conv_backward")
def steps_of_one(X, W, upstream, stride, padding):
    """Your gradients are those of windows that are 1 pixel apart. The backward pass has the same
    windows as the forward pass, `stride` pixels apart."""
    P, (fh, fw) = pad_images(X, padding), W.shape[2:]
    dP, dW = np.zeros(P.shape), np.zeros(W.shape)
    for e, f, i, j in np.ndindex(upstream.shape):
        dP[e, :, i : i + fh, j : j + fw] += upstream[e, f, i, j] * W[f]
        dW[f] += upstream[e, f, i, j] * P[e, :, i : i + fh, j : j + fw]
    return unpadded(dP, padding), dW, upstream.sum(axis=(0, 2, 3))


@mistake("conv_backward", axes=[0, (2, 3)])
def db_partly_summed(X, W, upstream, stride, padding, *, axes):
    """db has extra axes. One bias serves every example and every position of its filter, so db has
    one number for each filter."""
    return *right(X, W, upstream, stride, padding)[:2], upstream.sum(axis=axes)


@mistake("conv_backward")
def averaged_again(X, W, upstream, stride, padding):
    """dW and db are n times too small. Any average over the examples is already in upstream, so
    their parts only add up."""
    dX, dW, db = right(X, W, upstream, stride, padding)
    return dX, dW / len(X), db / len(X)


@mistake("fast_conv_backward")
def upstream_reshaped_only(X, W, upstream, stride, padding):
    """With several filters, your gradients match an upstream whose entries are mixed up. Note that
    a reshape keeps the order of entries, so it cannot move the filters' axis to the end."""
    n, k, oh, ow = upstream.shape
    return right(X, W, upstream.reshape(n, oh, ow, k).transpose(0, 3, 1, 2), stride, padding)


@mistake("fast_conv_backward")
def dw_flat(X, W, upstream, stride, padding):
    """In dW, each filter is one flat row. A gradient has the shape of its parameter."""
    dX, dW, db = right(X, W, upstream, stride, padding)
    return dX, dW.reshape(len(W), -1), db


@mistake("fast_conv_backward")
def dw_reshaped(X, W, upstream, stride, padding):
    """With several filters, dW has the right values in the wrong places. They are in the order of a
    matrix with one column for each filter, but W has one row for each."""
    dX, dW, db = right(X, W, upstream, stride, padding)
    return dX, dW.reshape(len(W), -1).T.reshape(W.shape), db


# Unusual right answers


@unusual("conv_backward")
def one_position_at_a_time(X, W, upstream, stride, padding):
    P = pad_images(X, padding)
    dP, dW = np.zeros_like(P), np.zeros_like(W)
    for i, j, window in places(P.shape, W.shape[2:], stride):
        dP[window] += np.tensordot(upstream[:, :, i, j], W, 1)
        dW += np.tensordot(upstream[:, :, i, j].T, P[window], 1)
    return [unpadded(dP, padding), dW, np.einsum("efij->f", upstream)]


@unusual(*BOTH)
def full_convolution(X, W, upstream, stride, padding):
    P, (fh, fw) = pad_images(X, padding), W.shape[2:]
    spread = np.zeros((len(X), len(W), P.shape[2] + fh - 1, P.shape[3] + fw - 1))
    spread[:, :, fh - 1 : P.shape[2] : stride, fw - 1 : P.shape[3] : stride] = upstream
    around = sliding_window_view(spread, (fh, fw), axis=(2, 3))
    dP = np.einsum("efijuv,fcuv->ecij", around, W[:, :, ::-1, ::-1])
    windows = sliding_window_view(P, (fh, fw), axis=(2, 3))[:, :, ::stride, ::stride]
    dW = np.einsum("efij,ecijuv->fcuv", upstream, windows)
    return unpadded(dP, padding), dW, upstream.sum(axis=(0, 2, 3))


@unusual("fast_conv_backward")
def add_at(X, W, upstream, stride, padding):
    P, rows = pad_images(X, padding), np.moveaxis(upstream, 1, -1).reshape(-1, len(W))
    numbers = np.arange(P.size, dtype=float).reshape(P.shape)
    sources, dP = image_patches(numbers, *W.shape[2:], stride).astype(int), np.zeros(P.size)
    np.add.at(dP, sources, rows @ W.reshape(len(W), -1))
    dW = rows.T @ P.ravel()[sources]
    return unpadded(dP.reshape(P.shape), padding), dW.reshape(W.shape), rows.sum(axis=0)
