"""One worker's life: compile a submission, or load it and answer calls, and then end."""

import faulthandler
import importlib
import io
import os
import sys
import traceback
import warnings
from collections.abc import Callable
from functools import partial
from types import FrameType
from typing import Any, NamedTuple, NoReturn

import numpy as np

from gradkit.core.values import changed, contents, from_wire, to_wire
from gradkit.core.wire import Channel, TooLargeError
from gradkit.execution.worker.clock import Clock
from gradkit.execution.worker.compiler import compile_module
from gradkit.execution.worker.limits import MemoryGauge, apply_limits
from gradkit.execution.worker.loader import Frame, Function, Loader
from gradkit.execution.worker.rules import Rules
from gradkit.execution.worker.stand_ins import Proxies, StandIn

_exit = os._exit


class Setting(NamedTuple):
    """What a worker learns of its surroundings before it gets a job."""

    lock: Callable[[], None]  # the last step into the sandbox
    readable: tuple[str, ...]
    memory_in_use: int  # 0 where the kernel cannot limit memory
    signals: bool


def serve(channel: Channel, setting: Setting) -> NoReturn:
    """Do the one job that arrives on `channel`, within the limits that come with it."""
    try:
        job, limit_pairs, *details = channel.receive()
        limits = dict(limit_pairs)
        apply_limits(limits, setting.memory_in_use)
        setting.lock()
        faulthandler.enable(channel.writer, all_threads=False)
        warnings.simplefilter("ignore")
        runner = Runner(channel, limits, setting, *details) if job == "load" else None
        channel.send("ready")
        if runner:
            runner.answer_calls()
        portable, *sources = details
        for name, source in sources:
            channel.send("compiled", compile_module(name, source, portable))
    except Exception as error:
        channel.send("failed", repr(error))
    finally:
        _exit(0)


class Printed(io.TextIOBase):
    """Keeps the start of what is printed, and drops the rest."""

    encoding = "utf-8"

    def __init__(self, limit: int) -> None:
        self.text, self.limit, self.buffer = "", limit, self

    def write(self, text: Any) -> int:
        if len(self.text) < self.limit:
            self.text += str(text[: self.limit - len(self.text)])
        return len(text)

    def reconfigure(self, **options: Any) -> None:
        pass


class Runner:
    def __init__(
        self,
        channel: Channel,
        limits: dict[str, float],
        setting: Setting,
        module: str,
        compiled: list[tuple[str, bytes]],
        module_of: list[tuple[str, str]],
        stand_ins: list[list[Any]],
        skipped: list[list[Any]] | None,
    ) -> None:
        self.channel, self.limits, self.module = channel, limits, module
        self.clock = Clock(lambda kind, at: self._stop(kind, self._stack(at)), setting.signals)
        self.rules = Rules(setting.readable, limits, self._stop_here)
        proxies = Proxies(channel, self.clock)
        self.loader = Loader(
            dict(compiled),
            dict(module_of),
            channel.send,
            {fields[0]: partial(proxies.replace, StandIn(*fields)) for fields in stand_ins},
            lambda *statement: skipped is None or list(statement) in skipped,
        )
        if not setting.memory_in_use:
            self.loader.check_memory = MemoryGauge(limits["memory_mb"]).check
        self.printed = Printed(int(limits["printed_kb"] * 1000))
        self.replies: list[Any] = []
        self.first_nan: list[Frame] = []
        self._take_over()

    def answer_calls(self) -> None:
        self._import(self.limits["cpu_seconds"])
        self.clock.allow(self.limits["question_seconds"])
        if self.printed.text:
            self.channel.send("note", "printed", self.printed.text, [])
        self.channel.send("done", [])
        while True:
            request, detail = self.channel.receive(self._callback)
            self.loader.used.clear()
            self.replies = []
            if request == "call":
                self._call_all(detail)
            else:
                self.loader.forget()
                os.chdir(self.rules.scratch)
                self._import(detail)
            self.channel.send("done", self.replies)

    def _import(self, seconds: float) -> None:
        self.clock.allow(seconds)
        warnings.simplefilter("ignore")
        np.seterr(all="call", under="ignore")
        np.seterrcall(self._note_nan)
        importlib.import_module(self.module)

    def _call_all(self, calls: list[tuple[str, list[Any]]]) -> None:
        shared: dict[int, np.random.Generator] = {}
        earlier, earlier_bytes = None, b""
        for name, sent in calls:
            args, value, fault = from_wire(sent, shared), None, None
            self.printed.text, self.first_nan = "", []
            try:
                try:
                    returned, value = self._call(name, args)
                except (FloatingPointError, Warning):
                    # The student's files made a warning an error, and warnings cost nothing.
                    self.channel.send("again", len(self.replies))
                    args, self.printed.text = from_wire(sent, shared), ""
                    with warnings.catch_warnings(), np.errstate(all="call", under="ignore"):
                        warnings.simplefilter("ignore")
                        returned, value = self._call(name, args)
            except TooLargeError:
                self._stop("returned", [])
            except BaseException as error:
                returned, fault = None, self.loader.describe(error)
            overwrote = contents(earlier) != earlier_bytes
            earlier, earlier_bytes = returned, contents(returned)
            self.replies.append(
                [value, fault, changed(sent, args), overwrote, self.printed.text, self.first_nan]
            )

    def _call(self, name: str, args: list[Any]) -> tuple[Any, Any]:
        """The result as it was returned, and as plain data."""
        returned = self.loader.function(name)(*args)
        value = to_wire(returned)
        self.loader.check_memory()
        return returned, value

    def _note_nan(self, kind: str, flag: int) -> None:
        self.first_nan = self.first_nan or self._stack(sys._getframe())[-1:]
        warnings.warn(f"{kind} encountered", RuntimeWarning, stacklevel=2)  # as NumPy would

    def _callback(self, name: str) -> Function:
        def call_back(*args: Any) -> Any:
            self.channel.send("callback", name, [to_wire(arg) for arg in args], len(self.replies))
            value, error = self.channel.receive()
            if error:
                raise ValueError(error)
            return np.float64(value) if isinstance(value, float) else from_wire(value, {})

        return call_back

    def _take_over(self) -> None:
        sys.meta_path.insert(0, self.loader)
        sys.stdout = sys.stderr = self.printed
        sys.breakpointhook = lambda *args, **kwargs: None
        os._exit = lambda status: self._stop_here("exit")
        self.rules.install()

    def _stop_here(self, kind: str) -> NoReturn:
        self._stop(kind, self._stack(sys._getframe()))

    def _stack(self, frame: FrameType | None) -> list[Frame]:
        return self.loader.frames(traceback.walk_stack(frame))[::-1][-6:]

    def _stop(self, kind: str, frames: list[Frame]) -> NoReturn:
        try:
            last = [None, [kind, "", frames], [], False, self.printed.text, []]
            self.channel.send("stopped", [*self.replies, last])
        finally:
            _exit(0)
