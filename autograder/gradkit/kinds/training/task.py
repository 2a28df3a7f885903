"""What an accuracy check asks: rows to train on, rows to score on, and the bars."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

from gradkit.core.suite import Array

LOWER_BAR = "lower bar"
FULL_BAR = "full bar"


@dataclass
class Task:
    X: Array
    Y: Array
    splits: list[tuple[Array, Array]]  # validation rows, then held-out rows if they are known
    metric: str
    bars: tuple[float, float]
    seed: int


@dataclass
class TrainingTask(Task):
    score: Callable[..., float]  # (model, X, Y, then course functions by name)
    max_layers: int
    max_parameters: int


@dataclass
class PredictionTask(Task):
    classes: int


def named_functions(score: Callable[..., float]) -> list[str]:
    """The course functions that a scorer asks for, by naming them after (model, X, Y)."""
    return list(inspect.signature(score).parameters)[3:]
