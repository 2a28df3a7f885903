"""The pictures of hw5, drawn from your own functions as last saved.

You need not change this file, and it is not handed in.
"""

import sys
import time

import matplotlib.pyplot as plt
import numpy as np

from plots import (
    _call,
    _CannotDraw,
    _checked,
    _data,
    _explained,
    _function,
    _panels,
    _picture,
    _returned,
    _rng,
)

EDGE = np.array([[-1.0, 0, 1], [-2, 0, 2], [-1, 0, 1]])
FILTERS = {
    "Vertical edges": EDGE,
    "Horizontal edges": EDGE.T,
    "Blur": np.full((3, 3), 1 / 9),
}
INK = {".": 0, "+": 0.5, "#": 1}


def _images(part):
    X, y = _data("shifted_digits", part)
    return X, y.astype(int)


def _show(ax, values, title="", reach=None):
    """Draw an image. With a `reach`, positive values are red and negative ones blue."""
    if reach is None:
        ax.imshow(values, cmap="gray_r", vmin=0, vmax=1)
    else:
        ax.imshow(values, cmap="RdBu_r", vmin=-reach, vmax=reach)
    ax.set(title=title, xticks=[], yticks=[])
    ax.spines[:].set(visible=True, color="#bbbbbb")


def _placed(digit, top, left):
    """Give a (1, 16, 16) image with the 8x8 digit in it."""
    image = np.zeros((1, 16, 16))
    image[0, top : top + 8, left : left + 8] = digit
    return image


def _a_five():
    X, Y = _data("digits", "train")
    return X[Y[:, 5].argmax()].reshape(8, 8)


@_picture
def three_filters():
    """Draw what three filters make of one digit, at two places."""
    X = np.array([_placed(_a_five(), 1, 1), _placed(_a_five(), 7, 6)])
    W = np.array(list(FILTERS.values()))[:, None]
    A = _call("convolution.conv_forward", X, W, np.zeros(3), 1, 1, gives=(2, 3, 16, 16))
    for row, axes in enumerate(_panels(4, 2, size=(7, 3.8))):
        _show(axes[0], X[row, 0], "" if row else "Image")
        for ax, name, channel in zip(axes[1:], FILTERS, A[row]):
            _show(ax, channel, "" if row else name, abs(channel).max() or 1)


@_picture
def speed():
    """Time the two forward passes and the two backward passes on one batch."""
    X, W = _images("train")[0][:16], _rng().normal(size=(8, 1, 5, 5))
    upstream, times = np.ones((16, 8, 12, 12)), {}
    passes = {
        "conv_forward": (np.zeros(8), upstream.shape),
        "conv_backward": (upstream, [X.shape, W.shape, (8,)]),
    }
    for name, (third, gives) in passes.items():
        for path in (f"convolution.{name}", f"fast_convolution.fast_{name}"):
            tries = []
            for _ in range(3):
                start = time.perf_counter()
                _call(path, X, W, third, 1, 0, gives=gives)
                tries.append(1000 * (time.perf_counter() - start))
            times[path.split(".")[1]] = min(tries)
    ax = _panels(1, size=(6, 2.3))
    ax.bar_label(ax.barh(list(times), times.values()), fmt="%.1f", padding=3)
    ax.set(xlabel="milliseconds for 16 images and 8 filters", xlim=(0, 1.15 * max(times.values())))
    ax.invert_yaxis()


@_picture
def pooling_sizes():
    """Draw one digit at two places, pooled with larger and larger windows."""
    X = np.array([_placed(_a_five(), 1, 1), _placed(_a_five(), 7, 6)])
    axes = _panels(4, 2, size=(7, 3.8))
    for column, size in zip(axes.T, (1, 2, 4, 16)):
        M = _call("pooling.max_pool", X, size, size, gives=(2, 1, 16 // size, 16 // size))
        _show(column[0], M[0, 0], f"Size {size}" if size > 1 else "Image")
        _show(column[1], M[1, 0])


@_picture
def shifted_digits():
    """Draw some training images with their labels."""
    for ax, image, label in zip(_panels(6, 2, size=(7, 2.9)).flat, *_images("train")):
        _show(ax, image[0], str(label))


def _read(X_new):
    """Train with read_digits. Give its labels for X_new, and its accuracy on validation rows."""
    path, (X, y) = "cnn.read_digits", _images("validation")
    asked = np.concatenate([X, X_new])
    result = _call(path, *_images("train"), asked, _rng())
    with _explained(path):
        has_scores = np.ndim(result) == 2
    labels = _checked(path, result, (len(asked), 10) if has_scores else (len(asked),))
    labels = labels.argmax(axis=1) if has_scores else labels
    if not np.isin(labels, range(10)).all():
        raise _returned(path, "a label that is not a whole number from 0 to 9")
    return labels[len(X) :].astype(int), np.mean(labels[: len(X)] == y)


@_picture
def losses_and_filters():
    """Run read_digits, and draw the losses and first filters that it got from gradient_descent."""
    descend, losses, trained = _function("optimize.gradient_descent"), [], []

    def noting(*args, **kwargs):
        params, steps = descend(*args, **kwargs)
        trained[:] = params
        losses.extend(steps := list(steps))
        return list(trained), steps

    sys.modules["optimize"].gradient_descent = noting
    _, accuracy = _read(np.zeros((0, 1, 16, 16)))
    if not losses:
        raise _CannotDraw("read_digits took no steps with gradient_descent, so there is no curve.")
    with _explained("optimize.gradient_descent"):
        curve = np.array(losses, dtype=float).reshape(len(losses))
        W = np.nan_to_num(np.array(trained[0], dtype=float))
    left, right = plt.figure(figsize=(8, 3)).subfigures(1, 2)
    ax = left.subplots()
    ax.plot(np.nan_to_num(curve, nan=1e9).clip(1e-9, 1e9), lw=0.6)
    ax.set(xlabel="step", ylabel="loss of the batch", yscale="log")
    left.suptitle(f"Validation accuracy {accuracy:.1%}")
    if W.ndim == 4:
        right.suptitle("Learnt filters")
        for number, ax in enumerate(right.subplots(4, 6).flat):
            if number < len(W):
                _show(ax, W[number, 0], reach=abs(W[number]).max() or 1)
            else:
                ax.axis("off")


def _drawn_digits(drawing):
    """Give the (count, 8, 8) digits that stand side by side in the text."""
    rows = [line.split() for line in drawing.strip().splitlines()]
    words = [word for row in rows for word in row]
    is_grid = len(rows) == 8 and len({len(row) for row in rows}) == 1
    if not is_grid or any(len(word) != 8 or set(word) - set(INK) for word in words):
        raise _CannotDraw(
            "Draw each digit in 8 rows of 8 characters: # for ink, + for a little ink, and . for "
            "none. Put a space between two digits."
        )
    return np.array([[[INK[mark] for mark in word] for word in digit] for digit in zip(*rows)])


@_picture
def read_my_digits(drawing):
    """Put each digit of your drawing at three random places, and have read_digits read them."""
    digits, rng = _drawn_digits(drawing), _rng(1)
    X_new = np.array([_placed(one, *rng.integers(9, size=2)) for _ in range(3) for one in digits])
    labels, _ = _read(X_new)
    axes = _panels(len(digits), 3, size=(1.4 * len(digits), 4.6), squeeze=False)
    for ax, image, label in zip(axes.flat, X_new, labels):
        _show(ax, image[0], f"read as {label}")
