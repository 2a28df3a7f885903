"""What several files of hw5 use."""

import numpy as np

import convolution
from gradkit.authoring import Check, Gradient

SIZE_1 = "sizes of 1, and equal sizes"
MAGNITUDES = "small and large values"
TIES = "tied and repeated values"
SPEED = "speed"
TIME_LIMIT = 5

# Each is (the images' shape, (k, fh, fw), stride, padding).
PLAIN = [((1, 1, 2, 3), (1, 2, 2), 1, 0), ((2, 3, 4, 6), (4, 3, 2), 1, 0)]
SMALL = (2, 2, 2, 3), (3, 2, 2), 1, 0
PADDED = [
    ((1, 1, 1, 2), (1, 2, 2), 1, 1),
    ((2, 2, 2, 3), (2, 3, 2), 1, 1),
    ((1, 1, 2, 3), (2, 4, 5), 1, 2),  # The filters are larger than the images.
]
STRIDED = [
    ((1, 1, 1, 5), (1, 1, 3), 2, 0),
    ((2, 1, 5, 7), (2, 3, 3), 2, 0),
    ((1, 2, 6, 5), (2, 3, 2), 2, 0),  # The last row and column are in no window.
    ((1, 1, 8, 5), (2, 2, 1), 3, 0),  # There are gaps between the windows.
]
BOTH = [((2, 2, 4, 3), (3, 3, 2), 2, 1), ((1, 1, 7, 4), (2, 4, 3), 3, 2)]
NARROW = [
    ((1, 1, 1, 1), (1, 1, 1), 1, 0),
    ((2, 3, 2, 4), (2, 1, 1), 1, 0),
    ((2, 1, 3, 2), (3, 3, 2), 2, 0),
    ((3, 2, 4, 1), (1, 2, 1), 1, 0),
    ((2, 2, 2, 2), (2, 2, 2), 1, 0),
]

CONV_GRADIENT = Gradient(
    lambda point, W, upstream, *steps: np.sum(upstream * convolution.conv_forward(*point, *steps)),
    point=lambda X, W, *_: [X, W, np.zeros(len(W))],
)


def output_shape(images, filters, stride, padding):
    (n, _, h, w), (k, fh, fw) = images, filters
    count = convolution.conv_output_size
    return n, k, count(h, fh, stride, padding), count(w, fw, stride, padding)


def forward_inputs(r, images, filters, stride, padding, scale=1):
    k, fh, fw = filters
    X, W = r.normal(*images, scale=scale), r.normal(k, images[1], fh, fw)
    return X, W, r.signed(0.2, 1, k), stride, padding


def backward_inputs(r, images, filters, stride, padding, scale=1):
    X, W, *_ = forward_inputs(r, images, filters, stride, padding)
    upstream = r.normal(*output_shape(images, filters, stride, padding), scale=scale)
    return X, W, upstream, stride, padding


def large_backward_inputs(r, size):
    """A convolution is linear, so even a step of 1 is exact, unless the values are far larger."""
    X, W, *rest = backward_inputs(r, (2, 1, 3, 4), (2, 2, 2), 1, 0)
    return X * size, W * size, *rest


def conv_checks(inputs, example):
    return [
        Check("stride 1, no padding", inputs, PLAIN, examples=[example], points=3),
        Check("padding", inputs, PADDED, points=2),
        Check("strides", inputs, STRIDED, points=2),
        Check("strides with padding", inputs, BOTH),
        Check(SIZE_1, inputs, NARROW),
        Check(MAGNITUDES, inputs, [(*SMALL, scale) for scale in (0, 1e-4, 1e6)]),
        Check(TIES, inputs, [SMALL], ties=True),
    ]


def repeated(r, *shape):
    """A large batch that takes little room in student.zip: whole numbers, in a small tile.

    Its values are too large for central differences, which would take hours on so many.
    """
    tile = r.generator.choice(range(400, 1000), (1, 1, 2, 3), replace=False).astype(float)
    return tile[np.ix_(*(np.arange(n) % size for n, size in zip(shape, tile.shape)))]


def image(*rows):
    """A batch of one image with one channel."""
    return np.array([[rows]], dtype=float)


def places(shape, window, stride):
    """For each window of the last two axes: its (i, j), and the index of its part of a batch."""
    for i, top in enumerate(range(0, shape[2] - window[0] + 1, stride)):
        for j, left in enumerate(range(0, shape[3] - window[1] + 1, stride)):
            yield i, j, np.s_[..., top : top + window[0], left : left + window[1]]


def unpadded(P, padding):
    return P[:, :, padding : P.shape[2] - padding, padding : P.shape[3] - padding]
