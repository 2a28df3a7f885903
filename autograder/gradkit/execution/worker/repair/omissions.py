"""Edits that add what may be missing: a sign, a transpose, a call, a factor or a term."""

import ast
from collections.abc import Iterator
from typing import Any

import numpy as np

from gradkit.execution.worker.repair.code import Code, Edit, dimensions, is_numeric, is_whole

_STEP = "whether a step is missing here"
_SHAPE = "the shape of this value"
_TYPE = "the type of this value"
_SCALE = "whether a factor is missing here"
_FOR_NUMBERS = {
    **{"np.abs({})": 2.6, "np.sqrt({})": 2.4, "{} ** 2": 2.4, "1 - {}": 2.4, "1 / {}": 2.8},
    **{"np.exp({})": 2.6, "np.log({})": 2.6, "np.log2({})": 2.9, "np.tanh({})": 2.8},
    **{"{} > 0": 3.3, "{} + 1": 2.9, "{} - 1": 3.1},
}
_FOR_ARRAYS = {"np.sum({})": 2, "np.mean({})": 2.3, "np.linalg.norm({})": 2.7, "np.max({})": 3.1}
_FOR_TABLES = {
    **{"np.sum({}, 0)": 2.1, "np.sum({}, -1)": 2.5, "np.sum({}, -1, keepdims=True)": 2.5},
    **{"np.mean({}, 0)": 2.7, "np.argmax({}, -1)": 2.6},
}
# What is too large or too small for floats can often be avoided in one of these ways.
_FOR_EXTREMES = {
    "exp": ["np.exp({0} - np.max({0}, -1, keepdims=True))", "np.exp(np.minimum({0}, 700))"],
    "log": ["np.log(np.maximum({0}, 1e-300))", "np.log1p({0} - 1)"],
    "log2": ["np.log2(np.maximum({0}, 1e-300))"],
}
_EXTREME = "what this does with zeros or extreme values"


def edits(code: Code, node: ast.expr) -> Iterator[Edit]:
    value, text, parent = code.value(node), code.operand(node), code.parents[node]
    is_owner = isinstance(parent, ast.Attribute) and parent.attr in ("shape", "size", "ndim")
    if isinstance(node, ast.Constant) or is_owner or isinstance(parent, ast.Expr):
        return
    # A variable's type is better mended where its value is made.
    is_made_here = isinstance(node, ast.Name) and node.id in code.assigned
    for new, cost, what in _conversions(code, node, value):
        yield code.replace(node, new.format(text), cost + 0.4 * is_made_here, what)
    if is_numeric(value) and not _is_position(code, node):
        # A missing step shows at the end of an expression, more often than inside it.
        extra = 0.3 * isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Attribute | ast.Subscript)
        extra += 0.15 * is_made_here + 0.2 * (node.lineno < code.function.body[-1].lineno)
        for new, cost, what in _steps(code, node, value):
            yield code.replace(node, new.format(text), cost + extra - 0.2, what)
        yield from _terms(code, node, extra - 0.2)
    yield from _for_extremes(code, node)


def _conversions(code: Code, node: ast.expr, value: Any) -> list[tuple[str, float, str]]:
    parent = code.parents[node]
    is_near_error = code.failed is not None and code.failed.lineno == node.lineno
    is_looped_over = getattr(parent, "iter", None) is node
    found = []
    if isinstance(value, list | tuple):
        found += [("np.array({})", 1.9, _TYPE), ("{}[::-1]", 2, "the order of these items")]
        found += [(f"{{}}[{at}]", 2, "whether an index is missing here") for at in (0, 1, -1)]
        found += [
            (f"{{}}[{part}]", 2.6, "whether an index is missing here") for part in ("1:", ":-1")
        ]
        found += [("np.sum({})", 2.5, _STEP), ("np.mean({})", 2.7, _STEP)]
    if isinstance(value, list | tuple | np.ndarray):
        counters = [name for name, each in code.variables(node).items() if type(each) is int]
        found += [(f"{{}}[{name}]", 2.7, "whether an index is missing here") for name in counters]
        found += [("__import__('copy').deepcopy({})", 1.9, "this value, which is shared")]
        found += [(new, 1.6, _TYPE) for new in ("len({})", "{}.shape")] if is_near_error else []
    if is_looped_over:
        ways = ("list({})[::-1]", "range({})", "range(len({}))", "enumerate({})")
        found += [(new, 1.6, "what this loop runs over") for new in ways]
    if callable(value) and getattr(parent, "func", None) is not node:
        found += [("{}()", 1, "this function, which is not called")]
    if isinstance(value, Iterator | range):
        found += [("list({})", 1.8, _TYPE)]
    if isinstance(value, np.ndarray) and value.dtype.kind != "f":
        found += [("{}.astype(float)", 1.9, _TYPE)]
    if is_near_error or code.failed:
        cost = 1.4 if is_near_error or isinstance(parent, ast.Assign) else 2.4
        found += [("int({})", cost, _TYPE)] if isinstance(value, float) else []
        found += [("{}.astype(int)", cost + 0.4, _TYPE)] if dimensions(value) else []
        found += [("[{}]", cost + 0.8, _TYPE)] if is_numeric(value) else []
    return found


