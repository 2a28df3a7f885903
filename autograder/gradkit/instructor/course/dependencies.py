"""What each definition in solutions/ relies on, by its real imports and calls."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from gradkit.instructor.course.markers import Solution, defined


class Symbol(NamedTuple):
    """A top-level name in one module. With no name, the module itself."""

    module: str
    name: str = ""


class Dependencies:
    def __init__(self, solutions: Mapping[str, Solution]) -> None:
        self._trees = {module: solution.tree for module, solution in solutions.items()}
        self._definitions: dict[Symbol, list[ast.stmt]] = {}
        for module, tree in self._trees.items():
            for node in tree.body:
                for name in defined(node):
                    self._definitions.setdefault(Symbol(module, name), []).append(node)

    def reached_from(self, starts: Iterable[Symbol], stops: Iterable[Symbol] = ()) -> set[Symbol]:
        """`starts` and all that they use. What any other of `stops` uses is not followed."""
        reached = list(starts)
        closed = set(stops) - set(reached)
        for symbol in reached:
            if symbol not in closed:
                reached += sorted(set(self._uses(symbol)) - set(reached))
        return set(reached)

    def _uses(self, symbol: Symbol) -> Iterator[Symbol]:
        for node in self._definitions.get(symbol, []):
            inner = list(ast.walk(node))
            local = {each.arg for each in inner if isinstance(each, ast.arg)}
            if isinstance(node, ast.FunctionDef):
                local |= {name for statement in node.body for name in defined(statement)}
            for each in inner:
                if isinstance(each, ast.Name) and each.id not in local:
                    found = self._resolve(symbol.module, each.id, inner)
                elif isinstance(each, ast.Attribute) and isinstance(each.value, ast.Name):
                    owner = self._resolve(symbol.module, each.value.id, inner)
                    is_module = owner and not owner.name and each.value.id not in local
                    found = self._resolve(owner.module, each.attr) if owner and is_module else None
                else:
                    continue
                if found and found.name:
                    yield found

    def _resolve(
        self, module: str, name: str, scope: Iterable[ast.AST] = (), seen: tuple[str, ...] = ()
    ) -> Symbol | None:
        """What `name` means in `module`, inside a definition whose nodes are `scope`."""
        if Symbol(module, name) in self._definitions:
            return Symbol(module, name)
        seen = (*seen, module)
        for node in (*scope, *self._trees[module].body):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    if (alias.asname or alias.name) == name and alias.name in self._trees:
                        return Symbol(alias.name)
            elif isinstance(node, ast.ImportFrom) and node.module in self._trees.keys() - seen:
                for alias in node.names:
                    if (alias.asname or alias.name) in (name, "*"):
                        original = name if alias.name == "*" else alias.name
                        if found := self._resolve(str(node.module), original, (), seen):
                            return found
        return None
