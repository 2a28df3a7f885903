"""What the executors that use processes share: a scratch folder, a watchdog and an interpreter."""

import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from gradkit.core.errors import UserError
from gradkit.core.packages import require_installed, with_needs
from gradkit.execution import scratch
from gradkit.execution.executor import Connection
from gradkit.execution.watchdog import Watchdog

Confinement = Literal["full", "container", "none"]

_START = """import sys
standard = sys.path[:]
sys.path.append(sys.argv[4])
import gradkit
sys.path[-1:] = sys.argv[5:]
from gradkit.execution.worker.main import main
main(*sys.argv[1:3], sys.argv[3].split(), standard)"""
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
    can_signal: bool  # whether a signal makes it say where it is


class ProcessExecutor(ABC):
    def __init__(self, confinement: Confinement, packages: Sequence[str] = ()) -> None:
        """All its workers have the same `packages`, as the sandbox is built around those."""
        require_installed(packages)
        self._confinement, self._packages = confinement, packages
        self._folder = Path(tempfile.mkdtemp(prefix="gradkit-")).resolve()
        self.scratch = self._folder / "root" / "scratch"  # A jail is built around it.
        self.scratch.mkdir(parents=True)
        self.watchdog = Watchdog(self.scratch)

    @abstractmethod
    def wait_until_ready(self) -> None:
        """Raise UserError if workers cannot be confined here."""

    @abstractmethod
    def _start(self) -> Process: ...

    @abstractmethod
    def _end_interpreters(self) -> None: ...

    def connect(
        self, limits: dict[str, float], deadline: float, packages: Sequence[str] = ()
    ) -> Connection:
        from gradkit.execution.connection import PipeConnection  # It imports NumPy.

        assert set(packages) == set(self._packages)
        self.wait_until_ready()
        return PipeConnection(self._start(), self.watchdog, limits, deadline)

    def close(self) -> None:
        self.watchdog.close()
        self._end_interpreters()
        scratch.clear(self.scratch)
        shutil.rmtree(self._folder, ignore_errors=True)

    def _python(self, mode: str, stdin: int, own_session: bool) -> "subprocess.Popen[bytes]":
        """A new interpreter that inherits neither our memory, our environment nor our path."""
        confined = self._confinement != "none"
        kept = {name: os.environ[name] for name in _INHERITED if name in os.environ}
        environment = (kept if confined else dict(os.environ)) | dict.fromkeys(_ONE_THREAD, "1")
        environment |= _MALLOC
        packages = ["gradkit", "numpy", *(["landlock", "pyseccomp"] if confined else [])]
        folders = _folders_of([*packages, *with_needs(self._packages)])
        arguments = [mode, self._confinement, " ".join(self._packages), *folders]
        return subprocess.Popen(
            [sys.executable, *_FLAGS, "-c", _START, *arguments],
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            cwd=self.scratch,
            env=environment,
            start_new_session=own_session,
        )


def await_start(interpreter: "subprocess.Popen[bytes]", packages: Sequence[str]) -> None:
    """Its first line is empty, or says why it cannot be confined."""
    assert interpreter.stdout
    problem = interpreter.stdout.readline().decode(errors="replace")
    if not problem:
        imports = " and ".join(["NumPy", *packages])
        raise UserError(f"{sys.executable} could not start a worker that imports {imports}.")
    if problem.strip():
        raise UserError(
            f"Student code cannot be confined here: {problem.strip()}.\n"
            "Grade on Linux 5.13 or later with libseccomp (WSL 2 will do), or on macOS.\n"
            "To run the code with all of your own rights, add --unconfined."
        )


def _folders_of(packages: list[str]) -> list[str]:
    """The folders from which this interpreter would import `packages`."""
    specs = [spec for name in packages if (spec := importlib.util.find_spec(name))]
    files = [Path(spec.origin or "").absolute() for spec in specs]
    return [str(file.parents[file.name == "__init__.py"]) for file in files]
