"""Run an author's function once against the reference, and write down each step that it takes."""

import contextlib
import copy
import inspect
import sys
import traceback
from collections import Counter
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from types import FrameType, ModuleType
from typing import Any, NoReturn, TypeVar

import numpy as np

from gradkit.core.steps import MODULE, Script, Step, perform
from gradkit.core.values import from_wire, iter_leaves, map_leaves
from gradkit.core.wire import encode
from gradkit.kinds.declare import sendable
from gradkit.kinds.objects.gradients import Claim

T = TypeVar("T")

MAX_STEPS = 2000
_BINARY = "add sub mul truediv floordiv mod pow matmul and or xor lshift rshift"
_OTHERS = "neg pos abs invert lt le gt ge eq ne getitem setitem"
_TRACER: ContextVar["Tracer | None"] = ContextVar("tracer", default=None)


def keep(value: T) -> T:
    """Within steps: plain data that the student's code may change, and that can be read later."""
    tracer = _TRACER.get()
    kept: Any = tracer.add("keep", "", [value]) if tracer else value
    return kept  # type: ignore[no-any-return]


def gradients(output: Any, upstream: Any, *pairs: tuple[Any, Any]) -> list[Any]:
    """Within steps: each pair is your own data, and the gradient of sum(upstream * output) for it.

    Gives those gradients. `verify` holds the reference's to central differences.
    """
    if tracer := _TRACER.get():
        for wrt, gradient in pairs:
            tracer.claim(gradient, output, wrt, upstream)
    return [gradient for _, gradient in pairs]


class Tracer:
    def __init__(self, module: ModuleType) -> None:
        self.steps: list[Step] = []
        self.data: list[Any] = []
        self.names: dict[int, str] = {}  # the author's variables, by the number of their value
        self.attributes: set[str] = set()  # those that the student's objects must have too
        self.claims: list[Claim] = []
        self.values: dict[int, Any] = {MODULE: module}
        self._seen: dict[int, tuple[Any, bytes, int]] = {}  # the author's own data, by its id
        self._code: Any = None
        self._frame: FrameType | None = None

    def trace(self, use: Callable[..., Any], run: Callable[[Any], Any]) -> Script:
        """`run(module)` calls the author's function `use`."""
        self._code = getattr(use, "__code__", None)
        token = _TRACER.set(self)
        try:
            returned = run(Traced(self, MODULE))
        finally:
            _TRACER.reset(token)
        self._note_names()
        compared = [leaf for _, leaf in iter_leaves(returned)]
        if not compared or not all(isinstance(each, Traced) for each in compared):
            raise TypeError(
                "steps must return what is to be compared, and only values that come from the "
                "module. To see how a call changes your own data, wrap that data in keep(...)"
            )
        # Kept data is there to be changed, so it is read at the end.
        compared = [
            self.add("keep", "", [each]) if self._made_by(each._number) == "keep" else each
            for each in compared
        ]
        numbers = tuple(sorted({each._number for each in compared}))
        self._name_the_rest(numbers)
        return Script(self.steps, numbers)

    def add(self, action: str, name: str, inputs: list[Any], keywords: Any = ()) -> "Traced":
        numbers = tuple(map(self._number_of, inputs))
        self._note_names()
        if len(self.steps) == MAX_STEPS:
            raise ValueError(f"one entry of `over` may take at most {MAX_STEPS:,} steps")
        step = Step(len(self.steps) + 1, action, name, numbers, tuple(keywords))
        self.steps.append(step)
        self.values[step.result] = result = perform(step, [self.values[n] for n in numbers])
        if action in ("get", "set"):
            self.attributes.add(name)
        elif action == "call" and inspect.isclass(getattr(self.values[numbers[0]], name)):
            self.attributes |= _settings(result)
        return Traced(self, step.result)

    def claim(self, gradient: Any, output: Any, wrt: Any, upstream: Any) -> None:
        are_results = isinstance(gradient, Traced) and isinstance(output, Traced)
        is_own = isinstance(wrt, np.ndarray | float) and id(wrt) in self._seen
        if not (are_results and is_own) or isinstance(upstream, Traced):
            raise TypeError(
                "gradients(...) takes an output from the module, your own upstream, and pairs: an "
                "array or float that you gave to the module, and its gradient from the module"
            )
        number = self._seen[id(wrt)][2]
        self.claims.append(Claim(gradient._number, output._number, number, np.array(upstream)))

    def _number_of(self, value: Any) -> int:
        if isinstance(value, _Callable):
            value = self.add("get", value.name, [value.owner])
        elif isinstance(value, slice):
            value = self.add("slice", "", [value.start, value.stop, value.step])
        elif isinstance(value, tuple):
            value = self.add("tuple", "", list(value))
        elif isinstance(value, list) and _holds_traced(value):
            value = self.add("list", "", value)
        elif isinstance(value, dict) and _holds_traced(value):
            value = self.add("dict", "", [part for pair in value.items() for part in pair])
        return value._number if isinstance(value, Traced) else self._number_of_data(value)

    def _number_of_data(self, value: Any) -> int:
        """The same object is sent once, unless the author has changed it since."""
        data = sendable(value)
        content = encode(data)
        if id(value) in self._seen and self._seen[id(value)][1] == content:
            return self._seen[id(value)][2]
        self.data.append(map_leaves(copy.copy, data))
        number = -len(self.data)
        self.values[number] = from_wire(data, {})
        self._seen[id(value)] = value, content, number
        return number

    def _note_names(self) -> None:
        """Look at the variables of the author's function, and of the helpers that it is in."""
        frames = [frame for frame, _ in traceback.walk_stack(sys._getframe())]
        codes = [frame.f_code for frame in frames]
        if self._code in codes:
            self._frame = frames[codes.index(self._code)]
        if self._frame is None:
            return
        helpers = [each for each in frames if each.f_globals is self._frame.f_globals]
        for frame in [self._frame, *helpers]:
            for name, value in frame.f_locals.items():
                if isinstance(value, Traced):
                    self.names.setdefault(value._number, name)
                elif id(value) in self._seen and isinstance(value, np.ndarray | list | dict):
                    self.names.setdefault(self._seen[id(value)][2], name)

    def _name_the_rest(self, compared: tuple[int, ...]) -> None:
        """Give each value that a listing must name one of its own, so that all listings agree."""
        uses = Counter(number for step in self.steps for number in step.inputs)
        for step in self.steps:
            for number, name in zip(step.inputs, self._parameters(step)):
                is_bulky = isinstance(self.values[number], np.ndarray | list | dict)
                if number < 0 and is_bulky and step.action != "keep":
                    self.names.setdefault(number, name)
            is_result = step.result in compared and step.name != "__getitem__"
            if step.inputs and step.inputs[0] > 0 and self._made_by(step.inputs[0]) == "unpack":
                self.names.setdefault(step.result, "item")
            elif is_result and step.action not in ("get", "keep"):
                self.names.setdefault(step.result, "result")
            elif uses[step.result] + (step.result in compared) > 1 and step.action != "unpack":
                self.names.setdefault(step.result, "value")
        counts = Counter[str]()
        for number in sorted(self.names, key=abs):
            name = self.names[number]
            counts[name] += 1
            if counts[name] > 1 and (name != "_" or uses[number]):
                self.names[number] = f"{name}_{counts[name]}"

    def _made_by(self, number: int) -> str:
        return self.steps[number - 1].action

    def _parameters(self, step: Step) -> list[str]:
        """A name for each of the step's inputs."""
        names = [step.name if step.action == "set" else "data"] * len(step.inputs)
        if step.action == "call":
            count = len(names) - len(step.keywords)
            with contextlib.suppress(ValueError, TypeError):
                function = getattr(self.values[step.inputs[0]], step.name)
                known = list(inspect.signature(function).parameters)[: count - 1]
                names[1 : 1 + len(known)] = known
            names[count:] = step.keywords
        return names


