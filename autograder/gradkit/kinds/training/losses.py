"""Show how the loss moved during a student's training, and say only what those numbers show."""

import numpy as np

from gradkit.core.suite import Array
from gradkit.core.text import table, wrap

_COLUMNS = 6
_FLAT = 0.01  # a change by less than this share counts as none


def describe(function: str, losses: Array) -> str:
    """`losses` are what the course's `function` returned, in order."""
    if len(losses) < 2:
        return wrap("No losses were seen, as they are noted only from the course's loss functions.")
    groups = np.array_split(losses[1:], min(_COLUMNS - 1, len(losses) - 1))
    with np.errstate(all="ignore"):
        means = [float(losses[0]), *(float(np.mean(group)) for group in groups)]
    ends = np.cumsum([1, *map(len, groups)])
    rows = [
        ("up to call", "".join(f"{end:<10}" for end in ends).rstrip()),
        ("mean loss", "".join(f"{mean:<10.3g}" for mean in means).rstrip()),
    ]
    return f"{wrap(f'The losses that `{function}` returned. {_trend(means)}')}\n{table(rows)}"


def _trend(means: list[float]) -> str:
    first, before, last = means[0], means[-2], means[-1]
    if not np.isfinite(means).all():
        return "They become infinite or NaN."
    if abs(last - first) <= _FLAT * abs(first):
        return "They end about where they began."
    if last > first:
        return "They end higher than they began."
    if last < before - _FLAT * abs(before):
        return "They are still falling at the end."
    return "They fall, and then stop falling."
