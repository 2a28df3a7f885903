"""The trusted end of the pipe to one worker process, and what it means when that worker ends."""

import re
from typing import Any

from gradkit.core.reply import Fault, Frame, as_list, printable
from gradkit.core.wire import Channel, Handle, HungUpError, TooLargeError, WireError
from gradkit.execution.launcher import Launcher
from gradkit.execution.watchdog import Watch

_CRASH_FRAME = re.compile(r'File "([\w/]{1,60})\.py", line (\d{1,9}) in (\S{1,60})')
_GRACE = 2  # seconds, so that a worker's own count of its sleep runs out first
_KILLED = -9  # by the kernel, at the hard limit on CPU time


class Connection:
    def __init__(self, launcher: Launcher, limits: dict[str, float], deadline: float) -> None:
        self._launcher, self._process = launcher, launcher.start()
        allowance = limits["returned_mb"] * 1e6
        self._channel = Channel(self._process.reader, self._process.writer, allowance)
        patience = limits["hard_seconds"] + _GRACE
        self._watch = Watch(self._process.pid, limits, patience, deadline, launcher.fork)
        self._status: int | None = None
        self.relayed: tuple[str, ...] = ()  # the kinds of message that are passed on, not kept
        launcher.watchdog.add(self._watch)

    @property
    def verdict(self) -> str:
        """The limit that the worker has broken, as seen from outside, if any."""
        if not self._watch.verdict and self._launcher.watchdog.too_many_files(self._watch.limits):
            return "files"
        return self._watch.verdict

    def begin(self, *job: Any) -> None:
        """Hand over the job. No student code has run yet, so a failure here is the grader's."""
        self.send(*job)
        try:
            answer = self.receive()
        except WireError:
            answer = ["it ended"]
        if answer != ["ready"] and self._watch.verdict != "deadline":
            raise RuntimeError(f"a worker could not start: {answer}")

    def renew(self, seconds: float) -> None:
        """Start on another question: an empty scratch folder, and new allowances."""
        self._launcher.clear_scratch()
        self._watch.seconds, self._watch.idle = seconds, 0
        self._channel.allowance = self._watch.limits["returned_mb"] * 1e6

    def send(self, *message: Any) -> None:
        self._watch.waiting = True
        self._channel.send(*message)

    def receive(self) -> list[Any]:
        """A message that is only passed on must fit in the allowance, but uses none of it."""
        self._watch.waiting, allowance = True, self._channel.allowance
        try:
            message = as_list(self._channel.receive(Handle))
        finally:
            self._watch.waiting = False
        if not (message and isinstance(message[0], str)):
            raise WireError("unexpected message")
        if message[0] in self.relayed:
            self._channel.allowance = allowance
        return message

    def cause(self, error: WireError) -> Fault:
        """End the worker, and say why the conversation broke off."""
        verdict, status = self.verdict, self.close()
        if verdict or isinstance(error, TooLargeError):
            return Fault(verdict or "returned")
        last_words = error.args[0] if isinstance(error, HungUpError) else ""
        if isinstance(error, HungUpError) and not last_words and status == _KILLED:
            return Fault("killed")
        found = _CRASH_FRAME.findall(printable(last_words))[:6]
        return Fault("crash", "", tuple(Frame(m, int(n), f) for m, n, f in reversed(found)))

    def close(self) -> int:
        if self._status is None:
            self._launcher.watchdog.remove(self._watch)
            self._status = 0
            self._status = self._launcher.stop(self._process)
        return self._status
