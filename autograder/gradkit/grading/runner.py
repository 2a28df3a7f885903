"""Give a suite its workers, with stand-ins in place of some of the student's functions."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from typing import Any

from gradkit.core.forms import conform
from gradkit.core.reply import Invocation
from gradkit.execution.messages import StandIn
from gradkit.execution.submission import STAND_IN_FACTOR, CompiledSubmission, WorkerSession
from gradkit.execution.yardsticks import measure_yardsticks
from gradkit.grading.context import Context, Replaced
from gradkit.kinds.suite import Function, Runs, Suite, UnscorableError, Workers

_REUSED_WORKER_SECONDS = 0.2


@dataclass
class Runner:
    submission: CompiledSubmission
    context: Context
    # With which stand-ins a student's function is fit to score a model, if it is at all.
    fit_to_score: Callable[[str], Replaced | None]
    too_slow_before: Callable[[str], frozenset[str]]  # the functions that are known to hang

    def __post_init__(self) -> None:
        self._is_reusing = False
        self._kept: WorkerSession | None = None
        self._kept_open = ExitStack()

    def run(self, name: str, replaced: Replaced) -> Runs:
        suite = self.context.source.public(name)
        return self.context.run(suite, _Workers(self, suite, replaced))

    def workers(self, suite: Suite, replaced: Replaced | None = None) -> Workers:
        return _Workers(self, suite, replaced or Replaced())

    @contextmanager
    def reusing_workers(self) -> Iterator[None]:
        """Let a worker that has passed a question try the next of its module, imported anew.

        Only a pass counts there. A failure is always repeated in a fresh worker, so nothing that
        one question leaves behind can cost another, or carry a hidden input into feedback.
        """
        self._is_reusing = True
        try:
            yield
        finally:
            self._is_reusing = False
            self._close_kept()

    def run_job(
        self, suite: Suite, replaced: Replaced, job: Callable[[WorkerSession], Runs]
    ) -> Runs:
        is_own_code = replaced == Replaced()
        if self._kept and _fits(self._kept, suite) and is_own_code:
            self._kept.reload(_REUSED_WORKER_SECONDS)
            runs = job(self._kept)
            if _passed(runs):
                return runs
        with ExitStack() as stack:
            seconds = self.submission.limits["cpu_seconds"]
            session = stack.enter_context(self.session(suite, replaced, seconds, self.submission))
            runs = job(session)
            if self._is_reusing and is_own_code and _passed(runs):
                self._kept, self._kept_open = session, stack.pop_all()
        return runs

    @contextmanager
    def session(
        self, suite: Suite, replaced: Replaced, seconds: float, submission: CompiledSubmission
    ) -> Iterator[WorkerSession]:
        self._close_kept()
        server, answered = self.context.server(suite, replaced, seconds * STAND_IN_FACTOR)
        stand_ins = [self._stand_in(name, suite, replaced, ask=True) for name in replaced.wrong]
        for name in replaced.right:
            ask = name in answered and self._may_answer_for(name, replaced.wrong)
            stand_ins.append(self._stand_in(name, suite, replaced, ask))
        opening = submission.session(
            suite.module, seconds, stand_ins, server, suite.packages, suite.rules
        )
        with closing(server), opening as session:
            yield session

    def own_function(self, name: str) -> Function:
        """The student's function, as one that this process can call."""
        suite = replace(self.context.source.public(name), loops=True, forbid=[])
        replaced = self.fit_to_score(name)
        roomy = replace(self.submission, limits=self.submission.limits | {"returned_mb": inf})

        def call(*args: Any) -> Any:
            if replaced is None:
                raise UnscorableError
            with self.session(suite, replaced, roomy.limits["training_seconds"], roomy) as session:
                (reply,) = session.call([Invocation(name, list(args))], hidden=False)
            if reply.fault:
                raise UnscorableError
            return conform(reply.value, suite.form)

        return call

    def _may_answer_for(self, right: str, wrong: frozenset[str]) -> bool:
        """No check looks at a cache, so the reference's in its place could hide a mistake.

        That is needed only where the other half of the pair is the reference's already.
        """
        suite = self.context.source.public(right)
        partners = [self.context.source.public(name) for name in wrong if "__init__" not in name]
        is_paired = any(right in each.uses or each.name in suite.uses for each in partners)
        return is_paired or not suite.has_steps

    def _stand_in(self, name: str, caller: Suite, replaced: Replaced, ask: bool) -> StandIn:
        suite = self.context.source.public(name)
        return StandIn(
            name=name,
            parameters=suite.parameters,
            form=suite.form,
            passes=name in replaced.right,
            ask=ask,
            optional=tuple(suite.optional),
            sharing=suite.sharing,
            attributes=tuple(sorted({*suite.attributes, *caller.attributes})),
            skips_own=replaced.skips_own or name in self.too_slow_before(caller.name),
        )

    def _close_kept(self) -> None:
        self._kept = None
        self._kept_open.close()


@dataclass
class _Workers:
    """The runner, as one suite sees it in one try."""

    runner: Runner
    suite: Suite
    replaced: Replaced

    @property
    def limits(self) -> dict[str, float]:
        return self.runner.submission.limits

    def fresh(self, seconds: float) -> AbstractContextManager[WorkerSession]:
        return self.runner.session(self.suite, self.replaced, seconds, self.runner.submission)

    def run(self, job: Callable[[WorkerSession], Runs]) -> Runs:
        return self.runner.run_job(self.suite, self.replaced, job)

    def yardsticks(self) -> list[float]:
        return measure_yardsticks(self.runner.submission.executor, self.limits)

    def scoring_functions(self, names: list[str]) -> dict[str, Function]:
        choose, own = self.runner.context.scoring_function, self.runner.own_function
        return {name: choose(name, partial(own, name)) for name in names}


def _fits(session: WorkerSession, suite: Suite) -> bool:
    has = session.module, session.packages, session.rules
    return has == (suite.module, suite.packages, suite.rules)


def _passed(runs: Runs) -> bool:
    return not any(run.failures for run in (runs.public, *runs.deciding))
