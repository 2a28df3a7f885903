"""Find the student's own code for one question, and swap edited text in for it."""

import inspect
import re
import sys
import tokenize
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import CodeType, FunctionType
from typing import Any

from gradkit.core.source import to_text
from gradkit.execution.worker.loader import Loader

MAX_CHARACTERS = 12_000  # of all the code that is edited for one question
FILE = "<edited>"
_DEF = re.compile(r"\s*def\s")


@dataclass(frozen=True)
class Definition:
    """A function or method, without its decorators."""

    function: FunctionType
    module: str
    line: int
    header: str  # the class line that lets a method compile, or ""
    text: str  # with that header

    @property
    def first_line(self) -> int:
        """The line of the module that the text's first line stands for."""
        return self.line - self.header.count("\n")

    def install(self, code: CodeType) -> None:
        """Change the function itself, so that every name for it gets the new code."""
        for _ in range(2 if self.header else 1):  # From the module to the class to the method.
            code = [each for each in code.co_consts if isinstance(each, CodeType)][-1]
        self.function.__code__ = code

    def put_into(self, module: str, text: str) -> str:
        """The module's text, with `text` in place of this definition."""
        lines = module.split("\n")
        length = self.text.removeprefix(self.header).count("\n")
        lines[self.line - 1 : self.line - 1 + length] = [text.removeprefix(self.header)[:-1]]
        return "\n".join(lines)


def own_definitions(
    loader: Loader, question: str, sources: Mapping[str, bytes]
) -> list[Definition]:
    """The question's function, and the helpers that it names. Other questions are left out."""
    own = _plain(loader.function(question))
    if not _is_students(own, loader):
        return []
    others = [function for name, function in _questions(loader) if name != question]
    helpers: dict[str, list[FunctionType]] = {}
    for name, value in _members(loader):
        if _is_students(value, loader) and value not in others:
            helpers.setdefault(name, []).append(value)
    functions = [own]
    for function in functions:
        for name in _names(function.__code__):
            functions += [each for each in helpers.pop(name, []) if each not in functions]
    found, room = [], MAX_CHARACTERS
    for function in dict.fromkeys(functions):
        definition = _definition(function, loader, sources)
        if definition and len(definition.text) <= room:
            found.append(definition)
            room -= len(definition.text)
    return found


def usable_functions(loader: Loader, question: str, scope: dict[str, Any]) -> dict[str, int]:
    """The student's functions in `scope` that an edit may call, each with its number of arguments.

    A later question may hold this one's answer, so it is not among them.
    """
    order = list(loader.module_of)
    later = order[order.index(question) :]
    barred = [function for name, function in _questions(loader) if name in later]
    functions = {name: _plain(value) for name, value in scope.items()}
    return {
        name: function.__code__.co_argcount - len(function.__defaults__ or ())
        for name, function in functions.items()
        if _is_students(function, loader) and function not in barred
    }


def _questions(loader: Loader) -> Iterator[tuple[str, Any]]:
    for name, module in loader.module_of.items():
        if module in sys.modules:
            try:
                yield name, _plain(loader.function(name))
            except AttributeError:  # Its class is missing.
                continue


def _members(loader: Loader) -> Iterator[tuple[str, Any]]:
    """What the student's modules hold, with what their classes and dicts hold."""
    for module in loader.loaded_modules():
        for name, value in vars(module).items():
            yield name, _plain(value)
            if inspect.isclass(value):
                yield from ((key, _plain(member)) for key, member in vars(value).items())
            elif type(value) is dict and name != "__builtins__":
                yield from ((name, _plain(item)) for item in value.values())


def _plain(value: Any) -> Any:
    if isinstance(value, property | staticmethod | classmethod) or inspect.ismethod(value):
        value = value.fget if isinstance(value, property) else value.__func__
    return inspect.unwrap(value) if inspect.isfunction(value) else value


def _is_students(value: Any, loader: Loader) -> bool:
    return inspect.isfunction(value) and value.__globals__.get("__loader__") is loader


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)


def _definition(
    function: FunctionType, loader: Loader, sources: Mapping[str, bytes]
) -> Definition | None:
    code, module = function.__code__, loader.path_of(function.__globals__)
    if code.co_name == "<lambda>" or set(code.co_freevars) - {"__class__"}:
        return None
    lines = [f"{line}\n" for line in to_text(sources.get(module, b"")).split("\n")]
    starts = range(code.co_firstlineno - 1, len(lines))
    start = next((at for at in starts if _DEF.match(lines[at])), len(lines))
    try:
        block = inspect.getblock(lines[start:])
    except (SyntaxError, tokenize.TokenError):
        return None
    if not block:
        return None
    owner = function.__qualname__.split(".")[-2:][0]
    header = f"class {owner if owner.isidentifier() else '_'}:\n" if block[0][0].isspace() else ""
    return Definition(function, module, start + 1, header, header + "".join(block))
