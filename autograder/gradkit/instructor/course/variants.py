"""Known mistakes and unusual right answers, as text that can join the reference.

In that form they run in a worker, like any submission.
"""

import ast
import copy
import inspect
import itertools
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from gradkit.core.errors import UserError
from gradkit.instructor.course.methods import assignment
from gradkit.instructor.course.statements import Script, Statement, global_names

Function = Callable[..., Any]

MARKS = "__gradkit_marks__"  # the name under which a module lists its marks


@dataclass(frozen=True, eq=False)
class Mark:
    """One use of @mistake or @unusual."""

    kind: str
    targets: list[str | Function]
    options: dict[str, list[Any]]
    line: int

    def is_made_by(self, decorator: ast.expr) -> bool:
        return decorator.lineno <= self.line <= (decorator.end_lineno or decorator.lineno)


class MarkedScript(Script):
    siblings: Mapping[str, "MarkedScript"]

    def __init__(
        self, path: Path, siblings: Mapping[str, "MarkedScript"], marks: list[Mark]
    ) -> None:
        super().__init__(path, siblings)
        self.marks = marks

    @cached_property
    def marked(self) -> dict[Mark, Statement]:
        """The definition that each mark stands above."""
        below: dict[int, Statement] = {}
        for statement in self.statements:
            for decorator in getattr(statement.node, "decorator_list", []):
                end = decorator.end_lineno + 1
                below |= dict.fromkeys(range(decorator.lineno, end), statement)
        for mark in self.marks:
            if mark.line not in below:
                raise self.error(mark, f"@{mark.kind} goes above a function at the top level.")
        return {mark: below[mark.line] for mark in self.marks}

    def error(self, mark: Mark, message: str) -> UserError:
        return UserError(f"{self.path}, line {mark.line}: {message}")

    def as_helper(self, statement: Statement) -> str:
        """Its text. A variant that another one calls loses its marks."""
        for mark, marked in self.marked.items():
            if marked is statement:
                return ast.unparse(self.function(mark, itertools.repeat(0)))
        return statement.text

    def helper_uses(self, statement: Statement) -> set[str]:
        text = self.as_helper(statement)
        return statement.uses if text == statement.text else global_names(text)

    def function(self, mark: Mark, choice: Iterable[int]) -> ast.FunctionDef:
        """Without its marks, and with the chosen value of each option as a default."""
        node = self.marked[mark].node
        assert isinstance(node, ast.FunctionDef)
        function = copy.copy(node)
        function.args, function.body = copy.deepcopy(node.args), list(node.body)
        function.decorator_list = [
            each for each in node.decorator_list if not any(m.is_made_by(each) for m in self.marks)
        ]
        keywords = [parameter.arg for parameter in function.args.kwonlyargs]
        for name, position in zip(mark.options, choice):
            if name in keywords:
                value = ast.parse(self._option(mark, node, name, position), mode="eval")
                function.args.kw_defaults[keywords.index(name)] = value.body
        return function

    def _option(self, mark: Mark, node: ast.FunctionDef, name: str, position: int) -> str:
        """A value that cannot be written out is computed again, from the author's expression."""
        written = repr(mark.options[name][position])
        if _is_literal(mark.options[name][position]):
            return written
        for decorator in filter(mark.is_made_by, node.decorator_list):
            for keyword in getattr(decorator, "keywords", []):
                if keyword.arg == name:
                    return f"list({ast.unparse(keyword.value)})[{position}]"
        raise self.error(mark, f"{written} is not plain data, so write {name}=... in full.")


