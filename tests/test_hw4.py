"""hw4: its references, its worked numbers, its pictures, and that one mistake costs once."""

import re
import shutil
from types import SimpleNamespace

import autograd.numpy as anp
import matplotlib.pyplot as plt
import numpy as np
import pytest
from autograd import grad
from numpy.testing import assert_allclose
from scipy import signal, special, stats
from sklearn import metrics, preprocessing
from sklearn.neural_network._stochastic_optimizers import AdamOptimizer, SGDOptimizer

from gradkit.grading.question import grade_question
from gradkit.instructor.course.samples import submission
from test_handouts import ROOT, arr, load, sayers, text_of

CELLS = re.findall(r"plots_hw4\.(\w+)\(\)", text_of("hw4"))
FINAL = "classify_galaxy"


@pytest.fixture(scope="module")
def ref(course):
    scope = {}
    for name in course.assignment("hw4").points:
        scope |= course.questions[name].function.__globals__
    return SimpleNamespace(**scope)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


# The references


def descend(optimiser, start, grads):
    params = [start]
    for g in grads:
        params = optimiser.step(params, [g])
    return params[0]


def test_momentum_and_adam_match_scikit_learn(ref, rng):
    start, grads = rng.normal(size=(2, 3)), rng.normal(size=(9, 2, 3))
    for ours, theirs in [
        (ref.Momentum([start], 0.1, 0.8), SGDOptimizer([start], 0.1, momentum=0.8, nesterov=False)),
        (ref.Adam([start], 0.1, eps=0), AdamOptimizer([start], 0.1, epsilon=0)),
    ]:
        expected = [start.copy()]
        for g in grads:
            theirs.update_params(expected, [g])
        assert_allclose(descend(ours, start, grads), expected[0])


def test_rmsprop_and_adamw_match_linear_filters(ref, rng):
    start, grads = rng.normal(size=(2, 3)), rng.normal(size=(9, 2, 3))

    def average(values, beta):
        return signal.lfilter([1 - beta], [1, -beta], values, axis=0)

    steps = 0.1 * grads / (average(grads**2, 0.8) ** 0.5 + 0.2)
    assert_allclose(descend(ref.RMSProp([start], 0.1, 0.8, 0.2), start, grads), start - sum(steps))
    m, v = (average(g, b) / average(g**0, b) for g, b in [(grads, 0.9), (grads**2, 0.999)])
    moves = [start, *(-0.1 * m / (v**0.5 + 0.2))]
    expected = signal.lfilter([1], [1, -(1 - 0.1 * 0.5)], moves, axis=0)[-1]
    assert_allclose(descend(ref.AdamW([start], 0.1, 0.5, eps=0.2), start, grads), expected)


def test_schedules_and_clipping_match_scipy(ref, rng):
    rates = [ref.step_decay(t, 8.0, 0.5, 3) for t in range(12)]
    assert_allclose(rates, np.repeat(np.geomspace(8, 1, 4), 3))
    expected = [*signal.windows.bartlett(9)[:4], *signal.windows.hann(21)[10:], 0, 0]
    assert_allclose([ref.warmup_cosine(t, 1.0, 4, 14) for t in range(17)], expected, atol=1e-12)
    g = rng.normal(size=(1, 7))
    clipped = np.hstack(ref.clip_by_norm([g[:, :3], g[:, 3:]], 0.5))
    assert_allclose(clipped, 0.5 * preprocessing.normalize(g))


def test_batch_norm_and_dropout_match_scikit_learn_and_scipy(ref, rng):
    (x, new), layer = rng.normal(2, 3, (2, 5, 3)), ref.BatchNorm(3, rate=1, eps=0)
    scaler = preprocessing.StandardScaler().fit(x)
    assert_allclose(layer.forward(x, True), scaler.transform(x))
    assert_allclose(layer.forward(new, False), scaler.transform(new))
    out = ref.Dropout(0.3, rng).forward(np.ones((100, 100)), True)
    assert stats.binomtest(int(np.sum(out == 0)), out.size, 0.3).pvalue > 0.01
    assert stats.ttest_1samp(out.ravel(), 1).pvalue > 0.01


