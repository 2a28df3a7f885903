"""Rebuild a named record from decoded data, checking each field against its annotation."""

import types
import typing
from collections.abc import Callable
from functools import cache
from typing import Annotated, Any

from gradkit.core.wire import WireError

Parser = Callable[[Any], Any]


@cache
def parser(annotation: Any) -> Parser:
    """A function that gives its argument as the annotated type, or raises WireError.

    It knows scalars, lists, tuples of any length, dicts, `X | None`, NamedTuples, `Any`, and
    `Annotated[Any, test]` for a value that must pass `test`.
    """
    origin, inner = typing.get_origin(annotation), typing.get_args(annotation)
    if annotation is Any:
        return lambda value: value
    if origin is Annotated:
        return _passing(inner[1])
    if origin in (types.UnionType, typing.Union):
        present = parser(inner[0])
        return lambda value: None if value is None else present(value)
    if origin in (list, tuple):
        item = parser(inner[0])
        return lambda value: origin(map(item, _exactly(list, value)))
    if origin is dict:
        key, item = map(parser, inner)
        return lambda value: {key(k): item(v) for k, v in _exactly(dict, value).items()}
    if annotation is float:
        return _passing(lambda value: type(value) is float or _is_small_int(value))
    if annotation is int:
        return _passing(_is_small_int)
    if annotation in (str, bool, bytes):
        return lambda value: _exactly(annotation, value)
    return _record(annotation)


def without_defaults(record: Any) -> tuple[Any, ...]:
    """Its fields, but for those at the end that hold their default. `parser` puts those back."""
    length = len(record)
    for default in reversed(record._field_defaults.values()):
        if record[length - 1] is not default:
            break
        length -= 1
    return tuple(record[:length])


def _record(record: Any) -> Parser:
    hints = typing.get_type_hints(record, include_extras=True)
    fields = [parser(hints[name]) for name in record._fields]

    required = len(fields) - len(record._field_defaults)

    def parse(value: Any) -> Any:
        if type(value) is not list or not required <= len(value) <= len(fields):
            raise WireError(f"not a {record.__name__}")
        return record(*[field(item) for field, item in zip(fields, value)])

    return parse


def _passing(test: Callable[[Any], bool]) -> Parser:
    def parse(value: Any) -> Any:
        if not test(value):
            raise WireError("a field has the wrong form")
        return value

    return parse


def _is_small_int(value: Any) -> bool:
    return type(value) is int and abs(value) < 1 << 63


def _exactly(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise WireError(f"not a {kind.__name__}")
    return value
