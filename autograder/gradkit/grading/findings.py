"""Look inside a question that has failed in public: where is the slip, and what does it do?"""

import contextlib
import re
from dataclasses import dataclass, replace
from functools import cached_property

from gradkit.core.inspection import Span
from gradkit.core.reply import Fault, Frame
from gradkit.core.suite import KnownMistake
from gradkit.execution import messages
from gradkit.execution.messages import Inspection, Place, Version
from gradkit.execution.submission import WorkerSession
from gradkit.grading import faults
from gradkit.grading.diagnosis import known_by_results, recognise
from gradkit.grading.follow_through import Grading
from gradkit.grading.search import MAX_STEPS, Candidate, EndedError, Search, ask
from gradkit.grading.verdict import Verdict
from gradkit.kinds.suite import Observation, Runs, SuiteRun

_SECONDS = 8  # of CPU time, for the worker
_MAX_CONFIRMED = 4  # versions that get a run in a fresh worker
_MAX_PARTIAL = 24  # edits that are weighed, where none mends everything
_MAX_REMOVED = 12  # characters, by an edit that mends only a part
_MAX_SPANS = 4
_FEW_OPERATIONS = 2  # With no more than these, a constant or an echo is no attempt.
_NATURAL = 2.55  # An edit that mends only a part is believed up to this cost.


@dataclass
class Repair:
    spans: list[Span]
    edits: int
    effect: str  # what was seen after the edits, in words that follow "can make"
    is_complete: bool = False
    remaining: KnownMistake | None = None
    adds_lines: bool = False
    is_small: bool = True


@dataclass
class Findings:
    """All of it but `after_one_edit.deciding` rests on public inputs alone."""

    inspection: Inspection | None = None  # of the call that the feedback shows
    observation: Observation | None = None
    repair: Repair | None = None
    after_one_edit: Runs | None = None  # of the best version that is one small edit away
    unindented: Frame | None = None  # a `return` that was meant to be in the function


def investigate(grading: Grading, public: Verdict) -> Findings:
    run = public.first_failed_run
    workers = grading.runner.workers(run.suite, public.replaced)
    findings = Findings(observation=run.suite.observe(run, workers))
    fault = run.first_failure[1].fault
    if run.hidden or not run.results or run.suite.is_explained(run):
        return findings
    findings.unindented = _unindented_return(grading, run)
    is_endless = fault is not None and fault.kind == "timeout" and not run.suite.is_slow
    if fault and not (faults.is_exception(fault) or fault.kind == "syntax" or is_endless):
        return findings
    if not (fault or run.suite.is_editable):
        return findings
    submission = grading.submission
    seconds = submission.limits["cpu_seconds"] if is_endless else _SECONDS
    opening = grading.runner.session(run.suite, public.replaced, seconds, submission)
    with opening as session, contextlib.suppress(EndedError):
        session.limit_each_answer()
        session.request(messages.Open(run.suite.name, dict(submission.sources)), [], hidden=False)
        investigation = _Investigation(grading, public, session, findings)
        frames = fault.frames if fault and fault.kind == "syntax" else ()
        broken = frames[-1] if frames else findings.unindented
        if broken:
            investigation.mend_syntax(broken)
        else:
            investigation.inspect()
            investigation.search()
    return findings


