"""The trusted side in one object: a course, its confined workers, and `grade`."""

import time
from collections.abc import Mapping
from functools import cached_property, partial
from math import inf

import msgspec

from gradkit.core.errors import UserError
from gradkit.core.result import QuestionResult, Result, graded, ungraded
from gradkit.core.suite import KnownMistake, RecordedCall
from gradkit.execution.launcher import Launcher
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.faults import top_level_notes
from gradkit.grading.follow_through import Grading
from gradkit.grading.question import grade_question
from gradkit.grading.student_context import StudentContext
from gradkit.instructor.context import InstructorContext
from gradkit.instructor.course.loader import Course
from gradkit.instructor.course.recorded_calls import record_calls
from gradkit.instructor.course.signatures import can_share_a_worker, run_variants
from gradkit.instructor.course.timings import add_reference_times
from gradkit.kinds.suite import Suite, SuiteRun


class Grader:
    """Use it as a context manager, from one thread."""

    seconds = inf  # for each submission; the questions that it has not finished by then fail

    def __init__(self, course: Course, confined: bool = True, launcher: Launcher | None = None):
        self.course, self.module_of = course, course.module_of
        self.limits: dict[str, float] = msgspec.structs.asdict(course.settings.limits)
        self.slip_credit = course.settings.slip_credit
        self._public: dict[str, Suite] = {}
        self._known: dict[str, list[KnownMistake]] = {}
        self._recorded: dict[str, list[RecordedCall]] = {}
        self.launcher = launcher or Launcher("full" if confined else "none")
        try:
            self.launcher.wait_until_ready()
        except BaseException:
            self.launcher.close()
            raise

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *exception: object) -> None:
        self.launcher.close()

    def grade(self, assignment: str, student: str, sources: Mapping[str, bytes]) -> Result:
        asked = self.course.assignment(assignment)
        try:
            deadline = time.monotonic() + self.seconds
            submission = CompiledSubmission(
                self.launcher, self.limits, self.module_of, sources, deadline
            )
            results = self._grade_questions(self.grading(submission, student), asked.points)
        except Exception as error:
            self._restart()
            reason = str(error) if isinstance(error, UserError) else f"The grader failed: {error!r}"
            return ungraded(student, assignment, asked.max_score, "error", reason)
        questions = [results[name] for name in asked.points]
        return graded(student, assignment, questions, top_level_notes(submission, sources))

    def grading(self, submission: CompiledSubmission, student: str) -> Grading:
        context = InstructorContext(self, self.course, lambda: self.reference, submission, student)
        return Grading(submission, context)

    def checking(self, submission: CompiledSubmission) -> Grading:
        """As check.py would do it, with no answers given."""
        return Grading(submission, StudentContext(self, given={}))

    def public(self, name: str) -> Suite:
        if name not in self._public:
            suite = self.course.suite(name)
            if suite.timed_checks():
                add_reference_times(suite, self.course, self.reference)
            self._public[name] = suite
        return self._public[name]

    def known_mistakes(self, name: str) -> list[KnownMistake]:
        if name not in self._known:
            mistakes = [each for each in self.course.mistakes.values() if each.question == name]
            versions = [(mistake, source) for mistake in mistakes for source in mistake.sources()]
            runs = self._run_variants(name, [source for _, source in versions])
            self._known[name] = [
                KnownMistake(mistake.id, mistake.hint, run.suite.signature(run))
                for (mistake, _), run in zip(versions, runs)
            ]
        return self._known[name]

    def recorded_calls(self, name: str) -> list[RecordedCall]:
        if name not in self._recorded:
            self._recorded[name] = record_calls(self.public(name), self.course)
        return self._recorded[name]

    @cached_property
    def reference(self) -> CompiledSubmission:
        sources = {module: each.text.encode() for module, each in self.course.solutions.items()}
        return CompiledSubmission(self.launcher, self.limits, self.module_of, sources)

    def variant(self, name: str, addition: str) -> CompiledSubmission:
        """The reference, with `addition` appended to the module that holds `name`."""
        module, reference = self.module_of[name], self.reference
        return self.edited({module: reference.sources[module] + addition.encode()})

    def edited(self, sources: Mapping[str, bytes]) -> CompiledSubmission:
        """The reference, with some of its modules replaced."""
        return self.reference.edited(sources)

    def _grade_questions(
        self, grading: Grading, points: dict[str, float]
    ) -> dict[str, QuestionResult]:
        """Slow questions go last, so that running out of time costs no quick one."""
        slow = [name for name in points if self.public(name).is_slow]
        quick = [name for name in points if name not in slow]
        with grading.runner.reusing_workers():
            results = {name: grade_question(grading, name, points[name]) for name in quick}
        deadline = grading.submission.deadline
        for name in slow:
            # In case it never ends, each but the last may use only half of the time that is left.
            halfway = (time.monotonic() + deadline) / 2
            grading.submission.deadline = deadline if name == slow[-1] else halfway
            results[name] = grade_question(grading, name, points[name])
        return results

    def _run_variants(self, name: str, sources: list[str]) -> list[SuiteRun]:
        suite = self.public(name)
        if can_share_a_worker(suite):
            return run_variants(suite, sources, partial(self.variant, name))
        return [self.checking(self.variant(name, text)).alone(name).runs[0] for text in sources]

    def _restart(self) -> None:
        """One fault must not spoil the submissions after it."""
        self.launcher.close()
        self.launcher = Launcher(self.launcher.confinement)
        vars(self).pop("reference", None)
