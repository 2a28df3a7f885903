"""Whether what a predicting function returned is one label for each place that needs one."""

import numpy as np

from gradkit.core.compare import to_array
from gradkit.core.reply import Reply
from gradkit.core.suite import Array, BrokenError
from gradkit.kinds.training.trainer import DIVERGED


def read_labels(reply: Reply, shape: tuple[int, ...], classes: int) -> Array:
    """The returned labels. With one more axis they are scores, and the highest one wins."""
    if reply.fault:
        raise BrokenError("", "")
    result = to_array(reply.value)
    if result is None or not result.ndim:
        found = " Yours is None, as from a function with no `return`." * (reply.value is None)
        need = f"The result must be one array of labels for the new rows, with shape {shape}."
        raise BrokenError("wrong-form", need + found)
    has_scores = result.shape[:-1] == shape and result.shape[-1] > 1
    if result.shape != shape and not has_scores:
        raise BrokenError(
            "wrong-shape",
            f"The result has shape {result.shape}. The labels for the {shape[0]} new rows must "
            f"have shape {shape}.",
        )
    # A score of minus infinity is the logarithm of a probability of 0.
    if not np.isfinite(result.max(axis=-1) if has_scores else result).all():
        raise BrokenError(DIVERGED, "The result holds NaN or infinity.")
    if has_scores:
        return np.asarray(result.argmax(axis=-1))
    if (result % 1).any() or result.min() < 0 or result.max() >= classes:
        raise BrokenError(
            "not-labels", f"Each label must be a whole number from 0 to {classes - 1}."
        )
    return result
