"""Let the reference stand in for a method that works on linked objects, as in an autograd graph.

Each end keeps its own copy of every object that has crossed, under one number. A message carries a
call or its result, and each attribute that has changed since the last one. No code crosses: a
function stays where it is, and the other end gets a proxy that can only call it.

Both ends forget an object once the student's code has let go of it, so that training can make a
new graph at every step.
"""

import inspect
import itertools
import sys
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from gradkit.core.values import to_wire

Function = Callable[..., Any]
Message = dict[str, Any]
Tokens = list[Any]  # a nested value, flattened: each part is a tag, and then one detail

QUESTION = 0  # the number of the function that is stood in for
_CONTAINERS = {kind.__name__: kind for kind in (list, tuple, set, frozenset, dict)}
_DATA = (np.ndarray, np.generic, int, float, str, type(None))


class _Unknown:
    """For an object whose class this end does not have."""


class _Objects:
    """The objects and functions that have crossed. Between calls, they may be left free to die."""

    def __init__(self) -> None:
        self.by_number: dict[int, Any] = {}
        self.numbers: dict[int, int] = {}  # by id
        self._released: dict[int, weakref.ref[Any]] = {}

    def add(self, number: int, value: Any) -> None:
        self.by_number[number], self.numbers[id(value)] = value, number

    def remove(self, number: int) -> None:
        if number in self.by_number:
            del self.numbers[id(self.by_number.pop(number))]

    def release(self) -> None:
        for number, value in list(self.by_number.items()):
            if type(value).__weakrefoffset__:
                self._released[number] = weakref.ref(value)
                self.remove(number)

    def hold(self) -> list[int]:
        """Take back those that still live, and give the numbers of the others."""
        released = {number: reference() for number, reference in self._released.items()}
        self._released = {}
        for number, value in released.items():
            if value is not None:
                self.add(number, value)
        return [number for number, value in released.items() if value is None]


class Mirror:
    def __init__(self, loader: object, sign: int) -> None:
        """`loader` has made the course's modules. Each end numbers its objects with its `sign`."""
        self._loader, self._unused_numbers = loader, itertools.count(sign, sign)
        self._objects = _Objects()
        self._agreed: dict[int, dict[str, Tokens]] = {}  # each object's attributes, as last sent
        self._new: list[list[Any]] = []  # the next message tells the other end of these two
        self._gone: list[int] = []
        self._calls: list[Any] = []  # the arguments of those under way, in either direction
        self.send: Callable[[Message], Message] = lambda message: {}

    def call(self, number: int, args: Any, keywords: Any) -> Any:
        """Call a function at the other end. The outermost call is always the student's."""
        if not self._calls:
            self._gone += self._objects.hold()
            self._forget(self._gone)
        self._calls.append((args, keywords))
        try:
            return self._unpack(self.send(self._pack([number, list(args), dict(keywords)])))
        finally:
            self._calls.pop()
            if not self._calls:
                self._objects.release()

    def answer(self, message: Message, question: Function | None = None) -> Message:
        """Run the call that the other end asks for."""
        number, args, keywords = self._unpack(message)
        function = question if number == QUESTION else self._objects.by_number[number]
        if function is None or not (number == QUESTION or inspect.isroutine(function)):
            raise TypeError("this is no function")
        self._calls.append((args, keywords))
        try:
            return self._pack(function(*args, **keywords))
        finally:
            self._calls.pop()

    def _pack(self, value: Any) -> Message:
        tokens, changes = self._tokens(value), []
        numbers = list(self._agreed)
        for number in numbers:
            agreed = self._agreed[number]
            for name, item in vars(self._objects.by_number[number]).items():
                attribute = self._tokens(item)
                if agreed.get(name) != (content := _frozen(attribute)):
                    agreed[name] = content
                    changes.append([number, name, attribute])
            if len(numbers) < len(self._agreed):  # Its attributes hold new objects.
                numbers += list(self._agreed)[len(numbers) :]
        message = {"gone": self._gone, "new": self._new, "value": tokens, "changes": changes}
        self._gone, self._new = [], []
        return message

    def _unpack(self, message: Message) -> Any:
        self._forget(message["gone"])
        for number, is_function, *names in message["new"]:
            made = self._proxy(number) if is_function else object.__new__(self._find_class(names))
            self._add(number, made, has_attributes=bool(names))
        value = self._value(iter(message["value"]))
        for number, name, tokens in message["changes"]:
            item = self._value(iter(tokens))
            self._agreed[number][name] = _frozen(self._tokens(item))
            vars(self._objects.by_number[number])[name] = item
        return value

    def _tokens(self, value: Any) -> Tokens:
        if isinstance(value, _DATA):
            if type(value) is np.ndarray and value.dtype.kind == "f":
                return ["data", value]  # It is copied as it is sent.
            return ["scalar" if isinstance(value, np.number) else "data", to_wire(value)]
        if isinstance(value, np.random.Generator):  # It arrives as a new one, seeded from this.
            return ["data", value]
        if id(value) in self._objects.numbers:
            return ["object", self._objects.numbers[id(value)]]
        if type(value) in _CONTAINERS.values():
            items = (
                [part for pair in value.items() for part in pair] if type(value) is dict else value
            )
            tokens = [type(value).__name__, len(items)]
            for item in items:
                tokens += self._tokens(item)
            return tokens
        if inspect.isclass(value):
            return ["class", self._class_names(value)]
        names = self._class_names(type(value)) if hasattr(value, "__dict__") else []
        number = next(self._unused_numbers)
        self._add(number, value, has_attributes=bool(names))
        self._new.append([number, inspect.isroutine(value), *names])
        return ["object", number]

    def _value(self, tokens: Iterator[Any]) -> Any:
        tag, detail = next(tokens), next(tokens)
        if tag in _CONTAINERS:
            items = [self._value(tokens) for _ in range(detail)]
            return dict(zip(items[::2], items[1::2])) if tag == "dict" else _CONTAINERS[tag](items)
        if tag == "data":
            return detail
        if tag == "scalar":
            return np.array(detail)[()]
        return self._find_class(detail) if tag == "class" else self._objects.by_number[detail]

    def _proxy(self, number: int) -> Function:
        def proxy(*args: Any, **keywords: Any) -> Any:
            return self.call(number, args, keywords)

        # The function may need the arguments of the call that made it, so they live as long.
        vars(proxy)["made_from"] = list(self._calls)
        return proxy

    def _add(self, number: int, value: Any, has_attributes: bool) -> None:
        self._objects.add(number, value)
        if has_attributes:
            self._agreed[number] = {}

    def _forget(self, numbers: list[int]) -> None:
        for number in numbers:
            self._objects.remove(number)
            self._agreed.pop(number, None)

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


def _frozen(tokens: Tokens) -> Tokens:
    """Tokens that can be compared, and that a later change to an array leaves as they are."""
    return [
        (each.shape, each.dtype, each.tobytes()) if isinstance(each, np.ndarray) else each
        for each in tokens
    ]
