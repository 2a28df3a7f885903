"""Edits of whole statements: their indentation, their order, and what they assign or return."""

import ast
from collections.abc import Iterator

from gradkit.execution.worker.repair import operands
from gradkit.execution.worker.repair.code import Code, Edit, Splice, dimensions, family, is_numeric
from gradkit.execution.worker.repair.operators import MEANT, SYMBOLS

_INDENTATION = "the indentation of this line"
_PLACE = "the position of this line"
_WHEN = "when this line should run"
_ASSIGNMENT = "how this line assigns"


def edits(code: Code) -> Iterator[Edit]:
    for owner in code.nodes:
        for part in ("body", "orelse"):
            block = getattr(owner, part, None)
            if isinstance(owner, ast.stmt) and not isinstance(owner, ast.ClassDef) and block:
                block = [each for each in block if not _is_docstring(each)]
                yield from _layout(code, owner, block)
                for statement in block:
                    if statement.lineno in code.scopes:
                        yield from _one(code, statement)
    last = code.function.body[-1]
    if not isinstance(last, ast.Return):
        for name in code.scopes.get(max(code.scopes), {}):
            end = _lines(code, last)[1]
            added = Splice(end, end, f"{_indent(code, last)}return {name}\n")
            yield Edit(1.4, "what happens after this line", *_head(code, last), (added,))


def _one(code: Code, node: ast.stmt) -> Iterator[Edit]:
    if not isinstance(node, ast.FunctionDef):
        is_stub = isinstance(node, ast.Raise) and "NotImplementedError" in code.source(node)
        removal = code.replace(node, "pass", 0.5 if is_stub else 1.9, "whether this line belongs")
        yield removal._replace(end=_head(code, node)[1])
    match node:
        case ast.Assign([target], value):
            yield from _assignments(code, node, target, "", value)
            if isinstance(value, ast.Call) and code.value(value) is None:
                yield code.replace(node, code.source(value), 1, "what this call returns")
            yield from _rewritten(code, node, target, value)
        case ast.Assign([first, second], value):
            apart = "; ".join(
                f"{code.source(each)} = {code.source(value)}" for each in (first, second)
            )
            yield code.replace(node, apart, 1, "this line, which gives one object two names")
        case ast.AugAssign(target, op, value):
            yield from _assignments(code, node, target, SYMBOLS[type(op)], value)
        case ast.Expr(ast.Compare(left, [ast.Eq()], [right])):
            new = f"{code.source(left)} = {code.source(right)}"
            yield code.replace(node, new, 0.5, "this comparison, whose result is not used")
        case ast.Expr(value):
            yield from _unused_result(code, node, value)
        case ast.Return(value) if value:
            for name in code.variables(node):
                yield code.replace(value, f"{code.operand(value)}, {name}", 3, "what is returned")
                yield code.replace(value, name, 2.4, "what is returned")
            yield code.replace(node, f"yield {code.operand(value)}", 2.2, "this return")
        case ast.If(test) | ast.While(test):
            for new, cost in {f"not {code.operand(test)}": 1.7, "True": 2.1, "False": 2.1}.items():
                yield code.replace(test, new, cost, "this condition")
            yield from _other_keyword(code, node)
        case ast.For(target):
            yield from _targets(code, target)
        case ast.Break() | ast.Continue():
            other = "continue" if isinstance(node, ast.Break) else "break"
            yield code.replace(node, other, 1, "how this line leaves the loop")
    if isinstance(node, ast.Assign | ast.AugAssign | ast.Expr):
        yield from _guards(code, node)


def _assignments(
    code: Code, node: ast.stmt, target: ast.expr, symbol: str, value: ast.expr
) -> Iterator[Edit]:
    left, right = code.source(target), code.operand(value)
    if isinstance(target, ast.Name | ast.Subscript | ast.Attribute):
        others = MEANT.get(symbol, {}) | {"": 1.3} if symbol else {"+": 1.3, "-": 1.7, "*": 2.4}
        for other, cost in others.items():
            yield code.replace(node, f"{left} {other}= {right}", cost, _ASSIGNMENT)
        if symbol:
            new = f"{left} = {left} {symbol} {right}"
            yield code.replace(node, new, 1, "this assignment, which works in place", change=symbol)
        if isinstance(code.variables(node).get(left), list):
            yield code.replace(node, f"{left}.append({right})", 1.6, _ASSIGNMENT)
    if isinstance(target, ast.Subscript):
        base = code.source(target.value)
        yield code.replace(node, f"{base}.append({right})", 2, _ASSIGNMENT)
        yield code.before(node, f"{base} = {base}.copy()", 1.5, "the array that this changes")
        yield from operands.indices(code, target)
    yield from _targets(code, target)


