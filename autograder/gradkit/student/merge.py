"""Bring a student's module up to a new starter, around all that they have written."""

import ast
import re
import textwrap
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from gradkit.student.definitions import (
    Definition,
    code_of,
    definitions,
    outline,
    spliced,
    with_added,
)

_IMPORT = re.compile(r"^(?:import|from)\s(?:[^\n(]*\([^)]*\)|.*(?:\\\n.*)*).*\n", re.MULTILINE)


@dataclass
class Merge:
    """`old` is the starter that `text` grew from, or empty if that is not known."""

    text: str
    old: str
    new: str
    given: Container[str]  # Their answers never take the place of a student's own stub.
    imported: Container[str]  # names that the student's other modules still import
    changes: dict[str, list[str]] = field(default_factory=dict)  # what happened -> to what

    def run(self) -> None:
        before, after = _names(self.old), _names(self.new)
        self._update_module_docstring()
        self._update_top_level()
        for name in before:
            if name not in after:
                self._drop(name)
        for name in after:
            if name not in before:
                self._add(name)
            else:
                self._update(name)

    def _note(self, change: str, name: str) -> None:
        self.changes.setdefault(change, []).append(name)

    def _add(self, name: str) -> None:
        if not self._has(name):
            self.text = with_added(self.text, name, self.new)
            self._note("added", name)

    def _has(self, name: str) -> bool:
        owner = name.rpartition(".")[0]
        if definitions(self.text, name):
            return True
        if definitions(self.text, owner):
            return False
        bound = rf"^(from\s.*\bimport\b.*\b)?{owner or name}\b"
        return bool(re.search(bound, self.text, re.MULTILINE))

    def _drop(self, name: str) -> None:
        owner, _, last = name.rpartition(".")
        if owner and not definitions(self.new, owner):  # It goes or stays with its class.
            return
        for place in definitions(self.text, name)[-1:]:
            above = self.text[: place.whole.start].rstrip("\n")
            rest = f"{above}\n{self.text[place.whole.stop :]}"
            in_use = name in self.imported or re.search(rf"\b{last}\(", _without_docstrings(rest))
            is_needed = in_use or (owner and above.endswith(":"))  # A class cannot be empty.
            if _same(self.text[place.whole], code_of(self.old, name)) and not is_needed:
                self.text = rest
                self._note("removed, as no longer asked", name)
            else:
                self._note("kept, but no longer asked", name)

    def _update(self, name: str) -> None:
        """From the end, so that each change leaves the places above it as they are."""
        versions = [reversed(definitions(text, name)) for text in (self.old, self.new, self.text)]
        for was, now, place in zip(*versions):
            old, new = self.old[was.whole], self.new[now.whole]
            if old == new:
                continue
            if now.is_class:
                self._note_attributes(name, old, new, self.text[place.whole])
            elif _same(self.text[place.whole], old) and name not in self.given:
                stub = textwrap.indent(textwrap.dedent(new), place.indent)
                self.text = spliced(self.text, place.whole, stub)
                self._note("new starter code", name)
                continue
            header = self.new[now.header]
            is_outdated = not _same(self.text[place.header], header)
            self._update_docstring(place, self.old[was.docstring], self.new[now.docstring])
            if is_outdated and not _same(self.old[was.header], header):
                self._note("change the first line by hand to", " ".join(header.split()))

    def _update_docstring(self, place: Definition, old: str, new: str) -> None:
        has_block = re.search(r":\s*(#.*)?\n\Z", self.text[place.header])
        if old == new or not has_block:
            return
        own = self.text[place.docstring]
        fresh = textwrap.indent(_refreshed(own, old, new), place.body_indent)
        if not _same(fresh, own):
            self.text = spliced(self.text, place.docstring, fresh if own else fresh + "\n")
            self._note("new docstring", place.name)

    def _note_attributes(self, name: str, old: str, new: str, own: str) -> None:
        for code in _attributes(new):
            if code not in _attributes(old) and code not in own:
                self._note(f"put this in class {name} by hand", code.partition("\n")[0])

    def _update_module_docstring(self) -> None:
        old, new = (ast.get_docstring(ast.parse(text), False) for text in (self.old, self.new))
        if old and new and old != new and f'"""{old}"""' in self.text:
            self.text = self.text.replace(f'"""{old}"""', f'"""{new}"""', 1)
            self._note("new docstring", "the module")

    def _update_top_level(self) -> None:
        """Imports are only ever added, as the student's code may use the old ones."""
        old, new = _statements(self.old), _statements(self.new)
        for name, code in new.items():
            if code == old.get(name) or f"\n{code}\n" in f"\n{self.text}":
                continue
            is_import = code.startswith(("import ", "from "))
            if is_import and any(re.search(rf"\b{name}\b", s) for s in _IMPORT.findall(self.text)):
                continue
            if name in old and f"\n{old[name]}\n" in self.text and not is_import:
                self.text = self.text.replace(f"\n{old[name]}\n", f"\n{code}\n", 1)
                self._note("new value", name)
            elif re.search(rf"^{re.escape(name)}\s*[:=]", self.text, re.MULTILINE):
                self._note("yours is kept, but the course now has", code.partition("\n")[0])
            elif self.old:
                self._insert(code)
                self._note("added", code.partition("\n")[0])

    def _insert(self, code: str) -> None:
        """Put a statement just above the first function."""
        first = min((each.whole.start for each in outline(self.text)), default=len(self.text))
        top, rest = self.text[:first].rstrip("\n"), self.text[first:]
        self.text = f"{top}\n{code}\n\n\n{rest}"


def _names(starter: str) -> list[str]:
    return list(dict.fromkeys(each.name for each in outline(starter)))


def _attributes(code: str) -> list[str]:
    """The assignments in the body of a starter's class."""
    statements = ast.iter_child_nodes(ast.parse(textwrap.dedent(code)).body[0])
    return [
        ast.unparse(each) for each in statements if isinstance(each, ast.Assign | ast.AnnAssign)
    ]


def _statements(starter: str) -> dict[str, str]:
    """Imports and constants, one for each name that they bind."""
    found = {}
    for node in ast.parse(starter).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                single = type(node)(**{**vars(node), "names": [alias]})
                found[re.escape(alias.asname or alias.name)] = ast.unparse(single)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            code = ast.get_source_segment(starter, node) or ""
            found[re.split(r"\s*[:=]", code)[0]] = code
    return found


def _refreshed(own: str, old: str, new: str) -> str:
    """The new docstring, without indentation. Lines that the student added go at its end."""
    ours = {_bare(line) for line in (*old.splitlines(), *new.splitlines(), "")}
    added = "".join(f"{_bare(line)}\n" for line in own.splitlines() if _bare(line) not in ours)
    text = textwrap.dedent(new)
    if not added or not text.endswith(('"""', "'''")):
        return text or textwrap.dedent(own)
    return f"{text[:-3].rstrip()}\n\n{added}{text[-3:]}"


def _bare(line: str) -> str:
    return re.sub("[rRuU]?(\"\"\"|''')", "", line).strip()


def _same(first: str, second: str) -> bool:
    return first.split() == second.split()


def _without_docstrings(text: str) -> str:
    return re.sub(r'""".*?"""', "", text, flags=re.DOTALL)


def imported_names(texts: Iterable[str]) -> set[str]:
    """Every word in the import statements of these modules."""
    statements = [statement for text in texts for statement in _IMPORT.findall(text)]
    return set(re.findall(r"\w+", " ".join(statements)))
