"""The handouts' numbers, the builder that renders them, and the pictures that they draw."""

import ast
import base64
import functools
import importlib.util
import inspect
import os
import re
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace

import matplotlib.pyplot as plt
import nbformat
import numpy as np
import pytest

from gradkit.core.errors import UserError
from gradkit.instructor.release.handouts import Task, render

ROOT = Path(__file__).resolve().parent.parent
MODULES = ["outputs", "information", "losses", "optimize", "linear_models", "capacity"]
MODULES += ["activations", "backprop", "training"]
OWN = {"hw1": MODULES[:3], "hw2": MODULES[3:6], "hw3": MODULES[6:]}


def load(file, patch):
    spec = importlib.util.spec_from_file_location(file.stem, file)
    module = importlib.util.module_from_spec(spec)
    patch.setitem(sys.modules, file.stem, module)
    spec.loader.exec_module(module)
    return module


@pytest.fixture(scope="module")
def ref():
    """Every reference function, by name."""
    with pytest.MonkeyPatch.context() as patch:
        modules = [load(ROOT / "solutions" / f"{name}.py", patch) for name in MODULES]
    members = [pair for m in modules for pair in inspect.getmembers(m, inspect.isfunction)]
    return SimpleNamespace(**dict(members))


@functools.cache
def text_of(hw):
    return (ROOT / "assignments" / hw / "handout.md").read_text(encoding="utf-8")


def arr(*entries):
    return np.array(entries, dtype=float)


# Worked numbers


def says(hw, phrase, *values, spec="g"):
    """Assert that the handout has the phrase, with each @ replaced by the next value."""

    def typeset(value):
        if np.ndim(value) == 0:
            return format(value + 0, spec)
        if np.ndim(value) == 1:
            return f"({', '.join(map(typeset, value))})"
        rows = r" \\ ".join(" & ".join(map(typeset, row)) for row in value)
        return rf"\begin{{bmatrix}} {rows} \end{{bmatrix}}"

    for value in values:
        phrase = phrase.replace("@", typeset(value), 1)
    found = phrase in " ".join(text_of(hw).split())
    assert found, f"{hw} does not say: {phrase}"


def sayers(hw):
    """Give `says` for short numbers, and for numbers to four places."""
    return functools.partial(says, hw), functools.partial(says, hw, spec=".4f")


def test_hw1_output_examples(ref):
    say, say4 = sayers("hw1")
    h, W, b = arr([2, 1]), arr([3, 1], [2, -1], [1, 4]), arr(1, 3, 1)
    say("@ @ + @ = @", W, h.T, b[:, None], ref.linear(h, W, b).T)
    say4(r"\sigma(2) = @$ and $\sigma(-2) = @", *ref.sigmoid(arr(2, -2)))
    a = arr([2, 1, 0])
    say4("give $@$, which sums to $@$", ref.sigmoid(a[0]), ref.sigmoid(a).sum())
    say4("softmax of $(2, 1, 0)$ is $@$", ref.softmax(a)[0])
    first, second, _ = ref.softmax(arr([10, -20, 30]))[0]
    say(r"e^{30}} = @ \times 10^{-9}", first * 1e9, spec=".2f")
    say(r"second is $@ \times 10^{-22}", second * 1e22, spec=".2f")
    far = arr([0, -1000])
    say("stored as $@$", ref.softmax(far)[0])
    say("log-probabilities, $@$", ref.log_softmax(far)[0])
    say("second would be $@$", np.log(1e-12), spec=".1f")
    say("passes about @", int(np.log(np.finfo(float).max)))
    say("below about $@$", np.log(5e-324) - np.log(2), spec=".0f")


def test_hw1_information_examples(ref):
    say, say4 = sayers("hw1")
    p, q = arr(0.35, 0.25, 0.40), arr(0.25, 0.45, 0.30)
    say("$p = @$. You see a few of them, and estimate $q = @$", p, q, spec=".2f")
    say("0.10^2 = @$", ref.squared_error(q[None], p[None]))
    say("16 = @$ coins", ref.expectation(arr(0.3, 0.1, 0.2, 0.4), arr(10, 20, 30, 40)))
    say(
        "carry @ bits. A green ball from the bag carries @", *ref.information_content(arr(1, 2) / 8)
    )
    say4("three colours carry $@$", ref.information_content(p))
    say4("H(p) = @$ bits, a little under the $@$", ref.entropy(p), ref.entropy(np.ones(3) / 3))
    say4("the colours carry $@$", ref.information_content(q))
    cross = ref.cross_entropy_bits(p, q)
    say4("H(p, q) = @$ bits, which is $@$ more", cross, cross - ref.entropy(p))


