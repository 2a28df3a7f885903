"""All that the trusted side and a worker say to each other. Each field is checked on arrival.

To add a request: write its record here with `@message`, and its handler in `Runner.handlers`.
`WorkerSession.request` sends it.
"""

from collections.abc import Callable
from typing import Annotated, Any, NamedTuple, Protocol, TypeVar

import numpy as np

from gradkit.core.inspection import Operand, Span, Variable
from gradkit.core.question_rules import QuestionRules
from gradkit.core.reply import Fault, Invocation, Reply, printable
from gradkit.core.wire import Channel, Handle, Opaque, WireError, is_plain
from gradkit.execution.records import Parser, parser, without_defaults

Message = tuple[Any, ...]  # one of the records below
_Record = TypeVar("_Record", bound=type)
_PARSERS: dict[str, Parser] = {}

Plain = Annotated[Any, is_plain]
Argument = Annotated[Any, lambda value: isinstance(value, Handle) or is_plain(value)]
Numbers = Annotated[Any, lambda value: isinstance(value, np.ndarray) and value.ndim == 1]
Path = tuple[int, ...]  # a version of a function; see worker/repair/versions.py


def message(record: _Record) -> _Record:
    _PARSERS[record.__name__] = parser(record)
    return record


def pack(sent: Message) -> list[Any]:
    if isinstance(sent, (Call, Done)):  # These hold many records, and most fields are defaults.
        return [type(sent).__name__, list(map(without_defaults, sent[0]))]
    return [type(sent).__name__, *sent]


def unpack(data: Any) -> Message:
    """The message that decoded data stands for. Raise WireError if there is none."""
    if not (isinstance(data, list) and data and isinstance(data[0], str) and data[0] in _PARSERS):
        raise WireError("not a message")
    received: Message = _PARSERS[data[0]](data[1:])
    return received


class Link(Protocol):
    """A worker's way to the trusted side."""

    def send(self, sent: Message) -> None: ...

    def receive(self, function: Callable[[str], Any] = Opaque) -> Message:
        """`function` resolves the name of a function among the arguments."""


class PipeLink:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel

    def send(self, sent: Message) -> None:
        self.channel.send(*pack(sent))

    def receive(self, function: Callable[[str], Any] = Opaque) -> Message:
        return unpack(self.channel.receive(function))


# Parts of messages


class StandIn(NamedTuple):
    """A course function that is to be replaced."""

    name: str
    parameters: list[str]  # all of the reference's, with the keyword-only ones
    form: Any  # of the reference's result
    passes: bool  # The student's own version is right, and takes the calls that get no answer.
    ask: bool  # whether the trusted side has any answers
    optional: tuple[str, ...] = ()  # the parameters for which the reference has a default
    sharing: str = ""  # as in `Invocation`
    attributes: tuple[str, ...] = ()  # those that are shared
    skips_own: bool = False  # whether a wrong method is not run beside the reference's


class Place(NamedTuple):
    """A top-level statement."""

    module: str
    line: int


class Outcome(NamedTuple):
    """A worker's account of one call. See `Reply` for the fields."""

    value: Plain = None
    fault: Fault | None = None
    changed: tuple[int, ...] = ()
    overwrote: bool = False
    printed: str = ""
    milliseconds: int = 0

    def to_reply(self, max_printed: int) -> Reply:
        """With its text cut short and made safe to show."""
        return Reply(
            value=self.value,
            fault=self.fault and self.fault.cleaned(),
            changed=self.changed,
            overwrote=self.overwrote,
            printed=self.printed and printable(self.printed[:max_printed]),
            seconds=self.milliseconds / 1000,
        )


# A worker's job, which is the first thing that it hears. It answers Ready or Failed.


@message
class CompileJob(NamedTuple):
    limits: dict[str, float]
    portable: bool
    probed: bool


@message
class RunJob(NamedTuple):
    limits: dict[str, float]
    module: str
    compiled: dict[str, bytes]
    module_of: dict[str, str]
    stand_ins: list[StandIn]
    skipped: list[Place] | None  # None for every statement that could hang
    packages: tuple[str, ...]
    rules: QuestionRules | None


@message
class Ready(NamedTuple):
    pass


@message
class Failed(NamedTuple):
    error: str


# Requests. A worker ends its answer to each with Compiled, Done or Stopped.


@message
class Compile(NamedTuple):
    module: str
    source: bytes


@message
class Load(NamedTuple):
    """Import the job's module, and then start the question's clock."""


@message
class Reload(NamedTuple):
    seconds: float


@message
class Call(NamedTuple):
    calls: list[Invocation]


@message
class Compiled(NamedTuple):
    statements: bytes


@message
class Done(NamedTuple):
    outcomes: list[Outcome]


@message
class Stopped(NamedTuple):
    """The worker ran into a limit. The last outcome says which."""

    outcomes: list[Outcome]


# Requests that look inside the code. Each but Open gets one of the REPORTS before its end.


@message
class Open(NamedTuple):
    question: str
    sources: dict[str, bytes]


@message
class Inspect(NamedTuple):
    """Watch one version make these calls. It gets an Inspection."""

    path: Path
    calls: list[Invocation]
    max_steps: int
    propose: bool  # whether to think of edits to it, in place of noting its variables
    blamed: tuple[Any, ...] = ()  # the keys that lead to a wrong part of the result


@message
class Try(NamedTuple):
    """Have each version make all the calls. It gets Tried."""

    paths: list[Path]
    calls: list[Invocation]
    max_steps: int


@message
class Describe(NamedTuple):
    """It gets Edited, with that one version."""

    path: Path


@message
class MendSyntax(NamedTuple):
    """It gets Edited, with some versions that compile."""

    place: Place


@message
class WatchLosses(NamedTuple):
    """Make the call. It gets Losses."""

    call: Invocation


@message
class Losses(NamedTuple):
    function: str  # that returned them
    values: Numbers


@message
class Inspection(NamedTuple):
    costs: Numbers  # of each edit that is proposed, in rising order
    steps: int
    operations: int  # how many different operators, calls and indices ran
    variables: list[Variable]
    failed: Span | None  # what raised an exception
    operands: list[Operand]  # of that
    not_finite: Span | None  # where NaN or infinity first arose
    blamed: Span | None  # where the wrong part got its value


@message
class Tried(NamedTuple):
    steps: list[int]  # of each version


class Version(NamedTuple):
    modules: dict[str, str]  # the text of those that were edited
    spans: list[Span]  # the places of the edits, in the student's own text


@message
class Edited(NamedTuple):
    versions: list[Version]


REPORTS = (Losses, Inspection, Tried, Edited)


# What a worker reports on the way. These get no answer.


@message
class Used(NamedTuple):
    name: str


@message
class BeginStatement(NamedTuple):
    place: Place


@message
class EndStatement(NamedTuple):
    pass


@message
class Note(NamedTuple):
    fault: Fault


@message
class Again(NamedTuple):
    """The call at this position starts over."""

    position: int


# A function among a call's arguments stays with its sender. RunFunction gets FunctionResult.


@message
class RunFunction(NamedTuple):
    function: str
    args: list[Plain]
    position: int = 0  # of the call that was given the function


@message
class FunctionResult(NamedTuple):
    value: Plain
    error: str = ""


# A stand-in's call. It gets any number of RunFunction, and then Answer or NoAnswer.


@message
class AskStandIn(NamedTuple):
    name: str
    args: list[Argument]
    keywords: tuple[str, ...]
    sharing: str = ""


@message
class Answer(NamedTuple):
    value: Any
    seconds: float = 0  # that the stand-in took


@message
class NoAnswer(NamedTuple):
    pass
