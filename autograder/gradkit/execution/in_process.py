"""Run student code in this process, where a debugger can see it. Nothing limits or confines it.

Modules are global to a process, so only one worker may be open at a time.
"""

from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from gradkit.core.packages import require_installed
from gradkit.core.reply import Fault
from gradkit.core.wire import Handle, Opaque, WireError, decode, encode
from gradkit.execution.executor import Connection, Listener
from gradkit.execution.messages import Compile, Compiled, Message, RunJob, pack, unpack
from gradkit.execution.worker.compiler import compile_module
from gradkit.execution.worker.runner import Runner


class InProcessExecutor:
    def __init__(self, folder: Path) -> None:
        self._folder = folder  # where a debugger finds the modules' files

    def connect(
        self, limits: dict[str, float], deadline: float, packages: Sequence[str] = ()
    ) -> Connection:
        require_installed(packages)
        return _DirectConnection(self._folder)

    def close(self) -> None:
        pass


class _DirectLink:
    """Calls the trusted side in place of writing to it. Messages are copied as on a pipe."""

    def __init__(self) -> None:
        self.listener: Listener = lambda message: None
        self.inbox: deque[Message] = deque()

    def send(self, sent: Message) -> None:
        answer = self.listener(_copy(sent, Handle))
        if answer is not None:
            self.inbox.append(answer)

    def receive(self, function: Callable[[str], Any] = Opaque) -> Message:
        return _copy(self.inbox.popleft(), function)


class _DirectConnection:
    verdict = ""
    passed_on: tuple[type, ...] = ()

    def __init__(self, folder: Path) -> None:
        self._folder, self._link = folder, _DirectLink()
        self._runner: Runner | None = None

    def begin(self, job: Message) -> None:
        if isinstance(job, RunJob):
            self._runner = Runner(self._link, job, self._folder)

    def exchange(self, sent: Message, until: tuple[type, ...], listener: Listener) -> Message:
        if isinstance(sent, Compile):
            return Compiled(compile_module(str(self._folder / sent.module), sent.source))
        assert self._runner
        self._link.listener = listener
        self._link.inbox.append(sent)
        return _copy(self._runner.answer_next(), Handle)

    def renew(self, seconds: float) -> None:
        pass

    def cause(self, error: WireError) -> Fault:
        return Fault("crash")

    def close(self) -> None:
        if self._runner:
            self._runner.close()
            self._runner = None


def _copy(message: Message, function: Callable[[str], Any]) -> Message:
    return unpack(decode(encode(pack(message)), function))
