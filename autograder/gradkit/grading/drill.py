"""Accuracy checks: have the student's function train a model, then score the model ourselves."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gradkit.core.compare import agrees
from gradkit.core.reply import Invocation, Reply
from gradkit.core.suite import (
    FULL_BAR,
    LOWER_BAR,
    REPEATED,
    UNCHANGED,
    Array,
    BrokenError,
    Case,
    Drill,
    Suite,
)
from gradkit.core.wire import Rng
from gradkit.execution.submission import WorkerSession
from gradkit.grading.exam import Attempt, Failure, Sitting
from gradkit.grading.models import LINEAR, read_model

SEEDS = 3
_CONTROL_ROWS = 64
_BELOW = "below-bar"
_IGNORES = "ignores-data"

Score = Callable[[list[Array], Array, Array], float]
Sessions = Callable[[], AbstractContextManager[WorkerSession]]


class Order(NamedTuple):
    """A rearrangement of the columns, so that weights from elsewhere are of no use."""

    features: Array
    targets: Array  # For a single column of labels, [1, 0] swaps the two classes.
    seed: int

    def apply(self, X: Array, Y: Array) -> tuple[Array, Array]:
        if Y.shape[1] == 1:
            return X[:, self.features], 1 - Y if self.targets[0] else Y
        return X[:, self.features], Y[:, self.targets]


@dataclass
class Trainer:
    suite: Suite
    drill: Drill
    sessions: Sessions
    score: Score

    def run(self) -> Sitting:
        """Train with up to three seeds. A bar is met when any of them reaches it."""
        drill, sitting = self.drill, Sitting(self.suite)
        rng = np.random.default_rng(drill.seed)
        runs: list[tuple[list[float], Order, Attempt]] = []
        with self.sessions() as session:
            for _ in range(SEEDS):
                order = _draw_order(drill, rng)
                attempt = self._train(session, order, slice(None), len(drill.splits) > 1)
                sitting.attempts.append(attempt)
                sitting.used |= session.used
                try:
                    model = read_model(drill, attempt.reply)
                    scores = [self.score(model, *order.apply(*rows)) for rows in drill.splits]
                except BrokenError as error:
                    sitting.failures[LOWER_BAR] = Failure(attempt, error.symptom, error.seen)
                    if error.symptom in ("diverged", LINEAR):  # Another seed may do better.
                        continue
                    break
                runs.append((scores, order, attempt))
                sitting.scores = np.max([run[0] for run in runs], axis=0).tolist()
                if min(sitting.scores) >= drill.bars[1]:
                    break
        if runs:
            _, order, best = max(runs, key=lambda run: run[0][-1])
            sitting.failures = _bars(drill, best, sitting.scores[-1])
            sitting.failures |= self._control(order, best, sitting.started)
            if best.reply.changed:
                sitting.failures[UNCHANGED] = Failure(best)
        return sitting

    def _control(self, order: Order, best: Attempt, earns: bool) -> dict[str, Failure]:
        """Train on the same inputs with the targets moved along: the model must follow them.

        Pasted or guessed weights can meet a bar by luck of the order, but not with both targets.
        """
        drill, moved = self.drill, order._replace(targets=np.roll(order.targets, 1))
        # A short run on a few rows usually settles it. Each comes with the lead that it must show.
        quick = [(slice(_CONTROL_ROWS), 0.1)] if len(drill.X) > 4 * _CONTROL_ROWS else []
        for rows, lead in [*quick, (slice(None), 0.6 * drill.bars[0])]:
            with self.sessions() as session:
                reply = self._train(session, moved, rows, True).reply
                if agrees(reply.value, best.reply.value):
                    break
                if not earns:
                    return {}
                if self._lead(reply, moved, order, rows) > lead:
                    again = self._train(session, moved, rows, True).reply
                    repeats = again.fault or agrees(again.value, reply.value, 1e-3)
                    return {} if repeats else {REPEATED: Failure(best)}
        return {LOWER_BAR: Failure(best, _IGNORES, "The model does not follow the targets in Y.")}

    def _lead(self, reply: Reply, given: Order, other: Order, rows: slice) -> float:
        """How much better the model does on the targets that it was given than on the others."""
        X, Y = self.drill.X[rows], self.drill.Y[rows]
        try:
            model = read_model(self.drill, reply)
            return self.score(model, *given.apply(X, Y)) - self.score(model, *other.apply(X, Y))
        except BrokenError:
            return 0

    def _train(self, session: WorkerSession, order: Order, rows: slice, hidden: bool) -> Attempt:
        case = Case([*order.apply(self.drill.X[rows], self.drill.Y[rows]), Rng(order.seed)])
        return Attempt(
            LOWER_BAR,
            case,
            session.call([Invocation(self.suite.name, case.args)], hidden=hidden)[0],
        )


def on_validation(sitting: Sitting, suite: Suite) -> Sitting:
    """What a sitting with held-out rows may show in public: its score on the validation rows."""
    assert suite.drill
    failures = dict(sitting.failures)
    if sitting.scores and not any(each.symptom == _IGNORES for each in failures.values()):
        kept = {check: failures[check] for check in (REPEATED, UNCHANGED) if check in failures}
        failures = _bars(suite.drill, sitting.attempts[0], sitting.scores[0]) | kept
    return Sitting(suite, [], failures, sitting.used, sitting.scores[:1])


def only_falls_short(sitting: Sitting) -> bool:
    """Whether every run gave a model that had learnt something, though not enough."""
    symptoms = {failure.symptom for failure in sitting.failures.values()}
    return symptoms == {_BELOW} and not any(each.reply.fault for each in sitting.attempts)


def unscored(suite: Suite, tools: list[str]) -> Sitting:
    seen = f"Here your own {' and '.join(tools)} score the model, and they could not."
    failure = Failure(Attempt(LOWER_BAR, Case([]), Reply()), "unscored", seen)
    return Sitting(suite, [], {LOWER_BAR: failure}, set(tools))


def _draw_order(drill: Drill, rng: np.random.Generator) -> Order:
    features, targets = drill.X.shape[1], max(drill.Y.shape[1], 2)
    return Order(rng.permutation(features), rng.permutation(targets), int(rng.integers(1 << 32)))


def _bars(drill: Drill, attempt: Attempt, score: float) -> dict[str, Failure]:
    if score < drill.bars[0] / 2:
        finding = "learns-little", "The model has learnt little or nothing from the data."
    else:
        finding = _BELOW, "The model has learnt something, but not enough."
    missed = [check for check, bar in zip((LOWER_BAR, FULL_BAR), drill.bars) if score < bar]
    return dict.fromkeys(missed, Failure(attempt, *finding))
