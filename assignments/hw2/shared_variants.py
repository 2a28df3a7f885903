"""Known mistakes and unusual right answers that serve the questions of several files."""

import numpy as np

from gradkit.authoring import mistake, right


@mistake("minibatches", "gradient_descent", "train_test_split")
def other_randomness(*args):
    """Two generators with the same seed gave different results, so something besides rng affects
    them. The usual cause is a call to np.random, or a new generator, in place of the one given."""
    return right(*args[:-1], np.random.default_rng())
