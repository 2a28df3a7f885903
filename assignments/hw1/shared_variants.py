"""Known mistakes and unusual right answers that serve the questions of several files."""

import numpy as np

from gradkit.authoring import mistake, right, unusual
from outputs import softmax


def hardened(y):
    return np.eye(y.shape[1])[y.argmax(axis=1)]


@mistake("sigmoid", "softmax", "log_softmax", "information_content", "entropy")
def rounded(a):
    """Your result equals the right one rounded to four decimal places. The examples round only for
    printing. The function must keep every digit."""
    return np.round(right(a), 4)


@mistake("sigmoid", "softmax")
def returns_none(a):
    """Your function returns None. A function gives back a result only through `return`. Printing or
    assigning a value does not return it."""
    right(a)


@mistake("sigmoid", "softmax", "log_softmax", "information_content")
def overwrites_input(a):
    """Your function changes the input array. The caller still needs it, so the result must be a new
    array."""
    a[...] = right(a)
    return a


@mistake("expectation", "cross_entropy_bits")
def averaged_again(p, values):
    """Your result equals the right one divided by the number of outcomes. The probabilities sum to
    1, so the weighted sum is already a mean."""
    return right(p, values) / len(p)


@mistake("cross_entropy_bits", "cross_entropy", "softmax_cross_entropy", "sigmoid_cross_entropy")
def negative(a, y):
    """Your result has the wrong sign. The logarithm of a probability is never positive, but a
    cross-entropy is never negative."""
    return -right(a, y)


@mistake("squared_error", "cross_entropy", "softmax_cross_entropy", "sigmoid_cross_entropy")
def summed(a, y):
    """Your loss is n times too large: it equals the sum over the examples. It must be their mean,
    so that it does not grow with the batch."""
    return right(a, y) * len(y)


@mistake("squared_error", "cross_entropy", "softmax_cross_entropy", "sigmoid_cross_entropy")
def mean_over_all_entries(a, y):
    """Your loss is k times too small: it equals the mean over all entries. The loss is a sum over
    the k outputs, and a mean over the n examples only."""
    return right(a, y) / y.shape[1]


@mistake(
    "squared_error",
    "squared_error_grad",
    "cross_entropy",
    "softmax_cross_entropy",
    "softmax_cross_entropy_grad",
    "sigmoid_cross_entropy",
    "sigmoid_cross_entropy_grad",
)
def divided_by_outputs(a, y):
    """Your result equals the right one times n / k, as with a division by k in place of n. The mean
    is over the examples, and the examples are the rows."""
    return right(a, y) * len(y) / y.shape[1]


@mistake("squared_error", "cross_entropy", "softmax_cross_entropy", "sigmoid_cross_entropy")
def one_per_example(a, y):
    """Your result holds one loss for each example. The loss of a batch is one number: the mean of
    these."""
    return np.array([right(a[[row]], y[[row]]) for row in range(len(y))])


@mistake("squared_error_grad", "softmax_cross_entropy_grad", "sigmoid_cross_entropy_grad")
def no_average(a, y):
    """Your gradient is n times too large. The loss is a mean over the n examples, and the factor
    1/n stays in its derivative."""
    return right(a, y) * len(y)


@mistake("squared_error_grad", "softmax_cross_entropy_grad", "sigmoid_cross_entropy_grad")
def divided_by_all_entries(a, y):
    """Your gradient is k times too small: it is the gradient of a mean over all entries. The loss
    is a mean over the n examples only."""
    return right(a, y) / y.shape[1]


@mistake("squared_error_grad", "softmax_cross_entropy_grad", "sigmoid_cross_entropy_grad")
def sign_flipped(a, y):
    """Your gradient has the wrong sign. A gradient points in the direction in which the loss grows.
    It is positive where the prediction is above the target."""
    return -right(a, y)


@mistake(
    "squared_error_grad",
    "softmax_cross_entropy_grad",
    "sigmoid_cross_entropy_grad",
    keep=[False, True],
)
def averaged_to_one_row(a, y, *, keep):
    """Your result equals the rows of the gradient added together. The gradient has one entry for
    each entry of the input, so its shape is (n, k)."""
    return right(a, y).sum(axis=0, keepdims=keep)


@mistake("squared_error_grad", "softmax_cross_entropy_grad", "sigmoid_cross_entropy_grad")
def cached(a, y, last=[]):
    """After a call to the loss with other values, your result is the gradient for those values. It
    must depend only on its own arguments."""
    name = right.__name__.removesuffix("_grad")
    if not last:
        loss = globals()[name]
        last.append(None)
        globals()[name] = lambda *args: last.append(args) or loss(*args)
    return right(*last.pop()) if last[1:] else right(a, y)


@mistake("cross_entropy", "softmax_cross_entropy", "sigmoid_cross_entropy")
def bits(a, y):
    """Your loss equals the loss in bits, with logarithms to base 2. The losses use the natural
    logarithm. Only information.py uses bits."""
    return right(a, y) / np.log(2)


@mistake("cross_entropy", "softmax_cross_entropy", "softmax_cross_entropy_grad")
def one_hot_only(a, y):
    """Your result is the one for a one-hot target at the most likely class of each row. A target
    may be any distribution, and each class is weighted by its target."""
    return right(a, hardened(y))


@mistake("cross_entropy", "softmax_cross_entropy")
def exact_ones_only(a, y):
    """In your result, only targets that are exactly 1 count. A target may be any distribution, and
    each class is weighted by its target."""
    return right(a, 1.0 * (y == 1))


@mistake("cross_entropy", "softmax_cross_entropy", "softmax_cross_entropy_grad")
def extra_softmax(a, y):
    """Your result equals the right one for the softmax of the first argument: one softmax too many.
    Softmax is for logits, not for values that are already probabilities."""
    return right(softmax(a), y)


@mistake("softmax_cross_entropy_grad", "sigmoid_cross_entropy_grad")
def logits_for_probabilities(a, y):
    """Your gradient equals (logits - targets) / n. Targets are probabilities, so they must be
    compared with the predicted probabilities, not with the logits."""
    return (a - y) / len(y)


@unusual("sigmoid", "softmax", "log_softmax", "information_content", "entropy")
def extended_precision(a):
    return right(a.astype(np.longdouble))


@unusual("sigmoid", "softmax")
def single_precision_result(a):
    return right(a).astype(np.float32)


@unusual("squared_error_grad", "softmax_cross_entropy_grad", "sigmoid_cross_entropy_grad")
def rows_of_single_precision(a, y):
    return tuple(right(a, y).astype(np.float32))
