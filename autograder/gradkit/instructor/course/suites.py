"""Set a suite from a declared question: draw its inputs, and have the reference answer them."""

import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from gradkit.core.forms import form_of
from gradkit.core.suite import Array, Case, Drill, Part, Suite
from gradkit.core.values import from_wire, to_wire
from gradkit.core.wire import Opaque, Rng
from gradkit.grading.differencing import flatten
from gradkit.instructor.course.declare import (
    ByFormula,
    Check,
    Declared,
    Question,
    Training,
    require_public,
)
from gradkit.instructor.course.draw import Draw
from gradkit.instructor.course.gradients import expected_result, near_copies, rounding_error

# How many times the reference's rounding error a formula may have. Hidden inputs allow far more, so
# that no draw can fail a formula that check.py has passed.
_PUBLIC_MARGIN, _HIDDEN_MARGIN = 30, 1000
_PLAIN = "Use arrays, numbers, strings, None, and lists or tuples of these."


def seed_from(*words: str | bytes) -> int:
    return int.from_bytes(hashlib.sha256(repr(words).encode()).digest()[:8], "big")


def build_suite(question: Declared, data: Path, seed: int | None = None) -> Suite:
    """The public suite, or with a seed a hidden one."""
    public = seed is None
    seed = seed_from(question.name) if seed is None else seed
    suite = Suite(
        question.name, question.function.__module__, question.parameters, question.weights
    )
    if isinstance(question, Training):
        suite.drill = _drill(question, data, seed, public)
        return suite
    assert isinstance(question, Question)
    draw = Draw(seed, public)
    with np.errstate(all="ignore"):
        for check in question.checks:
            if check.public if public else check.hidden:
                inputs = _inputs(check, draw, public, first=not suite.parts)
                if isinstance(check, ByFormula):
                    cases = [
                        case for args in inputs for case in _near(question, args, draw, public)
                    ]
                else:
                    cases = [_case(question, check, args, draw.generator) for args in inputs]
                suite.parts.append(Part(check.name, cases, check.judge, check.hint))
        if public:
            suite.form = form_of(question.function(*from_wire(suite.parts[0].cases[-1].args, {})))
    suite.returns = question.returns
    if not suite.parts[0].judge:
        _require_names(suite.returns, suite.parts[0].cases[0].expected)
    return suite


def _inputs(check: Check, draw: Draw, public: bool, first: bool) -> list[list[Any]]:
    # The first check ends on two inputs of one shape, which exposes anything kept by shape.
    entries = [*check.over, *(check.over[-1:] if first else ())]
    draws = draw.with_ties() if check.ties else [draw]
    made = [check.make(r, *(e if isinstance(e, tuple) else (e,))) for e in entries for r in draws]
    examples = check.examples if public else ()
    inputs = [*examples, *(args if isinstance(args, tuple) else (args,) for args in made)]
    return [[_sendable(arg) for arg in args] for args in inputs]


def _sendable(arg: Any) -> Any:
    if isinstance(arg, list | tuple):
        return [_sendable(item) for item in arg]
    if isinstance(arg, np.generic):
        return arg.item()
    if callable(arg):
        return require_public(arg)
    is_array = isinstance(arg, np.ndarray) and arg.dtype.kind in "fib"
    if not (is_array or isinstance(arg, int | float | str | Rng | None)):
        raise TypeError(f"an argument is a {type(arg).__name__}. {_PLAIN}")
    return arg


def _case(question: Question, check: Check, args: list[Any], rng: np.random.Generator) -> Case:
    if check.judge:
        return Case(args)
    expected = to_wire(question.function(*from_wire(args, {})))
    _require_answer(expected, check)
    if question.gradient:
        expected = expected_result(question.gradient, args, expected, rng)
    return Case(args, expected, float(check.slack(*args)) if check.slack else 0)


def _near(question: Question, args: list[Any], draw: Draw, public: bool) -> list[Case]:
    calls = near_copies(args, draw.generator)
    margin = _PUBLIC_MARGIN if public else _HIDDEN_MARGIN
    results = [flatten(to_wire(question.function(*from_wire(each, {})))) for each in calls[1:]]
    first = Case(args, results[0], margin * rounding_error(results))
    return [first, *map(Case, calls[1:])]


def _require_answer(value: Any, check: Check) -> None:
    if isinstance(value, list):
        for item in value:
            _require_answer(item, check)
    elif isinstance(value, Opaque):
        raise TypeError(f"the reference returns a {value.kind}. {_PLAIN}")
    elif isinstance(value, np.ndarray | float) and not np.isfinite(value).all():
        raise ValueError(f'the reference returns NaN or infinity on "{check.name}"')


def _require_names(returns: Any, value: Any) -> None:
    if isinstance(returns, list | tuple):
        if not isinstance(value, list) or len(value) != len(returns):
            raise ValueError(
                f"`returns` names {len(returns)} parts, which the result does not have"
            )
        for pair in zip(returns, value):
            _require_names(*pair)


def _drill(question: Training, data: Path, seed: int, public: bool) -> Drill:
    rows = read_rows(data / f"{question.data}.npz")
    names = ["validation"] if public else ["validation", "held_out"]
    return Drill(
        rows["X_train"],
        rows["Y_train"],
        [(rows[f"X_{name}"], rows[f"Y_{name}"]) for name in names],
        question.score,
        question.metric,
        question.bars,
        question.max_layers,
        question.max_parameters,
        seed >> 1,
    )


@cache
def read_rows(file: Path) -> dict[str, Array]:
    with np.load(file) as arrays:
        return {name: arrays[name].astype(float) for name in arrays}
