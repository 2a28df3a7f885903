"""What every kind of question gives the grader: a suite, which holds no code that solves it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol

from gradkit.core.cases import Case, CaseResult, CheckCases, Failure, size
from gradkit.core.display import show, source
from gradkit.core.question_rules import QuestionRules
from gradkit.core.reply import Invocation, Reply
from gradkit.core.suite import Diagnosis, KnownMistake, Signature, Weight
from gradkit.core.values import ValuePath
from gradkit.execution.submission import WorkerSession

Function = Callable[..., Any]


@dataclass
class SuiteRun:
    suite: "Suite"
    hidden: bool = False  # whether the code has seen hidden inputs
    results: list[CaseResult] = field(default_factory=list)
    failures: dict[str, Failure] = field(default_factory=dict)  # by check, the one to show first
    used: set[str] = field(default_factory=set)  # the questions whose code it reached
    scores: list[float] = field(default_factory=list)  # of a trained model, on each set of rows
    max_share: float = 1  # of the points, which is less for a method that was ruled out
    too_slow: bool = False  # whether its callers would waste their time on it

    @property
    def passed_first_check(self) -> bool:
        return self.suite.weights[0].check not in self.failures

    @property
    def first_failure(self) -> tuple[str, Failure]:
        return next(iter(self.failures.items()))

    def passes(self, check: str) -> bool:
        return self.passed_first_check and check not in self.failures


class Runs(NamedTuple):
    public: SuiteRun  # all that may be shown before grades are published
    deciding: list[SuiteRun]  # A check earns its points if it passes in each of these.


class Workers(Protocol):
    """Workers that hold one submission, with the stand-ins of one try in place."""

    @property
    def limits(self) -> dict[str, float]: ...

    def fresh(self, seconds: float) -> AbstractContextManager[WorkerSession]: ...

    def run(self, job: Callable[[WorkerSession], Runs]) -> Runs:
        """Do a quick job, perhaps in a worker that has passed another question."""

    def yardsticks(self) -> list[float]:
        """The CPU time that each of some fixed jobs takes now."""

    def scoring_functions(self, names: list[str]) -> dict[str, Function]:
        """Course functions to score a model with. One that cannot work raises UnscorableError."""


class Observation(NamedTuple):
    text: str
    diagnosis: Diagnosis | None = None  # if it shows more than the failure itself does
    culprit: str = ""  # a function that the student's code should perhaps not name


class Trial(Protocol):
    """A few calls that the student's code fails, on which edits of that code are tried."""

    check: str
    results: list[CaseResult]  # of the code without those edits
    calls: list[Invocation]

    def passes(self, replies: list[Reply]) -> bool: ...

    def closeness(self, replies: list[Reply]) -> float:
        """From 0 for an exception to 1 for a right result."""

    def outcome(self, replies: list[Reply]) -> Hashable:
        """The same for replies that are alike."""


class UnscorableError(Exception):
    """The student's own functions, which score a model in check.py, do not work yet."""


