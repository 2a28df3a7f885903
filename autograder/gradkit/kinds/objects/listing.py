"""Write steps out as the Python that a student would type."""

from collections import Counter
from typing import Any

from gradkit.core.cases import size
from gradkit.core.display import show, source
from gradkit.core.steps import MODULE, Script, Step

_SYMBOLS = {
    **{"add": "+", "sub": "-", "mul": "*", "truediv": "/", "floordiv": "//", "mod": "%"},
    **{"pow": "**", "matmul": "@", "and": "&", "or": "|", "xor": "^", "lshift": "<<"},
    **{"rshift": ">>", "lt": "<", "le": "<=", "gt": ">", "ge": ">=", "eq": "==", "ne": "!="},
    **{"neg": "-", "pos": "+", "invert": "~"},
}
_MAX_WRITTEN = 24  # entries of one value that are written out in full


class Listing:
    def __init__(self, script: Script, data: list[Any], names: dict[int, str]) -> None:
        self._script, self._data, self._names = script, data, names
        self._uses = Counter(number for step in script.steps for number in step.inputs)
        self._text: dict[int, str] = {}  # how later steps refer to each value
        self._has_operator: set[int] = set()  # Such a text needs brackets as an operand.
        self.lines: list[str] = []
        for step in script.steps:
            if step.result not in self._text:
                self._write(step)

    def labels(self) -> list[str]:
        """What to call each compared value."""
        return [self._text[number] for number in self._script.compared]

    def data_names(self) -> list[str]:
        return [self._text.get(-1 - position, "") for position in range(len(self._data))]

    def _write(self, step: Step) -> None:
        number, code = step.result, self._code(step)
        if step.action == "unpack":
            self.lines.append(f"{self._targets(step)} = {code}")
        elif number in self._names:
            self._assign(number, code)
        else:
            self._text[number] = code
            if step.action == "operator" and step.name.strip("_") in _SYMBOLS:
                self._has_operator.add(number)
            if not self._uses[number]:
                self.lines.append(code)

    def _targets(self, unpacking: Step) -> str:
        """The steps that take its items become the names on the left."""
        names = ["_"] * self._data[-1 - unpacking.inputs[1]]
        for step in self._script.steps:
            if step.inputs[:1] == (unpacking.result,):
                self._text[step.result] = self._names[step.result]
                names[self._data[-1 - step.inputs[1]]] = self._names[step.result]
        return ", ".join(names) if len(names) > 1 else f"[{''.join(names)}]"

    def _code(self, step: Step) -> str:
        parts = [self._refer(number) for number in step.inputs]
        if step.name in ("__getitem__", "__setitem__") and parts[1].startswith("slice("):
            parts[1] = parts[1][6:-1].replace("None", "").replace(", ", ":").removesuffix(":")
        operands = [
            f"({part})" if number in self._has_operator or part.startswith("-") else part
            for number, part in zip(step.inputs, parts)
        ]
        member = step.name
        if step.inputs and step.inputs[0] != MODULE:
            member = f"{operands[0]}.{step.name}"
        match step.action, step.name.strip("_"):
            case "get", _:
                return member
            case "set", _:
                return f"{member} = {parts[1]}"
            case "call", _:
                count = len(parts) - len(step.keywords)
                named = [f"{name}={part}" for name, part in zip(step.keywords, parts[count:])]
                return f"{member.removesuffix('.__call__')}({', '.join(parts[1:count] + named)})"
            case "operator", "getitem":
                return f"{operands[0]}[{parts[1]}]"
            case "operator", "setitem":
                return f"{operands[0]}[{parts[1]}] = {parts[2]}"
            case "operator", "abs":
                return f"abs({parts[0]})"
            case "operator", name if len(parts) == 1:
                return _SYMBOLS[name] + operands[0]
            case "operator", name:
                return f" {_SYMBOLS[name]} ".join(operands)
            case "list", _:
                return f"[{', '.join(parts)}]"
            case "tuple", _:
                return f"({parts[0]},)" if len(parts) == 1 else f"({', '.join(parts)})"
            case "dict", _:
                return "{" + ", ".join(map(": ".join, zip(parts[::2], parts[1::2]))) + "}"
            case "slice", _:
                return f"slice({', '.join(parts)})"
        return parts[0]  # "keep" and "unpack" leave the value as it is.

    def _refer(self, number: int) -> str:
        if number < 0 and number not in self._text:
            value = self._data[-1 - number]
            self._text[number] = source(value) if size(value) <= _MAX_WRITTEN else show(value)
            if number in self._names:
                self._assign(number, self._text[number])
        return self._text.get(number, "")

    def _assign(self, number: int, code: str) -> None:
        self._text[number] = self._names[number]
        start = f"{self._names[number]} = "
        self.lines.append(start + code.replace("\n", "\n" + " " * len(start)))
