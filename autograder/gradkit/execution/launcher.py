"""Start and stop worker processes: forks of a warm process on Linux, fresh ones elsewhere.

This module does not import NumPy, so a caller can start a launcher while it loads the rest.
"""

import contextlib
import importlib.util
import os
import shutil
import socket
import struct
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gradkit.core.errors import UserError
from gradkit.execution import scratch
from gradkit.execution.watchdog import Watchdog

Confinement = Literal["full", "container", "none"]

CAN_FORK = sys.platform == "linux" and hasattr(os, "fork")
_NUMBER = struct.Struct("q")
_SPARES = 3  # fresh processes that start ahead of need
_START = """import sys
standard = sys.path[:]
sys.path.append(sys.argv[3])
import gradkit
sys.path[-1:] = sys.argv[4:]
from gradkit.execution.worker.main import main
main(*sys.argv[1:3], standard)"""
_FLAGS = ("-I", "-S", "-X", "utf8")
_INHERITED = ("SYSTEMROOT", "LD_LIBRARY_PATH", "OPENBLAS_CORETYPE")
# One heap that is kept for reuse: fresh pages are slow, and spare heaps count against the limit.
_MALLOC = {
    "MALLOC_ARENA_MAX": "1",
    "MALLOC_MMAP_THRESHOLD_": "8000000",
    "MALLOC_TRIM_THRESHOLD_": "32000000",
}
_ONE_THREAD = ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


@dataclass
class Process:
    pid: int
    reader: int
    writer: int
    reap: Callable[[], int]  # kills it, and gives its exit status


class Launcher:
    def __init__(self, confinement: Confinement, fork: bool = CAN_FORK) -> None:
        self.confinement, self.fork = confinement, fork
        self._folder = Path(tempfile.mkdtemp(prefix="gradkit-")).resolve()
        self.scratch = self._folder / "root" / "scratch"  # A jail is built around it.
        self.scratch.mkdir(parents=True)
        self.watchdog = Watchdog(self.scratch)
        self._ready = False
        if fork:
            self._control, theirs = socket.socketpair()
            with theirs:
                self._started = deque([self._python("fork", theirs.fileno())])
        else:
            self._started = deque(self._python("spawn", subprocess.PIPE) for _ in range(2))

    def wait_until_ready(self) -> None:
        """Raise UserError if workers cannot be confined here."""
        if self._ready:
            return
        output = self._started[0].stdout
        assert output
        problem = output.readline().decode(errors="replace")
        if not problem:
            raise UserError(f"{sys.executable} could not start a worker that imports NumPy.")
        if problem.strip():
            raise UserError(
                f"Student code cannot be confined here: {problem.strip()}.\n"
                "Grade on Linux 5.13 or later with libseccomp (WSL 2 will do), or on macOS.\n"
                "To run the code with all of your own rights, add --unconfined."
            )
        self._ready = True

    def start(self) -> Process:
        self.wait_until_ready()
        return self._fork() if self.fork else self._take_spare()

    def stop(self, process: Process) -> int:
        status = process.reap()
        self.clear_scratch()
        return status

    def clear_scratch(self) -> None:
        scratch.clear(self.scratch)

    def close(self) -> None:
        self.watchdog.close()
        if self.fork:
            self._control.close()  # The warm process then ends, and takes its forks with it.
        while self._started:
            with self._started.pop() as child:
                if not (self.fork and self._ready):
                    child.kill()
        self.clear_scratch()
        shutil.rmtree(self._folder, ignore_errors=True)

    def _fork(self) -> Process:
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

        return Process(pid, reader, writer, reap)

    def _request(self, number: int, *pipes: int) -> int:
        socket.send_fds(self._control, [_NUMBER.pack(number)], pipes)
        return int(_NUMBER.unpack(self._control.recv(_NUMBER.size))[0])

    def _take_spare(self) -> Process:
        child, self._ready = self._started.popleft(), False
        while len(self._started) < min(_SPARES, os.cpu_count() or 1):
            self._started.append(self._python("spawn", subprocess.PIPE))
        assert child.stdout and child.stdin

        def reap() -> int:
            with child:
                child.kill()
            return child.returncode

        return Process(child.pid, child.stdout.fileno(), child.stdin.fileno(), reap)

    def _python(self, mode: str, stdin: int) -> "subprocess.Popen[bytes]":
        """A new interpreter that inherits neither our memory, our environment nor our path."""
        confined = self.confinement != "none"
        kept = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment = (kept if confined else dict(os.environ)) | dict.fromkeys(_ONE_THREAD, "1")
        environment |= _MALLOC
        packages = ["gradkit", "numpy", *(["landlock", "pyseccomp"] if confined else [])]
        return subprocess.Popen(
            [sys.executable, *_FLAGS, "-c", _START, mode, self.confinement, *_homes(packages)],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            cwd=self.scratch,
            env=environment,
            start_new_session=self.fork,
        )


def can_confine() -> bool:
    with contextlib.closing(Launcher("full")) as launcher, contextlib.suppress(UserError):
        launcher.wait_until_ready()
        return True
    return False


def _homes(packages: list[str]) -> list[str]:
    """The folders from which this interpreter would import `packages`."""
    specs = [spec for name in packages if (spec := importlib.util.find_spec(name))]
    files = [Path(spec.origin or "").absolute() for spec in specs]
    return [str(file.parents[file.name == "__init__.py"]) for file in files]
