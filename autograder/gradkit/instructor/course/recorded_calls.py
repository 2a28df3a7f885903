"""Record what the reference's functions answer when one question calls them on public inputs.

check.py has no reference. It uses these in place of a function that passes its own checks, but is
not exact enough for a caller, such as one that returns float32.
"""

import sys
from collections.abc import Mapping
from types import FrameType
from typing import Any

import numpy as np

from gradkit.core.suite import Answer, Suite
from gradkit.core.values import from_wire, to_wire
from gradkit.core.wire import encode
from gradkit.instructor.course.declare import Declared

_MAX_BYTES = 1_000_000  # for one question


def record_answers(suite: Suite, questions: Mapping[str, Declared]) -> list[Answer]:
    others = {
        getattr(question.function, "__code__", None): question
        for name, question in questions.items()
        if name != suite.name
    }
    under_way: list[list[Any] | None] = []
    answers: dict[bytes, Answer] = {}

    def watch(frame: FrameType, event: str, returned: Any) -> None:
        question = others.get(frame.f_code)
        if question and event == "call":
            args = [frame.f_locals.get(name) for name in question.parameters]
            under_way.append(to_wire(args) if all(map(_is_data, args)) else None)
        elif question and event == "return":
            recorded = under_way.pop()
            if recorded is not None and _is_data(returned):
                answer = Answer(question.name, recorded, to_wire(returned))
                answers[encode(answer)] = answer

    profiler = sys.getprofile()
    sys.setprofile(watch)
    try:
        with np.errstate(all="ignore"):
            for case in (case for part in suite.parts for case in part.cases):
                if sum(map(len, answers)) < _MAX_BYTES:
                    questions[suite.name].function(*from_wire(case.args, {}))
    finally:
        sys.setprofile(profiler)
    return list(answers.values())


def _is_data(value: Any) -> bool:
    if isinstance(value, list | tuple):
        return all(map(_is_data, value))
    return isinstance(value, np.ndarray | np.generic | int | float | str)
