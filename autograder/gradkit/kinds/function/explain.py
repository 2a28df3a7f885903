"""Lay a failure out as text: the input, what came back, what was expected, how to repeat it."""

from typing import Any

import numpy as np

from gradkit.core.cases import CaseResult, Failure, size
from gradkit.core.compare import Leaf, first_to_blame, label, leaves, to_array
from gradkit.core.display import imports_for, show, source
from gradkit.core.names import path_in_module
from gradkit.core.suite import REPEATED, UNCHANGED
from gradkit.core.text import table
from gradkit.kinds.suite import Suite

_MAX_PASTED = 480  # characters in a line to paste


def comparison(check: str, failure: Failure, names: list[str], returns: Any) -> list[str]:
    result = failure.result
    rows = [(name, show(arg)) for name, arg in zip(names, result.case.args)]
    if check == UNCHANGED:
        return [table(rows)]
    errors = "" if failure.fault else _errors(result, returns)
    return [table(rows + outcome(failure, returns)), errors]


def outcome(failure: Failure, returns: Any) -> list[tuple[str, str]]:
    result = failure.result
    got, expected = result.reply.value, result.case.expected
    if failure.fault or failure.symptom:
        rows = [] if failure.fault else [("returned", show(got))]
        return rows if expected is None else [*rows, ("expected", show(expected))]
    if result.check == REPEATED:
        return [("first call", show(expected)), ("later call", show(got))]
    wrong = result.case.wrong_leaves(got)
    if wrong and wrong[0].path and size(expected) > 12:
        return side_by_side(first_to_blame(wrong, returns), returns)
    return [("returned", show(got)), ("expected", show(expected))]


def side_by_side(leaf: Leaf, returns: Any) -> list[tuple[str, str]]:
    name = label(returns, leaf.path)[0]
    return [(f"your {name}", show(leaf.got)), (f"right {name}", show(leaf.expected))]


def reproduction(suite: Suite, result: CaseResult) -> str:
    case, names = result.case, suite.argument_names(result.case)
    lines = ["import numpy as np", *imports_for(case.args)]
    function = path_in_module(suite.name, suite.module)
    lines.append(f"from {suite.module} import {function}")
    functions = [arg for arg in case.args if callable(arg)]
    lines += [f"from {each.__module__} import {each.__name__}" for each in functions]
    written, prints = [], []
    for position, (name, arg) in enumerate(zip(names, case.args)):
        text = source(arg)
        if position in result.reply.changed:
            lines.append(f"{name} = {text}")
            prints.append(f"print({name})")
            text = name
        written.append(f"{name}={text}" if name in case.keywords else text)
    lines += [f"print({function}({', '.join(written)}))", *prints]
    program = "; ".join(lines)
    command = f'python -c "{program}"'
    needs_two_calls = result.check == REPEATED or result.reply.overwrote
    # A shell would read these characters between double quotes.
    if len(command) > _MAX_PASTED or needs_two_calls or set(program) & set('"$`\\!%'):
        command = f"python check.py --debug {suite.name}"
    return f"To reproduce it:\n  {command}"


def _errors(result: CaseResult, returns: Any) -> str:
    """For a result with several named parts, how far off each is."""
    parts = list(leaves(result.reply.value, result.case.expected))
    if not returns or len(parts) < 2:
        return ""
    rows, last_wrong_layer = [], 0
    for leaf in parts:
        name, layer = label(returns, leaf.path)
        is_right = result.case.accepts_leaf(leaf)
        rows.append((name, f"{_error(leaf)}  {'ok' if is_right else 'wrong'}"))
        if not is_right:
            last_wrong_layer = layer
    text = "Largest error in each part:\n" + table(rows)
    if last_wrong_layer:
        text += f"\nCounting from the output, layer {last_wrong_layer} is the first to disagree."
    return text


def _error(leaf: Leaf) -> str:
    pair = leaf.numbers()
    if pair:
        with np.errstate(all="ignore"):
            return f"{abs(pair[0] - pair[1]).max(initial=0):.1e}"
    if isinstance(leaf.expected, list):
        return "another length"
    if not isinstance(leaf.expected, np.ndarray | float | int):
        return "-"
    got = to_array(leaf.got)
    return "not numbers" if got is None else f"shape {got.shape}"
