"""In check.py, hide the names that the grader's Python or NumPy may lack.

The code is rewritten, so that a name fails when it is reached and a fallback runs as it would in
the grader. `benchmarks/lacking_names.py` writes the table.
"""

import ast
import builtins
import json
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any, NoReturn

_TABLE = Path(__file__).with_name("lacking.json")


class LackingError(Exception):
    """Its message names the version, and what that version lacks."""


class _NoAttributeError(LackingError, AttributeError):
    pass


class _NoImportError(LackingError, ModuleNotFoundError):
    pass


class _NoNameError(LackingError, NameError):
    pass


class _Without:
    """In place of an object, for the one attribute that it lacks in the grader."""

    def __init__(self, message: str) -> None:
        self._message = message

    def __getattr__(self, name: str) -> NoReturn:
        raise _NoAttributeError(self._message)


def _view(value: Any, messages: tuple[tuple[str, str], ...]) -> Any:
    """`value` itself, unless it is one of the assignment_of that `messages` names."""
    if isinstance(value, ModuleType):
        assignment_of = [value.__name__]
    else:
        assignment_of = _class_names(value if isinstance(value, type) else type(value))
    for owner, message in messages:
        if owner in assignment_of:
            return _Without(message)
    return value


@cache
def _class_names(kind: type) -> list[str]:
    return [f"{each.__module__.partition('.')[0]}.{each.__name__}" for each in kind.__mro__]


def _no_import(message: str) -> NoReturn:
    raise _NoImportError(message)


def _no_name(message: str) -> NoReturn:
    raise _NoNameError(message)


BUILTINS = {"__view__": _view, "__no_import__": _no_import, "__no_name__": _no_name}


@cache
def lacking() -> dict[str, dict[str, str]]:
    """For each name, a message by its owner: a module, a class, or "" for a top-level module."""
    table: dict[str, dict[str, str]] = {}
    for version, assignment_of in json.loads(_TABLE.read_bytes()).items():
        for owner, names in assignment_of.items():
            for name in names.split():
                whole = f"{owner}.{name}".removeprefix("builtins.").removeprefix(".")
                table.setdefault(name, {})[owner] = f"{version}, which has no {whole}"
    return table


def hide_lacking_names(tree: ast.Module) -> ast.Module:
    hidden: ast.Module = _Hider(tree).visit(tree)
    return ast.fix_missing_locations(hidden)


class _Hider(ast.NodeTransformer):
    def __init__(self, tree: ast.Module) -> None:
        self._bound, self._starred = set[str](), list[str]()
        for node in ast.walk(tree):
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                self._bound.add(node.id)
            elif isinstance(node, ast.ImportFrom) and node.names[0].name == "*":
                self._starred.append(node.module or "")
            else:  # a function, a class, a parameter or an import
                self._bound.update(getattr(node, key, "") for key in ("name", "arg", "asname"))

    def visit(self, node: ast.AST) -> Any:
        # Code that asks for the version looks after itself.
        if isinstance(node, ast.If | ast.IfExp) and "version" in ast.unparse(node.test).lower():
            return node
        if isinstance(node, ast.pattern):  # where a call is not allowed
            return node
        return super().visit(node)

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.ctx, ast.Load):
            node.value = _viewed(node.value, node.attr)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        match node:
            case ast.Call(ast.Name("hasattr" | "getattr"), [owner, ast.Constant(str(name)), *_]):
                node.args[0] = _viewed(owner, name)
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        # After several `import *`, there is no telling where a name comes from.
        if node.id in self._bound or len(self._starred) > 1:
            return node
        owner = self._starred[0] if self._starred and node.id not in vars(builtins) else "builtins"
        message = lacking().get(node.id, {}).get(owner)
        return _call("__no_name__", node, ast.Constant(message)) if message else node

    def visit_Import(self, node: ast.Import) -> list[ast.stmt]:
        return _guarded(node, [alias.name for alias in node.names])

    def visit_ImportFrom(self, node: ast.ImportFrom) -> list[ast.stmt]:
        if node.level or node.module == "__future__":
            return [node]
        return _guarded(node, [f"{node.module}.{alias.name}" for alias in node.names])


def _viewed(value: ast.expr, name: str) -> ast.expr:
    if name not in lacking():
        return value
    messages: Any = tuple(lacking()[name].items())
    return _call("__view__", value, value, ast.Constant(messages))


def _guarded(node: ast.stmt, dotted_names: list[str]) -> list[ast.stmt]:
    """The import, or else a statement that fails as it would."""
    for parts in (name.split(".") for name in dotted_names):
        for position, name in enumerate(parts):
            if message := lacking().get(name, {}).get(".".join(parts[:position])):
                failure = ast.Expr(_call("__no_import__", node, ast.Constant(message)))
                return [ast.copy_location(failure, node)]
    return [node]


def _call(function: str, place: ast.AST, *args: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(function, ast.Load()), list(args), []), place)
