"""The same convolution, as one matrix product. This is fast enough to train with.

A batch of images is (n, c, h, w), and filters are (k, c, fh, fw).
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from backprop import linear_backward
from convolution import conv_output_size, pad_images
from outputs import linear


def image_patches(X, fh, fw, stride):
    """Write every window of every image as one row of a matrix.

    The rows go image by image. Within an image, the windows go left to right,
    and then down. Within a row, the entries go channel by channel, and within
    a channel left to right, and then down. There is no padding.

    Args:
        X: (n, c, h, w) images.
        fh, fw: the height and the width of a window, at most h and w.
        stride: 1 or more, both down and across.

    Returns:
        (n * oh * ow, c * fh * fw), where conv_output_size gives oh and ow.

    >>> image_patches(np.array([[[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]]]), 2, 2, 1)
    array([[1., 2., 4., 5.],
           [2., 3., 5., 6.]])

    Rules: Use no loops: no for, while, comprehension, map, np.vectorize or recursion.
    """
    # TODO: take all the windows at once, put the axes in order, and reshape.
    raise NotImplementedError


def fast_conv_forward(X, W, b, stride, padding):
    """Give the result of conv_forward, quickly.

    Args:
        X: (n, c, h, w) images.
        W: (k, c, fh, fw) filters, which fit inside the padded images.
        b: (k,) one bias for each filter.
        stride: 1 or more, both down and across.
        padding: 0 or more.

    Returns:
        (n, k, oh, ow).

    >>> X, W = np.array([[[[1.0, 2.0, 4.0]]]]), np.array([[[[-1.0, 1.0]]]])
    >>> fast_conv_forward(X, W, np.array([10.0]), 1, 0)
    array([[[[11., 12.]]]])

    Rules: For the check 'speed', take at most 5 times as long as the course's solution.
    """
    # TODO: apply a linear layer to the patches, and turn its rows into images.
    raise NotImplementedError


def fast_conv_backward(X, W, upstream, stride, padding):
    """Give the result of conv_backward, quickly.

    A loop over the fh * fw entries of a filter is fast enough.

    Args:
        X: (n, c, h, w) the images, before padding.
        W: (k, c, fh, fw) the filters.
        upstream: (n, k, oh, ow). Any average over examples is already in it.
        stride, padding: as in conv_forward. Some pixels may be in no window.

    Returns:
        (dX, dW, db), of shapes (n, c, h, w), (k, c, fh, fw) and (k,).

    >>> X, W = np.array([[[[1.0, 2.0, 4.0]]]]), np.array([[[[-1.0, 1.0]]]])
    >>> fast_conv_backward(X, W, np.array([[[[1.0, 3.0]]]]), 1, 0)
    (array([[[[-1., -2.,  3.]]]]), array([[[[ 7., 14.]]]]), array([4.]))

    Rules: For the check 'speed', take at most 5 times as long as the course's solution.
    """
    # TODO: go back through the steps of fast_conv_forward, from last to first.
    raise NotImplementedError
