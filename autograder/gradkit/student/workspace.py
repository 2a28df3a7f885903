"""The student's folder: their modules as they are on disk, and the public checks."""

import os
import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Literal

from gradkit.core.errors import UserError, suggestion
from gradkit.core.imports import with_imports
from gradkit.core.limits import MODULE_KB
from gradkit.core.names import find, path_in_module
from gradkit.core.result import QuestionResult, Result, graded
from gradkit.core.source import to_text
from gradkit.core.text import paragraphs, printout
from gradkit.execution.launcher import Launcher
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.faults import top_level_notes
from gradkit.grading.follow_through import Grading
from gradkit.grading.question import grade_question
from gradkit.grading.student_context import StudentContext
from gradkit.student import ROOT
from gradkit.student.bundle import Bundle
from gradkit.student.definitions import definitions
from gradkit.student.update import GIVEN, RECORDED, update

_NOT_THEIRS = {"gradkit", "tests"}  # folders that the grader does not look into


class Workspace:
    def __init__(self, launcher: Launcher) -> None:
        self.manifest, self.news = update()  # The news joins the notes of the next result.
        self.launcher, self.bundle = launcher, Bundle(RECORDED, self.manifest)
        self.module_of = self.bundle.module_of
        self.assignments: dict[str, dict[str, float]] = {
            name: each["points"] for name, each in self.manifest["assignments"].items()
        }
        self.points = {q: p for points in self.assignments.values() for q, p in points.items()}
        self._marked: dict[str, tuple[dict[str, bytes], QuestionResult, list[str]]] = {}
        self._looked_inside: dict[str, bool] = {}

    def choose(self, target: str | None) -> list[str]:
        """The questions that an assignment's, a module's or a question's name stands for."""
        if target is None:
            closed = {name for name, each in self.manifest["assignments"].items() if each["closed"]}
            return [name for name in self.points if self.owner(name) not in closed]
        wanted = Path(target).name.removesuffix("()")
        asked = {name: self.module_of[name] for name in self.points}
        wanted = re.sub(r"\.(py|ipynb|html|zip)$", "", wanted)
        if wanted not in (*self.assignments, *asked.values()):
            wanted = find(wanted, asked) or wanted
        groups = {
            module: [q for q in self.points if self.module_of[q] == module]
            for module in self.module_of.values()
        }
        for question in self.points:  # A class stands for its methods.
            owner = question.rpartition(".")[0]
            if owner and question not in groups.setdefault(owner, []):
                groups[owner].append(question)
        groups |= {name: list(points) for name, points in self.assignments.items()}
        groups |= {question: [question] for question in self.points}
        if groups.get(wanted):
            return groups[wanted]
        if found := {name.lower(): group for name, group in groups.items()}.get(wanted.lower()):
            return found
        hint = suggestion(wanted, groups) or f" The assignments are {', '.join(self.assignments)}."
        raise UserError(f"There is no assignment or question called {target}.{hint}")

    def choose_one(self, target: str) -> str:
        questions = self.choose(target)
        if len(questions) > 1:
            raise UserError(f"Name one question, such as {questions[0]}.")
        return questions[0]

    def owner(self, question: str) -> str:
        return next(name for name, points in self.assignments.items() if question in points)

    def path(self, module: str) -> Path:
        return ROOT / f"{module}.py"

    def sources(self, modules: Iterable[str]) -> dict[str, bytes]:
        """`modules`, and the student's own files that they import."""

        def read(module: str) -> bytes | None:
            if module in self.manifest["helpers"] or _NOT_THEIRS & set(module.split("/")[:-1]):
                return None
            # os.path says False for a name that the system cannot take, where pathlib may raise.
            is_file = os.path.isfile(self.path(module))  # noqa: PTH113
            return self.path(module).read_bytes() if is_file else None

        return with_imports(modules, read, self.manifest["packages"])

    def inputs(self, question: str) -> dict[str, bytes]:
        """The files on which a question's result depends."""
        names = [question, *self.bundle.public(question).scoring_functions()]
        return self.sources(self.module_of[name] for name in names)

    def grading(self, sources: dict[str, bytes]) -> Grading:
        kept = {module: source for module, source in sources.items() if not _too_long(source)}
        submission = CompiledSubmission(
            self.launcher, self.manifest["limits"], self.module_of, kept, portable=True
        )

        @cache
        def with_answers() -> CompiledSubmission:
            return CompiledSubmission(
                self.launcher, self.manifest["limits"], self.module_of, self.completed(kept)
            )

        given = dict.fromkeys(self.manifest["given"], with_answers)
        return Grading(submission, StudentContext(self.bundle, given))

    def completed(self, sources: dict[str, bytes]) -> dict[str, bytes]:
        """These modules, each followed by its given answers."""
        answers = {path.stem: path.read_bytes() for path in (RECORDED / GIVEN).glob("*.py")}
        return sources | {m: sources.get(m, b"") + b"\n\n" + text for m, text in answers.items()}

    def check(
        self, questions: list[str], inside: Literal["all", "first", "none"] = "all"
    ) -> Result:
        """Run the public checks, other than those whose files are as they were last time.

        Looking for a slip takes time, so `inside` says for which of the failures to do that.
        """
        inputs = {name: self.inputs(name) for name in questions}
        stale = [n for n in questions if n not in self._marked or self._marked[n][0] != inputs[n]]
        grading = self.grading({m: source for name in stale for m, source in inputs[name].items()})
        with grading.runner.reusing_workers():
            results = {name: self._grade(grading, name, inside == "all") for name in stale}
        for name, result in results.items():
            self._looked_inside[name] = inside == "all"
            notes = top_level_notes(grading.submission, inputs[name], with_prints=True)
            notes += [
                f"{module}.py is over the limit of {MODULE_KB} kB, so the grader leaves it out."
                for module, source in inputs[name].items()
                if _too_long(source)
            ]
            self._marked[name] = inputs[name], result, notes
        unfinished = [
            n for n in questions if self._marked[n][1]["state"] in ("wrong", "not started")
        ]
        for name in unfinished[: inside == "first"]:
            if self._marked[name][1]["state"] == "wrong" and not self._looked_inside[name]:
                grading = grading if name in results else self.grading(inputs[name])
                result, notes = self._grade(grading, name, True), self._marked[name][2]
                self._marked[name], self._looked_inside[name] = (inputs[name], result, notes), True
        owners = {self.owner(name) for name in questions}
        news, self.news = self.news, []
        notes = [note for name in questions for note in self._marked[name][2]]
        return graded(
            ROOT.name,
            owners.pop() if len(owners) == 1 else "all",
            [self._marked[name][1] for name in questions],
            [*news, *dict.fromkeys(notes)],
        )

    def _grade(self, grading: Grading, name: str, look_inside: bool) -> QuestionResult:
        result = grade_question(grading, name, self.points[name], look_inside)
        cases = grading.verdict(name).runs[0].results
        if result["state"] == "passed" and cases:
            result["feedback"] = paragraphs(result["feedback"], printout(cases[0].reply.printed))
            result["ladder"] = [result["feedback"]]
        return result

    def place(self, question: str) -> str:
        module = self.module_of[question]
        text = to_text(self.sources([module]).get(module, b""))
        found = definitions(text, path_in_module(question, module))
        if not found:
            return f"{module}.py"
        line = text.count("\n", 0, found[-1].header.start) + 1
        return f"{module}.py, line {line}"


def _too_long(source: bytes) -> bool:
    return len(source) > MODULE_KB * 1024
