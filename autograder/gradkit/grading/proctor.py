"""Find a worker for each question, and put the question's suites to it."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from types import ModuleType
from typing import Any, NamedTuple

import numpy as np

from gradkit.core.forms import conform
from gradkit.core.reply import FATAL, Invocation
from gradkit.core.suite import Array, Suite, Syllabus
from gradkit.execution.submission import STAND_IN_FACTOR, CompiledSubmission, WorkerSession
from gradkit.execution.worker.stand_ins import StandIn
from gradkit.grading.drill import Trainer, on_validation, unscored
from gradkit.grading.exam import Sitting, sit
from gradkit.grading.servers import RecordedServer, ReferenceServer

_SECOND_HAND_SECONDS = 0.2


@dataclass
class Secrets:
    """What the trusted side has, and a student's own checker lacks."""

    hidden: Callable[[str], Suite]
    reference: Callable[
        [], CompiledSubmission
    ]  # stands in for wrong functions, from a worker of its own
    trusted: dict[str, ModuleType]  # the same modules in this process, to score models with


class Given(NamedTuple):
    """The answers that a student's checker has."""

    names: frozenset[str]
    program: Callable[[], CompiledSubmission]


class Replaced(NamedTuple):
    """The student's functions that something stands in for, in one run."""

    wrong: frozenset[str] = frozenset()
    right: frozenset[str] = frozenset()  # They pass, but their types, rounding or speed may hurt.


class _UnscorableError(Exception):
    """The student's own functions, which score a model in their checker, do not work yet."""


