"""Lay a failure out as text: the input, what came back, what was expected, how to repeat it."""

import textwrap
from typing import Any

import numpy as np

from gradkit.core.compare import first_to_blame, label, leaves, to_array
from gradkit.core.reply import printable
from gradkit.core.suite import REPEATED, UNCHANGED, Drill, Suite
from gradkit.core.wire import Opaque, Rng
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading import differencing, faults
from gradkit.grading.exam import Attempt, Sitting, size

WIDTH = 76
_MAX_PASTED = 480  # characters in a line to paste
_MAX_SHOWN = 2500  # characters of one value
_MAX_PRINTED_LINES = 40
_THIN_MARGIN = 0.01


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text for text in texts if text)


def wrap(text: str) -> str:
    return textwrap.fill(text, WIDTH, break_on_hyphens=False)


def evidence(sitting: Sitting, program: CompiledSubmission) -> str:
    """The details of the sitting's first failure."""
    check, failure = next(iter(sitting.failures.items()))
    suite, attempt = sitting.suite, failure.attempt
    reply = attempt.reply
    trace = _indent(faults.trace(reply.fault.frames, program)) if reply.fault else ""
    if not sitting.attempts:  # The inputs were hidden, and so is all that may have been told them.
        return trace
    printed = printout(reply.printed)
    unrun = reply.fault and reply.fault.kind in ("syntax", "missing")
    if suite.drill or unrun or failure.symptom == differencing.SYMPTOM:
        return paragraphs(trace, printed)
    rows = [(name, show(arg)) for name, arg in zip(suite.parameters, attempt.case.args)]
    if check != UNCHANGED:
        rows += _outcome(suite, attempt, judged=bool(failure.symptom))
    errors = _errors(suite, attempt) if check != UNCHANGED and not reply.fault else ""
    return paragraphs(trace, _table(rows), errors, printed, _reproduction(suite, attempt))


def printout(printed: str) -> str:
    lines = printed.rstrip().splitlines()
    shown = lines[:_MAX_PRINTED_LINES] + ["..."] * (len(lines) > _MAX_PRINTED_LINES)
    return "Your code printed:\n" + _indent(shown) if lines else ""


def margin(drill: Drill, score: float, rows: str) -> str:
    lower, full = drill.bars
    text = (
        f"{drill.metric} on the {rows} rows: {score:.3f}. The bar is {full:.3f}, so the margin "
        f"is {score - full:+.3f}."
    )
    if score < full:
        text += f" Reaching {lower:.3f} earns part of the points."
    elif score - full < _THIN_MARGIN and rows == "validation":
        text += " That is thin: other rows decide the grade, so try for a little more."
    return wrap(text)


def show(value: Any, depth: int = 0) -> str:
    if isinstance(value, np.ndarray):
        if value.ndim > 3:
            return f"<an array of shape {value.shape}>"
        options: dict[str, Any] = {"threshold": 60, "edgeitems": 2, "max_line_width": WIDTH - 16}
        return np.array2string(value, separator=", ", formatter={"float_kind": show}, **options)
    if isinstance(value, list):
        if depth > 2:
            return "[...]"
        items = [show(item, depth + 1) for item in value[:8]] + ["..."] * (len(value) > 8)
        flat = ", ".join(items)
        stacked = ",\n".join(items).replace("\n", "\n ")
        fits = len(flat) < WIDTH - 18 and "\n" not in flat
        return f"[{flat if fits else stacked[:_MAX_SHOWN]}{' ...' * (len(stacked) > _MAX_SHOWN)}]"
    if isinstance(value, Opaque):
        return f"<a {printable(value.kind)}>"
    if isinstance(value, float):
        return f"{value:.8g}"
    if callable(value):
        return f"the function {value.__name__} in {value.__module__.replace('.', '/')}.py"
    return _source(value)[:100]


def _outcome(suite: Suite, attempt: Attempt, judged: bool) -> list[tuple[str, str]]:
    got, expected = attempt.reply.value, attempt.case.expected
    if attempt.reply.fault or judged:
        rows = [] if attempt.reply.fault else [("returned", show(got))]
        return rows + ([] if expected is None else [("expected", show(expected))])
    if attempt.check == REPEATED:
        return [("first call", show(expected)), ("later call", show(got))]
    wrong = [leaf for leaf in leaves(got, expected) if not leaf.agrees(attempt.case.slack)]
    if wrong and wrong[0].path and size(expected) > 12:
        leaf = first_to_blame(wrong, suite.returns)
        name = label(suite.returns, leaf.path)[0]
        return [(f"your {name}", show(leaf.got)), (f"right {name}", show(leaf.expected))]
    return [("returned", show(got)), ("expected", show(expected))]


def _errors(suite: Suite, attempt: Attempt) -> str:
    """For a result with several named parts, how far off each is."""
    parts = list(leaves(attempt.reply.value, attempt.case.expected))
    if not suite.returns or len(parts) < 2:
        return ""
    rows, last_wrong = [], 0
    for leaf in parts:
        if pair := leaf.numbers():
            with np.errstate(all="ignore"):
                error = f"{abs(pair[0] - pair[1]).max():.1e}"
        elif isinstance(leaf.expected, list):
            error = "another length"
        else:
            error = "not numbers" if (got := to_array(leaf.got)) is None else f"shape {got.shape}"
        (name, layer), right = label(suite.returns, leaf.path), leaf.agrees(attempt.case.slack)
        rows.append((name, f"{error}  {'ok' if right else 'wrong'}"))
        last_wrong = last_wrong if right else layer
    first = f"\nCounting from the output, layer {last_wrong} is the first to disagree."
    return "Largest error in each part:\n" + _table(rows) + first * bool(last_wrong)


def _reproduction(suite: Suite, attempt: Attempt) -> str:
    args = attempt.case.args
    steps = ["import numpy as np", f"from {suite.module} import {suite.name}"]
    steps += [f"from {arg.__module__} import {arg.__name__}" for arg in args if callable(arg)]
    sources = [_source(arg) for arg in args]
    changed = [at for at in range(len(args)) if at in attempt.reply.changed]
    for at in changed:
        steps.append(f"{suite.parameters[at]} = {sources[at]}")
        sources[at] = suite.parameters[at]
    steps.append(f"print({suite.name}({', '.join(sources)}))")
    steps += [f"print({suite.parameters[at]})" for at in changed]
    command = f'python -c "{"; ".join(steps)}"'
    if len(command) > _MAX_PASTED or attempt.check == REPEATED or attempt.reply.overwrote:
        command = f"python check.py --debug {suite.name}"
    return f"To reproduce it:\n  {command}"


def _source(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return f"np.array({value.tolist()})"
    if isinstance(value, list):
        return f"[{', '.join(map(_source, value))}]"
    if isinstance(value, Rng):
        return f"np.random.default_rng({value.seed})"
    return str(value.__name__) if callable(value) else ascii(value)


def _table(rows: list[tuple[str, str]]) -> str:
    width = max((len(name) for name, _ in rows), default=0) + 2
    return _indent([n.ljust(width) + text.replace("\n", "\n" + " " * width) for n, text in rows])


def _indent(lines: list[str]) -> str:
    return textwrap.indent("\n".join(lines), "  ")
