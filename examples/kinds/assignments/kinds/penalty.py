import numpy as np
import penalties

from gradkit.authoring import Check, Gradient, Question, mistake


def weights(r, k, d):
    return r.normal(k, d), r.number(0.1, 0.4)


QUESTION = Question(
    penalties.l2_penalty_grad,
    Check("weight matrices", weights, [(2, 3), (1, 1), (5, 4)], points=4),
    gradient=Gradient(lambda W, rate: rate * np.sum(W**2)),
)


@mistake(penalties.l2_penalty_grad)
def halved(W, rate):
    """Your gradient is half of the right one. This penalty has no factor of one half."""
    return rate * W
