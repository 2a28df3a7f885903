"""All that the files of an assignment import."""

from typing import Any

from gradkit.instructor.course.decorators import mistake, right, unusual
from gradkit.kinds.answer.declare import Choice, Number
from gradkit.kinds.declare import Declared
from gradkit.kinds.draw import Draw
from gradkit.kinds.function.declare import Arguments, ByFormula, Check
from gradkit.kinds.function.declare import Question as FunctionQuestion
from gradkit.kinds.function.gradients import Gradient
from gradkit.kinds.objects.declare import Steps, StepsQuestion
from gradkit.kinds.objects.tracing import keep
from gradkit.kinds.training.declare import Prediction, Training

__all__ = [
    "Arguments",
    "ByFormula",
    "Check",
    "Choice",
    "Draw",
    "Gradient",
    "Number",
    "Prediction",
    "Question",
    "Steps",
    "Training",
    "keep",
    "mistake",
    "right",
    "unusual",
]


def Question(function: Any, *checks: Any, **options: Any) -> Declared:
    """A function with its `Check`s, or a function or method with its `Steps`."""
    if any(isinstance(check, Steps) for check in checks):
        return StepsQuestion(function, *checks, **options)
    return FunctionQuestion(function, *checks, **options)
