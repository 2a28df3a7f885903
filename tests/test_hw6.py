"""hw6: its references against autograd, its follow-through, and its handout."""

import doctest
import functools
import re
import runpy
import shutil
from types import SimpleNamespace

import autograd
import autograd.numpy as anp
import matplotlib.pyplot as plt
import numpy as np
import pytest
import scipy.special

from gradkit.grading.question import grade_question
from gradkit.instructor.course.samples import submission
from helpers import lost, question
from test_handouts import ROOT, arr, load, says, text_of

MODULES = ["outputs", "losses", "activations", "gradient_rules", "tensor", "attention"]
PAIRS = [((2, 3), (2, 3)), ((2, 3), (3,)), ((3, 1), (2, 1, 4)), ((), (2,)), ((1, 1), ())]
say, say4 = functools.partial(says, "hw6"), functools.partial(says, "hw6", spec=".4f")


@pytest.fixture(scope="module")
def modules():
    with pytest.MonkeyPatch.context() as patch:
        return {name: load(ROOT / "solutions" / f"{name}.py", patch) for name in MODULES}


@pytest.fixture(scope="module")
def ref(modules):
    return SimpleNamespace(**{k: v for each in modules.values() for k, v in vars(each).items()})


def draw(*shapes):
    rng = np.random.default_rng(0)
    return [np.asarray(rng.normal(size=shape)) for shape in shapes]


def by_autograd(function, inputs):
    """The function's value, an upstream gradient, and the gradient at each input."""
    back, value = autograd.make_vjp(lambda arrays: function(*arrays))(inputs)
    upstream = np.asarray(np.random.default_rng(1).normal(size=np.shape(value)))
    return value, upstream, back(upstream)


def assert_same(got, expected):
    for mine, theirs in zip(got, expected, strict=True):
        assert np.shape(mine) == np.shape(theirs)
        np.testing.assert_allclose(mine, theirs, rtol=1e-9, atol=1e-12)


# The references


@pytest.mark.parametrize("module", MODULES[3:])
def test_docstring_examples(modules, module):
    runner = doctest.DocTestRunner()
    for example in doctest.DocTestFinder().find(modules[module]):
        runner.run(example)
    assert runner.tries and not runner.failures


@pytest.mark.parametrize("shapes", PAIRS)
@pytest.mark.parametrize("name", ["add", "multiply", "divide"])
def test_rules_for_two_inputs(ref, name, shapes):
    inputs = draw(*shapes)
    _, upstream, grads = by_autograd(getattr(anp, name), inputs)
    assert_same(getattr(ref, f"{name}_backward")(*inputs, upstream), grads)


@pytest.mark.parametrize("batches", [((), ()), ((5,), ()), ((), (5,)), ((2, 1), (5,))])
def test_matmul_backward(ref, batches):
    inputs = draw((*batches[0], 2, 3), (*batches[1], 3, 4))
    _, upstream, grads = by_autograd(anp.matmul, inputs)
    assert_same(ref.matmul_backward(*inputs, upstream), grads)


@pytest.mark.parametrize(
    ("name", "options", "function"),
    [
        ("unbroadcast", [], lambda a: a + np.zeros((2, 3, 5, 4))),
        ("power_backward", [-3], lambda a: a**-3),
        ("sum_backward", [-1, False], lambda a: anp.sum(a, axis=-1)),
        ("sum_backward", [0, True], lambda a: anp.sum(a, axis=0, keepdims=True)),
        ("sum_backward", [None, False], anp.sum),
        ("take_backward", [np.array([[2, 0], [2, 2]])], lambda a: a[np.array([[2, 0], [2, 2]])]),
    ],
)
def test_rules_for_one_input(ref, name, options, function):
    inputs = draw((3, 4) if name == "take_backward" else (3, 1, 4))
    _, upstream, grads = by_autograd(function, inputs)
    assert_same([getattr(ref, name)(*inputs, *options, upstream)], grads)


def softmax(a):
    return anp.exp(a) / anp.sum(anp.exp(a), axis=-1, keepdims=True)


def formula(a, b):
    return (2 - a * b) / (1 + b**2) - 3 * -a + 1 / (a * a + 1) + np.ones((2, 2)) @ a


def layer_norm(x, gain, bias):
    centred = x - anp.mean(x, axis=-1, keepdims=True)
    return gain * centred / anp.sqrt(anp.var(x, axis=-1, keepdims=True) + 1e-5) + bias