class Proctor:
    def __init__(
        self,
        program: CompiledSubmission,
        syllabus: Syllabus,
        secrets: Secrets | None,
        given: Given | None,
    ) -> None:
        self._given = given
        self._program, self._syllabus, self._secrets = program, syllabus, secrets
        self._open, self._reusing = ExitStack(), False
        self._kept: WorkerSession | None = None

    @contextmanager
    def reusing_workers(self) -> Iterator[None]:
        """Let a worker that has passed a question try the next of its module, imported anew.

        Only a pass counts there. A failure is always repeated in a fresh worker, so nothing that
        one question leaves behind can cost another, or carry a hidden input into feedback.
        """
        self._reusing = True
        try:
            yield
        finally:
            self._reusing = False
            self._release()

    def examine(self, suite: Suite, replaced: Replaced) -> list[Sitting]:
        """The public sitting, and on the trusted side the hidden one, if it is worth holding."""
        own_code = not any(replaced)
        if self._kept and self._kept.module == suite.module and own_code:
            self._kept.reload(_SECOND_HAND_SECONDS)
            if _all_passed(sittings := self._sit(suite, self._kept)):
                return sittings
        self._release()
        seconds = self._program.limits["cpu_seconds"]
        with ExitStack() as stack:
            session = stack.enter_context(self._session(suite, seconds, replaced))
            sittings = self._sit(suite, session)
            if self._reusing and own_code and _all_passed(sittings):
                self._kept, self._open = session, stack.pop_all()
        if _may_have_run_short(*sittings):
            with self._session(suite, seconds, replaced) as session:
                sittings[1] = sit(sittings[1].suite, session, hidden=True)
        return sittings

    def train(
        self, suite: Suite, replaced: Replaced, working: Callable[[str], Replaced | None]
    ) -> list[Sitting]:
        """The same for an accuracy check.

        `working` says with which stand-ins a function is fit to score with, if it is at all.
        """

        def run(suite: Suite) -> Sitting:
            assert suite.drill
            sessions = partial(
                self._session, suite, self._program.limits["training_seconds"], replaced
            )
            return Trainer(suite, suite.drill, sessions, score).run()

        def score(model: list[Array], X: Array, Y: Array) -> float:
            with np.errstate(all="ignore"):
                value = scorer(
                    model, X, Y, **{name: self._tool(name, fit.get(name)) for name in tools}
                )
            return round(max(-1.0, float(np.asarray(value).item())), 6)

        assert suite.drill
        scorer, tools = suite.drill.score, scoring_tools(suite.drill.score)
        fit = {} if self._secrets else {name: working(name) for name in tools}
        self._release()
        if not self._secrets:
            try:
                return [run(suite)]
            except _UnscorableError:
                return [unscored(suite, tools)]
        # Training is slow, so one run serves both suites, unless there is an error to show.
        hidden = run(self._secrets.hidden(suite.name))
        fault = hidden.attempts[0].reply.fault
        wordless = hidden.scores or (fault and fault.kind in FATAL)
        return [on_validation(hidden, suite) if wordless else run(suite), hidden]

    def _sit(self, suite: Suite, session: WorkerSession) -> list[Sitting]:
        public = sit(suite, session)
        if not (self._secrets and public.started):
            return [public]
        return [public, sit(self._secrets.hidden(suite.name), session, hidden=True)]

    def _tool(self, name: str, replaced: Replaced | None) -> Callable[..., Any]:
        """A function to score with. A student's checker has only theirs: ours is the answer."""
        module, program = self._syllabus.module_of[name], self._program
        if self._secrets:
            return getattr(self._secrets.trusted[module], name)  # type: ignore[no-any-return]

        def call(*args: Any) -> Any:
            if replaced is not None:
                roomy = replace(program, limits=program.limits | {"returned_mb": np.inf})
                suite, seconds = self._syllabus.public(name), roomy.limits["training_seconds"]
                with self._session(suite, seconds, replaced, roomy) as session:
                    if not (
                        reply := session.call([Invocation(name, list(args))], hidden=False)[0]
                    ).fault:
                        return conform(reply.value, self._syllabus.public(name).form)
            raise _UnscorableError

        return call

    def _release(self) -> None:
        self._kept = None
        self._open.close()

    @contextmanager
    def _session(
        self,
        suite: Suite,
        seconds: float,
        replaced: Replaced,
        program: CompiledSubmission | None = None,
    ) -> Iterator[WorkerSession]:
        server: ReferenceServer | RecordedServer
        if self._secrets:
            patience = seconds * STAND_IN_FACTOR
            server = ReferenceServer(self._secrets.reference, suite.module, patience)
            answered = replaced.right
        elif self._given and replaced.wrong & self._given.names:
            patience = seconds * STAND_IN_FACTOR
            server = ReferenceServer(self._given.program, suite.module, patience)
            answered = replaced.right & self._given.names
        else:
            answers = self._syllabus.answers(suite.name) if replaced.right else []
            server = RecordedServer([each for each in answers if each.name in replaced.right])
            answered = frozenset(each.name for each in answers)
        stand_ins = [self._stand_in(f, passes=False, ask=True) for f in replaced.wrong]
        stand_ins += [self._stand_in(f, passes=True, ask=f in answered) for f in replaced.right]
        with (
            closing(server),
            (program or self._program).session(suite.module, seconds, stand_ins, server) as session,
        ):
            yield session

    def _stand_in(self, name: str, passes: bool, ask: bool) -> StandIn:
        suite = self._syllabus.public(name)
        return StandIn(name, suite.parameters, suite.form, passes, ask)


def scoring_tools(score: Callable[..., float]) -> list[str]:
    """The course functions that a scorer asks for, by naming them after (model, X, Y)."""
    return list(inspect.signature(score).parameters)[3:]


def _all_passed(sittings: list[Sitting]) -> bool:
    return not any(sitting.failures for sitting in sittings)


def _may_have_run_short(public: Sitting, hidden: Sitting | None = None) -> bool:
    """Whether the hidden inputs met a fault that the public ones, in the same worker, did not.

    check.py gives the public inputs all the time, memory and files, so these are owed the same.
    """
    if hidden is None:
        return False
    faults = [check for check, failure in hidden.failures.items() if failure.attempt.reply.fault]
    return any(public.passes(check) for check in faults)
