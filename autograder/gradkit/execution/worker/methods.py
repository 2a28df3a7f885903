"""Watch the methods that are questions, whichever way the student's class comes to have them."""

import contextlib
import inspect
from collections.abc import Callable
from typing import Any

Function = Callable[..., Any]


class Methods:
    """Those of one module."""

    def __init__(
        self,
        paths: dict[str, str],
        watch: Callable[[str, Function], Function],
        missing: Callable[[str], Function],
    ) -> None:
        """`paths` has each question's "Class.method". `missing` makes a function that says so."""
        self._paths, self._watch, self._missing = paths, watch, missing
        self._watched: dict[str, Any] = {}

    def refresh(self, scope: dict[str, Any]) -> None:
        """Call this after each top-level statement."""
        for question, path in self._paths.items():
            class_name, _, name = path.partition(".")
            owner = scope.setdefault(class_name, self._missing(f"class called {class_name}"))
            if not inspect.isclass(owner):
                continue
            found = [vars(base)[name] for base in owner.__mro__[:-1] if name in vars(base)]
            if found and found[0] is self._watched.get(question):
                continue
            member = found[0] if found else self._missing(f"method called {path}")
            # After `__radd__ = __add__`, a call by either name is a call to the first.
            is_new = member not in self._watched.values() and inspect.isfunction(member)
            aliases = [alias for alias, value in vars(owner).items() if is_new and value is member]
            self._watched[question] = self._wrapped(question, member)
            with contextlib.suppress(TypeError):  # One of Python's own classes cannot be changed.
                for each in {name, *aliases}:
                    setattr(owner, each, self._watched[question])

    def _wrapped(self, question: str, member: Any) -> Any:
        if isinstance(member, staticmethod | classmethod):
            return type(member)(self._watch(question, member.__func__))
        if isinstance(member, property) and member.fget:
            return member.getter(self._watch(question, member.fget))
        return self._watch(question, member) if inspect.isfunction(member) else member