def test_a_training_step_matches_autodiff(ref, rng):
    params = [rng.normal(size=shape) for shape in [(4, 2), 4, 4, 4, (3, 4), 3]]
    X, labels, dropout = rng.normal(size=(6, 2)), np.arange(6) % 3, ref.Dropout(0.3, rng)
    layers = [ref.Dense(*params[:2]), ref.BatchNorm(4), ref.ReLU(), dropout]
    network = ref.Sequential([*layers, ref.Dense(*params[4:])])
    network.set_params(params)
    loss = ref.train_step(network, ref.Momentum(params, 0.5), X, np.eye(3)[labels])

    def logits(params):
        W1, b1, gamma, beta, W2, b2 = params
        a = X @ W1.T + b1
        a = gamma * (a - anp.mean(a, axis=0)) / anp.sqrt(anp.var(a, axis=0) + 1e-5) + beta
        return (anp.maximum(a, 0) * dropout.mask / 0.7) @ W2.T + b2

    def loss_of(params):
        a = logits(params)
        return anp.mean(anp.log(anp.sum(anp.exp(a), axis=1)) - a[np.arange(6), labels])

    assert_allclose(loss, metrics.log_loss(labels, special.softmax(logits(params), axis=1)))
    for new, old, slope in zip(network.get_params(), params, grad(loss_of)(params), strict=True):
        assert_allclose(new, old - 0.5 * slope, atol=1e-12)


def test_a_network_refuses_a_repeated_layer_object(ref):
    relu = ref.ReLU()
    assert len(ref.Sequential([relu, ref.ReLU()]).layers) == 2
    with pytest.raises(ValueError, match="more than once"):
        ref.Sequential([relu, ref.BatchNorm(2), relu])


# Worked numbers


def test_optimiser_examples(ref):
    say, _ = sayers("hw4")
    zero = arr(0)
    for grads, phrase in [(arr(4, 4, 4), "give the velocities"), (arr(4, -4, 4), "give")]:
        optimiser = ref.Momentum([zero], 1, 0.5)
        say(f"$@$ {phrase} $@$", grads, [-descend(optimiser, zero, [g])[0] for g in grads])
    optimiser = ref.RMSProp([zero], 0.1, 0.75)
    fall = -descend(optimiser, zero, [8])[0]
    say("gives $v = @$, and $p$ falls by @.", optimiser.v[0][0], fall)
    say("also falls by @.", -descend(ref.RMSProp([zero], 0.1, 0.75), zero, [800])[0])
    optimiser = ref.Adam([zero], 1)
    assert_allclose(descend(optimiser, zero, [2]), -1)
    m, v = optimiser.m[0][0], optimiser.v[0][0]
    say("$m = @$ and $v = @$", m, v)
    say(r"\hat{m} = @$ and $\hat{v} = @$", m / 0.1, v / 0.001)
    say("fall by $@", m / v**0.5, spec=".2f")
    W = arr([2])
    ends = [descend(each, W, [1]).item() for each in (ref.Adam([W], 0.1), ref.AdamW([W], 0.1, 0.5))]
    say("from 2 to @, then AdamW moves it to @.", *ends)


def test_step_size_examples(ref):
    say, _ = sayers("hw4")
    say("and 25 have the rates $@$", [ref.step_decay(t, 0.8, 0.5, 10) for t in (9, 10, 25)])
    say("40 have the rates $@$", [ref.warmup_cosine(t, 0.8, 10, 40) for t in (5, 10, 20, 40)])
    say("become $@$ and $@$", *ref.clip_by_norm([arr(1, 2), arr(-2, 4)], 2.5))