def self_attention(x, Wq, Wk, Wv):
    """One position at a time, with no mask."""
    Q, K, V = (anp.einsum("ntd,hd->nth", x, W) for W in (Wq, Wk, Wv))
    outputs = []
    for t in range(x.shape[1]):
        weights = softmax(anp.einsum("nh,nsh->ns", Q[:, t], K[:, : t + 1]) / len(Wq) ** 0.5)
        outputs.append(anp.einsum("ns,nsk->nk", weights, V[:, : t + 1]))
    return anp.stack(outputs, axis=1)


TOKENS = np.array([[1, 1, 0], [3, 1, 0]])
GRAPHS = {
    "operators": (lambda ref: formula, formula, [(2, 3), (3,)]),
    "mean": (lambda ref: lambda a: a.mean(1), lambda a: anp.mean(a, axis=1), [(2, 3, 4)]),
    "relu": (lambda ref: ref.Tensor.relu, lambda a: anp.maximum(a, 0), [(3, 4)]),
    "softmax": (lambda ref: ref.Tensor.softmax, softmax, [(2, 3, 4)]),
    "cross_entropy": (
        lambda ref: lambda a: a.cross_entropy(TOKENS),
        lambda a: -anp.sum(anp.log(softmax(a)) * np.eye(4)[TOKENS]) / TOKENS.size,
        [(2, 3, 4)],
    ),
    "embed": (
        lambda ref: functools.partial(ref.embed, TOKENS),
        lambda table, positions: table[TOKENS] + positions[:3],
        [(5, 2), (4, 2)],
    ),
    "layer_norm": (lambda ref: ref.layer_norm, layer_norm, [(2, 3, 4), (4,), (4,)]),
    "attention": (
        lambda ref: ref.self_attention,
        self_attention,
        [(2, 3, 4), (5, 4), (5, 4), (6, 4)],
    ),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_graphs_agree_with_autograd_and_with_central_differences(ref, name):
    find, oracle, shapes = GRAPHS[name]
    inputs = draw(*shapes)
    value, upstream, grads = by_autograd(oracle, inputs)
    leaves = [ref.Tensor(each) for each in inputs]
    out = find(ref)(*leaves)
    (out * upstream).backward()
    assert_same([out.data, *(leaf.grad for leaf in leaves)], [value, *grads])

    directions = [np.cos(7 * each) for each in inputs]
    above, below = (
        find(ref)(*(ref.Tensor(a + step * d) for a, d in zip(inputs, directions))).data
        for step in (1e-6, -1e-6)
    )
    slope = sum(np.sum(leaf.grad * d) for leaf, d in zip(leaves, directions))
    assert slope == pytest.approx(np.sum(upstream * (above - below)) / 2e-6, rel=1e-6)


def test_topological_order_of_random_graphs(ref):
    rng = np.random.default_rng(0)
    for _ in range(50):
        made = [ref.Tensor(1.0) for _ in range(3)]
        for _ in range(12):
            made.append(ref.plus(*(made[at] for at in rng.integers(len(made), size=2))))
        order = ref.topological_order(made[-1])
        assert len(set(order)) == len(order)
        assert set(order) == {made[-1], *(parent for each in order for parent in each.parents)}
        assert all(set(each.parents) <= set(order[:at]) for at, each in enumerate(order))


def test_the_given_optimiser_is_adam(ref):
    from autograd.misc.optimizers import adam

    (start,) = draw((3,))
    leaf = ref.Tensor(start)
    optimiser = ref.TensorAdam([leaf], 0.1)
    for _ in range(20):
        (leaf**4).backward()
        optimiser.step()
    expected = adam(lambda x, _: 4 * x**3, start, num_iters=20, step_size=0.1, b2=0.99)
    np.testing.assert_allclose(leaf.data, expected, atol=1e-4)


def test_the_given_optimiser_explains_a_missing_gradient_and_moves_nothing(ref):
    used, unused = ref.Tensor(1.0), ref.Tensor(2.0)
    optimiser = ref.TensorAdam([used, unused], 0.1)
    with pytest.raises(ValueError, match=r"params\[0\] is None. Call backward"):
        optimiser.step()
    (used * unused.data).backward()
    with pytest.raises(ValueError, match=r"params\[1\] is None"):
        optimiser.step()
    assert (used.data, optimiser.steps) == (1, 0)


# The data


@pytest.fixture(scope="module")
def data():
    with np.load(ROOT / "assignments" / "data" / "recall.npz") as arrays:
        return dict(arrays)


def test_the_data_is_what_its_script_makes_and_no_game_repeats(data):
    made = runpy.run_path(ROOT / "assignments" / "hw6" / "make_data.py")["arrays"]()
    assert made.keys() == data.keys() and all(np.array_equal(made[k], data[k]) for k in data)
    games = np.vstack([data[name] for name in data if name.startswith("X_")])
    assert len(np.unique(games[:, :8], axis=0)) == len(games)


@pytest.mark.parametrize("part", ["validation", "held_out"])
def test_only_a_model_that_sees_the_order_can_meet_a_bar(grader, data, part):
    X, Y = data[f"X_{part}"], data[f"Y_{part}"]

    def accuracy(choose):
        answers = [[choose(x[:8][x[:8] // 10 == asked % 10] % 10) for asked in x[8:]] for x in X]
        return np.mean(np.hstack([X[:, :8] % 10, answers]) == Y)

    assert accuracy(lambda digits: digits[-1]) == 1
    assert accuracy(lambda digits: 0) == pytest.approx(0.70, abs=0.01)
    assert accuracy(max) == pytest.approx(0.85, abs=0.015)
    assert max(accuracy(max), accuracy(min)) < grader.public("train_recall").task.bars[0] - 0.03


# One mistake costs once


def with_mistakes(course, *ids):
    sources = submission(course)
    for mistake in map(course.mistakes.get, ids):
        sources[course.module_of[mistake.question]] += mistake.sources()[0].encode()
    return sources


@pytest.mark.parametrize(
    "ids",
    [
        ["unbroadcast-unchanged"],
        ["Tensor-backward-overwrites"],
        ["take-backward-last-use-only", "attention-weights-masked-after-softmax"],
    ],
    ids="+".join,
)
def test_a_mistake_costs_only_its_own_question(course, grader, ids):
    grading = grader.grading(grader.edited(with_mistakes(course, *ids)), "student")
    names = [name for name in course.assignment("hw6").points if name != "train_recall"]
    with grading.runner.reusing_workers():
        failed = {name for name in names if not grading.verdict(name, hidden=True).passed}
    assert failed == {course.mistakes[each].question for each in ids}


def test_the_reference_earns_everything(course, grader):
    result = grader.grade("hw6", "student", submission(course))
    assert not lost(result) and question(result, "train_recall")["metric"] > 0.97


def test_training_succeeds_with_a_stand_in_for_backward(course, grader):
    sources = with_mistakes(course, "Tensor-backward-leaves-first")
    fewer_steps = b"range(min(60, len(X) // 8))"
    sources["attention"] = sources["attention"].replace(b"range(100)", fewer_steps)
    grading = grader.grading(grader.edited(sources), "student")
    result = grade_question(grading, "train_recall", 10)
    assert (result["score"], result["served"]) == (10, ["Tensor.backward"])


# The handout


def test_examples_of_the_rules(ref):
    G = arr([1, 2, 3], [4, 5, 6])
    row, column, number = (ref.unbroadcast(np.zeros(shape), G) for shape in [3, (2, 1), ()])
    say("$$G = @$$ An array of shape `(3,)` gets the gradient $@$", G, row)
    say("holds $@$. A single number gets $@$", column[:, 0], number)
    inputs = arr(1, 2), np.array(5.0), arr(3, 4)
    say("sum, the gradients are $@$ and $@$", *ref.add_backward(*inputs))
    say("product, they are $@$ and $@$", *ref.multiply_backward(*inputs))
    say("$G = 10$, the gradients are $@$ and $@$", *ref.divide_backward(*arr(6, 2, 10)))
    say("$G = (8, 10)$, the gradient is $@$", ref.power_backward(arr(4, 25), 0.5, arr(8, 10)))
    say("(4, 5)$. The gradient is $$@", ref.sum_backward(G, 1, False, arr(4, 5)))
    a, b, G = arr([1, 2]), arr([3, 0], [4, 1]), arr([10, 1])
    say(r"a = @ \quad b = @ \quad G = @", a, b, G)
    say(r"@ \quad \text{and} \quad @", *ref.matmul_backward(a, b, G))
    grad = ref.take_backward(np.zeros((3, 1)), [2, 0, 2], arr([1], [2], [4]))
    say("the rows get $@$", grad[:, 0])


def test_examples_of_the_graph(ref):
    code = re.search(r"```\n(a, b = .*?)```", text_of("hw6"), re.DOTALL)[1]
    exec(code, scope := dict(vars(ref)))
    a, b, c, d, L = (scope[name] for name in "abcdL")
    assert [each.data for each in (c, d, L)] == list(map(int, re.findall(r"# (\d+)", code)))
    L.backward()
    say("$1$ | $@$ to $c$, and $@$ to $d$", *L.rule(L.grad))
    say("$@$ | $@$ to $c$, and $@$ to $a$", d.grad, *d.rule(d.grad))
    say("= @$ | $@$ to $a$, and $@$ to $b$", c.grad, *c.rule(c.grad))
    say("42 = @$, and $b$ with $@$", a.grad, b.grad)
    four = ref.Tensor(np.ones(4))
    four.mean().backward()
    say("each entry gets $@$ times", four.grad[0])


def test_examples_of_the_layers(ref):
    Tensor = ref.Tensor
    x = ref.embed(np.array([[1, 0, 1]]), Tensor([[10], [20]]), Tensor([[1], [2], [3]]))
    say("become $@$", x.data.ravel())
    y = ref.layer_norm(Tensor([1, 2, 6]), Tensor(np.ones(3)), Tensor(np.zeros(3)))
    say4("$v = @$. With gain 1 and bias 0, the result is $@$", np.var([1, 2, 6]), y.data)
    A = ref.attention_weights(Tensor([[[1], [1], [2]]]), Tensor([[[0], [1], [1]]])).data[0]
    say4("A = @", A)
    say4("to only $@$", scipy.special.softmax([0, 1, 1])[:2].sum())
    say("outputs are $@$", A @ arr(10, 20, 40), spec=".2f")
    say(r"\ln 10 = @", np.log(10), spec=".2f")
    words, labels = re.search(r"```\n(a=.*)\n(.*)\n```", text_of("hw6")).groups()
    latest = dict(re.findall(r"(\w)=(\d)", words))
    assert labels.split() == [word[2:] or latest[word[0]] for word in words.split()]


def test_the_handout_has_every_question_and_figure(course):
    assert re.findall(r"(?m)^::: question (\S+)", text_of("hw6")) == list(
        course.assignment("hw6").points
    )
    figures = list((ROOT / "assignments" / "hw6" / "figures").iterdir())
    assert {f.name for f in figures} == set(re.findall(r"\(figures/(.+)\)", text_of("hw6")))
    assert all(f.stat().st_size < 50_000 for f in figures)


CELLS = re.findall(r"(?m)^plots_hw6\..*", text_of("hw6"))


@pytest.fixture
def run_cell(tmp_path, monkeypatch, capsys):
    """Run a cell in a folder that holds the reference, and give what it printed."""
    template = ROOT / "student_template"
    for file in [*(ROOT / "solutions").glob("*.py"), *template.glob("plots*.py")]:
        shutil.copy(file, tmp_path)
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    load(tmp_path / "plots.py", monkeypatch).DATA = ROOT / "assignments" / "data"
    plots_hw6 = load(tmp_path / "plots_hw6.py", monkeypatch)

    def run(code):
        eval(code, {"plots_hw6": plots_hw6})
        printed, drawn = capsys.readouterr().out, len(plt.get_fignums())
        plt.close("all")
        assert drawn == (0 if printed else 1)
        return printed

    return run


@pytest.mark.parametrize("code", CELLS)
def test_cells_draw(run_cell, code):
    assert run_cell(code) == ""


def test_with_stubs_each_cell_says_what_to_write(run_cell, tmp_path):
    for module in MODULES[3:]:
        shutil.copy(ROOT / "student_template" / f"{module}.py", tmp_path)
    wanted = ["Tensor.backward", "Tensor.__mul__", "attention_weights", "train_recall"]
    assert [re.match(r"Write (\S+) in", run_cell(code))[1] for code in CELLS] == wanted


@pytest.mark.parametrize("body", ["return 1 / 0", "pass", "return self.data +"])
def test_wrong_code_gets_a_short_message(run_cell, tmp_path, body):
    file = tmp_path / "tensor.py"
    file.write_text(file.read_text().replace("order = topological_order(self)", f"{body}; return"))
    for code in (CELLS[0], CELLS[1], CELLS[3]):
        assert re.fullmatch(r"\w+\.py.*\nRun: python check\.py hw6\n", run_cell(code))


def test_a_game_of_the_wrong_form_is_explained(run_cell):
    assert "eight facts" in run_cell('plots_hw6.memory_game("a=1 a?")')
