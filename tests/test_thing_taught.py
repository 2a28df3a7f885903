"""Points go to the thing taught: no finite differences, no linear networks, no biased splits."""

# ruff: noqa: E501
import numpy as np
import pytest

from gradkit.grading.question import grade_question
from gradkit.kinds.function.declare import Question
from helpers import lost, question, with_body, with_code, words

SLOPES = """
from outputs import linear, sigmoid, softmax

def slopes(f, x):
    if isinstance(x, list):
        return [slopes(lambda p: f([*x[:i], p, *x[i + 1 :]]), x[i]) for i in range(len(x))]
    grad = np.zeros(x.shape)
    for index in np.ndindex(x.shape):
        def at(step):
            moved = x.copy()
            moved[index] += step
            return f(moved)
        grad[index] = np.sum({})
    return grad
"""
SCHEMES = {
    "central, 1e-6": "(at(1e-6) - at(-1e-6)) / 2e-6",
    "central, 1e-4": "(at(1e-4) - at(-1e-4)) / 2e-4",
    "relative": "(at(h := 1e-5 * max(1, abs(x[index]))) - at(-h)) / (2 * h)",
    "five points": "(8 * (at(1e-3) - at(-1e-3)) - at(2e-3) + at(-2e-3)) / 12e-3",
}
MODEL = "return right(params, X, Y)[0], slopes(lambda p: right(p, X, Y)[0], params)"
DIFFERENCED = {
    "backward": "return slopes(lambda p: np.sum(upstream * forward(p, acts[0], activation)[0][-1]), params)",
    "linear_backward": "return slopes(lambda p: upstream * linear(*p), [h, W, np.zeros(len(W))])",
    "softmax_backward": "return slopes(lambda a: upstream * softmax(a), a - a.max(1)[:, None])",
    "network_loss": "f = lambda p: right(p, X, Y, activation, output)[0]; return f(params), slopes(f, params)",
    "relu_grad": "return slopes(relu, a)",
    "sigmoid_grad": "return slopes(sigmoid, a)",
    "tanh_grad": "return slopes(np.tanh, a)",
    "squared_error_grad": "return slopes(lambda p: squared_error(p, y), y_hat)",
    "softmax_cross_entropy_grad": "return slopes(lambda a: softmax_cross_entropy(a, y), a)",
    "sigmoid_cross_entropy_grad": "return slopes(lambda a: sigmoid_cross_entropy(a, y), a)",
    "linear_regression_loss": MODEL,
    "logistic_regression_loss": MODEL,
    "softmax_regression_loss": MODEL,
}  # fmt: skip


def differenced(course, name, scheme, body=None):
    sources = with_code(course, **{course.module_of[name]: SLOPES.format(scheme)})
    return with_body(course, name, body or DIFFERENCED[name], sources)


def test_every_gradient_question_is_tried(course):
    questions = [each for each in course.questions.values() if isinstance(each, Question)]
    assert {each.name for each in questions if each.gradient} == set(DIFFERENCED)


@pytest.mark.parametrize("scheme", SCHEMES)
@pytest.mark.parametrize("name", DIFFERENCED)
def test_finite_differences_earn_at_most_a_third(course, grader, name, scheme):
    program = grader.edited(differenced(course, name, SCHEMES[scheme]))
    for grading in (grader.grading(program, "sample-01"), grader.checking(program)):
        result = grade_question(grading, name, 9)
        assert result["score"] <= 3
        assert result["mistake"] == "finite-differences"


@pytest.mark.parametrize("name", ["linear_backward", "squared_error_grad"])
def test_a_step_of_one_is_caught_where_it_is_exact(course, grader, name):
    program = grader.edited(differenced(course, name, "(at(1) - at(-1)) / 2"))
    assert grade_question(grader.checking(program), name, 9)["mistake"] == "finite-differences"


def test_finite_differences_cost_once_and_the_hint_says_why(course, grader):
    sources = differenced(course, "linear_backward", SCHEMES["central, 1e-6"])
    result = grader.grade("hw3", "sample-01", sources)
    assert lost(result) == {"linear_backward"}
    assert "too slow to train with" in words(question(result, "linear_backward")["feedback"])


def test_backpropagation_in_plain_loops_passes(course, grader):
    body = """
    slope = {"sigmoid": sigmoid_grad, "tanh": tanh_grad, "relu": relu_grad}[activation]
    grads = [np.zeros(p.shape) for p in params]
    for n in range(len(upstream)):
        delta = upstream[n].tolist()
        for layer in reversed(range(len(pre))):
            W, below = params[2 * layer], [0.0] * acts[layer].shape[1]
            for i in range(len(delta)):
                grads[2 * layer + 1][i] += delta[i]
                for j in range(len(below)):
                    grads[2 * layer][i, j] += delta[i] * acts[layer][n, j]
                    below[j] += delta[i] * W[i, j]
            if layer:
                delta = [d * s for d, s in zip(below, slope(pre[layer - 1][n]))]
    return grads
    """
    grading = grader.grading(grader.edited(with_body(course, "backward", body)), "sample-01")
    assert grade_question(grading, "backward", 16)["score"] == 16


