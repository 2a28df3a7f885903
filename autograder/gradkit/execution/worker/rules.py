"""Refuse what the sandbox would refuse, in plain words and on every system.

This gives check.py and the grader one verdict. It is no protection: code can switch it off.
"""

import contextlib
import errno
import importlib
import os
import sys
import sysconfig
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from gradkit.execution.scratch import is_overfull

_PROCESS = "start a process"
_NEVER = {
    "subprocess.Popen": _PROCESS,
    "os.system": _PROCESS,
    "os.exec": _PROCESS,
    "os.fork": _PROCESS,
    "os.forkpty": _PROCESS,
    "os.posix_spawn": _PROCESS,
    "os.spawn": _PROCESS,
    "os.startfile": _PROCESS,
    "_winapi.CreateProcess": _PROCESS,
    "socket.__new__": "use the network or a socket",
    "socket.getaddrinfo": "use the network or a socket",
    "socket.gethostbyname": "use the network or a socket",
    "os.kill": "send a signal",
    "os.killpg": "send a signal",
    "signal.pthread_kill": "send a signal",
    "os.link": "make a link",
    "os.symlink": "make a link",
    "os.chown": "change a file's owner",
    "resource.setrlimit": "change its limits",
}
# These raise no audit event: (module, function, what it would do).
_UNAUDITED = [
    ("_posixsubprocess", "fork_exec", _PROCESS),
    ("_multiprocessing", "SemLock", "use multiprocessing"),
    ("_posixshmem", "shm_open", "use multiprocessing"),
]
_LISTS = ("os.listdir", "os.scandir")
# Each event that changes a file, and how many of its first arguments are paths.
_CHANGES = {
    "os.mkdir": 1,
    "os.rmdir": 1,
    "os.remove": 1,
    "os.rename": 2,
    "os.chmod": 1,
    "os.utime": 1,
    "sqlite3.connect": 1,
}
_WATCHED = {"open", "os.truncate", *_LISTS, *_CHANGES, *_NEVER}


class RefusedError(PermissionError):
    """Its message completes "Your code tried to ..."."""


def library() -> list[Path]:
    """All that student code may read: the standard library and NumPy, but nothing beside them."""
    standard = Path(sysconfig.get_path("stdlib"))
    unwanted = {"site-packages", "dist-packages", "test", "idlelib", "ensurepip", "tkinter"}
    entries = [entry for entry in standard.iterdir() if entry.name not in unwanted]
    extensions = [Path(folder) for folder in sys.path if folder.endswith(("lib-dynload", "DLLs"))]
    found = [*entries, *extensions, Path(np.__file__).parent]
    return [path for path in dict.fromkeys(found) if path.exists()]


def disable_unaudited() -> None:
    for name, function, deed in _UNAUDITED:
        with contextlib.suppress(ImportError):
            module = importlib.import_module(name)
            refusal = _refusal(deed)
            vars(refusal)["SEM_VALUE_MAX"] = 1  # multiprocessing reads this on import
            setattr(module, function, refusal)


def _refusal(deed: str) -> Callable[..., NoReturn]:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise RefusedError(deed)

    return refuse


class Rules:
    """`stop` ends the worker with a kind of fault. The current folder is the scratch folder."""

    def __init__(
        self, readable: tuple[str, ...], limits: dict[str, float], stop: Callable[[str], NoReturn]
    ) -> None:
        self.scratch, self.enforced = Path.cwd(), True
        self._readable, self._limits, self._stop = readable, limits, stop

    def install(self) -> None:
        sys.addaudithook(self._audit)
        start, others = threading.Thread.start, threading.active_count()

        def counted_start(thread: threading.Thread) -> None:
            if self.enforced and threading.active_count() - others >= self._limits["threads"]:
                self._stop("threads")
            start(thread)

        threading.Thread.start = counted_start  # type: ignore[method-assign, assignment]

    def _audit(self, event: str, args: tuple[Any, ...]) -> None:
        if event not in _WATCHED or not self.enforced:
            return
        if event in _NEVER:
            raise RefusedError(_NEVER[event])
        if event == "os.truncate":
            if not isinstance(args[0], int):
                raise RefusedError("truncate a file without opening it")
        elif event in _CHANGES:
            for path in args[: _CHANGES[event]]:
                self._before_writing(path)
            if event == "os.utime":  # The sandbox ignores it, and `Path.touch` needs its error.
                os.stat(args[0])  # noqa: PTH116
        elif event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC):
            self._before_writing(args[0])
        else:
            self._before_reading(args[0] or ".", listing=event in _LISTS)

    def _before_reading(self, path: Any, listing: bool) -> None:
        if _is_no_file(path) or (listing and path in sys.path):
            return
        place = as_folder(path)
        if place.startswith(as_folder(self.scratch)) or place.startswith(self._readable):
            return
        if not os.path.lexists(path):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), path)
        raise RefusedError(f"read {os.fsdecode(path)}, which is outside its scratch folder")

    def _before_writing(self, path: Any) -> None:
        if _is_no_file(path):
            return
        if not as_folder(path).startswith(as_folder(self.scratch)):
            raise RefusedError(f"change {os.fsdecode(path)}, which is outside its scratch folder")
        # The watchdog looks only now and then, and would miss files that are soon removed.
        if is_overfull(self.scratch, self._limits["files_mb"]):
            self._stop("files")


def as_folder(path: Any) -> str:
    """An absolute path with a separator at its end, so that it is a prefix of all within it."""
    return os.path.normcase(os.path.abspath(os.fsdecode(path))) + os.sep  # noqa: PTH100


def _is_no_file(path: Any) -> bool:
    """Whether this is a descriptor that is open already, or the null device."""
    return isinstance(path, int) or os.fsdecode(path) == os.devnull
