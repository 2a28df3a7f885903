"""The worker's end of follow-through: proxies that have the trusted side answer a call."""

import contextlib
import inspect
from collections.abc import Callable
from typing import Any, NamedTuple

from gradkit.core.forms import conform
from gradkit.core.values import from_wire, to_wire
from gradkit.core.wire import Channel, Handle
from gradkit.execution.worker.clock import Clock

Function = Callable[..., Any]


class StandIn(NamedTuple):
    """A course function that is to be replaced."""

    name: str
    parameters: list[str]
    form: Any  # of the reference's result
    passes: bool  # The student's own version is right, and takes the calls that get no answer.
    ask: bool  # whether the trusted side has any answers


class _Yielded(list[Any]):
    """In place of a generator: a list on which `next` works too."""

    def __next__(self) -> Any:
        if not self:
            raise StopIteration
        return self.pop(0)


class _NoAnswerError(ValueError):
    pass


class Proxies:
    def __init__(self, channel: Channel, clock: Clock) -> None:
        self._channel, self._clock = channel, clock

    def replace(self, stand_in: StandIn, own: Function) -> Function:
        yields = inspect.isgeneratorfunction(own)

        def proxy(*args: Any, **kwargs: Any) -> Any:
            value = conform(self._answer(stand_in, own, args, kwargs), stand_in.form)
            return _Yielded(value) if yields and isinstance(value, list) else value

        return proxy

    def _answer(
        self, stand_in: StandIn, own: Function, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        if not stand_in.passes:
            return self._ask(stand_in.name, _in_order(stand_in.parameters, own, args, kwargs))
        has_extras = len(args) + len(kwargs) > len(stand_in.parameters)
        if stand_in.ask and not has_extras:
            with contextlib.suppress(_NoAnswerError):
                return self._ask(stand_in.name, _in_order(stand_in.parameters, own, args, kwargs))
        return own(*args, **kwargs)

    def _ask(self, name: str, args: list[Any]) -> Any:
        """Functions among `args` stay here, and are run whenever the stand-in calls them."""
        functions = {str(at): arg for at, arg in enumerate(args) if callable(arg)}
        sent = [Handle(str(at)) if callable(arg) else to_wire(arg) for at, arg in enumerate(args)]
        message: list[Any] = ["serve", name, sent]
        failure: BaseException = _NoAnswerError(f"{name} was given arguments that it cannot use")
        while True:
            with self._clock.paused():
                self._channel.send(*message)
                kind, *details = from_wire(self._channel.receive(), {})
            if kind == "answer":
                return details[0]
            if kind == "no answer":
                raise failure
            try:
                message = ["returned", to_wire(functions[details[0]](*details[1])), ""]
            except BaseException as error:  # It is raised again once the stand-in has given up.
                message, failure = ["returned", None, "it failed"], error


def _in_order(
    parameters: list[str], own: Function, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> list[Any]:
    """The reference's arguments. The student may have renamed some, or added some, or defaults."""
    if kwargs or len(args) < len(parameters):
        with contextlib.suppress(TypeError, ValueError):
            bound = inspect.signature(own).bind(*args, **kwargs)
            bound.apply_defaults()
            args, kwargs = bound.args, bound.kwargs
    rest = parameters[len(args) :]
    named = [kwargs[name] for name in rest] if kwargs.keys() >= set(rest) else kwargs.values()
    return [*args, *named][: len(parameters)]