@dataclass(frozen=True)
class Variant:
    question: str
    path: str  # of the reference function within its module, such as "Class.method"
    held: object  # what stands there: the function, or a property or the like around it
    script: MarkedScript
    mark: Mark

    @property
    def function(self) -> ast.FunctionDef:
        node = self.script.marked[self.mark].node
        assert isinstance(node, ast.FunctionDef)
        return node

    @cached_property
    def id(self) -> str:
        own = self.function.name.removeprefix(self.question.rpartition(".")[2] + "_")
        question = re.sub(r"_*\._*|(?<=\w)__$", ".", self.question).rstrip(".")
        return re.sub(r"[_.]", "-", f"{question}_{own}")

    @cached_property
    def hint(self) -> str:
        return " ".join((ast.get_docstring(self.function) or "").split())

    def sources(self) -> list[str]:
        """Text to append to the reference module: one for each combination of options."""
        positions = [range(len(values)) for values in self.mark.options.values()]
        return [self._source(choice) for choice in itertools.product(*positions)]

    def _source(self, choice: tuple[int, ...]) -> str:
        function = self.script.function(self.mark, choice)
        owner, _, function.name = self.path.rpartition(".")
        saved, reference = f"_right_{self.path.replace('.', '_')}", self.path
        if isinstance(self.held, property):
            reference = f"{self.path}.fget"
            function.decorator_list.insert(0, ast.Name(f"{self.path}.getter"))
        elif isinstance(self.held, staticmethod | classmethod):
            reference = f"getattr({self.path}, '__func__', {self.path})"
            function.decorator_list.insert(0, ast.Name(type(self.held).__name__))

        body = function.body[1:] if self.hint and function.body[1:] else function.body
        function.body = [ast.Pass()]
        above = _helpers(self.script, ast.unparse(function), without=[owner])
        function.body = body
        # Imports go inside, where they cannot form a cycle with the module that this joins.
        inside = _helpers(self.script, ast.unparse(function), without=_own_names(function))
        function.body = [*ast.parse(f"right = {saved}\n{inside}").body, *body]
        code = ast.unparse(function)
        if owner:
            code = assignment(self.path, code)
        return f"\n\n{above}{saved} = {reference}\n\n\n{code}\n"


def held_at(module: object, path: str) -> object:
    found = module
    for name in path.split("."):
        found = inspect.getattr_static(found, name, None)
    return found


def _helpers(script: MarkedScript, code: str, without: Iterable[str] = (), depth: int = 0) -> str:
    """Text that defines what `code` uses of its file, and of that file's siblings."""
    if depth > len(script.siblings):
        raise UserError(f"{script.path}: its helpers and another file's import each other.")
    needed = script.needed(global_names(code) - set(without), script.helper_uses)
    texts = {statement: script.as_helper(statement) for statement in needed}
    everything = "\n".join([code, *texts.values()])
    for statement in needed:
        if statement.module in script.siblings:
            texts[statement] = _inlined(script, statement, everything, depth)
        elif statement.module == "gradkit.authoring":
            is_renamed = statement.member == "right" and statement.binds != ["right"]
            texts[statement] = f"{statement.binds[0]} = right" if is_renamed else ""
    return "".join(f"{text}\n" for text in texts.values() if text)


def _inlined(script: MarkedScript, statement: Statement, code: str, depth: int) -> str:
    """A worker cannot import a sibling, so a function with a scope of its own stands for it."""
    fields = ", ".join(f"{name}={name}" for name in script.borrowed(statement, code))
    result = f"_Module({fields})"
    body = _helpers(script.siblings[statement.module], result, depth=depth + 1)
    body = f"from types import SimpleNamespace as _Module\n{body}"
    function = ast.parse(f"def _sibling():\n    return {result}").body[0]
    assert isinstance(function, ast.FunctionDef)
    function.body[:0] = ast.parse(body).body
    member = f".{statement.member}" if statement.member else ""
    return f"{ast.unparse(function)}\n{statement.binds[0]} = _sibling(){member}"


def _own_names(function: ast.FunctionDef) -> list[str]:
    return [each.arg for each in ast.walk(function.args) if isinstance(each, ast.arg)]


def _is_literal(value: object) -> bool:
    try:
        return type(ast.literal_eval(repr(value))) is type(value)
    except (ValueError, SyntaxError):
        return False
