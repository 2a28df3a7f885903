"""Dicts, keyword arguments, long text, tolerances, and gradients over several arguments."""

import pytest

from gradkit.instructor.grader import Grader
from helpers import edit, question, run, with_code, words
from small_courses import write_course

VALUES = (
    "",
    ["summary", "shout", "estimate", "affine_grads", "decay_grads"],
    '''
    import numpy as np

    def summary(x, *, axis=0):
        """Text."""
        ...
        return {"mean": x.mean(axis=axis), "top": x.max(axis=axis)}

    def shout(text):
        """Text."""
        ...
        return text.upper()

    def estimate(x):
        """Text."""
        ...
        return np.sqrt(x)

    def affine_grads(upstream, x, W, scale):
        """Text."""
        ...
        return scale * upstream @ W.T, scale * x.T @ upstream, np.sum(upstream * (x @ W))

    def decay_grads(params):
        """Text."""
        ...
        return {"b": 3 * params["b"] ** 2, "W": 2 * params["W"]}
    ''',
    """
    import numpy as np
    import values
    from gradkit.authoring import Arguments, Check, Gradient, Question

    def table(r, n, axis=None):
        return r.normal(n, 3) if axis is None else Arguments(r.normal(n, 3), axis=axis)

    def text(r):
        return "".join(r.generator.choice(list("abc "), 5000))

    def layer(r):
        return r.normal(2, 4), r.normal(2, 3), r.normal(3, 4), r.number(2, 3)

    def output(upstream, x, W, scale):
        return scale * np.sum(upstream * (x @ W))

    def decay(params):
        return np.sum(params["W"] ** 2) + np.sum(params["b"] ** 3)

    QUESTIONS = [
        Question(
            values.summary,
            Check("columns", table, [dict(n=2), dict(n=5)]),
            Check("rows", table, [dict(n=4, axis=1)]),
        ),
        Question(values.shout, Check("long text", text)),
        Question(values.estimate, Check("rough", lambda r: r.uniform(1, 9, 4), tolerance=0.01)),
        Question(
            values.affine_grads,
            Check("ordinary", layer),
            gradient=Gradient(output, wrt=["x", "W", "scale"]),
        ),
        Question(
            values.decay_grads,
            Check("ordinary", lambda r: {"W": r.normal(2, 3), "b": r.normal(2)}),
            gradient=Gradient(decay),
        ),
    ]
    """,
)


@pytest.fixture(scope="module")
def grader(tmp_path_factory):
    with Grader(write_course(tmp_path_factory.mktemp("v"), values=VALUES)) as grader:
        yield grader


@pytest.mark.parametrize(
    ("name", "code", "hint"),
    [
        ("summary", "lambda x, axis=0: dict(top=x.max(axis), mean=x.mean(axis))", ""),
        ("summary", "lambda x, axis=0: dict(top=x.max(axis))", "lacks the key 'mean'"),
        ("summary", "lambda x, axis=0: right(x)", 'passes the check "columns"'),
        ("summary", "lambda x, dim=0: right(x, axis=dim)", "unexpected keyword argument 'axis'"),
        ("shout", "lambda text: right(text)[:-1] + '!'", "first 4999 characters"),
        ("estimate", "lambda x: right(x).round(2)", ""),
        ("estimate", "lambda x: right(x) * 1.1", "1.1 times"),
        ("affine_grads", "lambda *a: (*right(*a)[:2], 0.0)", "result[2]"),
        ("decay_grads", "lambda p: right(p) | {'W': p['W']}", "`result['W']` is half"),
        ("decay_grads", "lambda p: (right(p), p.clear())[0]", "changes the caller's `params`"),
    ],
)
def test_values_are_compared_and_explained(grader, name, code, hint):
    sources = with_code(grader.course, values=f"right = {name}\n{name} = {code}")
    result = question(grader.grade("values", "sample-01", sources), name)
    assert (result["score"] == result["max_score"]) == (not hint)
    assert hint in words(result["hint"])


def test_verify_holds_each_argument_to_central_differences(tmp_path):
    root = write_course(tmp_path, values=VALUES).root
    assert "No misses." in run("gradkit", "verify", "--quick", cwd=root)
    edit(root / "solutions" / "values.py", "scale * x.T @ upstream", "x.T @ upstream")
    edit(root / "solutions" / "values.py", '3 * params["b"]', '2 * params["b"]')
    output = words(run("gradkit", "verify", "--quick", cwd=root, status=1))
    for name in ("affine_grads", "decay_grads"):
        assert f"MISS {name}: the reference disagrees with central differences" in output
