"""How cnn_loss is marked."""

import numpy as np

import cnn
from activations import relu
from fast_convolution import fast_conv_backward, fast_conv_forward
from gradkit.authoring import ByFormula, Check, Gradient, Question, mistake, right, unusual
from losses import softmax_cross_entropy, softmax_cross_entropy_grad
from outputs import softmax
from pooling import max_pool, max_pool_backward
from shared import MAGNITUDES, SIZE_1, image, output_shape

# Each is (the images' shape, (k, fh, fw), pool, classes).
ORDINARY = [((2, 1, 3, 5), (2, 2, 2), 2, 3), ((3, 2, 5, 6), (2, 2, 3), 2, 4)]
OTHER_POOLS = [
    ((2, 1, 3, 4), (2, 2, 2), 1, 3),
    ((2, 1, 8, 5), (2, 2, 2), 3, 2),  # Some outputs of the convolution are in no window.
    ((2, 1, 6, 6), (3, 3, 3), 4, 2),  # One window covers them all.
]
NARROW = [
    ((1, 1, 1, 1), (1, 1, 1), 1, 2),
    ((1, 2, 3, 5), (1, 2, 2), 2, 3),
    ((2, 2, 2, 2), (2, 2, 2), 1, 2),
]
TINY = [image([1, -1]), np.array([0.5]), np.array([[1.0], [-1.0]]), np.zeros(2)]


