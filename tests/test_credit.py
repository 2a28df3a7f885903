"""Partial credit: for right parts of a result, and for work that is one small edit from right."""

import pytest

from gradkit.instructor.course.samples import submission
from helpers import marked, words

BATCHES = """
order = rng.permutation(n)
return [order[i * batch_size : (i + 1) * batch_size] for i in range({})]
"""
LOSS = "return -np.sum(y * np.log(y_hat + {})) / len(y)"


def score(grader, name, body):
    return marked(grader, name, body)[0]["score"]


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("squared_error", "return np.sum((y_hat - y) ** 2) / len(y) / 2"),
        ("linear_backward", "return upstream @ W, upstream.T @ h, upstream.sum()"),
        ("cross_entropy", LOSS.format("1e-7")),
        ("minibatches", BATCHES.format("n // batch_size + 1")),
    ],
)
def test_work_that_is_nearly_right_earns_at_least_half(grader, name, body):
    assert 5 <= score(grader, name, body) < 10


def test_right_parts_earn_their_share(grader):
    body = "return upstream @ W, {}, {}"
    wrong = "np.cos(np.sin(W)) ** 3", "np.cos(np.sin(W[:, 0])) ** 3"
    result, _ = marked(grader, "linear_backward", body.format(wrong[0], "upstream.sum(0)"))
    assert result["score"] == 6.67
    assert "You get 6.67 of 10 points." in result["feedback"]
    assert "`db` and `dh`" in words(result["feedback"])
    assert score(grader, "linear_backward", body.format(*wrong)) == 3.33


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("relu", "return a"),
        ("relu", "return np.maximum(a, a)"),
        ("relu_grad", "return np.zeros_like(a)"),
        ("information_content", "return p"),
        ("linear_backward", "return h, W, np.zeros(len(W))"),
        ("forward", "return [X], [X]"),
        ("softmax", "raise NotImplementedError"),
    ],
)
def test_a_stub_a_constant_or_an_echo_earns_nothing(grader, name, body):
    assert score(grader, name, body) == 0


@pytest.mark.parametrize(
    ("name", "smaller", "larger"),
    [
        ("cross_entropy", LOSS.format("1e-8"), LOSS.format("1e-7")),
        ("cross_entropy", LOSS.format("1e-7"), LOSS.format("1e-2")),
        ("minibatches", BATCHES.format("n // batch_size + 1"), BATCHES.format("n // batch_size")),
        ("softmax", "e = np.exp(a)\nreturn e / e.sum(1)[:, None]", "e = np.exp(a)\nreturn e / e.sum(0)"),
        ("linear", "return h @ W.T - b", "return -h @ W.T - b * 2"),
    ],
)  # fmt: skip
def test_a_smaller_mistake_never_scores_below_a_larger_one(grader, name, smaller, larger):
    assert score(grader, name, smaller) >= score(grader, name, larger)


@pytest.mark.parametrize("share", [0, 0.3, 0.8])
def test_the_course_sets_the_share(grader, monkeypatch, share):
    monkeypatch.setattr(grader, "slip_credit", share)
    assert score(grader, "linear", "return h @ W.T - b") == 10 * share


def test_checks_that_found_nothing_are_not_shown_as_failed(grader):
    result, _ = marked(grader, "linear", "return h @ W.T - b")
    checks = {check["name"]: check for check in result["checks"]}
    for name in ("arguments unchanged", "repeated calls"):
        assert checks[name]["passed"] and checks[f"{name} (hidden)"]["note"] == "not counted"
    assert sum(check["points"] for check in checks.values() if check["passed"]) == result["score"]


def test_credit_does_not_reach_the_questions_that_call_it(course, grader):
    sources = submission(course)
    sources["outputs"] += b"\ndef linear(h, W, b): return h @ W.T - b\n"
    assert grader.grade("hw1", "sample-01", sources)["score"] == 97.5
    assert grader.grade("hw2", "sample-01", sources)["score"] == 100
