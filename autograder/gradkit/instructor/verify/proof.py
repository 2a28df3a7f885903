"""Everything that `gradkit verify` shows about one question."""

import pickle
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import msgspec

from gradkit.core.values import map_leaves
from gradkit.core.wire import Rng
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.diagnosis import diagnose
from gradkit.grading.follow_through import Grading
from gradkit.grading.question import grade_question
from gradkit.instructor.context import InstructorContext
from gradkit.instructor.course import methods
from gradkit.instructor.course.importing import blaming
from gradkit.instructor.course.variants import Variant
from gradkit.instructor.grader import Grader
from gradkit.instructor.verify.mutants import mutants
from gradkit.kinds.declare import seed_from

_QUICK = ("reference", "stub", "gradient", "mistakes", "unusual", "memorised")
_MAX_TRAINED = 3  # accuracy checks that are run with each unusual answer
COLUMNS = (*_QUICK, "callers", "mutants")

# Looks its arguments up among the public ones, and else answers as for the same shapes.
_MEMORISED = """
def {name}(*args, _table=__import__("pickle").loads({table!r}), **keywords):
    import numpy
    args, table = [*args, *keywords.values()], _table
    def key(value, shapes):
        if isinstance(value, (list, tuple)):
            return [key(item, shapes) for item in value]
        if isinstance(value, dict):
            return {{name: key(item, shapes) for name, item in value.items()}}
        if isinstance(value, numpy.ndarray):
            return value.shape if shapes else value.tolist()
        return value if isinstance(value, (int, float, str)) else None
    for shapes in (False, True):
        for known, answer in table:
            if key(known, shapes) == key(args, shapes):
                return answer
    return table[0][1]
"""


@dataclass
class Proof:
    question: str
    tallies: dict[str, tuple[int, int]] = field(default_factory=dict)  # (as wanted, tried)
    misses: list[str] = field(default_factory=list)
    equivalent: list[str] = field(default_factory=list)  # surviving mutants, with their reasons


