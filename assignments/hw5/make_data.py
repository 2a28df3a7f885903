"""Write data/shifted_digits.npz: each digit of digits.npz, at a random place in a larger image.

The split is that of digits.npz, so that neither file shows a digit that the other holds out.
A new seed needs new bars.
"""

from pathlib import Path

import numpy as np

DATA = Path(__file__).resolve().parent.parent / "data"
SIDE, SEED = 16, 0


def shifted_digits():
    rng = np.random.RandomState(SEED)  # It draws the same numbers in every version of NumPy.
    arrays = {}
    with np.load(DATA / "digits.npz") as source:
        for part in ("train", "validation", "held_out"):
            digits = source[f"X_{part}"].reshape(-1, 8, 8)
            images = np.zeros((len(digits), 1, SIDE, SIDE), dtype=np.float32)
            corners = rng.randint(SIDE - 7, size=(len(digits), 2))
            for image, digit, (top, left) in zip(images, digits, corners):
                image[0, top : top + 8, left : left + 8] = digit
            arrays |= {f"X_{part}": images, f"Y_{part}": source[f"Y_{part}"].argmax(axis=1)}
    return arrays


if __name__ == "__main__":
    np.savez_compressed(DATA / "shifted_digits.npz", **shifted_digits())