def test_layer_and_stopping_examples(ref, rng):
    say, say4 = sayers("hw4")
    say("either @ or @.", *np.unique(ref.Dropout(0.2, rng).forward(np.full((9, 9), 4.0), True)))
    layer = ref.BatchNorm(1, eps=0)
    layer.gamma, layer.beta = arr(3), arr(1)
    y = layer.forward(arr([0, 0, 4, 4]).T, True)
    say(r"$s = @$. So $\hat{x} = @$ and $y = @$", layer.std[0], layer.x_hat[:, 0], y[:, 0])
    say("to @, and the running variance from 1 to @.", *layer.running_mean, *layer.running_var)
    say(r"\partial x = @$", layer.backward(arr([8, 0, 0, 0]).T)[:, 0])
    say(r"\gamma = @$, $\partial \mathcal{L} / \partial \beta = @$", *layer.dgamma, *layer.dbeta)
    y = layer.forward(arr([4]), False)
    say4(r"\hat{x} = @$ and $y = @$", layer.x_hat.item(), y.item())
    stopper, losses = ref.EarlyStopping(2), (5, 3, 4, 2, 2, 6)
    stops = [stopper.update(loss, [arr(number)]) for number, loss in enumerate(losses, 1)]
    say("the losses $@$", losses)
    say("stops at loss number @,", stops.index(True) + 1)
    say("parameters of loss number @.", stopper.best_params[0][0])


def test_the_handout_has_every_question_and_figure(course):
    points = course.assignment("hw4").points
    assert re.findall(r"(?m)^::: question (\S+)", text_of("hw4")) == list(points)
    assert sum(points.values()) == 100
    figures = list((ROOT / "assignments" / "hw4" / "figures").iterdir())
    assert sorted(file.stem for file in figures) == sorted(CELLS)
    assert all(file.stat().st_size < 50_000 for file in figures)


# One mistake costs once

WRONG_FORWARD = [
    ("Dense", "self.x = x\n        return linear(x", "return linear(x"),
    ("Dense", "self.x = x\n        return linear(x", "self.x = 2 * x\n        return linear(x"),
    ("Dropout", "return x * self.mask / (1 - self.p)", "return x * self.mask"),
    ("Dropout", "self.mask = dropout_mask(", "self.mask = 2 * dropout_mask("),
    ("BatchNorm", "np.sqrt(var + self.eps)", "var + self.eps"),
    ("BatchNorm", "x.mean(axis=0), x.var(axis=0)", "x.mean(), x.var()"),
    ("BatchNorm", "self.x_hat = (x - mean) / self.std", "raise NotImplementedError"),
    ("Sequential", "x = layer.forward(x, training)", "return layer.forward(x, training)"),
]


def losing(grader, module, old, new, names, **more):
    sources = submission(grader.course) | more
    assert sources[module].count(old.encode()) == 1
    sources[module] = sources[module].replace(old.encode(), new.encode())
    grading = grader.grading(grader.edited(sources), "sample-01")
    with grading.runner.reusing_workers():
        return {name for name in names if grade_question(grading, name, 1)["score"] < 1}


@pytest.mark.parametrize(("layer", "old", "new"), WRONG_FORWARD)
def test_a_wrong_forward_costs_nothing_else(course, grader, layer, old, new):
    names = set(course.assignment("hw4").points) - {FINAL}
    assert losing(grader, "deep_layers", old, new, sorted(names)) == {f"{layer}.forward"}


def test_a_wrong_forward_does_not_hide_a_wrong_backward(course, grader):
    source = submission(course)["deep_layers"].replace(b" / len(upstream)", b"")
    names = ["BatchNorm.forward", "BatchNorm.backward", "Sequential.backward"]
    lost = losing(grader, "deep_layers", *WRONG_FORWARD[4][1:], names, deep_layers=source)
    assert lost == set(names[:2])


