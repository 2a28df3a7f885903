"""A penalty on large weights: rate * (the sum of the squares of W)."""


def l2_penalty_grad(W, rate):
    """Return the penalty's gradient, in the shape of W."""
    # BEGIN SOLUTION
    return 2 * rate * W
    # END SOLUTION
