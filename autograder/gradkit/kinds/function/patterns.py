"""For a mistake that nobody listed, say what can be seen. Each claim is tested first."""

import math
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gradkit.core.cases import CaseResult
from gradkit.core.compare import (
    Leaf,
    close,
    close_entries,
    first_to_blame,
    label,
    leaves,
    to_array,
)
from gradkit.core.suite import REPEATED, Array, Diagnosis
from gradkit.core.tables import Table
from gradkit.core.values import iter_leaves
from gradkit.core.wire import Opaque
from gradkit.kinds.suite import SuiteRun

Finding = tuple[str, str]  # a short id, and a sentence or two

_SHORT_TEXT = 40  # characters, in which a reader finds a difference at a glance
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
    parameters: list[str]  # the names of the arguments that every case has in the same place
    returns: Any
    first_check: str
    results: list[CaseResult]  # of every check
    shown: CaseResult  # the failing one that the student sees
    leaf: Leaf  # the part of its result that is wrong
    subject: str  # how to refer to that part
    samples: list[Sample]  # the same part of every comparable result of the same check

    @property
    def is_complete(self) -> bool:
        """Whether every input of the check gave a sample."""
        sampled = {id(sample.args) for sample in self.samples}
        return all(id(r.case.args) in sampled for r in self.results if r.check == self.shown.check)

    @property
    def shown_is_nonzero(self) -> bool:
        pair = self.leaf.numbers()
        return bool(pair and pair[0].any())

    def always(self, claim: Callable[[Array, Array], Any]) -> bool:
        informative = sum(np.count_nonzero(sample.expected) for sample in self.samples) > 1
        holds = (claim(got, expected) for got, expected, _ in self.samples)
        return bool(informative) and self.is_complete and all(holds)


def observe(run: SuiteRun, returns: Any, parameters: list[str]) -> Diagnosis:
    """Nothing is said of arguments beyond `parameters`."""
    shown, first_check = run.first_failure[1].result, run.suite.weights[0].check
    leaf = first_to_blame(shown.case.wrong_leaves(shown.reply.value), returns)
    name, layer = label(returns, leaf.path)
    samples = []
    for result in run.results:
        for each in _leaves(result) if result.check == shown.check else []:
            pair = each.numbers()
            if pair and _stem(label(returns, each.path)[0]) == _stem(name):
                samples.append(Sample(*pair, result.case.args))
    evidence = Evidence(
        parameters=parameters,
        returns=returns,
        first_check=first_check,
        results=[result for result in run.results if result.check != REPEATED],
        shown=shown,
        leaf=leaf,
        subject=f"`{name}`" if leaf.path else "The result",
        samples=samples,
    )
    with np.errstate(all="ignore"):
        what = next(filter(None, (rule(evidence) for rule in _WHAT)), None)
        when = next(filter(None, (rule(evidence) for rule in _WHEN)), None)
    findings = [each for each in (what, when) if each]
    if layer and any(label(returns, each.path)[1] > 1 for each in _leaves(shown)):
        where = f"Look at layer {layer}: on this input, no layer nearer the output is wrong."
        findings.append(("first-wrong-layer", where))
    if shown.check != first_check and not when:
        right = f'Your code passes the check "{first_check}".'
        findings.append(("fails-on-" + re.sub(r"\W+", "-", shown.check), right))
    sentences = [text for _, text in findings]
    if not what:
        sentences.insert(0, _difference(evidence))
    return Diagnosis(findings[0][0] if findings else None, " ".join(sentences))


def _leaves(result: CaseResult) -> Iterator[Leaf]:
    return leaves(result.reply.value, result.case.expected)


def _stem(name: str) -> str:
    return re.sub(r"\d+", "", name)


def _difference(e: Evidence) -> str:
    pair = e.leaf.numbers()
    if not pair or pair[0].size == 1:
        return f"{e.subject} has the wrong value."
    wrong = np.count_nonzero(~close_entries(*pair, tolerance=e.shown.case.tolerance))
    verb = "is" if wrong == 1 else "are"
    return (
        f"{e.subject} has the right shape, but {wrong} of its {pair[0].size} entries {verb} wrong."
    )


# What is wrong with the value.


