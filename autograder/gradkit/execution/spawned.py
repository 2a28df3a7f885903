"""Workers as new interpreters, for systems on which a fork is unsafe or impossible."""

import os
import subprocess
from collections import deque
from collections.abc import Sequence

from gradkit.execution.processes import Confinement, Process, ProcessExecutor, await_start

_SPARES = 3  # interpreters that start ahead of need


class SpawnedExecutor(ProcessExecutor):
    def __init__(self, confinement: Confinement, packages: Sequence[str] = ()) -> None:
        super().__init__(confinement, packages)
        self._spares = deque(self._spawn() for _ in range(2))
        self._next_is_ready = False

    def wait_until_ready(self) -> None:
        if not self._next_is_ready:
            await_start(self._spares[0], self._packages)
            self._next_is_ready = True

    def _end_interpreters(self) -> None:
        while self._spares:
            with self._spares.pop() as child:
                child.kill()

    def _start(self) -> Process:
        child, self._next_is_ready = self._spares.popleft(), False
        while len(self._spares) < min(_SPARES, os.cpu_count() or 1):
            self._spares.append(self._spawn())
        assert child.stdout and child.stdin

        def reap() -> int:
            with child:
                child.kill()
            return child.returncode

        reader, writer = child.stdout.fileno(), child.stdin.fileno()
        return Process(child.pid, reader, writer, reap, can_signal=False)

    def _spawn(self) -> "subprocess.Popen[bytes]":
        return self._python("spawn", subprocess.PIPE, own_session=False)
