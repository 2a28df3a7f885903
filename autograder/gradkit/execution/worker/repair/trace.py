"""Watch one call: the value of each expression, the variables on each line, and what fails."""

import ast
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import CodeType, FrameType
from typing import Any

import numpy as np

from gradkit.core.inspection import LEFT_OUT, Value, Variable
from gradkit.core.values import ValuePath, children, iter_leaves
from gradkit.execution.worker.loader import Loader
from gradkit.execution.worker.repair.code import UNKNOWN, Code, Node, is_numeric
from gradkit.execution.worker.repair.definitions import FILE, Definition
from gradkit.execution.worker.repair.summary import summary

_BEGIN, _END = "__begin_expression__", "__end_expression__"
_MAX_VARIABLES = 60  # changes that are recorded
_MAX_RECORDED_STEPS = 1500
_MAX_PASSES = 2  # of a loop, for which they are recorded


class OutOfStepsError(BaseException):
    """The code has run more lines than it may. Unlike a clock, this count repeats."""


class Steps:
    """Counts the lines of student code that run."""

    def __init__(self, loader: Loader) -> None:
        self.count, self._limit, self._loader = 0, 0, loader

    @contextmanager
    def counting(self, limit: int) -> Iterator[None]:
        self.count, self._limit, before = 0, limit, sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(before)

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Callable[..., Any] | None:
        is_students = frame.f_globals.get("__loader__") is self._loader
        return self._on_event(frame, event, arg) if is_students else None

    def _on_event(self, frame: FrameType, event: str, arg: Any) -> Callable[..., Any]:
        self.count += 1
        if self.count > self._limit:
            raise OutOfStepsError
        return self._on_event


