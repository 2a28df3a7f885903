"""A submission, compiled and ready to be called in one fresh worker after another."""

import math
import time
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from gradkit.core.reply import Callback, Fault, Frame, Reply, parse_fault, parse_reply
from gradkit.core.source import to_text
from gradkit.core.wire import Handle, WireError, is_plain
from gradkit.execution.connection import Connection
from gradkit.execution.launcher import Launcher
from gradkit.execution.worker.compiler import TOO_COMPLEX
from gradkit.execution.worker.stand_ins import StandIn

Call = tuple[str, Sequence[Any]]  # a function's name, and its arguments

# Talking to a stand-in is not on the student's clock, so the hard limits leave room for it.
STAND_IN_FACTOR = 2
_MAX_RESTARTS = 5  # after these, every top-level statement that could hang is skipped
_MAX_NOTES = 10


class Request(NamedTuple):
    """A stand-in asks for a call to one of the functions that it was given."""

    function: str
    args: list[Any]


class Server(Protocol):
    """Answers for the functions that are stood in for."""

    def start(self, name: str, args: list[Any]) -> Reply | Request: ...

    def resume(self, value: Any, error: str) -> Reply | Request:
        """Carry on with the outcome of the latest request."""


@dataclass
class CompiledSubmission:
    launcher: Launcher
    limits: dict[str, float]
    module_of: Mapping[str, str]  # each course function's module
    sources: Mapping[str, bytes]
    deadline: float = math.inf
    portable: bool = False  # whether to refuse what another Python or NumPy may lack
    compiled: dict[str, bytes] = field(default_factory=dict)
    notes: dict[Fault, None] = field(default_factory=dict)  # top-level statements that failed
    skipped: list[tuple[str, int]] = field(default_factory=list)  # those that hung or crashed

    def __post_init__(self) -> None:
        """Compile in a worker, as hostile source can crash a compiler. None of it runs there."""
        limits = {**self.limits, "hard_seconds": self.limits["cpu_seconds"]}
        while pending := [pair for pair in self.sources.items() if pair[0] not in self.compiled]:
            roomy = {**limits, "returned_mb": math.inf}
            with closing(Connection(self.launcher, roomy, math.inf)) as connection:
                connection.begin("compile", list(limits.items()), self.portable, *pending)
                for name, _ in pending:
                    try:
                        outcome, self.compiled[name] = connection.receive()
                    except WireError:
                        self.compiled[name] = TOO_COMPLEX
                        break
                    if outcome != "compiled":
                        raise RuntimeError(f"compiling {name}.py failed: {self.compiled[name]!r}")

    def line(self, frame: Frame) -> str:
        lines = to_text(self.sources.get(frame.module, b"")).split("\n")
        return lines[frame.line - 1].strip() if 0 < frame.line <= len(lines) else ""

    @contextmanager
    def session(
        self,
        module: str,
        seconds: float,
        stand_ins: Sequence[StandIn] = (),
        server: Server | None = None,
    ) -> Iterator["WorkerSession"]:
        """A fresh worker that has imported `module`."""
        while True:
            with closing(WorkerSession(self, seconds, stand_ins, server)) as session:
                stuck = session.load(module)
                if not stuck or len(self.skipped) >= _MAX_RESTARTS:
                    yield session
                    return
                self.skipped.append(stuck)

    def note(self, fault: Fault) -> None:
        if len(self.notes) < _MAX_NOTES:
            self.notes[fault] = None