def test_hw1_loss_examples(ref):
    say, say4 = sayers("hw1")
    say("rows $@$ and $@$", *ref.one_hot(np.array([2, 0]), 3))
    y_hat, y = arr([8, 6, 7], [5, 5, 4]), arr([7, 8, 7], [5, 4, 6])
    say(r"\hat{y} = @ \qquad y = @", y_hat, y)
    say("L = 10 / 2 = @$", ref.squared_error(y_hat, y))
    say("gradient is $$@", ref.squared_error_grad(y_hat, y))
    costs = [ref.cross_entropy(arr([0.3, 0.1, 0.2, 0.4]), np.eye(4)[[team]]) for team in (1, 3)]
    say4(r"0.1 = @$. If the fourth had won, it would be $-\ln 0.4 = @", *costs)
    a, y = arr([2, 1, 0]), arr([0, 1, 0])
    say4("log-probabilities $@$", ref.log_softmax(a)[0])
    say4("the loss is $@$", ref.softmax_cross_entropy(a, y))
    say4("same target give $@$", ref.softmax_cross_entropy(arr([10, -20, 30]), y))
    say4("gradient is $@$", ref.softmax_cross_entropy_grad(a, y)[0])
    cases = [(arr([2]), arr([target])) for target in (1, 0)]
    costs = [ref.sigmoid_cross_entropy(*case) for case in cases]
    say4("has the loss $@$ if the target is 1, and $@$", *costs)
    slopes = [ref.sigmoid_cross_entropy_grad(*case).item() for case in cases]
    say4("gradient $@$ if the target is 1, and $@$", *slopes)
    say("target 0 has the loss $@$", ref.sigmoid_cross_entropy(arr([1000]), arr([0])))
    assert ref.sigmoid(40.0) == 1


def test_hw2_descent_and_classifier_examples(ref):
    say, say4 = sayers("hw2")

    def bowl(params, X, Y):
        return params[0] ** 2, [2 * params[0]]

    def descend(lr, steps):
        rows = arr([0])
        return ref.gradient_descent(bowl, [4.0], rows, rows, lr, steps, 1, np.random.default_rng(0))

    for step in (1, 2, 3):
        (before,), ((after,), losses) = descend(0.25, step - 1)[0], descend(0.25, step)
        say("| @ | @ | @ | @ | @ |", step, before, losses[-1], 2 * before, after)
    say("losses are $@$", descend(1.5, 3)[1])
    X, w, b = arr([3, 4], [1, 1], [0, 0]), arr(3, 4), -5.0
    say("scores $@$, and so the labels $@$", X @ w + b, ref.classify(X, w, b))
    say("distances $@$", ref.signed_distance(X, w, b), spec=".1f")
    say4("points get $@$", ref.sigmoid(X @ w + b))
    say4(r"probability $\sigma(2) = @", ref.softmax(arr([1, 3]))[0, 1])
    scores = arr([2, 1, 0], [0, 3, 1], [1, 0, 5], [4, 2, 1])
    say("accuracy is $@$", ref.accuracy(scores, np.array([0, 1, 2, 1])))


def test_hw2_gradient_examples(ref):
    say, say4 = sayers("hw2")
    X, Y, params = arr([1], [2]), arr([3], [5]), [arr([1]), arr(0)]
    loss, (dW, db) = ref.linear_regression_loss(params, X, Y)
    say("/ 2 = @$", loss)
    say(r"\cdot 2 = @ \\ \partial L / \partial b &= -2 - 3 = @", dW.item(), db.item())
    stepped = [params[0] - 0.1 * dW, params[1] - 0.1 * db]
    say("loss down to $@$", ref.linear_regression_loss(stepped, X, Y)[0])
    loss, (dW, db) = ref.logistic_regression_loss([arr([0]), arr(0)], X, arr([0], [1]))
    say4(r"\ln 2 = @", loss)
    say(r"W = @$ and $\partial L / \partial b = @$", dW.item(), db.item())
    zeros = [np.zeros((3, 2)), np.zeros(3)]
    loss, (dW, db) = ref.softmax_regression_loss(zeros, X.T, arr([0, 0, 1]))
    say4(r"\ln 3 = @", loss)
    say("G = (@/3, @/3, @/3)", *3 * db)
    say(r"\frac{1}{3} @", 3 * dW)


