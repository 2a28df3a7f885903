"""The entry point of a worker process, or of the warm process that forks them."""

import gc
import os
import signal
import socket
import struct
import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np

from gradkit.core.wire import Channel
from gradkit.execution.worker import rules
from gradkit.execution.worker.guarded import Setting, serve
from gradkit.execution.worker.limits import address_space, open_sizes
from gradkit.execution.worker.packages import load as load_packages

NUMBER = struct.Struct("q")


def main(mode: str, confinement: str, packages: list[str], standard_path: list[str]) -> None:
    incoming, outgoing = os.dup(0), os.dup(1)
    if sys.platform == "win32":
        import msvcrt

        msvcrt.setmode(incoming, os.O_BINARY)
        msvcrt.setmode(outgoing, os.O_BINARY)
    _silence()
    _warm_up()
    full_path = sys.path[:]
    sys.path[:] = standard_path
    library = rules.library() + load_packages(packages, full_path)
    sys.path[:] = full_path
    with open_sizes() as sizes:  # opened first, as /proc is closed afterwards
        lock, problem = _confine(confinement, library)
        memory_in_use = address_space(sizes)
    _settle_in()
    rules.disable_unaudited()
    sys.path[:] = standard_path  # What is allowed is loaded, and nothing else is to be found.
    os.write(outgoing, " ".join(problem.split()).encode() + b"\n")
    if problem:
        return
    readable = tuple(map(rules.as_folder, library))
    setting = Setting(lock, readable, memory_in_use, signals=mode == "fork")
    if mode == "spawn":
        serve(Channel(incoming, outgoing), setting)
    os.close(outgoing)
    _fork_on_request(socket.socket(fileno=incoming), setting)


def _warm_up() -> None:
    """Load what would be loaded lazily, while shared libraries can still be opened."""
    square = np.random.default_rng(0).normal(size=(8, 8))
    np.linalg.lstsq(square @ square, np.linalg.inv(square), rcond=None)
    "".encode("utf-8-sig")
    if sys.platform != "win32":
        __import__("resource")


def _silence() -> None:
    null = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(null, stream)


def _confine(confinement: str, library: list[Path]) -> tuple[Callable[[], None], str]:
    """What each worker calls to lock itself in, and the reason if that cannot work here."""
    if confinement == "none":
        return lambda: None, ""
    try:
        from gradkit.execution.sandbox import prepare

        return prepare(confinement, library), ""
    except Exception as error:
        return lambda: None, str(error) or repr(error)


def _settle_in() -> None:
    """Give student code the same environment everywhere, with the scratch folder as its home."""
    for name in os.environ.keys() - {"SYSTEMROOT", "PATH"}:  # Windows finds its DLLs by these.
        os.environ.pop(name)
    for name in ("TMPDIR", "HOME", "USERPROFILE"):
        os.environ[name] = str(Path.cwd())
    os.environ["USER"] = "student"
    if "tempfile" in sys.modules:  # A package may have had it choose a folder already.
        vars(sys.modules["tempfile"])["tempdir"] = None


def _fork_on_request(control: socket.socket, setting: Setting) -> None:
    """Fork for a 0 that comes with two pipes; kill and reap for a process id.

    No submission and no input ever passes through this process, so every fork starts clean.
    """
    gc.freeze()
    children: set[int] = set()
    try:
        while (request := socket.recv_fds(control, NUMBER.size, 2))[0]:
            (pid,), pipes = NUMBER.unpack(request[0]), request[1]
            if pid:
                os.kill(pid, signal.SIGKILL)
                answer = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
                children.remove(pid)
            else:
                if (answer := os.fork()) == 0:
                    control.close()
                    serve(Channel(*pipes), setting)
                children.add(answer)
                for pipe in pipes:
                    os.close(pipe)
            control.send(NUMBER.pack(answer))
    finally:
        for pid in children:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
        os._exit(0)
