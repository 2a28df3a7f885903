"""All the edits that are worth trying on one function, the most natural first."""

import ast
from collections.abc import Hashable, Iterator
from itertools import pairwise

from gradkit.execution.worker.repair import calls, omissions, operands, operators, statements
from gradkit.execution.worker.repair.code import Code, Edit


def propose(code: Code) -> list[Edit]:
    if not code.scopes:  # It never ran.
        return []
    found = [*statements.edits(code)]
    for node in code.nodes:
        if isinstance(node, ast.expr) and _is_editable(code, node):
            found += _of_expression(code, node)
    found += _everywhere(found)
    if code.failed:  # The slip is more often on the line that fails than before it.
        start, end = code.position(code.failed.lineno), code.span(code.failed)[1]
        found = [
            edit
            if start <= edit.end and edit.start <= end
            else edit._replace(cost=edit.cost + 0.25)
            for edit in found
        ]
    return found


def _is_editable(code: Code, node: ast.expr) -> bool:
    """Whether it ran, and is no docstring."""
    parent = code.parents[node]
    return node in code.values and not (isinstance(parent, ast.Expr) and type(node) is ast.Constant)


def _of_expression(code: Code, node: ast.expr) -> Iterator[Edit]:
    yield from operators.edits(code, node)
    yield from operators.outer_brackets(code, node)
    yield from operands.edits(code, node)
    yield from omissions.edits(code, node)
    if isinstance(node, ast.Call):
        yield from calls.edits(code, node)
    elif isinstance(node, ast.Attribute):
        yield from calls.other_attributes(code, node)


def _everywhere(edits: list[Edit]) -> Iterator[Edit]:
    """One slip may have been made in several places."""
    alike: dict[Hashable, list[Edit]] = {}
    for edit in edits:
        if edit.change and edit.cost < 2.5:
            alike.setdefault((edit.what, edit.change), []).append(edit)
    for group in alike.values():
        if len(group) > 1:
            splices = sorted({splice for edit in group for splice in edit.splices})
            if all(first.end <= second.start for first, second in pairwise(splices)):
                first = min(group, key=lambda edit: edit.start)
                cost = max(edit.cost for edit in group) + 0.45
                yield first._replace(cost=cost, splices=tuple(splices), others=_spans(group, first))


def _spans(group: list[Edit], first: Edit) -> tuple[tuple[int, int], ...]:
    return tuple(sorted({(edit.start, edit.end) for edit in group} - {(first.start, first.end)}))
