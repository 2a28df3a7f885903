"""Record what the reference's functions answer when one question calls them on public inputs.

check.py has no reference. It uses these in place of a function that passes its own checks, but is
not exact enough for a caller, such as one that returns float32.
"""

import sys
from types import FrameType
from typing import Any

import numpy as np

from gradkit.core.suite import RecordedCall
from gradkit.core.values import is_data, to_wire
from gradkit.core.wire import encode
from gradkit.instructor.course.loader import Course
from gradkit.kinds.suite import Suite

_MAX_BYTES = 1_000_000  # for one question


def record_calls(suite: Suite, course: Course) -> list[RecordedCall]:
    others = {
        getattr(question.function, "__code__", None): name
        for name, question in course.questions.items()
        if name != suite.name and not question.is_guessable
    }
    under_way: list[list[Any] | None] = []
    calls: dict[bytes, RecordedCall] = {}

    def watch(frame: FrameType, event: str, returned: Any) -> None:
        name = others.get(frame.f_code)
        if name and event == "call":
            args = [frame.f_locals.get(each) for each in course.questions[name].parameters]
            under_way.append(to_wire(args) if is_data(args) else None)
        elif name and event == "return":
            recorded = under_way.pop()
            if recorded is not None and returned is not None and is_data(returned):
                call = RecordedCall(name, recorded, to_wire(returned))
                calls[encode(call)] = call

    profiler = sys.getprofile()
    sys.setprofile(watch)
    try:
        with np.errstate(all="ignore"):
            for case in suite.cases():
                if sum(map(len, calls)) < _MAX_BYTES:
                    course.questions[suite.name].call(case)
    finally:
        sys.setprofile(profiler)
    return list(calls.values())
