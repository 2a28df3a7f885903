"""Write assignments/data/galaxy.npz: three arms that each wind three times round the centre."""

from pathlib import Path

import numpy as np

TURNS = 3
ROWS = {"train": 3072, "validation": 1500, "held_out": 1500}


def arms(n, rng):
    labels = rng.permutation(n) % 3
    along = rng.uniform(0, 1, n) ** 0.75  # The outer turns are longer, and get more points.
    radius = 0.2 + 1.75 * along + rng.normal(0, 0.026, n)
    angle = 2 * np.pi * (TURNS * along + labels / 3)
    return np.round(radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)]), 4), labels


if __name__ == "__main__":
    rng, arrays = np.random.RandomState(0), {}  # It draws the same numbers in every NumPy.
    for part, n in ROWS.items():
        arrays[f"X_{part}"], arrays[f"Y_{part}"] = arms(n, rng)
    np.savez_compressed(Path(__file__).resolve().parent.parent / "data" / "galaxy.npz", **arrays)