def _steps(code: Code, node: ast.expr, value: Any) -> Iterator[tuple[str, float, str]]:
    parent = code.parents[node]
    if not isinstance(node, ast.UnaryOp) and not isinstance(parent, ast.UnaryOp):
        yield "-{}", 1.6, "the sign of this value"
    yield from ((new, 2.2, _SCALE) for new in ("2 * {}", "{} / 2"))
    yield from ((new, 2.9, _SCALE) for new in ("{} * np.log(2)", "{} / np.log(2)"))
    yield from ((new, cost, _STEP) for new, cost in _FOR_NUMBERS.items())
    local = [name for name, each in code.variables(node).items() if callable(each)]
    for name in [*local, *(name for name, count in code.functions.items() if count == 1)]:
        yield f"{name}({{}})", 1.5 if name in code.unused else 2.3, _STEP
    if not dimensions(value):
        yield "np.array([{}])", 2.4, "this value"
        return
    yield from ((new, cost, _STEP) for new, cost in _FOR_ARRAYS.items())
    yield "{}[::-1]", 2.6, "the order of these entries"
    if isinstance(parent, ast.Return):
        arrays = [name for name, each in code.variables(node).items() if dimensions(each)]
        yield from ((f"{{}}.reshape({name}.shape)", 1.5, _SHAPE) for name in arrays[:3])
    if value.ndim == 1:
        yield from ((new, 1.6, _SHAPE) for new in ("{}[:, None]", "{}[None]"))
        yield "np.diag({})", 3, "this value"
        return
    yield (
        "{}.T" if value.ndim == 2 else "{}.swapaxes(-1, -2)",
        1.1,
        "whether this array needs a transpose",
    )
    yield from ((new, cost, _STEP) for new, cost in _FOR_TABLES.items())
    yield from ((new, 2.1, "this value") for new in ("{}.ravel()", "{}[0]"))


def _terms(code: Code, node: ast.expr, extra: float) -> Iterator[Edit]:
    text, parent = code.operand(node), code.parents[node]
    if isinstance(parent, ast.BinOp) and not isinstance(parent.op, ast.Add | ast.Sub):
        extra += 0.5
    counts: dict[int, str] = {}
    for size, count in code.sizes(node):
        counts.setdefault(count, size)
    for size in counts.values():
        yield code.replace(node, f"{text} / {size}", 1.9 + extra, _SCALE)
        yield code.replace(node, f"{text} * {size}", 2.8 + extra, _SCALE)
    for name, other in code.variables(node).items():
        if not is_numeric(other) or not _broadcasts(code.value(node), other):
            continue
        cost = (1.6 if name in code.unused else 3.1) + extra
        for symbol in "*+-/":
            what = "whether a term is missing here" if symbol in "+-" else _SCALE
            yield code.replace(node, f"{text} {symbol} {name}", cost, what)
        for new in (f"np.linalg.norm({name})", f"np.sum({name}, -1, keepdims=True)"):
            if dimensions(other):
                yield code.replace(node, f"{text} / {new}", 3.5 + extra, _SCALE)
        for new in (f"(1 - {name})", f"({name} > 0)"):
            yield code.replace(node, f"{text} * {new}", 3.7 + extra, _SCALE)
    if isinstance(node, ast.Call | ast.BinOp) and dimensions(code.value(node)):
        for function in (name for name, count in code.functions.items() if count == 1):
            for name, other in code.variables(node).items():
                if dimensions(other) and other.shape == code.value(node).shape:
                    yield code.replace(node, f"{function}({name})", 3.4, "this value")


def _for_extremes(code: Code, node: ast.expr) -> Iterator[Edit]:
    if not (isinstance(node, ast.Call) and len(node.args) == 1):
        return
    name, argument = getattr(node.func, "attr", ""), node.args[0]
    for new in _FOR_EXTREMES.get(name, []):
        edited = new.format(code.operand(argument))
        yield code.replace(node, edited, 1.7, _EXTREME, change=new)
    match name, argument:
        case "log", ast.BinOp(ast.Constant(1), ast.Add(), ast.Call(args=[power])):
            yield code.replace(node, f"np.logaddexp(0, {code.source(power)})", 1.6, _EXTREME)
    inner = [each.id for each in ast.walk(argument) if isinstance(each, ast.Name)]
    arrays = [each for each in inner if dimensions(code.variables(node).get(each))]
    for array in arrays[:1] if name == "exp" else []:
        shift = f"{array} = {array} - np.max({array}, -1, keepdims=True)"
        yield code.before(node, shift, 1.9, _EXTREME)


def _is_position(code: Code, node: ast.expr) -> bool:
    """Whether it is a whole number in an index, a shape or a range."""
    parent = code.parents[node]
    while isinstance(parent, ast.BinOp) and is_whole(code.value(parent)):
        parent = code.parents[parent]
    is_arithmetic = isinstance(parent, ast.BinOp | ast.Return | ast.Assign | ast.AugAssign)
    return is_whole(code.value(node)) and not is_arithmetic


def _broadcasts(first: Any, second: Any) -> bool:
    sizes = zip(np.shape(first)[::-1], np.shape(second)[::-1])
    return all(one == other or 1 in (one, other) for one, other in sizes)