def _rewritten(code: Code, node: ast.stmt, target: ast.expr, value: ast.expr) -> Iterator[Edit]:
    if not isinstance(target, ast.Name):
        return
    names = [each for each in code.nodes if isinstance(each, ast.Name)]
    if target.id in code.functions:
        called = [each.func for each in code.nodes if isinstance(each, ast.Call)]
        uses = [each for each in names if each.id == target.id and each not in called]
        splices = tuple(sorted(Splice(*code.span(each), "_other") for each in uses))
        yield Edit(0.8, "this name, which is also that of a function", *code.span(target), splices)
    if isinstance(code.parents[node], ast.For) and dimensions(code.value(value)):
        new = f"{target.id}[...] = {code.operand(value)}"
        yield code.replace(node, new, 1.8, _ASSIGNMENT)
    inside = [each.id for each in ast.walk(value) if isinstance(each, ast.Name)]
    lists = [name for name in dict.fromkeys(inside) if type(code.variables(node).get(name)) is list]
    if lists and isinstance(value, ast.BinOp):
        each_item = f"[{code.source(value)} for {', '.join(lists)}, in zip({', '.join(lists)})]"
        yield code.replace(value, each_item, 1.2, "this arithmetic on whole lists")


def _other_keyword(code: Code, node: ast.If | ast.While) -> Iterator[Edit]:
    start = code.span(node)[0]
    for old, new in (("if", "elif"), ("elif", "if"), ("if", "while"), ("while", "if")):
        if code.text.startswith(old, start):
            splice = Splice(start, start + len(old), new)
            yield Edit(1.3 if "el" in old + new else 2.4, "this keyword", *splice[:2], (splice,))


def _targets(code: Code, target: ast.expr) -> Iterator[Edit]:
    if isinstance(target, ast.Tuple | ast.List):
        yield from operands.items(code, target)
    for each in getattr(target, "elts", [target]):
        own = code.source(each)
        if isinstance(each, ast.Name | ast.Attribute):
            for name in [*code.variables(each), *code.undefined, f"self.{own}", "_other"]:
                if name != own:
                    cost = 1.5 if own in code.unused or name in code.undefined else 2.7
                    yield code.replace(each, name, cost, "the name that this line assigns to")


def _unused_result(code: Code, node: ast.stmt, value: ast.expr) -> Iterator[Edit]:
    what = "this line, whose result is not used"
    if isinstance(value, ast.Call) and code.source(value.func) == "print" and value.args:
        returned = ", ".join(map(code.source, value.args))
        yield code.replace(node, f"return {returned}", 1, "this print, which returns nothing")
    elif code.value(value) is not None:
        yield code.replace(node, f"return {code.operand(value)}", 1, what)
        for name, other in code.variables(node).items():
            if family(other) == family(code.value(value)):
                yield code.replace(node, f"{name} = {code.operand(value)}", 1.2, what)
    elif isinstance(value, ast.Attribute):
        yield code.replace(node, f"{code.source(value)}()", 1, what)


def _guards(code: Code, node: ast.stmt) -> Iterator[Edit]:
    """A line may have to be skipped for an empty list or, in a loop, for a zero."""
    names = [each for each in ast.walk(node) if isinstance(each, ast.Name)]
    for name in {each.id: None for each in names if family(code.value(each)) == "array"}:
        if isinstance(node, ast.Expr):
            yield code.replace(node, f"if len({name}): {code.source(node)}", 1.7, _WHEN)
    if not isinstance(code.parents[node], ast.For | ast.While):
        return
    parts = [each for each in ast.walk(node) if isinstance(each, ast.Name | ast.Subscript)]
    zeros = [each for each in parts if is_numeric(code.value(each))]
    counters = [name for name, value in code.variables(node).items() if type(value) is int]
    for text in dict.fromkeys([*map(code.source, zeros), *counters]):
        new = f"if {text} != 0: {code.source(node)}"
        yield code.replace(node, new, 2.4, _WHEN)


