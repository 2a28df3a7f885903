"""Scores: full marks, no marks, partial credit, follow-through and accuracy checks."""

import numpy as np
import pytest

from gradkit.authoring import Training
from gradkit.core.suite import score_lines
from gradkit.instructor.course.loader import builtin_course, load_course
from gradkit.instructor.course.samples import submission
from helpers import lost, question, with_body, with_code, words
from short_course import ASSIGNMENTS

WHOLE = load_course(builtin_course())
QUESTIONS = {n: q for n, q in WHOLE.questions.items() if WHOLE.assignment_of[n] in ASSIGNMENTS}
TRAINING = {name for name, each in QUESTIONS.items() if isinstance(each, Training)}

SPOIL = """
def spoil(value):
    if isinstance(value, (list, tuple)):
        return [spoil(item) for item in value]
    return value + ("?" if isinstance(value, str) else 1)
return spoil(right({}))
"""


def test_the_course_has_45_questions_worth_100_an_assignment(course):
    assert [len(each.points) for each in course.offered] == [16, 16, 13]
    assert {each.max_score for each in course.offered} == {100}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
def test_reference_scores_100_and_stubs_0(course, grader, assignment):
    assert grader.grade(assignment, "sample-01", submission(course))["score"] == 100
    result = grader.grade(assignment, "sample-01", submission(course, unfinished=QUESTIONS))
    assert result["score"] == 0
    assert {each["state"] for each in result["questions"]} == {"not started"}


@pytest.mark.parametrize("assignment", ASSIGNMENTS)
@pytest.mark.parametrize("value", ["0", "{}", "[]", "'good'", "np.zeros_like(args[0])", "args[0]"])
def test_constants_earn_nothing(course, grader, assignment, value):
    code = dict.fromkeys(course.modules, "")
    for name, module in course.module_of.items():
        code[module] += f"def {name}(*args): return {value}\n"
    assert grader.grade(assignment, "sample-01", with_code(course, **code))["score"] == 0


@pytest.mark.parametrize("points", [1, 7, 2.5, 0.1, 100])
def test_checks_share_out_exactly_the_points(points):
    for each in QUESTIONS.values():
        assert sum(slot.points for slot in score_lines(each.weights, points)) == pytest.approx(
            points
        )


def test_a_regrade_repeats_and_students_differ(course, grader):
    sources = submission(course, ["softmax-no-shift"])
    assert grader.grade("hw3", "sample-01", sources) == grader.grade("hw3", "sample-01", sources)
    suites = [grader.grading(grader.reference, who).context.hidden("linear") for who in "ab"]
    assert not np.allclose(*(suite.checks[0].cases[0].args[0] for suite in suites))


@pytest.mark.parametrize("name", [name for name in QUESTIONS if name not in TRAINING])
@pytest.mark.parametrize("how", ["missing", "wrong"])
def test_one_broken_function_costs_no_other_question(course, grader, name, how):
    if how == "missing":
        sources = submission(course, unfinished=[name])
    else:
        sources = with_body(course, name, SPOIL.format(", ".join(QUESTIONS[name].parameters)))
    for assignment in ASSIGNMENTS[ASSIGNMENTS.index(course.assignment_of[name]) :]:
        expected = {name} if course.assignment_of[name] == assignment else set()
        assert lost(grader.grade(assignment, "sample-01", sources)) == expected


