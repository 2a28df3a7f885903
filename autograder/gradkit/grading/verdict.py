"""How one try at a question went, and which of its checks earn their points."""

from dataclasses import dataclass

from gradkit.core.suite import REPEATED, UNCHANGED
from gradkit.grading.context import Replaced
from gradkit.kinds.suite import Suite, SuiteRun


@dataclass(frozen=True)
class Verdict:
    runs: list[SuiteRun]  # A check must pass in each of them.
    replaced: Replaced
    # The other questions that are wrong, and that this one uses:
    substituted: frozenset[str] = frozenset()  # The reference stood in for these.
    waiting_for: frozenset[str] = frozenset()  # These may still be the cause of a failure.
    entangled: frozenset[str] = (
        frozenset()
    )  # So may these, but this one may be the cause of theirs.

    @property
    def suite(self) -> Suite:
        return self.runs[0].suite

    @property
    def used(self) -> set[str]:
        return {name for run in self.runs for name in run.used}

    @property
    def passed(self) -> bool:
        return not any(run.failures for run in self.runs)

    @property
    def passed_first_check(self) -> bool:
        return all(run.passed_first_check for run in self.runs)

    @property
    def timed_out(self) -> bool:
        failures = self.runs[0].failures.values()
        return any(failure.fault and failure.fault.kind == "timeout" for failure in failures)

    @property
    def first_failed_run(self) -> SuiteRun:
        return next(run for run in self.runs if run.failures)

    @property
    def weight(self) -> float:
        return sum(self.earning_checks().values())

    @property
    def share(self) -> float:
        return self.weight / (sum(each.weight for each in self.suite.weights) or 1)

    @property
    def max_share(self) -> float:
        return min(run.max_share for run in self.runs)

    def finds_nothing(self, check: str) -> bool:
        """Whether the code ran, and this check saw nothing wrong with it."""
        if any(check in run.failures for run in self.runs):
            return False
        results = [result for run in self.runs for result in run.results]
        own = [result for result in results if check in (result.check, UNCHANGED, REPEATED)]
        failures = [failure for run in self.runs for failure in run.failures.values()]
        is_void = any(each.never_ran or each.broke_a_rule or each.is_stub for each in failures)
        return bool(own) and not is_void

    def earning_checks(self) -> dict[str, float]:
        """The checks that pass, with their weights. Under a cap, as many as stay below it."""
        weights = self.suite.weights
        right = {w.check: w.weight for w in weights if all(r.passes(w.check) for r in self.runs)}
        if self.max_share == 1:
            return right
        room, counted = self.max_share * sum(each.weight for each in weights), {}
        for check, weight in right.items():
            if weight < room - 1e-9:
                counted[check] = weight
                room -= weight
        return counted
