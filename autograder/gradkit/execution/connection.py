"""The trusted end of the pipe to one worker process, and what it means when that worker ends."""

import re

from gradkit.core.reply import Fault, Frame, printable
from gradkit.core.wire import Channel, Handle, HungUpError, TooLargeError, WireError
from gradkit.execution import scratch
from gradkit.execution.executor import Listener
from gradkit.execution.messages import Failed, Message, PipeLink, Ready
from gradkit.execution.processes import Process
from gradkit.execution.watchdog import Watch, Watchdog

_CRASH_FRAME = re.compile(r'File "([\w/]{1,60})\.py", line (\d{1,9}) in (\S{1,60})')
_GRACE = 2  # seconds, so that a worker's own count of its sleep runs out first
_KILLED = -9  # by the kernel, at the hard limit on CPU time


class PipeConnection:
    """See `executor.Connection` for what each method means."""

    def __init__(
        self, process: Process, watchdog: Watchdog, limits: dict[str, float], deadline: float
    ) -> None:
        self._process, self._watchdog = process, watchdog
        self._channel = Channel(process.reader, process.writer, limits["returned_mb"] * 1e6)
        self._link = PipeLink(self._channel)
        patience = limits["hard_seconds"] + _GRACE
        self._watch = Watch(process.pid, limits, patience, deadline, process.can_signal)
        self._status: int | None = None
        self.passed_on: tuple[type, ...] = ()
        watchdog.add(self._watch)

    @property
    def verdict(self) -> str:
        if not self._watch.verdict and self._watchdog.too_many_files(self._watch.limits):
            return "files"
        return self._watch.verdict

    def begin(self, job: Message) -> None:
        try:
            answer = self.exchange(job, (Ready, Failed), lambda message: None)
        except WireError:
            answer = Failed("it ended")
        if isinstance(answer, Failed) and self._watch.verdict != "deadline":
            raise RuntimeError(f"a worker could not start: {answer.error}")

    def exchange(self, sent: Message, until: tuple[type, ...], listener: Listener) -> Message:
        self._send(sent)
        while True:
            received = self._receive()
            if isinstance(received, until):
                return received
            answer = listener(received)
            if answer is not None:
                self._send(answer)

    def renew(self, seconds: float) -> None:
        scratch.clear(self._watchdog.scratch)
        self._watch.seconds, self._watch.idle = seconds, 0
        self._channel.allowance = self._watch.limits["returned_mb"] * 1e6

    def cause(self, error: WireError) -> Fault:
        verdict = self.verdict
        self.close()
        if verdict or isinstance(error, TooLargeError):
            return Fault(verdict or "returned")
        last_words = error.args[0] if isinstance(error, HungUpError) else ""
        if isinstance(error, HungUpError) and not last_words and self._status == _KILLED:
            return Fault("killed")
        found = _CRASH_FRAME.findall(printable(last_words))[:6]
        return Fault("crash", "", tuple(Frame(m, int(n), f) for m, n, f in reversed(found)))

    def close(self) -> None:
        if self._status is None:
            self._watchdog.remove(self._watch)
            self._status = 0
            self._status = self._process.reap()
            scratch.clear(self._watchdog.scratch)

    def _send(self, sent: Message) -> None:
        self._watch.waiting = True
        self._link.send(sent)

    def _receive(self) -> Message:
        """A message that is only passed on must fit in the allowance, but uses none of it."""
        self._watch.waiting, allowance = True, self._channel.allowance
        try:
            received = self._link.receive(Handle)
        finally:
            self._watch.waiting = False
        if isinstance(received, self.passed_on):
            self._channel.allowance = allowance
        return received