@pytest.mark.parametrize(
    ("top", "call"),
    [
        ("import outputs", "outputs.softmax(a)"),
        ("from outputs import softmax as soft", "soft(a)"),
        ("from outputs import *", "softmax(a=a)"),
        ("from .outputs import softmax", "softmax(a, axis=1)"),
        ("import outputs; TABLE = {'s': outputs.softmax}", "TABLE['s'](a)"),
        ("import importlib", "importlib.import_module('outputs').softmax(a)"),
        ("", "__import__('outputs').softmax(a)"),
        ("", "np.array([softmax(row) for row in a])"),
    ],
)
def test_follow_through_however_it_was_imported(course, grader, top, call):
    sources = with_code(
        course,
        outputs="def softmax(a, axis=-1): return np.exp(a) / np.exp(a).sum(axis, keepdims=True)",
        losses=f"{top}\ndef softmax_cross_entropy_grad(a, y): return ({call} - y) / len(y)",
    )
    result = grader.grade("hw1", "sample-01", sources)
    assert lost(result) == {"softmax"}
    assert 0 < question(result, "softmax")["score"] < 8
    marked = question(result, "softmax_cross_entropy_grad")
    assert marked["served"] == ["softmax"]
    assert "Fix softmax in outputs.py first" in words(marked["feedback"])


def test_earlier_modules_may_be_absent(course, grader):
    sources = {m: s for m, s in submission(course).items() if m in course.assignment("hw3").modules}
    assert grader.grade("hw3", "sample-01", sources)["score"] == 100


def test_a_mistake_of_its_own_still_counts_after_follow_through(course, grader):
    sources = submission(course, unfinished=["softmax"])
    sources = with_body(course, "softmax_cross_entropy_grad", "return -right(a, y)", sources)
    assert lost(grader.grade("hw1", "sample-01", sources)) == {
        "softmax",
        "softmax_cross_entropy_grad",
    }


@pytest.mark.parametrize(
    "later", ["raise NotImplementedError", "return a", "return np.log(softmax(a))"]
)
def test_a_later_function_never_hands_over_the_answer(course, grader, later):
    code = f"def softmax(a): return np.exp(log_softmax(a))\ndef log_softmax(a): {later}"
    sources = with_code(course, outputs=code)
    assert question(grader.grade("hw1", "sample-01", sources), "softmax")["score"] == 0


def test_a_nearly_right_later_function_costs_once(course, grader):
    sources = with_body(course, "softmax", "return np.exp(log_softmax(a))")
    naive = "return a - np.log(np.exp(a).sum(1, keepdims=True))"
    sources = with_body(course, "log_softmax", naive, sources)
    assert lost(grader.grade("hw1", "sample-01", sources)) == {"log_softmax"}


def test_accuracy_checks_get_follow_through(course, grader):
    result = grader.grade("hw3", "sample-01", submission(course, unfinished=["gradient_descent"]))
    assert result["score"] == 100
    assert "Fix gradient_descent in optimize.py" in words(
        question(result, "train_digits")["feedback"]
    )


def test_the_lower_bar_earns_half(course, grader):
    body = """
    start = [np.zeros((10, 64)), np.zeros(10)]
    return gradient_descent(softmax_regression_loss, start, X, Y, 0.1, 40, len(X), rng)[0]
    """
    result = grader.grade("hw2", "sample-01", with_body(course, "train_softmax", body))
    assert question(result, "train_softmax")["score"] == 3


@pytest.mark.parametrize("name", sorted(TRAINING))
def test_pasted_weights_earn_nothing_in_any_order(course, grader, name):
    drill = grader.public(name).task
    model = QUESTIONS[name].function(drill.X, drill.Y, np.random.default_rng(0))
    sources = with_body(course, name, f"return {[part.tolist() for part in model]}")
    program = grader.edited(sources)
    for student in range(25):
        assert not grader.grading(program, str(student)).alone(name, hidden=True).passed_first_check


def test_guessed_weights_earn_nothing(course, grader):
    body = "return [rng.normal(size=(1, 4)), np.zeros(1)]"
    program = grader.edited(with_body(course, "train_logistic", body))
    for student in range(60):
        assert (
            not grader.grading(program, str(student))
            .alone("train_logistic", True)
            .passed_first_check
        )


def test_a_model_has_a_size_limit(course, grader):
    sources = with_body(course, "train_digits", "return init_params([64, 2000, 10], rng)")
    marked = question(grader.grade("hw3", "sample-01", sources), "train_digits")
    assert marked["score"] == 0
    assert "100,000 parameters" in words(marked["feedback"])
