"""Mark one submission's questions, with follow-through: one mistake costs points once."""

from dataclasses import dataclass

from gradkit.core.reply import FATAL
from gradkit.core.suite import BY_FORMULA, Syllabus
from gradkit.execution.submission import CompiledSubmission
from gradkit.grading.drill import only_falls_short
from gradkit.grading.exam import Sitting
from gradkit.grading.proctor import Given, Proctor, Replaced, Secrets


@dataclass
class Verdict:
    """How a question went in one worker, on its public suite and perhaps on its hidden one."""

    sittings: list[Sitting]
    replaced: Replaced
    served: frozenset[str] = frozenset()  # wrong functions that the reference stood in for
    faulty: frozenset[str] = frozenset()  # wrong functions that it used, and that were not served

    @property
    def used(self) -> set[str]:
        return set().union(*(sitting.used for sitting in self.sittings))

    @property
    def passed(self) -> bool:
        return not any(sitting.failures for sitting in self.sittings)

    @property
    def started(self) -> bool:
        return all(sitting.started for sitting in self.sittings)

    @property
    def weight(self) -> float:
        weights = self.sittings[0].suite.weights
        return sum(each.weight for each in weights if self.passes(each.check))

    def passes(self, check: str) -> bool:
        """Whether the check earns its points."""
        if not self._is_right(check):
            return False
        capped = any(BY_FORMULA in sitting.failures for sitting in self.sittings)
        return not capped or check in self._under_a_third()

    def _is_right(self, check: str) -> bool:
        return all(sitting.passes(check) for sitting in self.sittings)

    def _under_a_third(self) -> list[str]:
        """As many of the right checks as finite differences may earn, in their order."""
        weights = self.sittings[0].suite.weights
        room, counted = sum(each.weight for each in weights) / 3, []
        for each in weights:
            if self._is_right(each.check) and each.weight < room - 1e-9:
                counted.append(each.check)
                room -= each.weight
        return counted


class Marker:
    def __init__(
        self,
        program: CompiledSubmission,
        syllabus: Syllabus,
        secrets: Secrets | None = None,
        given: Given | None = None,
    ):
        self.program, self.syllabus, self.secrets = program, syllabus, secrets
        self.proctor = Proctor(program, syllabus, secrets, given)
        self._answered = set(syllabus.module_of) if secrets else set(given.names if given else ())
        self._order = {name: position for position, name in enumerate(syllabus.module_of)}
        self._sittings: dict[tuple[str, Replaced], list[Sitting]] = {}
        self._verdicts: dict[tuple[str, bool], Verdict] = {}
        self._under_way: set[str] = set()
        self._fatal: set[str] = set()

    def verdict(self, name: str, hidden: bool = False) -> Verdict:
        """The public verdict rests on public inputs alone, so it cannot carry a hidden one."""
        if (name, hidden) not in self._verdicts:
            self._under_way.add(name)
            self._verdicts[name, hidden] = self._follow_through(name, hidden)
            self._under_way.discard(name)
        return self._verdicts[name, hidden]

    def alone(self, name: str, hidden: bool = False) -> Verdict:
        """The verdict on the submission's own code, with no follow-through."""
        return self._try(name, Replaced(), hidden)

    def _follow_through(self, name: str, hidden: bool) -> Verdict:
        """Run the question with more and more stand-ins while it fails. The best run counts."""
        # A function that is known to hang, or to be far too slow, does not get to waste more time.
        hanging = frozenset(f for f in self._fatal if self._order[f] < self._order[name])
        best = latest = self._try(name, Replaced(wrong=hanging), hidden)
        reached, unserved = set(latest.used), set[str]()
        while not latest.passed:
            suspects = sorted(latest.used - {name} - self._under_way, key=self._order.__getitem__)
            faulty = {other for other in suspects if self._is_faulty(other, name, hidden)}
            unserved = faulty - (latest.replaced.wrong & self._answered)
            if faulty - self._answered:
                break
            replaced = self._more_stand_ins(name, latest, suspects, faulty, hidden)
            if replaced == latest.replaced:
                break
            earlier, latest = latest, self._try(name, replaced, hidden)
            reached |= latest.used
            unserved = set()
            # With a wrong function out of the way, a run tells more even if it earns the same.
            tells_more = replaced.wrong != earlier.replaced.wrong
            if latest.weight > best.weight or (tells_more and latest.weight == best.weight):
                best = latest
        best.faulty = frozenset(unserved)
        best.served = best.replaced.wrong & reached & self._answered
        faults = [each.attempt.reply.fault for each in best.sittings[0].failures.values()]
        hangs = any(fault and fault.kind in FATAL for fault in faults)
        too_slow = hangs or best.sittings[0].differences
        if too_slow and not (hidden or best.faulty or self._trains(name)):
            self._fatal.add(name)
        return best

    def _more_stand_ins(
        self, name: str, failed: Verdict, suspects: list[str], faulty: set[str], hidden: bool
    ) -> Replaced:
        """First for the wrong functions that it used, and then for the right ones too."""
        wrong, right = failed.replaced
        more = {other for other in faulty - wrong if self._may_serve(other, name, hidden)}
        if self._trains(name):
            # Each run may take long, so both kinds go in at once. Bad luck earns no second try.
            if not more and only_falls_short(failed.sittings[-1]):
                return failed.replaced
        elif more:
            return Replaced(wrong | more, right)
        elif failed.sittings[0].differences:
            return failed.replaced
        passing = {
            other
            for other in suspects
            if not self._trains(other)
            and self.verdict(other, hidden).passed
            and self._may_serve(other, name, hidden)
        }
        return Replaced(wrong | more, (right | passing) - wrong)

    def _trains(self, name: str) -> bool:
        """Nothing ever stands in for such a function: it would be the answer to another."""
        return self.syllabus.public(name).drill is not None

    def _is_faulty(self, other: str, name: str, hidden: bool) -> bool:
        if self._trains(other):
            return False
        verdict = self.verdict(other, hidden)
        is_later = self._order[other] > self._order[name]
        return not verdict.passed and not (is_later and name in verdict.used)

    def _may_serve(self, other: str, name: str, hidden: bool) -> bool:
        """A later function may hold this one's answer, so the student must have got it working."""
        return self._order[other] < self._order[name] or self.alone(other, hidden).started

    def _fit_to_score(self, tool: str) -> Replaced | None:
        verdict = self.verdict(tool)
        if not verdict.passed and tool in self._answered:
            return Replaced(wrong=frozenset([tool]))
        return verdict.replaced if verdict.started else None

    def _try(self, name: str, replaced: Replaced, hidden: bool) -> Verdict:
        suite = self.syllabus.public(name)
        if (name, replaced) not in self._sittings:
            self._sittings[name, replaced] = (
                self.proctor.train(suite, replaced, self._fit_to_score)
                if suite.drill
                else self.proctor.examine(suite, replaced)
            )
        sittings = self._sittings[name, replaced]
        if not hidden:
            return Verdict(sittings[:1], replaced)
        # Only the held-out rows decide an accuracy check.
        return Verdict(sittings[-1:] if suite.drill else sittings, replaced)
