"""All that an assignment's `checks.py`, `mistakes.py` and `unusual.py` import."""

from gradkit.course.declare import ByFormula, Check, Gradient, Question, Training
from gradkit.course.draw import Draw
from gradkit.course.variants import mistake, right, unusual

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
