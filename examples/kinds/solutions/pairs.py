"""A layer as two functions. `cache` is yours: put in it whatever the backward pass needs."""

import numpy as np


def dense_forward(x, W, config):
    """Return (out, cache), where out is x @ W with each negative entry times config["slope"].

    Add the number of rows of x to config["seen"].
    """
    # BEGIN SOLUTION
    config["seen"] += len(x)
    slopes = np.where(x @ W < 0, config["slope"], 1)
    return slopes * (x @ W), (x, W, slopes)
    # END SOLUTION


def dense_backward(upstream, cache):
    """Return the gradients as a dict with the keys "x" and "W"."""
    # BEGIN SOLUTION
    x, W, slopes = cache
    inner = upstream * slopes
    return {"x": inner @ W.T, "W": x.T @ inner}
    # END SOLUTION
