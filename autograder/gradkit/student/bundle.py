"""The public suites as data: written by the build, read back in the student's workspace."""

from collections.abc import Callable
from dataclasses import is_dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from gradkit.core import wire
from gradkit.core.suite import KnownMistake, RecordedCall
from gradkit.kinds.suite import Suite

SUITE, MISTAKES, CALLS = "{}.bin", "{}.mistakes.bin", "{}.calls.bin"
_CLASS = "gradkit class"  # the key that marks a dict as one of the engine's records
_TUPLE = "gradkit tuple"
_AS_THEY_ARE = (wire.Rng, wire.Opaque)


def encode(value: Any) -> bytes:
    return wire.encode(_to_data(value))


class Bundle:
    def __init__(self, folder: Path, manifest: dict[str, Any]) -> None:
        self._folder, self._public_code = folder, manifest["public"]
        self.module_of: dict[str, str] = manifest["module_of"]
        self.slip_credit: float = manifest["slip_credit"]
        self._read = cache(self._read_file)

    def public(self, name: str) -> Suite:
        suite: Suite = self._read(SUITE, name)
        return suite

    def known_mistakes(self, name: str) -> list[KnownMistake]:
        return list(self._read(MISTAKES, name))

    def recorded_calls(self, name: str) -> list[RecordedCall]:
        return list(self._read(CALLS, name))

    def _read_file(self, pattern: str, name: str) -> Any:
        def function(wanted: str) -> Callable[..., Any]:
            found: Callable[..., Any] = getattr(import_module(self._public_code[name]), wanted)
            return found

        return _from_data(wire.decode((self._folder / pattern.format(name)).read_bytes(), function))


def _to_data(value: Any) -> Any:
    if is_dataclass(value) and not isinstance(value, _AS_THEY_ARE):
        return _record(type(value), vars(value))
    if hasattr(value, "_asdict"):
        return _record(type(value), value._asdict())
    if isinstance(value, dict):
        return {key: _to_data(item) for key, item in value.items()}
    if isinstance(value, tuple):
        return {_TUPLE: _to_data(list(value))}
    return [_to_data(item) for item in value] if isinstance(value, list) else value


def _record(kind: type, fields: dict[str, Any]) -> dict[str, Any]:
    return {_CLASS: [kind.__module__, kind.__name__], **_to_data(fields)}


def _from_data(value: Any) -> Any:
    if isinstance(value, dict):
        fields = {key: _from_data(item) for key, item in value.items()}
        if _TUPLE in fields:
            return tuple(fields[_TUPLE])
        if _CLASS not in fields:
            return fields
        module, name = fields.pop(_CLASS)
        return getattr(import_module(module), name)(**fields)
    return [_from_data(item) for item in value] if isinstance(value, list) else value
