"""Run the instructor's own Python files, and report their errors by file and line."""

import sys
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import ModuleType
from typing import Any

from gradkit.core.errors import UserError


@contextmanager
def blaming(root: Path, doing: str = "") -> Iterator[None]:
    """Turn an exception from the files under `root` into a UserError."""
    try:
        yield
    except UserError:
        raise
    except SyntaxError as error:
        raise UserError(f"{error.filename}, line {error.lineno}: {error.msg}") from None
    except Exception as error:
        folders = [root / "assignments", root / "solutions"]
        places = [
            f"{frame.filename}, line {frame.lineno}"
            for frame in traceback.extract_tb(error.__traceback__)
            if any(Path(frame.filename).is_relative_to(folder) for folder in folders)
        ]
        cause = f"{type(error).__name__}: {error}"
        raise UserError(": ".join(filter(None, [*places[-1:], doing, cause]))) from None


class _Files:
    """An import hook for a fixed set of files. It leaves no bytecode in the course folder."""

    def __init__(self, files: Mapping[str, Path]) -> None:
        self.files = files

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self.files else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        file = self.files[module.__name__]
        module.__file__ = str(file)
        # Hints are docstrings, which `python -OO` would drop.
        code = compile(file.read_bytes(), file, "exec", dont_inherit=True, optimize=0)
        exec(code, vars(module))


@contextmanager
def importable(files: Mapping[str, Path]) -> Iterator[None]:
    """Let `files` be imported by name for a while, so that two courses never share a module."""
    hook = _Files(files)
    displaced = {name: sys.modules.pop(name) for name in files if name in sys.modules}
    sys.meta_path.insert(0, hook)
    try:
        yield
    finally:
        sys.meta_path.remove(hook)
        for name in files:
            sys.modules.pop(name, None)
        sys.modules.update(displaced)
