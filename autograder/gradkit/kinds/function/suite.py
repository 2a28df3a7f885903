"""Put a function's cases to a worker, and see which checks pass."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any

import numpy as np

from gradkit.core.cases import Case, CaseResult, CheckCases, Failure, size
from gradkit.core.compare import first_to_blame, label
from gradkit.core.reply import Invocation, Reply
from gradkit.core.suite import REPEATED, UNCHANGED, Diagnosis, KnownMistake, Signature
from gradkit.core.values import ValuePath
from gradkit.core.wire import Opaque
from gradkit.execution.submission import WorkerSession
from gradkit.kinds import side_effects
from gradkit.kinds.function import differencing, explain, parts, patterns, timing
from gradkit.kinds.function.differencing import BY_FORMULA
from gradkit.kinds.function.marking import mark, order_failures
from gradkit.kinds.function.trial import compared_trial, judged_trial
from gradkit.kinds.suite import Runs, Suite, SuiteRun, Trial, Workers


@dataclass(kw_only=True)
class FunctionSuite(Suite):
    checks: list[CheckCases]
    returns: Any = None  # names for the parts of the result; see `compare.label`
    preceding_call: str = ""  # a function whose earlier calls must not matter

    is_editable = True

    def cases(self) -> list[Case]:
        return [case for check in self.checks for case in check.cases]

    def run_alone(self, workers: Workers, hidden: bool) -> SuiteRun:
        def job(session: WorkerSession) -> Runs:
            run = self.run_in(session, hidden)
            return Runs(run, [run])

        run = workers.run(job).public
        timing.enforce(run, self.timed_checks(), workers)
        return run

    def timed_checks(self) -> list[CheckCases]:
        return [check for check in self.checks if check.time_limit]

    def run_graded(self, workers: Workers, hidden: Callable[[], Any]) -> Runs:
        def job(session: WorkerSession) -> Runs:
            public = self.run_in(session, hidden=False)
            if not (public.passed_first_check or self.right_parts([public])):
                return Runs(public, [public])
            return Runs(public, [public, hidden().run_in(session, hidden=True)])

        public, deciding = workers.run(job)
        faults = [check for check, failure in deciding[-1].failures.items() if failure.fault]
        if any(public.passes(check) for check in faults):
            # check.py gives the public inputs all the time, memory and files. These are owed that.
            with workers.fresh(workers.limits["cpu_seconds"]) as session:
                deciding = [public, hidden().run_in(session, hidden=True)]
        for run in deciding:
            timing.enforce(run, self.timed_checks(), workers)
        return Runs(public, deciding)

    def run_in(self, session: WorkerSession, hidden: bool) -> SuiteRun:
        all_replies = session.call([self.invocation(c) for c in self.cases()], hidden=hidden)
        replies = iter(all_replies)
        run = SuiteRun(self, hidden, used=set(session.used))
        for check in self.checks:
            results = [CaseResult(check.name, case, next(replies)) for case in check.cases]
            if check.name == BY_FORMULA:
                failure = differencing.find(results)
                run.max_share = differencing.MAX_SHARE if failure else 1
                run.too_slow = failure is not None and failure.symptom == differencing.SYMPTOM
            else:
                failure = mark(results, check.judge)
                run.results += results
            for result in results:
                _forget_bulk(result, is_wrong=failure is not None)
            if failure:
                run.failures[check.name] = failure
        order_failures(run)
        if run.passed_first_check:
            self.repeat(run, session, run.results[len(self.checks[0].cases) - 1])
        self.void_if_rule_broken(run, all_replies)
        return run

    def may_blame_right_functions(self, runs: list[SuiteRun]) -> bool:
        broke_a_rule = any(f.broke_a_rule for run in runs for f in run.failures.values())
        return not (runs[0].too_slow or broke_a_rule)

    def signature(self, run: SuiteRun) -> Signature:
        if self.checks[0].judge:  # Many results are right, so values tell nothing.
            return side_effects.symptom_signature(run)
        timed = {check.name for check in self.timed_checks()}  # Their results are large.
        kept = [replace(r, reply=Reply()) if r.check in timed else r for r in run.results]
        return Signature(behaviour=[result.behaviour() for result in kept])

    def is_explained(self, run: SuiteRun) -> bool:
        check, failure = run.first_failure
        if failure.broke_a_rule or failure.symptom == timing.TOO_SLOW:
            return True
        return check == BY_FORMULA and not failure.fault

    def diagnose(self, run: SuiteRun) -> Diagnosis:
        check = run.first_failure[0]
        if check in (UNCHANGED, REPEATED):
            return side_effects.diagnose(run, self.preceding_call)
        named = zip(*map(self.argument_names, self.cases()))
        shared = [names[0] for names in takewhile(lambda names: len(set(names)) == 1, named)]
        return patterns.observe(run, self.returns, shared)

    def advice(self, run: SuiteRun) -> str:
        return next((each.hint for each in self.checks if each.name == run.first_failure[0]), "")

    def heading(self, run: SuiteRun) -> str:
        check, failure = run.first_failure
        return "" if failure.never_ran or failure.broke_a_rule else f'Fails the check "{check}".'

    def examples(self, run: SuiteRun) -> list[str]:
        check, failure = run.first_failure
        if failure.never_ran or self.is_explained(run):
            return []
        names = self.argument_names(failure.result.case)
        return explain.examples(check, failure, names, self.returns)

    def evidence(self, run: SuiteRun) -> list[str]:
        check, failure = run.first_failure
        if failure.never_ran or self.is_explained(run):
            return []
        is_compared = not (failure.fault or failure.symptom or check == UNCHANGED)
        return [
            explain.errors(failure.result, self.returns) if is_compared else "",
            explain.checks_table(run),
            f"To run this input yourself:\n  python check.py --debug {self.name}",
        ]

    def trial(
        self, run: SuiteRun, known: list[KnownMistake], session: WorkerSession
    ) -> Trial | None:
        check, failure = run.first_failure
        if check == BY_FORMULA or failure.never_ran or failure.broke_a_rule:
            return None
        judges = [each.judge for each in self.checks if each.name == failure.result.check]
        if judges and judges[0] and check != REPEATED:
            return judged_trial(run, judges[0], session)
        return compared_trial(run, known)

    def right_parts(self, runs: list[SuiteRun]) -> dict[str, float]:
        return {} if self.checks[0].judge else parts.right_parts(runs, self.returns)

    def wrong_part(self, run: SuiteRun) -> tuple[str, ValuePath]:
        failure = run.first_failure[1]
        wrong = failure.result.case.wrong_leaves(failure.result.reply.value)
        if failure.fault or not wrong or not self.right_parts([run]):
            return "", ()
        path = first_to_blame(wrong, self.returns).path
        return label(self.returns, path)[0], path

    def is_trivial(self, run: SuiteRun) -> bool:
        return parts.is_trivial([each for each in run.results if each.check == self.checks[0].name])

    def debug_calls(self, check: str, case: Case) -> list[Invocation]:
        again = self._second_calls(case) if check == REPEATED else []
        return [self.invocation(case), *again]

    def void_if_rule_broken(self, run: SuiteRun, replies: list[Reply]) -> None:
        """A breach on any input fails the first check, without which no other counts."""
        if not self.rules:
            return
        first = self.weights[0].check
        for case, reply in zip(self.cases(), replies):
            seen = f"There it breaks its rules: {self.rules.in_words()}"
            failure = Failure(CaseResult(first, case, reply, right=False), seen=seen)
            if failure.broke_a_rule:
                run.failures = {first: failure}
                return

    def _second_calls(self, case: Case) -> list[Invocation]:
        """The call, after one to the preceding function with other values of the same shapes."""
        if not self.preceding_call:
            return [self.invocation(case)]
        others = [np.flip(arg) if isinstance(arg, np.ndarray) else arg for arg in case.args]
        preceding = Invocation(self.preceding_call, others, tuple(case.keywords))
        return [preceding, self.invocation(case)]

    def repeat(self, run: SuiteRun, session: WorkerSession, first: CaseResult) -> None:
        """Make an earlier call again, after everything else, and expect the same result."""
        reply = session.call(self._second_calls(first.case), hidden=run.hidden)[-1]
        case = first.case
        if self.checks[0].judge:
            case = replace(case, expected=first.reply.value)
        again = CaseResult(REPEATED, case, reply, not reply.fault and case.accepts(reply.value))
        _forget_bulk(again, is_wrong=True)
        run.results.append(again)
        overwriters = [result for result in run.results if result.reply.overwrote]
        if overwriters:
            run.failures[REPEATED] = Failure(overwriters[0])
        elif not again.right:
            run.failures[REPEATED] = Failure(again)
            run.used |= session.used


def _forget_bulk(result: CaseResult, is_wrong: bool) -> None:
    """Runs are kept until the submission is done, so they must not hoard what it returns."""
    result.reply.callbacks = []
    if is_wrong:
        entries = size(result.reply.value)
        if entries > 2000 + 2 * size(result.case.expected):
            result.reply.value = Opaque(f"value with about {entries:,} entries")
