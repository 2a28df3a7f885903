"""Finding the slip by experiment, and showing the inside of the student's code."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from example_courses import example_course
from gradkit.execution.worker.repair.code import Edit, Splice
from gradkit.grading.question import grade_question
from gradkit.instructor.course.loader import load_course
from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from gradkit.instructor.verify.mutants import mutants
from helpers import marked, with_code, words

LOOP = """
total = 0
for i in {}:
    if p[i] > 0:
        total -= p[i] * np.log2(p[i])
{}return total
"""
DIFFERENCE = """
grad = np.zeros(x.shape)
for i in np.ndindex(x.shape):
    e = np.zeros(x.shape)
    e[i] = step
    grad[i] = (f(x + e) + f(x - e)) / (2 * step)
return grad
"""
DESCENT = """
losses = []
for _ in range(epochs):
    for rows in minibatches(len(X), batch_size, rng):
        loss, grads = loss_fn(params, X[rows], Y[rows])
        params = {}
        losses.append(loss)
return params, losses
"""
FORWARD = """
g = {{"relu": relu, "tanh": np.tanh, "sigmoid": sigmoid}}[activation]
pre, acts, h = [], [], X
for l in range(len(params) // 2):
    acts.append(h)
    pre.append(linear(h, {}))
    h = g(pre[-1])
return pre, acts
"""


@pytest.fixture
def uncatalogued(grader, monkeypatch):
    monkeypatch.setattr(grader, "known_mistakes", lambda name: [])
    return grader


@pytest.mark.parametrize(
    ("name", "body", "code", "what"),
    [
        ("entropy", LOOP.format("range(1, len(p))", ""), "1", "bound"),
        ("entropy", LOOP.format("range(len(p))", "    "), "return total", "indentation"),
        ("relu", "return np.max(a, 0)", "np.max(a, 0)", "function"),
        ("numerical_gradient", DIFFERENCE, "f(x + e) + f(x - e)", "sign"),
        ("linear", "return h @ W + b", "W", "transpose"),
        ("squared_error", "return np.sum((y_hat - y) ^ 2) / len(y)", "(y_hat - y) ^ 2", "operator"),
        ("squared_error_grad", "return 2 * (y_hat - y) / y.size", "y.size", "size"),
        ("sigmoid_grad", "s = sigmoid(a)\nreturn s * 1 - s", "s * 1 - s", "order of operations"),
        ("sigmoid_grad", "s = sigmoid(a)\nreturn s * (1 - a)", "a", "variable"),
        ("tanh_grad", "t = a\nreturn 1 - t * t", "a", "step is missing"),
        (
            "softmax",
            "e = np.exp(a - a.max(1, keepdims=True))\nreturn e / e.sum(0)",
            "e.sum(0)",
            "axis of this sum",
        ),
        ("one_hot", "Y = np.zeros(len(labels), k)\nY[range(len(Y)), labels] = 1\nreturn Y", "np.zeros(len(labels), k)", "arguments"),
        ("softmax_cross_entropy_grad", "softmax = softmax(a)\nreturn (softmax - y) / len(y)", "softmax", "name"),
        ("gradient_descent", DESCENT.format("params - lr * grads"), "params - lr * grads", "lists"),
        ("signed_distance", "d = X @ w + b\nprint(d / np.linalg.norm(w))", "print(d / np.linalg.norm(w))", "print"),
        ("logistic_regression_loss", "a = linear(X, *params)\ng = (sigmoid(a) - Y) / len(X)\nreturn sigmoid_cross_entropy(a, Y), [g.T @ X, g.sum(0)]", "sigmoid", "name"),
        ("relu", "raise NotImplementedError\nreturn np.maximum(a, 0)", "raise NotImplementedError", "line"),
        ("entropy", LOOP.format("range(len(p))", "").replace("> 0:", "> 0"), "if p[i] > 0", "line"),
        ("expectation", "i = t = 0\nwhile i < len(p):\n    t += p[i] * values[i]\ni += 1\nreturn t", "i += 1", "indentation"),
    ],
)  # fmt: skip
def test_one_slip_is_underlined_and_earns_half(course, uncatalogued, name, body, code, what):
    result, lines = marked(uncatalogued, name, body)
    (spot,) = result["spots"]
    assert (spot["code"], spot["file"]) == (code, f"{course.module_of[name]}.py")
    assert lines[spot["line"] - 1][spot["column"] :].startswith(code)
    assert what in spot["what"]
    assert "every public check pass" in words(result["feedback"])
    assert result["state"] == "wrong" and 5 <= result["score"] < 10


def test_two_slips_are_both_found(uncatalogued):
    body = "dh = upstream @ W\ndW = upstream @ h\nreturn dh, dW, np.mean(upstream, axis=0)"
    result, _ = marked(uncatalogued, "linear_backward", body)
    assert [spot["code"] for spot in result["spots"]] == ["upstream", "np.mean(upstream, axis=0)"]


def test_a_slip_made_twice_is_one(uncatalogued):
    body = "s = a - a.max(0, keepdims=True)\nreturn s - np.log(np.exp(s).sum(0, keepdims=True))"
    result, _ = marked(uncatalogued, "log_softmax", body)
    assert result["spots"] and result["score"] >= 5


def test_a_second_slip_does_not_hide_the_known_ones_hint(course, grader):
    body = "e = np.exp(a)\nreturn e / e.sum(1, keepdims=True) + 1"
    result, _ = marked(grader, "softmax", body)
    assert "1" in [spot["code"] for spot in result["spots"]]
    assert course.mistakes["softmax-no-shift"].hint in words(result["feedback"])


def test_a_helper_is_searched_too(course, uncatalogued):
    code = """
    def length(w): return np.sum(w * w)
    def signed_distance(X, w, b): return (X @ w + b) / length(w)
    """
    program = uncatalogued.edited(with_code(course, linear_models=code))
    result = grade_question(uncatalogued.checking(program), "signed_distance", 10)
    assert [spot["code"] for spot in result["spots"]] == ["np.sum(w * w)"]


def test_the_slip_is_found_behind_a_wrong_earlier_function(course, uncatalogued):
    sources = submission(course, unfinished=["softmax"])
    body = "return (softmax(a) + y) / len(y)"
    result, _ = marked(uncatalogued, "softmax_cross_entropy_grad", body, sources)
    assert [spot["code"] for spot in result["spots"]] == ["softmax(a) + y"]


def test_the_corrected_code_is_never_shown(uncatalogued):
    result, _ = marked(uncatalogued, "information_content", "return -np.log10(p)")
    assert result["spots"] and "log2" not in str(result)


def test_code_that_is_not_indented(course, grader):
    code = 'def relu(a):\n    """Doc."""\nout = np.maximum(a, 0)\nreturn out'
    program = grader.edited(with_code(course, activations=code))
    result = grade_question(grader.checking(program), "relu", 10)
    assert result["mistake"] == "not-indented"
    assert [spot["code"] for spot in result["spots"]] == ["out = np.maximum(a, 0)"]


@pytest.mark.parametrize(
    ("name", "body", "code", "phrases"),
    [
        ("linear", "return np.concatenate([h, b, W]) * q", "np.concatenate([h, b, W])", ["can be joined only", "list of 3"]),
        ("classify", "return (X @ X @ X)[q]", "X @ X", ["matrix product", "X array ("]),
        ("entropy", "import math\nreturn sum(q(x) for x in [math.log2(0)])", "math.log2(0)", ["0 for a logarithm"]),
        ("softmax_backward", "return np.polyval(r, q)", "r", ["Nothing called `r`"]),
    ],
)  # fmt: skip
def test_an_exception_is_placed_and_explained(uncatalogued, name, body, code, phrases):
    result, _ = marked(uncatalogued, name, body)
    assert [spot["code"] for spot in result["spots"]] == [code]
    assert all(phrase in words(result["feedback"]) for phrase in phrases), result["feedback"]


def test_variables_are_shown_line_by_line_with_their_types(uncatalogued):
    body = "pair = (1, 2)\nitems = [1, 2]\ntable = np.ones((2, 1))\ntable += 1\nrest = iter(items)\nreturn list(rest)"
    feedback = words(marked(uncatalogued, "relu", body)[0]["feedback"])
    shown = [
        "pair: tuple of 2 (1, 2)",
        "items: list of 2 [1, 2]",
        "table: array (2, 1) [[1], [1]]",
        "table += 1 table: array (2, 1) [[2], [2]]",
        "return: list of 2 [1, 2]",  # Looking at the iterator has not used it up.
    ]
    assert re.search(".*".join(map(re.escape, shown)), feedback), feedback


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("forward", FORWARD.format("params[l], params[l + 1]")),
        ("softmax_cross_entropy", "return -np.log(softmax(a)[range(len(a)), y.argmax(1)]).mean()"),
        (
            "softmax_regression_loss",
            "p = np.exp(linear(X, *params)); p /= p.sum(1, keepdims=True)\n"
            "return -np.sum(Y * np.log(p)) / len(X), [(p - Y).T @ X / len(X), (p - Y).mean(0)]",
        ),
    ],
)
def test_no_claim_goes_beyond_the_inputs_that_were_tried(uncatalogued, name, body):
    result, _ = marked(uncatalogued, name, body)
    assert result["state"] == "wrong"
    assert not re.search("particular to|right until|only when", words(result["feedback"]))


def test_feedback_repeats_and_never_depends_on_hidden_inputs(course, grader):
    sources = with_code(course, losses="def squared_error(y_hat, y): return np.mean(y_hat + y)")
    results = [
        grade_question(grader.grading(grader.edited(sources), student), "squared_error", 10)
        for student in ("sample-01", "sample-02", "sample-01")
    ]
    local = grade_question(grader.checking(grader.edited(sources)), "squared_error", 10)
    assert results[0] == results[2]
    assert results[0]["public_feedback"] == results[1]["public_feedback"] == local["feedback"]


def test_an_edit_that_only_suits_the_public_inputs_earns_nothing(course, grader):
    table = {
        each.args[0].tobytes(): each.expected.tolist() for each in grader.public("relu").cases()
    }
    body = f"table = {table}\nreturn -np.array(table.get(a.tobytes(), a)) * np.ones(1) + 0"
    result, _ = marked(grader, "relu", body)
    assert "every public check pass" in words(result["public_feedback"])
    assert result["score"] == 0 and not result["spots"]


def test_a_failed_training_shows_its_losses(grader):
    body = """
    start = [np.zeros((10, 64)), np.zeros(10)]
    return gradient_descent({}, start, X, Y, {}, 20, len(X), rng)[0]
    """
    slow = marked(grader, "train_softmax", body.format("softmax_regression_loss", 0.1))[0]
    assert "still falling" in words(slow["feedback"])
    assert re.search(r"mean loss +2\.3 ", slow["feedback"])  # ln 10, for ten classes
    other = marked(grader, "train_softmax", body.format("linear_regression_loss", 5))[0]
    assert other["mistake"] == "other-loss"
    assert [spot["code"] for spot in other["spots"]] == ["linear_regression_loss"]


def test_an_instructors_own_methods_need_no_catalogue(tmp_path):
    course = load_course(example_course(tmp_path, "kinds"))
    text = course.solutions["scalars"].text
    with Grader(course) as grader:
        grader.known_mistakes = lambda name: []
        wrong = text.replace(" += ", " = ")
        grading = grader.checking(grader.edited({"scalars": wrong.encode()}))
        results = [grade_question(grading, q, 10) for q in course.questions if "Value" in q]
    spots = [spot for result in results for spot in result["spots"]]
    assert spots and all(" += " in text.split("\n")[spot["line"] - 1] for spot in spots)


@settings(max_examples=25)
@given(st.data())
def test_a_mutant_of_the_reference_never_ends_the_search_or_scores_in_full(course, grader, data):
    names = list(course.assignment("hw1").points)
    name = data.draw(st.sampled_from(names))
    module = course.module_of[name]
    mutant = data.draw(st.sampled_from(mutants(course.solutions[module], name)))
    grading = grader.checking(grader.edited({module: mutant.module.encode()}))
    result = grade_question(grading, name, 10)
    assert (result["score"] == 10) == (result["state"] == "passed")
    assert result["ladder"][0].count("\n") < 17
    assert max(map(len, result["feedback"].splitlines()), default=0) <= 78
    for spot in result["spots"]:
        assert spot["code"] in mutant.module.split("\n")[spot["line"] - 1]


@given(st.text("abc", min_size=1, max_size=12), st.data())
def test_a_place_in_edited_text_leads_back_to_the_same_character(text, data):
    cuts = sorted(data.draw(st.lists(st.integers(0, len(text)), min_size=4, max_size=4)))
    news = [data.draw(st.text("X", max_size=3)) for _ in range(2)]
    edit = Edit(1, "", 0, 0, (Splice(*cuts[:2], news[0]), Splice(*cuts[2:], news[1])))
    for position, character in enumerate(edit.applied_to(text)):
        if character != "X":
            assert text[edit.position_before(position, is_end=False)] == character
