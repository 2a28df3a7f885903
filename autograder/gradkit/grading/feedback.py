"""The words that a student reads. This module decides what may be said of a hidden run."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from gradkit.core.reply import Fault, Frame
from gradkit.core.result import Spot, State
from gradkit.core.text import paragraphs, wrap
from gradkit.grading import faults
from gradkit.grading.diagnosis import diagnose
from gradkit.grading.findings import Findings
from gradkit.grading.follow_through import Grading
from gradkit.grading.ladder import Ladder
from gradkit.grading.verdict import Verdict

_NOT_INDENTED = (
    "Your function returns nothing, because its code is not indented. A line belongs to a function "
    "only if it is indented under the `def`."
)
_STUB_LEFT = (
    "`raise NotImplementedError` is still there. It ends the function, so your code below it "
    "never runs."
)


class Feedback(NamedTuple):
    state: State
    text: str
    mistake: str | None = None
    hint: str = ""
    spots: Sequence[Spot] = ()
    ladder: Sequence[str] = ()


def is_own_failure(grading: Grading, public: Verdict) -> bool:
    """Whether it fails, and is neither waiting for another question nor still to be written."""
    return not public.passed and _unready(grading, public) is None


def public_feedback(grading: Grading, public: Verdict, findings: Findings) -> Feedback:
    """What is shown before grades are published."""
    return _passed(grading, public) if public.passed else _failed(grading, public, findings)


def final_feedback(
    grading: Grading, final: Verdict, public: Verdict, early: Feedback, findings: Findings
) -> Feedback:
    """What is shown afterwards. It says more than `early` only where the hidden checks differ."""
    only_hidden_decides = final.runs[0].hidden
    went_alike = final.passed == public.passed and final.replaced == public.replaced
    has_public_slip = bool(early.spots) and not final.passed
    if (went_alike or has_public_slip) and not only_hidden_decides:
        return early
    if final.passed:
        return _passed(grading, final)
    run = final.first_failed_run
    if not run.hidden or run.suite.may_explain_hidden(run):
        return _failed(grading, final, Findings(observation=findings.observation))
    if only_hidden_decides and not public.passed:
        return early
    return _failed_on_hidden_inputs(grading, final)


def _passed(grading: Grading, verdict: Verdict) -> Feedback:
    return Feedback("passed", paragraphs(_summary(verdict), _related(grading, verdict)))


def _failed(grading: Grading, verdict: Verdict, findings: Findings) -> Feedback:
    unready = _unready(grading, verdict)
    if unready:
        return unready
    run, submission = verdict.first_failed_run, grading.submission
    mistake, hint = diagnose(run, grading.context.source, submission.limits, bool(findings.repair))
    if findings.unindented:
        mistake, hint = "not-indented", _NOT_INDENTED
    elif run.first_failure[1].is_stub:
        mistake, hint = "stub-left", _STUB_LEFT
    elif findings.observation and findings.observation.diagnosis:
        mistake, hint = findings.observation.diagnosis
    what = paragraphs(_summary(verdict), wrap(f"{run.suite.heading(run)} {hint}".strip()))
    related = _related(grading, verdict)
    if findings.observation:
        related = paragraphs(findings.observation.text, related)
    ladder = Ladder(run, findings, submission)
    place = ladder.place()
    steps, text = ladder.steps(what, place, related)
    if mistake not in [each.id for each in grading.context.source.known_mistakes(run.suite.name)]:
        hint = f"{hint} {place.sentence}".strip()
    return Feedback("wrong", text, mistake, hint, place.spots, steps)


def _unready(grading: Grading, verdict: Verdict) -> Feedback | None:
    """For a question that is still to be written, or that waits for another one."""
    run = verdict.first_failed_run
    suite, fault = run.suite, run.first_failure[1].fault
    stopped_in = {other for other in verdict.entangled if fault and _is_in(fault, other)}
    if stopped_in and faults.is_unusable(fault):
        waiting = replace(verdict, waiting_for=frozenset(stopped_in), entangled=frozenset())
        return Feedback("waiting", _related(grading, waiting))
    is_unfinished = faults.is_unfinished(fault)
    if fault and is_unfinished and (_is_in(fault, suite.name) or not verdict.waiting_for):
        if not run.hidden and fault.frames and _has_code_below(grading, fault.frames[-1]):
            return None
        where = fault.frames[-1].place if fault.frames else f"{suite.module}.py"
        return Feedback(
            "not started", wrap(f"Not written yet: {where} raises NotImplementedError.")
        )
    is_own_fault = fault is not None and faults.is_unusable(fault) and _is_in(fault, suite.name)
    is_graded = grading.context.is_graded
    may_be_theirs = is_unfinished or (suite.has_steps and not is_own_fault) or not is_graded
    if verdict.waiting_for and may_be_theirs:
        return Feedback("waiting", paragraphs(_related(grading, verdict), _summary(verdict)))
    return None


def _has_code_below(grading: Grading, stub: Frame) -> bool:
    """Whether more of the function follows its `raise NotImplementedError`."""
    lines = grading.submission.lines(stub.module)[stub.line - 1 :]
    code = [line for line in lines if line.strip() and not line.lstrip().startswith("#")][:2]
    if len(code) < 2 or not code[0].lstrip().startswith("raise"):
        return False
    stub_depth, next_depth = (len(line) - len(line.lstrip()) for line in code)
    return next_depth == stub_depth and not code[1].lstrip().startswith(("raise", "pass"))


def _failed_on_hidden_inputs(grading: Grading, verdict: Verdict) -> Feedback:
    """Name the check, but repeat nothing that student code said or that it was asked."""
    run = verdict.first_failed_run
    check, failure = run.first_failure
    hint = f'It passes the public checks, but fails "{check}" on other inputs of the same kind. '
    if run.suite.is_explained(run):
        hint += failure.seen
    elif failure.fault and failure.ended_the_worker:
        hint += faults.describe(Fault(failure.fault.kind), grading.submission.limits).hint
    else:
        hint += "A function must work for every input that its docstring allows."
    text = paragraphs(wrap(hint), _related(grading, verdict))
    return Feedback("wrong", text, "hidden-inputs-only", hint)


def _is_in(fault: Fault, question: str) -> bool:
    return bool(fault.frames) and fault.frames[-1].function == question.rpartition(".")[2]


def _summary(verdict: Verdict) -> str:
    return verdict.runs[-1].suite.summary(verdict.runs[-1])


def _related(grading: Grading, verdict: Verdict) -> str:
    """What the student should know about the other functions that this one calls."""
    module_of, is_graded = grading.context.source.module_of, grading.context.is_graded

    def listed(names: frozenset[str]) -> str:
        return ", ".join(name for name in module_of if name in names)

    def advice(names: frozenset[str]) -> str:
        first = next(name for name in module_of if name in names)
        return f"Fix {first} in {module_of[first]}.py first."

    sentences = []
    substituted = verdict.substituted - verdict.waiting_for - verdict.entangled
    if substituted:
        sentences.append(
            f"This calls your {listed(substituted)}, where there is a mistake or a gap. So that it "
            "does not cost you again, this question was marked with a right version standing in."
        )
        if is_graded:  # In check.py the answers are given, so there are no points left to earn.
            sentences.append(advice(substituted))
    if verdict.waiting_for:
        sentences.append(f"This is waiting for {listed(verdict.waiting_for)}.")
        if verdict.suite.has_steps:
            sentences.append("The steps go through that, so the mistake may be there.")
        elif is_graded:
            sentences.append("Nothing can stand in for a later function that does not work at all.")
        sentences.append(advice(verdict.waiting_for))
    if verdict.entangled:
        sentences.append(
            f"These steps also use your {listed(verdict.entangled)}, where checks fail too. The "
            "mistake may be there."
        )
    if verdict.replaced.right and verdict.passed and not verdict.substituted:
        sentences.append(
            f"This calls your {listed(verdict.replaced.right)}, where every check passes. It "
            "worked only when some of those were given the result types, the precision or the "
            "speed of the course's own. That costs you nothing, but your own programs may fail "
            "there."
        )
    if verdict.suite.is_slow and not is_graded and verdict.timed_out and len(verdict.used) > 1:
        sentences.append(
            "If the time goes into your earlier functions, make those faster to see a score "
            "here. The grader tries again with the course's own versions of them."
        )
    return wrap(" ".join(sentences))
