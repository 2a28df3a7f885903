"""One call to student code, and what came back from it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gradkit.core.steps import Script

# After one of these the worker is gone, and the question's other calls never happen.
FATAL = {"timeout", "asleep", "deadline", "killed", "crash", "exit", "files", "threads", "returned"}
ATTRIBUTES, OBJECTS = "attributes", "objects"  # see state.py and mirror.py in execution/worker
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Invocation(NamedTuple):
    name: str
    args: list[Any]
    keywords: tuple[str, ...] = ()  # the names of the last `args`, which are passed by keyword
    script: Script | None = None  # steps to replay on the `args`, in place of the call
    sharing: str = ""  # for a stand-in that may change state: ATTRIBUTES or OBJECTS

    def apply(self, function: Callable[..., Any]) -> Any:
        if not self.keywords:
            return function(*self.args)
        count = len(self.args) - len(self.keywords)
        return function(*self.args[:count], **dict(zip(self.keywords, self.args[count:])))


class Frame(NamedTuple):
    module: str
    line: int
    function: str

    @property
    def place(self) -> str:
        return f"{self.module}.py, line {self.line}"


class Fault(NamedTuple):
    kind: str  # an exception's class, or a lower-case word such as "timeout"
    message: str = ""
    frames: tuple[Frame, ...] = ()  # in the student's files only, innermost last

    def cleaned(self) -> "Fault":
        """A worker's fault, cut short and made safe to show."""
        frames = tuple(
            Frame(printable(frame.module[:60]), frame.line, printable(frame.function[:60]))
            for frame in self.frames[-8:]
            if 0 <= frame.line < 1 << 31
        )
        return Fault(printable(self.kind[:60]), printable(self.message[:400]), frames)


class Callback(NamedTuple):
    """One call that student code made to a function among its arguments."""

    args: list[Any]
    value: Any


@dataclass
class Reply:
    value: Any = None
    fault: Fault | None = None
    changed: tuple[int, ...] = ()  # positions of the arguments that it changed
    overwrote: bool = False  # whether it changed what the call before it had returned
    printed: str = ""
    callbacks: list[Callback] = field(default_factory=list)
    seconds: float = 0  # of CPU time, by the worker's own account


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("?", text)
