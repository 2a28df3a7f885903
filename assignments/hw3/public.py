"""Judges for the functions that have many right answers, and the scorer for trained networks.

Students get this file, so it tests properties and solves nothing. A right solution fails each
statistical test here less than once in a billion runs.
"""

from itertools import combinations, pairwise
from statistics import NormalDist

import numpy as np

from gradkit.judging import BrokenError, arrays, require_network

SHARES = np.linspace(0.02, 0.98, 49)
QUANTILES = [NormalDist().inv_cdf(share) for share in SHARES]


def weights_of(call):
    sizes = call.args[0]
    params = arrays(call.value, call, "a flat list of arrays, [W1, b1, W2, b2, ...]")
    shapes = [p.shape for p in params]
    wanted = [shape for d, k in pairwise(sizes) for shape in ((k, d), (k,))]
    if shapes != wanted:
        symptom = "wrong-shape"
        if shapes == [shape[::-1] for shape in wanted]:
            symptom = "transposed"
        elif shapes[::2] == wanted[::2] and len(shapes) == len(wanted):
            symptom = "wrong-bias-shape"
        shown = f"{len(shapes)} arrays" if len(shapes) > 12 else f"the shapes {shapes}"
        raise BrokenError(symptom, f"Your result has {shown}. It needs the shapes {wanted}.", call)
    if any(b.any() for b in params[1::2]):
        raise BrokenError("biases-not-zero", "A bias is not 0.", call)
    if any(W.size > 1 and W.min() == W.max() for W in params[::2]):
        raise BrokenError("weights-equal", "All the weights of a layer are equal.", call)
    if any(np.array_equal(*pair) for pair in combinations(params[::2], 2)):
        raise BrokenError("same-draws", "Two layers have the same weights.", call)
    return params[::2]


def shaped(calls):
    for call in calls:
        weights_of(call)


def standardised(W):
    return W.ravel() * (W.shape[1] / 2) ** 0.5


def variance_symptom(weights):
    """The rule that the variances of all these layers follow, if it is a familiar one."""
    variances, (k, d) = np.array([W.var() for W in weights]), np.array([W.shape for W in weights]).T
    rules = {
        "variance-halved": 1 / d,
        "variance-doubled": 4 / d,
        "variance-squared": 4 / d**2,
        "variance-by-outputs": 2 / k,
        "variance-by-both": 2 / (d + k),
        "variance-fixed": variances.mean(),
    }
    fitting = (name for name, rule in rules.items() if abs(variances / rule - 1).max() < 0.09)
    return next(fitting, "wrong-variance")


def normally_drawn(calls):
    """Layers of about 12,000 weights. Each limit is at least 6.5 standard errors wide."""
    draws = [(W, call) for call in calls for W in weights_of(call)]
    for W, call in draws:
        z, d = np.sort(standardised(W)), W.shape[1]
        if z[0] >= 0:
            raise BrokenError(
                "never-negative", "In one of your layers, no weight is negative.", call
            )
        if not abs(z.mean()) < 0.065 * z.std():
            raise BrokenError("not-centred", f"A layer's mean is {W.mean():.3g}, not 0.", call)
        if not abs(z.var() - 1) < 0.09:
            seen = f"A layer with {d} inputs has variance {W.var():.3g}, not {2 / d:.3g}."
            raise BrokenError(variance_symptom([W for W, _ in draws]), seen, call)
        gap = abs(np.searchsorted(z, QUANTILES) / len(z) - SHARES).max()
        if gap > 0.033 or abs(z).max() < 3.05 or len(np.unique(z)) < 0.98 * len(z):
            raise BrokenError("not-normal", "The weights are not independent normal draws.", call)
    for (first, _), (second, call) in combinations(draws, 2):
        if abs(np.corrcoef(first.ravel()[:12000], second.ravel()[:12000])[0, 1]) > 0.07:
            raise BrokenError("same-draws", "Two weight matrices are correlated.", call)


def narrowly_drawn(calls):
    """Layers of 1 or 2 inputs, where an off-by-one in the count changes the variance."""
    for call in calls:
        for W in weights_of(call):
            if not abs(np.mean(standardised(W) ** 2) - 1) < 0.25:
                seen = f"The weights of shape {W.shape} have a mean square of {np.mean(W**2):.3g}."
                seen += f" With mean 0 and the right variance, it is about {2 / W.shape[1]:.3g}."
                raise BrokenError("wrong-variance", seen, call)


def twisted(x):
    """A function whose entries all affect one another, with a third derivative that is not 0."""
    return np.sum(np.cumsum(x, axis=-1) ** 3) / 10 + np.sin(np.sum(x))


def network_accuracy(model, X, Y, forward, accuracy):
    pre, _ = forward(model, X, "relu")
    require_network(X, pre[-1])
    return accuracy(pre[-1], Y.nonzero()[1])
