"""Edits of calls: the routine, its axis, and its other arguments."""

import ast
import builtins
import difflib
import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np

from gradkit.execution.worker.repair.code import UNKNOWN, Code, Edit, dimensions
from gradkit.execution.worker.repair.operators import products, subject_of

# Routines that are mixed up with one another. The nearer in a group, the more likely.
_NEIGHBOURS = (
    "sum mean max prod cumsum average",
    "max min argmax maximum amax",
    "min minimum argmin amin",
    "maximum minimum logaddexp",
    "argmax argmin argsort",
    "sort argsort",
    "log log2 log10 log1p exp",
    "exp exp2 expm1",
    "sqrt square abs sign",
    "tanh tan arctanh sinh cosh sin cos",
    "zeros ones empty eye",
    "zeros zeros_like",
    "zeros_like ones_like empty_like copy",
    "floor ceil round int trunc",
    "int float",
    "any all",
    "count_nonzero len size sum",
    "var std mean",
    "dot multiply outer matmul inner",
    "add subtract multiply divide",
    "hstack vstack column_stack concatenate stack array",
    "split array_split",
    "arange linspace",
    "asarray array copy",
    "copy deepcopy",
    "transpose reshape",
    "tile repeat",
    "tril triu",
    "diag trace diagflat",
    "inv pinv",
    "solve lstsq",
    "normal uniform standard_normal random integers",
    "permutation shuffle choice permuted",
    "append extend",
    "reversed sorted list",
)
_WITH_AXIS = set(
    "sum mean max min amax amin prod var std argmax argmin any all norm cumsum average nansum "  # noqa: SIM905
    "concatenate stack sort argsort count_nonzero flip repeat reduce logsumexp".split()
)
_OPTIONS = {
    "dtype=float": "zeros_like ones_like empty_like full_like full array asarray arange",
    "dtype=int": "zeros ones empty array",
    "replace=False": "choice",
    "increasing=True": "vander",
    "ddof=1": "var std",
    "reverse=True": "sorted sort",
}
_ELSEWHERE = {"ln": "log", "length": "size", "push": "append", "avg": "mean"}  # other languages
_ROUTINE = "the choice of this function"


def edits(code: Code, node: ast.Call) -> Iterator[Edit]:
    name = getattr(node.func, "attr", None) or getattr(node.func, "id", "")
    subject = subject_of(code, node)
    yield from _other_routines(code, node, name)
    yield from _arguments(code, node, name)
    if name in _WITH_AXIS and subject:
        yield from _axes(code, node, name, subject)
    for each in dict.fromkeys([subject, *node.args[:3]]):
        if each and not isinstance(each, ast.Starred):
            cost = 1.6 if each is subject else 2.4
            change = "without", name, each is subject
            yield code.replace(node, code.source(each), cost, "this call", change=change)
    if name in ("dot", "matmul", "outer", "multiply") and subject and node.args:
        left, right = code.operand(subject), code.operand(node.args[-1])
        yield code.replace(node, f"{left} * {right}", 1.5, "this product")
        yield from products(code, node, left, right)
    if name == "reshape" and subject:
        yield code.replace(node, f"{code.operand(subject)}.T", 0.9, "this reshape")
    if name == "append" and len(node.args) == 1 and isinstance(node.func, ast.Attribute):
        new = f"{code.operand(node.func.value)}.insert(0, {code.source(node.args[0])})"
        yield code.replace(node, new, 1.8, "where this item is put")
    if name == "insert" and len(node.args) == 2 and isinstance(node.func, ast.Attribute):
        new = f"{code.operand(node.func.value)}.append({code.source(node.args[1])})"
        yield code.replace(node, new, 1.8, "where this item is put")
    if node is code.failed:
        yield from _after_an_error(code, node)


