"""What hw1 to hw3 tell a student is short and true, and their worked examples run."""

import importlib
import re
import runpy
from pathlib import Path

import numpy as np
import pytest

from gradkit.grading.question import grade_question
from helpers import with_body, words

ROOT = Path(__file__).resolve().parent.parent
DESCENT = "right(loss_fn, params, X, Y, lr, epochs, batch_size, rng)"


@pytest.fixture
def solution(monkeypatch):
    """Imports a module of solutions/."""
    monkeypatch.syspath_prepend(ROOT / "solutions")
    return importlib.import_module


def test_hints_are_short_and_speak_of_results(course):
    names = {name for hw in ("hw1", "hw2", "hw3") for name in course.assignment(hw).points}
    hints = {each.hint for each in course.mistakes.values() if each.question in names}
    assert hints
    about_code = re.compile(r"(^|\. )You |[Yy]our (code|loop|slice)|probably|applied twice")
    assert [hint for hint in hints if len(hint) > 200 or about_code.search(hint)] == []


@pytest.mark.parametrize(
    ("body", "said", "unsaid"),
    [
        ("return params, []", "loss_fn is never called", "batch_size rows"),
        (f"return {DESCENT}[0], []", "list of losses has length 0", "batch_size rows"),
        (
            f"p, losses = {DESCENT}; return p, losses[::-1]",
            "losses are not those",
            "after its step",
        ),
        (
            "return right(loss_fn, [p + 1 for p in params], X, Y, lr, epochs, batch_size, rng)",
            "first call to loss_fn has the wrong params",
            "batch_size rows",
        ),
    ],
)
def test_the_judge_of_descent_says_what_it_saw(course, grader, body, said, unsaid):
    program = grader.edited(with_body(course, "gradient_descent", body))
    result = grade_question(grader.grading(program, "sample-01"), "gradient_descent", 10)
    assert said in words(result["feedback"]) and unsaid not in words(result["feedback"])


def test_the_closure_in_hw3_runs(solution):
    text = (ROOT / "assignments" / "hw3" / "handout.md").read_text(encoding="utf-8")
    scope = {"np": np, "gradient_descent": solution("optimize").gradient_descent}
    exec(re.search(r"```\n(def bowl_loss.*?)```", text, re.DOTALL)[1], scope)
    X = np.zeros((4, 1))
    (found,) = scope["find_centre"](3, X, X, np.random.default_rng(0))
    assert f"the parameter ends at ${found.item():.4f}$" in text


def test_the_plotted_linear_model_is_the_best_and_gets_most_points_wrong(solution):
    params = runpy.run_path(ROOT / "student_template" / "plots.py")["LINEAR_ON_SPIRALS"]
    models = solution("linear_models")
    with np.load(ROOT / "assignments" / "data" / "spirals.npz") as data:
        _, grads = models.softmax_regression_loss(params, data["X_train"], data["Y_train"])
        scores, Y = models.linear(data["X_validation"], *params), data["Y_validation"]
    assert all(abs(grad).max() < 1e-3 for grad in grads)
    assert models.accuracy(scores, Y.argmax(axis=1)) < 0.5
