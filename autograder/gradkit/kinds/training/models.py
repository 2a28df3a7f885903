"""Whether what a training function returned is a model that can be scored."""

from typing import Any

import numpy as np

from gradkit.core.compare import to_array
from gradkit.core.reply import Reply
from gradkit.core.suite import Array, BrokenError
from gradkit.kinds.training.task import TrainingTask
from gradkit.kinds.training.trainer import DIVERGED, LINEAR

_MIN_CURVATURE = 1e-4  # the share of the outputs' variance that no linear model explains


def read_model(task: TrainingTask, reply: Reply) -> list[Array]:
    """The returned [W1, b1, ...], if it is a network that fits the data."""
    if reply.fault:
        raise BrokenError("", "")
    value, form = reply.value, "[W, b]" if task.max_layers == 1 else "[W1, b1, ...]"
    items = [to_array(item) for item in value] if isinstance(value, list) else []
    model = [item for item in items if item is not None]
    if not model or len(model) != len(items) or len(model) % 2:
        nested = isinstance(value, list) and len(value) == 2 and isinstance(value[0], list)
        found = " Yours is a pair with a list in it, such as (params, losses)." if nested else ""
        raise BrokenError("wrong-form", f"The result must be the list {form}, alone.{found}")
    if len(model) > 2 * task.max_layers or sum(p.size for p in model) > task.max_parameters:
        layers = "1 layer" if task.max_layers == 1 else f"{task.max_layers} layers"
        limit = f"The limit is {layers} and {task.max_parameters:,} parameters."
        raise BrokenError("too-large", f"The model is too large. {limit}")
    ends = task.X.shape[1], task.Y.shape[1]
    if not _fits(model, *ends):
        symptom = "transposed" if _fits([p.T for p in model], *ends) else "wrong-sizes"
        shapes = ", ".join(str(p.shape) for p in model)
        need = f"lead from {ends[0]} inputs to {ends[1]} outputs, with each W (outputs, inputs)"
        raise BrokenError(symptom, f"The shapes are {shapes}. They must {need} and b (outputs,).")
    if not all((abs(p) < 1e12).all() for p in model):
        raise BrokenError(DIVERGED, "The parameters have grown without bound, or are NaN.")
    return model


def require_network(X: Array, outputs: Array) -> None:
    """Raise BrokenError if a model's `outputs` for the rows of `X` are a linear function of them.

    With several outputs only their differences count, as only those choose a class.
    """
    if len(X) < 3 * X.shape[1]:  # A linear model fits so few rows, whatever made them.
        return
    outputs = np.asarray(outputs, dtype=float)
    if outputs.shape[1] > 1:
        outputs = outputs - outputs.mean(axis=1, keepdims=True)
    if not np.isfinite(outputs).all() or not np.ptp(outputs, axis=0).any():
        return  # Its score says that it has learnt nothing.
    X, outputs = X - X.mean(axis=0), outputs - outputs.mean(axis=0)
    rest = outputs - X @ np.linalg.lstsq(X, outputs, rcond=None)[0]
    if np.sum(rest**2) < _MIN_CURVATURE * np.sum(outputs**2):
        raise BrokenError(
            LINEAR,
            "This question asks for a network, but your model's scores are a linear function of "
            "its inputs. A network needs a hidden layer whose units are active for some examples "
            "and not for others.",
        )


def _fits(model: list[Any], width: int, outputs: int) -> bool:
    for W, b in zip(model[::2], model[1::2]):
        if b.ndim != 1 or not b.size or W.shape != (len(b), width):
            return False
        width = len(b)
    return width == outputs
