"""What a worker says of the inside of the student's code. None of it is trusted."""

from typing import NamedTuple


class Span(NamedTuple):
    """A part of one line. Where `end` is 0, it is the whole line."""

    module: str
    line: int
    start: int = 0
    end: int = 0
    what: str = ""  # the kind of slip, in words that follow "Look at"


class Value(NamedTuple):
    kind: str  # such as "array (2, 3)" or "list of 4"
    text: str


class Variable(NamedTuple):
    """As it is after a line that changed it."""

    module: str
    line: int
    name: str
    value: Value


LEFT_OUT = Variable("", 0, "", Value("", ""))  # stands for the later passes of a loop


class Operand(NamedTuple):
    code: str
    value: Value
