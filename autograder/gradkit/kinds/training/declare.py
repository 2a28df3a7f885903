"""How an author declares an accuracy check, and how it becomes a suite."""

import inspect
from dataclasses import KW_ONLY, dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from gradkit.core.suite import Array, Weight
from gradkit.kinds.declare import AUTOMATIC, Declared, Setting, require_public
from gradkit.kinds.suite import Function
from gradkit.kinds.training.suite import PredictionSuite, TrainingSuite
from gradkit.kinds.training.task import (
    FULL_BAR,
    LOWER_BAR,
    PredictionTask,
    TrainingTask,
    named_functions,
)

_SPLITS = ("train", "validation", "held_out")


@dataclass
class AccuracyCheck(Declared):
    function: Function
    data: str  # names a file in assignments/data
    _: KW_ONLY
    bars: tuple[float, float]  # for part of the points, and for all
    metric: str = "Accuracy"

    seeded_by_code = True
    has_mutants = False  # Any change that still meets the bar is right.

    def __post_init__(self) -> None:
        self.weights = [Weight(LOWER_BAR, 3), Weight(FULL_BAR, 5), *AUTOMATIC]

    def data_files(self) -> list[str]:
        return [f"{self.data}.npz"]

    def goal(self) -> str:
        lower, full = self.bars
        return (
            f"{self.metric.replace('^2', '²')} must reach {full:.2f} for full marks, or "
            f"{lower:.2f} for half marks."
        )

    def _suite_fields(self, setting: Setting) -> dict[str, Any]:
        reached = _named_from(self.function)
        calls = [name for function, name in setting.questions.items() if function in reached]
        return self._common_fields() | {"replaceable": False, "expected_calls": calls}

    def _task_fields(self, rows: dict[str, Array], setting: Setting) -> dict[str, Any]:
        names = ["validation"] if setting.public else ["validation", "held_out"]
        return {
            "X": rows["X_train"],
            "Y": rows["Y_train"],
            "splits": [(rows[f"X_{name}"], rows[f"Y_{name}"]) for name in names],
            "metric": self.metric,
            "bars": self.bars,
            "seed": setting.seed >> 1,
        }


@dataclass
class Training(AccuracyCheck):
    """An accuracy check on `function(X, Y, rng)`, which returns [W1, b1, ...]."""

    score: Function  # from public.py: (model, X, Y, then course functions by name)
    _: KW_ONLY
    max_layers: int = 10
    max_parameters: int = 100_000

    def __post_init__(self) -> None:
        super().__post_init__()
        require_public(self.score)

    def suite(self, setting: Setting) -> TrainingSuite:
        task = TrainingTask(
            **self._task_fields(read_rows(setting.data / self.data_files()[0]), setting),
            score=self.score,
            max_layers=self.max_layers,
            max_parameters=self.max_parameters,
        )
        return TrainingSuite(**self._suite_fields(setting), task=task)

    def scoring_functions(self) -> list[str]:
        return named_functions(self.score)


@dataclass
class Prediction(AccuracyCheck):
    """An accuracy check on `function(X, y, X_new, rng)`, which returns the labels of X_new."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if len(self.parameters) < 4:
            raise TypeError(f"{self.name} must take (X, y, X_new, rng)")

    def suite(self, setting: Setting) -> PredictionSuite:
        rows = read_labelled_rows(setting.data / self.data_files()[0])
        classes = 1 + max(int(rows[f"Y_{name}"].max()) for name in _SPLITS)
        task = PredictionTask(**self._task_fields(rows, setting), classes=classes)
        return PredictionSuite(**self._suite_fields(setting), task=task)


@cache
def _named_from(start: Function) -> list[Function]:
    """The functions that `start` names, those that they name, and so on."""
    functions = [start]
    for function in functions:
        codes = [function.__code__]
        for code in codes:
            codes += [each for each in code.co_consts if inspect.iscode(each)]
            named = [function.__globals__.get(name) for name in code.co_names]
            named += [
                each for owner in filter(inspect.isclass, named) for each in vars(owner).values()
            ]
            functions += [
                each for each in filter(inspect.isfunction, named) if each not in functions
            ]
    return functions


@cache
def read_rows(file: Path) -> dict[str, Array]:
    with np.load(file) as arrays:
        return {name: arrays[name].astype(float) for name in arrays}


@cache
def read_labelled_rows(file: Path) -> dict[str, Array]:
    """Floats stay floats, and integers stay integers."""
    with np.load(file) as arrays:
        rows = {name: arrays[name] for name in arrays}
    for name in _SPLITS:
        X, Y = rows[f"X_{name}"], rows[f"Y_{name}"]
        if Y.dtype.kind not in "iu" or Y.ndim not in (1, 2) or len(Y) != len(X) or Y.min() < 0:
            raise ValueError(
                f"Y_{name} in {file.name} must hold integer labels from 0, in shape (n,) or "
                f"(n, T), where X_{name} has n rows"
            )
    return {name: a.astype(float if a.dtype.kind == "f" else np.int64) for name, a in rows.items()}
