"""Convolution, forward and backward. Loops are welcome here.

A batch of images is (n, c, h, w): examples, channels, height, width.
Filters are (k, c, fh, fw): filters, channels, height, width.
"""

import numpy as np


def conv_output_size(size, window, stride, padding):
    """Count the places that a window takes along one axis of an image.

    The axis gets `padding` zeros at each end. The window starts at the first
    entry, and moves `stride` entries at a time. It never goes past the end.

    Args:
        size: the length of the axis before padding, 1 or more.
        window: the length of the window, from 1 to the padded length.
        stride: 1 or more.
        padding: 0 or more.

    Returns:
        The number of places, as an int.

    >>> conv_output_size(7, 3, 2, 0), conv_output_size(6, 3, 2, 1)
    (3, 3)
    """
    # TODO: how far can the window move, and how many whole steps is that?
    # BEGIN SOLUTION
    return (size + 2 * padding - window) // stride + 1
    # END SOLUTION


def pad_images(X, padding):
    """Put a border of zeros round every channel of every image.

    Args:
        X: (n, c, h, w) images.
        padding: the width of the border on each of the four sides, 0 or more.

    Returns:
        (n, c, h + 2 * padding, w + 2 * padding).

    >>> pad_images(np.array([[[[1.5, 2.0]]]]), 1)[0, 0]
    array([[0. , 0. , 0. , 0. ],
           [0. , 1.5, 2. , 0. ],
           [0. , 0. , 0. , 0. ]])
    """
    # TODO: make only the last two axes longer.
    # BEGIN SOLUTION
    return np.pad(X, [(0, 0), (0, 0), (padding, padding), (padding, padding)])
    # END SOLUTION


def conv_forward(X, W, b, stride, padding):
    """Slide every filter over every image. The filters are not flipped.

    With P = pad_images(X, padding), and a sum over c, u and v:
    A[e, f, i, j] = b[f] + sum W[f, c, u, v] * P[e, c, i*stride + u, j*stride + v]

    Args:
        X: (n, c, h, w) images. They need not be square.
        W: (k, c, fh, fw) filters, which fit inside the padded images.
        b: (k,) one bias for each filter.
        stride: 1 or more, both down and across.
        padding: 0 or more.

    Returns:
        (n, k, oh, ow), where conv_output_size gives oh and ow.

    >>> X, W = np.array([[[[1.0, 2.0, 4.0]]]]), np.array([[[[-1.0, 1.0]]]])
    >>> conv_forward(X, W, np.array([10.0]), 1, 0)
    array([[[[11., 12.]]]])
    """
    # TODO: for each entry of the result, cut out its window and use the formula.
    # BEGIN SOLUTION
    (n, _, h, w), (k, _, fh, fw) = X.shape, W.shape
    oh, ow = conv_output_size(h, fh, stride, padding), conv_output_size(w, fw, stride, padding)
    padded, A = pad_images(X, padding), np.empty((n, k, oh, ow))
    for e, f, i, j in np.ndindex(A.shape):
        top, left = i * stride, j * stride
        A[e, f, i, j] = b[f] + np.sum(W[f] * padded[e, :, top : top + fh, left : left + fw])
    return A
    # END SOLUTION


def conv_backward(X, W, upstream, stride, padding):
    """Carry a gradient back through A = conv_forward(X, W, b, stride, padding).

    dX = dL/dX,  dW = dL/dW,  db = dL/db,  given upstream = dL/dA

    Args:
        X: (n, c, h, w) the images, before padding.
        W: (k, c, fh, fw) the filters.
        upstream: (n, k, oh, ow). Any average over examples is already in it.
        stride, padding: as in conv_forward. Some pixels may be in no window.

    Returns:
        (dX, dW, db), of shapes (n, c, h, w), (k, c, fh, fw) and (k,).

    >>> X, W = np.array([[[[1.0, 2.0, 4.0]]]]), np.array([[[[-1.0, 1.0]]]])
    >>> conv_backward(X, W, np.array([[[[1.0, 3.0]]]]), 1, 0)
    (array([[[[-1., -2.,  3.]]]]), array([[[[ 7., 14.]]]]), array([4.]))
    """
    # TODO: visit the same windows as the forward pass. What did each one use?
    # BEGIN SOLUTION
    (h, w), (fh, fw), padded = X.shape[2:], W.shape[2:], pad_images(X, padding)
    d_padded, dW = np.zeros(padded.shape), np.zeros(W.shape)
    for e, f, i, j in np.ndindex(upstream.shape):
        rows, columns = slice(i * stride, i * stride + fh), slice(j * stride, j * stride + fw)
        d_padded[e, :, rows, columns] += upstream[e, f, i, j] * W[f]
        dW[f] += upstream[e, f, i, j] * padded[e, :, rows, columns]
    dX = d_padded[:, :, padding : padding + h, padding : padding + w]
    return dX, dW, upstream.sum(axis=(0, 2, 3))
    # END SOLUTION
