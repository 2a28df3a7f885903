"""hw5: its reference against SciPy and autograd, its handout, its pictures and its marking."""

import inspect
import re
import runpy
import shutil
import sys
from importlib import import_module
from pathlib import Path
from types import SimpleNamespace

import autograd
import autograd.numpy as anp
import matplotlib.pyplot as plt
import numpy as np
import pytest
from autograd.scipy.signal import convolve
from autograd.scipy.special import logsumexp
from numpy.testing import assert_allclose, assert_array_equal
from scipy import ndimage, signal

from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.question import grade_question
from helpers import with_body
from test_handouts import SOLUTION, arr, sayers, text_of

ROOT = Path(__file__).resolve().parent.parent
DATA = ROOT / "assignments" / "data"
CELLS = [c for c in re.findall(r"```python\n([^`]*)```", text_of("hw5")) if "plots_hw5" in c]
STEPS = [(1, 0), (1, 2), (2, 0), (2, 1), (3, 2)]  # (stride, padding)


@pytest.fixture(scope="module")
def f(course):
    names = course.assignment("hw5").points
    return SimpleNamespace(**{name: course.questions[name].function for name in names})


@pytest.fixture
def normal():
    rng = np.random.default_rng(0)
    return lambda *shape: rng.normal(size=shape)


# The reference


def autograd_conv(X, W, b, stride, padding):
    P = anp.pad(X, [(0, 0), (0, 0), (padding, padding), (padding, padding)], "constant")
    A = convolve(P, W[:, :, ::-1, ::-1], axes=([2, 3], [2, 3]), dot_axes=([1], [1]), mode="valid")
    return A[:, :, ::stride, ::stride] + b[:, None, None]


def autograd_pool(X, size, stride):
    oh, ow = X.shape[2] - size + 1, X.shape[3] - size + 1
    moved = anp.stack([X[:, :, u : u + oh, v : v + ow] for u, v in np.ndindex(size, size)])
    return anp.max(moved, axis=0)[:, :, ::stride, ::stride]


@pytest.mark.parametrize(("stride", "padding"), STEPS)
def test_convolution_matches_scipy(f, normal, stride, padding):
    X, W, b = normal(2, 3, 6, 9), normal(4, 3, 3, 2), normal(4)
    P = np.zeros((2, 3, 6 + 2 * padding, 9 + 2 * padding))
    P[:, :, padding : padding + 6, padding : padding + 9] = X
    assert_array_equal(f.pad_images(X, padding), P)
    full = np.array([[signal.correlate(p, w, "valid")[0] for w in W] for p in P])
    A = full[:, :, ::stride, ::stride]
    assert f.conv_output_size(9, 2, stride, padding) == A.shape[3]
    assert_allclose(f.image_patches(P, 3, 2, stride) @ W[0].ravel(), A[:, 0].ravel())
    for forward in (f.conv_forward, f.fast_conv_forward):
        assert_allclose(forward(X, W, b, stride, padding), A + b[:, None, None])


@pytest.mark.parametrize(("stride", "padding"), STEPS)
def test_convolution_gradients_match_autograd(f, normal, stride, padding):
    point = normal(2, 3, 6, 9), normal(4, 3, 3, 2), normal(4)
    G = normal(*autograd_conv(*point, stride, padding).shape)
    expected = autograd.grad(lambda p: anp.sum(G * autograd_conv(*p, stride, padding)))(point)
    for backward in (f.conv_backward, f.fast_conv_backward):
        for got, grad in zip(backward(*point[:2], G, stride, padding), expected, strict=True):
            assert_allclose(got, grad, atol=1e-12)


@pytest.mark.parametrize("stride", [1, 2, 3, 4])
def test_pooling_matches_scipy_and_autograd(f, normal, stride):
    X = normal(2, 3, 7, 10)
    M = ndimage.maximum_filter(X, (1, 1, 3, 3))[:, :, 1:-1:stride, 1:-1:stride]
    assert_array_equal(f.max_pool(X, 3, stride), M)
    G = normal(*M.shape)
    expected = autograd.grad(lambda X: anp.sum(G * autograd_pool(X, 3, stride)))(X)
    assert_allclose(f.max_pool_backward(X, G, 3, stride), expected)


