"""All that differs between check.py and the grader, as one protocol."""

from collections.abc import Callable, Mapping
from typing import NamedTuple, Protocol

from gradkit.core.suite import KnownMistake, RecordedCall
from gradkit.execution.submission import Server
from gradkit.kinds.suite import Function, Runs, Suite, Workers


class SuiteSource(Protocol):
    """Where public suites come from: the course, or the bundle in a student's folder."""

    @property
    def module_of(self) -> Mapping[str, str]:
        """Each question's module, in course order."""

    @property
    def slip_credit(self) -> float:
        """The share of its points that work gets if one small edit would earn them."""

    def public(self, name: str) -> Suite: ...

    def known_mistakes(self, name: str) -> list[KnownMistake]: ...

    def recorded_calls(self, name: str) -> list[RecordedCall]: ...


class Replaced(NamedTuple):
    """The student's functions that something stands in for, in one try."""

    wrong: frozenset[str] = frozenset()
    right: frozenset[str] = frozenset()  # They pass, but their types, rounding or speed may hurt.
    skips_own: bool = False  # whether a wrong method is not run beside its stand-in


class ClosableServer(Server, Protocol):
    def close(self) -> None: ...


class Context(Protocol):
    """Implemented by `StudentContext` and `InstructorContext`."""

    source: SuiteSource
    is_graded: bool  # whether hidden checks run, and points are at stake

    def run(self, suite: Suite, workers: Workers) -> Runs: ...

    def has_reference(self, name: str) -> bool: ...

    def server(
        self, suite: Suite, replaced: Replaced, seconds: float
    ) -> tuple[ClosableServer, frozenset[str]]:
        """What answers for the stand-ins, and which of the right functions it has answers for."""

    def scoring_function(self, name: str, students_own: Callable[[], Function]) -> Function: ...
