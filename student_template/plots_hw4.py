"""The pictures of hw4, drawn from your own code as last saved.

You need not change this file, and it is not handed in.
"""

import functools
import importlib
import traceback
from pathlib import Path

import numpy as np
from matplotlib.colors import ListedColormap

import plots
from plots import BLUE, GREEN, GREY, ORANGE


def _picture(draw):
    """As in plots.py, but an error may come from any of your methods."""

    @functools.wraps(draw)
    def explained():
        try:
            draw()
        except plots._CannotDraw:
            raise
        except (Exception, SystemExit) as error:
            raise plots._CannotDraw(_explanation(error)) from None

    return plots._picture(explained)


def _explanation(error):
    where, name = "A result of your code has the wrong form", None
    for frame, line in traceback.walk_tb(error.__traceback__):
        file = Path(frame.f_code.co_filename)
        if file.parent == plots.FOLDER and not file.stem.startswith("plots"):
            where, name = f"{file.name}, line {line}", frame.f_code.co_name
            name = f"{getattr(frame.f_code, 'co_qualname', name)} in {file.name}"
    if isinstance(error, NotImplementedError) and name:
        return f"Write {name} first, save, and run this cell again."
    if isinstance(error, SyntaxError) and error.filename:
        where = f"{Path(error.filename).name}, line {error.lineno}"
    return f"{where}: {type(error).__name__}: {error}\nRun: python check.py hw4"


def _yours(module):
    return importlib.import_module(module)


class _PlainDescent:
    def __init__(self, lr):
        self.lr = lr

    def step(self, params, grads):
        return [p - self.lr * g for p, g in zip(params, grads)]


@_picture
def four_optimisers():
    """Draw 40 steps of each optimiser on a loss that is far steeper in one direction."""
    yours, start, steepness = _yours("optimisers"), [np.array([-9.0, 2.0])], np.array([1, 50])
    optimisers = {
        "Plain descent": _PlainDescent(0.037),
        "Momentum": yours.Momentum(start, lr=0.025, beta=0.7),
        "RMSProp": yours.RMSProp(start, lr=0.3),
        "Adam": yours.Adam(start, lr=0.4, beta1=0.7),
    }
    u, v = np.meshgrid(np.linspace(-10, 2, 99), np.linspace(-2.5, 2.5, 99))
    panels = plots._panels(2, 2, size=(8, 4.2), sharex=True, sharey=True)
    for ax, (name, optimiser) in zip(panels.flat, optimisers.items()):
        path = [start[0]]
        for _ in range(40):
            (point,) = optimiser.step([path[-1].copy()], [steepness * path[-1]])
            path.append(np.array(point))
        ax.contour(u, v, np.sqrt(u**2 + 50 * v**2), 9, colors="#dddddd", linewidths=1)
        ax.plot(*np.transpose(path), ".-", lw=1, ms=4)
        ax.plot(0, 0, "+", color=ORANGE, ms=10)
        loss = steepness @ path[-1] ** 2 / 2
        ax.set(title=f"{name}: loss {loss:.2g}", xlim=(-10, 2), ylim=(-2.5, 2.5))


@_picture
def two_schedules():
    """Draw the learning rate of each step."""
    yours, steps = _yours("step_sizes"), range(111)
    ax = plots._panels(1, size=(6, 2.8))
    stairs = [yours.step_decay(t, 0.1, 0.5, 25) for t in steps]
    ax.step(steps, stairs, where="post", label="step_decay(t, 0.1, 0.5, 25)")
    curve = [yours.warmup_cosine(t, 0.1, 10, 100) for t in steps]
    ax.plot(steps, curve, "--", label="warmup_cosine(t, 0.1, 10, 100)")
    ax.set(xlabel="step $t$", ylabel="learning rate", ylim=(-0.003, 0.125))
    ax.legend()


@_picture
def signal_through_layers():
    """Draw the size of the outputs of 20 layers, for weights of three sizes."""
    yours = _yours("deep_layers")
    panels = plots._panels(2, sharey=True)
    for ax, has_norm in zip(panels, (False, True)):
        for scale, style in [(2, "--"), (1, "-"), (0.5, ":")]:
            rng, sizes = plots._rng(), []
            x = rng.normal(size=(100, 50))
            for _ in range(20):
                x = yours.Dense(rng.normal(0, scale / 5, (50, 50)), np.zeros(50)).forward(x, True)
                if has_norm:
                    x = yours.BatchNorm(50).forward(x, True)
                x = np.maximum(x, 0)
                sizes.append(np.std(x))
            ax.semilogy(range(1, 21), sizes, style, label=f"{scale:g} × He")
        title = "With batch norm" if has_norm else "Without batch norm"
        ax.set(title=title, xlabel="layer", xticks=[1, 5, 10, 15, 20])
    panels[0].set(ylabel="standard deviation of the outputs")
    panels[1].legend(title="starting weights")


