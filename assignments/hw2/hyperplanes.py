"""How classify and signed_distance are marked."""

import math

import numpy as np

import linear_models
from gradkit.authoring import Check, Question, mistake, right, unusual
from outputs import sigmoid
from shared import SIZE_1, TIES, A


def hyperplane(r, n, d, scale=1):
    """Points on both sides of a plane that misses the origin."""
    X, w = 1 + r.normal(n, d), r.signed(0.5, 2, d) * scale
    return X, w, float(np.round(-np.median(X @ w) / scale + 0.013, 3) * scale)


def on_the_plane(r, nudge):
    X, w = r.labels(6, 5).reshape(3, 2) - 2.0, r.labels(2, 3) + 1.0
    return X, w, nudge - X[0] @ w


QUESTIONS = [
    Question(
        linear_models.classify,
        Check("ordinary points", hyperplane, [(3, 2), (60, 7), (8, 3)], points=3),
        Check(SIZE_1, hyperplane, [(1, 1), (1, 3), (4, 1), (4, 4)]),
        Check(
            "on and near the plane",
            on_the_plane,
            [0, 2**-2, 2**-44, -(2**-44)],
            points=2,
            examples=[[A([[1.0]]), A([2.0]), -2.0]],
            hint="Any score above 0 gives the label 1, even a tiny one. A score of 0 gives 0.",
        ),
        Check(TIES, hyperplane, [(5, 4)], ties=True),
        Check("small and large weights", hyperplane, [(8, 3, 1e-6), (8, 3, 1e6)]),
    ),
    Question(
        linear_models.signed_distance,
        Check("ordinary points", hyperplane, [(3, 2), (13, 7), (5, 3)], points=3),
        Check(SIZE_1, hyperplane, [(1, 1), (1, 3), (4, 1), (4, 4)]),
        Check("on the plane", on_the_plane, [0]),
        Check(TIES, hyperplane, [(5, 4)], ties=True),
        Check(
            "small and large weights",
            hyperplane,
            [(4, 3, 1e-9), (4, 3, 1e-15), (4, 3, 1e6)],
            hint="Multiplying w and b by one positive number must not change any distance.",
        ),
    ),
]


# Known mistakes


@mistake("classify")
def zero_counts_as_one(X, w, b):
    """A point exactly on the hyperplane gets the label 1. Only a score above 0 gives the label
    1."""
    return X @ w + b >= 0


@mistake("classify", "signed_distance")
def no_bias(X, w, b):
    """Your result is the one for b = 0, a hyperplane through the origin. The bias is part of the
    score."""
    return right(X, w, 0)


@mistake("classify", "signed_distance")
def bias_subtracted(X, w, b):
    """Your result is the one for the bias -b. The bias is added to the score: a larger bias gives a
    larger score."""
    return right(X, w, -b)


@mistake("classify", by=["compare", "sign"])
def bias_outside_sign(X, w, b, *, by):
    """Your result equals b plus a label or a sign. The bias is part of the score, and the whole
    score is compared with 0."""
    return (X @ w > 0 if by == "compare" else np.sign(X @ w)) + b


@mistake("classify", by=["sign", "where"])
def minus_one_labels(X, w, b, *, by):
    """Points on the negative side get -1. The labels in this course are 0 and 1."""
    return np.sign(X @ w + b) if by == "sign" else 2 * right(X, w, b) - 1


@mistake("classify")
def threshold_of_half(X, w, b):
    """Your labels are 1 only where the score is above 0.5. That is the threshold for a probability.
    For a score, the threshold is 0."""
    return X @ w + b > 0.5


@mistake("classify", strict=[False, True])
def sides_swapped(X, w, b, *, strict):
    """The two labels are swapped. The label is 1 where the score is above 0."""
    return X @ w + b < 0 if strict else X @ w + b <= 0


@mistake("classify")
def probabilities(X, w, b):
    """Your result equals each point's probability of class 1. It must be the label, 0 or 1."""
    return sigmoid(X @ w + b)


@mistake("classify")
def elementwise_product(X, w, b):
    """Your result has one label for each entry of X. It needs one for each row. A score is a sum of
    products over all the features of a row."""
    return X * w + b > 0


@mistake("classify", "signed_distance")
def column(X, w, b):
    """Your values form a column of shape (n, 1). The shape must be (n,)."""
    return right(X, w, b)[:, None]


@mistake("signed_distance")
def not_divided(X, w, b):
    """Your result equals the score. If w and b double, the score doubles, but the hyperplane does
    not move. So the distance must stay the same."""
    return X @ w + b


@mistake("signed_distance")
def unsigned(X, w, b):
    """Your result equals the absolute value of the distance. Keep the sign: it tells on which side
    a point is."""
    return abs(right(X, w, b))


@mistake("signed_distance")
def squared_norm(X, w, b):
    """Your result equals the score divided by the squared length of w. The formula uses the length,
    which is the square root of that."""
    return (X @ w + b) / (w @ w)


@mistake("signed_distance")
def sum_of_sizes(X, w, b):
    """Your result equals the score divided by the sum of the absolute values of w. The formula uses
    the Euclidean length of w."""
    return (X @ w + b) / abs(w).sum()


@mistake("signed_distance")
def bias_in_norm(X, w, b):
    """Your result equals the score divided by the length of w and b together. The formula uses the
    length of w only."""
    return (X @ w + b) / np.sqrt(w @ w + b**2)


@mistake("signed_distance", part=["product", "bias"])
def part_divided(X, w, b, *, part):
    """Your result is the one with only one term of the score divided by the length of w. The whole
    score must be divided. If you divide a sum, the sum needs brackets."""
    length = np.linalg.norm(w)
    return X @ w / length + b if part == "product" else X @ w + b / length


@mistake("signed_distance", eps=[1e-8, 1e-9, 1e-10, 1e-12])
def guarded_norm(X, w, b, *, eps):
    """Your distances are too small when w is tiny, as with an epsilon added to its length. w is
    never all zeros, so no epsilon is needed."""
    return (X @ w + b) / (np.linalg.norm(w) + eps)


@mistake("signed_distance")
def normalises_in_place(X, w, b):
    """Your function changes the input array `w`. An operator such as /= changes an array in place.
    The caller still needs the old values."""
    length = np.linalg.norm(w)
    w /= length
    return X @ w + b / length


# Unusual right answers


@unusual("classify")
def booleans(X, w, b):
    return X.dot(w) > -b


@unusual("classify")
def heaviside(X, w, b):
    return np.heaviside((X * w).sum(axis=1) + b, 0)


@unusual("classify")
def likelier_class(X, w, b):
    return (1 / (1 + np.exp(-(X @ w + b))) > 0.5).astype(float)


@unusual("classify")
def by_own_sigmoid(X, w, b):
    return np.where(sigmoid(X @ w + b) > 0.5, 1, 0)


@unusual("classify")
def row_by_row(X, w, b):
    return [1 if np.dot(w, row) + b > 0 else 0 for row in X]


@unusual("signed_distance")
def unit_normal(X, w, b):
    length = math.hypot(*w)
    return X @ (w / length) + b / length


@unusual("signed_distance")
def from_a_point_on_the_plane(X, w, b):
    return tuple((X + b * w / (w @ w)) @ w / np.sqrt(np.sum(w**2)))
