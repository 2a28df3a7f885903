"""Replay steps in a worker. Each check of a method has steps of its own."""

from dataclasses import dataclass, replace

from gradkit.core.cases import Case, CaseResult
from gradkit.core.compare import agrees
from gradkit.core.reply import Invocation
from gradkit.core.steps import Script
from gradkit.core.suite import REPEATED, UNCHANGED, Diagnosis
from gradkit.core.text import indent, paragraphs, table
from gradkit.execution.submission import WorkerSession
from gradkit.kinds import side_effects
from gradkit.kinds.function import explain, patterns
from gradkit.kinds.function.marking import mark, order_failures
from gradkit.kinds.function.suite import FunctionSuite
from gradkit.kinds.objects.listing import Listing
from gradkit.kinds.suite import SuiteRun

_MAX_LINES = 30  # of steps in feedback


@dataclass(kw_only=True)
class StepsCase(Case):
    """`args` are the steps' plain data, and `expected` has one item for each compared value."""

    script: Script
    names: dict[int, str]  # of the author's variables
    shorter: list[Script]  # For each of these, the reference gives the same value.

    def listing(self) -> Listing:
        return Listing(self.script, self.args, self.names)

    def cut_to(self, script: Script) -> "StepsCase":
        expected = dict(zip(self.script.compared, self.expected))
        return replace(self, script=script, expected=[expected[n] for n in script.compared])


@dataclass(kw_only=True)
class StepsSuite(FunctionSuite):
    has_steps = True

    def invocation(self, case: Case) -> Invocation:
        return Invocation(self.name, case.args, script=_steps(case).script)

    def run_in(self, session: WorkerSession, hidden: bool) -> SuiteRun:
        run = SuiteRun(self, hidden)
        for check in self.checks:
            results = [self._replay(session, check.name, case, hidden) for case in check.cases]
            run.results += results
            failure = mark(results)
            if failure:
                run.failures[check.name] = failure
        run.used = {name for result in run.results for name in result.used}
        order_failures(run)
        if run.passed_first_check:
            self.repeat(run, session, run.results[0])
        self.void_if_rule_broken(run, [result.reply for result in run.results])
        for name, failure in run.failures.items():
            if not (hidden or session.fatal or name in (UNCHANGED, REPEATED)):
                failure.result.shortest = self._shortest(session, failure.result)
        return run

    def diagnose(self, run: SuiteRun) -> Diagnosis:
        check, failure = run.first_failure
        if check in (UNCHANGED, REPEATED):
            return side_effects.diagnose(run)
        script = _steps(failure.result.case).script
        # Only cases that take the same steps can show a pattern together.
        alike = [
            each for each in run.results if _outline(_steps(each.case).script) == _outline(script)
        ]
        labels = _steps(failure.result.case).listing().labels()
        return patterns.observe(replace(run, results=alike), labels, parameters=[])

    def examples(self, run: SuiteRun) -> list[str]:
        check, failure = run.first_failure
        if failure.never_ran or failure.broke_a_rule:
            return []
        result = failure.result.shortest or failure.result
        case = _steps(result.case)
        lines, wrong = case.listing().lines, case.wrong_leaves(result.reply.value)
        heading = "The shortest steps that show it:" if failure.result.shortest else "The steps:"
        values = ""
        if wrong and not failure.fault and check != UNCHANGED:
            rows = explain.side_by_side(wrong[0], case.listing().labels())
            values = table([(name, explain.described(value)) for name, value in rows])
        texts = [f"{heading}\n{indent(_cut(lines, count))}" for count in (_MAX_LINES, 6, 4)]
        return [*(paragraphs(text, values) for text in texts), values]

    def right_parts(self, runs: list[SuiteRun]) -> dict[str, float]:
        return {}  # What steps compare is not the parts of one result.

    def is_trivial(self, run: SuiteRun) -> bool:
        return False  # A method may rightly do no more than store its arguments.

    def argument_names(self, case: Case) -> list[str]:
        return _steps(case).listing().data_names()

    def describe(self, case: Case) -> str:
        listing = _steps(case).listing()
        return f"{indent(listing.lines)}\nCompared: [{', '.join(listing.labels())}]"

    def _replay(self, session: WorkerSession, check: str, case: Case, hidden: bool) -> CaseResult:
        (reply,) = session.call([self.invocation(case)], hidden=hidden)
        return CaseResult(check, case, reply, used=frozenset(session.used))

    def _shortest(self, session: WorkerSession, failed: CaseResult) -> CaseResult | None:
        """The first of the shorter scripts on which the code goes wrong in the very same way."""
        case, fault = _steps(failed.case), failed.reply.fault
        steps, compared = case.script
        if fault:
            starts = [Script(steps[:end], ()) for end in range(1, min(len(steps), _MAX_LINES) + 1)]
            scripts, seen = [*case.shorter, *starts], []
        else:
            wrong = case.wrong_leaves(failed.reply.value)[0]
            if not wrong.path:
                return None
            position = int(wrong.path[0])
            scripts = [each for each in case.shorter if each.compared == (compared[position],)]
            scripts.append(Script(steps[: compared[position]], (compared[position],)))
            seen = [failed.reply.value[position]]
        for script in sorted(scripts, key=lambda each: len(each.steps)):
            result = self._replay(session, failed.check, case.cut_to(script), hidden=False)
            if result.reply.fault == fault and (fault or agrees(result.reply.value, seen)):
                return result
        return None


def _steps(case: Case) -> StepsCase:
    assert isinstance(case, StepsCase)
    return case


def _cut(lines: list[str], count: int) -> list[str]:
    return lines if len(lines) <= count else [*lines[: count // 2], "...", *lines[-count // 2 :]]


def _outline(script: Script) -> list[tuple[str, str]]:
    return [(step.action, step.name) for step in script.steps]