@_picture
def overfitting():
    """Train on 200 digits, of which some have wrong labels, with and without dropout."""
    layers, training = _yours("deep_layers"), _yours("deep_training")
    X, Y = (each[:200] for each in plots._data("digits", "train"))
    Y[:50] = plots._rng().permutation(Y[:50])
    X_val, Y_val = plots._data("digits", "validation")
    for ax, p in zip(plots._panels(2, sharey=True), (0, 0.7)):
        rng = plots._rng()
        first = layers.Dense(rng.normal(0, 0.18, (100, 64)), np.zeros(100))
        last = layers.Dense(rng.normal(0, 0.14, (10, 100)), np.zeros(10))
        network = layers.Sequential([first, layers.ReLU(), layers.Dropout(p, rng), last])
        optimiser = _yours("optimisers").Adam(network.get_params(), lr=0.01)
        stopper, losses, stop, kept = training.EarlyStopping(patience=20), [], None, 0
        for step in range(200):
            training.train_step(network, optimiser, X, Y)
            logits = [network.forward(rows, False) for rows in (X, X_val)]
            losses.append(list(map(_yours("losses").softmax_cross_entropy, logits, (Y, Y_val))))
            if stop is None:
                if stopper.update(losses[-1][1], network.get_params()):
                    stop = step
                if stopper.best_loss == losses[-1][1]:
                    kept = step
        ax.plot(losses, label=["training", "validation"])
        ax.plot(kept, losses[kept][1], "o", color="black", ms=5, label="kept step")
        if stop is not None:
            ax.axvline(stop, color=GREY, ls=":", label="early stop")
        title = f"Dropout {p:g}: kept loss {stopper.best_loss:.2f}, at step {kept}"
        ax.set(title=title, xlabel="step", ylabel="" if p else "loss", ylim=(0, 2))
    ax.legend()


def _plain_descent_only(lr):
    """Switch off batch norm and the optimisers, until your files are imported again."""

    def step(self, params, grads):
        return _PlainDescent(lr).step(params, grads)

    def backward(self, upstream):
        self.dgamma = self.dbeta = np.zeros(upstream.shape[1])
        return upstream

    for name in ("Momentum", "RMSProp", "Adam", "AdamW"):
        getattr(_yours("optimisers"), name).step = step
    norm = _yours("deep_layers").BatchNorm
    norm.forward, norm.backward = lambda self, x, training: x, backward


@_picture
def galaxy():
    """Draw the training stars."""
    X, y = plots._data("galaxy", "train")
    ax = plots._panels(1, size=(4.4, 4.4))
    for arm, colour in enumerate((BLUE, ORANGE, GREEN)):
        ax.scatter(*X[y == arm].T, s=6, c=colour, marker="o^s"[arm], lw=0)
    ax.set(aspect="equal", xticks=[-2, 0, 2], yticks=[-2, 0, 2])


@_picture
def galaxy_race():
    """Run your classify_galaxy as it is, and then with plain descent at three rates."""
    (X, y), (X_val, y_val) = (plots._data("galaxy", part) for part in ("train", "validation"))
    u, v, grid = plots._plane(2, 240)

    def run():
        arguments = X.copy(), y.astype(int), np.vstack([X_val, grid]), plots._rng()
        result = np.asarray(_yours("deep_training").classify_galaxy(*arguments))
        labels = result.argmax(axis=1) if result.ndim == 2 else result
        return np.mean(labels[: len(y_val)] == y_val), labels[len(y_val) :].reshape(u.shape)

    own, plain = run(), []
    for lr in (0.03, 0.1, 0.3):
        _plain_descent_only(lr)
        plain.append(run())
    results = {"Plain descent": max(plain, key=lambda each: each[0]), "Your training": own}
    for ax, (name, (accuracy, labels)) in zip(plots._panels(2, size=(8, 4.2)), results.items()):
        regions = np.ma.masked_where(np.hypot(u, v) > 2, labels)
        ax.pcolormesh(u, v, regions, cmap=ListedColormap([BLUE, ORANGE, GREEN]), vmin=0, vmax=2)
        ax.set(title=f"{name}: {accuracy:.0%} right", aspect="equal")
        ax.axis("off")