def test_hw2_capacity_examples(ref):
    say, say4 = sayers("hw2")
    x, y = arr(-1, 0, 1), arr(2, 1, 4)
    say("F = @", ref.polynomial_features(x, 2))
    say("with $c = @$", ref.fit_polynomial(x, y, 2))
    say4("line has $c = @$", ref.fit_polynomial(x, y, 1))
    train, test = ref.capacity_curve(x, y, arr(0.5), arr(2), [1, 2])
    say4("training error of $@$ and a test error of $@$", train[0], test[0])
    say("parabola has @ for both", round(train[1] + test[1], 9))
    for errors in [(0.5, 0.9), (0.03, 0.05), (0, 0.4)]:
        say(f"| @ | @ | {ref.diagnose_fit(*errors, 0.1, 0.05)} |", *errors, spec=".2f")


def test_hw3_single_step_examples(ref):
    say, say4 = sayers("hw3")
    a = arr(2, -2, 1)
    say("turns $@$ into $@$", a, ref.relu(a))
    say("At $@$ the derivatives are $@$", a, ref.relu_grad(a))
    say(r"\sigma'(0) = @$", ref.sigmoid_grad(0.0))
    say4(r"\sigma(2) = @$, we have $\sigma'(2) = @", ref.sigmoid(2.0), ref.sigmoid_grad(2.0))
    say4(r"\tanh 1 = @$, the derivative at 1 is $@$", np.tanh(1), ref.tanh_grad(1.0))
    p, u = arr([0.5, 0.25, 0.25]), arr([4, 0, 8])
    back = ref.softmax_backward(np.log(p), u).round(9)
    say("$p = @$ and $u = @$. The sum is 4, so the gradient is $@$", p[0], u[0], back[0])
    params = ref.init_params([8, 50, 3], np.random.default_rng(0))
    for W in params[::2]:
        say("shape $@$ with $s = @$", W.shape, round(W.std(), 1))
    say("makes @ parameters", sum(p.size for p in params))
    H, W, G = arr([1, 2], [3, 4]), arr([5, 6]), arr([1], [2])
    dH, dW, db = ref.linear_backward(H, W, G)
    say(r"H = @ \quad W = @ \quad G = @", H, W, G)
    say(r"\partial b = @$", db.item())
    say(r"H} = @ \qquad \frac{\partial \mathcal{L}}{\partial W} = @", dH, dW)


def test_hw3_tiny_network(ref):
    say, say4 = sayers("hw3")
    params = [arr([1, 1], [1, -2], [-1, 1]), arr(-1, 1, 0), arr([1, 2, -1], [0, -1, 2]), arr(1, -1)]
    W1, b1, W2, b2 = params
    X, Y = arr([1, 2]), arr([1, 3])
    say(r"W_1 &= @ & b_1 &= @ \\ W_2 &= @ & b_2 &= @", W1, b1[:, None], W2, b2[:, None])
    say("$x = @$, with the target $y = @$", X[0], Y[0])
    (a1, a2), (_, h1) = ref.forward(params, X, "relu")
    say(r"b_1 = @ \\ h_1 &= \operatorname{relu}(a_1) = @", a1[0], h1[0])
    say("h_1 + b_2 = @", a2[0])

    def loss_of(params):
        return ref.network_loss(params, X, Y, "relu", "linear")[0]

    loss, grads = ref.network_loss(params, X, Y, "relu", "linear")
    dW1, delta1, dW2, delta2 = grads
    say(r"a_2 - y = @$, so $\mathcal{L} = 1 + 4 = @$", (a2 - Y)[0], loss)
    say(r"\delta_2 = @", delta2)
    say("W_2} = @ @ = @", delta2[:, None], h1, dW2)
    say("h_1} = @ @ = @", W2.T, delta2[:, None], ref.linear_backward(h1, W2, delta2[None])[0].T)
    say(r"\delta_1 = @", delta1)
    say("W_1} = @ @ = @", delta1[:, None], X, dW1)
    say4("from 5 to $@$", loss_of([p - 0.01 * g for p, g in zip(params, grads)]))

    nudge = arr([0.1, 0], [0, 0], [0, 0])
    up, down = (loss_of([W, *params[1:]]) for W in (W1 + nudge, W1 - nudge))
    say("becomes $@$. Move it to 0.9, and the loss is $@$", up, down)
    say("/ 0.2 = @$", ref.numerical_gradient(lambda W: loss_of([W, *params[1:]]), W1, 0.1)[0, 0])

    loss, grads = ref.network_loss(params, X, arr([0, 1]), "relu", "softmax")
    say4(r"$@$. So $\mathcal{L} = @$ and $\delta_2 = @$", ref.softmax(a2)[0], loss, grads[-1])