class Traced:
    """Stands for a value of the reference's. Whatever is done to it becomes a step."""

    __array_ufunc__ = None  # With an array on the left, NumPy then leaves the operator to us.
    _tracer: Tracer
    _number: int

    def __init__(self, tracer: Tracer, number: int) -> None:
        vars(self).update(_tracer=tracer, _number=number)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__array"):
            self._refuse()
        owner = self._tracer.values[self._number]
        member = inspect.getattr_static(owner, name, None)
        if inspect.isroutine(member) or inspect.isclass(member):
            return _Callable(self, name)
        return self._tracer.add("get", name, [self])

    def __setattr__(self, name: str, value: Any) -> None:
        self._tracer.add("set", name, [self, value])

    def __call__(self, /, *args: Any, **keywords: Any) -> "Traced":
        return _Callable(self, "__call__")(*args, **keywords)

    def __iter__(self) -> Iterator["Traced"]:
        tracer, value = self._tracer, self._tracer.values[self._number]
        if isinstance(value, Iterator):
            tracer.values[self._number] = value = list(value)
        count = len(list(value))
        items = tracer.add("unpack", "", [self, count])
        return iter([tracer.add("operator", "__getitem__", [items, at]) for at in range(count)])

    def _refuse(self, *args: Any) -> NoReturn:
        raise TypeError(
            "steps cannot branch on a value from the module, or hand it to other code, as it will "
            "be the student's. Use its operators and methods, and return it"
        )

    __bool__ = __float__ = __int__ = __index__ = _refuse
    __hash__ = object.__hash__


class _Callable:
    """A method, function or class that has been looked up, and is about to be called."""

    def __init__(self, owner: Traced, name: str) -> None:
        self.owner, self.name = owner, name

    def __call__(self, /, *args: Any, **keywords: Any) -> Traced:
        inputs = [self.owner, *args, *keywords.values()]
        return self.owner._tracer.add("call", self.name, inputs, keywords)

    def __getattr__(self, name: str) -> Any:  # such as a static method of a class
        return getattr(self.owner._tracer.add("get", self.name, [self.owner]), name)


def _operator(name: str, reflected: bool) -> Callable[..., Traced]:
    def method(self: Traced, *others: Any) -> Traced:
        inputs = [*others, self] if reflected else [self, *others]
        return self._tracer.add("operator", f"__{name}__", inputs)

    return method


for _name in (*_BINARY.split(), *_OTHERS.split()):
    setattr(Traced, f"__{_name}__", _operator(_name, reflected=False))
for _name in _BINARY.split():
    setattr(Traced, f"__r{_name}__", _operator(_name, reflected=True))


def _holds_traced(value: Any) -> bool:
    return any(isinstance(leaf, Traced | _Callable) for _, leaf in iter_leaves(value))


def _settings(made: Any) -> set[str]:
    """The attributes to which a constructor gave a value. An empty one waits for a cache."""
    return {
        name
        for name, value in getattr(made, "__dict__", {}).items()
        if not name.startswith("_") and any(leaf is not None for _, leaf in iter_leaves(value))
    }
