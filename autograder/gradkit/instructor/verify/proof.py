"""Everything that `gradkit verify` shows about one question."""

import ast
import pickle
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np

from gradkit.core.compare import agrees
from gradkit.core.suite import BY_FORMULA
from gradkit.core.values import from_wire, to_wire
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.diagnose import diagnose
from gradkit.grading.exam import sit
from gradkit.grading.feedback import assess
from gradkit.grading.marker import Marker
from gradkit.grading.proctor import scoring_tools
from gradkit.instructor.course.declare import Question, Training
from gradkit.instructor.course.gradients import Differences
from gradkit.instructor.course.importing import blaming
from gradkit.instructor.course.suites import seed_from
from gradkit.instructor.course.variants import Variant
from gradkit.instructor.grader import Grader
from gradkit.instructor.verify.mutants import mutants

_QUICK = ("reference", "stub", "gradient", "mistakes", "unusual", "memorised")
COLUMNS = (*_QUICK, "callers", "mutants")

# Looks its arguments up among the public ones, and else answers as for the same shapes.
_MEMORISED = """
def {name}(*args, table=__import__("pickle").loads({table!r})):
    import numpy
    def key(value, shapes):
        if isinstance(value, (list, tuple)):
            return [key(item, shapes) for item in value]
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
        if not (isinstance(self.question, Question) and self.question.gradient):
            return
        gradient, measured = self.question.gradient, 0
        seeds = [None, *map(seed_from, self.students[:3])]
        parts = [part for seed in seeds for part in self.course.suite(self.name, seed).parts]
        parts = [part for part in parts if part.check != BY_FORMULA]
        for check, args in ((part.check, case.args) for part in parts for case in part.cases):
            with np.errstate(all="ignore"):
                own = to_wire(self.question.function(*from_wire(args, {})))
                expected = Differences(gradient, args).replace_in(own)
            if expected is not None:
                measured += 1
                miss = f'the reference disagrees with central differences on "{check}"'
                if gradient.at is None and isinstance(own, list) and isinstance(own[0], float):
                    miss += ". For a result of (loss, grads), give Gradient at=1"
                yield "" if agrees(own, expected) else miss
        if not measured:
            yield "no input is small and smooth enough for central differences"

    def mistakes(self) -> Iterator[str]:
        for variant in self._mine(self.course.mistakes):
            programs = [self.grader.variant(self.name, source) for source in variant.sources()]
            yield next(filter(None, (self._slips_by(each, variant.id) for each in programs)), "")

    def unusual(self) -> Iterator[str]:
        for variant in self._mine(self.course.unusual):
            programs = [self.grader.variant(self.name, source) for source in variant.sources()]
            losses = (self._loses_points(each, self.students, variant.id) for each in programs)
            yield next(filter(None, losses), "")

    def memorised(self) -> Iterator[str]:
        sitting = Marker(self.grader.reference, self.grader).alone(self.name).sittings[0]
        table = [(_data(each.case.args), each.reply.value) for each in sitting.attempts]
        source = _MEMORISED.format(name=self.name, table=pickle.dumps(table))
        program = self.grader.variant(self.name, source)
        yield self._earns_points(program, "a table of public answers")

    def callers(self) -> Iterator[str]:
        """With each unusual answer in place, every question that uses it keeps its points."""
        callers = [name for name, used in _reached(self.grader).items() if self.name in used]
        if not callers:
            return
        for variant in self._mine(self.course.unusual):
            programs = [self.grader.variant(self.name, source) for source in variant.sources()]
            losses = (self._costs_callers(each, callers, variant.id) for each in programs)
            yield next(filter(None, losses), "")

    def mutants(self) -> Iterator[str]:
        if isinstance(self.question, Training):
            return  # Any change that still meets the bar is right.
        file = self.course.folder(self.course.assignment_of[self.name]) / "equivalent.toml"
        with blaming(self.course.root, str(file)):
            text = file.read_text("utf-8-sig") if file.exists() else ""
            reasons = msgspec.toml.decode(text, type=dict[str, dict[str, str]]).get(self.name, {})
        reasons = {_bare(line): reason for line, reason in reasons.items()}
        body = self.course.solutions[self.module].tree.body
        functions = {node.name: node for node in body if isinstance(node, ast.FunctionDef)}
        for mutant in mutants(functions[self.name]):
            program = self.grader.variant(self.name, f"\n{mutant.source}\n")
            if not self.grader.marker(program, self.students[0]).alone(self.name, True).passed:
                yield ""
            elif reason := reasons.get(_bare(mutant.line)):
                self.proof.equivalent.append(f"{mutant.line}\n    {reason}")
                yield ""
            else:
                yield f"a mutant survives: {mutant.line}"

    def _mine(self, variants: dict[str, Variant]) -> list[Variant]:
        return [variant for variant in variants.values() if variant.question == self.name]

    def _loses_points(self, program: CompiledSubmission, students: list[str], who: str) -> str:
        markers = [self.grader.marker(program, student) for student in students]
        if isinstance(self.question, Training):  # A student's own checker scores it differently.
            markers.append(Marker(program, self.grader))
        for marker in markers:
            result = assess(marker, self.name, 100)
            if result["score"] < 100 or result["served"]:
                return f"{who} loses points.\n{result['feedback']}"
        return ""

    def _costs_callers(self, program: CompiledSubmission, callers: list[str], who: str) -> str:
        markers = {
            "the grader": self.grader.marker(program, self.students[0]),
            "check.py": Marker(program, self.grader),
        }
        for place, marker in markers.items():
            with marker.proctor.reusing_workers():
                for name in callers:
                    result = assess(marker, name, 100)
                    if result["score"] < 100 or result["served"]:
                        return f"{who} costs points in {name}, in {place}.\n{result['feedback']}"
        return ""

    def _earns_points(self, program: CompiledSubmission, who: str) -> str:
        markers = (self.grader.marker(program, student) for student in self.students)
        earned = any(assess(marker, self.name, 100)["score"] for marker in markers)
        return f"{who} earns points" if earned else ""

    def _slips_by(self, program: CompiledSubmission, identity: str) -> str:
        public = Marker(program, self.grader).alone(self.name)
        if public.passed:
            return f"{identity} passes the public checks"
        for attempt in public.sittings[0].attempts:
            if (fault := attempt.reply.fault) and fault.kind in ("NameError", "ImportError"):
                return f"{identity} has a slip of its own: {fault.message}"
        named = diagnose(public.sittings[0], lambda: self.grader.known(self.name), program.limits)
        if named.id != identity:
            return f"{identity} is named as {named.id}: {named.hint}"
        for student in self.students:
            if self._passes_hidden(self.grader.marker(program, student)):
                return f"{identity} passes the hidden checks of {student}"
        return ""

    def _passes_hidden(self, marker: Marker) -> bool:
        assert marker.secrets
        if isinstance(self.question, Training):
            return marker.alone(self.name, hidden=True).passed
        with marker.program.session(self.module, self.grader.limits["cpu_seconds"]) as session:
            return not sit(marker.secrets.hidden(self.name), session).failures


@lru_cache(maxsize=1)
def _reached(grader: Grader) -> dict[str, set[str]]:
    """For each question, the others that the reference calls to answer it or to score it."""
    marker, reached = Marker(grader.reference, grader), {}
    for name, question in grader.course.questions.items():
        tools = scoring_tools(question.score) if isinstance(question, Training) else []
        reached[name] = set().union(*(marker.alone(each).used for each in [name, *tools])) - {name}
    return reached


def _bare(line: str) -> str:
    """Python versions differ in where they write brackets around tuples."""
    return re.sub(r"[\s()]", "", line)


def _data(args: list[Any]) -> list[Any]:
    return [arg if isinstance(arg, np.ndarray | list | int | float | str) else None for arg in args]
