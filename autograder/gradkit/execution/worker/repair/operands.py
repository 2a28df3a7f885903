"""Edits that put another value in a place: a variable, a number, a size or an index."""

import ast
import difflib
import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from gradkit.execution.worker.repair.code import (
    UNKNOWN,
    Code,
    Edit,
    dimensions,
    family,
    is_numeric,
    is_whole,
)

_MODULES = {"np": np, "np.linalg": np.linalg}
_BOUND = "this index or bound"


def edits(code: Code, node: ast.expr) -> Iterator[Edit]:
    match node:
        case ast.Constant(value):
            yield from _constants(code, node, value)
        case ast.Subscript():
            yield from indices(code, node)
        case ast.Slice():
            yield from _slices(code, node)
            return
        case ast.Tuple() | ast.List():
            yield from items(code, node)
        case ast.Name(name) if node is code.failed:
            yield from _undefined(code, node, name)
        case ast.ListComp() | ast.GeneratorExp():
            for test in (test for each in node.generators for test in each.ifs):
                yield code.replace(test, "True", 2.2, "this condition")
    yield from _variables(code, node)
    if is_whole(code.value(node)):
        yield from _whole_numbers(code, node)


def items(code: Code, node: ast.Tuple | ast.List) -> Iterator[Edit]:
    """Also for the names on the left of an assignment."""
    if len(node.elts) > 6:
        return
    for name in () if node.elts else code.variables(node):
        yield code.replace(node, f"[{name}]", 1.7, "what this list starts with")
    for first, second in combinations(node.elts, 2):
        yield code.swap(first, second, 1.2, "the order of these items")
    texts = [code.source(each) for each in node.elts]
    if any(isinstance(each, ast.Slice) for each in node.elts):
        return
    if len(texts) > 2:
        yield code.replace(node, ", ".join(texts[::-1]), 1.8, "the order of these items")
    brackets = "[{}]" if isinstance(node, ast.List) else "{}"
    for at, item in enumerate(node.elts):
        rest = brackets.format(", ".join(texts[:at] + texts[at + 1 :]))
        yield code.replace(node, rest, 2, "this item", item)
        if isinstance(code.value(item), list | tuple):
            flat = brackets.format(", ".join([*texts[:at], f"*{texts[at]}", *texts[at + 1 :]]))
            yield code.replace(node, flat, 2, "how these items are grouped")
    if len(texts) > 2:
        for new in ("{0}, [{1}]", "[{2}], {3}"):
            parts = texts[0], ", ".join(texts[1:]), ", ".join(texts[:-1]), texts[-1]
            yield code.replace(node, new.format(*parts), 1.8, "how these items are grouped")
    is_result = isinstance(code.parents[node], ast.Return)
    names = list(code.variables(node)) if is_result else ["_"] * isinstance(node.ctx, ast.Store)
    for name in names:
        for at in range(len(texts) + 1):
            new = ", ".join([*texts[:at], name, *texts[at:]])
            cost = 1.6 if name in code.unused or name == "_" else 3.2
            yield code.replace(node, new, cost, "the number of these items")


def _variables(code: Code, node: ast.expr) -> Iterator[Edit]:
    value, own = code.value(node), code.source(node)
    is_variable = isinstance(node, ast.Name) or own.startswith("self.")
    if value is UNKNOWN and node is not code.failed:
        return
    for name, other in code.variables(node).items():
        if name == own or family(other) == "module":
            continue
        if value is UNKNOWN:
            cost = 1.6 if is_variable else 3.1
        elif family(other) == family(value):
            cost = 1.5 if _shape(other) == _shape(value) else 1.9
            if isinstance(node, ast.Constant):
                cost += 0 if isinstance(code.parents[node], ast.Subscript) else 0.7
            elif not is_variable:
                cost += 1.2
        elif is_variable and family(value) != "module":
            cost = 2.6 if is_numeric(other) and is_numeric(value) else 3.4
        else:
            continue
        what = "this variable" if is_variable else "this value"
        if name in code.unused:
            cost -= 0.7
        elif code.reads[own] == 1:  # The code that made it would then be idle.
            cost += 0.5
        yield code.replace(node, name, cost, what)
    if isinstance(node, ast.Name):
        yield from _lookups(code, node)
    is_called = getattr(code.parents[node], "func", None) is node
    if family(value) == "function" and not is_called:
        for name in [*code.functions, "np.tanh"]:
            yield code.replace(node, name, 1.6, "the choice of this function")


