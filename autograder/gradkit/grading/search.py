"""Find the slip by experiment: try small edits of the student's code until the checks pass.

First come all the small edits, the most natural first. Then come the rest, and second and third
edits on top of those that brought the result closer. A count of the work ends the search, and so
it gives the same answer on every run.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import Any, TypeVar

from gradkit.core.cases import size
from gradkit.core.reply import Invocation, Reply
from gradkit.core.suite import REPEATED, KnownMistake
from gradkit.execution import messages
from gradkit.execution.messages import Path
from gradkit.execution.submission import WorkerSession
from gradkit.kinds.suite import SuiteRun, Trial

SMALL = 3.0  # the highest cost of an edit that counts as small
MAX_STEPS = 30_000  # lines of the student's code, in a call that is watched
_MAX_WORK = 9000  # about the number of edits that are tried on a short function
_MAX_SECONDS = 4  # Only code that is slow in itself meets this limit before that one.
_MAX_EDITS = 3
_BATCH = 48  # edits in one request
_MAX_ENTRIES = 300_000  # in the results of one request, if they are like those so far
_SECOND_EDIT = 0.4  # what one more edit costs, on top of its own cost
_GAIN = 7  # what it is worth to come all the way from no result to the right one

_Report = TypeVar("_Report")


class EndedError(Exception):
    """The worker has stopped, or the search has done all the work that it may."""


@dataclass
class Candidate:
    """The student's code after some edits."""

    path: Path
    cost: float  # of its edits together
    trial: Trial  # on which it fails, unless `run` passes
    closeness: float
    run: SuiteRun | None = None  # of all the public checks
    rank: float = 0  # What it adds to the cost of each edit on top of it.
    costs: Sequence[float] | None = None  # of those edits
    steps: int = 0
    outcomes: dict[Any, int] = field(default_factory=dict)  # how often those edits gave each

    @property
    def is_one_small_edit(self) -> bool:
        return len(self.path) == 1 and self.cost <= SMALL