class Trace(Steps):
    def __init__(
        self, loader: Loader, definitions: list[Definition], texts: list[str], record: bool
    ) -> None:
        """Install a version of each definition that reports here. `record` its variables too."""
        super().__init__(loader)
        self.codes = [Code(text, ast.parse(text)) for text in texts]
        self.variables: list[Variable] = []
        self.not_finite: tuple[int, Node] | None = None  # where NaN or infinity first arose
        self._definitions, self._is_recording = definitions, record
        self._returned: Any = None
        self._nodes: list[tuple[int, ast.expr]] = []
        self._under_way: list[int] = []
        self._raised: tuple[BaseException, int, int, list[int]] | None = None
        self._known: list[dict[str, Any]] = [{} for _ in texts]
        self._frames: dict[FrameType, tuple[int, dict[str, Value]]] = {}
        self._passes: Counter[tuple[int, int]] = Counter()
        for position, definition in enumerate(definitions):
            definition.function.__globals__["__builtins__"] |= {
                _BEGIN: self._begin,
                _END: self._end,
            }
            definition.install(self._reporting(position))

    def failure(self) -> tuple[int, Node] | None:
        """The innermost of the student's expressions, or else statements, that last raised."""
        if not self._raised:
            return None
        _, position, line, under_way = self._raised
        code = self.codes[position]
        nodes: list[Node] = [
            *_statements(code),
            *(self._nodes[n][1] for n in under_way[-1:] if self._nodes[n][0] == position),
        ]
        around = [node for node in nodes if node.lineno <= line <= (node.end_lineno or 0)]
        return (position, around[-1]) if around else None

    def source_of(self, path: ValuePath) -> tuple[int, Node] | None:
        """The last statement that stores one part of the result, or else what computes it."""
        code, value = self.codes[0], self._returned
        for key in path:
            value = dict(children(value) or ()).get(key)
        if not is_numeric(value) and not isinstance(value, list):
            return None
        holders = {code.source(node) for node in self._holding(value) if isinstance(node, ast.Name)}
        for node in sorted(_statements(code), key=lambda each: -each.lineno):
            stored = re.match(r"(\w+)(\.append|\[.*\] *.?=| *.?=)", code.source(node))
            if stored and stored[1] in holders and node.lineno in code.scopes:
                return 0, node
        computing = [node for node in self._holding(value) if not isinstance(node, ast.Name)]
        return (0, computing[0]) if computing else None

    def _holding(self, value: Any) -> list[ast.expr]:
        values = self.codes[0].values.items()
        return [node for node, each in values if each is value and isinstance(node, ast.expr)]

    def _reporting(self, position: int) -> CodeType:
        code = self.codes[position]
        copy = ast.parse(code.text)
        numbers = {}
        for original, node in zip(code.nodes, ast.walk(copy)):
            if isinstance(original, ast.expr):
                numbers[node] = len(self._nodes)
                self._nodes.append((position, original))
        tree = ast.fix_missing_locations(_Reporter(numbers).visit(copy))
        compiled: CodeType = compile(tree, f"{FILE}{position}", "exec", dont_inherit=True)
        return compiled

    def _begin(self, number: int) -> int:
        position, node = self._nodes[number]
        self.codes[position].values[node] = UNKNOWN
        self._under_way.append(number)
        return number

    def _end(self, number: int, value: Any) -> Any:
        position, node = self._nodes[number]
        self.codes[position].values[node] = value
        while self._under_way and self._under_way.pop() != number:
            pass
        is_computed = isinstance(node, ast.BinOp | ast.Call) and is_numeric(value)
        if is_computed and not self.not_finite and not _is_finite(value):
            self.not_finite = position, node
        return value

    def _on_event(self, frame: FrameType, event: str, arg: Any) -> Callable[..., Any]:
        super()._on_event(frame, event, arg)
        file = frame.f_code.co_filename
        if file.startswith(FILE) and event != "call":
            position, line = int(file.removeprefix(FILE)), frame.f_lineno or 0
            variables = {k: v for k, v in frame.f_locals.items() if k.isidentifier()}
            self._known[position] |= variables
            self.codes[position].scopes.setdefault(line, {}).update(self._known[position])
            if event == "return":
                self._returned = arg
            if event == "exception" and not (self._raised and self._raised[0] is arg[1]):
                self._raised = arg[1], position, line, self._under_way[:]
            has_room = len(self.variables) < _MAX_VARIABLES and self.count < _MAX_RECORDED_STEPS
            if has_room and self._is_recording and not frame.f_code.co_name.startswith("<"):
                has_raised = self._raised is not None and arg is None
                is_return = event == "return" and not has_raised
                self._record(frame, position, variables | ({"return": arg} if is_return else {}))
        return self._on_event

    def _record(self, frame: FrameType, position: int, variables: dict[str, Any]) -> None:
        """Note what the line that has just run in `frame` changed."""
        line, before = self._frames.get(frame, (0, {}))
        attributes = getattr(variables.get("self"), "__dict__", {})
        variables |= {f"self.{name}": value for name, value in attributes.items()}
        now = {name: summary(value) for name, value in variables.items() if name != "self"}
        self._frames[frame] = frame.f_lineno or 0, now
        changed = [name for name in now if now[name] != before.get(name)]
        if not (line and changed):
            return
        self._passes[position, line] += 1
        if self._passes[position, line] <= _MAX_PASSES:
            definition = self._definitions[position]
            place = definition.module, definition.first_line + line - 1
            self.variables += [Variable(*place, name, now[name]) for name in changed]
        elif self.variables[-1] != LEFT_OUT:
            self.variables.append(LEFT_OUT)


class _Reporter(ast.NodeTransformer):
    """Turns each expression `e` into `end(begin(its number), e)`."""

    def __init__(self, numbers: dict[ast.AST, int]) -> None:
        self._numbers = numbers

    def visit(self, node: ast.AST) -> Any:
        if isinstance(node, ast.pattern | ast.arguments | ast.JoinedStr):
            return node
        self.generic_visit(node)
        is_read = isinstance(getattr(node, "ctx", ast.Load()), ast.Load)
        if not isinstance(node, ast.expr) or isinstance(node, ast.Starred) or not is_read:
            return node
        begin = ast.Call(ast.Name(_BEGIN, ast.Load()), [ast.Constant(self._numbers[node])], [])
        return ast.copy_location(ast.Call(ast.Name(_END, ast.Load()), [begin, node], []), node)


def _statements(code: Code) -> list[ast.stmt]:
    return [node for node in code.nodes if isinstance(node, ast.stmt)]


def _is_finite(value: Any) -> bool:
    floats = (np.asarray(leaf) for _, leaf in iter_leaves(value))
    return all(np.isfinite(each).all() for each in floats if each.dtype.kind == "f")
