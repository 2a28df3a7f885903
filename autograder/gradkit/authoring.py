"""All that the files of an assignment import."""

from gradkit.instructor.course.declare import ByFormula, Check, Gradient, Question, Training
from gradkit.instructor.course.decorators import mistake, right, unusual
from gradkit.instructor.course.draw import Draw

__all__ = [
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
