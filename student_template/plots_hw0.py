"""The pictures of hw0, drawn from your own functions as last saved.

You need not change this file, and it is not handed in.
"""

import numpy as np
from PIL import Image, ImageOps

from plots import BLUE, FOLDER, ORANGE, _call, _CannotDraw, _panels, _picture, _returned, _rng

LONGEST_SIDE = 200  # of a photo, in pixels


def _show(ax, image, title, **options):
    ax.imshow(image, interpolation="nearest", **options)
    ax.set_title(title)
    ax.axis("off")


def _sunset():
    """Paint a (120, 180, 3) picture of hills under an evening sky."""
    y, x = np.mgrid[0:1:120j, 0:1.5:180j]
    sky = [(0.16, 0.14, 0.45), (0.75, 0.25, 0.45), (1.0, 0.62, 0.2)]
    image = np.dstack([np.interp(y, (0, 0.35, 0.65), levels) for levels in zip(*sky)])
    image[np.hypot(x - 0.95, y - 0.42) < 0.19] = 1.0, 0.93, 0.55
    image[y > 0.62 + 0.09 * np.sin(5 * x + 2.6)] = 0.3, 0.2, 0.45
    image[y > 0.8 + 0.07 * np.sin(4 * x)] = 0.05, 0.3, 0.33
    return image * (0.93 + 0.07 * np.sin(9 * x + 14 * y))[:, :, None]


def _photo(name):
    try:
        with Image.open(FOLDER / name) as file:
            photo = ImageOps.exif_transpose(file).convert("RGB")
    except OSError:
        raise _CannotDraw(f"Cannot open {name}. Put a JPEG or PNG file in {FOLDER}.") from None
    photo.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return np.asarray(photo) / 255


@_picture
def ripples():
    """Draw the distances from a point, and the waves from one stone and from two."""
    first, second = (
        _call("numpy_basics.distance_map", 60, 90, row, column, gives=(60, 90))
        for row, column in [(20, 30), (35, 60)]
    )
    left, middle, right = _panels(3, size=(8, 2.1))
    _show(left, first, "Distance from (20, 30)", cmap="gray")
    _show(middle, np.cos(first / 1.5), "Its cosine", cmap="Blues")
    _show(right, np.cos(first / 1.5) + np.cos(second / 1.5), "Two waves added", cmap="Blues")


@_picture
def area_of_a_circle():
    """Draw eight strips under a half circle, and the error in pi as their number grows."""

    def half_circle(x):
        return np.sqrt(np.maximum(1 - np.square(x), 0))

    def estimate(n):
        return 2 * _call("numpy_basics.area_under", half_circle, -1, 1, n, gives=())

    left, right = _panels(2)
    x, middles = np.linspace(-1, 1, 201), np.linspace(-0.875, 0.875, 8)
    left.bar(middles, half_circle(middles), 0.25, color="#cfe3f0", edgecolor=BLUE)
    left.plot(x, half_circle(x), color=ORANGE)
    left.set(title=f"Twice your area, with 8 strips: {estimate(8):.4f}", aspect="equal")
    counts = 4 ** np.arange(9)
    estimates = np.array([estimate(int(n)) for n in counts])
    right.loglog(counts, abs(estimates - np.pi), "o-")
    right.set(title=f"With {counts[-1]} strips: {estimates[-1]:.7f}")
    right.set(xlabel="strips", ylabel=r"distance from $\pi$")


@_picture
def stained_glass(photo=None, pieces=500, seed=0):
    """Draw a picture as a mosaic. `photo` is the name of an image file in this folder."""
    image = _photo(photo) if photo else _sunset()
    height, width, _ = image.shape
    chooser = "numpy_basics.random_pixels"
    centres = _call(chooser, pieces, height, width, _rng(seed), gives=(pieces, 2)).astype(int)
    if (centres < 0).any() or (centres >= (height, width)).any():
        raise _returned(chooser, "a pixel outside the image")
    few = centres[: max(pieces // 10, 1)]
    left, middle, right = _panels(3, size=(9, 0.4 + min(3 * height / width, 5)))
    _show(left, image, "The picture")
    for ax, chosen in ((middle, few), (right, centres)):
        glass = _call("numpy_basics.mosaic", image, chosen, gives=image.shape).clip(0, 1)
        _show(ax, glass, f"{len(chosen)} pieces")
        _draw_joints(ax, glass)


def _draw_joints(ax, glass):
    """Darken the pixels at which one piece meets the next."""
    joints = np.zeros((*glass.shape[:2], 4))
    joints[1:, :, 3][(glass[1:] != glass[:-1]).any(axis=2)] = 0.35
    joints[:, 1:, 3][(glass[:, 1:] != glass[:, :-1]).any(axis=2)] = 0.35
    ax.imshow(joints, interpolation="nearest")
