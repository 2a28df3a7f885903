"""One worker process's life: enter the sandbox, compile or run a submission, and then end."""

import faulthandler
import os
import sys
import warnings
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple, NoReturn

import numpy as np

from gradkit.core.reply import Fault, Frame
from gradkit.core.wire import Channel, TooLargeError
from gradkit.execution import messages
from gradkit.execution.messages import CompileJob, Link, Outcome, PipeLink, RunJob
from gradkit.execution.worker.clock import Clock
from gradkit.execution.worker.compiler import compile_module
from gradkit.execution.worker.limits import MemoryGauge, apply_limits
from gradkit.execution.worker.rules import Rules
from gradkit.execution.worker.runner import Runner

_exit = os._exit


class Setting(NamedTuple):
    """What a worker learns of its surroundings before it gets a job."""

    lock: Callable[[], None]  # the last step into the sandbox
    readable: tuple[str, ...]
    memory_in_use: int  # 0 where the kernel cannot limit memory
    signals: bool


def serve(channel: Channel, setting: Setting) -> NoReturn:
    """Do the one job that arrives on `channel`, within the limits that come with it."""
    link = PipeLink(channel)
    try:
        job = link.receive()
        assert isinstance(job, CompileJob | RunJob)
        apply_limits(job.limits, setting.memory_in_use)
        setting.lock()
        faulthandler.enable(channel.writer, all_threads=False)
        warnings.simplefilter("ignore")
        if isinstance(job, CompileJob):
            _compile_all(link, job)
        else:
            runner = GuardedRunner(link, job, setting)
            link.send(messages.Ready())
            while True:
                link.send(runner.answer_next())
    except Exception as error:
        link.send(messages.Failed(repr(error)))
    finally:
        _exit(0)


def _compile_all(link: Link, job: CompileJob) -> NoReturn:
    link.send(messages.Ready())
    while True:
        request = link.receive()
        assert isinstance(request, messages.Compile)
        statements = compile_module(request.module, request.source, job.portable, job.probed)
        link.send(messages.Compiled(statements))


class GuardedRunner(Runner):
    """A runner that has its process to itself, and ends it at a limit."""

    def __init__(self, link: Link, job: RunJob, setting: Setting) -> None:
        super().__init__(link, job, Path.cwd())
        self.clock = Clock(lambda kind, at: self._stop(kind, self._stack(at)), setting.signals)
        self.rules = Rules(setting.readable, job.limits, self._stop_here)
        if not setting.memory_in_use:
            self.loader.check_memory = MemoryGauge(job.limits["memory_mb"]).check
        sys.stdout = sys.stderr = self.printed
        sys.breakpointhook = lambda *args, **kwargs: None
        os._exit = lambda status: self._stop_here("exit")
        self.rules.install()

    def _reload(self, request: messages.Reload) -> None:
        os.chdir(self.rules.scratch)
        super()._reload(request)

    def _import(self, seconds: float) -> None:
        warnings.simplefilter("ignore")
        np.seterr(all="warn", under="ignore")
        super()._import(seconds)

    def _allow(self, seconds: float) -> None:
        self.clock.allow(seconds)

    def _off_the_clock(self) -> AbstractContextManager[None]:
        return self.clock.paused()

    def _fault(self, error: BaseException) -> Fault:
        if isinstance(error, TooLargeError) and not self.versions.is_open:
            self._stop("returned", ())
        return self.loader.describe(error)

    def _stop_here(self, kind: str) -> NoReturn:
        self._stop(kind, self._stack(sys._getframe()))

    def _stop(self, kind: str, frames: tuple[Frame, ...]) -> NoReturn:
        try:
            last = Outcome(fault=Fault(kind, "", frames), printed=self.printed.text)
            self.link.send(messages.Stopped([*self.outcomes, last]))
        finally:
            _exit(0)
