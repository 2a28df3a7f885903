"""How an author declares checks that take several steps, and how they become a suite."""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from functools import partial
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

from gradkit.core import steps
from gradkit.core.cases import Case, CheckCases
from gradkit.core.compare import TOLERANCE
from gradkit.core.forms import form_of
from gradkit.core.question_rules import QuestionRules
from gradkit.core.reply import ATTRIBUTES, OBJECTS
from gradkit.core.steps import Script, replay
from gradkit.core.suite import Weight
from gradkit.core.values import changed, from_wire, is_data, iter_leaves
from gradkit.kinds.declare import (
    AUTOMATIC,
    Declared,
    Setting,
    call_with_entry,
    expected_value,
    require_routines,
    require_sound_checks,
    require_tolerance,
)
from gradkit.kinds.draw import Draw
from gradkit.kinds.objects.gradients import holds
from gradkit.kinds.objects.shortening import shorter_scripts
from gradkit.kinds.objects.suite import StepsCase, StepsSuite
from gradkit.kinds.objects.tracing import Tracer
from gradkit.kinds.suite import Function, Suite, SuiteRun

_GRADIENT_SEEDS = 2


@dataclass(frozen=True)
class Steps:
    """A check that uses the module: `use(r, module, *entry)` returns the values to compare."""

    name: str
    use: Function
    over: Sequence[Any] = ((),)
    _: KW_ONLY
    points: float = 1
    hint: str = ""
    tolerance: float = TOLERANCE
    public: bool = True
    hidden: bool = True

    def __post_init__(self) -> None:
        require_tolerance(self.tolerance)


