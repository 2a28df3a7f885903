"""Let the reference stand in for a method that works on linked objects, as in an autograd graph.

Each end keeps its own copy of every object that has crossed, under one number. A message carries a
call or its result, and each attribute that has changed since the last one. No code crosses: a
function stays where it is, and the other end gets a proxy that can only call it.
"""

import inspect
import sys
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from gradkit.core.values import to_wire
from gradkit.core.wire import encode

Function = Callable[..., Any]
Message = dict[str, Any]
Tokens = list[Any]  # a nested value, flattened: each part is a tag, and then one detail

QUESTION = 0  # the number of the function that is stood in for
_CONTAINERS = {kind.__name__: kind for kind in (list, tuple, set, frozenset, dict)}


class _Unknown:
    """For an object whose class this end does not have."""


class _Agreed(NamedTuple):
    """An attribute as both ends last had it."""

    item: Any
    content: Tokens | bytes
    may_change: bool  # in place


def _agree_on(item: Any, tokens: Tokens) -> _Agreed:
    if any(isinstance(detail, np.ndarray) for detail in tokens[1::2]):
        return _Agreed(item, encode(tokens), may_change=True)
    return _Agreed(item, tokens, may_change=not {"list", "set", "dict"}.isdisjoint(tokens[::2]))


class Mirror:
    def __init__(self, loader: object, sign: int) -> None:
        """`loader` has made the course's modules. Each end numbers its objects with its `sign`."""
        self._loader, self._sign = loader, sign
        self._objects: dict[int, Any] = {}
        self._numbers: dict[int, int] = {}  # by id
        self._agreed: dict[int, dict[str, _Agreed]] = {}  # each object's attributes, as last sent
        self.send: Callable[[Message], Message] = lambda message: {}

    def call(self, number: int, args: Any, keywords: Any) -> Any:
        """Call a function at the other end."""
        return self._unpack(self.send(self._pack([number, list(args), dict(keywords)])))

    def answer(self, message: Message, question: Function | None = None) -> Message:
        """Run the call that the other end asks for."""
        number, args, keywords = self._unpack(message)
        function = question if number == QUESTION else self._objects[number]
        if function is None or not (number == QUESTION or inspect.isroutine(function)):
            raise TypeError("this is no function")
        return self._pack(function(*args, **keywords))

    def _pack(self, value: Any) -> Message:
        tokens, changes = self._tokens(value), []
        numbers = list(self._agreed)
        for number in numbers:
            agreed = self._agreed[number]
            for name, item in vars(self._objects[number]).items():
                old = agreed.get(name)
                if old and old.item is item and not old.may_change:
                    continue
                attribute = self._tokens(item)
                agreed[name] = _agree_on(item, attribute)
                if not old or old.content != agreed[name].content:
                    changes.append([number, name, attribute])
            if len(numbers) < len(self._agreed):  # Its attributes hold new objects.
                numbers += list(self._agreed)[len(numbers) :]
        return {"value": tokens, "changes": changes}

    def _unpack(self, message: Message) -> Any:
        value = self._value(iter(message["value"]))
        for number, name, tokens in message["changes"]:
            item = self._value(iter(tokens))
            self._agreed[number][name] = _agree_on(item, self._tokens(item))
            vars(self._objects[number])[name] = item
        return value

    def _tokens(self, value: Any) -> Tokens:
        if type(value) in _CONTAINERS.values():
            items = (
                [part for pair in value.items() for part in pair] if type(value) is dict else value
            )
            tokens = [type(value).__name__, len(items)]
            for item in items:
                tokens += self._tokens(item)
            return tokens
        if isinstance(value, np.ndarray | np.generic | int | float | str | None):
            return ["data", to_wire(value)]
        if inspect.isclass(value):
            return ["class", self._class_names(value)]
        names = self._class_names(type(value)) if hasattr(value, "__dict__") else []
        if id(value) not in self._numbers:
            self._add(self._sign * (len(self._objects) + 1), value, has_attributes=bool(names))
        number = self._numbers[id(value)]
        return ["function", number] if inspect.isroutine(value) else ["object", [number, *names]]

    def _value(self, tokens: Iterator[Any]) -> Any:
        tag, detail = next(tokens), next(tokens)
        if tag in _CONTAINERS:
            items = [self._value(tokens) for _ in range(detail)]
            return dict(zip(items[::2], items[1::2])) if tag == "dict" else _CONTAINERS[tag](items)
        if tag == "data":
            return detail
        if tag == "class":
            return self._find_class(detail)
        number = detail if tag == "function" else detail[0]
        if number not in self._objects and tag == "function":
            self._add(number, lambda *args, **keywords: self.call(number, args, keywords), False)
        elif number not in self._objects:
            self._add(number, object.__new__(self._find_class(detail[1:])), len(detail) > 1)
        return self._objects[number]

    def _add(self, number: int, value: Any, has_attributes: bool) -> None:
        self._objects[number], self._numbers[id(value)] = value, number
        if has_attributes:
            self._agreed[number] = {}

    def _class_names(self, kind: type) -> list[str]:
        """The class and its bases, as far as the course's modules or the student's define them."""
        own = [base for base in kind.__mro__ if self._module(base.__module__)]
        return [f"{base.__module__} {base.__qualname__}" for base in own]

    def _find_class(self, names: list[str]) -> type:
        for module, name in map(str.split, names):
            found = getattr(self._module(module), name, None)
            if inspect.isclass(found) and self._module(found.__module__):
                return found
        return _Unknown

    def _module(self, name: str) -> object:
        module = sys.modules.get(name)
        return module if getattr(module, "__loader__", None) is self._loader else None
