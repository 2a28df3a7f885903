"""Train with a function that returns parameters, and then score the model ourselves."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gradkit.core.reply import Reply
from gradkit.core.suite import Array
from gradkit.kinds.suite import Function
from gradkit.kinds.training.models import read_model
from gradkit.kinds.training.task import TrainingTask
from gradkit.kinds.training.trainer import Order, Trainer


@dataclass
class ModelTrainer(Trainer):
    task: TrainingTask
    scoring_functions: dict[str, Function]

    def _permutation_sizes(self) -> list[int]:
        return [self.task.X.shape[1], max(self.task.Y.shape[1], 2)]

    def _arguments(self, order: Order, rows: slice) -> list[Any]:
        return list(_arranged(order, self.task.X[rows], self.task.Y[rows]))

    def _scores(self, reply: Reply, order: Order) -> list[float]:
        model = read_model(self.task, reply)
        return [self._score(model, *_arranged(order, *rows)) for rows in self.task.splits]

    def _control_score(self, reply: Reply, order: Order, rows: slice) -> float:
        return self._score(read_model(self.task, reply), *self._arguments(order, rows))

    def _least_lead(self) -> float:
        return 0.6 * self.task.bars[0]

    def _score(self, model: list[Array], X: Array, Y: Array) -> float:
        with np.errstate(all="ignore"):
            value = self.task.score(model, X, Y, **self.scoring_functions)
        return round(max(-1.0, float(np.asarray(value).item())), 6)


def _arranged(order: Order, X: Array, Y: Array) -> tuple[Array, Array]:
    """For a single column of labels, the targets [1, 0] swap the two classes."""
    (features,) = order.shuffles
    if Y.shape[1] == 1:
        return X[:, features], 1 - Y if order.targets[0] else Y
    return X[:, features], Y[:, order.targets]
