"""Stop student code when it has computed, or slept, for too long.

The trusted side has its own, harder limits, for code that gets round this.
"""

import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from types import FrameType
from typing import NoReturn

_sleep = time.sleep


class Clock:
    def __init__(self, stop: Callable[[str, FrameType | None], NoReturn], signals: bool) -> None:
        self._stop, self._signals = stop, signals
        self._deadline = self._may_sleep = inf
        time.sleep = self._counted_sleep  # type: ignore[assignment]
        if signals:
            signal.signal(signal.SIGPROF, lambda _, frame: stop("timeout", frame))
        else:
            threading.Thread(target=self._keep_time, daemon=True).start()

    def allow(self, seconds: float) -> None:
        """From now on: this much CPU time, and as much sleep and a second more."""
        self._may_sleep = seconds + 1
        self._set(seconds)

    @contextmanager
    def paused(self) -> Iterator[None]:
        left = self._deadline - time.process_time()
        self._set(inf)
        try:
            yield
        finally:
            self._set(left)

    def _set(self, seconds: float) -> None:
        self._deadline = time.process_time() + seconds
        if self._signals:
            signal.setitimer(signal.ITIMER_PROF, 0 if seconds == inf else max(seconds, 1e-6))
        if seconds <= 0:  # A timer that is set again and again may never get to ring.
            self._stop("timeout", sys._getframe())

    def _counted_sleep(self, seconds: float) -> None:
        if threading.current_thread() is threading.main_thread():
            self._may_sleep -= max(seconds, 0)
            if self._may_sleep < 0:
                self._stop("asleep", sys._getframe())
        _sleep(seconds)

    def _keep_time(self) -> None:
        while time.process_time() < self._deadline:
            _sleep(0.05)
        self._stop("timeout", sys._current_frames()[threading.main_thread().ident or 0])