# The builder

TASKS = [
    Task("double", "maths", "double(x)", "Double it.", 1),
    Task("fit", "maths", "fit(X, Y)", "Fit it.", 2.5, bar="Reach 90%."),
    Task("halve", "maths", "halve(x)", "Halve it.", None),
]


def build(folder, text, tasks=TASKS):
    """Give a handout's code cells, its notebook's prose, and its page."""
    if text is not None:
        (folder / "handout.md").write_text(text, encoding="utf-8")
    files = render(folder / "handout.md", "hw9", "Sums & <more>", tasks)
    assert list(files) == ["hw9.ipynb", "hw9.html"]
    notebook = nbformat.reads(files["hw9.ipynb"].decode(), 4)
    nbformat.validate(notebook)
    assert notebook.metadata.kernelspec.name == "python3"
    assert not any(cell.get("outputs") for cell in notebook.cells)
    return SimpleNamespace(
        code=[cell.source for cell in notebook.cells if cell.cell_type == "code"],
        prose="\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown"),
        page=files["hw9.html"].decode(),
    )


def test_steps_cells_and_prose_keep_their_order(tmp_path):
    built = build(tmp_path, "Intro\n::: question fit\n```python\n1 < 2\n```\n::: question double")
    setup = 'import otter\n\ngrader = otter.Notebook("hw9.ipynb")'
    assert built.code == [setup, 'grader.check("fit")', "1 < 2", 'grader.check("double")']
    order = r"Intro.*fit\(X, Y\).*maths\.py.*2\.5\spoints.*Fit it\. Reach 90%\..*check\.py fit"
    for view in (built.prose, built.page):
        assert re.search(rf"{order}.*1\spoint\).*python submit\.py hw9", view, re.DOTALL)
    assert "1 &lt; 2" in built.page and "Sums &amp; &lt;more&gt;" in built.page


@pytest.mark.parametrize("module", ["plots", "plots_hw9"])
def test_plots_is_imported_when_a_cell_uses_it(tmp_path, module):
    assert f"import {module}\n" in build(tmp_path, f"```python\n{module}.curve()\n```").code[0]


@pytest.mark.parametrize("gap", ["", "\n", "\n\n"])
def test_a_hint_holds_markdown_however_it_is_spaced(tmp_path, gap):
    hint = f"<details><summary>Hint 1</summary>{gap}Is $x$ **in** `a`{gap}</details>\n"
    built = build(tmp_path, f"{hint}{hint}*After*")
    shown = r"<summary>Hint 1</summary>\s*<p>Is <math.*?<strong>in</strong> <code>a</code></p>"
    assert len(re.findall(rf"{shown}\s*</details>", built.page)) == 2
    assert "<em>After</em>" in built.page
    assert built.prose.count("</summary>\n\nIs $x$ **in** `a`\n\n</details>\n\n") == 2


def test_code_in_a_hint_stays_hidden_in_it(tmp_path):
    hint = "<details><summary>Hint</summary>\n\n```python\nsecret\n```\n\n</details>"
    built = build(tmp_path, f"{hint}\n\n```python\nshown\n```")
    assert hint in built.prose and "secret" not in built.code and "shown" in built.code


def test_each_heading_has_an_anchor_of_its_own(tmp_path):
    page = build(tmp_path, "## Matrix products\n### Why, then?\n## Fit\n## Matrix products").page
    anchors = re.findall(r' id="([^"]+)', page)
    assert anchors[:4] == ["matrix-products", "why-then", "fit-2", "matrix-products-2"]
    assert len(set(anchors)) == len(anchors)


def test_a_link_to_a_page_that_students_lack_is_plain_text(tmp_path):
    (tmp_path / "handout.md").write_text(
        "[`a`](hw7.html#x), [b\nc](hw8.html), [d](http://e/f.html)"
    )
    files = render(tmp_path / "handout.md", "hw9", "Title", TASKS, pages={"hw7.html"})
    for content in files.values():
        assert re.findall(rb"\w+\.html(?:#x)?", content) == [b"hw7.html#x", b"f.html"]
    assert b"</a>, b\nc, <a" in files["hw9.html"]