@dataclass(kw_only=True)
class Suite(ABC):
    """One question's inputs and expected values: the public ones, or one student's hidden ones."""

    name: str
    module: str
    parameters: list[str]
    optional: list[str]  # the parameters that have a default
    weights: list[Weight]  # Nothing is earned unless the first of these checks passes.
    form: Any = ""  # the types in the reference's result; see `core.forms`
    packages: list[str] = field(default_factory=list)  # beside NumPy and the standard library
    loops: bool = True  # whether they are allowed
    forbid: list[str] = field(default_factory=list)  # the names of routines
    replaceable: bool = True  # whether the reference can stand in for it
    sharing: str = ""  # what a stand-in for it must share with the student's code; see `Invocation`
    attributes: list[str] = field(default_factory=list)  # those that its checks rely on
    uses: list[str] = field(default_factory=list)  # the questions that its checks call themselves

    is_slow: ClassVar[bool] = False  # It is graded last, and tried as few times as possible.
    is_secret: ClassVar[bool] = False  # A stand-in for it would give an answer away.
    is_editable: ClassVar[bool] = False  # A slip in it is searched for by trying small edits.
    has_steps: ClassVar[bool] = False  # Its checks call other questions too, and keep their state.

    @property
    def rules(self) -> QuestionRules | None:
        has_rules = self.forbid or not self.loops
        return QuestionRules(self.name, self.loops, self.forbid) if has_rules else None

    def timed_checks(self) -> list[CheckCases]:
        return []

    # Running it.

    @abstractmethod
    def run_alone(self, workers: Workers, hidden: bool) -> SuiteRun:
        """Run this suite and no other, as check.py does."""

    @abstractmethod
    def run_graded(self, workers: Workers, hidden: Callable[[], "Suite"]) -> Runs:
        """Run this public suite and the student's `hidden` one."""

    @abstractmethod
    def cases(self) -> list[Case]:
        """Those on which the reference's own calls are recorded for check.py."""

    def run_in(self, session: WorkerSession, hidden: bool) -> SuiteRun:
        """Run it in this very worker. Only a suite that `is_editable` must be able to."""
        raise NotImplementedError

    def invocation(self, case: Case) -> Invocation:
        return Invocation(self.name, case.args, tuple(case.keywords))

    def scoring_functions(self) -> list[str]:
        """The other questions that it needs in order to judge a result."""
        return []

    def may_blame_right_functions(self, runs: list[SuiteRun]) -> bool:
        """Whether the types, rounding or speed of functions that pass might explain a failure."""
        return True

    # Explaining it.

    @abstractmethod
    def signature(self, run: SuiteRun) -> Signature: ...

    @abstractmethod
    def diagnose(self, run: SuiteRun) -> Diagnosis:
        """What can be seen of a failure that is no exception and no known mistake."""

    def is_explained(self, run: SuiteRun) -> bool:
        """Whether the failure's own finding is better than any known mistake's hint."""
        return False

    def may_explain_hidden(self, run: SuiteRun) -> bool:
        """Whether a diagnosis of a hidden run repeats nothing that the code was told."""
        return False

    def advice(self, run: SuiteRun) -> str:
        """The author's hint for the check that fails."""
        return ""

    def heading(self, run: SuiteRun) -> str:
        return ""

    def summary(self, run: SuiteRun) -> str:
        """Shown whether it passes or not."""
        return ""

    def examples(self, run: SuiteRun) -> list[str]:
        """The first failure of a public run: in full, and then in less and less room."""
        return []

    def evidence(self, run: SuiteRun) -> list[str]:
        """More paragraphs on that failure, for a student who asks for them."""
        return []

    def observe(self, run: SuiteRun, workers: Workers) -> Observation | None:
        """What one more run of this public suite shows of the failure in `run`."""
        return None

    def trial(
        self, run: SuiteRun, known: list[KnownMistake], session: WorkerSession
    ) -> Trial | None:
        """For the first failure of a public run, which `session` can repeat."""
        return None

    def right_parts(self, runs: list[SuiteRun]) -> dict[str, float]:
        """The parts of the result that earn something, each with its share of all the points."""
        return {}

    def wrong_part(self, run: SuiteRun) -> tuple[str, ValuePath]:
        """The name and the place of the one part to blame, if other parts are right."""
        return "", ()

    def is_trivial(self, run: SuiteRun) -> bool:
        """Whether the results are a constant, or repeat an argument."""
        return False

    def argument_names(self, case: Case) -> list[str]:
        return [*self.parameters[: len(case.args) - len(case.keywords)], *case.keywords]

    def describe(self, case: Case) -> str:
        """The input, for `check.py --debug`."""
        named = zip(self.argument_names(case), case.args)
        written = [(name, source(arg) if size(arg) <= 40 else show(arg)) for name, arg in named]
        return "\n".join(f"{name} = {text}" for name, text in written)

    def debug_calls(self, check: str, case: Case) -> list[Invocation]:
        """The calls that show a failure again."""
        return [self.invocation(case)]
