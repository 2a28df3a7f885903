"""A submission, compiled and ready to be called in one fresh worker after another."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np

from gradkit.core.question_rules import QuestionRules
from gradkit.core.reply import Callback, Fault, Frame, Invocation, Reply
from gradkit.core.source import to_text
from gradkit.core.values import iter_leaves
from gradkit.core.wire import WireError
from gradkit.execution import messages
from gradkit.execution.executor import Executor
from gradkit.execution.messages import FunctionResult, Message, Place, RunFunction, StandIn
from gradkit.execution.worker.compiler import TOO_COMPLEX

# Talking to a stand-in is not on the student's clock, so the hard limits leave room for it.
STAND_IN_FACTOR = 2
_MAX_RESTARTS = 5  # after these, every top-level statement that could hang is skipped
_MAX_NOTES = 10
_COMPILED = (messages.Compiled, messages.Failed)
_FINISHED = (messages.Done, messages.Stopped)


class Server(Protocol):
    """Answers for the functions that are stood in for.

    With RunFunction, it asks for a call to one of the functions that it was given.
    """

    def start(self, call: Invocation) -> Reply | RunFunction: ...

    def resume(self, result: FunctionResult) -> Reply | RunFunction:
        """Carry on with the outcome of the latest RunFunction."""


@dataclass
class CompiledSubmission:
    executor: Executor
    limits: dict[str, float]
    module_of: Mapping[str, str]  # each course function's module
    sources: Mapping[str, bytes]
    deadline: float = math.inf
    portable: bool = False  # whether to refuse what another Python or NumPy may lack
    compiled: dict[str, bytes] = field(default_factory=dict)
    notes: dict[Fault, None] = field(default_factory=dict)  # top-level statements that failed
    skipped: list[Place] = field(default_factory=list)  # those that hung or crashed
    # By name and source, so that an edited copy of this submission can share them.
    _probed: dict[tuple[str, bytes], bytes] = field(default_factory=dict)

    def __post_init__(self) -> None:
        missing = [name for name in self.sources if name not in self.compiled]
        self.compiled.update(self._compile(missing, probed=False))

    def with_probes(self) -> dict[str, bytes]:
        """The modules as a question with rules runs them."""
        missing = [name for name, text in self.sources.items() if (name, text) not in self._probed]
        for name, statements in self._compile(missing, probed=True).items():
            self._probed[name, self.sources[name]] = statements
        return {name: self._probed[name, text] for name, text in self.sources.items()}

    def _compile(self, names: list[str], probed: bool) -> dict[str, bytes]:
        """In a worker, as hostile source can crash a compiler. None of it runs there."""
        limits = self.limits | {"hard_seconds": self.limits["cpu_seconds"], "returned_mb": math.inf}
        compiled: dict[str, bytes] = {}
        while len(compiled) < len(names):
            with closing(self.executor.connect(limits, math.inf)) as connection:
                connection.begin(messages.CompileJob(limits, self.portable, probed))
                for name in names[len(compiled) :]:
                    request = messages.Compile(name, self.sources[name])
                    try:
                        answer = connection.exchange(request, _COMPILED, _unexpected)
                    except WireError:
                        compiled[name] = TOO_COMPLEX
                        break
                    if not isinstance(answer, messages.Compiled):
                        raise RuntimeError(f"compiling {name}.py failed: {answer}")
                    compiled[name] = answer.statements
        return compiled

    def edited(self, sources: Mapping[str, bytes]) -> "CompiledSubmission":
        """A copy with some of its modules replaced."""
        compiled = {name: code for name, code in self.compiled.items() if name not in sources}
        everything = {**self.sources, **sources}
        return replace(self, sources=everything, compiled=compiled, notes={}, skipped=[])

    def lines(self, module: str) -> list[str]:
        return to_text(self.sources[module]).split("\n") if module in self.sources else []

    def line(self, frame: Frame) -> str:
        lines = self.lines(frame.module)
        return lines[frame.line - 1].strip() if 0 < frame.line <= len(lines) else ""

    @contextmanager
    def session(
        self,
        module: str,
        seconds: float,
        stand_ins: Sequence[StandIn] = (),
        server: Server | None = None,
        packages: Sequence[str] = (),
        rules: QuestionRules | None = None,
    ) -> Iterator["WorkerSession"]:
        """A fresh worker that has imported `module`."""
        while True:
            session = WorkerSession(self, seconds, stand_ins, server, packages, rules)
            with closing(session):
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
        submission: CompiledSubmission,
        seconds: float,
        stand_ins: Sequence[StandIn],
        server: Server | None,
        packages: Sequence[str],
        rules: QuestionRules | None,
    ) -> None:
        self.packages, self.rules = list(packages), rules
        self._compiled = submission.with_probes() if rules else submission.compiled
        self._submission, self._stand_ins, self._server = submission, list(stand_ins), server
        self._substituted = {(each.name, each.sharing) for each in stand_ins if each.ask}
        hard_seconds = seconds * STAND_IN_FACTOR if self._substituted else seconds
        self._limits = submission.limits | {
            "question_seconds": seconds,
            "hard_seconds": hard_seconds,
        }
        self._connection = submission.executor.connect(self._limits, submission.deadline, packages)
        self._connection.passed_on = (messages.AskStandIn, FunctionResult)
        self._statements: list[Place] = []  # the top-level statements under way
        self._secret = False  # Once it has seen hidden inputs, nothing that it says is noted.
        self._arguments: Sequence[Sequence[Any]] = ()  # of each call in the request under way
        self._callbacks: dict[int, list[Callback]] = {}  # by the position of the call
        self.fatal = Fault("deadline") if time.monotonic() > submission.deadline else None
        self.module = ""
        self.used: set[str] = set()  # the course functions that the last calls reached
        self.report: Message | None = None  # what the last request found, if it asked for that

    def load(self, module: str) -> Place | None:
        """Import `module`. Return the top-level statement that ended the worker, if one did."""
        submission, self.module = self._submission, module
        if not self.fatal:
            job = messages.RunJob(
                limits=self._limits,
                module=module,
                compiled=self._compiled,
                module_of=dict(submission.module_of),
                stand_ins=self._stand_ins,
                skipped=submission.skipped if len(submission.skipped) < _MAX_RESTARTS else None,
                packages=tuple(self.packages),
                rules=self.rules,
            )
            self._connection.begin(job)
            self.request(messages.Load(), [], hidden=False)
        self.used = set()
        if not (self.fatal and self._statements):
            return None
        stuck = self._statements[-1]
        submission.note(Fault(self.fatal.kind, "", (Frame(stuck.module, stuck.line, ""),)))
        return stuck

    def reload(self, seconds: float) -> None:
        """Import the student's modules anew, with `seconds` for that and for all that follows."""
        self._connection.renew(seconds)
        self.request(messages.Reload(seconds), [], hidden=False)

    def call(self, calls: Sequence[Invocation], *, hidden: bool) -> list[Reply]:
        """One reply for each call. After `hidden` calls, the session stays secret."""
        arguments = [call.args for call in calls]
        return self.request(messages.Call(list(calls)), arguments, hidden=hidden)

    def request(
        self, request: Message, arguments: Sequence[Sequence[Any]], *, hidden: bool
    ) -> list[Reply]:
        """Send any request. It has one reply for each list of `arguments` in it.

        The worker may call back the functions in those lists.
        """
        self._secret = self._secret or hidden
        self._arguments, self._callbacks, self.used = arguments, {}, set()
        self.report = None
        replies = [] if self.fatal else self._collect(request)
        return replies + [Reply(fault=self.fatal) for _ in arguments[len(replies) :]]

    def limit_each_answer(self) -> None:
        """For answers that are not kept: each must fit the limit on results, but not their sum."""
        self._connection.passed_on += (messages.Done, messages.Inspection, RunFunction)

    def relay(self, step: Invocation | FunctionResult) -> Reply | RunFunction:
        """As a stand-in: begin or resume one call, until it ends or needs a function run."""
        if self.fatal:
            return Reply(fault=self.fatal)
        self._connection.passed_on = (messages.Used, RunFunction, messages.Done)
        sent = messages.Call([step]) if isinstance(step, Invocation) else step
        try:
            answer = self._connection.exchange(sent, (RunFunction, *_FINISHED), lambda _: None)
            if isinstance(answer, RunFunction):
                return answer
            if isinstance(answer, messages.Done) and len(answer.outcomes) == 1:
                return answer.outcomes[0].to_reply(0)
            raise WireError("it ran into a limit")
        except WireError as error:
            self.fatal = self._connection.cause(error)
            return Reply(fault=self.fatal)

    def close(self) -> None:
        self._connection.close()

    def _collect(self, request: Message) -> list[Reply]:
        count, max_printed = len(self._arguments), int(self._limits["printed_kb"] * 1000)
        try:
            ending = self._connection.exchange(request, _FINISHED, self._listen)
            assert isinstance(ending, _FINISHED)
            stopped = isinstance(ending, messages.Stopped)
            replies = [outcome.to_reply(max_printed) for outcome in ending.outcomes[: count + 1]]
            fault = replies[-1].fault if replies else None
            if stopped and fault:
                self.fatal = fault._replace(kind=self._connection.verdict or fault.kind)
                if self.fatal.kind in ("files", "threads"):
                    return []  # Any of the calls may have passed the limit unseen.
                replies[-1].fault = self.fatal
            elif stopped or len(replies) != count or self._connection.verdict:
                raise WireError
        except WireError as error:
            self.fatal = self._connection.cause(error)
            return []
        for position, reply in enumerate(replies):
            reply.callbacks = self._callbacks.get(position, [])
        return replies[:count]

    def _listen(self, message: Message) -> Message | None:
        match message:
            case messages.Used(name) if name in self._submission.module_of:
                self.used.add(name)
            case messages.BeginStatement(place) if place.module in self._submission.sources:
                self._statements.append(place)
            case messages.EndStatement() if not self._connection.verdict:
                del self._statements[-1:]
            case messages.Note(fault):
                if not self._secret:
                    self._submission.note(fault.cleaned())
            case _ if isinstance(message, messages.REPORTS) and not self.report:
                self.report = message
            case messages.Again(position):
                self._callbacks.pop(position, None)
            case messages.AskStandIn(name, args, keywords, sharing) if (
                name,
                sharing,
            ) in self._substituted and self._server:
                self.used.add(name)
                call = Invocation(name, args, keywords, sharing=sharing)
                return _passed_on(self._server.start(call))
            case FunctionResult() if self._server:
                return _passed_on(self._server.resume(message))
            case RunFunction() if 0 <= message.position < len(self._arguments):
                return self._call_back(message)
            case _:
                _unexpected(message)
        return None

    def _call_back(self, request: RunFunction) -> FunctionResult:
        """Run a function that was among a call's arguments."""
        given = [leaf for _, leaf in iter_leaves(self._arguments[request.position])]
        functions = [leaf for leaf in given if callable(leaf) and leaf.__name__ == request.function]
        if not functions:
            raise WireError("no such function")
        try:
            with np.errstate(all="ignore"):
                value = functions[0](*request.args)
        except Exception as error:
            problem = f"the function that you were given cannot use these arguments ({error})"
            return FunctionResult(None, problem)
        self._callbacks.setdefault(request.position, []).append(Callback(request.args, value))
        return FunctionResult(value)


def _passed_on(outcome: Reply | RunFunction) -> Message:
    if isinstance(outcome, RunFunction):
        return outcome
    return messages.NoAnswer() if outcome.fault else messages.Answer(outcome.value, outcome.seconds)


def _unexpected(message: Message) -> None:
    raise WireError("unexpected message")
