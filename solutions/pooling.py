"""Max pooling, forward and backward. A batch of images is (n, c, h, w).

Write each function with loops first. Then make it fast, for its last check.
"""

import numpy as np

from convolution import conv_output_size
from fast_convolution import image_patches


def max_pool(X, size, stride):
    """Keep the largest value of each square window, in each channel on its own.

    M[e, c, i, j] = max over u and v of X[e, c, i*stride + u, j*stride + v]

    Args:
        X: (n, c, h, w) values of either sign. There is no padding.
        size: the height and width of a window, at most h and w.
        stride: 1 or more. Windows may overlap, and may leave pixels out.

    Returns:
        (n, c, oh, ow), where conv_output_size gives oh and ow.

    >>> max_pool(np.array([[[[1.0, 5.0, 2.0], [3.0, 4.0, 6.0]]]]), 2, 1)
    array([[[[5., 6.]]]])
    """
    # TODO: take the maximum of each window. Channels must not mix.
    # BEGIN SOLUTION
    n, c, h, w = X.shape
    oh, ow = conv_output_size(h, size, stride, 0), conv_output_size(w, size, stride, 0)
    patches = image_patches(X.reshape(n * c, 1, h, w), size, size, stride)
    return patches.max(axis=1).reshape(n, c, oh, ow)
    # END SOLUTION


def max_pool_backward(X, upstream, size, stride):
    """Carry a gradient back through M = max_pool(X, size, stride).

    dX = dL/dX,  given upstream = dL/dM
    If a window holds its maximum more than once, only the first counts: the
    one in the top-most row, and there the left-most, as with np.argmax.

    Args:
        X: (n, c, h, w) the values that were pooled.
        upstream: (n, c, oh, ow).
        size, stride: as in max_pool. Windows may overlap, or leave pixels out.

    Returns:
        (n, c, h, w).

    >>> X = np.array([[[[1.0, 5.0, 2.0], [3.0, 4.0, 6.0]]]])
    >>> max_pool_backward(X, np.array([[[[7.0, 8.0]]]]), 2, 1)[0, 0]
    array([[0., 7., 0.],
           [0., 0., 8.]])
    """
    # TODO: find which entry of X each output came from.
    # BEGIN SOLUTION
    n, c, h, w = X.shape
    patches = image_patches(X.reshape(n * c, 1, h, w), size, size, stride)
    u, v = np.divmod(patches.argmax(axis=1).reshape(upstream.shape), size)
    e, channel, i, j = np.indices(upstream.shape)
    dX = np.zeros(X.shape)
    np.add.at(dX, (e, channel, i * stride + u, j * stride + v), upstream)
    return dX
    # END SOLUTION