class StepsQuestion(Declared):
    """A method, property or function, with checks that each use it among other steps.

    `shares` names more attributes that a stand-in gets, beside those that the steps use.
    """

    def __init__(
        self,
        function: Function | property,
        *checks: Steps,
        loops: bool = True,
        forbid: Sequence[str] = (),
        shares: Sequence[str] = (),
    ) -> None:
        require_routines(forbid)
        if isinstance(shares, str) or not all(isinstance(name, str) for name in shares):
            raise TypeError('`shares` is a list of names in quotes, as in shares=["mask"]')
        self.shares = list(shares)
        self.loops, self.forbid = bool(loops), list(forbid)
        if not all(isinstance(check, Steps) for check in checks):
            raise TypeError("a question's checks must be all Steps or all Checks")
        if inspect.isclass(function):
            raise TypeError(f"a question is one method, such as {function.__name__}.__init__")
        target: Any = function.fget if isinstance(function, property) else function
        self.function, self.checks = target, checks
        self.weights = [Weight(c.name, c.points, c.public, c.hidden) for c in checks] + AUTOMATIC
        require_sound_checks(self.weights, [check.over for check in checks])

    @property
    def _module(self) -> ModuleType:
        module = ModuleType(self.function.__module__)
        vars(module).update(inspect.unwrap(self.function).__globals__)
        return module

    def suite(self, setting: Setting) -> StepsSuite:
        draw, attributes = Draw(setting.seed, setting.public), set(self.shares)
        suite = StepsSuite(**self._common_fields(), checks=[], sharing=ATTRIBUTES)
        suite.loops, suite.forbid = self.loops, self.forbid
        with np.errstate(all="ignore"):
            for check in self.checks:
                if check.public if setting.public else check.hidden:
                    cases = [self._case(check, entry, draw, attributes) for entry in check.over]
                    suite.checks.append(CheckCases(check.name, list(cases), hint=check.hint))
                    if setting.public:
                        self._prepare_public(suite, check, cases, setting)
        suite.attributes = sorted(attributes)
        return suite

    def also_uses(self) -> set[CodeType]:
        draw = Draw(0, public=True)
        cases = [self._case(c, entry, draw, set()) for c in self.checks for entry in c.over]
        return {code for case in cases for code, _, _ in self._watch(case)}

    def call(self, case: Case) -> Any:
        assert isinstance(case, StepsCase)
        return self._replay(case.args, case.script)

    def rules_in_words(self) -> str:
        return QuestionRules(self.name, self.loops, self.forbid).in_words()

    def memorised(self, public: SuiteRun) -> list[tuple[list[Any], Any]]:
        if public.suite.sharing == OBJECTS:
            return []
        calls = [call for case in public.suite.cases() for call in self._direct_calls(case)]
        if "." in self.name:  # A table cannot look the object up.
            return [([None, *args], returned) for _, *args, returned in calls]
        return [(args, returned) for *args, returned in calls]

    def check_gradient(self, suites: Callable[[], list[Suite]]) -> Iterator[str]:
        """A suite holds no claims, so the steps are traced again."""
        verdicts = []
        for seed in range(_GRADIENT_SEEDS):
            draw = Draw(seed, public=False)
            for check, entry in [(each, entry) for each in self.checks for entry in each.over]:
                with np.errstate(all="ignore"):
                    tracer, script = self._trace(check, entry, draw)
                    verdicts += [
                        (check.name, holds(claim, script.steps, tracer.data, self._replay))
                        for claim in tracer.claims
                    ]
        measured = [(name, verdict) for name, verdict in verdicts if verdict is not None]
        for name, verdict in measured:
            yield "" if verdict else f'the reference disagrees with central differences on "{name}"'
        if verdicts and not measured:
            yield "no input is small and smooth enough for central differences"

    def _trace(self, check: Steps, entry: Any, draw: Draw) -> tuple[Tracer, Script]:
        tracer = Tracer(self._module)
        script = tracer.trace(check.use, lambda m: call_with_entry(check.use, [draw, m], entry))
        return tracer, script

    def _replay(self, data: list[Any], script: Script) -> list[Any]:
        return replay(script, self._module, from_wire(data, {}))

    def _case(self, check: Steps, entry: Any, draw: Draw, attributes: set[str]) -> StepsCase:
        tracer, script = self._trace(check, entry, draw)
        attributes |= tracer.attributes
        data = from_wire(tracer.data, {})
        expected = expected_value(replay(script, self._module, data), check.name)
        for position in changed(tracer.data, data):
            name = tracer.names.get(-1 - position, "an argument")
            raise ValueError(
                f'the reference changes {name} in "{check.name}". If it should, wrap that '
                "value in keep(...)"
            )
        return StepsCase(
            tracer.data,
            expected,
            tolerance=check.tolerance,
            script=script,
            names=tracer.names,
            shorter=[],
        )

    def _prepare_public(
        self, suite: StepsSuite, check: Steps, cases: list[StepsCase], setting: Setting
    ) -> None:
        names = {getattr(each, "__code__", None): name for each, name in setting.questions.items()}
        for case in cases:
            used = {names[code] for code, _, _ in self._watch(case) if code in names}
            suite.uses = sorted({*suite.uses, *used})
            calls = self._direct_calls(case)
            if not calls:
                raise ValueError(f'the steps of "{check.name}" never use {self.name} themselves')
            if not _can_be_copied(calls):
                suite.sharing = OBJECTS
            suite.form = form_of(calls[-1][-1]) if suite.sharing == ATTRIBUTES else ""
            replay_case = partial(self._replay, case.args)
            case.shorter = shorter_scripts(case.script, case.expected, replay_case)

    def _direct_calls(self, case: Case) -> list[list[Any]]:
        """For each step that runs the function: its object's attributes, arguments and result."""
        calls = []
        for code, variables, returned in self._watch(case):
            if code is self.function.__code__:
                args = [variables.get(name) for name in self.parameters]
                if "." in self.name:  # Only an ordinary method has an object to copy.
                    is_ordinary = self.parameters[:1] == ["self"]
                    args[:1] = [getattr(args[0], "__dict__", object) if is_ordinary else object]
                calls.append([*args, returned])
        return calls

    def _watch(self, case: Case) -> list[tuple[CodeType, dict[str, Any], Any]]:
        """The code that each step runs, with its variables and its result."""
        calls = []

        def watch(frame: FrameType, event: str, returned: Any) -> None:
            if event == "return" and frame.f_back and frame.f_back.f_globals is vars(steps):
                calls.append((frame.f_code, dict(frame.f_locals), returned))

        profiler = sys.getprofile()
        sys.setprofile(watch)
        try:
            self.call(case)
        finally:
            sys.setprofile(profiler)
        return calls


def _can_be_copied(value: Any) -> bool:
    """A Generator reaches a stand-in as a new one, which is seeded from it."""
    leaves = (leaf for _, leaf in iter_leaves(value))
    return all(is_data(leaf) or isinstance(leaf, np.random.Generator) for leaf in leaves)