class WorkerSession:
    """Calls to one worker. After a fatal fault, every further call gets that fault."""

    def __init__(
        self,
        program: CompiledSubmission,
        seconds: float,
        stand_ins: Sequence[StandIn],
        server: Server | None,
    ) -> None:
        self._program, self._stand_ins, self._server = program, stand_ins, server
        self._served = {each.name for each in stand_ins if each.ask}
        hard_seconds = seconds * STAND_IN_FACTOR if self._served else seconds
        self._limits = {**program.limits, "question_seconds": seconds, "hard_seconds": hard_seconds}
        self._connection = Connection(program.launcher, self._limits, program.deadline)
        self._connection.relayed = ("serve", "returned")
        self._statements: list[tuple[str, int]] = []  # the top-level statements under way
        self.fatal = Fault("deadline") if time.monotonic() > program.deadline else None
        self.module = ""
        self.secret = False  # Once it has seen hidden inputs, nothing that it says is noted.
        self.used: set[str] = set()  # the course functions that the last calls reached

    def load(self, module: str) -> tuple[str, int] | None:
        """Import `module`. Return the top-level statement that ended the worker, if one did."""
        program, self.module = self._program, module
        skipped = program.skipped if len(program.skipped) < _MAX_RESTARTS else None
        tables: list[Mapping[str, Any]] = [self._limits, program.compiled, program.module_of]
        limits, *rest = [list(table.items()) for table in tables]
        if not self.fatal:
            self._connection.begin("load", limits, module, *rest, self._stand_ins, skipped)
            self._collect([])
        self.used = set()
        if not (self.fatal and self._statements):
            return None
        stuck = self._statements[-1]
        program.note(Fault(self.fatal.kind, "", (Frame(*stuck, ""),)))
        return stuck

    def reload(self, seconds: float) -> None:
        """Import the student's modules anew, with `seconds` for that and for all that follows."""
        self._connection.renew(seconds)
        self._connection.send("reload", seconds)
        self._collect([])

    def call(self, calls: Sequence[Call]) -> list[Reply]:
        self.used = set()
        replies = []
        if not self.fatal:
            self._connection.send("call", calls)
            replies = self._collect(calls)
        return replies + [Reply(fault=self.fatal) for _ in calls[len(replies) :]]

    def relay(self, *message: Any) -> Reply | Request:
        """As a stand-in: begin or resume one call, and go on until it ends or makes a request."""
        if self.fatal:
            return Reply(fault=self.fatal)
        self._connection.relayed = ("used", "callback", "done")
        self._connection.send(*message)
        try:
            while True:
                match self._connection.receive():
                    case ["callback", str(function), list(args), _]:
                        return Request(function, args)
                    case ["done", [fields]]:
                        return parse_reply(fields, 0)
                    case ["stopped", *_]:
                        raise WireError("it ran into a limit")
        except WireError as error:
            self.fatal = self._connection.cause(error)
            return Reply(fault=self.fatal)

    def close(self) -> None:
        self._connection.close()

    def _collect(self, calls: Sequence[Call]) -> list[Reply]:
        callbacks: dict[int, list[Callback]] = defaultdict(list)
        try:
            ending, raw = self._converse(calls, callbacks)
            printed = int(self._limits["printed_kb"] * 1000)
            replies = [parse_reply(fields, printed) for fields in raw[: len(calls) + 1]]
            if ending == "stopped" and replies and (fault := replies[-1].fault):
                self.fatal = fault._replace(kind=self._connection.verdict or fault.kind)
                if self.fatal.kind in ("files", "threads"):
                    return []  # Any of the calls may have passed the limit unseen.
                replies[-1].fault = self.fatal
            elif ending == "stopped" or len(replies) != len(calls) or self._connection.verdict:
                raise WireError
        except WireError as error:
            self.fatal = self._connection.cause(error)
            return []
        for position, reply in enumerate(replies):
            reply.callbacks = callbacks.get(position, [])
        return replies[: len(calls)]

    def _converse(
        self, calls: Sequence[Call], callbacks: dict[int, list[Callback]]
    ) -> tuple[str, list[Any]]:
        while True:
            match self._connection.receive():
                case ["done" | "stopped" as ending, list(replies)]:
                    return ending, replies
                case ["used", str(name)] if name in self._program.module_of:
                    self.used.add(name)
                case ["begin", str(module), int(line)] if module in self._program.sources:
                    self._statements.append((module, line))
                case ["end"] if not self._connection.verdict:
                    del self._statements[-1:]
                case ["note", *fields]:
                    if not self.secret:
                        self._program.note(parse_fault(fields))
                case ["again", int(at)]:
                    callbacks.pop(at, None)
                case ["serve", str(name), list(args)] if name in self._served and self._server:
                    if not all(isinstance(arg, Handle) or is_plain(arg) for arg in args):
                        raise WireError("not plain data")
                    self.used.add(name)
                    self._pass_on(self._server.start(name, args))
                case ["returned", value, str(error)] if self._server and is_plain(value):
                    self._pass_on(self._server.resume(value, error))
                case ["callback", str(name), list(args), int(at)] if 0 <= at < len(calls):
                    self._connection.send(*_call_back(calls[at], name, args, callbacks[at]))
                case _:
                    raise WireError("unexpected message")

    def _pass_on(self, outcome: Reply | Request) -> None:
        if isinstance(outcome, Request):
            self._connection.send("run", *outcome)
        elif outcome.fault:
            self._connection.send("no answer")
        else:
            self._connection.send("answer", outcome.value)


def _call_back(call: Call, name: str, args: list[Any], log: list[Callback]) -> tuple[Any, str]:
    """Run a function that was among the call's arguments. Give its value, or an error's text."""
    functions = [arg for arg in call[1] if callable(arg) and arg.__name__ == name]
    if not functions or not is_plain(args):
        raise WireError("no such function")
    try:
        value = functions[0](*args)
    except Exception as error:
        return None, f"the function that you were given cannot use these arguments ({error})"
    log.append(Callback(args, value))
    return value, ""
