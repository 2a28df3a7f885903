"""Steps that use a module's classes and functions, as data, and the one way to carry them out.

Each value has a number: 0 for the module, from 1 for the results of steps, and from -1 down for
the plain data that comes with the steps. Objects never leave the process that made them.
"""

import copy
import inspect
import operator
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gradkit.core.values import to_wire

MODULE = 0


class Step(NamedTuple):
    result: int
    action: str  # see `perform`
    name: str  # of an attribute, a method or an operator
    inputs: tuple[int, ...]
    keywords: tuple[str, ...] = ()  # the names of the last inputs


class Script(NamedTuple):
    steps: list[Step]
    compared: tuple[int, ...]  # results, each taken as it is straight after its step


def replay(script: Script, module: Any, data: Sequence[Any]) -> list[Any]:
    """The compared values, as plain data."""
    values = {MODULE: module, **{-1 - position: item for position, item in enumerate(data)}}
    compared = {}
    for step in script.steps:
        values[step.result] = perform(step, [values[number] for number in step.inputs])
        if step.result in script.compared:
            if inspect.isgenerator(values[step.result]):  # Later steps may need its items too.
                values[step.result] = list(values[step.result])
            compared[step.result] = to_wire(values[step.result])
    return [compared[number] for number in script.compared]


def perform(step: Step, inputs: list[Any]) -> Any:
    match step.action:
        case "get":
            return getattr(inputs[0], step.name)
        case "set":
            return setattr(inputs[0], step.name, _handed_over(step, inputs)[1])
        case "call":
            function = getattr(inputs[0], step.name)
            if inspect.isclass(function):
                inputs = _handed_over(step, inputs)
            count = len(inputs) - len(step.keywords)
            return function(*inputs[1:count], **dict(zip(step.keywords, inputs[count:])))
        case "operator":
            return getattr(operator, step.name)(*inputs)
        case "unpack":
            return _unpack(*inputs)
        case "keep":
            return _handed_over(step, inputs)[0]
        case "list":
            return inputs
        case "tuple":
            return tuple(inputs)
        case "dict":
            return dict(zip(inputs[::2], inputs[1::2]))
        case "slice":
            return slice(*inputs)
    raise ValueError(f"{step.action} is no action")


def _handed_over(step: Step, inputs: list[Any]) -> list[Any]:
    """With copies of the plain data, which their new owner is free to change."""
    return [
        copy.deepcopy(value)
        if number < 0 and isinstance(value, np.ndarray | list | dict)
        else value
        for number, value in zip(step.inputs, inputs)
    ]


def _unpack(value: Any, count: int) -> list[Any]:
    items = [item for item, _ in zip(value, range(count + 1))]
    if len(items) != count:
        found = "more" if len(items) > count else len(items)
        raise ValueError(f"expected {count} values to unpack, but got {found}")
    return items