def test_cnn_loss_matches_autograd(f, normal):
    params = [normal(3, 2, 2, 3), normal(3), normal(4, 18), normal(4)]
    X, Y = normal(5, 2, 6, 9), np.eye(4)[[0, 3, 1, 1, 2]]

    def loss(params):
        M = autograd_pool(anp.maximum(autograd_conv(X, *params[:2], 1, 0), 0), 2, 2)
        scores = anp.reshape(M, (5, -1)) @ params[2].T + params[3]
        return anp.mean(logsumexp(scores, axis=1) - anp.sum(Y * scores, axis=1))

    value, grads = f.cnn_loss(params, X, Y, 2)
    assert_allclose(value, loss(params))
    for got, expected in zip(grads, autograd.grad(loss)(params), strict=True):
        assert_allclose(got, expected, atol=1e-12)


def test_the_data_is_what_its_script_makes():
    made = runpy.run_path(str(ROOT / "assignments" / "hw5" / "make_data.py"))["shifted_digits"]()
    with np.load(DATA / "shifted_digits.npz") as saved, np.load(DATA / "digits.npz") as digits:
        assert set(saved) == set(made)
        for name in made:
            assert_array_equal(saved[name], made[name])
        ink = saved["X_held_out"].sum(axis=(1, 2, 3))
        assert_array_equal(ink, digits["X_held_out"].sum(axis=1))


# The handout


def test_the_worked_image(f):
    say, _ = sayers("hw5")
    X, W, G = arr([1, 2, 0], [0, 3, 1], [2, 1, 4]), arr([1, 2], [0, -1]), arr([1, 0], [2, -1])
    say(r"X = @ \qquad W = @", X, W)
    say("$$G = @", G)
    X, W, G = X[None, None], W[None, None], G[None, None]
    A = f.conv_forward(X, W, np.zeros(1), 1, 0)[0, 0]
    say(r"\cdot 3 = @$", A[0, 0])
    say("$$A = @", A)
    dX, dW, db = f.conv_backward(X, W, G, 1, 0)
    say(r"\partial b = @$", db[0])
    say("W} = @", dW[0, 0])
    say("X} = @", dX[0, 0])
    say("@ @ = @", f.image_patches(X, 2, 2, 1), W.reshape(4, 1), A.reshape(4, 1))
    say("$$M = @", f.max_pool(X, 2, 1)[0, 0])
    dM = arr([1, 2], [3, 4])
    say("M} = @", dM)
    say("X} = @", f.max_pool_backward(X, dM[None, None], 2, 1)[0, 0])


def test_the_worked_sizes(f):
    say, _ = sayers("hw5")
    say("the window has @ places", f.conv_output_size(6, 3, 2, 0))
    say("padding of 1, it has @ places", f.conv_output_size(6, 3, 2, 1))
    X, W = np.zeros((10, 3, 32, 32)), np.zeros((8, 3, 5, 5))
    A = f.fast_conv_forward(X, W, np.zeros(8), 2, 2)
    say("shape $@$. The layer has only @ parameters", A.shape, W.size + 8)
    say(f"would have {(X[0].size + 1) * A[0].size:,}")
    view = np.lib.stride_tricks.sliding_window_view(np.zeros((10, 3, 8, 9)), (2, 4), axis=(2, 3))
    say("The shape is $@$", view.shape)
    X = np.load(DATA / "shifted_digits.npz")["X_train"]
    say(f"only {len(X):,} training images")
    A = f.fast_conv_forward(X[:1], np.zeros((8, 1, 5, 5)), np.zeros(8), 1, 0)
    say("| convolution | $(n, @, @, @)$", *A.shape[1:])
    say("| max pooling | $(n, @, @, @)$", *f.max_pool(A, 4, 4).shape[1:])
    say("`pool` can be from 1 to @.", A.shape[2])
    say("| reshape into rows | $(n, @)$", f.max_pool(A, 4, 4).size)


def test_every_question_and_figure_is_in_the_handout(course):
    steps = re.findall(r"(?m)^::: question (\w+)", text_of("hw5"))
    assert steps == list(course.assignment("hw5").points)
    figures = list((ROOT / "assignments" / "hw5" / "figures").iterdir())
    assert {each.name for each in figures} == set(re.findall(r"\(figures/(.+)\)", text_of("hw5")))
    assert all(each.stat().st_size < 50_000 for each in figures)


