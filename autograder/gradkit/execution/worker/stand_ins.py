"""The worker's end of follow-through: proxies that have the trusted side answer a call."""

import contextlib
import inspect
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from gradkit.core.forms import conform
from gradkit.core.reply import ATTRIBUTES, OBJECTS, Invocation
from gradkit.core.values import from_wire, to_wire
from gradkit.core.wire import Handle
from gradkit.execution.messages import (
    Answer,
    AskStandIn,
    FunctionResult,
    Link,
    Message,
    RunFunction,
    StandIn,
)
from gradkit.execution.worker import state
from gradkit.execution.worker.mirror import QUESTION, Mirror

Function = Callable[..., Any]


class _Yielded(list[Any]):
    """In place of a generator: a list on which `next` works too."""

    def __next__(self) -> Any:
        if not self:
            raise StopIteration
        return self.pop(0)


class _NoAnswerError(ValueError):
    pass


class Proxies:
    def __init__(
        self, link: Link, off_the_clock: Callable[[], AbstractContextManager[None]]
    ) -> None:
        self._link, self._off_the_clock = link, off_the_clock
        self.seconds = 0.0  # that stand-ins have taken, which counts where a check has a time limit

    def start_anew(self, loader: object) -> None:
        """Forget the objects of earlier calls."""
        self._objects, self._mirror = state.Objects(), Mirror(loader, sign=1)
        self._mirror_is_new, self._mirror_is_busy = True, False

    def replace(self, stand_in: StandIn, own: Function) -> Function:
        yields = inspect.isgeneratorfunction(own)

        def proxy(*args: Any, **kwargs: Any) -> Any:
            value = conform(self._answer(stand_in, own, args, kwargs), stand_in.form)
            return _Yielded(value) if yields and isinstance(value, list) else value

        return proxy

    def _answer(
        self, stand_in: StandIn, own: Function, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        if stand_in.sharing == OBJECTS:
            return self._answer_with_objects(stand_in, own, args, kwargs)
        if stand_in.sharing == ATTRIBUTES:
            return self._answer_with_state(stand_in, own, args, kwargs)
        if not stand_in.passes:
            return self._ask(_for_reference(stand_in, own, args, kwargs))
        has_extras = len(args) + len(kwargs) > len(stand_in.parameters)
        if stand_in.ask and not has_extras:
            with contextlib.suppress(_NoAnswerError):
                return self._ask(_for_reference(stand_in, own, args, kwargs))
        return own(*args, **kwargs)

    def _answer_with_state(
        self, stand_in: StandIn, own: Function, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        """Where the reference can make nothing of the student's state, their own code runs."""
        call = _for_reference(stand_in, own, args, kwargs)._replace(sharing=ATTRIBUTES)
        is_method = stand_in.parameters[:1] == ["self"]
        run_own = (lambda: None) if stand_in.skips_own else (lambda: own(*args, **kwargs))
        with contextlib.suppress(_NoAnswerError):
            if stand_in.ask and not is_method:
                return state.call_function(call, self._ask)
            if stand_in.ask and hasattr(args[0], "__dict__"):
                return self._objects.call_method(call, stand_in.attributes, self._ask, run_own)
        return own(*args, **kwargs)

    def _answer_with_objects(
        self, stand_in: StandIn, own: Function, args: tuple[Any, ...], kwargs: dict[str, Any]
    ) -> Any:
        def send(message: dict[str, Any]) -> Any:
            if self._mirror_is_busy:  # The reference is waiting for one of the student's functions.
                raise _NoAnswerError(f"{stand_in.name} cannot stand in here")
            arguments = [self._mirror_is_new, message, self._mirror.answer]
            self._mirror_is_new, self._mirror_is_busy = False, True
            try:
                return self._ask(Invocation(stand_in.name, arguments, sharing=OBJECTS))
            finally:
                self._mirror_is_busy = False

        # Every attribute is shared, so code that passes fits the reference's, and is far quicker.
        if stand_in.ask and not (stand_in.passes or self._mirror_is_busy):
            self._mirror.send = send
            call = _for_reference(stand_in, own, args, kwargs)
            with contextlib.suppress(_NoAnswerError):
                return call.apply(lambda *given, **named: self._mirror.call(QUESTION, given, named))
        return own(*args, **kwargs)

    def _ask(self, call: Invocation) -> Any:
        """Functions among its arguments stay here, and are run whenever the stand-in calls them."""
        functions = {str(at): arg for at, arg in enumerate(call.args) if callable(arg)}
        sent = [
            Handle(str(at)) if callable(arg) else to_wire(arg) for at, arg in enumerate(call.args)
        ]
        message: Message = AskStandIn(call.name, sent, call.keywords, call.sharing)
        failure: BaseException = _NoAnswerError(
            f"{call.name} was given arguments that it cannot use"
        )
        while True:
            with self._off_the_clock():
                self._link.send(message)
                answer = self._link.receive()
                if isinstance(answer, Answer):
                    self.seconds += answer.seconds
                    return from_wire(answer.value, {})
                if not isinstance(answer, RunFunction):
                    raise failure
                args = from_wire(answer.args, {})
            try:
                message = FunctionResult(to_wire(functions[answer.function](*args)))
            except BaseException as error:  # It is raised again once the stand-in has given up.
                message, failure = FunctionResult(None, "it failed"), error


def _for_reference(
    stand_in: StandIn, own: Function, args: tuple[Any, ...], kwargs: dict[str, Any]
) -> Invocation:
    """The call in the reference's terms. The student may have renamed parameters, or added some."""
    parameters = stand_in.parameters
    rest = parameters[len(args) :]
    own_parameters = _parameters(own) if rest else []
    named = {}
    for position, name in enumerate(rest, len(args)):
        theirs = _counterpart(name, position, own_parameters, parameters)
        if name in kwargs:
            named[name] = kwargs[name]
        elif theirs and theirs.name in kwargs:
            named[name] = kwargs[theirs.name]
        elif name in stand_in.optional and not stand_in.passes:
            continue  # The student's default may be the very thing that is wrong.
        elif theirs and theirs.default is not theirs.empty:
            named[name] = theirs.default
    # Where the student's signature says nothing, as after a syntax error, the order has to do.
    known = {*parameters, *(each.name for each in own_parameters)}
    unknown = [value for name, value in kwargs.items() if name not in known]
    named.update(zip([name for name in rest if name not in named], unknown))
    keywords = tuple(name for name in rest if name in named)
    values = [*args[: len(parameters)], *(named[name] for name in keywords)]
    return Invocation(stand_in.name, values, keywords)


def _parameters(function: Function) -> list[inspect.Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):
        return []


def _counterpart(
    name: str, position: int, own: list[inspect.Parameter], reference: list[str]
) -> inspect.Parameter | None:
    """The student's parameter of that name, or else a renamed one in that position."""
    for parameter in own:
        if parameter.name == name:
            return parameter
    if position < len(own) and own[position].name not in reference:
        return own[position]
    return None