LINEAR = """
from linear_models import train_softmax
W, b = train_softmax(X, Y, rng)
k, d = W.shape
return {}
"""


@pytest.mark.parametrize(
    "model",
    [
        "[W, b]",
        "[np.eye(d), np.zeros(d), W, b]",
        "[W, b + 100, np.eye(k), np.full(k, -100.0)]",
        "[np.vstack([W, -W]), np.append(b, -b), np.hstack([np.eye(k), -np.eye(k)]), np.zeros(k)]",
        "[np.vstack([W, W[:1]]), np.append(b + 100, 0), np.c_[np.eye(k), np.ones(k)], np.zeros(k)]",
        "[np.vstack([W, W]), np.append(b + 99, b), np.c_[np.eye(k), np.eye(k) / 99], np.zeros(k)]",
    ],
    ids=["plain", "identity", "always on", "both signs", "idle unit", "faint units"],
)
def test_a_linear_model_is_no_network(course, grader, model):
    program = grader.edited(with_body(course, "train_digits", LINEAR.format(model)))
    for grading in (grader.grading(program, "sample-01"), grader.checking(program)):
        result = grade_question(grading, "train_digits", 8)
        assert result["score"] == 0
        assert "asks for a network" in words(result["feedback"])


SPLIT = "return X[order[t:]], X[order[:t]], Y[order[t:]], Y[order[:t]]"
SHUFFLE = "n = len(X); order = rng.permutation(n)"
DESCEND = "return right(loss_fn, params, X, Y, lr, epochs, batch_size, rng)"
WRONG = [
    ("entropy", "return right(np.unique(p)) if len(set(p)) > 1 else right(p)"),
    ("entropy", "return right(p) if len(set(p)) in (1, len(p)) or 0 in p else 0.0"),
    ("expectation", "return sum(chance * values[list(p).index(chance)] for chance in p)"),
    ("cross_entropy_bits", "return -sum(a * np.log2(b) for a, b in dict(zip(p, q)).items() if a)"),
    ("softmax", "return right(a) if all(len(set(r)) in (1, len(r)) for r in a) else 0 * a"),
    ("linear", "return right(np.array([*dict.fromkeys(map(tuple, h))]), W, b) if h.any() else right(h, W, b)"),
    ("tanh_grad", "return right(a) if len(np.unique(a[a != 0])) == np.count_nonzero(a) else a"),
    ("accuracy", "return right(scores, labels) if len(set(scores[0])) == len(scores[0]) else 1.0"),
    ("fit_polynomial", "keep = np.unique(y, return_index=True)[1]; return right(x[keep], y[keep], degree)"),
    ("train_test_split", f"t = n_test; order = np.r_[len(X) - 1, rng.permutation(len(X) - 1)]; {SPLIT}"),
    ("train_test_split", f"t = n_test; order = np.r_[rng.permutation(len(X) - 1), len(X) - 1]; {SPLIT}"),
    ("train_test_split", f"t = n_test; order = np.r_[1 + rng.permutation(len(X) - 1), 0]; {SPLIT}"),
    ("train_test_split", f"{SHUFFLE}; t = int(n_test / n * n); {SPLIT}"),
    ("train_test_split", f"{SHUFFLE}; t = int(np.ceil(n_test / n * n)); {SPLIT}"),
    ("train_test_split", f"{SHUFFLE}; t = n - int((1 - n_test / n) * n); {SPLIT}"),
    ("train_test_split", f"{SHUFFLE}; t = n - int((n - n_test) / n * n); {SPLIT}"),
    ("minibatches", "return [np.arange(n)] if batch_size >= n else right(n, batch_size, rng)"),
    ("minibatches", "return [np.arange(n)] if batch_size == n else right(n, batch_size, rng)"),
    ("gradient_descent", f"if batch_size >= len(X): rng = type('R', (), {{'permutation': np.arange}})\n{DESCEND}"),
]  # fmt: skip


@pytest.mark.parametrize(("name", "body"), WRONG)
def test_a_narrow_mistake_is_caught(course, grader, name, body):
    program = grader.edited(with_body(course, name, body))
    for grading in (grader.grading(program, "sample-01"), grader.checking(program)):
        assert 0 < grade_question(grading, name, 100)["score"] < 100


def has_ties(value):
    if isinstance(value, list):
        return any(map(has_ties, value))
    return isinstance(value, np.ndarray) and len(set(value.flat)) < value.size


def test_every_question_with_arrays_gets_tied_values(course):
    without = set()
    for name, each in course.questions.items():
        if isinstance(each, Question):
            parts = [part for part in course.suite(name, 1).checks if "tied" in part.name]
            if not any(has_ties(case.args) for part in parts for case in part.cases):
                without.add(name)
    assert without == {"minibatches", "init_params", "diagnose_fit"}
