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
        trend = _trend(means[0], groups[-2] if groups[1:] else losses[:1], groups[-1])
    ends = np.cumsum([1, *map(len, groups)])
    rows = [
        ("up to call", "".join(f"{end:<10}" for end in ends).rstrip()),
        ("mean loss", "".join(f"{mean:<10.3g}" for mean in means).rstrip()),
    ]
    heading = wrap(f"The losses that `{function}` returned. {trend}".rstrip())
    return f"{heading}\n{table(rows)}"


def _trend(first: float, before: Array, last: Array) -> str:
    """Batches differ, so a change counts only if it is well beyond their spread."""
    if not np.isfinite([first, before.mean(), last.mean()]).all():
        return "They become infinite or NaN."
    end, spread = last.mean(), np.diff(last).std() if len(last) > 2 else np.inf
    if end - first > _FLAT * abs(first) + 3 * spread:
        return "They end higher than they began."
    if before.mean() - end > _FLAT * abs(end) + 3 * spread / np.sqrt(len(last)):
        return "They are still falling: the last mean is below the one before."
    return (
        "They end lower than they began." if first - end > 4 * spread + _FLAT * abs(first) else ""
    )
