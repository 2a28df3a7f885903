"""Have the student's function train a model, and then score the model ourselves."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gradkit.core.cases import Case, CaseResult, Failure
from gradkit.core.compare import agrees
from gradkit.core.reply import Reply
from gradkit.core.suite import REPEATED, UNCHANGED, Array, BrokenError
from gradkit.core.wire import Rng
from gradkit.execution.submission import WorkerSession
from gradkit.kinds.suite import Function, Suite, SuiteRun, Workers
from gradkit.kinds.training.models import LINEAR, read_model
from gradkit.kinds.training.task import FULL_BAR, LOWER_BAR, TrainingTask

SEEDS = 3
BELOW_BAR = "below-bar"
IGNORES_DATA = "ignores-data"
_CONTROL_ROWS = 64


class Order(NamedTuple):
    """A rearrangement of the columns, so that weights from elsewhere are of no use."""

    features: Array
    targets: Array  # For a single column of labels, [1, 0] swaps the two classes.
    seed: int

    def apply(self, X: Array, Y: Array) -> tuple[Array, Array]:
        if Y.shape[1] == 1:
            return X[:, self.features], 1 - Y if self.targets[0] else Y
        return X[:, self.features], Y[:, self.targets]


class Trained(NamedTuple):
    order: Order
    result: CaseResult
    scores: list[float]  # on each of the task's splits


@dataclass
class Trainer:
    suite: Suite
    task: TrainingTask
    workers: Workers
    scoring_functions: dict[str, Function]
    hidden: bool

    def run(self) -> SuiteRun:
        """Train with up to three seeds. A bar is met when any of them reaches it."""
        task, run = self.task, SuiteRun(self.suite, self.hidden)
        rng = np.random.default_rng(task.seed)
        models: list[Trained] = []
        with self.workers.fresh(self.workers.limits["training_seconds"]) as session:
            for _ in range(SEEDS):
                order = _draw_order(task, rng)
                result = self._train(session, order, slice(None), self.hidden)
                run.results.append(result)
                run.used |= session.used
                try:
                    model = read_model(task, result.reply)
                    scores = [self._score(model, *order.apply(*rows)) for rows in task.splits]
                except BrokenError as error:
                    run.failures[LOWER_BAR] = Failure(result, error.symptom, error.seen)
                    if error.symptom in ("diverged", LINEAR):  # Another seed may do better.
                        continue
                    break
                models.append(Trained(order, result, scores))
                run.scores = np.max([each.scores for each in models], axis=0).tolist()
                if min(run.scores) >= task.bars[1]:
                    break
        if models:
            best = max(models, key=lambda each: each.scores[-1])
            run.failures = missed_bars(task, best.result, run.scores[-1])
            run.failures |= self._control(best, run.passed_first_check)
            if best.result.reply.changed:
                run.failures[UNCHANGED] = Failure(best.result)
        return run

    def _control(self, best: Trained, earns_points: bool) -> dict[str, Failure]:
        """Train on the same inputs with the targets moved along: the model must follow them.

        Pasted or guessed weights can meet a bar by luck of the order, but not with both targets.
        """
        moved = best.order._replace(targets=np.roll(best.order.targets, 1))
        # Each try comes with the lead that it must show. A few rows are usually enough.
        tries = [(slice(None), 0.6 * self.task.bars[0])]
        if len(self.task.X) > 4 * _CONTROL_ROWS:
            tries.insert(0, (slice(_CONTROL_ROWS), 0.1))
        for rows, lead in tries:
            with self.workers.fresh(self.workers.limits["training_seconds"]) as session:
                reply = self._train(session, moved, rows, hidden=True).reply
                if agrees(reply.value, best.result.reply.value):
                    break
                if not earns_points:
                    return {}
                if self._lead(reply, moved, best.order, rows) > lead:
                    again = self._train(session, moved, rows, hidden=True).reply
                    repeats = again.fault or agrees(again.value, reply.value, 1e-3)
                    return {} if repeats else {REPEATED: Failure(best.result)}
        seen = "The model does not follow the targets in Y."
        return {LOWER_BAR: Failure(best.result, IGNORES_DATA, seen)}

    def _lead(self, reply: Reply, given: Order, other: Order, rows: slice) -> float:
        """How much better the model does on the targets that it was given than on the others."""
        X, Y = self.task.X[rows], self.task.Y[rows]
        try:
            model = read_model(self.task, reply)
            return self._score(model, *given.apply(X, Y)) - self._score(model, *other.apply(X, Y))
        except BrokenError:
            return 0

    def _train(self, session: WorkerSession, order: Order, rows: slice, hidden: bool) -> CaseResult:
        case = Case([*order.apply(self.task.X[rows], self.task.Y[rows]), Rng(order.seed)])
        (reply,) = session.call([self.suite.invocation(case)], hidden=hidden)
        return CaseResult(LOWER_BAR, case, reply)

    def _score(self, model: list[Array], X: Array, Y: Array) -> float:
        with np.errstate(all="ignore"):
            value = self.task.score(model, X, Y, **self.scoring_functions)
        return round(max(-1.0, float(np.asarray(value).item())), 6)


def missed_bars(task: TrainingTask, result: CaseResult, score: float) -> dict[str, Failure]:
    failure = Failure(result, BELOW_BAR, "The model has learnt something, but not enough.")
    if score < task.bars[0] / 2:
        seen = "The model has learnt little or nothing from the data."
        failure = Failure(result, "learns-little", seen)
    return {check: failure for check, bar in zip((LOWER_BAR, FULL_BAR), task.bars) if score < bar}


def _draw_order(task: TrainingTask, rng: np.random.Generator) -> Order:
    features, targets = task.X.shape[1], max(task.Y.shape[1], 2)
    return Order(rng.permutation(features), rng.permutation(targets), int(rng.integers(1 << 32)))
