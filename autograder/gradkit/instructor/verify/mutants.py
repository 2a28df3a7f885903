"""Small automatic changes to a reference function: operators, constants, axes, dropped lines."""

import ast
import copy
import textwrap
from collections.abc import Iterator
from typing import Any, NamedTuple

from gradkit.instructor.course.markers import Solution, lines_of

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.MatMult: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}
_PAIRS = "sum mean, max min, log log2, maximum minimum, zeros ones, argmax argmin, sqrt square"
_RELATIVES = {a: b for pair in _PAIRS.split(",") for a, b in (pair.split(), pair.split()[::-1])}


class Mutant(NamedTuple):
    line: str  # the changed line, by which `equivalent.toml` knows it
    module: str  # the whole module's text


def mutants(solution: Solution, name: str) -> list[Mutant]:
    """Of a function, or of `Class.method`."""
    function = copy.copy(solution.definitions[name][0])
    assert isinstance(function, ast.FunctionDef)
    place, lines = lines_of(function), solution.text.split("\n")
    indent = lines[function.lineno - 1][: function.col_offset]
    function.body = function.body[bool(ast.get_docstring(function)) :]
    original = ast.unparse(function).splitlines()
    written = {number for block in solution.blocks for number in block.lines}  # by students
    found = {}
    for body in _changed(function.body, written):
        function.body = body
        source = ast.unparse(ast.fix_missing_locations(function))
        module = [*lines[: place[0] - 1], textwrap.indent(source, indent), *lines[place[-1] :]]
        for before, after in zip(original, source.splitlines()):
            if before != after:
                line = f"without {before.strip()}" if after.strip() == "pass" else after.strip()
                found[source] = Mutant(line, "\n".join(module))
                break
    return list(found.values())


def _changed(value: Any, lines: set[int], is_written: bool = False) -> Iterator[Any]:
    """Copies of a node, or of a list of nodes, each with one change on one of `lines`."""
    if isinstance(value, list):
        for position, item in enumerate(value):
            for other in _changed(item, lines, is_written):
                yield [*value[:position], other, *value[position + 1 :]]
    elif isinstance(value, ast.AST):
        if isinstance(value, ast.stmt):
            is_written = value.lineno in lines
        if is_written:
            yield from _replacements(value)
        for name, child in ast.iter_fields(value):
            for other in _changed(child, lines, is_written):
                yield _with(value, **{name: other})


def _replacements(node: ast.AST) -> Iterator[ast.AST]:
    yield from (operator() for operator in _OPERATORS.get(type(node), []))
    match node:
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield ast.Constant(value + 1)
            yield ast.Constant(value - 1)
        case ast.UnaryOp(operand=inner) | ast.Attribute(attr="T", value=inner):
            yield inner
        case ast.Attribute(attr=name) if name in _RELATIVES:
            yield _with(node, attr=_RELATIVES[name])
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.Call(args=[first, second, *rest]):
            yield _with(node, args=[second, first, *rest])
        case ast.stmt():
            yield ast.Pass()


def _with(node: ast.AST, **fields: Any) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed
