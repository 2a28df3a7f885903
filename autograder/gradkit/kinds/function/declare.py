"""How an author declares a function and its checks, and how they become a suite."""

import inspect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from math import inf
from typing import Any

import numpy as np

from gradkit.core.cases import Case, CheckCases
from gradkit.core.compare import TOLERANCE, agrees
from gradkit.core.forms import form_of
from gradkit.core.question_rules import QuestionRules
from gradkit.core.suite import Judge, Weight
from gradkit.core.values import to_wire
from gradkit.kinds.declare import (
    AUTOMATIC,
    Declared,
    Setting,
    call_with_entry,
    expected_value,
    require_public,
    require_routines,
    require_sound_checks,
    require_tolerance,
    sendable,
)
from gradkit.kinds.draw import Draw
from gradkit.kinds.function import gradients
from gradkit.kinds.function.differencing import BY_FORMULA, flatten
from gradkit.kinds.function.gradients import Differences, Gradient
from gradkit.kinds.function.suite import FunctionSuite
from gradkit.kinds.suite import Function

# How many times the reference's rounding error a formula may have. Hidden inputs allow far more, so
# that no draw can fail a formula that check.py has passed.
_PUBLIC_MARGIN, _HIDDEN_MARGIN = 30, 1000


class Arguments:
    """The arguments of one call, of which some go by keyword: `Arguments(x, axis=0)`."""

    def __init__(self, /, *positional: Any, **keywords: Any) -> None:
        self.positional, self.keywords = positional, keywords


@dataclass(frozen=True)
class Check:
    """One kind of input. Each entry of `over` is one call, with arguments `make(r, *entry)`.

    The public check uses fixed inputs, and the hidden one fresh inputs for each student.
    """

    name: str
    make: Function
    over: Sequence[Any] = ((),)
    _: KW_ONLY
    points: float = 1  # its weight within the question
    examples: Sequence[Any] = ()  # small arguments written out, for readable failures
    hint: str = ""  # shown when this check fails and no known mistake matches
    judge: Judge | None = None  # from public.py, where many results are right
    tolerance: float = TOLERANCE  # absolute, and as much again relative
    slack: Function | None = None  # (arguments) -> what is allowed on top of that
    time_limit: float | None = None  # times the CPU time of the reference on these inputs
    public: bool = True
    hidden: bool = True
    ties: bool = False  # each entry makes three calls, in which `r` repeats the values it draws

    def __post_init__(self) -> None:
        require_tolerance(self.tolerance)
        if self.time_limit is not None and not (2 <= self.time_limit < inf and self.public):
            raise ValueError("a time_limit must be 2 or more, and its check must be public")

    def inputs(self, draw: Draw, public: bool, is_first: bool) -> list[Case]:
        entries = list(self.over)
        if is_first:  # Two inputs of one shape expose anything that is kept by shape.
            entries.append(entries[-1])
        draws = draw.with_ties() if self.ties else [draw]
        calls = []
        if public:
            calls += [e if isinstance(e, Arguments) else tuple(e) for e in self.examples]
        calls += [call_with_entry(self.make, [r], entry) for entry in entries for r in draws]
        return [self._case(call) for call in calls]

    def _case(self, call: Any) -> Case:
        if not isinstance(call, Arguments):
            call = Arguments(*call) if isinstance(call, tuple) else Arguments(call)
        args = sendable([*call.positional, *call.keywords.values()])
        return Case(args, tolerance=self.tolerance, keywords=list(call.keywords))


class ByFormula(Check):
    """Limits finite differences to a third of a question's points, and weighs nothing itself.

    The gradient must be smooth around the first argument that `make` gives.
    """

    def __init__(self, make: Function, over: Sequence[Any] = ((),)) -> None:
        super().__init__(BY_FORMULA, make, over, points=0)


class Question(Declared):
    """A reference function and its checks. The first must pass before any other earns points.

    Two more come free, with one point each: unchanged arguments, and repeated calls.
    `returns` names the parts of the result, such as ("loss", "dW# db#") for one pair a layer.
    `loops=False` and `forbid=["np.polyfit"]` are rules. Code that breaks one earns nothing.
    """

    def __init__(
        self,
        function: Function,
        *checks: Check,
        gradient: Gradient | None = None,
        returns: Any = None,
        loops: bool = True,
        forbid: Sequence[str] = (),
    ) -> None:
        require_routines(forbid)
        self.loops, self.forbid = bool(loops), list(forbid)
        if not all(isinstance(check, Check) for check in checks):
            raise TypeError("after the function come Checks, one by one. Unpack a list with *")
        if not isinstance(gradient, Gradient | None):
            raise TypeError("write gradient=Gradient(the loss)")
        if checks and isinstance(checks[0], ByFormula):
            raise ValueError("a question's first check must compare values, so ByFormula is later")
        for check in checks:
            if check.judge:
                require_public(check.judge)
        # ByFormula runs second, before slow differences can use up the time.
        later = sorted(checks[1:], key=lambda check: not isinstance(check, ByFormula))
        self.function, self.checks = function, (*checks[:1], *later)
        self.gradient, self.returns = gradient, returns
        self.weights = [Weight(c.name, c.points, c.public, c.hidden) for c in self.checks]
        self.weights += AUTOMATIC
        require_sound_checks(self.weights, [check.over for check in checks])
        if inspect.isclass(function) or "." in getattr(function, "__qualname__", ""):
            raise TypeError("a Check calls a function. Check each method of a class with Steps")
        if gradient:
            gradient.require_fit(function)

    def suite(self, setting: Setting) -> FunctionSuite:
        draw = Draw(setting.seed, setting.public)
        suite = FunctionSuite(**self._common_fields(), checks=[], returns=self.returns)
        suite.loops, suite.forbid = self.loops, self.forbid
        with np.errstate(all="ignore"):
            for check in self.checks:
                if check.public if setting.public else check.hidden:
                    inputs = check.inputs(draw, setting.public, is_first=not suite.checks)
                    cases = self._answered(check, inputs, draw.generator, setting.public)
                    limit = check.time_limit or 0
                    suite.checks.append(
                        CheckCases(check.name, cases, check.judge, check.hint, limit)
                    )
            if setting.public:
                suite.form = form_of(self.call(suite.checks[0].cases[-1]))
        if not self.checks[0].judge:
            _require_names(self.returns, suite.checks[0].cases[0].expected)
        if self.gradient and self.gradient.of is not self.function:
            suite.preceding_call = setting.questions.get(self.gradient.of, "")
        return suite

    def rules_in_words(self) -> str:
        sentences = [QuestionRules(self.name, self.loops, self.forbid).in_words()]
        for check in self.checks:
            if check.time_limit:
                sentences.append(
                    f"For the check '{check.name}', take at most {check.time_limit:g} times as "
                    "long as the course's solution."
                )
        return " ".join(sentences).strip()

    def check_gradient(self, suites: Callable[[], list[Any]]) -> Iterator[str]:
        if not self.gradient:
            return
        checks = [check for suite in suites() for check in suite.checks if check.name != BY_FORMULA]
        measured = 0
        for check, case in [(each, case) for each in checks for case in each.cases]:
            with np.errstate(all="ignore"):
                own = to_wire(self.call(case))
                expected = Differences(self.gradient, self.function, case).replace_in(own)
            if expected is not None:
                measured += 1
                miss = f'the reference disagrees with central differences on "{check.name}"'
                if self.gradient.at is None and isinstance(own, list) and isinstance(own[0], float):
                    miss += ". For a result of (loss, grads), give Gradient at=1"
                yield "" if agrees(own, expected) else miss
        if not measured:
            yield "no input is small and smooth enough for central differences"

    def _answered(
        self, check: Check, inputs: list[Case], rng: np.random.Generator, public: bool
    ) -> list[Case]:
        if isinstance(check, ByFormula):
            return [near for case in inputs for near in self._near_copies(case, rng, public)]
        if check.judge:
            return inputs
        for case in inputs:
            case.expected = expected_value(self.call(case), check.name)
            if self.gradient:
                differences = Differences(self.gradient, self.function, case)
                case.expected = differences.expected_result(case.expected, rng)
            if check.slack:
                case.slack = float(case.apply(check.slack))
        return inputs

    def _near_copies(self, case: Case, rng: np.random.Generator, public: bool) -> list[Case]:
        copies = [replace(case, args=args) for args in gradients.near_copies(case.args, rng)]
        results = [flatten(to_wire(self.call(each))) for each in copies[1:]]
        margin = _PUBLIC_MARGIN if public else _HIDDEN_MARGIN
        copies[0].expected = to_wire(self.call(case))
        copies[0].slack = margin * gradients.rounding_error(results)
        return copies


def _require_names(returns: Any, value: Any) -> None:
    if isinstance(returns, list | tuple):
        if not isinstance(value, list) or len(value) != len(returns):
            raise ValueError(
                f"`returns` names {len(returns)} parts, which the result does not have"
            )
        for pair in zip(returns, value):
            _require_names(*pair)
