"""A small convolutional network, and its training."""

import numpy as np

from activations import relu, relu_grad
from backprop import init_params, linear_backward
from fast_convolution import fast_conv_backward, fast_conv_forward
from losses import one_hot, softmax_cross_entropy, softmax_cross_entropy_grad
from optimize import gradient_descent
from outputs import linear
from pooling import max_pool, max_pool_backward


def cnn_loss(params, X, Y, pool):
    """Give a small CNN's loss on a batch, and the gradient of every parameter.

    A = the convolution of X with W1 and b1, with stride 1 and no padding
    M = max_pool(relu(A), pool, pool)
    scores = linear(M with each example reshaped into one row, W2, b2)
    L = softmax_cross_entropy(scores, Y)

    Args:
        params: [W1, b1, W2, b2]. W1 is (k, c, fh, fw), and W2 is (classes, d),
            where d is the number of entries in one example's part of M.
        X: (n, c, h, w) images.
        Y: (n, classes) targets. Each row is a probability distribution.
        pool: both the size and the stride of the pooling windows. A window must
            fit inside A, so pool is at most h - fh + 1 and at most w - fw + 1.

    Returns:
        (loss, [dW1, db1, dW2, db2]).

    >>> params = [np.ones((1, 1, 1, 1)), np.zeros(1), np.zeros((2, 1)), np.zeros(2)]
    >>> X = np.array([[[[1.0, 4.0], [2.0, 3.0]]]])
    >>> loss, grads = cnn_loss(params, X, np.array([[1.0, 0.0]]), 2)
    >>> round(float(loss), 4), grads[2].ravel()
    (0.6931, array([-2.,  2.]))
    """
    # TODO: go forward, keeping each step's input. Then go back, last step first.
    raise NotImplementedError


def read_digits(X, y, X_new, rng):
    """Train a network on digits that may be anywhere in the image. Label new ones.

    The score is the accuracy on X_new. Any architecture is allowed.
    Rows and classes come in a different order for each student.

    Args:
        X: (n, 1, 16, 16) training images, with pixels from 0 to 1.
        y: (n,) their labels, as integers from 0 to 9.
        X_new: (m, 1, 16, 16) the images to label.
        rng: the random generator, the only source of randomness.

    Returns:
        (m,) the predicted label of each image in X_new.
    """
    # TODO: draw the starting parameters, train on X and y, then run on X_new.
    raise NotImplementedError