def other_attributes(code: Code, node: ast.Attribute) -> Iterator[Edit]:
    owner, base = code.value(node.value), code.operand(node.value)
    if owner is UNKNOWN:
        return
    if node is code.failed:
        spellings = difflib.get_close_matches(
            _ELSEWHERE.get(node.attr, node.attr), dir(owner), 4, 0.5
        )
        for rank, name in enumerate([*spellings, *(["T"] if dimensions(owner) else [])]):
            yield code.replace(node, f"{base}.{name}", 1 + rank / 4, "this name")
        for new in (f"np.asarray({base})", f"list({base})", "np", "np.linalg"):
            yield code.replace(
                node, f"{new}.{node.attr}", 1.5, "the type of this value", node.value
            )
    if node.attr == "T":
        yield code.replace(node, base, 1, "this transpose")
    elif node.attr in ("shape", "size", "ndim", "length", "len"):
        for new in ("len({})", "{}.size", "{}.shape", "{}.shape[1]", "{}.shape[-1]"):
            yield code.replace(node, new.format(base), 1.3, "this size")


def _other_routines(code: Code, node: ast.Call, name: str) -> Iterator[Edit]:
    func = node.func
    owner = code.value(func.value) if isinstance(func, ast.Attribute) else builtins
    prefix = f"{code.operand(func.value)}." if isinstance(func, ast.Attribute) else ""
    costs = {name: 1.0}
    for group in (each.split() for each in _NEIGHBOURS):
        for rank, other in enumerate(group if name in group else []):
            costs.setdefault(other, 0.9 + 0.3 * abs(rank - group.index(name)))
    for other, cost in costs.items():
        if other != name and hasattr(owner, other):
            yield code.replace(func, prefix + other, cost, _ROUTINE, node)
        if (owner is builtins or owner is math) and hasattr(np, other):
            yield code.replace(func, f"np.{other}", cost + 0.1, _ROUTINE, node)
    if name in ("sum", "mean", "abs", "sqrt") and node.args:
        yield code.replace(func, "np.linalg.norm", 2.2, _ROUTINE, node)
    if name == "norm":
        for other in ("np.sum", "np.abs"):
            yield code.replace(func, other, 2.2, _ROUTINE, node)
    if isinstance(func, ast.Name) and name in code.functions:
        for other, count in (code.functions | {"np.tanh": 1}).items():
            if count == code.functions[name] and other != name:
                yield code.replace(func, other, 1.6, _ROUTINE, node)
    yield from _other_randomness(code, node, name, owner)


def _other_randomness(code: Code, node: ast.Call, name: str, owner: Any) -> Iterator[Edit]:
    variables = code.variables(node).items()
    arguments = ", ".join(map(code.source, node.args))
    for rng in (key for key, value in variables if isinstance(value, np.random.Generator)):
        what = "where these random numbers come from"
        if _is_module(owner) and "random" in owner.__name__:
            yield code.replace(node.func, f"{rng}.{name}", 0.8, what, node)
        older = {"randn": "standard_normal", "rand": "random", "random": "standard_normal"}
        if name in older:
            yield code.replace(node, f"{rng}.{older[name]}(({arguments}))", 1, _ROUTINE)
        if name in ("arange", "range", "integers", "choice", "sorted", "sort") and node.args:
            for each in node.args[:2]:
                shuffled = f"{rng}.permutation({code.source(each)})"
                yield code.replace(node, shuffled, 1.7, "the order of these numbers")