def _form(e: Evidence) -> Finding | None:
    got, expected = e.leaf.got, e.leaf.expected
    if got is None:
        return "returns-none", f"{e.subject} is None, which a function gives if it returns nothing."
    if isinstance(got, Opaque):
        return "wrong-type", f"{e.subject} is a {got.kind}, which is not what the docstring asks."
    if isinstance(expected, list):
        found = f"has {len(got)}" if isinstance(got, list) else "is a single value"
        if isinstance(got, np.ndarray):
            found = f"is an array of shape {got.shape}"
        form, items = label(e.returns, e.leaf.path)[0], "item" + "s" * (len(expected) != 1)
        return "wrong-length", f"`{form}` should have {len(expected)} {items}, but {found}."
    if isinstance(expected, Table):
        case = e.shown.case
        return "wrong-table", f"{e.subject} {e.leaf.table_difference(case.slack, case.tolerance)}."
    if isinstance(expected, dict):
        return _keys(e.subject, got, expected)
    if isinstance(got, dict):
        return "wrong-type", f"{e.subject} is a dict, which is not what the docstring asks."
    if isinstance(expected, str):
        return _text(e.subject, got, expected)
    if expected is None:
        return "wrong-type", f"{e.subject} should be None."
    if e.leaf.numbers():
        return None
    array = to_array(got)
    if array is None:
        return "wrong-type", f"{e.subject} is not a number or a rectangular array of numbers."
    if not isinstance(expected, np.ndarray):
        return "wrong-shape", f"{e.subject} should be one number, but has shape {array.shape}."
    shapes = f"has shape {array.shape}, but should have {expected.shape}"
    if array.T.shape == expected.shape and close(array.T, expected):
        return "transposed", f"{e.subject} is transposed: it {shapes}."
    if array.size == expected.size and close(array.ravel(), expected.ravel()):
        return "wrong-shape", f"{e.subject} holds the right numbers. It {shapes}."
    return "wrong-shape", f"{e.subject} {shapes}."


def _keys(subject: str, got: Any, expected: dict[Any, Any]) -> Finding:
    if not isinstance(got, dict):
        return "wrong-type", f"{subject} should be a dict."
    missing = [key for key in expected if key not in got]
    if missing:
        return "wrong-keys", f"{subject} lacks the key {missing[0]!a}."
    extra = next(key for key in got if key not in expected)
    return "wrong-keys", f"{subject} has the key {ascii(extra)[:40]}, which it should not have."


def _text(subject: str, got: Any, expected: str) -> Finding | None:
    if not isinstance(got, str):
        return "wrong-type", f"{subject} should be a string."
    if len(expected) <= _SHORT_TEXT:
        return None
    differing = (at for at, pair in enumerate(zip(got, expected)) if pair[0] != pair[1])
    same = next(differing, min(len(got), len(expected)))
    return "wrong-text", f"{subject} is right in its first {same} characters, and then differs."


def _not_finite(e: Evidence) -> Finding | None:
    pair = e.leaf.numbers()
    if not pair or np.isfinite(pair[0]).all():
        return None
    first = tuple(np.argwhere(~np.isfinite(pair[0]))[0].tolist())
    what = "NaN" if np.isnan(pair[0][first]) else "infinite"
    text = f"{e.subject} is {what}" + (f", first at {list(first)}." if first else ".")
    return "not-finite", text


def _constant(e: Evidence) -> Finding | None:
    values = np.unique(np.concatenate([[], *(sample.got.ravel() for sample in e.samples)]))
    if len(values) == 1 and len(e.samples) > 1 and e.is_complete:
        return "constant", f"{e.subject} is always {values[0]:g} in this check."
    return None


def _rounded(e: Evidence) -> Finding | None:
    for digits in range(6):
        if e.shown_is_nonzero and e.always(lambda got, want: close(got, np.round(want, digits))):  # noqa: B023
            return "rounded", f"{e.subject} is rounded to {digits} decimal places."
    if e.shown_is_nonzero and e.always(lambda got, want: close(got, np.trunc(want))):
        return "rounded", f"{e.subject} has only the whole part of each expected number."
    if e.always(lambda got, want: close(got, want, 1e-3 * (1 + abs(want).max()))):
        limit = f"{e.shown.case.tolerance:g}".replace("e-0", "e-")
        return "imprecise", f"{e.subject} is close to the expected value, but not within {limit}."
    return None


