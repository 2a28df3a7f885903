"""Generate assignments/data/recall.npz, the memory game. Run `python assignments/hw6/make_data.py`.

A game gives each of four names a digit twice, in any order, and then asks for each name. The fact
"name = digit" is the token 10 * name + digit, and its label is that digit. The question "name?" is
the token 40 + name, and its label is the name's latest digit.
"""

from pathlib import Path

import numpy as np

NAMES, DIGITS = 4, 10
GAMES = {"train": 2000, "validation": 300, "held_out": 300}


def game(rng):
    told, asked = rng.permutation(np.repeat(np.arange(NAMES), 2)), rng.permutation(NAMES)
    digits = rng.integers(DIGITS, size=len(told))
    latest = dict(zip(told, digits))
    tokens = [*(DIGITS * told + digits), *(DIGITS * NAMES + asked)]
    return tokens, [*digits, *(latest[name] for name in asked)]


def arrays():
    rng, made = np.random.default_rng(6), {}
    for part, count in GAMES.items():
        made[f"X_{part}"], made[f"Y_{part}"] = map(
            np.array, zip(*(game(rng) for _ in range(count)))
        )
    return made


if __name__ == "__main__":
    np.savez_compressed(Path(__file__).resolve().parents[1] / "data" / "recall.npz", **arrays())
