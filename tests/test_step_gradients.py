"""`gradients(...)` in steps: verify holds the reference to central differences."""

import pytest

from gradkit.core.errors import UserError
from small_courses import write_course

SOLUTION = """
class Scale:
    def __init__(self, factor):
        self.factor = factor  # GIVEN
    def forward(self, x):
        self.x = x  # GIVEN
        return self.factor * abs(x)  # GIVEN
    def backward(self, upstream):
        # BEGIN SOLUTION
        self.dfactor = (upstream * abs(self.x)).sum()
        return upstream * self.factor * (2.0 * (self.x > 0) - 1)
        # END SOLUTION
"""
CHECKS = """
import lab
from gradkit.authoring import Question, Steps, gradients

def steps(r, m):
    factor, x, upstream = r.number(2, 3), r.signed(1, 2, 2, 3), r.normal(2, 3)
    layer = m.Scale(factor)
    out = layer.forward(x)
    return gradients(out, upstream, (x, layer.backward(upstream)), (factor, layer.dfactor))

QUESTION = Question(lab.Scale.backward, Steps("slopes", steps))
"""
WRONG = 'the reference disagrees with central differences on "slopes"'


def outcomes(root, old="", new=""):
    texts = (text.replace(old, new) for text in (SOLUTION, CHECKS))
    course = write_course(root, lab=("", ['"Scale.backward"'], *texts))
    course.suite("Scale.backward")
    return list(course.questions["Scale.backward"].check_gradient(list))


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("", "", ["", ""] * 2),
        ("> 0) - 1", "> 0)", [WRONG, ""] * 2),
        (".sum()", ".mean()", ["", WRONG] * 2),
        ("2, 2, 3), r", "2, 2, 3) * 1e-6, r", [""] * 2),  # x is beside the kink.
        ("r.number(2, 3)", "1e9", ["no input is small and smooth enough for central differences"]),
    ],
)
def test_each_gradient_is_measured(tmp_path, old, new, expected):
    assert outcomes(tmp_path, old, new) == expected


@pytest.mark.parametrize(("old", "new"), [("(x, layer", "(2 * x, layer"), ("(out, up", "(x, up")])
def test_a_gradient_that_cannot_be_measured_is_refused(tmp_path, old, new):
    with pytest.raises(UserError, match="takes an output from the module"):
        outcomes(tmp_path, old, new)