def _lookups(code: Code, node: ast.Name) -> Iterator[Edit]:
    """A position may stand for the item there, and an array for some of its rows."""
    value = code.value(node)
    for name, other in code.variables(node).items():
        if is_whole(value) and family(other) == "array":
            yield code.replace(node, f"{name}[{node.id}]", 2.2, "this variable")
        elif isinstance(value, str) and isinstance(other, dict):
            yield code.replace(node, f"{name}[{node.id}]", 1.2, "this variable")
        elif dimensions(value) and dimensions(other) == 1 and other.dtype.kind in "ib":
            yield code.replace(node, f"{node.id}[{name}]", 2.1, "which rows are used here")


def _undefined(code: Code, node: ast.Name, name: str) -> Iterator[Edit]:
    known = [*code.variables(node), *code.functions, "np", "True", "False", "None", "len", "range"]
    spellings = difflib.get_close_matches(name, known, 3, 0.5)
    spellings += [each for each in known if each.lower() == name.lower()]
    spellings += [
        f"{owner}.{name}" for owner in ("np", "np.linalg") if hasattr(_MODULES[owner], name)
    ]
    spellings += [repr(name), f"self.{name}", "(np)" if name == "np" else f"__import__({name!r})"]
    if name in code.importable:
        spellings.append(f"__import__({code.importable[name]!r}).{name}")
    for new in spellings:
        yield code.replace(node, new, 1, "this name")
    for new in ("0", "[]", *(text for text, _ in code.sizes(node))):
        yield code.replace(node, new, 1.8, "this name")


