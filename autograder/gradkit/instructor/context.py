"""Grading on the trusted side: one student's hidden suites, and the whole reference."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.context import ClosableServer, Replaced, SuiteSource
from gradkit.grading.servers import ReferenceServer
from gradkit.instructor.course.loader import Course
from gradkit.kinds.declare import seed_from
from gradkit.kinds.suite import Function, Runs, Suite, Workers


@dataclass
class InstructorContext:
    source: SuiteSource
    course: Course
    reference: Callable[[], CompiledSubmission]
    submission: CompiledSubmission
    student: str
    is_graded: bool = True

    def hidden(self, name: str) -> Suite:
        words: list[str | bytes] = [self.course.settings.seed, self.student, name]
        if self.course.questions[name].seeded_by_code:
            sources = self.submission.sources
            words += [sources[module] for module in sorted(sources)]
        return self.course.suite(name, seed_from(*words))

    def run(self, suite: Suite, workers: Workers) -> Runs:
        return suite.run_graded(workers, lambda: self.hidden(suite.name))

    def has_reference(self, name: str) -> bool:
        return True

    def server(
        self, suite: Suite, replaced: Replaced, seconds: float
    ) -> tuple[ClosableServer, frozenset[str]]:
        def reference() -> CompiledSubmission:
            return replace(self.reference(), deadline=self.submission.deadline)

        return ReferenceServer(reference, suite.module, seconds, suite.packages), replaced.right

    def scoring_function(self, name: str, students_own: Callable[[], Function]) -> Function:
        return self.course.questions[name].function
