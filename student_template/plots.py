"""The handouts' pictures, drawn with the last saved version of your functions.

You do not need to change this file, and you do not hand it in.
"""

import copy
import functools
import importlib
import sys
import tempfile
import traceback
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.colors import ListedColormap

FOLDER = Path(__file__).resolve().parent
DATA = FOLDER / "data"
BLUE, ORANGE, GREEN, GREY = "#0072b2", "#d55e00", "#009e73", "#777777"
STYLE = {
    "axes.prop_cycle": plt.cycler(color=[BLUE, ORANGE, GREEN]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 11,
    "figure.constrained_layout.use": True,
    "legend.frameon": False,
}
TRAINERS = {
    "train_regression": ("linear_models", "penguin_measurements"),
    "train_logistic": ("linear_models", "penguin_sex"),
    "train_softmax": ("linear_models", "digits"),
    "train_spirals": ("training", "spirals"),
    "train_digits": ("training", "digits"),
}
# The [W, b] with the lowest cross-entropy on the spirals' training points.
LINEAR_ON_SPIRALS = [
    np.array([[-0.806, 0.293], [0.264, -0.897], [0.541, 0.605]]),
    np.array([-0.018, 0.015, 0.003]),
]


# Calling your code


class _CannotDraw(Exception):
    """Its message is printed in place of the picture."""


def _picture(draw):
    """Make a drawing function use your latest code, and explain itself when it cannot draw."""

    @functools.wraps(draw)
    def show(*args, **kwargs):
        plt.draw_if_interactive()  # starts Jupyter's backend, whose settings rc_context would undo
        already_open = set(plt.get_fignums())
        with _fresh_imports(), plt.rc_context(STYLE), np.errstate(all="ignore"):
            try:
                draw(*args, **kwargs)
            except _CannotDraw as reason:
                for number in set(plt.get_fignums()) - already_open:
                    plt.close(number)
                print(reason)
            else:
                plt.show()

    return show


@contextmanager
def _fresh_imports():
    """Import this folder's files from their source, whatever Python has cached."""
    names = {file.stem for file in FOLDER.glob("*.py")} - {__name__}
    earlier = {name: sys.modules.pop(name) for name in names & set(sys.modules)}
    settings = sys.path, sys.pycache_prefix
    with tempfile.TemporaryDirectory() as empty:
        sys.path, sys.pycache_prefix = [str(FOLDER), *sys.path], empty
        importlib.invalidate_caches()
        try:
            yield
        finally:
            sys.path, sys.pycache_prefix = settings
            for name in names:
                sys.modules.pop(name, None)
            sys.modules.update(earlier)


@contextmanager
def _explained(path):
    """Turn an error in your code into a short message that says where it happened."""
    try:
        yield
    except (Exception, SystemExit) as error:
        module, name = path.split(".")
        where, message = f"{module}.py", str(error)
        for frame, line in traceback.walk_tb(error.__traceback__):
            file, caller = Path(frame.f_code.co_filename), frame.f_code.co_name
            if file.parent == FOLDER and file.stem != __name__:
                where = f"{file.name}, line {line}"
                # Questions document what they return. Your own helpers have no check.
                if "Returns:" in (frame.f_globals.get(caller).__doc__ or ""):
                    module, name = file.stem, caller
        if isinstance(error, NotImplementedError):
            raise _CannotDraw(
                f"Write {name} in {module}.py first, save, and run this cell again."
            ) from None
        if isinstance(error, SyntaxError) and error.filename:
            where, message = f"{Path(error.filename).name}, line {error.lineno}", error.msg
        raise _CannotDraw(
            f"{where}: {type(error).__name__}: {message}\nRun: python check.py {name}"
        ) from None


def _function(path):
    """Find one of your functions by a path such as "outputs.softmax"."""
    module, name = path.split(".")
    with _explained(path):
        return getattr(importlib.import_module(module), name)


def _call(path, *args, gives=None):
    """Call one of your functions. `gives` is the shape to expect, or a list of shapes."""
    function = _function(path)
    with _explained(path):
        value = function(*copy.deepcopy(args))
    return value if gives is None else _checked(path, value, gives)


def _checked(path, value, shape):
    """Give a returned value as finite arrays of the shape, in which -1 is any length."""
    if value is None:
        raise _returned(path, "None (is a return missing?)")
    try:
        value = list(value) if isinstance(shape, list) else np.array(value, dtype=float)
    except (TypeError, ValueError):
        raise _returned(path, f"a {type(value).__name__} of the wrong form") from None
    if isinstance(shape, list):
        if len(value) != len(shape):
            raise _returned(path, f"{len(value)} items, not {len(shape)}")
        return [_checked(path, part, inner) for part, inner in zip(value, shape)]
    if shape == () and value.size == 1:
        value = value.reshape(())
    if value.ndim != len(shape) or any(n not in (m, -1) for m, n in zip(value.shape, shape)):
        raise _returned(path, f"shape {value.shape}, not {shape}".replace("-1", "any"))
    if not np.isfinite(value).all():
        hint = " (is the learning rate too high?)" if ".train_" in path else ""
        raise _returned(path, f"NaN or infinity{hint}")
    return value


def _returned(path, what):
    module, name = path.split(".")
    code = getattr(_function(path), "__code__", None)
    where = f"{module}.py, line {code.co_firstlineno}" if code else f"{module}.py"
    return _CannotDraw(f"{where}: {name} returned {what}.\nRun: python check.py {name}")


# Shared by several pictures


def _rng(seed=0):
    return np.random.default_rng(seed)


def _data(name, part):
    """Give (X, Y) for the part "train" or "validation" of a data set."""
    if not (file := DATA / f"{name}.npz").exists():
        raise _CannotDraw(f"data/{file.name} is missing. Copy it from the course's zip file.")
    with np.load(file) as arrays:
        return arrays[f"X_{part}"].astype(float), arrays[f"Y_{part}"].astype(float)


def _panels(columns, rows=1, size=(8, 3), **options):
    return plt.subplots(rows, columns, figsize=size, **options)[1]


def _plane(reach, steps):
    """Give a square grid's two coordinates, and its points as rows."""
    u, v = np.meshgrid(*2 * [np.linspace(-reach, reach, steps)])
    return u, v, np.column_stack([u.ravel(), v.ravel()])


def _scatter(ax, X, Y, names=(None, None, None)):
    """Draw points, with a colour and a marker for each column of the one-hot Y."""
    for members, colour, marker, name in zip(Y.T, (BLUE, ORANGE, GREEN), "o^s", names):
        ax.scatter(*X[members == 1].T, s=14, c=colour, marker=marker, lw=0, label=name)


# hw1


@_picture
def sigmoid_and_softmax():
    """Draw the sigmoid, and the softmax as one of three logits moves."""
    a = np.linspace(-6, 8, 161)
    logits = np.column_stack([a, np.ones_like(a), np.zeros_like(a)])
    left, right = _panels(2, sharey=True)
    left.plot(a, _call("outputs.sigmoid", a, gives=a.shape))
    left.set(title="Sigmoid", xlabel="logit $a$", ylabel="probability")
    probabilities = _call("outputs.softmax", logits, gives=logits.shape)
    right.plot(a, probabilities, label=["first", "second", "third"])
    right.plot(a, probabilities.sum(axis=1), ":", color=GREY, label="their sum")
    right.set(title="Softmax of $(a, 1, 0)$", xlabel="logit $a$")
    right.legend(loc="center right")


@_picture
def entropy_and_cross_entropy():
    """Draw the entropy of every coin, and the cross-entropy of every guess about one coin."""
    heads = np.linspace(0, 1, 101)
    coins, truth = np.column_stack([heads, 1 - heads]), np.array([0.3, 0.7])
    left, right = _panels(2)
    left.plot(heads, [_call("information.entropy", p, gives=()) for p in coins])
    left.set(title="Entropy of a coin", xlabel="probability of heads", ylabel="bits")
    costs = [_call("information.cross_entropy_bits", truth, q, gives=()) for q in coins[2:-6]]
    right.plot(heads[2:-6], costs, label="cross-entropy")
    floor = _call("information.entropy", truth, gives=())
    right.axhline(floor, ls=":", color=GREY, label="the coin's entropy")
    right.set(title="A coin with 30% heads", xlabel="predicted probability of heads", ylim=0)
    right.legend(loc="upper center")


@_picture
def two_losses():
    """Compare cross-entropy with squared error on one example whose target is 1."""
    a, y = np.linspace(-6, 6, 121), np.ones((1, 1))
    logits = a.reshape(-1, 1, 1)
    probabilities = [_call("outputs.sigmoid", logit, gives=(1, 1)) for logit in logits]
    squared = [_call("losses.squared_error", p, y, gives=()) for p in probabilities]
    crossed = [_call("losses.sigmoid_cross_entropy", logit, y, gives=()) for logit in logits]
    slopes = [_call("losses.sigmoid_cross_entropy_grad", one, y, gives=(1, 1)) for one in logits]
    left, right = _panels(2)
    left.plot(a, crossed, label="cross-entropy")
    left.plot(a, squared, "--", label="squared error of the sigmoid")
    left.set(title="Loss when the target is 1", xlabel="logit $a$")
    left.legend()
    right.plot(a, np.ravel(slopes))
    right.set(title="Derivative of the cross-entropy", xlabel="logit $a$")


# hw2


@_picture
def distance_and_probability():
    """Draw one line's classes, distances and probabilities."""
    u, v, points = _plane(4, 201)
    w, b, one_each = np.array([3.0, 4.0]), -5.0, (len(points),)
    labels = _call("linear_models.classify", points, w, b, gives=one_each)
    distances = _call("linear_models.signed_distance", points, w, b, gives=one_each)
    scores = _call("outputs.linear", points, w[None], np.array([b]), gives=(*one_each, 1))
    probabilities = _call("outputs.sigmoid", scores, gives=scores.shape)
    views = [
        ("Class", labels, [-0.5, 0.5, 1.5], [0, 1]),
        ("Signed distance", distances, np.arange(-7, 8), [-6, -3, 0, 3, 6]),
        ("Probability of class 1", probabilities, np.linspace(0, 1, 11), [0, 0.5, 1]),
    ]
    for ax, (title, values, levels, ticks) in zip(_panels(3, sharey=True), views):
        shading = ax.contourf(u, v, values.reshape(u.shape), levels, cmap="coolwarm")
        ax.set(title=title, aspect="equal")
        plt.colorbar(shading, ax=ax, ticks=ticks, location="bottom", shrink=0.7)


def _line_data():
    """Give 64 noisy points near a line."""
    rng = _rng()
    X = rng.normal(0.4, 1, (64, 1))
    return X, 1.5 * X + 0.5 + rng.normal(0, 0.7, X.shape)


def _descend_to_line(lr, epochs, batch_size):
    """Give the (weight, bias) and the loss at each step of a fit to those points."""
    loss_fn, visited = _function("linear_models.linear_regression_loss"), []
    start = [np.array([[-1.5]]), np.array([2.5])]

    def noting(params, X, Y):
        visited.append([np.ravel(value)[0] for value in params])
        return loss_fn(params, X, Y)

    shapes = [(1, 1), (1,)]
    _call("linear_models.linear_regression_loss", start, *_line_data(), gives=[(), shapes])
    args = noting, start, *_line_data(), lr, epochs, batch_size, _rng()
    (W, b), losses = _call("optimize.gradient_descent", *args, gives=[shapes, (-1,)])
    return np.array([*visited, [W.item(), b.item()]]), losses


@_picture
def three_descents():
    """Draw the path and the losses of batch, mini-batch and stochastic descent."""
    epochs, kinds = 4, {"Batch": 64, "Mini-batch": 8, "Stochastic": 1}
    runs = [_descend_to_line(0.06, epochs, size) for size in kinds.values()]
    u, v, points = _plane(3.2, 45)
    X, Y = _line_data()
    loss, gives = "linear_models.linear_regression_loss", [(), [(1, 1), (1,)]]
    heights = [_call(loss, [p[None, :1], p[1:]], X, Y, gives=gives)[0] for p in points]
    axes = _panels(3, 2, size=(8, 4.8), sharey="row")
    for (top, bottom), (kind, size), (path, losses) in zip(axes.T, kinds.items(), runs):
        top.contour(u, v, np.reshape(heights, u.shape), [1, 2, 4, 8, 16], colors="#cccccc")
        top.plot(*path.T, ".-", lw=0.8, ms=4)
        top.set(title=f"{kind}: {size} per step", xlabel="weight", xlim=(-2, 3.2), ylim=(-1.5, 3))
        bottom.plot(np.linspace(0, epochs, len(losses), endpoint=False), losses, ".-", lw=0.8, ms=4)
        bottom.set(xlabel="epoch", xlim=(-0.2, epochs), yscale="log", ylim=(0.01, 50))
    axes[0, 0].set(ylabel="bias")
    axes[1, 0].set(ylabel="loss of the batch")


@_picture
def learning_rates():
    """Draw batch descent's losses at three learning rates."""
    rates = {"Too small": 0.005, "About right": 0.2, "Too large": 0.8}
    axes = _panels(3, size=(8, 2.6), sharey=True)
    for ax, (verdict, lr) in zip(axes, rates.items()):
        ax.plot(_descend_to_line(lr, 20, 64)[1], ".-")
        ax.set(title=f"{verdict}: {lr}", xlabel="step", ylim=(0, 16))
    axes[0].set(ylabel="loss")


@_picture
def training_curve(name):
    """Run a train_* function, and draw the losses that it got from gradient_descent."""
    if name not in TRAINERS:
        raise _CannotDraw(f"Choose one of: {', '.join(TRAINERS)}.")
    module, data = TRAINERS[name]
    descend, losses = _function("optimize.gradient_descent"), []

    def noting(*args, **kwargs):
        params, steps = descend(*args, **kwargs)
        losses.extend(steps := list(steps))
        return params, steps

    sys.modules["optimize"].gradient_descent = noting
    _call(f"{module}.{name}", *_data(data, "train"), _rng())
    if not losses:
        raise _CannotDraw(f"{name} got no losses from gradient_descent, so there is no curve.")
    with _explained("optimize.gradient_descent"):
        curve = np.array(losses, dtype=float).reshape(len(losses))
    ax = _panels(1, size=(6, 3))
    # A run that diverges is still drawn: it goes to the top of the picture and stays there.
    ax.plot(np.nan_to_num(curve, nan=1e9).clip(1e-9, 1e9), lw=0.8)
    ax.set(title=name, xlabel="step", ylabel="loss of the batch", yscale="log")


@_picture
def decision_boundary():
    """Draw what train_logistic learns from two of the four penguin measurements."""
    shown = [3, 1]
    X, Y = _data("penguin_sex", "train")
    X[:, [0, 2]] = 0
    W, b = _call("linear_models.train_logistic", X, Y, _rng(), gives=[(1, 4), (1,)])
    u, v, points = _plane(3, 101)
    scores = _call("outputs.linear", points, W[:, shown], b, gives=(len(points), 1))
    probabilities = _call("outputs.sigmoid", scores, gives=scores.shape).reshape(u.shape)
    ax = _panels(1, size=(6, 3.8))
    lines = ax.contour(u, v, probabilities, [0.1, 0.5, 0.9], colors="k", linewidths=[0.5, 1.5, 0.5])
    ax.clabel(lines, fontsize=9)
    X, Y = _data("penguin_sex", "validation")
    _scatter(ax, X[:, shown], np.hstack([1 - Y, Y]), ["female", "male"])
    ax.set(title="Probability of male", xlabel="body mass, scaled", ylabel="bill depth, scaled")
    ax.legend(loc="upper right")


@_picture
def digit_weights():
    """Draw each row of train_softmax's weights as an image."""
    args = *_data("digits", "train"), _rng()
    W, b = _call("linear_models.train_softmax", *args, gives=[(10, 64), (10,)])
    X, Y = _data("digits", "validation")
    scores = _call("outputs.linear", X, W, b, gives=Y.shape)
    share = _call("linear_models.accuracy", scores, Y.nonzero()[1], gives=())
    for digit, ax in enumerate(_panels(5, 2, size=(6, 3.1)).flat):
        ax.imshow(W[digit].reshape(8, 8), cmap="RdBu_r", vmin=-abs(W).max(), vmax=abs(W).max())
        ax.set_title(str(digit))
        ax.axis("off")
    plt.suptitle(f"Validation accuracy {share:.1%}")


def _parabola_data(x, seed):
    return x, 2 * x**2 + 0.5 * x - 0.5 + _rng(seed).normal(0, 0.2, len(x))


def _draw_fit(ax, title, train, test, degree):
    coefficients = _call("capacity.fit_polynomial", *train, degree, gives=(degree + 1,))
    errors = _call("capacity.capacity_curve", *train, *test, [degree], gives=[(1,), (1,)])
    x = np.linspace(-1, 1, 300)
    ax.plot(x, np.polynomial.Polynomial(coefficients)(x), color="k", lw=1.2)
    ax.scatter(*train, s=24, color=BLUE, zorder=3, label=f"training error {errors[0][0]:.3f}")
    ax.scatter(*test, s=10, color=ORANGE, marker="^", lw=0, label=f"test error {errors[1][0]:.3f}")
    ax.set(title=title, xlabel="$x$", ylim=(-1.5, 3.5))
    ax.legend(loc="upper center", handletextpad=0, frameon=True, edgecolor="none")


def _few_and_many():
    """Give ten training points, and plenty of test points from the same source."""
    few, many = np.linspace(-0.9, 0.9, 10), np.linspace(-0.97, 0.97, 80)
    return _parabola_data(few, 24), _parabola_data(many, 1)


@_picture
def under_and_overfitting():
    """Draw polynomials of degree 1, 2 and 9, fitted to ten points near a parabola."""
    for ax, degree in zip(_panels(3, sharey=True), [1, 2, 9]):
        _draw_fit(ax, f"Degree {degree}", *_few_and_many(), degree)


@_picture
def error_against_degree():
    """Draw the training and test errors of every degree from 0 to 9."""
    (train, test), degrees = _few_and_many(), list(range(10))
    errors = _call("capacity.capacity_curve", *train, *test, degrees, gives=[(10,), (10,)])
    ax = _panels(1, size=(6, 3))
    ax.plot(degrees, errors[0], "o-", label="training error")
    ax.plot(degrees, errors[1], "^--", label="test error")
    ax.set(xlabel="degree", ylabel="mean squared error", xticks=degrees)
    ax.legend(loc="upper center")


@_picture
def shifted_test_set():
    """Draw one fitted line against a test set like its training set, and one that is not."""
    train = _parabola_data(np.linspace(-1, -0.3, 15), 4)
    tests = {"Same distribution": (-1, -0.3), "Shifted test set": (0.3, 1)}
    for ax, (title, span) in zip(_panels(2, sharey=True), tests.items()):
        _draw_fit(ax, title, train, _parabola_data(np.linspace(*span, 40), 5), 1)


# hw3


@_picture
def activations_and_slopes():
    """Draw the three activation functions, each with its derivative."""
    a = np.linspace(-4, 4, 400)
    curves = {
        "relu": _call("activations.relu", a, gives=a.shape),
        "sigmoid": _call("outputs.sigmoid", a, gives=a.shape),
        "tanh": np.tanh(a),
    }
    axes = _panels(3, size=(8, 2.6), sharey=True)
    for ax, (name, values) in zip(axes, curves.items()):
        ax.plot(a, values, label="value")
        ax.plot(a, _call(f"activations.{name}_grad", a, gives=a.shape), "--", label="derivative")
        ax.set(title=name, xlabel="$a$", ylim=(-1.2, 2.2))
    axes[0].legend(loc="upper left")


@_picture
def gradient_check():
    """Draw how far numerical_gradient is from backpropagation, against the step."""
    rng, shapes = _rng(), [(4, 3), (4,), (2, 4), (2,)]
    W, *rest = [rng.normal(size=shape) for shape in shapes]
    problem = rng.normal(size=(5, 3)), rng.normal(size=(5, 2)), "tanh", "linear"
    exact = _call("backprop.network_loss", [W, *rest], *problem, gives=[(), shapes])[1][0]
    network_loss, steps = _function("backprop.network_loss"), np.logspace(-13, 0, 40)

    def f(W):
        return network_loss([W, *rest], *problem)[0]

    estimates = [_call("backprop.numerical_gradient", f, W, step, gives=W.shape) for step in steps]
    ax = _panels(1, size=(6, 3.2))
    ax.loglog(steps, [abs(estimate - exact).max() for estimate in estimates], ".-")
    ax.set(title="Gradient check of $W_1$", xlabel="step", ylabel="largest difference")


def _trained_network(name):
    """Give the parameters from a train_* function, once their shapes are seen to fit."""
    path, (X, Y) = f"training.{name}", _data(TRAINERS[name][1], "train")
    params = _call(path, X, Y, _rng())
    with _explained(path):
        params = params if params is None else list(params)
        widths = [X.shape[1], *map(np.size, (params or [])[1:-1:2]), Y.shape[1]]
    shapes = [shape for d, k in pairwise(widths) for shape in [(k, d), (k,)]]
    return _checked(path, params, shapes)


def _guesses(params, X):
    """Give the class that a ReLU network picks for each row."""
    gives = [[(len(X), len(b)) for b in params[1::2]], [(len(X), -1)] * (len(params) // 2)]
    return _call("backprop.forward", params, X, "relu", gives=gives)[0][-1].argmax(axis=1)


def _missed(guesses, Y):
    return [row for row, guess in enumerate(guesses) if not Y[row, guess]]


def _draw_spirals(title, params):
    u, v, points = _plane(2.3, 300)
    X, Y = _data("spirals", "validation")
    regions, missed = _guesses(params, points), _missed(_guesses(params, X), Y)
    ax = _panels(1, size=(4.4, 4.4))
    pale = ListedColormap(["#d4e7f2", "#f8e2d2", "#d2eee6"])
    ax.pcolormesh(u, v, regions.reshape(u.shape), cmap=pale, vmin=0, vmax=2)
    _scatter(ax, X, Y)
    ax.set(title=f"{title}: {len(missed)} of {len(X)} points wrong", aspect="equal")


@_picture
def linear_on_spirals():
    """Draw the regions of a linear model that was trained on the spirals in advance."""
    _draw_spirals("No hidden layer", LINEAR_ON_SPIRALS)


@_picture
def network_on_spirals():
    """Draw the regions that your train_spirals learns, with the validation points."""
    _draw_spirals("With hidden units", _trained_network("train_spirals"))


@_picture
def misread_digits():
    """Draw the validation digits that the network from train_digits gets wrong."""
    X, Y = _data("digits", "validation")
    guesses = _guesses(_trained_network("train_digits"), X)
    missed = _missed(guesses, Y)
    rows = 1 if len(missed) <= 8 else 2
    axes = _panels(8, rows, size=(8, 0.4 + 1.25 * rows)).ravel()
    for ax in axes:
        ax.axis("off")
    for ax, row in zip(axes, missed):
        ax.imshow(X[row].reshape(8, 8), cmap="gray_r")
        ax.set_title(f"{Y[row].argmax()} read as {guesses[row]}", fontsize=9)
    more = f" (the first {len(axes)} shown)" if len(missed) > len(axes) else ""
    plt.suptitle(f"{len(missed)} of {len(X)} validation digits misread{more}")
