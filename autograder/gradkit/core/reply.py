"""What came back from one call, checked field by field before anything relies on it."""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from gradkit.core.wire import WireError, is_plain

# After one of these the worker is gone, and the question's other calls never happen.
FATAL = {"timeout", "asleep", "deadline", "killed", "crash", "exit", "files", "threads", "returned"}
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


class Frame(NamedTuple):
    module: str
    line: int
    function: str


class Fault(NamedTuple):
    kind: str  # an exception's class, or a lower-case word such as "timeout"
    message: str = ""
    frames: tuple[Frame, ...] = ()  # in the student's files only, innermost last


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
    first_nan: tuple[Frame, ...] = ()  # where NumPy first met an overflow or an invalid value
    callbacks: list[Callback] = field(default_factory=list)


def as_list(value: Any) -> list[Any]:
    """For `match`, whose sequence patterns would also take an array, and raise on a 0-d one."""
    return value if isinstance(value, list) else []


def parse_reply(fields: Any, max_printed: int) -> Reply:
    match as_list(fields):
        case [value, fault, list(changed), bool(overwrote), str(printed), list(first_nan)] if (
            is_plain(value) and all(type(position) is int for position in changed)
        ):
            return Reply(
                value,
                None if fault is None else parse_fault(fault),
                tuple(changed),
                overwrote,
                printed and printable(printed[:max_printed]),
                _parse_frames(first_nan),
            )
    raise WireError("not a reply")


def parse_fault(fields: Any) -> Fault:
    match as_list(fields):
        case [str(kind), str(message), list(frames)]:
            return Fault(printable(kind[:60]), printable(message[:400]), _parse_frames(frames))
    raise WireError("not a fault")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("?", text)


def _parse_frames(frames: list[Any]) -> tuple[Frame, ...]:
    parsed = []
    for frame in frames[-8:]:
        match as_list(frame):
            case [str(module), int(line), str(function)] if 0 <= line < 1 << 31:
                parsed.append(Frame(printable(module[:60]), line, printable(function[:60])))
    return tuple(parsed)