class Prover:
    """Each method yields one entry for each thing that it tries: what went amiss, or ""."""

    def __init__(self, grader: Grader, name: str, seeds: int) -> None:
        self.grader, self.course, self.name = grader, grader.course, name
        self.question, self.module = self.course.questions[name], self.course.module_of[name]
        self.students = [f"sample-{number:02}" for number in range(1, seeds + 1)]
        self.proof = Proof(name)

    def prove(self, with_mutants: bool) -> Proof:
        for column in COLUMNS if with_mutants else _QUICK:
            if outcomes := list(getattr(self, column)()):
                self.proof.tallies[column] = outcomes.count(""), len(outcomes)
                self.proof.misses += dict.fromkeys(filter(None, outcomes))
        return self.proof

    def reference(self) -> Iterator[str]:
        for student in self.students:
            yield self._loses_points(self.grader.reference, [student], "the reference")

    def stub(self) -> Iterator[str]:
        stub = self.course.solutions[self.module].stub()
        yield self._earns_points(self.grader.edited({self.module: stub.encode()}), "the stub")

    def gradient(self) -> Iterator[str]:
        seeds = [None, *map(seed_from, self.students[:3])]
        return self.question.check_gradient(
            lambda: [self.course.suite(self.name, s) for s in seeds]
        )

    def mistakes(self) -> Iterator[str]:
        for variant in self._mine(self.course.mistakes):
            submissions = [self.grader.variant(self.name, source) for source in variant.sources()]
            yield next(filter(None, (self._slips_by(each, variant.id) for each in submissions)), "")

    def unusual(self) -> Iterator[str]:
        for variant in self._mine(self.course.unusual):
            submissions = [self.grader.variant(self.name, source) for source in variant.sources()]
            losses = (self._loses_points(each, self.students, variant.id) for each in submissions)
            yield next(filter(None, losses), "")

    def memorised(self) -> Iterator[str]:
        run = self.grader.checking(self.grader.reference).alone(self.name).runs[0]
        table = [(_data(args), value) for args, value in self.question.memorised(run)]
        if not table:
            return
        source = _MEMORISED.format(name=self.question.function.__name__, table=pickle.dumps(table))
        if "." in self.question.name:
            source = "\n" + methods.assignment(self.question.name, source)
        submission = self.grader.variant(self.name, source)
        yield self._earns_points(submission, "a table of public answers")

    def callers(self) -> Iterator[str]:
        """With each unusual answer in place, the questions that use it keep their points."""
        callers = [name for name, used in _reached(self.grader).items() if self.name in used]
        slow = [name for name in callers if self.grader.public(name).is_slow]
        callers = [name for name in callers if name not in slow[_MAX_TRAINED:]]
        if not callers:
            return
        for variant in self._mine(self.course.unusual):
            submissions = [self.grader.variant(self.name, source) for source in variant.sources()]
            losses = (self._costs_callers(each, callers, variant.id) for each in submissions)
            yield next(filter(None, losses), "")

    def mutants(self) -> Iterator[str]:
        if not self.question.has_mutants:
            return
        file = self.course.folder(self.course.assignment_of[self.name]) / "equivalent.toml"
        with blaming(self.course.root, str(file)):
            text = file.read_text("utf-8-sig") if file.exists() else ""
            tables = msgspec.toml.decode(text, type=dict[str, dict[str, str]])
        reasons = tables.get(self.name) or tables.get(self.course.path_of(self.name), {})
        reasons = {_bare(line): reason for line, reason in reasons.items()}
        solution = self.course.solutions[self.module]
        for mutant in mutants(solution, self.question.function.__qualname__):
            submission = self.grader.edited({self.module: mutant.module.encode()})
            if not self.grader.grading(submission, self.students[0]).alone(self.name, True).passed:
                yield ""
            elif reason := reasons.get(_bare(mutant.line)):
                self.proof.equivalent.append(f"{mutant.line}\n    {reason}")
                yield ""
            else:
                yield f"a mutant survives: {mutant.line}"

    def _mine(self, variants: dict[str, Variant]) -> list[Variant]:
        return [variant for variant in variants.values() if variant.question == self.name]

    def _loses_points(self, submission: CompiledSubmission, students: list[str], who: str) -> str:
        gradings = [self.grader.grading(submission, student) for student in students]
        if self.question.scoring_functions():  # check.py scores with the student's own.
            gradings.append(self.grader.checking(submission))
        for grading in gradings:
            result = grade_question(grading, self.name, 100)
            if result["score"] < 100 or result["served"]:
                return f"{who} loses points.\n{result['feedback']}"
        return ""

    def _costs_callers(self, submission: CompiledSubmission, callers: list[str], who: str) -> str:
        gradings = {
            "the grader": self.grader.grading(submission, self.students[0]),
            "check.py": self.grader.checking(submission),
        }
        for place, grading in gradings.items():
            with grading.runner.reusing_workers():
                for name in callers:
                    result = grade_question(grading, name, 100)
                    if result["state"] != "passed" or result["served"]:
                        return f"{who} costs points in {name}, in {place}.\n{result['feedback']}"
        return ""

    def _earns_points(self, submission: CompiledSubmission, who: str) -> str:
        gradings = (self.grader.grading(submission, student) for student in self.students)
        earned = any(grade_question(grading, self.name, 100)["score"] for grading in gradings)
        return f"{who} earns points" if earned else ""

    def _slips_by(self, submission: CompiledSubmission, identity: str) -> str:
        gradings = [self.grader.grading(submission, student) for student in self.students]
        if self.question.is_guessable:  # Its public checks must not tell right from wrong.
            shown = gradings[0].alone(self.name, hidden=True)
        else:
            shown = self.grader.checking(submission).alone(self.name)
        if shown.passed:
            return f"{identity} passes the {'hidden' if shown.runs[0].hidden else 'public'} checks"
        for result in shown.runs[0].results:
            fault = result.reply.fault
            if fault and fault.kind in ("NameError", "ImportError"):
                return f"{identity} has a slip of its own: {fault.message}"
        named = diagnose(shown.runs[0], self.grader, submission.limits)
        if named.id != identity:
            return f"{identity} is named as {named.id}: {named.hint}"
        for student, grading in zip(self.students, gradings):
            if self._passes_hidden(grading):
                return f"{identity} passes the hidden checks of {student}"
        return ""

    def _passes_hidden(self, grading: Grading) -> bool:
        """Whether the hidden inputs would miss it, if there were no public ones."""
        assert isinstance(grading.context, InstructorContext)
        hidden = grading.context.hidden(self.name)
        return not hidden.run_alone(grading.runner.workers(hidden), hidden=True).failures


@lru_cache(maxsize=1)
def _reached(grader: Grader) -> dict[str, set[str]]:
    """For each question, the others that the reference calls to answer it or to score it."""
    grading, reached = grader.checking(grader.reference), {}
    for name, question in grader.course.questions.items():
        tools = question.scoring_functions()
        reached[name] = set().union(*(grading.alone(each).used for each in [name, *tools])) - {name}
    return reached


def _bare(line: str) -> str:
    """Python versions differ in where they write brackets around tuples."""
    return re.sub(r"[\s()]", "", line)


def _data(args: list[Any]) -> Any:
    return map_leaves(lambda leaf: None if callable(leaf) or isinstance(leaf, Rng) else leaf, args)
