"""Stubs that are cut from classes, and a student's work in them."""

import ast

import pytest

from gradkit.core.errors import UserError
from gradkit.instructor.course.dependencies import Dependencies, Symbol
from gradkit.instructor.course.loader import load_course
from gradkit.instructor.course.markers import Solution
from gradkit.instructor.course.samples import submission
from gradkit.instructor.release.release import Release
from gradkit.student.merge import Merge
from gradkit.student.reset import with_stub

LAYERS = '''\
class Scale:
    """Multiplies."""

    def __init__(self, factor):
        self.factor = factor  # GIVEN

    def forward(self, x):
        """Scale x."""
        ### BEGIN SOLUTION
        return self._times(x) + 0 * x
        ### END SOLUTION

    @staticmethod
    def backward(grad):
        """Pass it back."""
        # BEGIN SOLUTION
        return grad * 123456
        # END SOLUTION

    # BEGIN SOLUTION
    def _times(self, x):
        return self.factor * x

    # END SOLUTION
'''
CHECKS = """\
import gradkit.authoring
from gradkit.kinds.declare import Declared
from layers import Scale


class Unchecked(Declared):
    suite = None

    def __init__(self, function):
        self.function = function


QUESTIONS = [Unchecked(Scale.forward), Unchecked(Scale.backward)]
"""


@pytest.fixture
def solution(tmp_path):
    def make(text=LAYERS):
        (tmp_path / "layers.py").write_text(text)
        return Solution(tmp_path / "layers.py")

    return make


def test_a_class_shows_its_signatures_and_no_body(solution):
    stub = solution().stub()
    assert stub.count("raise NotImplementedError") == 2
    assert all(seen in stub for seen in ("@staticmethod", "Scale x.", "self.factor = factor\n"))
    assert not any(secret in stub for secret in ("_times", "123456", "SOLUTION"))
    assert "123456" in solution().stub({"Scale.backward"})
    assert "123456" not in solution().stub({"Scale", "Scale.forward"})
    assert "returngrad*123456" in solution().secrets({"Scale.forward"})
    assert "returngrad*123456" not in solution().secrets({"Scale.backward"})


@pytest.mark.parametrize(
    ("old", "new", "line"),
    [
        ("  # GIVEN", "", 5),
        ('"""Multiplies."""', "RATE = 3", 2),
        ("### BEGIN", "## BEGIN", 9),
        ("### END", "###END", 11),
    ],
)
def test_a_method_is_judged_as_a_function_is(solution, old, new, line):
    with pytest.raises(UserError, match=f"line {line}:"):
        solution(LAYERS.replace(old, new)).stub()


def test_a_method_depends_on_what_it_calls_and_not_on_the_rest(solution):
    reached = Dependencies({"layers": solution()}).reached_from([Symbol("layers", "Scale.forward")])
    assert {s.name for s in reached} == {"Scale", "Scale.__init__", "Scale.forward", "Scale._times"}


@pytest.mark.parametrize("indent", ["    ", "\t", "  "])
def test_an_update_and_a_reset_go_around_the_students_methods(solution, indent):
    old = solution().stub()
    own = old.replace("raise NotImplementedError", "return 'MINE'").replace("    ", indent)
    new = old.replace("Scale x.", "Scale each x.").replace("Multiplies.", "Times.").rstrip()
    new += '\n\n    def step(self):\n        """Learn."""\n        raise NotImplementedError\n'
    merge = Merge(own + "\n\nLATER = 1\n", old, new, (), ())
    merge.run()
    assert merge.changes == {"new docstring": ["Scale", "Scale.forward"], "added": ["Scale.step"]}
    scope = {}
    exec(with_stub(merge.text, "Scale.backward", new), scope)
    layer = scope["Scale"](2)
    assert (layer.forward(1), layer.forward.__doc__) == ("MINE", "Scale each x.")
    assert (layer.step.__doc__, layer.__doc__, scope["LATER"]) == ("Learn.", "Times.", 1)
    with pytest.raises(NotImplementedError):
        layer.backward(1)


def test_a_reset_mends_a_method_that_does_not_parse_or_is_gone(solution):
    stub = solution().stub()
    broken = stub.replace("raise NotImplementedError", "return (x +", 1)
    assert with_stub(broken, "Scale.forward", stub) == stub
    without = stub[: stub.index("    @staticmethod")]
    for text in (without, ""):
        mended = with_stub(text, "Scale.backward", stub)
        assert ast.dump(ast.parse(mended)) == ast.dump(ast.parse(stub))


@pytest.fixture
def release(tmp_path):
    def make(given, points):
        for folder in ("solutions", "assignments/lab"):
            (tmp_path / folder).mkdir(parents=True)
        (tmp_path / "solutions/layers.py").write_text(LAYERS)
        (tmp_path / "assignments/lab/checks.py").write_text(CHECKS)
        (tmp_path / "assignments/course.toml").write_text(
            f'title = "T"\nseed = "s"\noffer = ["lab"]\ngiven = ["{given}"]\n'
            f'[assignments.lab]\ntitle = "L"\n[assignments.lab.points]\n{points}\n'
        )
        return Release(load_course(tmp_path))

    return make


def test_a_given_method_joins_the_students_own_class(release):
    made = release("Scale.forward", 'Scale.forward = 1\n"Scale.backward" = 2')
    assert made.asked == ["Scale.forward", "Scale.backward"]
    assert "123456" not in made.answers["layers"] and "_times" not in made.starters["layers"]
    scope = {}
    exec(made.starters["layers"].replace("raise NotImplementedError", "return 'MINE'"), scope)
    exec(made.answers["layers"], scope)
    assert (scope["Scale"](2).forward(3), scope["Scale"].backward(1)) == (6, "MINE")


def test_a_given_class_is_whole_and_what_is_not_asked_is_filled_in(release):
    made = release("Scale", "Scale.forward = 1")
    assert made.given == ["Scale.forward", "Scale.backward"]
    assert "123456" in made.starters["layers"] and "_times" not in made.starters["layers"]
    scope = {}
    exec(made.answers["layers"], scope)
    assert (scope["Scale"](2).forward(3), scope["Scale"].backward(1)) == (6, 123456)


def test_a_mistake_can_replace_a_method(release, tmp_path):
    release("lab", "Scale.forward = 1")
    (tmp_path / "assignments/lab/wrong.py").write_text(
        "from layers import Scale\nfrom gradkit.authoring import mistake, right\n"
        "@mistake('Scale.forward')\ndef high(self, x): 'High.'; return right(self, x) + 1\n"
        "@mistake(Scale.backward)\ndef low(grad): 'Low.'; return right(grad) - 1\n"
    )
    course, scope = load_course(tmp_path), {}
    assert list(course.mistakes) == ["Scale-forward-high", "Scale-backward-low"]
    exec(submission(course, course.mistakes)["layers"], scope)
    assert (scope["Scale"](2).forward(3), scope["Scale"](2).backward(1)) == (7, 123455)
    assert course.folders["lab"].modules["wrong"].high(scope["Scale"](2), 3) == 7
