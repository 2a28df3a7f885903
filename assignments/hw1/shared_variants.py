"""Known mistakes and unusual right answers that serve the questions of several files."""

import numpy as np

from gradkit.authoring import mistake, right, unusual
from outputs import softmax


def hardened(y):
    return np.eye(y.shape[1])[y.argmax(axis=1)]


@mistake("sigmoid", "softmax", "log_softmax", "information_content", "entropy")
def rounded(a):
    """Your result is rounded to four places. The examples round only to print; the function
    itself should keep every digit."""
    return np.round(right(a), 4)


@mistake("sigmoid", "softmax")
def returns_none(a):
    """Your function returns None. Printing or assigning a result does not hand it back; every
    path needs to end in a `return`."""
    right(a)


@mistake("sigmoid", "softmax", "log_softmax", "information_content")
def overwrites_input(a):
    """The values are right, but they are written over the caller's array. The caller still needs
    it, so put the result in a new one."""
    a[...] = right(a)
    return a


@mistake("expectation", "cross_entropy_bits")
def averaged_again(p, values):
    """Your result is divided by the number of outcomes. The probabilities already sum to 1, so
    weighting by them is all the averaging that is needed."""
    return right(p, values) / len(p)


@mistake("cross_entropy_bits", "cross_entropy", "softmax_cross_entropy", "sigmoid_cross_entropy")
def negative(a, y):
    """Your result has the wrong sign. The logarithm of a probability is never positive, and a
    cross-entropy is never negative: worse predictions make it larger."""
    return -right(a, y)


@mistake("squared_error", "cross_entropy", "softmax_cross_entropy", "sigmoid_cross_entropy")
def summed(a, y):
    """Your loss is n times too large: it is a total over the examples. It should be their
    average, so that it does not grow with the batch."""
    return right(a, y) * len(y)


@mistake("squared_error", "cross_entropy", "softmax_cross_entropy", "sigmoid_cross_entropy")
def mean_over_all_entries(a, y):
    """Your loss is k times too small, as from a mean over every entry. The outputs of one example
    add up; only the examples are averaged."""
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
    """You divide by the number of columns, where the number of rows is needed. The average is
    over examples, and examples are rows."""
    return right(a, y) * len(y) / y.shape[1]


@mistake("squared_error", "cross_entropy", "softmax_cross_entropy", "sigmoid_cross_entropy")
def one_per_example(a, y):
    """You return each example's own loss. The loss of a batch is one number, their average."""
    return np.array([right(a[[row]], y[[row]]) for row in range(len(y))])


@mistake("squared_error_grad", "softmax_cross_entropy_grad", "sigmoid_cross_entropy_grad")
def no_average(a, y):
    """Your gradient is n times too large. The loss averages over the examples, and that factor
    stays when you differentiate."""
    return right(a, y) * len(y)


@mistake("squared_error_grad", "softmax_cross_entropy_grad", "sigmoid_cross_entropy_grad")
def divided_by_all_entries(a, y):
    """Your gradient is k times too small, as if the loss were a mean over every entry. The loss
    averages over the examples only."""
    return right(a, y) / y.shape[1]


@mistake("squared_error_grad", "softmax_cross_entropy_grad", "sigmoid_cross_entropy_grad")
def sign_flipped(a, y):
    """Your gradient has the wrong sign. It points the way in which the loss grows, so it is
    positive where the prediction is above the target."""
    return -right(a, y)


@mistake(
    "squared_error_grad",
    "softmax_cross_entropy_grad",
    "sigmoid_cross_entropy_grad",
    keep=[False, True],
)
def averaged_to_one_row(a, y, *, keep):
    """You average the examples' gradients into a single row. Each entry of the input has a slope
    of its own, so the average in the loss scales the rows but does not merge them."""
    return right(a, y).sum(axis=0, keepdims=keep)


@mistake("squared_error_grad", "softmax_cross_entropy_grad", "sigmoid_cross_entropy_grad")
def cached(a, y, last=[]):
    """After a call to the loss on other values, your gradient is the one for those values. It
    should depend on its own arguments alone, with nothing saved between calls."""
    name = right.__name__.removesuffix("_grad")
    if not last:
        loss = globals()[name]
        last.append(None)
        globals()[name] = lambda *args: last.append(args) or loss(*args)
    return right(*last.pop()) if last[1:] else right(a, y)


@mistake("cross_entropy", "softmax_cross_entropy", "sigmoid_cross_entropy")
def bits(a, y):
    """Your loss is in bits. The losses use the natural logarithm; only information.py counts in
    bits."""
    return right(a, y) / np.log(2)


@mistake("cross_entropy", "softmax_cross_entropy", "softmax_cross_entropy_grad")
def one_hot_only(a, y):
    """Only the likeliest class of each target row counts. A target may be any distribution, and
    every class then counts in proportion to its share."""
    return right(a, hardened(y))


@mistake("cross_entropy", "softmax_cross_entropy")
def exact_ones_only(a, y):
    """Only targets that are exactly 1 count, so soft targets give a loss of 0. Every class should
    count in proportion to its share of the target."""
    return right(a, 1.0 * (y == 1))


@mistake("cross_entropy", "softmax_cross_entropy", "softmax_cross_entropy_grad")
def extra_softmax(a, y):
    """Softmax is applied once too often, to values that are already probabilities. That flattens
    them; check which functions take logits and which take probabilities."""
    return right(softmax(a), y)


@mistake("softmax_cross_entropy_grad", "sigmoid_cross_entropy_grad")
def logits_for_probabilities(a, y):
    """You compare the raw logits with the targets. Targets are probabilities, so the logits must
    pass through the output function first."""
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
