"""Known mistakes and unusual right answers that serve the questions of several files."""

import numpy as np

from gradkit.authoring import mistake, right


@mistake("minibatches", "gradient_descent", "train_test_split")
def other_randomness(*args):
    """Two generators with the same seed gave different results. All random numbers must come from
    `rng`. np.random.permutation, for example, does not use it."""
    return right(*args[:-1], np.random.default_rng())
