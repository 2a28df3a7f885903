"""Train with a function that returns predictions, for rows whose labels it never sees."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from gradkit.core.cases import Failure
from gradkit.core.reply import Reply
from gradkit.core.suite import Array
from gradkit.kinds.training.labels import read_labels
from gradkit.kinds.training.task import PredictionTask
from gradkit.kinds.training.trainer import ALL_ROWS, Order, Trained, Trainer


@dataclass
class LabelTrainer(Trainer):
    """It asks about the task's last split only, so a run has one score."""

    task: PredictionTask

    def _permutation_sizes(self) -> list[int]:
        return [len(self.task.X), len(self.task.splits[-1][0]), self.task.classes]

    def _arguments(self, order: Order, rows: slice) -> list[Any]:
        return [*self._training_rows(order, rows), self._new_rows(order, rows)[0]]

    def _scores(self, reply: Reply, order: Order) -> list[float]:
        return [round(float(self._is_right(reply, order, ALL_ROWS).mean()), 6)]

    def _control_score(self, reply: Reply, order: Order, rows: slice) -> float:
        return float(self._is_right(reply, order, rows)[rows].mean())

    def _least_lead(self) -> float:
        """Training may fail with one seed, and show no lead. Ignoring y shows a negative one."""
        return -self.task.bars[0] / 4

    def _control(self, best: Trained, earns_points: bool) -> dict[str, Failure]:
        return super()._control(best, earns_points) if earns_points else {}

    def _is_right(self, reply: Reply, order: Order, rows: slice) -> Array:
        y = self._new_rows(order, rows)[1]
        return np.asarray(read_labels(reply, y.shape, self.task.classes) == y)

    def _training_rows(self, order: Order, rows: slice) -> tuple[Array, Array]:
        chosen = order.shuffles[0][rows]
        return self.task.X[chosen], order.targets[self.task.Y[chosen]]

    def _new_rows(self, order: Order, rows: slice) -> tuple[Array, Array]:
        """A few rows teach little about others, so they are then asked about too, and first."""
        X, Y = (each[order.shuffles[1]] for each in self.task.splits[-1])
        if rows == ALL_ROWS:
            return X, order.targets[Y]
        few, their_labels = self._training_rows(order, rows)
        return np.concatenate([few, X]), np.concatenate([their_labels, order.targets[Y]])