@pytest.mark.parametrize("text", [None, "", "## Only prose", "```\n::: question fit\n```"])
def test_graded_questions_without_a_directive_are_appended(tmp_path, text):
    assert build(tmp_path, text).code[1:] == ['grader.check("double")', 'grader.check("fit")']


def test_a_dropped_question_has_no_check(tmp_path):
    built = build(tmp_path, "::: question halve")
    assert "is not graded" in built.prose and "is not graded" in built.page
    assert "check.py halve" not in built.prose + built.page and "halve" not in str(built.code)


def test_images_are_embedded_and_the_picture_of_a_cell_is_for_the_page_alone(tmp_path):
    (tmp_path / "é.png").write_bytes(b"diagram")
    (tmp_path / "b.png").write_bytes(b"picture")
    built = build(tmp_path, "![a](é.png)\n\n```python\ndraw()\n```\n\n![b](b.png)\n\nAfter.")
    diagram, picture = (base64.b64encode(data).decode() for data in (b"diagram", b"picture"))
    assert f'src="data:image/png;base64,{diagram}"' in built.page and picture in built.page
    assert diagram in built.prose and picture not in built.prose and "After." in built.prose


def test_maths_is_typeset_and_prices_are_not(tmp_path):
    aligned = "$$\n\\begin{aligned} a &= b \\\\ &< c \\end{aligned}\n$$"
    page = build(tmp_path, f"From $5 to $10.\n\n`$x$` and $y_1 * y_2$:\n\n{aligned}").page
    assert page.count("<math") == 2 and page.count("<mtr>") == 2
    assert "From $5 to $10" in page and "<mo>&lt;</mo>" in page


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("::: question duoble", "no function duoble. Did you mean double"),
        ("::: question fit", "already has a step"),
        (":::question double", "::: question NAME"),
        (":: question double", "::: question NAME"),
        ("::: Question double", "::: question NAME"),
        ("::: qestion double", "::: question NAME"),
        ("::: question", "::: question NAME"),
        ("::: question double halve", "::: question NAME"),
        ("  ::: question double", "::: question NAME"),
        ("<details><summary>Hint</summary>", "needs its </details>"),
        ("![x](gone.png)", "no image file gone.png"),
        (r"$\nonsense$", r"unknown command \\nonsense"),
        ("$x^$", "cannot typeset"),
    ],
)
def test_mistakes_are_reported_with_file_and_line(tmp_path, line, message):
    with pytest.raises(UserError, match=rf"handout\.md:4: .*{message}"):
        build(tmp_path, f"::: question fit\n\nText\n{line}\n")


@pytest.mark.parametrize("hw", OWN)
def test_course_handouts_are_complete_repeatable_and_self_contained(ref, hw):
    own = {name: f for name, f in vars(ref).items() if f.__module__ in OWN[hw]}
    assert sorted(re.findall(r"(?m)^::: question (\w+)", text_of(hw))) == sorted(own)
    tasks = [Task(name, f.__module__, f"{name}()", "Write it.", 1) for name, f in own.items()]
    args = ROOT / "assignments" / hw / "handout.md", hw, "Title", tasks
    files = render(*args)
    assert files == render(*args)
    page = files[f"{hw}.html"].decode()
    assert not re.search(r'<script|<link|url\(|(src|href)="(?!data:|#|hw0\.html#)|\$|\\[a-z]', page)
    assert set(re.findall(r'href="#([^"]+)', page)) <= set(re.findall(r' id="([^"]+)', page))


# The pictures

CELLS = [(hw, code) for hw in OWN for code in re.findall(r"```python\n(.*)\n```", text_of(hw))]
SOLUTION = re.compile(r"# BEGIN SOLUTION.*?# END SOLUTION", re.DOTALL)


