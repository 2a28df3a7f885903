"""The trusted side in one object: a course, its confined workers, and `grade`."""

import time
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from math import inf

import msgspec

from gradkit.core.errors import UserError
from gradkit.core.result import QuestionResult, Result, graded, ungraded
from gradkit.core.suite import Answer, Known, Suite
from gradkit.execution.launcher import Launcher
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.diagnose import fingerprint
from gradkit.grading.exam import Sitting
from gradkit.grading.faults import top_level_notes
from gradkit.grading.feedback import assess
from gradkit.grading.marker import Marker
from gradkit.grading.proctor import Secrets
from gradkit.instructor.course.answers import record_answers
from gradkit.instructor.course.declare import Training
from gradkit.instructor.course.loader import Course
from gradkit.instructor.course.rehearsal import rehearse
from gradkit.instructor.course.suites import seed_from


class Grader:
    """Use it as a context manager, from one thread."""

    seconds = inf  # for each submission; the questions that it has not finished by then fail

    def __init__(self, course: Course, confined: bool = True, launcher: Launcher | None = None):
        self.course, self.module_of = course, course.module_of
        self.limits: dict[str, float] = msgspec.structs.asdict(course.settings.limits)
        self._public: dict[str, Suite] = {}
        self._known: dict[str, list[Known]] = {}
        self._answers: dict[str, list[Answer]] = {}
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
            program = CompiledSubmission(
                self.launcher, self.limits, self.module_of, sources, deadline
            )
            marked = self._assess_all(self.marker(program, student), asked.points)
        except Exception as error:
            self._restart()
            reason = str(error) if isinstance(error, UserError) else f"The grader failed: {error!r}"
            return ungraded(student, assignment, asked.max_score, "error", reason)
        questions = [marked[name] for name in asked.points]
        return graded(student, assignment, questions, top_level_notes(program, sources))

    def marker(self, program: CompiledSubmission, student: str) -> Marker:
        def hidden(name: str) -> Suite:
            # A model's column order also depends on the code, so no resubmission can learn it.
            trains = isinstance(self.course.questions[name], Training)
            code = [program.sources[module] for module in sorted(program.sources)] if trains else []
            return self.course.suite(
                name, seed_from(self.course.settings.seed, student, name, *code)
            )

        def reference() -> CompiledSubmission:
            return replace(self.reference, deadline=program.deadline)

        return Marker(program, self, Secrets(hidden, reference, self.course.reference))

    def public(self, name: str) -> Suite:
        if name not in self._public:
            self._public[name] = self.course.suite(name)
        return self._public[name]

    def known(self, name: str) -> list[Known]:
        """How each known mistake in `name` behaves on the public suite."""
        if name not in self._known:
            mistakes = [each for each in self.course.mistakes.values() if each.question == name]
            versions = [(mistake, source) for mistake in mistakes for source in mistake.sources()]
            sittings = self._rehearse(name, [source for _, source in versions])
            self._known[name] = [
                Known(mistake.id, mistake.hint, *fingerprint(sitting))
                for (mistake, _), sitting in zip(versions, sittings)
            ]
        return self._known[name]

    def answers(self, name: str) -> list[Answer]:
        if name not in self._answers:
            self._answers[name] = record_answers(self.public(name), self.course.questions)
        return self._answers[name]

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
        reference = self.reference
        compiled = {m: code for m, code in reference.compiled.items() if m not in sources}
        everything = {**reference.sources, **sources}
        return replace(reference, sources=everything, compiled=compiled, notes={}, skipped=[])

    def _assess_all(self, marker: Marker, points: dict[str, float]) -> dict[str, QuestionResult]:
        """Training goes last, so that running out of time costs no quick question."""
        training = [name for name in points if isinstance(self.course.questions[name], Training)]
        with marker.proctor.reusing_workers():
            marked = {n: assess(marker, n, points[n]) for n in points if n not in training}
        deadline = marker.program.deadline
        for name in training:
            # In case it never ends, each but the last may use only half of the time that is left.
            halfway = (time.monotonic() + deadline) / 2
            marker.program.deadline = deadline if name == training[-1] else halfway
            marked[name] = assess(marker, name, points[name])
        return marked

    def _rehearse(self, name: str, sources: list[str]) -> list[Sitting]:
        if not self.public(name).drill:
            return rehearse(self.public(name), sources, partial(self.variant, name))
        return [Marker(self.variant(name, text), self).alone(name).sittings[0] for text in sources]

    def _restart(self) -> None:
        """One fault must not spoil the submissions after it."""
        self.launcher.close()
        self.launcher = Launcher(self.launcher.confinement)
        vars(self).pop("reference", None)
