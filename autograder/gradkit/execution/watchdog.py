"""Stop the workers that the kernel's limits miss: those that sleep, or hoard files or threads."""

import contextlib
import os
import signal
import threading
import time
from dataclasses import dataclass
from pathlib import Path

from gradkit.execution.scratch import is_overfull

_TICK = 0.05
_SPARE_THREADS = 3  # the main one, a timer, and one that is ending
# Where the system does not say whether a process is asleep, a busy machine must not look like it.
_PATIENCE = 5


@dataclass(eq=False)
class Watch:
    pid: int
    limits: dict[str, float]
    seconds: float  # how long it may keep us waiting without computing
    deadline: float  # the monotonic time at which it goes, whatever it is doing
    can_signal: bool
    waiting: bool = False
    idle: float = 0
    verdict: str = ""  # the kind of fault for which it was stopped


class Watchdog:
    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self._watches: set[Watch] = set()
        self._lock, self._closed = threading.Lock(), threading.Event()
        self._thread = threading.Thread(target=self._patrol, daemon=True)
        self._thread.start()

    def add(self, watch: Watch) -> None:
        with self._lock:
            self._watches.add(watch)

    def remove(self, watch: Watch) -> None:
        """Call this before the process is reaped, while its id is still its own."""
        with self._lock:
            self._watches.discard(watch)

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def too_many_files(self, limits: dict[str, float]) -> bool:
        return is_overfull(self.scratch, limits["files_mb"])

    def _patrol(self) -> None:
        while not self._closed.wait(_TICK):
            with self._lock:
                for watch in self._watches:
                    with contextlib.suppress(OSError):
                        self._inspect(watch)

    def _inspect(self, watch: Watch) -> None:
        if watch.verdict:
            # It has had one tick to say where it was. On Windows any signal ends a process.
            return os.kill(watch.pid, getattr(signal, "SIGKILL", signal.SIGTERM))
        asleep, threads = _state(watch.pid)
        if watch.waiting:
            watch.idle += _TICK * asleep
        if self.too_many_files(watch.limits):
            watch.verdict = "files"
        elif threads > watch.limits["threads"] + _SPARE_THREADS:
            watch.verdict = "threads"
        elif watch.idle > watch.seconds:
            watch.verdict = "asleep"
        elif time.monotonic() > watch.deadline:
            watch.verdict = "deadline"
        if watch.verdict and watch.can_signal:
            os.kill(watch.pid, signal.SIGPROF)


def _state(pid: int) -> tuple[float, int]:
    """How much of a tick counts as asleep, and the number of threads."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
    except FileNotFoundError:
        return 1 / _PATIENCE, 1
    return {b"R": 0.02, b"D": 0.1}.get(fields[0], 1), int(fields[17])
