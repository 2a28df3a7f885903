"""Two modules may each have a question of the same name."""

import json
import sys
import zipfile

import pytest

from gradkit.core.errors import UserError
from gradkit.instructor.course.fingerprint import release_id
from gradkit.instructor.course.loader import SETTINGS, load_course
from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from gradkit.instructor.release.release import Release
from gradkit.instructor.release.scaffold import copy_course
from helpers import edit, lost, question, run, words, write

pytestmark = pytest.mark.usefixtures("short_builtin")
SOLUTION = """\
import numpy as np

import outputs


def linear(x):
    # BEGIN SOLUTION
    return outputs.linear(x, np.eye(3), np.ones(3))
    # END SOLUTION


def energy(x):
    # BEGIN SOLUTION
    return np.sum(linear(x) ** 2)
    # END SOLUTION
"""
CHECKS = '''\
import rnn
from gradkit.authoring import Check, Question, mistake, right

VALUES = Check("values", lambda r: r.normal(2, 3))
QUESTIONS = [Question(rnn.linear, VALUES), Question(rnn.energy, VALUES)]


@mistake("linear")
def doubled(x):
    """Twice too large."""
    return 2 * right(x)
'''
POINTS = '[assignments.lab]\ntitle = "Lab"\npoints = { linear = 60, energy = 40 }\n'


@pytest.fixture
def mine(tmp_path):
    copy_course(mine := tmp_path / "mine")
    write(mine / "solutions", {"rnn": SOLUTION.encode()})
    write(mine / "assignments/lab", {"steps": CHECKS.encode()})
    (mine / "assignments/lab/handout.md").write_text("::: question linear\n")
    with (mine / SETTINGS).open("a") as settings:
        settings.write(POINTS)
    edit(mine / SETTINGS, '"hw2", "hw3"]', '"lab"]')
    return mine


def test_a_later_namesake_leaves_the_first_as_it_was(mine, course):
    own = load_course(mine)
    assert own.assignment("lab").points == {"rnn.linear": 60, "energy": 40}
    assert own.assignment("hw1").points == course.assignment("hw1").points
    assert release_id(own, own.assignment("hw1")) == release_id(course, course.assignment("hw1"))
    assert own.resolve("outputs.linear", "lab") == own.resolve("linear") == "linear"


def test_each_is_graded_and_followed_through_as_itself(mine):
    course = load_course(mine)
    with Grader(course) as grader:
        result = grader.grade("lab", "s", submission(course, ["rnn-linear-doubled"]))
        assert lost(result) == {"rnn.linear"}
        assert question(result, "rnn.linear")["mistake"] == "rnn-linear-doubled"
        assert "--debug rnn.linear" in question(result, "rnn.linear")["feedback"]
        assert question(result, "energy")["served"] == ["rnn.linear"]
        result = grader.grade("lab", "s", submission(course, unfinished=["linear"]))
        assert (lost(result), question(result, "rnn.linear")["served"]) == (set(), ["linear"])
        result = grader.grade("hw1", "s", submission(course, unfinished=["rnn.linear"]))
        assert lost(result) == set()


def test_verify_the_build_and_check_py_tell_them_apart(mine, tmp_path):
    shown = run("gradkit", "verify", "rnn.linear", "outputs.linear", "--quick", cwd=mine)
    assert "No misses." in shown
    run("gradkit", "build", cwd=mine)
    with zipfile.ZipFile(mine / "dist/student.zip") as archive:
        archive.extractall(home := tmp_path / "student")

    def check(*words, status):
        return run(sys.executable, "check.py", *words, cwd=home, status=status)

    assert "rnn.py, line" in check("rnn.linear", status=1)
    assert 'grader.check(\\"rnn.linear\\")' in (home / "lab.ipynb").read_text()
    sources = submission(load_course(mine))
    write(home, {module: sources[module] for module in ("outputs", "rnn")})
    check("lab", status=0)
    assert "outputs.linear or rnn.linear" in words(check("--reset", "linear", status=2))
    check("--reset", "rnn.linear", status=0)
    check("linear", status=0)
    result = json.loads(check("lab", "--json", status=1))
    assert [each["state"] for each in result["questions"]] == ["not started", "waiting"]


def test_giving_one_does_not_give_the_other(mine):
    edit(mine / SETTINGS, '# given = ["hw1"]', 'given = ["linear"]')
    assert list(Release(load_course(mine)).answers) == ["outputs"]
    edit(mine / SETTINGS, 'given = ["linear"]', 'given = ["rnn.linear"]')
    answers = Release(load_course(mine)).answers
    assert list(answers) == ["rnn"] and "np.eye(3)" in answers["rnn"]


def test_two_in_one_assignment_need_their_modules(mine):
    write(mine / "solutions", {"gru": SOLUTION.encode()})
    write(mine / "assignments/lab", {"gates": CHECKS.replace("rnn", "gru").encode()})
    with pytest.raises(UserError, match=r"course.toml, line \d+: .* gru.linear or rnn.linear"):
        load_course(mine)
    edit(mine / SETTINGS, "linear = 60, energy = 40", 'gru.linear = 1, "rnn.energy" = 2')
    course = load_course(mine)
    assert course.assignment("lab").points == {"gru.linear": 1, "rnn.energy": 2}
    with pytest.raises(UserError, match=r"gates.py, line 8: linear is in more than one module"):
        course.mistakes  # noqa: B018
