"""Known mistakes and unusual right answers: other bodies for the reference's functions.

Their files are read, not imported. Each function is spliced into the reference module, and then
runs in a worker like any submission.
"""

import ast
import itertools
from collections.abc import Callable, Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from gradkit.core.errors import UserError
from gradkit.instructor.course.markers import defined, mentions

F = TypeVar("F")


def mistake(*questions: str, **options: list[Any]) -> Callable[[F], F]:
    """Mark a wrong version of each of `questions`. Its docstring is the hint.

    Each of `options` lists the values to try for a keyword-only parameter.
    """
    return lambda function: function


def unusual(*questions: str, **options: list[Any]) -> Callable[[F], F]:
    """Mark a version of each of `questions` that must get full marks."""
    return lambda function: function


def right(*args: Any) -> Any:
    """Within a variant, the reference version of the function that it replaces."""
    raise RuntimeError("variants are spliced into the reference, not imported")


@dataclass(frozen=True)
class Variant:
    id: str
    question: str
    hint: str
    function: ast.FunctionDef
    options: dict[str, list[Any]]
    shared: list[ast.stmt]  # the imports and helpers of its file

    def sources(self) -> list[str]:
        """Text to append to the reference module: one for each combination of options."""
        combinations = itertools.product(*self.options.values())
        return [self._source(dict(zip(self.options, values))) for values in combinations]

    def _source(self, options: dict[str, Any]) -> str:
        function = ast.parse(ast.unparse(self.function)).body[0]
        assert isinstance(function, ast.FunctionDef)
        function.name, function.decorator_list = self.question, function.decorator_list[1:]
        for position, parameter in enumerate(function.args.kwonlyargs):
            if parameter.arg in options:
                function.args.kw_defaults[position] = ast.Constant(options[parameter.arg])
        # Imports go inside, where they cannot form a cycle with the module that this joins.
        function.body[: bool(self.hint)] = [
            *ast.parse(f"right = _right_{self.question}").body,
            *self._needed(function),
        ]
        return f"\n\n_right_{self.question} = {self.question}\n\n\n{ast.unparse(function)}\n"

    def _needed(self, function: ast.FunctionDef) -> list[ast.stmt]:
        wanted, needed = mentions(function), list[ast.stmt]()
        for node in reversed(self.shared):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [n for n in node.names if (n.asname or n.name.partition(".")[0]) in wanted]
                if names and getattr(node, "module", "") != "gradkit.authoring":
                    needed.append(type(node)(**{**vars(node), "names": names}))
            elif wanted.intersection(defined(node)):
                needed.append(node)
                wanted |= mentions(node)
        return needed[::-1]


def read_variants(path: Path, marker: str, questions: Container[str]) -> list[Variant]:
    if not path.exists():
        return []
    variants, shared = [], list[ast.stmt]()
    for node in ast.parse(path.read_bytes(), str(path)).body:
        match node:
            case ast.FunctionDef(decorator_list=[ast.Call(func=ast.Name(id=name)) as call, *_]) if (
                name == marker
            ):
                hint = " ".join((ast.get_docstring(node) or "").split())
                where = f"{path}, line {call.lineno}"
                if marker == "mistake" and not hint:
                    raise UserError(f"{where}: A mistake needs a docstring, which is its hint.")
                try:
                    targets = [ast.literal_eval(arg) for arg in call.args]
                    options = {str(k.arg): list(ast.literal_eval(k.value)) for k in call.keywords}
                except (ValueError, TypeError):
                    raise UserError(f"{where}: Write the names and lists out in full.") from None
                for question in targets:
                    if question not in questions:
                        raise UserError(f"{where}: {question!r} is no question of this course.")
                    words = f"{question}_{node.name.removeprefix(question + '_')}"
                    identity = words.replace("_", "-")
                    variants.append(Variant(identity, question, hint, node, options, shared))
            case _:
                shared.append(node)
    return variants
