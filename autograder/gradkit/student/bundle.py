"""The public suites as data: written by the build, read back in the student's workspace."""

from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import Any

from gradkit.core import wire
from gradkit.core.suite import Answer, Case, Drill, Known, Part, Suite, Weight


def record(suite: Suite, known: list[Known]) -> bytes:
    return wire.encode([_fields(suite), known])


def _fields(value: Any) -> Any:
    if isinstance(value, Suite | Part | Case | Drill):
        value = list(vars(value).values())
    return [_fields(item) for item in value] if isinstance(value, list) else value


class Recording:
    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self._folder, self._read = folder, dict[str, tuple[Suite, list[Known]]]()
        self.manifest = manifest
        self.module_of: dict[str, str] = self.manifest["module_of"]

    def public(self, name: str) -> Suite:
        return self._load(name)[0]

    def known(self, name: str) -> list[Known]:
        return self._load(name)[1]

    def answers(self, name: str) -> list[Answer]:
        file = self._folder / f"{name}.answers.bin"
        return [Answer(*each) for each in wire.decode(file.read_bytes())] if file.exists() else []

    def _load(self, name: str) -> tuple[Suite, list[Known]]:
        def function(wanted: str) -> Callable[..., Any]:
            return getattr(import_module(self.manifest["public"][name]), wanted)  # type: ignore[no-any-return]

        if name not in self._read:
            fields, known = wire.decode((self._folder / f"{name}.bin").read_bytes(), function)
            flat: Any = Suite(*fields)
            suite = replace(
                flat,
                weights=[Weight(*weight) for weight in flat.weights],
                parts=[
                    Part(c, [Case(*case) for case in cases], *rest)
                    for c, cases, *rest in flat.parts
                ],
                drill=flat.drill and Drill(*flat.drill),
            )
            self._read[name] = suite, [Known(*each) for each in known]
        return self._read[name]
