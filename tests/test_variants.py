"""Mistakes and unusual answers are real functions, in any file of an assignment."""

import sys

import pytest

from classroom import small_course
from gradkit.core.errors import UserError
from gradkit.instructor.course.fingerprint import fingerprint, release_id
from gradkit.instructor.course.loader import load_course
from gradkit.instructor.grader import Grader
from gradkit.instructor.verify.proof import Prover
from helpers import edit, run

SHARED = """\
import numpy as np

STEP = 5


def shifted(x):
    return np.add(x, STEP)


def values(r):
    return r.normal(3)
"""
DOUBLE = '''\
import numpy as np

import lab
import shared
from gradkit.authoring import Check, Question, mistake, right, unusual
from shared import shifted as moved

STEP = 100
QUESTION = Question(lab.double, Check("values", shared.values))


@mistake(lab.double, "neg" + "ate", by=np.arange(3, 5))
def scaled(x, *, by):
    """Too large."""
    return by * right(x)


@mistake("double")
def offset(x):
    """Too high."""
    return moved(scaled(x)) + shared.STEP + STEP


@unusual("double")
def added(x):
    return x + x
'''
NEGATE = """\
import lab
from gradkit.authoring import Check, Question
from shared import *

QUESTIONS = [[Question(lab.negate, Check("values", values))]]
"""


@pytest.fixture
def folder(tmp_path):
    small_course(tmp_path)
    folder = tmp_path / "assignments/hw1"
    (folder / "checks.py").unlink()
    files = {"shared": SHARED, "twice": DOUBLE, "lab": NEGATE, "script": "# gradkit.authoring\n1/0"}
    for name, text in files.items():
        (folder / f"{name}.py").write_text(text)
    return folder


def test_a_variant_does_the_same_when_it_is_called_and_when_it_is_graded(folder, tmp_path):
    code = "from twice import *; print(scaled(1), scaled(1, by=7), offset(1), added(1))"
    path = {"PYTHONPATH": ":".join([str(tmp_path / "solutions"), str(folder), *sys.path])}
    assert run(sys.executable, "-c", code, cwd=tmp_path, env=path) == "6 14 116 2\n"

    course, results = load_course(tmp_path), []
    assert list(course.questions) == ["double", "negate"]
    for variant in course.mistakes.values():
        for source in variant.sources():
            exec(course.solutions["lab"].text + source, scope := {})
            results.append((variant.id, scope[variant.question](1)))
    assert results == [
        *[("double-scaled", 6), ("double-scaled", 8), ("negate-scaled", -3), ("negate-scaled", -4)],
        ("double-offset", 116),
    ]
    with Grader(course) as grader:
        assert Prover(grader, "double", 1).prove(with_mutants=False).misses == []


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('@mistake("double")', "@mistake", "name the question"),
        ('@mistake("double")', '@mistake("duoble")', "Did you mean double?"),
        ('@mistake("double")', "@mistake(np.sum)", "'sum' is no question"),
        ('@mistake("double")', '@mistake(["double"])', "neither"),
        ('@mistake("double")', '@mistake("double", by=[1])', "keyword-only"),
        ('@unusual("double")', '@mistake("double")', "needs a docstring"),
        ('@mistake("double")\ndef offset', '@mistake("double")\ndef scaled', "is taken"),
        ("by=np.arange(3, 5)", "by=3", "list of the values"),
        (", by=np.arange(3, 5)", "", "by has no value"),
    ],
)
def test_a_bad_decorator_is_reported_by_line(folder, tmp_path, old, new, cause):
    line = edit(folder / "twice.py", old, new)
    with pytest.raises(UserError, match=rf"twice.py, line ({line}|{line + 1}):") as error:
        load_course(tmp_path).mistakes  # noqa: B018
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("file", "old", "new", "changes"),
    [
        ("twice", "x + x", "__import__('math').e * x", []),
        ("twice", "@unusual", "import math\ndef helper(): math.e\n@unusual", []),
        ("twice", "Too high", "Far too high", ["fingerprint"]),
        ("twice", "STEP = 100", "STEP = 101", ["fingerprint"]),
        ("shared", "np.add", "np.subtract", ["fingerprint"]),
        ("shared", "normal(3)", "normal(4)", ["fingerprint", "release"]),
        ("twice", "STEP = 100", "STEP = 100; np.random.seed(1)", ["fingerprint", "release"]),
    ],
)
def test_only_what_decides_a_result_changes_its_digests(folder, tmp_path, file, old, new, changes):
    def digests():
        course = load_course(tmp_path)
        hw1 = course.assignment("hw1")
        return {"fingerprint": fingerprint(course, hw1), "release": release_id(course, hw1)}

    before = digests()
    edit(folder / f"{file}.py", old, new)
    assert [name for name, digest in digests().items() if digest != before[name]] == changes


def test_a_list_of_all_the_questions_gives_their_order(tmp_path):
    small_course(tmp_path)
    with (tmp_path / "assignments/hw1/checks.py").open("a") as checks:
        checks.write("FIRST, LAST = QUESTIONS\nQUESTIONS = [LAST, FIRST]\nAGAIN = [FIRST]\n")
    assert list(load_course(tmp_path).questions) == ["negate", "double"]
