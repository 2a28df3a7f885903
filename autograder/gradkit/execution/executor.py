"""What runs workers. `forked.py`, `spawned.py` and `in_process.py` each hold one way to do it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:  # These import NumPy, which a worker's start must not wait for.
    from gradkit.core.reply import Fault
    from gradkit.core.wire import WireError
    from gradkit.execution.messages import Message

# Takes what a worker says in the middle of a request, and gives the answer, if it needs one.
Listener = Callable[["Message"], "Message | None"]


class Connection(Protocol):
    """The trusted end of the conversation with one worker."""

    passed_on: tuple[type, ...]  # kinds of message that are not kept, and so use no allowance

    @property
    def verdict(self) -> str:
        """The limit that the worker has broken, as seen from outside, if any."""

    def begin(self, job: "Message") -> None:
        """Hand over the job. No student code has run yet, so a failure here is the grader's."""

    def exchange(self, sent: "Message", until: tuple[type, ...], listener: Listener) -> "Message":
        """Send, and give the first message of a kind in `until`. May raise WireError."""

    def renew(self, seconds: float) -> None:
        """Start on another question: an empty scratch folder, and new allowances."""

    def cause(self, error: "WireError") -> "Fault":
        """End the worker, and say why the conversation broke off."""

    def close(self) -> None: ...


class Executor(Protocol):
    def connect(
        self, limits: dict[str, float], deadline: float, packages: Sequence[str] = ()
    ) -> Connection:
        """A fresh worker that can import `packages`, and is stopped at the monotonic `deadline`."""

    def close(self) -> None: ...