def _constants(code: Code, node: ast.Constant, value: Any) -> Iterator[Edit]:
    others: dict[Any, float] = {}
    if isinstance(value, bool):
        others = {not value: 1}
    elif isinstance(value, str):
        given = [each for each in code.variables(node).values() if isinstance(each, str)]
        others = dict.fromkeys([*code.words, *given], 1.4) | {value.lower(): 1}
        others |= dict.fromkeys(difflib.get_close_matches(value, [*others], 2), 1)
    elif isinstance(value, int):
        others = {2: 2, -1: 1.8, -value: 1.8, 0: 1.6, 1: 1.6, value + 1: 1.3, value - 1: 1.3}
        others = {0.5: 2.6, 2 * value: 1.7, value // 2: 1.9} | others
    elif isinstance(value, float):
        others = {-value: 1.8, value * 2: 1.8, value / 2: 1.8, 2.0: 1.8, 1.0: 1.5, 0.0: 1.4}
        others |= {1e-300: 1.5} if 0 < value < 0.01 else {0.5: 2.2}
    elif value is None:
        others = {0: 2.2}
    for other, cost in others.items():
        if other != value:
            yield code.replace(node, repr(other), cost, _name_of(code, node))
    if is_numeric(value):
        if isinstance(value, int):
            yield code.replace(node, f"{value}.0", 2.2, "the type of this number")
        for new in ("-np.inf", "np.inf") if isinstance(code.parents[node], ast.Assign) else ():
            yield code.replace(node, new, 2, "this value")
        if math.isclose(value, math.e, rel_tol=0.02):
            yield code.replace(node, "np.e", 1, "this value")


def _name_of(code: Code, node: ast.Constant) -> str:
    parent = code.parents[node]
    if isinstance(parent, ast.UnaryOp):
        parent = code.parents[parent]
    if isinstance(parent, ast.keyword) and parent.arg in ("axis", "keepdims"):
        return "this axis" if parent.arg == "axis" else "this `keepdims`"
    if isinstance(parent, ast.Call) and code.source(parent.func).endswith("range"):
        return "this bound of the range"
    if isinstance(parent, ast.Subscript | ast.Slice):
        return "this index"
    return "this number" if type(node.value) in (int, float) else "this value"


def _whole_numbers(code: Code, node: ast.expr) -> Iterator[Edit]:
    text, parent = code.operand(node), code.parents[node]
    is_size = "len(" in text or ".shape" in text or ".size" in text
    is_bound = isinstance(parent, ast.Subscript | ast.Slice | ast.Call | ast.Compare | ast.Tuple)
    what = "this size" if is_size and not is_bound else _BOUND if is_bound else "this number"
    if not isinstance(node, ast.Constant):
        for new, cost in {"{} + 1": 1.6, "{} - 1": 1.6, "2 * {}": 2.2, "{} // 2": 2.4}.items():
            yield code.replace(node, new.format(text), cost + (not is_bound), what)
        for new in ("0", "1", "-1"):
            yield code.replace(node, new, 2.5 + (not is_bound), what)
    for size, _ in _distinct(code, node):
        yield code.replace(node, size, 1.5 if is_size else 2.9, "this size" if is_size else what)


def _distinct(code: Code, node: ast.expr) -> Iterator[tuple[str, int]]:
    """The first two ways to write each size."""
    seen = [code.value(node)]
    for text, size in code.sizes(node):
        if seen.count(size) < 2:
            seen.append(size)
            yield text, size


def indices(code: Code, node: ast.Subscript) -> Iterator[Edit]:
    base, index, what = code.operand(node.value), code.source(node.slice), "this index"
    yield code.replace(node, base, 1.8, what)
    if node is code.failed and callable(code.value(node.value)):
        yield code.replace(node, f"{base}({index})", 1, "these square brackets")
    if dimensions(code.value(node.value)) > 1:
        rows = f"np.arange(len({base}))"
        if isinstance(node.slice, ast.Tuple):
            parts = [code.source(each) for each in node.slice.elts]
            others = [*parts, f"{rows}, {parts[-1]}"]
        else:
            others = [f":, {index}", f"{rows}, {index}"]
            counters = [name for name, value in code.variables(node).items() if is_whole(value)]
            others += [f"{name}, {index}" for name in counters]
            others += [f"{index}, {name}" for name in counters]
        for other in others:
            yield code.replace(node, f"{base}[{other}]", 1.9, what)
    if isinstance(node.value, ast.Subscript):
        inner, outer = code.source(node.value.slice), code.operand(node.value.value)
        for other in (f"[{index}][{inner}]", f"[{inner}, {index}]"):
            yield code.replace(node, outer + other, 1.4, "these indices")


def _slices(code: Code, node: ast.Slice) -> Iterator[Edit]:
    parts = node.lower, node.upper, node.step
    lower, upper, step = (code.operand(each) if each else "" for each in parts)
    others = {(upper, lower, step): 1.3, (lower, step, upper): 1.8, (lower, upper, ""): 1.8}
    others |= {("", upper, step): 1.4, (lower, "", step): 1.4}
    others |= {(lower or "1", upper, step): 1.6, (lower, upper or "-1", step): 1.6}
    others |= {(lower, upper, step or "2"): 2.2, (lower, upper, step or "-1"): 2.4}
    if lower and upper:
        others[lower, f"{lower} + {upper}", step] = 1.3
    for other, cost in others.items():
        if other != (lower, upper, step):
            yield code.replace(node, ":".join(other), cost, "the bounds of this slice")


def _shape(value: Any) -> Any:
    return getattr(value, "shape", None) if is_numeric(value) else type(value)
