"""What the feedback says of mistakes that the catalogue does not hold."""

import re

import pytest

from gradkit.grading.question import grade_question
from helpers import with_body, words


def mark(course, grader, name, body):
    program = grader.edited(with_body(course, name, body))
    return grade_question(grader.grading(program, "sample-01"), name, 10)


@pytest.mark.parametrize(
    ("name", "body", "mistake", "phrase"),
    [
        ("linear", "return 3 * right(h, W, b)", "constant-multiple", "3 times"),
        ("linear", "return -right(h, W, b)", "constant-multiple", "opposite sign"),
        ("linear", "return right(h, W, b) / len(h)", "constant-multiple", "rows in `h`"),
        ("linear", "return right(h, W, b) + 0.25", "constant-offset", "+0.25"),
        ("linear", "return right(h, W, b).ravel()", "wrong-shape", "right numbers"),
        ("linear", "return right(h, W, b)[::-1]", "wrong-order", "wrong places"),
        ("linear", "return right(h, W, b) * 1.0001", "imprecise", "close"),
        ("linear", "return right(h[[0] * len(h)], W, b)", "one-row-only", "first row"),
        ("linear", "return {'a': right(h, W, b)}", "wrong-type", "dict"),
        (
            "linear",
            "return np.clip(right(h, W, b), -900, 900)",
            "large-values",
            "holds large values",
        ),
        ("squared_error_grad", "return right(y_hat, y).round(3)", "rounded", "3 decimal"),
        ("squared_error_grad", "return right(y_hat, y).T", "transposed", "transposed"),
        ("signed_distance", "right(X, w, b)", "returns-none", "returns nothing"),
        (
            "signed_distance",
            "return np.log(right(X, w, b))",
            "not-finite",
            "linear_models.py, line",
        ),
        ("signed_distance", "d = right(X, w, b); w[0] = 7; return d", "argument-changed", "`w`"),
        ("entropy", "h = right(p); p[p == 0] = 1e-12; return h", "argument-changed", "`p`"),
        ("relu", "return right(a) + a**2 * (a < 0)", "some-entries", "`a` is negative"),
        (
            "linear_backward",
            "dh, dW, db = right(h, W, upstream)\n"
            "out = vars(right).setdefault(db.shape, db); out[...] = db; return dh, dW, out",
            "result-reused",
            "overwrote",
        ),
        ("train_digits", "return right(X, Y, np.random.default_rng())", "other-randomness", "rng"),
        (
            "entropy",
            "return 0 if np.isclose(p.max(), 1) else right(p)",
            "imprecise",
            "",
        ),
        (
            "diagnose_fit",
            "return right(train_error, test_error, max_error, max_gap or 1e9)",
            "fails-on-cases-that-need-the-exact-rule",
            "",
        ),
        ("linear_backward", "return right(h, W, upstream)[:2]", "wrong-length", "[dh, dW, db]"),
        (
            "network_loss",
            "loss, g = right(params, X, Y, activation, output)\n"
            "g[0] = g[0] ** 3 if len(g) > 2 else g[0]\nreturn loss, g",
            "first-wrong-layer",
            "Look at layer 1",
        ),
        (
            "forward",
            "pre, acts = right(params, X, activation)\n"
            "return [a ** 3 if activation == 'tanh' else a for a in pre], acts",
            "one-option-only",
            '"tanh"',
        ),
        (
            "relu",
            "out = vars(right).setdefault(a.shape, a * 0); out[...] = right(a); return out",
            "result-reused",
            "overwrote",
        ),
    ],
)
def test_general_diagnosis(course, grader, monkeypatch, name, body, mistake, phrase):
    monkeypatch.setattr(grader, "known_mistakes", lambda name: [])
    marked = mark(course, grader, name, body)
    assert marked["score"] < 10
    assert marked["mistake"] == mistake
    assert phrase in words(marked["feedback"])


def test_a_known_mistake_is_named_whatever_its_spelling(course, grader):
    body = "return np.array([[np.e**v / sum(np.e**w for w in row) for v in row] for row in a])"
    marked = mark(course, grader, "softmax", body)
    assert marked["mistake"] == "softmax-no-shift"
    assert course.mistakes["softmax-no-shift"].hint in words(marked["feedback"])


def test_a_gradient_failure_lists_each_parameters_error(course, grader):
    body = (
        "g = right(params, pre, acts, upstream, activation); return [x**3 for x in g[:-2]] + g[-2:]"
    )
    feedback = mark(course, grader, "backward", body)["feedback"]
    assert re.findall(r"(d[Wb]\d) +\S+ +(ok|wrong)", feedback) == [
        ("dW1", "wrong"),
        ("db1", "wrong"),
        ("dW2", "ok"),
        ("db2", "ok"),
    ]
