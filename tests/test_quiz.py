"""The quiz: its answers worked out from the numbers in its questions, and what students see."""

import re
from fractions import Fraction

import numpy as np
import pytest
from scipy import special, stats
from sklearn import metrics

from gradkit.instructor.course.samples import submission
from gradkit.instructor.release.workspace import generated
from helpers import lost, question


@pytest.fixture(scope="module")
def quiz(course):
    return course.reference["concepts"]


def fractions_in(function):
    return np.array([float(Fraction(text)) for text in re.findall(r"\d/\d", function.__doc__)])


def letters(claims):
    return [letter for letter, holds in zip("abcde", claims) if holds]


def test_the_numbers_agree_with_scipy(quiz):
    assert "(ln 3, 0, ln 4)" in quiz.softmax_by_hand.__doc__
    assert quiz.softmax_by_hand() == pytest.approx(special.softmax(np.log([3, 1, 4]))[0])
    p = fractions_in(quiz.entropy_by_hand)
    assert p.sum() == 1 and quiz.entropy_by_hand() == pytest.approx(stats.entropy(p, base=2))
    p, q = fractions_in(quiz.cross_entropy_by_hand).reshape(2, 3)
    cross = stats.entropy(p, base=2) + stats.entropy(p, q, base=2)
    assert p.sum() == q.sum() == 1 and quiz.cross_entropy_by_hand() == pytest.approx(cross)


def test_the_likelihood_follows_from_the_loss(quiz):
    of_true_labels = np.array([5 / 8, 2 / 5, 5 / 16, 4 / 5])
    loss = metrics.log_loss([1] * 4, of_true_labels, labels=[0, 1])
    likelihood = of_true_labels.prod()
    assert loss == pytest.approx(np.log(2))
    assert quiz.likelihood_from_loss() == pytest.approx(likelihood)


def test_what_rises_whenever_the_loss_falls(quiz):
    models = np.random.default_rng(0).uniform(0.01, 0.99, (50, 4))
    losses = [metrics.log_loss([1] * 4, q, labels=[0, 1]) for q in models]
    q = models[np.argsort(losses)[::-1]]
    options = [np.sum(q > 0.5, axis=1), q.min(axis=1), q.mean(axis=1), q.prod(axis=1)]
    assert letters(np.all(np.diff(options) > 0, axis=1)) == [quiz.why_cross_entropy()]


def test_the_claims_about_cross_entropy(quiz):
    def cross(p, q):
        return -special.xlogy(p, q).sum(axis=-1)

    p, q = np.random.default_rng(0).dirichlet([1, 1, 1], (2, 200))
    claims = [
        np.all(cross(p, q) >= stats.entropy(p, axis=1)),
        np.allclose(cross(p, p), 0),
        np.allclose(cross(p, q), cross(q, p)),
        np.allclose(cross([0, 1, 0], q), -np.log(q[:, 1])),
    ]
    assert quiz.cross_entropy_claims() == letters(claims)


def test_what_doubling_the_weights_changes(quiz):
    def facts(w, b):
        score = w @ [2, 1] + b
        return [score > 0, score, abs(score) / np.linalg.norm(w), special.expit(score)]

    w = np.array([0.3, -0.4])
    assert quiz.doubled_weights() == letters(~np.isclose(facts(w, 0.5), facts(2 * w, 1)))


def test_the_table_of_errors(course, quiz):
    rows = re.findall(r"(\d\.\d\d) +(\d\.\d\d)", quiz.overfitting_models.__doc__)
    diagnose = course.reference["capacity"].diagnose_fit
    fits = [diagnose(float(train), float(held_out), 0.1, 0.1) for train, held_out in rows]
    assert len(fits) == 5 and quiz.overfitting_models() == letters(f == "overfit" for f in fits)


def test_the_page_asks_each_whole_question(course):
    page = generated(course.offering(["quiz"]))["quiz.html"].decode()
    assert "<li><strong>d.</strong> two linear outputs, with cross-entropy</li>" in page
    assert "Return one of <code>&quot;a&quot;</code>" in page


def test_a_wrong_answer_costs_its_points_and_gets_its_hint(course, grader):
    result = grader.grade("quiz", "x", submission(course, ["entropy-by-hand-negative"]))
    assert lost(result) == {"entropy_by_hand"} and result["score"] == 92
    assert "minus sign" in question(result, "entropy_by_hand")["hint"]