def _axes(code: Code, node: ast.Call, name: str, subject: ast.expr) -> Iterator[Edit]:
    count = dimensions(code.value(subject)) or 2 * isinstance(code.value(subject), list | tuple)
    if not count:
        return
    given = {each.arg: code.source(each.value) for each in node.keywords}
    args = [code.source(each) for each in node.args]
    position = int(bool(node.args) and subject is node.args[0])
    if len(args) == position + 1 and name not in ("repeat", "norm"):
        given["axis"] = args.pop()
    axis, keeps = given.pop("axis", "None"), given.pop("keepdims", "False")
    rest = [f"{key}={value}" for key, value in given.items() if key not in ("dim", "keepdim")]
    routine = f"np.{name}" if isinstance(node.func, ast.Name) else code.source(node.func)
    axes = ["-1", *map(str, range(count - 1)), "None"]
    if count > 2:
        axes += [str(each) for n in range(2, count) for each in combinations(range(count), n)]
    for other in dict.fromkeys([axis, *axes]):
        for keep in ("False", "True"):
            options = [f"axis={other}", *([f"keepdims={keep}"] if keep == "True" else [])]
            if (other, keep) != (axis, keeps) or node is code.failed:
                what = (
                    f"the axis of this {name}"
                    if other != axis
                    else f"the `keepdims` of this {name}"
                )
                if (other, keep) == (axis, keeps) or given.keys() & {"dim", "keepdim"}:
                    what = "this call"
                cost = 1 + 0.3 * (other != axis and keep != keeps) + 0.3 * ("," in other)
                new = f"{routine}({', '.join([*args, *options, *rest])})"
                yield code.replace(node, new, cost, what, change=(other, keep))


def _arguments(code: Code, node: ast.Call, name: str) -> Iterator[Edit]:
    arguments: list[ast.expr | ast.keyword] = [*node.args, *node.keywords]
    texts, routine = [code.source(each) for each in arguments], code.operand(node.func)
    for first, second in combinations(node.args, 2):
        yield code.swap(first, second, 1.4, "the order of these arguments")
    for position, argument in enumerate(arguments):
        if len(arguments) > 1 or isinstance(argument, ast.keyword):
            new = f"{routine}({', '.join(texts[:position] + texts[position + 1 :])})"
            yield code.replace(node, new, 1.6, "this argument", argument, ("drop", texts[position]))
    for option, routines in _OPTIONS.items():
        if name in routines.split():
            new = f"{routine}({', '.join([*texts, option])})"
            yield code.replace(node, new, 1.6, "the options of this call")
    if name in ("range", "arange") and not node.keywords:
        extra = [f"1, {texts[0]}"] if len(texts) == 1 else []
        extra += [f"{texts[0]}, {texts[1]}, -1"] if len(texts) == 2 else []
        if 0 < len(texts) < 3:
            bounds = ", ".join(["0", *texts][-2:])
            extra += [f"{bounds}, {step}" for step in ["2", *_whole_numbers(code, node)]]
        for new in extra:
            yield code.replace(node, f"{routine}({new})", 2, "the start and step of this range")
    if name in ("normal", "uniform") and node.args:
        new = f"{routine}({', '.join(['0', *texts])})"
        yield code.replace(node, new, 1.8, "the arguments of this call")


def _after_an_error(code: Code, node: ast.Call) -> Iterator[Edit]:
    """These would be wasted on a call that works."""
    routine, what = code.operand(node.func), "the arguments of this call"
    args, keywords = ([code.source(each) for each in part] for part in (node.args, node.keywords))
    if not callable(code.value(node.func)):
        listed = ", ".join(args)
        for new in (routine, f"{routine}[{listed}]", f"{routine} * ({listed})"):
            yield code.replace(node, new, 1, "these brackets, which make a call")
        return
    lists = [[*args[:at], f"({', '.join(args[at:])},)"] for at in range(len(args) - 1)]
    lists += [[*args[:at], f"*{args[at]}", *args[at + 1 :]] for at in range(len(args))]
    lists += [[*args[:-1], f"size={args[-1]}"], [*args[:-1], f"axis={args[-1]}"]] if args else []
    for each in lists:
        yield code.replace(node, f"{routine}({', '.join(each + keywords)})", 1.1, what)
    for extra in [*args, *code.variables(node), *map(repr, code.words), "0", "1"]:
        for at in range(len(args) + 1):
            new = f"{routine}({', '.join([*args[:at], extra, *args[at:], *keywords])})"
            yield code.replace(node, new, 1.4 if extra in code.unused else 2.1, what)


def _whole_numbers(code: Code, node: ast.expr) -> list[str]:
    return [name for name, value in code.variables(node).items() if type(value) is int]


def _is_module(value: Any) -> bool:
    return type(value) is type(np)
