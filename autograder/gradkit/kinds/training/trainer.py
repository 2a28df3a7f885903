"""Have the student's function train with up to three seeds, and see that it follows its data."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import inf
from typing import Any, NamedTuple

import numpy as np

from gradkit.core.cases import Case, CaseResult, Failure
from gradkit.core.compare import agrees
from gradkit.core.reply import Reply
from gradkit.core.suite import REPEATED, UNCHANGED, Array, BrokenError
from gradkit.core.wire import Rng
from gradkit.execution.submission import WorkerSession
from gradkit.kinds.suite import Suite, SuiteRun, Workers
from gradkit.kinds.training.task import FULL_BAR, LOWER_BAR, Task

SEEDS = 3
BELOW_BAR = "below-bar"
IGNORES_DATA = "ignores-data"
DIVERGED = "diverged"
LINEAR = "linear-model"
ALL_ROWS = slice(None)
_CONTROL_ROWS = 64


class Order(NamedTuple):
    """A rearrangement of the data, so that weights or answers from elsewhere are of no use."""

    shuffles: list[Array]  # of the inputs
    targets: Array  # of the classes or the outputs
    seed: int


class Trained(NamedTuple):
    order: Order
    result: CaseResult
    scores: list[float]  # The last is on the rows that decide.


@dataclass
class Trainer(ABC):
    suite: Suite
    task: Task
    workers: Workers
    hidden: bool

    @abstractmethod
    def _permutation_sizes(self) -> list[int]:
        """Those of an Order's shuffles, and then that of its targets."""

    @abstractmethod
    def _arguments(self, order: Order, rows: slice) -> list[Any]:
        """All but the generator, for training on these rows."""

    @abstractmethod
    def _scores(self, reply: Reply, order: Order) -> list[float]:
        """Raise BrokenError if the result cannot be scored."""

    @abstractmethod
    def _control_score(self, reply: Reply, order: Order, rows: slice) -> float:
        """The score against this order's targets, after training on these rows."""

    @abstractmethod
    def _least_lead(self) -> float:
        """What the control must show after training on all the rows."""

    def run(self, control: bool = True) -> SuiteRun:
        """Train with up to three seeds. A bar is met when any of them reaches it."""
        task, run = self.task, SuiteRun(self.suite, self.hidden)
        rng = np.random.default_rng(task.seed)
        models: list[Trained] = []
        with self.workers.fresh(self.workers.limits["training_seconds"]) as session:
            for _ in range(SEEDS):
                *shuffles, targets = map(rng.permutation, self._permutation_sizes())
                order = Order(shuffles, targets, int(rng.integers(1 << 32)))
                result = self._train(session, order, ALL_ROWS, self.hidden)
                run.results.append(result)
                run.used |= session.used
                try:
                    scores = self._scores(result.reply, order)
                except BrokenError as error:
                    run.failures[LOWER_BAR] = Failure(result, error.symptom, error.seen)
                    if error.symptom in (DIVERGED, LINEAR):  # Another seed may do better.
                        continue
                    break
                models.append(Trained(order, result, scores))
                run.scores = np.max([each.scores for each in models], axis=0).tolist()
                if min(run.scores) >= task.bars[1]:
                    break
        if models:
            best = max(models, key=lambda each: each.scores[-1])
            run.failures = missed_bars(task, best.result, run.scores[-1])
            if control:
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
        tries = [(ALL_ROWS, self._least_lead())]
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
        seen = f"The model does not follow the targets in {self.suite.parameters[1]}."
        return {LOWER_BAR: Failure(best.result, IGNORES_DATA, seen)}

    def _lead(self, reply: Reply, given: Order, other: Order, rows: slice) -> float:
        """How much better the model does on the targets that it was given than on the others."""
        try:
            return self._control_score(reply, given, rows) - self._control_score(reply, other, rows)
        except BrokenError:
            return -inf

    def _train(self, session: WorkerSession, order: Order, rows: slice, hidden: bool) -> CaseResult:
        case = Case([*self._arguments(order, rows), Rng(order.seed)])
        (reply,) = session.call([self.suite.invocation(case)], hidden=hidden)
        return CaseResult(LOWER_BAR, case, reply)


def missed_bars(task: Task, result: CaseResult, score: float) -> dict[str, Failure]:
    failure = Failure(result, BELOW_BAR, "The model has learnt something, but not enough.")
    if score < task.bars[0] / 2:
        seen = "The model has learnt little or nothing from the data."
        failure = Failure(result, "learns-little", seen)
    return {check: failure for check, bar in zip((LOWER_BAR, FULL_BAR), task.bars) if score < bar}
