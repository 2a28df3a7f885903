"""How an author declares an accuracy check, and how it becomes a suite."""

from dataclasses import KW_ONLY, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from gradkit.core.suite import Array, Weight
from gradkit.kinds.declare import AUTOMATIC, Declared, Setting, require_public
from gradkit.kinds.suite import Function
from gradkit.kinds.training.suite import TrainingSuite
from gradkit.kinds.training.task import FULL_BAR, LOWER_BAR, TrainingTask, named_functions


@dataclass
class Training(Declared):
    """An accuracy check on `function(X, Y, rng)`, which returns [W1, b1, ...]."""

    function: Function
    data: str  # names a file in assignments/data
    score: Function  # from public.py: (model, X, Y, then course functions by name)
    _: KW_ONLY
    bars: tuple[float, float]  # for part of the points, and for all
    metric: str = "Accuracy"
    max_layers: int = 10
    max_parameters: int = 100_000

    seeded_by_code = True
    has_mutants = False  # Any change that still meets the bar is right.

    def __post_init__(self) -> None:
        require_public(self.score)
        self.weights = [Weight(LOWER_BAR, 3), Weight(FULL_BAR, 5), *AUTOMATIC]

    def suite(self, setting: Setting) -> TrainingSuite:
        rows = read_rows(setting.data / self.data_files()[0])
        names = ["validation"] if setting.public else ["validation", "held_out"]
        task = TrainingTask(
            X=rows["X_train"],
            Y=rows["Y_train"],
            splits=[(rows[f"X_{name}"], rows[f"Y_{name}"]) for name in names],
            score=self.score,
            metric=self.metric,
            bars=self.bars,
            max_layers=self.max_layers,
            max_parameters=self.max_parameters,
            seed=setting.seed >> 1,
        )
        return TrainingSuite(**self._common_fields(), replaceable=False, task=task)

    def scoring_functions(self) -> list[str]:
        return named_functions(self.score)

    def data_files(self) -> list[str]:
        return [f"{self.data}.npz"]

    def goal(self) -> str:
        lower, full = self.bars
        return (
            f"{self.metric.replace('^2', '²')} must reach {full:.2f} for all the points, or "
            f"{lower:.2f} for half of them."
        )


@cache
def read_rows(file: Path) -> dict[str, Array]:
    with np.load(file) as arrays:
        return {name: arrays[name].astype(float) for name in arrays}
