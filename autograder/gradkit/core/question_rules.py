"""What one question forbids: loops, or routines by name."""

import builtins
import sys
from importlib import import_module
from types import ModuleType
from typing import Any, NamedTuple

from gradkit.core.errors import suggestion
from gradkit.core.packages import PACKAGES
from gradkit.core.source import is_allowed

BROKEN_RULE = "rule"  # the kind of fault
_SHORT_NAMES = {"np": "numpy", "pd": "pandas"}


class QuestionRules(NamedTuple):
    question: str
    loops: bool  # whether they are allowed
    forbid: list[str]

    def in_words(self) -> str:
        sentences = []
        if not self.loops:
            sentences.append(
                "Use no loops: no for, while, comprehension, map, np.vectorize or recursion."
            )
        if self.forbid:
            sentences.append(f"Do not use {', '.join(self.forbid)}.")
        return " ".join(sentences)


def find_routine(name: str) -> Any:
    """What a name such as "np.linalg.lstsq" or "sorted" means. Raise ValueError if nothing."""
    first, *rest = name.split(".")
    package = _SHORT_NAMES.get(first, first)
    if not rest or hasattr(builtins, first):
        found, rest, so_far = builtins, [first, *rest], ""
    elif is_allowed(package, PACKAGES):
        found, so_far = _module(package), f"{first}."
    else:
        raise ValueError(f"{first} is no package that students can use")
    for part in rest:
        member = getattr(found, part, None)
        if member is None and isinstance(found, ModuleType):
            member = _module(f"{found.__name__}.{part}")
        if member is None:
            names = [so_far + each for each in dir(found)]
            raise ValueError(f"there is no {so_far}{part}.{suggestion(so_far + part, names)}")
        found, so_far = member, f"{so_far}{part}."
    if not callable(found):
        raise ValueError(f"{name} is no function or class. Name each routine on its own")
    return found


def _module(name: str) -> Any:
    try:
        return sys.modules.get(name) or import_module(name)
    except ImportError:
        return None
