"""Edits of operators, signs, comparisons and brackets."""

import ast
from collections.abc import Iterator

from gradkit.execution.worker.repair.code import Code, Edit, Splice, dimensions, is_whole

SYMBOLS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.Pow: "**", ast.MatMult: "@", ast.BitXor: "^", ast.BitAnd: "&", ast.BitOr: "|"},
    **{ast.LShift: "<<", ast.RShift: ">>", ast.And: "and", ast.Or: "or"},
    **{ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="},
    **{ast.Is: "is", ast.IsNot: "is not", ast.In: "in", ast.NotIn: "not in"},
}
# What may have been meant, and the cost of supposing so.
MEANT: dict[str, dict[str, float]] = {
    "+": {"-": 1, "*": 2},
    "-": {"+": 1, "/": 2.2, "*": 2.6},
    "*": {"@": 1.2, "/": 1.4, "**": 1.8, "+": 2, "-": 2.8},
    "/": {"*": 1.4, "//": 1.4, "-": 2},
    "//": {"/": 1, "%": 2.2, "*": 2.8},
    "%": {"//": 2, "/": 2.4},
    "**": {"*": 1.8},
    "@": {"*": 1.2},
    "^": {"**": 0.5},
    "&": {"|": 1.2, "and": 1.8},
    "|": {"&": 1.2, "or": 1.8},
    "and": {"or": 1.2, "&": 1.2},
    "or": {"and": 1.2, "|": 1.2},
    "<": {"<=": 1, ">": 1.3, ">=": 1.8, "==": 2.6, "!=": 2.6},
    "<=": {"<": 1, ">=": 1.3, ">": 1.8, "==": 2.6},
    ">": {">=": 1, "<": 1.3, "<=": 1.8, "==": 2.6, "!=": 2.6},
    ">=": {">": 1, "<=": 1.3, "<": 1.8, "==": 2.6},
    "==": {"!=": 1.3, ">": 2.2, "<": 2.2, ">=": 2.4, "<=": 2.4},
    "!=": {"==": 1.3, ">": 2.2, "<": 2.2},
    "is": {"==": 1, "is not": 1.3},
    "is not": {"!=": 1, "is": 1.3},
    "in": {"not in": 1.3, "==": 2},
    "not in": {"in": 1.3},
}
_LEVELS = ("+ -", "* / // % @", "< <= > >= == != is")
_BRACKETS = "the order of operations here"


