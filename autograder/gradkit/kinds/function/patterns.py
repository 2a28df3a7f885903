"""For a mistake that nobody listed, say what can be seen. Each claim is tested first."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gradkit.core.compare import (
    Leaf,
    close,
    close_entries,
    first_to_blame,
    label,
    leaves,
    to_array,
)
from gradkit.core.suite import REPEATED, Array, Suite
from gradkit.core.wire import Opaque
from gradkit.grading.exam import Attempt, Sitting
from gradkit.grading.faults import place

Finding = tuple[str, str]  # a short id, and a sentence or two

_FACTORS = {
    -1: "has the opposite sign",
    2: "is twice what it should be",
    0.5: "is half of what it should be",
    math.log(2): "is ln 2 = 0.693 times what it should be, the ratio of nats to bits",
    1 / math.log(2): "is 1/ln 2 = 1.443 times what it should be, the ratio of bits to nats",
}


class Sample(NamedTuple):
    got: Array
    expected: Array
    args: list[Any]


@dataclass
class Evidence:
    suite: Suite
    attempts: list[Attempt]  # of every check
    shown: Attempt  # the failing one that the student sees
    leaf: Leaf  # the part of its result that is wrong
    subject: str  # how to refer to that part
    samples: list[Sample]  # the same part of every comparable result of the same check

    def always(self, claim: Callable[[Array, Array], Any]) -> bool:
        informative = sum(np.count_nonzero(sample.expected) for sample in self.samples) > 1
        return bool(informative) and all(claim(got, expected) for got, expected, _ in self.samples)


def observe(sitting: Sitting, shown: Attempt) -> tuple[str | None, str]:
    suite = sitting.suite
    wrong = [leaf for leaf in _leaves(shown) if not leaf.agrees(shown.case.slack)]
    leaf = first_to_blame(wrong, suite.returns)
    name, layer = label(suite.returns, leaf.path)
    samples = [
        Sample(*pair, attempt.case.args)
        for attempt in sitting.attempts
        if attempt.check == shown.check
        for each in _leaves(attempt)
        if _stem(label(suite.returns, each.path)[0]) == _stem(name) and (pair := each.numbers())
    ]
    subject = f"`{name}`" if leaf.path else "The result"
    attempts = [attempt for attempt in sitting.attempts if attempt.check != REPEATED]
    evidence = Evidence(suite, attempts, shown, leaf, subject, samples)
    with np.errstate(all="ignore"):
        what = next((found for rule in _WHAT if (found := rule(evidence))), None)
        when = next((found for rule in _WHEN if (found := rule(evidence))), None)
    where = f"Look at layer {layer}: no layer nearer the output is wrong."
    findings = [each for each in (what, when, layer and ("first-wrong-layer", where)) if each]
    hint = next(part.hint for part in suite.parts if part.check == shown.check)
    ordinary = suite.parts[0].check
    if shown.check != ordinary and not when:
        right = f'It passes "{ordinary}", so the trouble is particular to "{shown.check}".'
        findings.append(("fails-on-" + re.sub(r"\W+", "-", shown.check), right))
    if what and what[0] not in ("not-finite", "wrong-shape", "imprecise"):
        hint = ""  # The check's own hint guesses at a cause, and this is evidence of another.
    sentences = [text for _, text in findings] if what else [_difference(evidence)]
    sentences += [text for _, text in findings if not what]
    return findings[0][0] if findings else None, " ".join([*sentences, hint]).strip()


def _leaves(attempt: Attempt) -> Iterator[Leaf]:
    return leaves(attempt.reply.value, attempt.case.expected)


def _stem(name: str) -> str:
    return re.sub(r"\d+", "", name)


def _difference(e: Evidence) -> str:
    pair = e.leaf.numbers()
    if not pair or pair[0].size == 1:
        return f"{e.subject} has the wrong value."
    wrong = np.count_nonzero(~close_entries(*pair))
    return f"{e.subject} has the right shape, but {wrong} of its {pair[0].size} entries differ."


# What is wrong with the value.


def _form(e: Evidence) -> Finding | None:
    got, expected = e.leaf.got, e.leaf.expected
    if got is None:
        return "returns-none", f"{e.subject} is None. Does every path end in a `return`?"
    if isinstance(got, Opaque):
        return "wrong-type", f"{e.subject} is a {got.kind}, which is not what the docstring asks."
    if isinstance(expected, list):
        found = f"a list of {len(got)}" if isinstance(got, list) else "a single value"
        form = label(e.suite.returns, e.leaf.path)[0]
        return "wrong-length", f"`{form}` should have {len(expected)} items, but is {found}."
    if isinstance(expected, str) or e.leaf.numbers():
        return None
    if (array := to_array(got)) is None:
        return "wrong-type", f"{e.subject} is not a number or a rectangular array of numbers."
    if not isinstance(expected, np.ndarray):
        return "wrong-shape", f"{e.subject} should be one number, but has shape {array.shape}."
    shapes = f"has shape {array.shape}, but should have {expected.shape}"
    if array.T.shape == expected.shape and close(array.T, expected):
        return "transposed", f"{e.subject} is transposed: it {shapes}."
    if array.size == expected.size and close(array.ravel(), expected.ravel()):
        return "wrong-shape", f"{e.subject} holds the right numbers. It {shapes}."
    return "wrong-shape", f"{e.subject} {shapes}."


def _not_finite(e: Evidence) -> Finding | None:
    pair = e.leaf.numbers()
    if not pair or np.isfinite(pair[0]).all():
        return None
    first = tuple(np.argwhere(~np.isfinite(pair[0]))[0].tolist())
    what = "NaN" if np.isnan(pair[0][first]) else "infinite"
    text = f"{e.subject} is {what}" + (f", first at {list(first)}." if first else ".")
    for frame in e.shown.reply.first_nan:
        text += f" The first overflow, log(0) or 0/0 is in {place(frame)}."
    return "not-finite", text


def _constant(e: Evidence) -> Finding | None:
    values = np.unique(np.concatenate([[], *(sample.got.ravel() for sample in e.samples)]))
    if len(values) == 1 and len(e.samples) > 1:
        return "constant", f"{e.subject} is {values[0]:g} throughout, for each input of this check."
    return None


def _rounded(e: Evidence) -> Finding | None:
    for digits in range(6):
        if e.always(lambda got, want: close(got, np.round(want, digits))):  # noqa: B023
            return "rounded", f"{e.subject} is rounded to {digits} decimal places."
    if e.always(lambda got, want: close(got, np.trunc(want))):
        return "rounded", f"{e.subject} has lost its fractions, as in an array of integers."
    if e.always(lambda got, want: close(got, want, 1e-3 * (1 + abs(want).max()))):
        return "imprecise", f"{e.subject} is close, but not within 1e-6: something approximates."
    return None


def _multiple(e: Evidence) -> Finding | None:
    samples = [sample for sample in e.samples if sample.expected.any()]
    ratios = np.array([np.vdot(g, want) / np.vdot(want, want) for g, want, _ in samples])
    proportional = all(close(s.got, ratio * s.expected) for s, ratio in zip(samples, ratios))
    if not proportional or len(samples) < 2 or not ratios.all():
        return None
    if np.allclose(ratios, ratios[0], 1e-4, 0):
        named = [text for factor, text in _FACTORS.items() if np.allclose(ratios, factor, 1e-4, 0)]
        text = named[0] if named else f"is {ratios[0]:.4g} times what it should be"
        return "constant-multiple", f"{e.subject} {text}."
    for count, values in _counts(e.suite.parameters, [sample.args for sample in samples]):
        for verb, scale in (("large", ratios / values), ("small", ratios * values)):
            if np.allclose(scale, 1, 1e-4, 0):
                return "constant-multiple", f"{e.subject} is too {verb} by a factor of {count}."
    if sum(sample.got.size > 1 for sample in samples) > 1:
        return "wrong-scale", f"{e.subject} is right but for a factor, which varies with the input."
    return None


def _counts(parameters: list[str], calls: list[list[Any]]) -> Iterator[tuple[str, Array]]:
    for name, values in zip(parameters, zip(*calls)):
        if all(isinstance(value, np.ndarray) for value in values):
            if all(value.ndim == 2 for value in values):
                yield f"the number of rows in `{name}`", np.array([len(v) for v in values])
                yield f"the number of columns in `{name}`", np.array([len(v.T) for v in values])
            yield f"the number of entries in `{name}`", np.array([v.size for v in values])
        elif all(isinstance(value, int | float) for value in values):
            yield f"`{name}`", np.array(values)


def _offset(e: Evidence) -> Finding | None:
    if not e.samples:
        return None
    gap = float(np.mean(e.samples[0].got - e.samples[0].expected))
    if e.always(lambda got, want: close(got, want + gap)):
        return "constant-offset", f"{e.subject} is off by the same amount, {gap:+.4g}, everywhere."
    return None


def _rearranged(e: Evidence) -> Finding | None:
    if e.always(lambda got, want: close(abs(got), abs(want))):
        return "wrong-signs", f"{e.subject} has the right sizes, but some signs are wrong."
    if e.always(lambda got, want: close(np.sort(got, None), np.sort(want, None))):
        return "wrong-order", f"{e.subject} holds the right numbers, in the wrong places."
    for row, which in ((0, "first"), (-1, "last")):
        if e.always(lambda got, want: got.ndim and close(got[row], want[row])) and any(  # noqa: B023
            len(got) > 2 and close_entries(got, want).reshape(len(got), -1).all(1).sum() == 1
            for got, want, _ in e.samples
        ):
            return "one-row-only", f"{e.subject} is right in its {which} row, but not in the rest."
    return None


def _some_entries(e: Evidence) -> Finding | None:
    """For a function that works entry by entry."""
    if not all(getattr(args[0], "shape", ()) == got.shape != () for got, _, args in e.samples):
        return None
    inputs = np.concatenate([[], *(np.ravel(sample.args[0]) for sample in e.samples)])
    right = np.concatenate([[], *(close_entries(*sample[:2]).ravel() for sample in e.samples)])
    for where, word in (
        (inputs == 0, "exactly 0"),
        (inputs < 0, "negative"),
        (inputs > 0, "positive"),
    ):
        if right.any() and np.array_equal(right == 0, where):
            name = e.suite.parameters[0]
            return "some-entries", f"{e.subject} is wrong just where `{name}` is {word}."
    return None


# On which inputs it goes wrong.


def _one_row(e: Evidence) -> Finding | None:
    def rows(attempt: Attempt) -> int:
        arrays = [arg for arg in attempt.case.args if isinstance(arg, np.ndarray)]
        return len(arrays[0]) if arrays and arrays[0].ndim == 2 else 0

    single = [attempt.right for attempt in e.attempts if rows(attempt) == 1]
    several = [a.right for a in e.attempts if rows(a) > 1 and a.check == e.shown.check]
    ordinary = e.shown.check == e.suite.parts[0].check
    if ordinary and len(single) > 1 and all(single) and several and not any(several):
        return "one-row-only", "It is right for a single example, and wrong for several at once."
    return None


def _one_option(e: Evidence) -> Finding | None:
    for position, name in enumerate(e.suite.parameters):
        if isinstance(e.shown.case.args[position], str):
            every = {attempt.case.args[position] for attempt in e.attempts}
            failing = {attempt.case.args[position] for attempt in e.attempts if not attempt.right}
            if failing < every:
                options = " or ".join(f'"{option}"' for option in sorted(failing))
                return "one-option-only", f"It is wrong only when `{name}` is {options}."
    return None


def _large_values(e: Evidence) -> Finding | None:
    least = min(_magnitude(attempt.case.args) for attempt in e.attempts if not attempt.right)
    if least >= 15 and e.shown.check != e.suite.parts[0].check:
        return "large-values", f"It is right until the inputs grow to about {least:.3g}."
    return None


def _magnitude(value: Any) -> float:
    if isinstance(value, list):
        return max(map(_magnitude, value), default=0)
    return float(abs(value).max(initial=0)) if isinstance(value, np.ndarray) else 0


_WHAT = (_form, _not_finite, _constant, _rounded, _multiple, _offset, _some_entries, _rearranged)
_WHEN = (_one_option, _large_values, _one_row)
