"""One function's text with what a run of it showed, and the record of an edit to that text."""

import ast
import re
from collections import Counter
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np

Node = ast.expr | ast.stmt | ast.keyword
UNKNOWN = object()  # the value of an expression that failed, or was never reached
_MAX_VARIABLES = 24


class Splice(NamedTuple):
    start: int
    end: int
    new: str


class Edit(NamedTuple):
    cost: float  # from 1 for a common slip, to about 4 for a far-fetched one
    what: str  # the kind of slip, in words that follow "Look at"
    start: int  # of the text to underline
    end: int
    splices: tuple[Splice, ...]  # in the order of the text
    change: Hashable = None  # the same for edits that do the same thing in other places
    others: tuple[tuple[int, int], ...] = ()  # more to underline, if it is made in several places

    def applied_to(self, text: str) -> str:
        for start, end, new in reversed(self.splices):
            text = text[:start] + new + text[end:]
        return text

    def position_before(self, position: int, is_end: bool) -> int:
        """Where a position in the edited text was before the edit."""
        for start, end, new in self.splices:
            if position < start + is_end:
                break
            if position < start + len(new):
                return end if is_end else start
            position += end - start - len(new)
        return position


@dataclass
class Code:
    text: str
    tree: ast.Module
    values: dict[ast.AST, Any] = field(default_factory=dict)  # each expression's latest
    scopes: dict[int, dict[str, Any]] = field(default_factory=dict)  # the variables on each line
    failed: Node | None = None  # what raised an exception
    functions: dict[str, int] = field(default_factory=dict)  # see `usable_functions`
    importable: dict[str, str] = field(default_factory=dict)  # each earlier question's module

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def parents(self) -> dict[ast.AST, ast.AST]:
        return {child: node for node in self.nodes for child in ast.iter_child_nodes(node)}

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.tree))

    @cached_property
    def function(self) -> ast.FunctionDef:
        return next(node for node in self.nodes if isinstance(node, ast.FunctionDef))

    @cached_property
    def reads(self) -> Counter[str]:
        names = [node for node in self.nodes if isinstance(node, ast.Name)]
        return Counter(name.id for name in names if isinstance(name.ctx, ast.Load))

    @cached_property
    def unused(self) -> set[str]:
        """The variables that nothing reads. An edit that uses one is more likely."""
        bound = {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        bound |= {node.id for node in self.nodes if isinstance(node, ast.Name)}
        return bound - self.reads.keys() - {"_"}

    @cached_property
    def assigned(self) -> set[str]:
        targets = [each for node in self.nodes for each in getattr(node, "targets", [])]
        return {each.id for each in targets if isinstance(each, ast.Name)}

    @cached_property
    def undefined(self) -> list[str]:
        """The name that was missing, if that is why the code failed."""
        return [self.failed.id] if isinstance(self.failed, ast.Name) else []

    @cached_property
    def words(self) -> list[str]:
        """The short strings in the code, and those that its docstring quotes."""
        return list(dict.fromkeys(re.findall(r"""["'](\w{1,20})["']""", self.text)))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, 0, *accumulate(len(line) + 1 for line in self.lines)]

    def position(self, line: int, column: int = 0) -> int:
        """A syntax tree counts its columns in bytes."""
        if column and not self.lines[line - 1].isascii():
            column = len(self.lines[line - 1].encode()[:column].decode())
        return self._line_starts[line] + column

    def span(self, node: Node) -> tuple[int, int]:
        start = self.position(node.lineno, node.col_offset)
        return start, self.position(node.end_lineno or 0, node.end_col_offset or 0)

    def source(self, node: Node) -> str:
        start, end = self.span(node)
        return self.text[start:end]

    def operand(self, node: Node) -> str:
        """Its text, safe to use beside any operator."""
        is_atom = isinstance(node, ast.Name | ast.Attribute | ast.Call | ast.Subscript)
        return self.source(node) if is_atom else f"({self.source(node)})"

    def value(self, node: ast.AST) -> Any:
        return self.values.get(node, UNKNOWN)

    def variables(self, node: Node) -> dict[str, Any]:
        """Those in reach of `node`, with the attributes of `self`."""
        lines = range(node.lineno, 0, -1)
        found = dict(next((self.scopes[line] for line in lines if line in self.scopes), {}))
        attributes = getattr(found.get("self"), "__dict__", {})
        found |= {f"self.{name}": value for name, value in attributes.items()}
        return dict(list(found.items())[:_MAX_VARIABLES])

    def sizes(self, node: Node) -> Iterator[tuple[str, int]]:
        """The lengths and sizes in reach of `node`, as code and as numbers."""
        for name, value in self.variables(node).items():
            if isinstance(value, list | tuple) or (isinstance(value, np.ndarray) and value.ndim):
                yield f"len({name})", len(value)
            if isinstance(value, np.ndarray) and value.ndim > 1:
                yield from ((f"{name}.shape[{at}]", value.shape[at]) for at in range(1, value.ndim))
                yield f"{name}.size", value.size

    def replace(
        self,
        node: Node,
        new: str,
        cost: float,
        what: str,
        mark: Node | None = None,
        change: Hashable = None,
    ) -> Edit:
        """Put `new` in place of `node`, and underline `mark` or else the node."""
        start, end = self.span(node)
        is_plain = not isinstance(node, ast.expr) or isinstance(node, ast.Slice)
        splice = Splice(start, end, new if is_plain or new.isidentifier() else f"({new})")
        marked = self.span(mark) if mark else (start, end)
        return Edit(cost, what, *marked, (splice,), change or (self.text[start:end], new))

    def before(self, node: Node, statement: str, cost: float, what: str) -> Edit:
        """Put `statement` before the outermost one of the function that holds `node`."""
        holder = [each for each in self.function.body if each.lineno <= node.lineno][-1]
        start, indent = self.position(holder.lineno), self.lines[holder.lineno - 1]
        added = Splice(start, start, f"{indent[: holder.col_offset]}{statement}\n")
        return Edit(cost, what, *self.span(node), (added,))

    def swap(self, first: Node, second: Node, cost: float, what: str) -> Edit:
        """`first` comes first in the text."""
        (start, middle), (other, end) = self.span(first), self.span(second)
        pair = [self.source(each) for each in (second, first)]
        if all(isinstance(each, ast.expr) for each in (first, second)):
            pair = [
                self.source(each) if isinstance(each, ast.Slice) else self.operand(each)
                for each in (second, first)
            ]
        splices = Splice(start, middle, pair[0]), Splice(other, end, pair[1])
        return Edit(cost, what, start, end, splices)


def is_whole(value: Any) -> bool:
    return isinstance(value, int | np.integer) and not isinstance(value, bool)


def is_numeric(value: Any) -> bool:
    return isinstance(value, np.ndarray | np.generic | int | float)


def dimensions(value: Any) -> int:
    return value.ndim if isinstance(value, np.ndarray) else 0


def family(value: Any) -> str:
    """Values of one family can often take each other's place."""
    if is_whole(value):
        return "whole number"
    if is_numeric(value):
        return "array" if dimensions(value) else "number"
    if isinstance(value, list | tuple | range):
        return "array"
    return "function" if callable(value) else type(value).__name__