@dataclass
class _Investigation:
    grading: Grading
    public: Verdict
    session: WorkerSession
    findings: Findings

    @property
    def run(self) -> SuiteRun:
        return self.public.first_failed_run

    @cached_property
    def _right_parts(self) -> set[str]:
        return set(self.run.suite.right_parts([self.run]))

    def inspect(self) -> None:
        failure = self.run.first_failure[1]
        calls = [self.run.suite.invocation((failure.result.shortest or failure.result).case)]
        request = messages.Inspect(
            (), calls, MAX_STEPS, False, self.run.suite.wrong_part(self.run)[1]
        )
        inspection, (reply,) = ask(self.session, request, calls, Inspection)
        if _kind(reply.fault) != _kind(failure.fault):  # It has run out of steps.
            inspection = inspection._replace(failed=None, operands=[])
        self.findings.inspection = inspection

    def search(self) -> None:
        run, inspection = self.run, self.findings.inspection
        known = self.grading.context.source.known_mistakes(run.suite.name)
        trial = run.suite.trial(run, known, self.session)
        is_short = inspection is not None and inspection.operations <= _FEW_OPERATIONS
        if not trial or (is_short and run.suite.is_trivial(run)):
            return
        search = Search(self.session, run, known)
        is_telling = not (run.first_failure[1].fault or run.suite.is_trivial(run))
        is_named = is_telling and known_by_results(run, known) is not None
        with contextlib.suppress(EndedError):
            for candidate, _ in zip(search.repairs(trial, is_named), range(_MAX_CONFIRMED)):
                if self._confirm(self._version(candidate.path), len(candidate.path), candidate):
                    self._name_the_last_slip(candidate, search, known)
                    break
        small = [each for each in search.improvements if each.is_one_small_edit]
        if not self.findings.repair:
            self._choose_partial(
                [each for each in small if each.cost <= _NATURAL][:_MAX_PARTIAL], known
            )
        if not self.findings.after_one_edit:
            self._choose_nearest(small)

    def mend_syntax(self, frame: Frame) -> None:
        if frame.module in self.grading.submission.sources:
            request = messages.MendSyntax(Place(frame.module, frame.line))
            versions = ask(self.session, request, [], messages.Edited)[0].versions
            any(self._confirm(version, 1) for version in versions[: 2 * _MAX_CONFIRMED])

    def _confirm(self, version: Version, edits: int, candidate: Candidate | None = None) -> bool:
        """Only a fresh worker, with all the rules and limits, can show that a version passes."""
        runs = self._run_anew(version)
        if runs.public.failures:
            return False
        repair = Repair([], edits, "every public check pass", is_complete=True)
        repair.is_small = candidate is None or candidate.is_one_small_edit
        self.findings.repair = self._placed(repair, version)
        if repair.is_small:
            self.findings.after_one_edit = runs
        return True

    def _name_the_last_slip(
        self, found: Candidate, search: Search, known: list[KnownMistake]
    ) -> None:
        before = [each.run for each in search.improvements if each.path == found.path[:-1]]
        for run in filter(None, before):
            if self.findings.repair and run.failures and not run.first_failure[1].fault:
                self.findings.repair.remaining = known_by_results(run, known)

    def _choose_partial(self, candidates: list[Candidate], known: list[KnownMistake]) -> None:
        """An edit that mends one slip of several."""
        found, check = [], self.run.first_failure[0]
        for candidate in candidates:
            repair = candidate.run and self._partial_repair(candidate, candidate.run, known)
            if candidate.run and repair:
                closeness = candidate.closeness if candidate.trial.check == check else 1
                order = len(candidate.run.failures), -closeness, candidate.cost
                found.append((order, candidate.path, repair))
        if found:
            _, path, repair = min(found, key=lambda each: each[:2])
            self.findings.repair = self._placed(repair, self._version(path))

    def _partial_repair(
        self, candidate: Candidate, edited: SuiteRun, known: list[KnownMistake]
    ) -> Repair | None:
        """Many edits make an exception go away, so then only a check that passes is believed."""
        run, suite, (check, failure) = self.run, self.run.suite, self.run.first_failure
        if not (edited.failures and edited.failures.keys() <= run.failures.keys()):
            return None
        has_raised = any(each.first_failure[1].fault for each in (run, edited))
        if self._removed(candidate) > _MAX_REMOVED:
            return None  # Without a whole term, code may pass a check that does not need it.
        if failure.fault and self._is_at(candidate, failure.fault):
            return None  # The exception's own place and operands say more.
        if check not in edited.failures:
            remaining = None if has_raised else known_by_results(edited, known)
            return Repair([], 1, f'the check "{check}" pass', remaining=remaining)
        if has_raised or suite.is_trivial(edited):
            return None
        remaining = known_by_results(edited, known)
        before, after = self._right_parts, suite.right_parts([edited]).keys()
        wrong = failure.result.case.wrong_leaves(failure.result.reply.value)
        if after > before and all(leaf.numbers() for leaf in wrong):
            return Repair([], 1, f"`{min(after - before)}` right", remaining=remaining)
        if remaining and candidate.closeness > 0.75 and not recognise(run, known):
            return Repair([], 1, "the results come closer", remaining=remaining)
        return None

    def _placed(self, repair: Repair, version: Version) -> Repair:
        lines = self.grading.submission.lines
        is_longer = any(text.count("\n") >= len(lines(m)) for m, text in version.modules.items())
        return replace(repair, spans=version.spans[:_MAX_SPANS], adds_lines=is_longer)

    def _removed(self, candidate: Candidate) -> int:
        modules, submission = self._version(candidate.path).modules, self.grading.submission
        return sum(len("\n".join(submission.lines(m))) - len(text) for m, text in modules.items())

    def _is_at(self, candidate: Candidate, fault: Fault) -> bool:
        lines = {span[:2] for span in self._version(candidate.path).spans}
        return any(frame[:2] in lines for frame in fault.frames)

    def _choose_nearest(self, candidates: list[Candidate]) -> None:
        def weight(candidate: Candidate) -> float:
            return Verdict([candidate.run], self.public.replaced).weight if candidate.run else 0

        best = max(candidates, key=weight, default=None)
        if best and weight(best) * self.grading.context.source.slip_credit > self.public.weight:
            self.findings.after_one_edit = self._run_anew(self._version(best.path))

    def _version(self, path: messages.Path) -> Version:
        versions = ask(self.session, messages.Describe(path), [], messages.Edited)[0].versions
        if not versions:
            raise EndedError
        return versions[0]

    def _run_anew(self, version: Version) -> Runs:
        submission = self.grading.submission
        # With this mark in front, a coding line in the text no longer counts.
        texts = {name: text for name, text in version.modules.items() if name in submission.sources}
        sources = {name: text.encode("utf-8-sig", "replace") for name, text in texts.items()}
        edited = replace(submission.edited(sources), skipped=list(submission.skipped))
        grading = Grading(edited, self.grading.context)
        return grading.runner.run(self.run.suite.name, self.public.replaced)


def _kind(fault: Fault | None) -> str:
    return fault.kind if fault else ""


def _unindented_return(grading: Grading, run: SuiteRun) -> Frame | None:
    """A `return` at the top level, between this question's function and the next definition."""
    submission, suite = grading.submission, run.suite
    failure = run.first_failure[1]
    if failure.fault or failure.result.reply.value is not None:
        return None
    for note in submission.notes:
        if "'return' outside function" in note.message and note.frames:
            frame = note.frames[-1]
            above = "\n".join(submission.lines(frame.module)[: frame.line])
            defined = re.findall(r"^(?:def|class) +(\w+)", above, re.MULTILINE)
            if frame.module == suite.module and defined[-1:] == [suite.name.rpartition(".")[2]]:
                return frame
    return None