@pytest.fixture
def workspace(tmp_path, monkeypatch, capsys):
    """A student's folder with the reference in it, and ways to edit it and to run a cell."""
    for file in [*(ROOT / "solutions").glob("*.py"), ROOT / "student_template" / "plots.py"]:
        shutil.copy(file, tmp_path)
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    plots = load(tmp_path / "plots.py", monkeypatch)
    plots.DATA = ROOT / "assignments" / "data"

    def write(module, bodies):
        """Replace the bodies of the named functions."""
        file = tmp_path / f"{module}.py"
        head, *functions = re.split(r"(?m)^(?=def )", file.read_text(encoding="utf-8"))
        for name, body in bodies.items():
            functions = [
                SOLUTION.sub(body, source) if source.startswith(f"def {name}(") else source
                for source in functions
            ]
        file.write_text(head + "".join(functions), encoding="utf-8")

    def run(code):
        """Give what a cell printed. It either draws or prints."""
        plt.close("all")
        assert eval(code, {"plots": plots}) is None
        printed = capsys.readouterr().out
        assert len(plt.get_fignums()) == (0 if printed else 1)
        return printed

    yield SimpleNamespace(folder=tmp_path, write=write, run=run)
    plt.close("all")


def stub_all_but(workspace, kept):
    for module in MODULES:
        source = (workspace.folder / f"{module}.py").read_text(encoding="utf-8")
        names = set(re.findall(r"(?m)^def (\w+)", source)) - kept
        workspace.write(module, dict.fromkeys(names, "raise NotImplementedError"))


def needed_by(ref, hw):
    """Give an assignment's functions, and all that their reference solutions lead to."""
    needed = set()
    waiting = {name for name, f in vars(ref).items() if f.__module__ in OWN[hw]}
    while waiting:
        needed.add(name := waiting.pop())
        nodes = ast.walk(ast.parse(inspect.getsource(getattr(ref, name))))
        waiting |= {node.id for node in nodes if isinstance(node, ast.Name)} & set(vars(ref))
        waiting -= needed
    return needed


@pytest.mark.parametrize(("hw", "code"), CELLS)
def test_cells_draw_when_their_assignment_is_offered_alone(workspace, ref, hw, code):
    stub_all_but(workspace, needed_by(ref, hw))
    assert workspace.run(code) == ""


def test_with_stubs_every_cell_says_what_to_write(workspace, ref):
    stub_all_but(workspace, set())
    for _, code in CELLS:
        name, module = re.match(r"Write (\w+) in (\w+)\.py first", workspace.run(code)).groups()
        assert getattr(ref, name).__module__ == module


def test_a_cell_names_the_earlier_function_that_is_missing(workspace):
    workspace.write("outputs", {"linear": "raise NotImplementedError"})
    assert "Write linear in outputs.py first" in workspace.run("plots.network_on_spirals()")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("return 1 / 0", "ZeroDivisionError"),
        ("return a +", "SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("pass", "returned None"),
        ("return 'half'", "returned a str"),
        ("return a[:, None]", r"returned shape \(161, 1\), not \(161,\)"),
        ("return a * np.nan", "returned NaN"),
    ],
)
def test_wrong_code_gets_a_short_message(workspace, body, message):
    workspace.write("outputs", {"sigmoid": body})
    expected = rf"outputs\.py, line \d+: .*{message}.*\nRun: python check\.py sigmoid\n"
    assert re.fullmatch(expected, workspace.run("plots.sigmoid_and_softmax()"))


@pytest.mark.parametrize(
    "body", ["pass", "return 3", "return []", "return [[[1.0]], [1.0]], [2.0]"]
)
@pytest.mark.parametrize("name", ["gradient_descent", "network_loss", "forward", "train_digits"])
def test_a_malformed_result_never_gives_a_traceback(workspace, ref, name, body):
    workspace.write(getattr(ref, name).__module__, {name: body})
    assert "Run: python check.py" in workspace.run("plots.misread_digits()")
    workspace.run('plots.training_curve("train_digits")')


def test_cells_see_an_edit_of_the_same_size_within_the_same_second(workspace, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    file, modules = workspace.folder / "outputs.py", sys.modules.get("outputs")
    for error in ("KeyError", "EOFError"):
        file.write_text(f"def sigmoid(a): raise {error}\n")
        os.utime(file, (0, 0))
        assert error in workspace.run("plots.sigmoid_and_softmax()")
    assert sys.modules.get("outputs") is modules


def test_every_figure_is_used_and_small():
    for hw in OWN:
        figures = list((ROOT / "assignments" / hw / "figures").iterdir())
        assert {f.name for f in figures} == set(re.findall(r"\(figures/(.+)\)", text_of(hw)))
        assert all(f.stat().st_size < 50_000 for f in figures)