@pytest.mark.parametrize("name", ["BatchNorm.backward", "Sequential.backward", "train_step"])
def test_a_question_can_be_earned_while_the_rest_of_hw4_is_not_started(course, grader, name):
    sources = submission(course)
    for other in course.assignment("hw4").points.keys() - {name}:
        owner, _, function = other.rpartition(".")
        stub = f"\ndef {function}(*args, **named):\n    raise NotImplementedError\n"
        stub += f"{other} = {function}\n" if owner else ""
        sources[course.module_of[other]] += stub.encode()
    assert grade_question(grader.grading(grader.edited(sources), "s"), name, 1)["score"] == 1


@pytest.mark.parametrize(
    ("module", "old", "new", "names"),
    [
        ("optimisers", "self.t += 1", "self.t = 1", ["Adam.step", "AdamW.step"]),
        ("deep_layers", ">= p", "< p", ["dropout_mask", "Dropout.forward", "Dropout.backward"]),
    ],
)
def test_a_method_is_not_blamed_for_what_it_calls(grader, module, old, new, names):
    assert losing(grader, module, old, new, names) == {names[0]}


# The pictures


@pytest.fixture
def draw(tmp_path, monkeypatch, capsys):
    """Run a cell in a folder with the reference and these files. Give what it prints."""
    template = ROOT / "student_template"
    for file in [*(ROOT / "solutions").glob("*.py"), *template.glob("plots*.py")]:
        shutil.copy(file, tmp_path)
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    load(tmp_path / "plots.py", monkeypatch).DATA = ROOT / "assignments" / "data"
    cells = load(tmp_path / "plots_hw4.py", monkeypatch)

    def run(cell, **sources):
        for module, source in sources.items():
            (tmp_path / f"{module}.py").write_text(source, encoding="utf-8")
        plt.close("all")
        getattr(cells, cell)()
        printed = capsys.readouterr().out
        assert len(plt.get_fignums()) == (0 if printed else 1)
        return printed

    yield run
    plt.close("all")


@pytest.mark.parametrize("cell", CELLS[:-1])
def test_cells_draw(draw, cell):
    assert draw(cell) == ""


def test_the_kept_step_has_the_lowest_loss_before_the_stop(draw):
    assert draw("overfitting") == ""
    later = []
    for ax in plt.gcf().axes:
        _, validation, dot, stop = ax.lines
        losses, end = validation.get_ydata(), stop.get_xdata()[0] + 1
        kept = losses[:end].argmin()
        assert dot.get_xydata().tolist() == [[kept, losses[kept]]]
        assert ax.get_title().endswith(f"kept loss {losses[kept]:.2f}, at step {kept}")
        later.append(losses[end:] - losses[kept])
    assert later[0][-1] > 0.2 and -0.1 < later[1].min() < 0


def test_plain_descent_cannot_train_the_same_network_in_the_same_steps(draw):
    assert draw("galaxy_race") == ""
    plain, own = (int(re.search(r"(\d+)%", ax.get_title())[1]) for ax in plt.gcf().axes)
    assert plain < 60 and own > 95


@pytest.mark.parametrize("cell", [cell for cell in CELLS if cell != "galaxy"])
def test_with_stubs_a_cell_says_what_to_write(course, draw, cell):
    modules = {course.module_of[name] for name in course.assignment("hw4").points}
    printed = draw(cell, **{module: course.stubs[module] for module in modules})
    assert re.match(r"Write [\w.]+ in \w+\.py first", printed)


@pytest.mark.parametrize(
    ("body", "message"),
    [("1 / 0", "line 2: ZeroDivisionError"), ("1 +", "line 2: SyntaxError"), ("[[1], 2]", "form")],
)
def test_wrong_code_gets_a_short_message(draw, body, message):
    printed = draw("two_schedules", step_sizes=f"def step_decay(*args):\n    return {body}\n")
    assert message in printed and printed.endswith("Run: python check.py hw4\n")
