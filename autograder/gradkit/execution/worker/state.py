"""Let the reference stand in for code that changes an object or its arguments.

Neither side sees the other's objects. The attributes travel as plain data, there and back.
"""

import contextlib
import copy
from collections.abc import Callable
from typing import Any

import numpy as np

from gradkit.core.forms import conform, form_of
from gradkit.core.reply import Invocation
from gradkit.core.values import changed, map_leaves, to_wire
from gradkit.core.wire import Opaque

Function = Callable[..., Any]
State = dict[str, Any]


def call_with_state(call: Invocation, owner: type | None, function: Function) -> State:
    """The reference's end. For a method of `owner`, the first argument is the object's state."""
    args, before = list(call.args), dict[str, Any]()
    if owner:
        before, args[0] = args[0], object.__new__(owner)
        vars(args[0]).update(before)
    original = to_wire(before)
    result = call._replace(args=args).apply(function)
    after = vars(args[0]) if owner else {}
    rebound = [name for name in after if name not in before or after[name] is not before[name]]
    kept = [name for name in after if name not in rebound]
    edited = changed([original[name] for name in kept], [after[name] for name in kept])
    return {
        "result": result,
        "arguments": args[1:] if owner else args,
        "attributes": after,
        "forms": {name: form_of(after[name]) for name in rebound},
        "edited": [kept[position] for position in edited],
    }


class Objects:
    """The student's end."""

    def __init__(self) -> None:
        # What the reference would hold for each object, which is kept so that its id stays its own.
        self._private: dict[int, tuple[Any, State]] = {}

    def call_method(
        self,
        call: Invocation,
        shared: tuple[str, ...],
        ask: Callable[[Invocation], State],
        own: Callable[[], Any],
    ) -> Any:
        """`own` runs too, as later methods may need what it stores under names of its own."""
        target, args = call.args[0], call.args[1:]
        before = dict(vars(target))
        private = self._private.get(id(target), (target, {}))[1]
        state = private | {name: before[name] for name in shared if name in before}
        arguments = map_leaves(copy.copy, args)
        answer = ask(call._replace(args=[state, *args]))
        with contextlib.suppress(Exception):
            own()
        self._private[id(target)] = target, copy.deepcopy(answer["attributes"])
        for name, value in answer["attributes"].items():
            is_untouched = vars(target).get(name) is before.get(name)
            if name in answer["forms"] and (name in shared or is_untouched):
                setattr(target, name, conform(value, answer["forms"][name]))
            elif name in before and (name in shared or (is_untouched and name in answer["edited"])):
                setattr(target, name, overwrite(before[name], value))
        if changed(arguments, args) or changed(arguments, answer["arguments"]):
            overwrite(args, answer["arguments"])
        return answer["result"]


def call_function(call: Invocation, ask: Callable[[Invocation], State]) -> Any:
    """The student's end, for a function that may change its arguments."""
    answer = ask(call)
    for position in changed(to_wire(call.args), answer["arguments"]):
        overwrite(call.args[position], answer["arguments"][position])
    return answer["result"]


def overwrite(old: Any, new: Any) -> Any:
    """`new`, held in the arrays, lists and dicts of `old` as far as they fit."""
    if isinstance(old, np.ndarray) and isinstance(new, np.ndarray):
        if (old.shape, old.dtype.kind) != (new.shape, new.dtype.kind) or not old.flags.writeable:
            return new
        old[...] = new
        return old
    if isinstance(old, dict) and isinstance(new, dict):
        items = {key: overwrite(old.get(key), item) for key, item in new.items()}
        old.clear()
        old.update(items)
        return old
    if isinstance(old, list | tuple) and isinstance(new, list):
        parts = list(map(overwrite, old, new)) + new[len(old) :]
        if isinstance(old, tuple):
            return tuple(parts)
        old[:] = parts
        return old
    return old if isinstance(new, Opaque | np.random.Generator) else new  # These did not travel.
