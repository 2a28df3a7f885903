"""What one student.zip asks and what it gives away. No answer ships unless `given` names it."""

import ast
import re
from collections.abc import Collection
from functools import cached_property

from gradkit.core.errors import UserError
from gradkit.core.imports import with_imports
from gradkit.instructor.course.dependencies import Dependencies, Symbol
from gradkit.instructor.course.importing import blaming
from gradkit.instructor.course.loader import SETTINGS, Assignment, Course
from gradkit.instructor.course.markers import defined, lines_of
from gradkit.instructor.course.methods import assignment
from gradkit.student.definitions import code_of


class Release:
    def __init__(self, course: Course) -> None:
        self.course, self._dependencies = course, Dependencies(course.solutions)
        named = course.settings.given
        self.asked = [name for assignment in course.offered for name in assignment.points]
        self.given = [
            name
            for name, owner in course.assignment_of.items()
            if {name, name.partition(".")[0], owner} & set(named)
        ]
        self.questions = [name for name in course.questions if name in self.asked + self.given]
        # These are no longer offered, but students can still check and pack their own work.
        self.closed: list[Assignment] = [
            course.assignment(name)
            for name in course.settings.assignments
            if name in named and name not in course.settings.offer
        ]
        self._require_all_that_is_needed()

    @cached_property
    def starters(self) -> dict[str, str]:
        """The modules of a new workspace. What is given and not asked is filled in."""
        filled = self._with_helpers([name for name in self.given if name not in self.asked])
        texts = self._modules(filled, self.questions)
        wanted = [self.course.module_of[name] for name in self.questions]
        encoded = {module: text.encode() for module, text in texts.items()}
        return {module: texts[module] for module in with_imports(wanted, encoded.get)}

    @cached_property
    def answers(self) -> dict[str, str]:
        """The given functions, by module. check.py runs these after the student's own module."""
        texts = self._modules(self.revealed, self.given)
        modules = sorted({symbol.module for symbol in self.revealed})
        return {module: self._around_own_methods(module, texts[module]) for module in modules}

    def _around_own_methods(self, module: str, text: str) -> str:
        """A class that students still work on is not replaced. It only gets the given methods."""
        unsolved = self._symbols(self.questions) - self._symbols(self.given)
        open_classes = {symbol.owner for symbol in unsolved}
        changes: dict[ast.stmt, str] = {}
        for node in ast.parse(text).body:
            if isinstance(node, ast.ClassDef) and Symbol(module, node.name) in open_classes:
                pieces = []
                for member in node.body:
                    names = [f"{node.name}.{name}" for name in defined(member)]
                    for name in (n for n in names if Symbol(module, n) in self.revealed):
                        pieces.append(assignment(name, code_of(text, name) or ast.unparse(member)))
                changes[node] = "\n\n".join(dict.fromkeys(pieces))
        return _replaced(text, changes)

    @cached_property
    def revealed(self) -> set[Symbol]:
        return self._with_helpers(self.given)

    def _symbols(self, questions: Collection[str]) -> set[Symbol]:
        return {Symbol(self.course.module_of[name], name) for name in questions}

    def _with_helpers(self, questions: Collection[str]) -> set[Symbol]:
        """These questions, and what they use that is no question."""
        own, every = self._symbols(questions), self._symbols(self.course.questions)
        return self._dependencies.reached_from(own, stops=every) - (every - own)

    def _require_all_that_is_needed(self) -> None:
        course, missing = self.course, dict[str, str]()
        every = self._symbols(course.questions)
        for name in self.questions:
            reached = self._dependencies.reached_from(self._symbols([name]), stops=every)
            needed = {symbol.name for symbol in reached & every}
            needed |= set(course.questions[name].scoring_functions())
            with blaming(course.root, f"in the checks of {name}"):
                used = course.questions[name].also_uses()
            for other, question in course.questions.items():
                if getattr(question.function, "__code__", None) in used:
                    needed.add(other)
            missing |= dict.fromkeys(sorted(needed - set(self.questions) - set(missing)), name)
        if not missing:
            return
        # A question that was dropped from an offered assignment is named on its own.
        owners = {name: course.assignment_of[name] for name in missing}
        names = {n if owner in course.settings.offer else owner for n, owner in owners.items()}
        needs = [f"\n  {caller} needs {name} of {owners[name]}" for name, caller in missing.items()]
        raise UserError(
            f"{course.root / SETTINGS}: students would lack functions that they need."
            f"{''.join(needs[:8])}{' ...' if needs[8:] else ''}\n"
            f"Either offer {', '.join(sorted(names))}, so that students write these, or hand out "
            f"the answers with: given = {sorted({*course.settings.given, *names})}".replace(
                "'", '"'
            )
        )

    def _modules(self, filled: set[Symbol], kept: Collection[str]) -> dict[str, str]:
        """Every module's stub, with `filled` solved, and with no questions but those `kept`."""
        every, wanted = self._symbols(self.course.questions), self._symbols(kept)
        used = self._dependencies.reached_from(wanted, stops=every)
        unused_classes = {symbol.owner for symbol in every} - every - used
        left_out = (every - wanted) | unused_classes
        texts = {}
        for module, solution in self.course.solutions.items():
            names = {symbol.name for symbol in filled if symbol.module == module}
            solution.require_own_blocks(names)
            cut = {symbol.name for symbol in left_out if symbol.module == module}
            texts[module] = _without(solution.stub(names), cut)
        gone = {
            module: _names(solution.text) - _names(texts[module]) - set(self.questions)
            for module, solution in self.course.solutions.items()
        }
        return {module: _without_imports(text, gone) for module, text in texts.items()}


def _names(text: str) -> set[str]:
    return {name for node in ast.parse(text).body for name in defined(node)}


def _without(text: str, names: set[str]) -> str:
    changes: dict[ast.stmt, str] = {}
    for node in ast.parse(text).body:
        if names & set(defined(node)):
            changes[node] = ""
        elif isinstance(node, ast.ClassDef):
            cut = [m for m in node.body if names & {f"{node.name}.{n}" for n in defined(m)}]
            changes |= dict.fromkeys(cut, "")
            if cut == node.body:
                changes[cut[0]] = " " * cut[0].col_offset + "pass"
    return _replaced(text, changes)


def _without_imports(text: str, gone: dict[str, set[str]]) -> str:
    changes: dict[ast.stmt, str] = {}
    for node in ast.parse(text).body:
        if isinstance(node, ast.ImportFrom) and node.module in gone:
            kept = [alias for alias in node.names if alias.name not in gone[node.module]]
            if kept != node.names:
                changes[node] = ast.unparse(ast.ImportFrom(node.module, kept, 0)) if kept else ""
    return _replaced(text, changes)


def _replaced(text: str, changes: dict[ast.stmt, str]) -> str:
    """`changes` are statements, in order, each with its new text."""
    if not changes:
        return text
    lines = text.split("\n")
    for node, new in reversed(changes.items()):
        lines[lines_of(node).start - 1 : node.end_lineno] = new.splitlines()
    return re.sub(r"\n{4,}", "\n\n\n", "\n".join(lines)).rstrip("\n") + "\n"
