"""All that an assignment's `checks.py`, `mistakes.py` and `unusual.py` import."""

from gradkit.instructor.course.declare import ByFormula, Check, Gradient, Question, Training
from gradkit.instructor.course.draw import Draw
from gradkit.instructor.course.variants import mistake, right, unusual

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
