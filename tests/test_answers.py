"""Numbers and choices, which only the grader can mark. The course is examples/kinds."""

import pytest

from example_courses import example_course
from gradkit.instructor.course.loader import load_course
from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from gradkit.instructor.release.workspace import workspace
from helpers import edit, lost, question, with_body, with_code

CHOICE, NUMBER = "effect_of_batch_size", "running_mean_after_ten"


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    root = example_course(tmp_path_factory.mktemp("answers") / "course", "kinds")
    with Grader(load_course(root)) as grader:
        yield grader


def answer(grader, name, value):
    sources = with_code(grader.course, quiz=f"import numpy as np\ndef {name}(): return {value}")
    return question(grader.grade("kinds", "sample-01", sources), name)


@pytest.mark.parametrize(
    ("name", "value", "score", "mistake"),
    [
        (CHOICE, '("C ", "a")', 5, None),
        (CHOICE, '["a"]', 0, "wrong-answer"),
        (CHOICE, '["a", "b", "c"]', 0, "wrong-answer"),
        (CHOICE, "[]", 0, "wrong-answer"),
        (CHOICE, '["a", "d"]', 0, "wrong-form"),
        (CHOICE, "None", 0, "wrong-form"),
        (NUMBER, "1 - 0.9**10", 5, None),
        (NUMBER, "np.array([0.6563])", 5, None),
        (NUMBER, "0.657", 0, "wrong-answer"),
        (NUMBER, "1", 0, "running-mean-after-ten-equal-steps"),
        (NUMBER, "np.nan", 0, "wrong-form"),
        (NUMBER, '"0.65"', 0, "wrong-form"),
        (NUMBER, "[0.65, 0.65]", 0, "wrong-form"),
    ],
)
def test_an_answer_is_marked(grader, name, value, score, mistake):
    result = answer(grader, name, value)
    assert (result["score"], result["mistake"]) == (score, mistake)


def test_right_and_wrong_look_alike_before_publication(grader):
    def early(result):
        return result["public_feedback"], [c for c in result["checks"] if not c["hidden"]]

    assert early(answer(grader, NUMBER, "0.6513")) == early(answer(grader, NUMBER, "1"))
    assert "Only the grader" in answer(grader, NUMBER, "1")["public_feedback"]


def test_student_zip_is_the_same_whatever_the_answers_are(grader, tmp_path):
    root = example_course(tmp_path / "course", "kinds")
    with Grader(load_course(root)) as first:
        before = workspace(first)
    edit(root / "solutions" / "quiz.py", '["a", "c"]', '["b"]')
    edit(root / "solutions" / "quiz.py", "0.6513", "1234.5")
    edit(root / "assignments" / "kinds" / "thinking.py", "return 1.0", "return 7.0")
    with Grader(load_course(root)) as second:
        assert workspace(second) == before


def test_no_stand_in_tells_an_answer(grader):
    sources = with_code(grader.course, quiz=f"def {NUMBER}(): return None")
    spy = f"import quiz; raise ValueError(quiz.{NUMBER}())"
    result = grader.grade("kinds", "s", with_body(grader.course, "dense_backward", spy, sources))
    assert lost(result) == {NUMBER, "dense_backward"}
    assert "0.65" not in question(result, "dense_backward")["feedback"]
    assert lost(grader.grade("kinds", "s", submission(grader.course))) == set()