def edits(code: Code, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.BinOp(left, op, right):
            yield from _other_operators(code, node, left, SYMBOLS[type(op)], right)
            yield from _operands(code, node)
            yield from _brackets(code, node)
        case ast.Compare(left, [op, *_], [right, *_]):
            yield from _other_operators(code, node, left, SYMBOLS[type(op)], right)
            yield code.replace(node, code.source(left), 2.6, "this comparison")
        case ast.BoolOp(op, [left, right, *_]):
            yield from _other_operators(code, node, left, SYMBOLS[type(op)], right)
            for each in node.values:
                yield code.replace(node, code.source(each), 2.2, "this condition")
            if isinstance(left, ast.Compare) and isinstance(right, ast.Constant):
                both = f"{code.source(left)} or {code.operand(left.left)} == {code.source(right)}"
                yield code.replace(node, both, 1.2, "this condition")
        case ast.UnaryOp(op, inner):
            what = "this sign" if isinstance(op, ast.USub) else "this condition"
            yield code.replace(node, code.source(inner), 0.9, what)
            if isinstance(op, ast.Not):
                yield code.replace(node, f"~{code.operand(inner)}", 1.5, what)
            elif isinstance(inner, ast.BinOp):
                yield code.replace(node, "(-{}) {} {}".format(*_parts(code, inner)), 1.8, _BRACKETS)
        case ast.IfExp(test, body, orelse):
            yield code.swap(body, orelse, 1.5, "the order of these two cases")
            listed = ", ".join(map(code.source, (test, body, orelse)))
            if dimensions(code.value(test)):
                yield code.replace(node, f"np.where({listed})", 1, "this condition", test)
            for branch in (body, orelse):
                yield code.replace(node, code.source(branch), 2.4, "this condition", test)


def _other_operators(
    code: Code, node: ast.expr, left: ast.expr, symbol: str, right: ast.expr
) -> Iterator[Edit]:
    what = {ast.Compare: "this comparison", ast.BoolOp: "this condition"}.get(type(node))
    start = code.text.find(symbol, code.span(left)[1], code.span(right)[0])
    has_arrays = dimensions(code.value(left)) and dimensions(code.value(right))
    for other, cost in MEANT.get(symbol, {}).items():
        if other == "@" and not has_arrays:
            continue
        is_sign = {symbol, other} == {"+", "-"}
        words = what or ("the sign between these terms" if is_sign else "this operator")
        if start >= 0:
            splice = Splice(start, start + len(symbol), f" {other} ")
            yield Edit(cost, words, *code.span(node), (splice,), (symbol, other))
        if not any({symbol, other} <= set(level.split()) for level in _LEVELS):
            new = f"{code.operand(left)} {other} {code.operand(right)}"
            yield code.replace(node, new, cost + 0.2, words)
    if symbol in ("*", "@") and dimensions(code.value(left)) == dimensions(code.value(right)) == 1:
        outer = f"np.outer({code.source(left)}, {code.source(right)})"
        yield code.replace(node, outer, 1.8, "this product")


def _operands(code: Code, node: ast.BinOp) -> Iterator[Edit]:
    left, symbol, right = _parts(code, node)
    values = [code.value(node.left), code.value(node.right)]
    if symbol not in "+*" or isinstance(values[0], list | tuple):
        yield code.replace(node, f"{right} {symbol} {left}", 1.3, "the order of these two operands")
    if symbol in "@*" and max(map(dimensions, values)) == 2 and min(map(dimensions, values)):
        yield from products(code, node, left, right)
    what = "this term" if symbol in "+-" else "this power" if symbol == "**" else "this factor"
    yield code.replace(
        node,
        left,
        1.5,
        "this divisor" if "/" in symbol else what,
        node.right,
        change=(symbol, right),
    )
    yield code.replace(node, right, 1.7, what, node.left, change=(left, symbol))
    if symbol in ("/", "//") and all(map(is_whole, values)):
        rounded_up, parent = f"-(-{left} // {right})", code.parents[node]
        around = [parent] if isinstance(parent, ast.BinOp | ast.Call) else []
        for each in (node, *around):
            yield code.replace(each, rounded_up, 1.6, "how this division is rounded")


def products(code: Code, node: ast.expr, left: str, right: str) -> Iterator[Edit]:
    """Every matrix product of the two."""
    for first, second in ((left, right), (right, left)):
        for new in ("{} @ {}", "{}.T @ {}", "{} @ {}.T", "{}.T @ {}.T"):
            yield code.replace(node, new.format(first, second), 2.1, "this product")


def _brackets(code: Code, node: ast.BinOp) -> Iterator[Edit]:
    left, symbol, right = _parts(code, node)
    regrouped = []
    if isinstance(node.left, ast.BinOp):
        first, inner, second = _parts(code, node.left)
        regrouped.append(f"{first} {inner} ({second} {symbol} {right})")
        regrouped.append(f"({first} {symbol} {right}) {inner} {second}")
    if isinstance(node.right, ast.BinOp):
        first, inner, second = _parts(code, node.right)
        regrouped.append(f"({left} {symbol} {first}) {inner} {second}")
    if isinstance(node.left, ast.UnaryOp) and isinstance(node.left.op, ast.USub):
        regrouped.append(f"-({code.operand(node.left.operand)} {symbol} {right})")
    for side, pattern in ((node.left, "{0} {1} {2}"), (node.right, "{2} {1} {0}")):
        subject, other = subject_of(code, side), right if side is node.left else left
        if subject:  # f(a) + b may have been meant as f(a + b).
            inside = pattern.format(code.operand(subject), symbol, other)
            regrouped.append(with_subject(code, side, subject, inside))
    for new in regrouped:
        yield code.replace(node, new, 1.6, _BRACKETS)


def outer_brackets(code: Code, node: ast.expr) -> Iterator[Edit]:
    """f(a + b) may have been meant as f(a) + b, and f(g(a)) as g(f(a))."""
    subject = subject_of(code, node)
    if isinstance(subject, ast.BinOp):
        left, symbol, right = _parts(code, subject)
        on_left, on_right = (with_subject(code, node, subject, each) for each in (left, right))
        for new in ((on_left, right), (left, on_right), (on_left, on_right)):
            yield code.replace(node, f"({new[0]}) {symbol} ({new[1]})", 1.8, _BRACKETS)
    inner = subject and subject_of(code, subject)
    if subject and inner:
        moved = with_subject(code, node, subject, code.source(inner))
        new_order = with_subject(code, subject, inner, moved)
        yield code.replace(node, new_order, 2, "the order of these two steps")


def subject_of(code: Code, node: ast.expr) -> ast.expr | None:
    """What a call, a transpose or a sign works on: `a` in np.sum(a), a.sum(), a.T or -a."""
    match node:
        case ast.Call(ast.Attribute(owner)) if dimensions(code.value(owner)):
            return owner
        case ast.Call(args=[first, *_]) if not isinstance(first, ast.Starred):
            return first
        case ast.Attribute(inner, "T") | ast.UnaryOp(ast.USub(), inner):
            return inner
    return None


def with_subject(code: Code, node: ast.expr, subject: ast.expr, new: str) -> str:
    (start, end), (first, last) = code.span(node), code.span(subject)
    return f"{code.text[start:first]}({new}){code.text[last:end]}"


def _parts(code: Code, node: ast.BinOp) -> tuple[str, str, str]:
    return code.operand(node.left), SYMBOLS[type(node.op)], code.operand(node.right)
