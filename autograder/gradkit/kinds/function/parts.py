"""Which parts of a result are right, and whether a result shows any attempt at all."""

import re
from typing import Any

from gradkit.core.cases import CaseResult
from gradkit.core.compare import Leaf, agrees, label, leaves
from gradkit.core.suite import REPEATED, UNCHANGED
from gradkit.core.values import iter_leaves
from gradkit.kinds.function.differencing import flatten
from gradkit.kinds.suite import SuiteRun


def right_parts(runs: list[SuiteRun], returns: Any) -> dict[str, float]:
    """For each part that passes the first check, the share of all the points that it earns.

    A part is marked as a question of its own would be. All the layers' `dW` are one part.
    """
    weights = runs[0].suite.weights
    results = [each for run in runs for each in run.results if each.check != REPEATED]
    first = [each for each in results if each.check == weights[0].check]
    expected = [each.case.expected for each in first]
    names = {_part(returns, leaf) for value in expected for leaf in leaves(value, value)}
    lengths = {len(value) if isinstance(value, dict | list) else 0 for value in expected}
    if len(names) < 2 or (not returns and len(lengths) > 1):
        return {}  # It is one value, or one list of any length, such as a number for each row.
    failed = {check for run in runs for check in run.failures}
    tested = {each.check for each in results}
    shares = {}
    for name in sorted(names):
        wrong = {each.check for each in results if not _is_right(each, name, returns)}
        wrong |= failed - {each.check for each in results if not each.right}  # such as for speed
        if weights[0].check not in wrong and not is_trivial(first, name, returns):
            counted = tested | {UNCHANGED, REPEATED}
            earned = sum(w.weight for w in weights if w.check in counted - wrong)
            shares[name] = earned / sum(w.weight for w in weights) / len(names)
    return shares


def is_trivial(results: list[CaseResult], part: str = "", returns: Any = None) -> bool:
    """Whether the results, or one part of them, are a constant or repeat an argument."""
    if any(each.reply.fault for each in results):
        return False
    values = [
        [leaf.got for leaf in _leaves(each, part, returns)] if part else [each.reply.value]
        for each in results
    ]
    texts = {leaf for _, leaf in iter_leaves(values) if isinstance(leaf, str)}
    is_constant = len({*flatten(values).round(9).tolist(), *texts}) < 2
    return is_constant or all(
        any(agrees(value, given) for given in _given(each))
        for each, own in zip(results, values)
        for value in own
    )


def _given(result: CaseResult) -> list[Any]:
    return [*result.case.args, *(leaf for _, leaf in iter_leaves(result.case.args))]


def _part(returns: Any, leaf: Leaf) -> str:
    name, layer = label(returns, leaf.path)
    if layer:
        return name.replace(str(layer), "")
    return re.sub(r"\[.*", "", name) if returns else label(None, leaf.path[:1])[0]


def _leaves(result: CaseResult, part: str, returns: Any) -> list[Leaf]:
    found = leaves(result.reply.value, result.case.expected)
    return [leaf for leaf in found if _part(returns, leaf) == part]


def _is_right(result: CaseResult, part: str, returns: Any) -> bool:
    if result.right or result.reply.fault or result.case.expected is None:
        return result.right
    own = _leaves(result, part, returns)
    return bool(own) and all(map(result.case.accepts_leaf, own))
