"""The top-level statements of an assignment's files, and which of them each one needs."""

import ast
import re
import symtable
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gradkit.core.source import to_text
from gradkit.instructor.course.markers import defined, lines_of


@dataclass(frozen=True, eq=False)
class Statement:
    """An import of several names counts as one statement for each."""

    node: ast.stmt
    text: str
    binds: list[str]
    module: str = ""  # that it imports, or imports from
    member: str = ""  # the name that it imports from there

    @cached_property
    def uses(self) -> set[str]:
        return set() if self.module else global_names(self.text)


class Script:
    """One file. `siblings` are those that it can import, by name."""

    def __init__(self, path: Path, siblings: Mapping[str, "Script"]) -> None:
        self.path, self.siblings = path, siblings

    @cached_property
    def statements(self) -> list[Statement]:
        lines, found = self._text.encode().split(b"\n"), []
        for node in self._tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                found += self._imports(node)
            else:
                found.append(Statement(node, _text_of(node, lines), defined(node)))
        return found

    def needed(
        self, names: Iterable[str], uses: Callable[[Statement], set[str]] = lambda each: each.uses
    ) -> list[Statement]:
        """The statements that define `names`, and all that those use in this file, in order."""
        wanted, found = list(names), set[Statement]()
        for name in wanted:
            for statement in self._binding.get(name, []):
                if statement not in found:
                    found.add(statement)
                    wanted += uses(statement)
        return [statement for statement in self.statements if statement in found]

    def borrowed(self, statement: Statement, code: str) -> list[str]:
        """The names that `code` takes from a sibling through this import."""
        if statement.member:
            return [statement.member]
        return sorted(set(re.findall(rf"\b{statement.binds[0]}\.(\w+)", code)))

    @cached_property
    def _text(self) -> str:
        return to_text(self.path.read_bytes())

    @cached_property
    def _tree(self) -> ast.Module:
        return ast.parse(self._text, str(self.path))

    @cached_property
    def _binding(self) -> dict[str, list[Statement]]:
        found: dict[str, list[Statement]] = {}
        for statement in self.statements:
            for name in statement.binds:
                found.setdefault(name, []).append(statement)
        return found

    def _imports(self, node: ast.Import | ast.ImportFrom) -> list[Statement]:
        aliases, found = node.names, []
        source = getattr(node, "module", "")
        if aliases[0].name == "*" and source in self.siblings:
            aliases = [ast.alias(name) for name in self.siblings[source]._public_names()]
        for alias in aliases:
            binds = [alias.asname or alias.name.partition(".")[0]]
            single: ast.stmt
            if isinstance(node, ast.Import):
                single, module, member = ast.Import([alias]), alias.name, ""
            else:
                single = ast.ImportFrom(node.module, [alias], node.level)
                module, member = node.module or ".", alias.name
            found.append(Statement(node, ast.unparse(single), binds, module, member))
        return found

    def _public_names(self) -> list[str]:
        names = []
        for node in self._tree.body:
            if isinstance(node, ast.Import | ast.ImportFrom):
                names += [alias.asname or alias.name.partition(".")[0] for alias in node.names]
            else:
                names += defined(node)
        return [name for name in dict.fromkeys(names) if not name.startswith(("_", "*"))]


def global_names(code: str) -> set[str]:
    """The names that `code` reads from its module."""
    tables, names = [symtable.symtable(code, "<statement>", "exec")], set()
    for table in tables:
        tables += table.get_children()
        for symbol in table.get_symbols():
            if symbol.is_referenced() and (table is tables[0] or symbol.is_global()):
                names.add(symbol.get_name())
    return names


def _text_of(node: ast.stmt, lines: list[bytes]) -> str:
    """As ast.get_source_segment, but with the decorators, and without a pass over the file."""
    own = lines[lines_of(node).start - 1 : node.end_lineno]
    own[-1] = own[-1][: node.end_col_offset]
    own[0] = own[0][node.col_offset :]
    return b"\n".join(own).decode()
