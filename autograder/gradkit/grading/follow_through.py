"""One mistake costs once: while a question fails, try it again with stand-ins for what it calls."""

from dataclasses import replace

from gradkit.core.reply import ATTRIBUTES
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.context import Context, Replaced
from gradkit.grading.runner import Runner
from gradkit.grading.verdict import Verdict
from gradkit.kinds.suite import Runs, Suite


class Grading:
    """One submission, being graded. Each try and each verdict is worked out once.

    A public verdict rests on public inputs alone, so it cannot carry a hidden one.
    """

    def __init__(self, submission: CompiledSubmission, context: Context) -> None:
        self.submission, self.context = submission, context
        self.runner = Runner(submission, context, self._fit_to_score, self._too_slow_before)
        self._order = {name: position for position, name in enumerate(context.source.module_of)}
        self._tries: dict[tuple[str, Replaced], Runs] = {}
        self._verdicts: dict[tuple[str, bool], Verdict] = {}

    def alone(self, name: str, hidden: bool = False) -> Verdict:
        """The verdict on the submission's own code, with no follow-through."""
        return self._try(name, Replaced(), hidden)

    def verdict(self, name: str, hidden: bool = False, callers: tuple[str, ...] = ()) -> Verdict:
        """`callers` are the questions that wait for this verdict, and so cannot be blamed in it."""
        if (name, hidden) not in self._verdicts:
            if self._suite(name).has_steps:
                self._verdicts[name, hidden] = self._isolate(name, hidden)
            else:
                self._verdicts[name, hidden] = self._follow_through((*callers, name), hidden)
        return self._verdicts[name, hidden]

    def explained(self, name: str, hidden: bool = False) -> Verdict:
        """The verdict, naming only the other questions that are wrong in their own right."""
        verdict = self.verdict(name, hidden)

        def wrong(names: frozenset[str]) -> frozenset[str]:
            return frozenset(other for other in names if not self.verdict(other, hidden).passed)

        if not verdict.suite.has_steps:
            return verdict
        waiting_for = wrong(verdict.waiting_for)
        return replace(
            verdict,
            substituted=wrong(verdict.substituted),
            waiting_for=frozenset(other for other in waiting_for if not self._uses(other, name)),
            entangled=frozenset(other for other in waiting_for if self._uses(other, name)),
        )

    def _uses(self, other: str, name: str) -> bool:
        return name in self._suite(other).uses or self._order[other] > self._order[name]

    def _isolate(self, name: str, hidden: bool) -> Verdict:
        """Methods may check one another, so each that fails alone gets a stand-in."""
        tries = [self._try(name, Replaced(wrong=self._too_slow_before(name)), hidden)]
        failing = set(tries[0].replaced.wrong)
        while not tries[-1].passed:
            wrong, right, _ = tries[-1].replaced
            others = {
                other for other in tries[-1].used - {name} if not self._suite(other).is_secret
            }
            failing |= {other for other in others if not self.alone(other, hidden).passed}
            allowed = {other for other in others if self._may_replace(other, name, hidden)}
            more = set(filter(self._can_replace, (allowed & failing) - wrong))
            if not more and tries[-1].suite.may_blame_right_functions(tries[-1].runs):
                right = right | (allowed - failing)
            if Replaced(wrong | more, right) == tries[-1].replaced:
                break
            tries.append(self._try(name, Replaced(wrong | more, right), hidden))
        wrong = tries[-1].replaced.wrong
        if not tries[-1].passed and any(self._suite(each).sharing == ATTRIBUTES for each in wrong):
            # The student's own cache may be spoilt, and their names may be the reference's.
            tries.append(self._try(name, Replaced(wrong, skips_own=True), hidden))
        # Of equal tries, the first that has the failing questions out of the way tells most.
        best = max(tries, key=lambda each: (each.weight, len(each.replaced.wrong)))
        failures = [failure for run in best.runs for failure in run.failures.values()]
        in_the_way = failing & {other for each in failures for other in each.result.used}
        substituted = frozenset(filter(self._can_replace, best.replaced.wrong & best.used))
        return replace(best, substituted=substituted, waiting_for=frozenset(in_the_way))

    def _follow_through(self, chain: tuple[str, ...], hidden: bool) -> Verdict:
        name = chain[-1]
        best = latest = self._try(name, Replaced(wrong=self._too_slow_before(name)), hidden)
        tries = [latest]
        waiting_for: set[str] = set()
        while not latest.passed:
            suspects = sorted(latest.used - set(chain), key=self._order.__getitem__)
            faulty = {other for other in suspects if self._is_faulty(other, chain, hidden)}
            replaceable = set(filter(self._can_replace, faulty))
            waiting_for = faulty - (latest.replaced.wrong & replaceable)
            if faulty != replaceable:
                break
            replaced = self._more_stand_ins(latest, suspects, faulty, chain, hidden)
            if replaced == latest.replaced:
                break
            # With a wrong function out of the way, a try tells more even if it earns the same.
            tells_more = replaced.wrong != latest.replaced.wrong
            latest = self._try(name, replaced, hidden)
            tries.append(latest)
            waiting_for = set()
            if latest.weight > best.weight or (tells_more and latest.weight == best.weight):
                best = latest
        reached = {other for tried in tries for other in tried.used}
        substituted = frozenset(filter(self._can_replace, best.replaced.wrong & reached))
        return replace(best, substituted=substituted, waiting_for=frozenset(waiting_for))

    def _more_stand_ins(
        self,
        failed: Verdict,
        suspects: list[str],
        faulty: set[str],
        chain: tuple[str, ...],
        hidden: bool,
    ) -> Replaced:
        """First for the wrong functions that it used, and then for the right ones too."""
        suite, (wrong, right, _) = failed.suite, failed.replaced
        more = {other for other in faulty - wrong if self._may_replace(other, suite.name, hidden)}
        if more:
            return Replaced(wrong | more, right)
        if not suite.may_blame_right_functions(failed.runs):
            return failed.replaced
        if suite.is_slow and failed.timed_out and not any(map(self._can_replace, suspects)):
            return failed.replaced  # Nothing here is faster than the student's own code.
        passing = {
            other
            for other in suspects
            if self._suite(other).replaceable
            and self.verdict(other, hidden, chain).passed
            and self._may_replace(other, suite.name, hidden)
        }
        return Replaced(wrong, (right | passing) - wrong)

    def _is_faulty(self, other: str, chain: tuple[str, ...], hidden: bool) -> bool:
        """Of two questions that use each other, the earlier takes the blame."""
        if self._suite(other).is_secret:
            return False
        name, verdict = chain[-1], self.verdict(other, hidden, chain)
        is_later = self._order[other] > self._order[name]
        return not verdict.passed and not (is_later and name in verdict.used)

    def _can_replace(self, name: str) -> bool:
        return self.context.has_reference(name) and self._suite(name).replaceable

    def _may_replace(self, other: str, name: str, hidden: bool) -> bool:
        """A later function may hold this one's answer. Unless the checks call it, it must work."""
        if self._order[other] < self._order[name] or other in self._suite(name).uses:
            return True
        return self.alone(other, hidden).passed_first_check

    def _too_slow_before(self, name: str) -> frozenset[str]:
        """The earlier functions that are known to hang or crawl. They waste no more time."""
        slow = set()
        for (other, hidden), verdict in self._verdicts.items():
            if verdict.passed or hidden or verdict.waiting_for or not verdict.suite.replaceable:
                continue
            run = verdict.runs[0]
            hangs = any(failure.ended_the_worker for failure in run.failures.values())
            if (hangs or run.too_slow) and self._order[other] < self._order[name]:
                slow.add(other)
        return frozenset(slow)

    def _fit_to_score(self, name: str) -> Replaced | None:
        verdict = self.verdict(name)
        if not verdict.passed and self._can_replace(name):
            return Replaced(wrong=frozenset([name]))
        return verdict.replaced if verdict.passed_first_check else None

    def _try(self, name: str, replaced: Replaced, hidden: bool) -> Verdict:
        if (name, replaced) not in self._tries:
            self._tries[name, replaced] = self.runner.run(name, replaced)
        runs = self._tries[name, replaced]
        return Verdict(runs.deciding if hidden else [runs.public], replaced)

    def _suite(self, name: str) -> Suite:
        return self.context.source.public(name)
