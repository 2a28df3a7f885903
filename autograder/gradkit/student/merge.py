"""Bring a student's module up to a new starter, around all that they have written."""

import ast
import re
import textwrap
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from gradkit.student.definitions import definitions, spliced

_IMPORT = re.compile(r"^(?:import|from)\s(?:[^\n(]*\([^)]*\)|.*(?:\\\n.*)*).*\n", re.MULTILINE)
_FIRST_DEFINITION = re.compile(r"^(@|def\s|class\s)|\Z", re.MULTILINE)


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
        before, after = _functions(self.old), _functions(self.new)
        self._update_module_docstring()
        self._update_top_level()
        for name in before:
            if name not in after:
                self._drop(name, before[name])
        for name, code in after.items():
            if name not in before:
                self._add(name, code)
            elif code != before[name]:
                self._update(name, before[name], code)

    def _note(self, change: str, name: str) -> None:
        self.changes.setdefault(change, []).append(name)

    def _add(self, name: str, code: str) -> None:
        bound = rf"^(def\s+|class\s+|from\s.*\bimport\b.*\b)?{name}\b"
        if not re.search(bound, self.text, re.MULTILINE):
            self.text = f"{self.text.rstrip()}\n\n\n{code}"
            self._note("added", name)

    def _drop(self, name: str, old: str) -> None:
        for place in definitions(self.text, name)[-1:]:
            rest = (
                self.text[: place.whole.start].rstrip("\n") + "\n" + self.text[place.whole.stop :]
            )
            in_use = name in self.imported or re.search(rf"\b{name}\(", _without_docstrings(rest))
            if _same(self.text[place.whole], old) and not in_use:
                self.text = rest
                self._note("removed, as no longer asked", name)
            else:
                self._note("kept, but no longer asked", name)

    def _update(self, name: str, old: str, new: str) -> None:
        (was,), (now,) = definitions(old, name), definitions(new, name)
        for place in definitions(self.text, name)[-1:]:
            if _same(self.text[place.whole], old) and name not in self.given:
                self.text = spliced(self.text, place.whole, new)
                self._note("new starter code", name)
                continue
            has_block = re.search(r":\s*(#.*)?\n\Z", self.text[place.header])
            if old[was.docstring] != new[now.docstring] and has_block:
                own, rest = self.text[place.docstring], self.text[place.docstring.stop :]
                indent = re.search(r"^([ \t]+)[^\s#]", own + rest, re.MULTILINE)
                fresh = _refreshed(own, old[was.docstring], new[now.docstring])
                fresh = textwrap.indent(fresh, indent[1] if indent else "    ")
                if not _same(fresh, own):
                    self.text = spliced(self.text, place.docstring, fresh if own else fresh + "\n")
                    self._note("new docstring", name)
            if not _same(old[was.header], new[now.header]):
                self._note("change the first line by hand to", " ".join(new[now.header].split()))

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
        first = _FIRST_DEFINITION.search(self.text)
        assert first
        top, rest = self.text[: first.start()].rstrip("\n"), self.text[first.start() :]
        self.text = f"{top}\n{code}\n\n\n{rest}"


def _functions(starter: str) -> dict[str, str]:
    body = ast.parse(starter).body
    names = [node.name for node in body if isinstance(node, ast.FunctionDef | ast.ClassDef)]
    return {name: starter[definitions(starter, name)[-1].whole] for name in names}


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
