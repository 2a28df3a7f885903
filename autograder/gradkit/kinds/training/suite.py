"""Run an accuracy check, and say how far the model is from the bar."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from gradkit.core.cases import Case, CaseResult, Failure
from gradkit.core.reply import FATAL, Reply
from gradkit.core.suite import REPEATED, UNCHANGED, Diagnosis, Signature
from gradkit.core.text import printout, wrap
from gradkit.kinds import side_effects
from gradkit.kinds.suite import Runs, Suite, SuiteRun, UnscorableError, Workers
from gradkit.kinds.training.label_trainer import LabelTrainer
from gradkit.kinds.training.model_trainer import ModelTrainer
from gradkit.kinds.training.task import (
    LOWER_BAR,
    PredictionTask,
    Task,
    TrainingTask,
    named_functions,
)
from gradkit.kinds.training.trainer import BELOW_BAR, IGNORES_DATA, missed_bars

_THIN_MARGIN = 0.01


@dataclass(kw_only=True)
class AccuracySuite(Suite):
    task: Task

    is_slow = True
    is_secret = True  # A model for one task may be the answer to another.

    def cases(self) -> list[Case]:
        return []

    def may_blame_right_functions(self, runs: list[SuiteRun]) -> bool:
        """A model that has learnt something, though not enough, earns no second try."""
        symptoms = {failure.symptom for failure in runs[-1].failures.values()}
        return symptoms != {BELOW_BAR} or any(each.reply.fault for each in runs[-1].results)

    def signature(self, run: SuiteRun) -> Signature:
        return side_effects.symptom_signature(run)

    def diagnose(self, run: SuiteRun) -> Diagnosis:
        return side_effects.diagnose(run)

    def may_explain_hidden(self, run: SuiteRun) -> bool:
        return bool(run.scores)

    def summary(self, run: SuiteRun) -> str:
        if not run.scores:
            return ""
        (lower, full), score = self.task.bars, run.scores[-1]
        text = (
            f"{self.task.metric} on the {'held-out' if run.hidden else 'validation'} rows: "
            f"{score:.3f}. The bar is {full:.3f}, so the margin is {score - full:+.3f}."
        )
        if score < full:
            text += f" Reaching {lower:.3f} earns part of the points."
        elif score - full < _THIN_MARGIN and not run.hidden:
            text += " That is thin: other rows decide the grade, so try for a little more."
        return wrap(text)

    def evidence(self, run: SuiteRun) -> list[str]:
        if not run.results:  # The inputs were hidden, and so is all that may have been told them.
            return []
        return [printout(run.first_failure[1].result.reply.printed)]


@dataclass(kw_only=True)
class TrainingSuite(AccuracySuite):
    task: TrainingTask

    def scoring_functions(self) -> list[str]:
        return named_functions(self.task.score)

    def run_alone(self, workers: Workers, hidden: bool) -> SuiteRun:
        try:
            return self.train(workers, hidden)
        except UnscorableError:
            names = self.scoring_functions()
            seen = f"Here your own {' and '.join(names)} score the model, and they could not."
            failure = Failure(CaseResult(LOWER_BAR, Case([]), Reply()), "unscored", seen)
            return SuiteRun(self, failures={LOWER_BAR: failure}, used=set(names))

    def run_graded(self, workers: Workers, hidden: Callable[[], Any]) -> Runs:
        """The held-out rows alone decide. One run serves both, unless there is an error to show."""
        run = hidden().train(workers, hidden=True)
        fault = run.results[0].reply.fault
        if run.scores or (fault and fault.kind in FATAL):
            return Runs(self._on_validation(run), [run])
        return Runs(self.train(workers, hidden=False), [run])

    def train(self, workers: Workers, hidden: bool) -> SuiteRun:
        functions = workers.scoring_functions(self.scoring_functions())
        return ModelTrainer(self, self.task, workers, hidden, functions).run()

    def _on_validation(self, hidden: SuiteRun) -> SuiteRun:
        """What a hidden run may show in public: its score on the validation rows."""
        failures = dict(hidden.failures)
        if hidden.scores and not _ignores_data(hidden):
            kept = {check: failures[check] for check in (REPEATED, UNCHANGED) if check in failures}
            failures = missed_bars(self.task, hidden.results[0], hidden.scores[0]) | kept
        return SuiteRun(self, failures=failures, used=hidden.used, scores=hidden.scores[:1])


@dataclass(kw_only=True)
class PredictionSuite(AccuracySuite):
    task: PredictionTask

    def run_alone(self, workers: Workers, hidden: bool) -> SuiteRun:
        return LabelTrainer(self, self.task, workers, hidden).run()

    def run_graded(self, workers: Workers, hidden: Callable[[], Any]) -> Runs:
        """The held-out rows decide. Code that is given them has no say in the public run."""
        public = self.run_alone(workers, hidden=False)
        if not public.scores or _ignores_data(public):
            return Runs(public, [public])
        suite, is_controlled = hidden(), public.passed_first_check
        run = LabelTrainer(suite, suite.task, workers, hidden=True).run(control=not is_controlled)
        if REPEATED in public.failures:
            run.failures[REPEATED] = public.failures[REPEATED]
        return Runs(public, [run])


def _ignores_data(run: SuiteRun) -> bool:
    return any(each.symptom == IGNORES_DATA for each in run.failures.values())
