"""How many steps of a question's feedback the student has asked for."""

import contextlib
import json

from gradkit.core.files import replace
from gradkit.core.result import QuestionResult
from gradkit.student.update import RECORDED

_FILE = RECORDED / "hints.json"


def next_step(question: QuestionResult) -> int:
    """One further than last time. It starts again when the feedback has changed."""
    step, steps = 0, question["ladder"]
    with contextlib.suppress(OSError, ValueError, TypeError):
        first, last = json.loads(_FILE.read_bytes())
        step = int(last) if first == steps[0] else 0
    step = min(step + 1, len(steps) - 1)
    with contextlib.suppress(OSError):
        replace(_FILE, json.dumps([steps[0], step]).encode())
    return step
