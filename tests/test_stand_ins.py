"""One mistake costs once, in training too."""

import json
import time

import pytest

from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from helpers import lost, question, with_body, with_code, words

OBJECTIVE = """
start = init_params([X.shape[1], 16, Y.shape[1]], rng)
def objective(params, X, Y):
    {}
    return network_loss(params, X, Y, output="softmax", activation="relu")
params, losses = gradient_descent(
    objective, start, X, Y, rng=rng, batch_size=64, epochs=30, lr=1.0
)
assert isinstance(losses, list)
return params
"""


def test_a_removed_name_in_relu_grad_costs_only_its_own_points(course, grader):
    sources = with_body(course, "relu_grad", "return (a > 0).astype(np.float)")
    result = grader.grade("hw3", "sample-01", sources)
    assert result["score"] == 98.5  # One edit mends it, which earns half of its three.
    assert question(result, "train_digits")["served"] == ["relu_grad"]


@pytest.mark.parametrize("hw1", ["absent", "stubs"])
def test_a_perfect_hw2_needs_no_hw1(course, grader, hw1):
    sources = submission(course, unfinished=course.assignment("hw1").points)
    if hw1 == "absent":
        sources = {module: sources[module] for module in course.assignment("hw2").modules}
    assert grader.grade("hw2", "sample-01", sources)["score"] == 100


def test_a_stand_in_calls_the_students_objective_which_calls_a_stand_in(course, grader):
    sources = submission(course, unfinished=["network_loss", "init_params"])
    sources = with_body(course, "train_spirals", OBJECTIVE.format("pass"), sources)
    del sources["optimize"]
    result = grader.grade("hw3", "sample-01", sources)
    assert lost(result) == {"network_loss", "init_params"}


def test_a_fault_in_the_objective_is_the_students_own(course, grader):
    sources = submission(course, unfinished=["gradient_descent"])
    sources = with_body(course, "train_spirals", OBJECTIVE.format("1 / 0"), sources)
    result = grader.grade("hw3", "sample-01", sources)
    assert lost(result) == {"train_spirals"}
    assert "ZeroDivisionError" in question(result, "train_spirals")["feedback"]


def test_a_wrong_generator_is_stood_in_for_by_something_like_it(course, grader):
    sources = with_body(course, "minibatches", "yield np.arange(1)")
    body = """
    from optimize import minibatches
    params = [np.zeros((1, 4)), np.zeros(1)]
    for _ in range(60):
        rows = next(minibatches(len(X), len(X), rng))
        grads = logistic_regression_loss(params, X[rows], Y[rows])[1]
        params = [p - g for p, g in zip(params, grads)]
    return params
    """
    result = grader.grade("hw2", "sample-01", with_body(course, "train_logistic", body, sources))
    assert lost(result) == {"minibatches"}


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("train_digits", "return train_spirals(X, Y, rng)"),
        (
            "train_digits",
            "import gc; c = [o for o in gc.get_objects() if type(o).__name__ == 'Channel'][0]\n"
            "init_params([1, 1], rng); c.send('AskStandIn', 'train_spirals', [X, Y, None], [])\n"
            "return c.receive()[1]",
        ),
    ],
)
def test_no_training_function_is_ever_stood_in_for(course, grader, name, body):
    sources = submission(course, unfinished=["train_spirals", "init_params"])
    result = grader.grade("hw3", "sample-01", with_body(course, name, body, sources))
    assert question(result, name)["score"] == question(result, "train_spirals")["score"] == 0


def test_what_an_objective_sees_of_the_hidden_order_reaches_no_view(course, grader):
    first = grader.checking(grader.reference).alone("train_spirals").runs[0].results[0]
    is_public = f"rng.bit_generator.seed_seq.entropy == {first.case.args[2].seed}"
    tell = f"assert {is_public}, (print('LEAK' + 'ED'), 'LEAK' + 'ED')"
    sources = submission(course, unfinished=["gradient_descent"])
    sources = with_body(course, "train_spirals", OBJECTIVE.format(tell), sources)
    result = grader.grade("hw3", "sample-01", sources)
    assert question(result, "train_spirals")["score"] == 0
    assert "LEAKED" not in json.dumps(result)


def test_a_stand_in_is_not_on_the_students_clock(course):
    slow = with_code(course, optimize="import time")
    burn = "end = time.process_time() + 0.7\nwhile time.process_time() < end: pass\n"
    arguments = "loss_fn, params, X, Y, lr, epochs, batch_size, rng"
    slow = with_body(course, "gradient_descent", f"{burn}return right({arguments})", slow)
    with Grader(course) as grader:
        grader.limits["training_seconds"] = 0.5
        grader.reference = grader.edited(slow)
        sources = submission(course, unfinished=["gradient_descent"])
        verdict = grader.grading(grader.edited(sources), "sample-01").verdict(
            "train_logistic", True
        )
    assert verdict.passed and verdict.substituted == {"gradient_descent"}


def test_the_deadline_holds_while_a_stand_in_works(course):
    body = """
    start = [np.zeros((1, 4)), np.zeros(1)]
    return gradient_descent(logistic_regression_loss, start, X, Y, 0.1, 10**9, 1, rng)[0]
    """
    sources = submission(course, unfinished=["gradient_descent"])
    with Grader(course) as grader:
        grader.seconds, started = 10, time.monotonic()
        result = grader.grade(
            "hw2", "sample-01", with_body(course, "train_logistic", body, sources)
        )
    assert time.monotonic() - started < 12
    assert question(result, "train_regression")["score"] == 6
    assert question(result, "train_softmax")["score"] == 6
    assert "ran out of time" in words(question(result, "train_logistic")["feedback"])