# The pictures


@pytest.fixture
def cell(tmp_path, monkeypatch, capsys):
    """Runs a cell in tmp_path, which holds the reference, and gives what it printed."""
    shutil.copytree(ROOT / "solutions", tmp_path, dirs_exist_ok=True)
    for name in ("plots", "plots_hw5"):
        shutil.copy(ROOT / "student_template" / f"{name}.py", tmp_path)
        monkeypatch.delitem(sys.modules, name, raising=False)
    plt.switch_backend("agg")
    monkeypatch.setattr(plt, "show", lambda: None)
    with monkeypatch.context() as patch:
        patch.syspath_prepend(tmp_path)
        pictures = import_module("plots_hw5")
    sys.modules["plots"].DATA = DATA

    def run(code):
        plt.close("all")
        exec(code, {"plots_hw5": pictures})
        printed = capsys.readouterr().out
        assert len(plt.get_fignums()) == (0 if printed else 1)
        return printed

    yield run
    plt.close("all")
    del sys.modules["plots"], sys.modules["plots_hw5"]


def test_every_cell_draws_and_the_drawn_digits_are_read(cell):
    assert [cell(code) for code in CELLS] == 6 * [""]
    assert "".join(ax.get_title()[-1] for ax in plt.gcf().axes) == 3 * "02347"


def test_with_stubs_a_cell_says_what_to_write(cell, tmp_path):
    for module in ("convolution", "fast_convolution", "pooling", "cnn"):
        file = tmp_path / f"{module}.py"
        file.write_text(SOLUTION.sub("raise NotImplementedError", file.read_text()))
    wanted = [re.findall(r"^Write (\w+)", cell(code)) for code in CELLS]
    assert wanted == [*2 * [["conv_forward"]], ["max_pool"], [], *2 * [["read_digits"]]]


@pytest.mark.parametrize("result", ["None", "y", "[[1], [2, 3]]", "X_new[:, 0, 0, 0] - 1"])
def test_a_malformed_result_gets_a_short_message(cell, tmp_path, result):
    (tmp_path / "cnn.py").write_text(f"def read_digits(X, y, X_new, rng): return {result}")
    assert cell(CELLS[-1]).endswith("Run: python check.py read_digits\n")


@pytest.mark.parametrize("drawing", ["", "##\n" * 8, "xxxxxxxx\n" * 8, "########\n" * 7])
def test_a_malformed_drawing_is_explained(cell, drawing):
    assert "8 rows of 8 characters" in cell(f"plots_hw5.read_my_digits({drawing!r})")


# Marking

SLOW_POOL = """
M = np.zeros((*X.shape[:2], *((side - size) // stride + 1 for side in X.shape[2:])))
for e, c, i, j in np.ndindex(M.shape):
    M[e, c, i, j] = X[e, c, i * stride : i * stride + size, j * stride : j * stride + size].max()
return M
"""


def marks(grader, sources, names):
    submission = CompiledSubmission(grader.launcher, grader.limits, grader.module_of, sources)
    grading = grader.grading(submission, "sample-01")
    return [grade_question(grading, name, 10) for name in names]


@pytest.mark.parametrize("name", ["fast_conv_forward", "fast_conv_backward", "max_pool"])
def test_loops_over_the_windows_lose_only_the_speed_check(course, grader, f, name):
    body = SLOW_POOL
    if name.startswith("fast_"):
        source = inspect.getsource(getattr(f, name.removeprefix("fast_")))
        body = source[source.index("    # BEGIN SOLUTION") :]
    (result,) = marks(grader, with_body(course, name, body), [name])
    assert {c["name"] for c in result["checks"] if not c["passed"]} == {"speed", "speed (hidden)"}
    assert result["score"] < 9


def test_a_mistake_in_the_patches_costs_once(course, grader):
    sources = with_body(course, "image_patches", "return right(X, fh, fw, stride)[::-1]")
    names = [name for name in course.assignment("hw5").points if name != "read_digits"]
    lost = [each["name"] for each in marks(grader, sources, names) if each["score"] < 10]
    assert lost == ["image_patches"]