class Search:
    def __init__(self, session: WorkerSession, run: SuiteRun, known: list[KnownMistake]) -> None:
        self._session, self._suite, self._known = session, run.suite, known
        self._first_run, self._work, self._max_edits = run, 0.0, _MAX_EDITS
        self._queue: list[tuple[float, int, Candidate, int]] = []  # with the next edit of each
        self._seconds = 0.0
        self._order = count()
        self._seen_runs: dict[frozenset[Any], int] = {}
        self.improvements: list[Candidate] = []  # those that were worth running all the checks on

    def repairs(self, trial: Trial, small_only: bool) -> Iterator[Candidate]:
        """The versions that pass every public check in this worker."""
        replies = [result.reply for result in trial.results]
        start = Candidate((), 0, trial, trial.closeness(replies), self._first_run)
        start.outcomes[trial.outcome(replies)] = 1
        self._max_edits = 1 if small_only else _MAX_EDITS
        small = [(start, at) for at, cost in enumerate(self._edits(start)) if cost <= SMALL]
        for first in range(0, len(small), _BATCH):
            yield from self._try(small[first : first + _BATCH])
        if not small_only:
            self._work = min(self._work, _MAX_WORK / 3)
            self._enqueue(start, len(small))
            while self._queue:
                yield from self._try(self._next_batch())

    def _next_batch(self) -> list[tuple[Candidate, int]]:
        batch: list[tuple[Candidate, int]] = []
        while self._queue and len(batch) < _BATCH:
            _, _, parent, at = heapq.heappop(self._queue)
            end = min(at + 8, len(self._edits(parent)))
            batch += [(parent, each) for each in range(at, end)]
            self._enqueue(parent, end)
        return batch

    def _enqueue(self, parent: Candidate, at: int) -> None:
        if parent.costs is None or at < len(parent.costs):
            cost = 1 if parent.costs is None else parent.costs[at]
            if parent.path and cost > SMALL:  # Several far-fetched edits can make anything pass.
                return
            heapq.heappush(self._queue, (parent.rank + cost, next(self._order), parent, at))

    def _edits(self, parent: Candidate) -> Sequence[float]:
        if parent.costs is None:
            if parent.run is None and parent.closeness >= 0.6 and len(parent.path) == 1:
                parent.run = self._run_checks(parent.path)
                self.improvements.append(parent)
            calls = parent.trial.calls
            request = messages.Inspect(parent.path, calls, MAX_STEPS, propose=True)
            found = ask(self._session, request, calls, messages.Inspection)[0]
            parent.costs = [cost for cost in found.costs.tolist() if math.isfinite(cost)]
            parent.steps = found.steps
            self._charge(len(parent.costs) / 25 + found.steps / 10)
        return parent.costs

    def _try(self, edits: list[tuple[Candidate, int]]) -> Iterator[Candidate]:
        for trial in {id(parent.trial): parent.trial for parent, _ in edits}.values():
            group = [(parent, at) for parent, at in edits if parent.trial is trial]
            entries = size([[each.case.args, each.reply.value] for each in trial.results])
            at_once = max(_MAX_ENTRIES // entries, 1)
            for first in range(0, len(group), at_once):
                yield from self._try_on(trial, group[first : first + at_once])

    def _try_on(self, trial: Trial, edits: list[tuple[Candidate, int]]) -> Iterator[Candidate]:
        steps = max(parent.steps if parent.steps < MAX_STEPS else 0 for parent, _ in edits)
        paths, width = [(*parent.path, at) for parent, at in edits], len(trial.calls)
        request = messages.Try(paths, trial.calls, 1500 + 5 * steps)
        tried, replies = ask(self._session, request, trial.calls * len(paths), messages.Tried)
        self._charge(_work_of(replies) + sum(map(abs, tried.steps)) / 60)
        self._seconds += sum(reply.seconds for reply in replies)
        for position, ((parent, at), ran) in enumerate(zip(edits, tried.steps)):
            own = replies[position * width : (position + 1) * width]
            if trial.passes(own):
                yield from self._follow(parent, at)
            elif ran and len(parent.path) + 1 < self._max_edits:
                self._consider(parent, at, own, ran)

    def _follow(self, parent: Candidate, at: int) -> Iterator[Candidate]:
        """The edit has passed its trial."""
        path, edit = (*parent.path, at), self._edits(parent)[at]
        run = self._run_checks(path)
        candidate = Candidate(path, parent.cost + edit, parent.trial, 1, run)
        if not run.failures:
            yield candidate
            return
        right, before = _right(run), _right(parent.run or self._first_run)
        self._seen_runs[right] = self._seen_runs.get(right, 0) + 1
        is_progress = right >= before and self._seen_runs[right] <= 3
        trial = is_progress and self._suite.trial(run, self._known, self._session)
        if not trial:
            return
        candidate.trial = trial
        candidate.closeness = trial.closeness([result.reply for result in trial.results])
        self.improvements.append(candidate)
        if len(path) < self._max_edits:
            gain = 0.55 if parent.trial.check not in run.failures else 0.3
            candidate.rank = max(parent.rank, 0) + edit + _SECOND_EDIT - _GAIN * gain
            self._enqueue(candidate, 0)

    def _consider(self, parent: Candidate, at: int, replies: list[Reply], steps: int) -> None:
        """The edit has failed its trial, but may be one of two that are needed."""
        trial, edit = parent.trial, self._edits(parent)[at]
        outcome = trial.outcome(replies)
        repeats = parent.outcomes[outcome] = parent.outcomes.get(outcome, 0) + 1
        if repeats > 3:
            return
        closeness = trial.closeness(replies)
        gain = closeness - parent.closeness
        if not closeness:  # It raises an exception.
            gain = 0.12 if not parent.closeness and steps > parent.steps else -0.2
        elif gain < 0:
            gain /= 2  # Two slips can partly cancel.
        if parent.path and gain < 0.1:
            return
        rank = max(parent.rank, 0) + edit + _SECOND_EDIT + 0.5 * (repeats - 1) - _GAIN * gain
        self._enqueue(
            Candidate((*parent.path, at), parent.cost + edit, trial, closeness, None, rank), 0
        )

    def _run_checks(self, path: Path) -> SuiteRun:
        ask(self._session, messages.Try([path], [], 0), [], messages.Tried)
        run = self._suite.run_in(self._session, hidden=False)
        self._charge(10 + _work_of([result.reply for result in run.results]))
        if self._session.fatal:
            raise EndedError
        return run

    def _charge(self, work: float) -> None:
        if self._work > _MAX_WORK or self._seconds > _MAX_SECONDS:
            raise EndedError
        self._work += work


def ask(
    session: WorkerSession, request: messages.Message, calls: list[Invocation], kind: type[_Report]
) -> tuple[_Report, list[Reply]]:
    """The worker's report on `request`, and its reply to each of the `calls` that this makes."""
    replies = session.request(request, [call.args for call in calls], hidden=False)
    if session.fatal or not isinstance(session.report, kind):
        raise EndedError
    return session.report, replies


def _work_of(replies: list[Reply]) -> float:
    callbacks = sum(len(reply.callbacks) for reply in replies)
    return len(replies) + callbacks / 2 + size([reply.value for reply in replies]) / 5000


def _right(run: SuiteRun) -> frozenset[Any]:
    """The checks that pass, and the cases that give their expected value."""
    results = [each for each in run.results if each.check != REPEATED]
    cases = {at for at, each in enumerate(results) if each.right and each.case.expected is not None}
    return frozenset(cases | {each.check for each in results} - run.failures.keys())
