"""Grading in check.py: public suites alone, and no reference but the answers that are given."""

from collections.abc import Callable, Mapping

from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.context import ClosableServer, Replaced, SuiteSource
from gradkit.grading.servers import RecordedServer, ReferenceServer
from gradkit.kinds.suite import Function, Runs, Suite, Workers


class StudentContext:
    is_graded = False

    def __init__(
        self, source: SuiteSource, given: Mapping[str, Callable[[], CompiledSubmission]]
    ) -> None:
        """`given` has, for each given answer, a way to get the code that holds it."""
        self.source, self._given = source, given

    def run(self, suite: Suite, workers: Workers) -> Runs:
        public = suite.run_alone(workers, hidden=False)
        return Runs(public, [public])

    def has_reference(self, name: str) -> bool:
        return name in self._given

    def server(
        self, suite: Suite, replaced: Replaced, seconds: float
    ) -> tuple[ClosableServer, frozenset[str]]:
        if replaced.wrong.intersection(self._given):
            answers = self._given[min(replaced.wrong.intersection(self._given))]
            server = ReferenceServer(answers, suite.module, seconds, suite.packages)
            return server, replaced.right.intersection(self._given)
        recorded = self.source.recorded_calls(suite.name) if replaced.right else []
        recorded = [call for call in recorded if call.name in replaced.right]
        return RecordedServer(recorded), frozenset(call.name for call in recorded)

    def scoring_function(self, name: str, students_own: Callable[[], Function]) -> Function:
        """The course's version would be an answer."""
        return students_own()
