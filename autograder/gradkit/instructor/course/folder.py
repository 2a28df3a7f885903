"""Import the files of one assignment, and collect what they declare."""

import re
import sys
from collections.abc import Container
from importlib import import_module
from pathlib import Path
from types import ModuleType

from gradkit.instructor.course.importing import importable
from gradkit.instructor.course.variants import MARKS, MarkedScript
from gradkit.kinds.declare import Declared

# Any other file may be a script of the instructor's, which must not be run.
_DECLARES = re.compile(rb"(?m)^[^#\n]*\b(from|import)\s+gradkit(\.|\s+import\s+)authoring\b")


class Folder:
    """The solutions must be importable while one is made."""

    def __init__(self, path: Path, solutions: Container[str]) -> None:
        files = {_module_name(each, solutions): each for each in sorted(path.glob("[!.]*.py"))}
        with importable(files):
            for name, file in files.items():
                if name == "public" or _DECLARES.search(file.read_bytes()):
                    import_module(name)
            self.modules = {name: sys.modules[name] for name in files if name in sys.modules}

        self.scripts: dict[str, MarkedScript] = {}
        self.questions: dict[Path, list[Declared]] = {}
        seen: set[int] = set()  # One file may import another's questions.
        for name, module in self.modules.items():
            marks = vars(module).get(MARKS, [])
            self.scripts[name] = MarkedScript(files[name], self.scripts, marks)
            own = [question for question in _declared(module) if id(question) not in seen]
            seen |= set(map(id, own))
            if own:
                self.questions[files[name]] = own

    def question_names(self, module: str) -> list[str]:
        """The names in a module that are bound to questions."""
        return [name for name, value in vars(self.modules[module]).items() if _within(value)]


def _module_name(file: Path, solutions: Container[str]) -> str:
    """A file never hides a module of the solutions or of Python. It just cannot be imported."""
    name = file.stem
    is_taken = name in solutions or name in sys.stdlib_module_names or name in ("numpy", "gradkit")
    return name if name.isidentifier() and not is_taken else f"<{name.replace('.', ' ')}>"


def _declared(module: ModuleType) -> list[Declared]:
    """In the order of the file. A list that holds all of another says where those go."""
    groups = [group for group in map(_within, vars(module).values()) if group]
    contents = [set(map(id, group)) for group in groups]
    found: dict[int, Declared] = {}
    for group, content in zip(groups, contents):
        if not any(content < other for other in contents):
            found |= {id(question): question for question in group}
    return list(found.values())


def _within(value: object) -> list[Declared]:
    if isinstance(value, list | tuple):
        return [question for each in value for question in _within(each)]
    return [value] if isinstance(value, Declared) else []
