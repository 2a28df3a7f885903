"""How layer_norm is marked."""

import numpy as np

import attention
from gradkit.authoring import Question, Steps, mistake, right, unusual
from shared import MAGNITUDES, SIZE_1
from tensor import Tensor


def normalised(r, m, shape, spread=1, offset=0, **options):
    x = m.Tensor(offset + r.normal(*shape, scale=spread))
    gain, bias = m.Tensor(r.signed(0.5, 2, shape[-1])), m.Tensor(r.normal(shape[-1]))
    y = m.layer_norm(x, gain, bias, **options)
    (y * r.normal(*shape)).backward()
    return y.data, x.grad, gain.grad, bias.grad, x.data


QUESTION = Question(
    attention.layer_norm,
    Steps("matrices", normalised, [[2, 3], [5, 4]], points=4),
    Steps("other numbers of axes", normalised, [[2, 2, 3], [3], [2, 3, 4, 5]], points=2),
    Steps("another eps", normalised, [dict(shape=(2, 3), eps=0.5)]),
    Steps(SIZE_1, normalised, [[1, 3], [3, 1], [1, 1, 1], [3, 3, 3]]),
    Steps("equal entries", normalised, [((2, 3), 0, 2), ((2, 3), 0)]),
    Steps(MAGNITUDES, normalised, [((2, 3), 1e-3), ((2, 3), 1e6), ((2, 5), 1, 100)]),
)


def moments(x, axis=-1):
    centred = x - x.mean(axis, True)
    return centred, (centred * centred).mean(axis, True)


# Known mistakes


@mistake("layer_norm", axis=[0, None])
def across_examples(x, gain, bias, eps=1e-5, *, axis):
    """The result for one vector depends on the other vectors. Layer norm takes the mean and the
    variance of each vector alone, along the last axis."""
    centred, variance = moments(x, axis)
    return gain * centred / (variance + eps) ** 0.5 + bias


@mistake("layer_norm")
def along_axis_1(x, gain, bias, eps=1e-5):
    """Your function behaves like a layer norm along axis 1. The vectors lie along the last axis,
    however many come before it."""
    centred, variance = moments(x, 1)
    return gain * centred / (variance + eps) ** 0.5 + bias


@mistake("layer_norm", fixed=["both", "variance", "mean"])
def statistics_as_constants(x, gain, bias, eps=1e-5, *, fixed):
    """Your gradient of x matches a mean or a variance that is a constant. Both depend on x. Note
    that no gradient passes through .data."""
    centred, variance = moments(x)
    if fixed != "variance":
        centred = x - x.data.mean(axis=-1, keepdims=True)
    if fixed != "mean":
        variance = variance.data
    return gain * centred / (variance + eps) ** 0.5 + bias


@mistake("layer_norm")
def no_gradient(x, gain, bias, eps=1e-5):
    """No gradient reaches x. Each step from x to the result must be an operation of Tensor. No
    gradient passes through .data."""
    return right(Tensor(x.data), gain, bias, eps)


@mistake("layer_norm")
def numpy_on_a_tensor(x, gain, bias, eps=1e-5):
    """Your function raises the error that NumPy functions such as np.sqrt give on a Tensor. Use the
    operations of Tensor. For example, a square root is a power."""
    centred, variance = moments(x)
    return gain * centred / np.sqrt(variance + eps) + bias


@mistake("layer_norm")
def no_square_root(x, gain, bias, eps=1e-5):
    """The result equals that of dividing by the variance. A spread of 1 needs a division by the
    standard deviation."""
    centred, variance = moments(x)
    return gain * centred / (variance + eps) + bias


@mistake("layer_norm")
def eps_outside(x, gain, bias, eps=1e-5):
    """The result equals that of adding eps after the square root. It goes inside, where it also
    keeps the slope finite for a vector of equal entries."""
    centred, variance = moments(x)
    return gain * centred / (variance**0.5 + eps) + bias


@mistake("layer_norm", fixed=[1e-5, 0])
def eps_ignored(x, gain, bias, eps=1e-5, *, fixed):
    """Your results match one fixed value of eps, which may be 0. The value that is passed in must
    be added to the variance."""
    return right(x, gain, bias, fixed)


@mistake("layer_norm")
def sample_variance(x, gain, bias, eps=1e-5):
    """The result equals that for a variance divided by d - 1. Here the variance is a plain mean of
    the squares."""
    centred = x - x.mean(-1, True)
    variance = (centred**2).sum(-1, True) / (x.shape[-1] - 1)
    return gain * centred / (variance + eps) ** 0.5 + bias


@mistake("layer_norm")
def not_centred_for_the_variance(x, gain, bias, eps=1e-5):
    """The result equals that of dividing by the root mean square of x. The variance measures the
    distance from the mean, and not from 0."""
    return gain * (x - x.mean(-1, True)) / ((x**2).mean(-1, True) + eps) ** 0.5 + bias


@mistake("layer_norm")
def bias_scaled(x, gain, bias, eps=1e-5):
    """The bias is multiplied by the gain. The scaling comes first, and the shift last."""
    return right(x, gain, gain * bias, eps)


# Unusual right answers


@unusual("layer_norm")
def negative_power(x, gain, bias, eps=1e-5):
    d = x.shape[-1]
    centred = x + x.sum(-1, keepdims=True) * (-1 / d)
    return bias + centred * (eps + (centred * centred).sum(-1, keepdims=True) / d) ** -0.5 * gain


@unusual("layer_norm")
def mean_of_squares(x, gain, bias, eps=1e-5):
    mean = x.mean(-1, True)
    variance = (x * x).mean(-1, True) - mean**2
    return (x - mean) / (variance + np.float64(eps)) ** 0.5 * gain + bias