def network(r, images, filters, pool, classes, scale=1, soft=False):
    """Some pooling windows are off and others are on, wherever there are a few of them."""
    n, k, oh, ow = output_shape(images, filters, 1, 0)
    d = k * (oh // pool) * (ow // pool)
    while True:
        X, W1 = r.normal(*images, scale=scale), r.normal(k, images[1], *filters[1:], scale=0.5)
        b1 = r.signed(0.2, 1, k)
        peaks = max_pool(fast_conv_forward(X, W1, b1, 1, 0), pool, pool)
        if peaks.max() > 0 and (peaks.min() < 0 or pool > 2 or peaks.size < 8 or scale > 1):
            break
    params = [W1, b1, r.normal(classes, d, scale=0.5), r.signed(0.2, 1, classes)]
    return params, X, r.probabilities(n, classes) if soft else r.one_hot(n, classes), pool


def mostly_blank(r):
    """Blank windows all give the bias, so pooling meets ties."""
    params, X, Y, pool = network(r, (3, 1, 5, 7), (3, 2, 2), 2, 2)
    X[:, :, :, 2:] = 0
    return params, X, Y, pool


QUESTION = Question(
    cnn.cnn_loss,
    Check(
        "ordinary networks",
        network,
        ORDINARY,
        examples=[[TINY, image([1, 0, 2], [3, 1, 4]), np.array([[0.0, 1.0]]), 2]],
        points=4,
    ),
    Check("other pooling sizes", network, OTHER_POOLS, points=2),
    Check("soft targets", network, [(*ORDINARY[0], 1, True)]),
    Check(SIZE_1, network, NARROW),
    Check(MAGNITUDES, network, [(*ORDINARY[0], scale) for scale in (0, 1e-4, 1e4)]),
    Check("blank backgrounds", mostly_blank),
    ByFormula(network, 2 * ORDINARY[:1]),
    gradient=Gradient(cnn.cnn_loss, at=1),
    returns=("loss", "dW# db#"),
)


def forward(params, X, pool):
    W1, b1, W2, b2 = params
    A = fast_conv_forward(X, W1, b1, 1, 0)
    M = max_pool(relu(A), pool, pool)
    return A, M, M.reshape(len(X), -1) @ W2.T + b2


def with_filter_gradient(params, X, Y, pool, change):
    """`change(dH, A)` gives what goes back into the convolution."""
    (loss, grads), (A, M, scores) = last_layer(params, X, Y, pool), forward(params, X, pool)
    dM = (softmax_cross_entropy_grad(scores, Y) @ params[2]).reshape(M.shape)
    dA = change(max_pool_backward(relu(A), dM, pool, pool), A)
    return loss, [*fast_conv_backward(X, params[0], dA, 1, 0)[1:], *grads]


def last_layer(params, X, Y, pool):
    """The loss, and the gradients of the last layer."""
    _, M, scores = forward(params, X, pool)
    delta = softmax_cross_entropy_grad(scores, Y)
    return softmax_cross_entropy(scores, Y), [delta.T @ M.reshape(len(X), -1), delta.sum(axis=0)]


# Known mistakes


@mistake("cnn_loss")
def gradient_passes_every_unit(params, X, Y, pool):
    """dW1 and db1 match a gradient that also passes through units that are off. A ReLU unit that is
    off passes no gradient back, even when it is the maximum of its window."""
    return with_filter_gradient(params, X, Y, pool, lambda dH, A: dH)


@mistake("cnn_loss")
def value_for_slope(params, X, Y, pool):
    """dW1 and db1 fit a gradient that is multiplied by the ReLU's output. The chain rule needs the
    ReLU's slope there."""
    return with_filter_gradient(params, X, Y, pool, lambda dH, A: dH * relu(A))


@mistake("cnn_loss", slope=[True, False])
def negative_gradients_lost(params, X, Y, pool, *, slope):
    """dW1 and db1 match a ReLU that is on where the gradient is positive. A unit is on or off
    because of its input in the forward pass, and a negative gradient passes too."""
    return with_filter_gradient(params, X, Y, pool, lambda dH, A: (dH > 0) * (1 if slope else dH))


@mistake("cnn_loss")
def no_relu(params, X, Y, pool):
    """Your results are those of a network with no ReLU. Negative outputs of the convolution become
    0 before they reach the last layer."""
    W1, b1, W2, b2 = params
    A = fast_conv_forward(X, W1, b1, 1, 0)
    M = max_pool(A, pool, pool)
    scores = M.reshape(len(X), -1) @ W2.T + b2
    delta = softmax_cross_entropy_grad(scores, Y)
    dA = max_pool_backward(A, (delta @ W2).reshape(M.shape), pool, pool)
    last = delta.T @ M.reshape(len(X), -1), delta.sum(axis=0)
    return softmax_cross_entropy(scores, Y), [*fast_conv_backward(X, W1, dA, 1, 0)[1:], *last]


@mistake("cnn_loss")
def not_averaged(params, X, Y, pool):
    """Your gradients are n times too large. The loss is an average over the examples, so its
    gradient is too."""
    loss, grads = right(params, X, Y, pool)
    return loss, [grad * len(X) for grad in grads]


@mistake("cnn_loss")
def averaged_twice(params, X, Y, pool):
    """Your gradients are n times too small. The gradient of the loss at the scores already includes
    the factor 1/n."""
    loss, grads = right(params, X, Y, pool)
    return loss, [grad / len(X) for grad in grads]


@mistake("cnn_loss")
def last_layer_first(params, X, Y, pool):
    """The gradients of the last layer come first. The gradients must be in the order of params."""
    loss, grads = right(params, X, Y, pool)
    return loss, [*grads[2:], *grads[:2]]


@mistake("cnn_loss")
def softmax_twice(params, X, Y, pool):
    """Your loss is that of a network with the softmax applied twice. softmax_cross_entropy takes
    the raw scores."""
    (A, M, scores), W2 = forward(params, X, pool), params[2]
    delta = softmax_cross_entropy_grad(softmax(scores), Y)
    dA = max_pool_backward(relu(A), (delta @ W2).reshape(M.shape), pool, pool) * (A > 0)
    first = fast_conv_backward(X, params[0], dA, 1, 0)[1:]
    last = delta.T @ M.reshape(len(X), -1), delta.sum(axis=0)
    return softmax_cross_entropy(softmax(scores), Y), [*first, *last]


# Unusual right answers


@unusual("cnn_loss")
def pooled_before_relu(params, X, Y, pool):
    W1, b1, W2, b2 = params
    A = fast_conv_forward(X, W1, b1, 1, 0)
    M = max_pool(A, pool, pool)
    features = relu(M).reshape(len(X), -1)
    scores = features @ W2.T + b2
    delta = (softmax(scores) - Y) / len(X)
    dA = max_pool_backward(A, (delta @ W2).reshape(M.shape) * (M > 0), pool, pool)
    _, dW1, db1 = fast_conv_backward(X, W1, dA, 1, 0)
    return softmax_cross_entropy(scores, Y), (dW1, db1, delta.T @ features, delta.sum(axis=0))


@unusual("cnn_loss")
def one_example_at_a_time(params, X, Y, pool):
    losses, grads = zip(*(right(params, x[None], y[None], pool) for x, y in zip(X, Y)))
    return np.mean(losses), [np.mean(parts, axis=0) for parts in zip(*grads)]
