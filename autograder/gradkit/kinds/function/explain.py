"""Lay a failure out as text: the input, what came back, and what was expected."""

from typing import Any

import numpy as np

from gradkit.core.cases import CaseResult, Failure
from gradkit.core.compare import Leaf, close_entries, first_to_blame, label, leaves, to_array
from gradkit.core.display import WIDTH, kind_of, show
from gradkit.core.suite import REPEATED, UNCHANGED
from gradkit.core.text import indent, table, wrap
from gradkit.kinds.suite import SuiteRun

Row = tuple[str, Any]  # a name, and a value


def examples(check: str, failure: Failure, names: list[str], returns: Any) -> list[str]:
    """One failure, shown in less and less room."""
    given = list(zip(names, failure.result.case.args))
    rows = [] if check == UNCHANGED else outcome(failure, returns)
    entry = _first_wrong_entry(failure, returns) if rows else []
    large = [(name, value) for name, value in given if not _is_short(value)]
    short = ", ".join(f"{name} = {show(value)}" for name, value in given if _is_short(value))
    return [
        table([(name, described(value)) for name, value in given + rows]),
        table(_one_line_each(given + rows) + entry),
        "\n".join(
            filter(None, [indent([wrap(short)]), table(_one_line_each(large + rows) + entry)])
        ),
        table(_one_line_each(rows) + entry),
    ]


def outcome(failure: Failure, returns: Any) -> list[Row]:
    result = failure.result
    got, expected = result.reply.value, result.case.expected
    if failure.fault or failure.symptom:
        return [] if failure.fault else [("returned", got)]
    if result.check == REPEATED:
        return [("first call", expected), ("later call", got)]
    wrong = result.case.wrong_leaves(got)
    if wrong and wrong[0].path and (returns or isinstance(wrong[0].expected, np.ndarray)):
        return side_by_side(first_to_blame(wrong, returns), returns)
    return [("returned", got), ("expected", expected)]


def side_by_side(leaf: Leaf, returns: Any) -> list[Row]:
    name = label(returns, leaf.path)[0]
    return [(f"your {name}", leaf.got), (f"expected {name}", leaf.expected)]


def described(value: Any) -> str:
    """With its shape or its length."""
    text = show(value)
    if not isinstance(value, np.ndarray | list):
        return text
    flat = " ".join(text.split())
    is_short = len(flat) + len(_kind(value)) < WIDTH - 18
    return f"{_kind(value)}  {flat}" if is_short else f"{_kind(value)}\n{text}"


def checks_table(run: SuiteRun) -> str:
    names = [each.check for each in run.suite.weights if each.public]
    rows = [("fails" if name in run.failures else "passes", name) for name in names]
    return f"The public checks:\n{table(rows)}"


def errors(result: CaseResult, returns: Any) -> str:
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
    if last_wrong_layer and layer > 1:
        text += f"\nCounting from the output, layer {last_wrong_layer} is the first to disagree."
    return text


def _kind(value: Any) -> str:
    """Results travel without their Python types, so a list here may have been a tuple."""
    if isinstance(value, list):
        return f"{len(value)} item{'s' * (len(value) != 1)}"
    return kind_of(value)


def _is_short(value: Any) -> bool:
    return isinstance(value, int | float | str | None) and len(show(value)) < 20


def _one_line_each(rows: list[Row]) -> list[tuple[str, str]]:
    room = WIDTH - 4 - max([11, *(len(name) for name, _ in rows)])
    texts = [(name, " ".join(described(value).split())) for name, value in rows]
    return [
        (name, text if len(text) <= room else f"{text[: room - 4]} ...") for name, text in texts
    ]


def _first_wrong_entry(failure: Failure, returns: Any) -> list[tuple[str, str]]:
    """A value that is cut short may not show it."""
    case = failure.result.case
    wrong = [] if failure.symptom else case.wrong_leaves(failure.result.reply.value)
    pair = first_to_blame(wrong, returns).numbers() if wrong else None
    if not pair or pair[0].size < 4:
        return []
    at = np.argwhere(~close_entries(*pair, case.slack, case.tolerance))[0].tolist()
    got, expected = (show(float(each[tuple(at)])) for each in pair)
    return [(f"at {at}", f"yours is {got}, and {expected} is expected")]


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
