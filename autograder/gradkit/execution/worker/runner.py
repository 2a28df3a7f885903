"""Load a submission, and answer the trusted side's requests. `guarded.py` adds the limits."""

import importlib
import sys
import traceback
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from time import process_time
from types import FrameType
from typing import Any

import numpy as np

from gradkit.core.reply import ATTRIBUTES, OBJECTS, Fault, Frame, Invocation
from gradkit.core.steps import replay
from gradkit.core.values import changed, contents, from_wire, to_wire
from gradkit.execution import messages
from gradkit.execution.messages import Link, Message, Outcome, RunJob
from gradkit.execution.worker.loader import Function, Loader
from gradkit.execution.worker.losses import LossLog
from gradkit.execution.worker.mirror import Mirror
from gradkit.execution.worker.printed import Printed
from gradkit.execution.worker.referee import Referee
from gradkit.execution.worker.repair.versions import Versions
from gradkit.execution.worker.stand_ins import Proxies
from gradkit.execution.worker.state import call_with_state


class Runner:
    def __init__(self, link: Link, job: RunJob, folder: Path) -> None:
        self.link, self.job = link, job
        self.proxies = Proxies(link, self._off_the_clock)
        self.loader = Loader(
            job.compiled,
            job.module_of,
            link.send,
            {each.name: partial(self.proxies.replace, each) for each in job.stand_ins},
            lambda *place: job.skipped is None or place in job.skipped,
            folder=folder,
            packages=job.packages,
        )
        self.mirror = Mirror(self.loader, sign=-1)
        self.proxies.start_anew(self.loader)
        self.referee = Referee(job.rules, self.loader) if job.rules else None
        self.printed = Printed(int(job.limits["printed_kb"] * 1000))
        self.outcomes: list[Outcome] = []  # of the request under way
        self.versions = Versions(link, self.loader, self._make_calls)
        self.handlers: dict[type, Callable[[Any], list[Outcome] | None]] = {
            messages.Load: self._load,
            messages.Reload: self._reload,
            messages.Call: self._call_all,
            messages.WatchLosses: self._watch_losses,
            **self.versions.handlers,
        }
        sys.meta_path.insert(0, self.loader)

    def answer_next(self) -> Message:
        """Take one request, and give the message that ends the answer to it."""
        request = self.link.receive(self._callback)
        self.loader.used.clear()
        self.outcomes = []
        return messages.Done(self.handlers[type(request)](request) or self.outcomes)

    def close(self) -> None:
        self.loader.forget()
        sys.meta_path.remove(self.loader)

    def _load(self, request: messages.Load) -> None:
        self._import(self.job.limits["cpu_seconds"])
        self._allow(self.job.limits["question_seconds"])
        if self.printed.text:
            self.link.send(messages.Note(Fault("printed", self.printed.text)))

    def _reload(self, request: messages.Reload) -> None:
        self.loader.forget()
        self._import(request.seconds)

    def _import(self, seconds: float) -> None:
        self._allow(seconds)
        importlib.import_module(self.job.module)

    def _call_all(self, request: messages.Call) -> None:
        with self.versions.within_steps():
            self._make_calls(request.calls)

    def _watch_losses(self, request: messages.WatchLosses) -> None:
        log = LossLog()
        self.loader.on_return = log.note
        self._make_calls([request.call])
        function, losses = log.outermost()
        self.link.send(messages.Losses(function, np.array(losses)))

    def _make_calls(self, calls: list[Invocation]) -> list[Outcome]:
        shared: dict[int, np.random.Generator] = {}
        earlier, earlier_bytes = None, b""
        prepare = partial(from_wire, shared=shared)
        for call in calls:
            returned, outcome = self._attempt(call.args, prepare, partial(self._call, call))
            if contents(earlier) != earlier_bytes:
                outcome = outcome._replace(overwrote=True)
            self.outcomes.append(outcome)
            earlier, earlier_bytes = returned, contents(returned)
        return self.outcomes[len(self.outcomes) - len(calls) :]

    def _call(self, call: Invocation, args: list[Any]) -> Any:
        if call.sharing == OBJECTS:
            return self._answer_with_objects(call.name, *args)
        self.proxies.start_anew(self.loader)
        if call.script:
            return replay(call.script, self.loader.module(call.name), args)
        call, function = call._replace(args=args), self.loader.function(call.name)
        if call.sharing == ATTRIBUTES:
            return call_with_state(call, self.loader.class_of(call.name), function)
        return call.apply(function)

    def _answer_with_objects(self, name: str, is_first: bool, message: Any, send: Function) -> Any:
        """The reference's end of a mirror, which lasts for one of the student's scripts."""
        if is_first:
            self.mirror = Mirror(self.loader, sign=-1)
        self.mirror.send = send
        return self.mirror.answer(message, self.loader.function(name))

    def _attempt(
        self,
        sent: list[Any],
        prepare: Callable[[list[Any]], list[Any]],
        action: Callable[[list[Any]], Any],
    ) -> tuple[Any, Outcome]:
        """Run student code on `prepare(sent)`. Give its result as it is, and the outcome."""
        args, value, fault = prepare(sent), None, None
        self.printed.text = ""
        if self.referee:
            self.referee.start()
        start = process_time() + self.proxies.seconds
        try:
            try:
                returned = action(args)
                value = to_wire(returned)
            except (FloatingPointError, Warning):
                # The student's files made a warning an error, and warnings cost nothing.
                self.link.send(messages.Again(len(self.outcomes)))
                args, self.printed.text = prepare(sent), ""
                with warnings.catch_warnings(), np.errstate(all="ignore"):
                    warnings.simplefilter("ignore")
                    returned = action(args)
                    value = to_wire(returned)
            self.loader.check_memory()
        except BaseException as error:
            returned, value, fault = None, None, self._fault(error)
        seconds = process_time() + self.proxies.seconds - start
        breach = self.referee.finish() if self.referee else None
        outcome = Outcome(
            value=None if breach else value,
            fault=breach or fault,
            milliseconds=round(seconds * 1000),
            changed=tuple(changed(sent, args)),
            printed=self.printed.text,
        )
        return returned, outcome

    def _callback(self, name: str) -> Function:
        def call_back(*args: Any) -> Any:
            plain = [to_wire(arg) for arg in args]
            self.link.send(messages.RunFunction(name, plain, len(self.outcomes)))
            result = self.link.receive()
            assert isinstance(result, messages.FunctionResult)
            if result.error:
                raise ValueError(result.error)
            if isinstance(result.value, float):
                return np.float64(result.value)
            return from_wire(result.value, {})

        return call_back

    def _stack(self, frame: FrameType | None) -> tuple[Frame, ...]:
        return tuple(self.loader.frames(traceback.walk_stack(frame))[::-1][-6:])

    # GuardedRunner overrides these three.

    def _allow(self, seconds: float) -> None:
        pass

    def _off_the_clock(self) -> AbstractContextManager[None]:
        return nullcontext()

    def _fault(self, error: BaseException) -> Fault:
        if isinstance(error, KeyboardInterrupt):
            raise error
        return self.loader.describe(error)
