"""Rewrite code so that it reports its loops and calls. Only a question with rules runs it so."""

import ast
from typing import Any

# The builtins that the rewritten code calls. `Referee` provides them.
LOOP, ENTER, USE = "__loop__", "__enter_function__", "__use__"


def add_probes(tree: ast.Module) -> ast.Module:
    probed: ast.Module = _Prober().visit(tree)
    return ast.fix_missing_locations(probed)


class _Prober(ast.NodeTransformer):
    def visit_For(self, node: ast.For) -> ast.AST:
        self.generic_visit(node)
        node.iter = _after(LOOP, ["a for loop"], node.iter)
        return node

    def visit_While(self, node: ast.While) -> ast.AST:
        self.generic_visit(node)
        probe = ast.copy_location(ast.Expr(_probe(LOOP, ["a while loop"], node)), node)
        # One statement stays one, as each top-level statement is run, or skipped, alone.
        return ast.copy_location(ast.If(ast.Constant(True), [probe, node], []), node)

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.iter = _after(LOOP, ["a comprehension"], node.iter)
        return node

    def visit_FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> ast.AST:
        self.generic_visit(node)
        position = 0 if ast.get_docstring(node) is None else 1
        node.body.insert(position, ast.copy_location(ast.Expr(_probe(ENTER, [], node)), node))
        return node

    visit_AsyncFunctionDef = visit_FunctionDef

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        self.generic_visit(node)
        node.body = _after(ENTER, [], node.body)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """A routine that is handed to another, as in `partial(np.polyfit)`, is used too."""
        self.generic_visit(node)
        node.func = _used(node.func)
        node.args = [_used(arg) if _is_name(arg) else arg for arg in node.args]
        for keyword in node.keywords:
            if _is_name(keyword.value):
                keyword.value = _used(keyword.value)
        return node


def _is_name(node: ast.expr) -> bool:
    return isinstance(node, ast.Name | ast.Attribute)


def _used(value: ast.expr) -> ast.expr:
    return ast.copy_location(ast.Call(ast.Name(USE, ast.Load()), [value], []), value)


def _after(probe: str, args: list[Any], value: ast.expr) -> ast.expr:
    """`probe(*args) or value`, which is `value`, as these probes return None."""
    return ast.copy_location(ast.BoolOp(ast.Or(), [_probe(probe, args, value), value]), value)


def _probe(name: str, args: list[Any], place: ast.AST) -> ast.expr:
    call = ast.Call(ast.Name(name, ast.Load()), [ast.Constant(arg) for arg in args], [])
    return ast.copy_location(call, place)