def _layout(code: Code, owner: ast.stmt, block: list[ast.stmt]) -> Iterator[Edit]:
    if not all(_has_own_lines(code, each) for each in block):
        return
    is_inner = not isinstance(owner, ast.FunctionDef) and _has_own_lines(code, owner)
    for at, node in enumerate(block):
        mark, rest = _head(code, node), block[at:]
        start = _lines(code, node)[0]
        if is_inner and at:
            after = _lines(code, owner)[1]
            yield Edit(1.2, _INDENTATION, *mark, _moved(code, rest, after, _indent(code, owner)))
            if len(rest) > 1:
                yield Edit(2.2, _PLACE, *mark, _moved(code, [node], after, _indent(code, owner)))
        if is_inner and len(block) > 1:
            before = _lines(code, owner)[0]
            yield Edit(1.7, _PLACE, *mark, _moved(code, [node], before, _indent(code, owner)))
        for inner in _last_blocks(block[at - 1]) if at else []:
            for count in range(1, min(len(rest), 4) + 1):
                moved = _moved(code, rest[:count], start, _indent(code, inner[-1]))
                yield Edit(1.1 + 0.1 * count, _INDENTATION, *mark, moved)
        for distance, other in enumerate(rest[1:5]):
            after = _lines(code, other)[1]
            moved = _moved(code, [node], after, _indent(code, node))
            yield Edit(2 + 0.3 * distance, _PLACE, *mark, moved)
            if distance:
                moved = _moved(code, [other], start, _indent(code, node))
                yield Edit(2 + 0.3 * distance, _PLACE, *_head(code, other), moved)
            if isinstance(other, ast.For | ast.While):
                first = other.body[0]
                moved = _moved(code, [node], _lines(code, first)[0], _indent(code, first))
                cost = 1.1 if isinstance(getattr(node, "value", None), ast.Constant) else 1.7
                yield Edit(cost, _PLACE, *mark, moved)
        if isinstance(node, ast.Assign) and isinstance(node.value, ast.Constant | ast.List):
            for loop in (each for each in rest[2:] if isinstance(each, ast.For | ast.While)):
                place = _lines(code, loop)[0]
                again = Splice(place, place, code.text[slice(*_lines(code, node))])
                yield Edit(1.7, "what this loop starts from", *_head(code, loop), (again,))


def _last_blocks(node: ast.stmt) -> Iterator[list[ast.stmt]]:
    """The blocks that end where `node` ends, which the next line may belong to."""
    while isinstance(node, ast.For | ast.While | ast.If | ast.With):
        block = getattr(node, "orelse", None) or node.body
        yield block
        node = block[-1]


def _moved(code: Code, nodes: list[ast.stmt], to: int, indent: str) -> tuple[Splice, ...]:
    start, end, old = _lines(code, nodes[0])[0], _lines(code, nodes[-1])[1], _indent(code, nodes[0])
    lines = code.text[start:end].splitlines(keepends=True)
    text = "".join(indent + line.removeprefix(old) for line in lines)
    if to in (start, end):
        return (Splice(start, end, text),)
    return tuple(sorted([Splice(start, end, ""), Splice(to, to, text)]))


def _lines(code: Code, node: ast.stmt) -> tuple[int, int]:
    return code.position(node.lineno), code.position((node.end_lineno or 0) + 1)


def _head(code: Code, node: ast.stmt) -> tuple[int, int]:
    """Its first line."""
    start, end = code.span(node)
    return start, min(end, code.position(node.lineno + 1) - 1)


def _indent(code: Code, node: ast.stmt) -> str:
    return code.lines[node.lineno - 1][: node.col_offset]


def _has_own_lines(code: Code, node: ast.stmt) -> bool:
    return not _indent(code, node).strip()


def _is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
