"""All that the files of an assignment import."""

from gradkit.instructor.course.decorators import mistake, right, unusual
from gradkit.kinds.draw import Draw
from gradkit.kinds.function.declare import Arguments, ByFormula, Check, Question
from gradkit.kinds.function.gradients import Gradient
from gradkit.kinds.training.declare import Training

__all__ = [
    "Arguments",
    "ByFormula",
    "Check",
    "Draw",
    "Gradient",
    "Question",
    "Training",
    "mistake",
    "right",
    "unusual",
]
