"""The pictures of hw6, drawn from your own functions as last saved.

You need not change this file, and it is not handed in.
"""

import importlib
import re
from contextlib import contextmanager

import matplotlib.pyplot as plt
import numpy as np

import plots
from plots import BLUE, GREY, ORANGE, _CannotDraw, _checked, _panels, _picture, _rng

NAMES = "abcd"
GAME = "a=3 c=1 b=8 a=5 d=2 c=9 d=0 b=4 c? a? b? d?"


@contextmanager
def _running(module, name):
    """Turn an error in your code into a short message. A method is named as Class.method."""
    try:
        with plots._explained(f"{module}.{name.rpartition('.')[2]}"):
            yield
    except _CannotDraw as reason:
        frame = _innermost(reason.__context__)
        if isinstance(reason.__context__, NotImplementedError) and frame:
            module, name = frame.f_globals["__name__"], frame.f_code.co_name
            name = f"Tensor.{name}" if "self" in frame.f_locals else name
            message = f"Write {name} in {module}.py first, save, and run this cell again."
        else:
            message = f"{str(reason).rpartition('Run:')[0]}Run: python check.py hw6"
        raise _CannotDraw(message) from None


def _innermost(error):
    trace = getattr(error, "__traceback__", None)
    while trace and trace.tb_next:
        trace = trace.tb_next
    return trace and trace.tb_frame


def _record(owner, name, results):
    """From now on, note the data of each Tensor that one of your functions returns."""
    function = getattr(owner, name)

    def recorded(*args, **kwargs):
        result = function(*args, **kwargs)
        results.append(result.data)
        return result

    setattr(owner, name, recorded)


@_picture
def gradients_in_a_graph():
    """Draw the handout's small graph, with the gradients that your backward finds."""
    with _running("tensor", "Tensor.backward"):
        tensor = importlib.import_module("tensor")
        a, b = tensor.Tensor(2.0), tensor.Tensor(3.0)
        c = tensor.times(a, b)
        d = tensor.plus(c, a)
        loss = tensor.times(c, d)
        loss.backward()
        labels = {
            each: f"{formula} = {each.data:g}\ngrad {float(np.sum(each.grad)):g}"
            for each, formula in zip(
                (a, b, c, d, loss), ("$a$", "$b$", "$c = ab$", "$d = c + a$", "$L = cd$")
            )
        }
    places = {a: (0, 1), b: (0, 0), c: (1, 0), d: (2, 1), loss: (3, 0)}
    ax = _panels(1, size=(6.4, 2.3))
    box = {"boxstyle": "round,pad=0.5", "fc": "#f0f5fa", "ec": BLUE}
    boxes = {
        each: ax.text(*place, labels[each], ha="center", va="center", fontsize=11, bbox=box)
        for each, place in places.items()
    }
    for each, place in places.items():
        for parent in each.parents:
            ends = {
                "patchA": boxes[parent].get_bbox_patch(),
                "patchB": boxes[each].get_bbox_patch(),
            }
            arrow = {"arrowstyle": "->", "color": GREY, "lw": 1.3, **ends}
            ax.annotate("", place, places[parent], arrowprops=arrow, zorder=4)
    ax.set(xlim=(-0.35, 3.5), ylim=(-0.35, 1.35))
    ax.axis("off")


@_picture
def slope_of_a_formula():
    """Draw a function, the slopes that your Tensor finds, and slopes measured by small steps."""

    def f(x):
        return (x * x * x - x * 2) / (x**4 + 1)

    x = np.linspace(-3, 3, 241)
    with _running("tensor", "Tensor.backward"):
        leaf = importlib.import_module("tensor").Tensor(x)
        out = f(leaf)
        out.backward()
        values, slopes = (np.reshape(each, x.shape).astype(float) for each in (out.data, leaf.grad))
    ax = _panels(1, size=(6.4, 3))
    ax.plot(x, values, label="$f(x)$")
    ax.plot(x, slopes, label="your x.grad")
    measured = (f(x + 1e-5) - f(x - 1e-5)) / 2e-5
    ax.plot(x[::6], measured[::6], ".", color="black", label="central differences")
    ax.set(title="$f(x) = (x^3 - 2x) \\,/\\, (x^4 + 1)$", xlabel="$x$")
    ax.legend(loc="lower right")


@_picture
def sharpness_of_attention():
    """Draw your attention weights for the same keys, with ever larger values in the queries."""
    Q, K = _rng(3).normal(size=(2, 1, 8, 16))
    panels = _panels(3, size=(7, 2.6), sharey=True)
    for ax, factor in zip(panels, (0, 1, 10)):
        with _running("attention", "attention_weights"):
            attention = importlib.import_module("attention")
            A = attention.attention_weights(attention.Tensor(factor * Q), attention.Tensor(K)).data
        A = _checked("attention.attention_weights", A, (1, 8, 8))
        image = ax.imshow(A[0], cmap="Blues", vmin=0, vmax=1)
        ax.set(title=f"queries times {factor}", xlabel="position looked at", xticks=range(8))
    panels[0].set(ylabel="position that looks", yticks=range(8))
    plt.colorbar(image, ax=panels, shrink=0.8, label="weight")


def _tokens(words):
    pattern = rf"([{NAMES}]=\d ){{8}}([{NAMES}]\? ){{4}}"
    if not re.fullmatch(pattern, " ".join(words) + " "):
        raise _CannotDraw(f"A game has eight facts and then four questions, such as:\n{GAME}")
    names = [NAMES.index(word[0]) for word in words]
    return [10 * name + int(word[2]) for name, word in zip(names, words[:8])] + [
        40 + name for name in names[8:]
    ]


@_picture
def memory_game(game=GAME):
    """Train your model, and draw its loss and where it looks while it plays one game."""
    words, losses, weights = game.split(), [], []
    X, y = (each.astype(int) for each in plots._data("recall", "train"))
    X_new, y_new = (each.astype(int) for each in plots._data("recall", "validation"))
    X_new = np.vstack([X_new, _tokens(words)])
    with _running("attention", "train_recall"):
        attention = importlib.import_module("attention")
        _record(importlib.import_module("tensor").Tensor, "cross_entropy", losses)
        _record(attention, "attention_weights", weights)
        labels = attention.train_recall(X, y, X_new, _rng())
        labels = np.argmax(labels, axis=-1) if np.ndim(labels) == 3 else labels
    labels = _checked("attention.train_recall", labels, X_new.shape).astype(int)
    if not (losses and weights):
        raise _CannotDraw(
            "This picture needs a model that uses cross_entropy and attention_weights."
        )

    left, right = _panels(2, size=(8, 3.8), width_ratios=(2, 3))
    right_answers = np.mean(labels[:-1, 8:] == y_new[:, 8:])
    left.plot(losses)
    left.set(title=f"{right_answers:.0%} of new questions right", xlabel="step", ylabel="loss")
    image = right.imshow(weights[-1].reshape(-1, 12, 12)[-1], cmap="Blues", vmin=0, vmax=1)
    answers = [f"{word} → {label}" for word, label in zip(words[8:], labels[-1, 8:])]
    right.set_xticks(range(12), words, rotation=90)
    right.set_yticks(range(12), words[:8] + answers)
    for label in right.get_yticklabels()[8:]:
        label.set(color=ORANGE, weight="bold")
    right.set(title="Where each token looks", xlabel="token looked at")
    plt.colorbar(image, ax=right, shrink=0.8, label="weight")
