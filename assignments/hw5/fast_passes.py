"""How fast_conv_forward and fast_conv_backward are marked: as the slow ones, and on speed.

They have a file of their own so that they come after image_patches, which they call.
"""

import conv_backward
import conv_forward
import numpy as np

import fast_convolution
from gradkit.authoring import Check, Question
from shared import SPEED, TIME_LIMIT, output_shape, repeated

IMAGES, FILTERS = (8, 1, 18, 18), (24, 3, 3)  # about 50,000 outputs


def forward_inputs(r):
    k, fh, fw = FILTERS
    return repeated(r, *IMAGES), repeated(r, k, 1, fh, fw), np.ones(k), 1, 0


def backward_inputs(r):
    X, W, *_ = forward_inputs(r)
    return X, W, repeated(r, *output_shape(IMAGES, FILTERS, 1, 0)), 1, 0


QUESTIONS = [
    Question(
        fast_convolution.fast_conv_forward,
        *conv_forward.CHECKS,
        Check(SPEED, forward_inputs, time_limit=TIME_LIMIT, points=13),
    ),
    Question(
        fast_convolution.fast_conv_backward,
        *conv_backward.CHECKS,
        Check(SPEED, backward_inputs, time_limit=TIME_LIMIT, points=13),
        **conv_backward.OPTIONS,
    ),
]
