"""Workers as forks of a warm process that has imported NumPy and never sees a submission."""

import os
import socket
import struct
from collections.abc import Sequence

from gradkit.execution.processes import Confinement, Process, ProcessExecutor, await_start

_NUMBER = struct.Struct("q")


class ForkedExecutor(ProcessExecutor):
    def __init__(self, confinement: Confinement, packages: Sequence[str] = ()) -> None:
        super().__init__(confinement, packages)
        self._ready = False
        self._control, theirs = socket.socketpair()
        with theirs:
            self._warm = self._python("fork", theirs.fileno(), own_session=True)

    def wait_until_ready(self) -> None:
        if not self._ready:
            await_start(self._warm, self._packages)
            self._ready = True

    def _end_interpreters(self) -> None:
        self._control.close()  # The warm process then ends, and takes its forks with it.
        with self._warm:
            if not self._ready:
                self._warm.kill()

    def _start(self) -> Process:
        (their_reader, writer), (reader, their_writer) = os.pipe(), os.pipe()
        pid = self._request(0, their_reader, their_writer)
        os.close(their_reader)
        os.close(their_writer)

        def reap() -> int:
            try:
                return self._request(pid)
            finally:
                os.close(reader)
                os.close(writer)

        return Process(pid, reader, writer, reap, can_signal=True)

    def _request(self, number: int, *pipes: int) -> int:
        socket.send_fds(self._control, [_NUMBER.pack(number)], pipes)
        return int(_NUMBER.unpack(self._control.recv(_NUMBER.size))[0])
