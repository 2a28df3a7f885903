"""What each definition in solutions/ relies on, by its real imports and calls."""

import ast
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from gradkit.instructor.course.markers import Solution


class Symbol(NamedTuple):
    """A top-level name or a "Class.member" in one module. With no name, the module itself."""

    module: str
    name: str = ""

    @property
    def owner(self) -> "Symbol":
        """The class of a member. Anything else is its own owner."""
        return Symbol(self.module, self.name.partition(".")[0])


class Dependencies:
    def __init__(self, solutions: Mapping[str, Solution]) -> None:
        self._trees = {module: solution.tree for module, solution in solutions.items()}
        self._definitions = {
            Symbol(module, name): nodes
            for module, solution in solutions.items()
            for name, nodes in solution.definitions.items()
        }
        self._members: dict[Symbol, dict[str, Symbol]] = {}
        for symbol in self._definitions:
            if symbol != symbol.owner:
                self._members.setdefault(symbol.owner, {})[symbol.name.partition(".")[2]] = symbol

    def reached_from(self, starts: Iterable[Symbol], stops: Iterable[Symbol] = ()) -> set[Symbol]:
        """`starts` and all that they use. What any other of `stops` uses is not followed."""
        reached = list(starts)
        stops = set(stops)
        closed = stops - set(reached)
        for symbol in reached:
            if symbol not in closed:
                used = self._uses(symbol) | (self._special_methods(symbol) - stops)
                reached += sorted(used - set(reached))
        return set(reached)

    def _special_methods(self, symbol: Symbol) -> set[Symbol]:
        """Operators call these without naming them, so they may or may not be used."""
        members = self._members.get(symbol, {})
        return {member for name, member in members.items() if name.endswith("__")}

    def _uses(self, symbol: Symbol) -> set[Symbol]:
        nodes = self._code(symbol)
        used = {symbol.owner, *self._named(symbol.module, nodes)}
        inner = [each for node in nodes for each in ast.walk(node)]
        attributes = {each.attr for each in inner if isinstance(each, ast.Attribute)}
        if symbol in self._members:
            attributes.add("__init__")
        for owner in self._classes_near(symbol):
            members = self._members[owner]
            used |= {members[name] for name in attributes & members.keys()}
        return used

    def _code(self, symbol: Symbol) -> list[ast.AST]:
        """Of a class with members, only its first lines."""
        nodes: list[ast.AST] = []
        for node in self._definitions.get(symbol, []):
            if isinstance(node, ast.ClassDef) and symbol in self._members:
                nodes += [*node.decorator_list, *node.bases, *node.keywords]
            else:
                nodes.append(node)
        return nodes

    def _classes_near(self, symbol: Symbol) -> list[Symbol]:
        """The classes whose objects it may hold: its own, those named there, and so on."""
        near = [symbol.owner]
        for each in near:
            named = self._named(each.module, self._definitions.get(each, []))
            near += sorted((set(named) & self._members.keys()) - set(near))
        return [each for each in near if each in self._members]

    def _named(self, module: str, nodes: Iterable[ast.AST]) -> Iterator[Symbol]:
        for node in nodes:
            inner = list(ast.walk(node))
            local = {each.arg for each in inner if isinstance(each, ast.arg)}
            if isinstance(node, ast.FunctionDef):
                names = [each for each in inner if isinstance(each, ast.Name)]
                local |= {each.id for each in names if isinstance(each.ctx, ast.Store)}
                local |= {each.name for each in node.body if isinstance(each, ast.FunctionDef)}
            for each in inner:
                if isinstance(each, ast.Name) and each.id not in local:
                    found = self._resolve(module, each.id, inner)
                elif isinstance(each, ast.Attribute) and isinstance(each.value, ast.Name):
                    owner = self._resolve(module, each.value.id, inner)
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