def _multiple(e: Evidence) -> Finding | None:
    samples = [sample for sample in e.samples if sample.expected.any()]
    ratios = np.array([np.vdot(g, want) / np.vdot(want, want) for g, want, _ in samples])
    proportional = all(close(s.got, ratio * s.expected) for s, ratio in zip(samples, ratios))
    keeps_zeros = not any(sample.got.any() for sample in e.samples if not sample.expected.any())
    if not (proportional and keeps_zeros and e.is_complete) or len(samples) < 2:
        return None
    if not ratios.all() or np.allclose(ratios, 1, 1e-3, 0):
        return None
    if np.allclose(ratios, ratios[0], 1e-4, 0):
        named = [text for factor, text in _FACTORS.items() if np.allclose(ratios, factor, 1e-4, 0)]
        text = named[0] if named else f"is {ratios[0]:.4g} times what it should be"
        return "constant-multiple", f"{e.subject} {text}."
    for count, values in _counts(e.parameters, [sample.args for sample in samples]):
        for verb, scale in (("large", ratios / values), ("small", ratios * values)):
            if np.allclose(scale, 1, 1e-4, 0):
                return "constant-multiple", f"{e.subject} is too {verb} by a factor of {count}."
    if sum(sample.got.size > 1 for sample in samples) > 1:
        return (
            "wrong-scale",
            f"{e.subject} is a multiple of the expected one. Other inputs give other factors.",
        )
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
        return "constant-offset", f"{e.subject} is off by {gap:+.4g} in every entry of this check."
    return None


def _rearranged(e: Evidence) -> Finding | None:
    if e.always(lambda got, want: close(abs(got), abs(want))):
        return (
            "wrong-signs",
            f"{e.subject} has the right absolute values, but some signs are wrong.",
        )
    if e.always(lambda got, want: close(np.sort(got, None), np.sort(want, None))):
        return "wrong-order", f"{e.subject} holds the right numbers, in the wrong places."
    for row, which in ((0, "first"), (-1, "last")):
        if e.always(lambda got, want: got.ndim and close(got[row], want[row])) and any(  # noqa: B023
            got.ndim > 1
            and len(got) > 2
            and close_entries(got, want).reshape(len(got), -1).all(1).sum() == 1
            for got, want, _ in e.samples
        ):
            return (
                "one-row-only",
                f"{e.subject} is right in its {which} row, but not in all the others.",
            )
    return None


def _some_entries(e: Evidence) -> Finding | None:
    """For a function that works entry by entry."""
    if e.leaf.path or not (e.parameters and e.is_complete):
        return None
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
            name = e.parameters[0]
            return "some-entries", f"In this check, it is wrong just where `{name}` is {word}."
    return None


# On which inputs it goes wrong.


def _one_row(e: Evidence) -> Finding | None:
    if not any((sample.expected % 1).any() for sample in e.samples):
        return None  # Labels and counts are often right by chance.

    def rows(result: CaseResult) -> int:
        arrays = [arg for arg in result.case.args if isinstance(arg, np.ndarray)]
        return len(arrays[0]) if arrays and arrays[0].ndim == 2 else 0

    single = [result.right for result in e.results if rows(result) == 1]
    several = [a.right for a in e.results if rows(a) > 1 and a.check == e.shown.check]
    ordinary = (
        rows(e.shown) > 1 and e.shown.check == e.first_check and all(rows(a) for a in e.results)
    )
    if (
        e.parameters
        and ordinary
        and len(single) > 1
        and all(single)
        and several
        and not any(several)
    ):
        return (
            "one-row-only",
            "It is right on each public input with one row. This input has more rows.",
        )
    return None


def _one_option(e: Evidence) -> Finding | None:
    for position, name in enumerate(e.parameters):
        if all(isinstance(result.case.args[position], str) for result in e.results):
            every = {result.case.args[position] for result in e.results}
            failing = {result.case.args[position] for result in e.results if not result.right}
            if failing < every:
                options = " or ".join(f'"{option}"' for option in sorted(failing))
                return (
                    "one-option-only",
                    f"In each public input that it fails, `{name}` is {options}.",
                )
    return None


def _large_values(e: Evidence) -> Finding | None:
    least = min(_magnitude(result.case.args) for result in e.results if not result.right)
    if least >= 15 and e.shown.check != e.first_check:
        return "large-values", "Each public input that it fails holds large values."
    return None


def _magnitude(value: Any) -> float:
    arrays = [leaf for _, leaf in iter_leaves(value) if isinstance(leaf, np.ndarray)]
    return max((float(abs(array).max(initial=0)) for array in arrays), default=0)


_WHAT = (_form, _not_finite, _constant, _rounded, _multiple, _offset, _some_entries, _rearranged)
_WHEN = (_one_option, _large_values, _one_row)
