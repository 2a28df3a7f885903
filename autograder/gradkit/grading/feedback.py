"""Turn a question's verdicts into its score and the words that the student reads."""

from typing import NamedTuple

from gradkit.core.reply import FATAL, Fault
from gradkit.core.result import CheckResult, QuestionResult, State
from gradkit.core.suite import slots
from gradkit.grading import differencing, explain, faults
from gradkit.grading.diagnose import diagnose
from gradkit.grading.exam import Sitting
from gradkit.grading.explain import paragraphs, wrap
from gradkit.grading.marker import Marker, Verdict


class Account(NamedTuple):
    state: State
    text: str
    mistake: str | None = None
    hint: str = ""


def assess(marker: Marker, name: str, points: float) -> QuestionResult:
    suite, graded = marker.syllabus.public(name), marker.secrets is not None
    public = marker.verdict(name)
    final = marker.verdict(name, hidden=graded)
    checks: list[CheckResult] = [
        {
            "name": slot.title,
            "hidden": slot.hidden,
            "passed": (final if slot.hidden else public).passes(slot.check),
            "points": slot.points,
        }
        for slot in slots(suite.weights, points, graded)
    ]
    early = account = _account(marker, public)
    if graded and (
        suite.drill or public.passed != final.passed or public.replaced != final.replaced
    ):
        account = _account(marker, final, early)
    scores = final.sittings[-1].scores
    return {
        "name": name,
        "score": round(sum(check["points"] for check in checks if check["passed"]), 2),
        "max_score": points,
        "state": account.state,
        "mistake": account.mistake,
        "hint": account.hint,
        "feedback": account.text,
        "public_feedback": early.text,
        "served": [other for other in marker.syllabus.module_of if other in final.served],
        "metric": scores[-1] if scores else None,
        "checks": checks,
    }


def _account(marker: Marker, verdict: Verdict, public: Account | None = None) -> Account:
    """With `public`, this is the account for after publication, and may speak of hidden checks."""
    suite, scores = verdict.sittings[-1].suite, verdict.sittings[-1].scores
    rows = "held-out" if public else "validation"
    margin = explain.margin(suite.drill, scores[-1], rows) if suite.drill and scores else ""
    related = _related(marker, verdict)
    if verdict.passed:
        return Account("passed", paragraphs(margin, related))
    sitting = next(sitting for sitting in verdict.sittings if sitting.failures)
    if public and suite.drill and not scores:
        return public if public.state != "passed" else _hidden_only(marker, sitting, related)
    if public and sitting is not verdict.sittings[0]:
        return _hidden_only(marker, sitting, related)

    check, failure = next(iter(sitting.failures.items()))
    fault = failure.attempt.reply.fault
    if _is_stub(fault, suite.name, verdict):
        assert fault
        where = faults.place(fault.frames[-1]) if fault.frames else f"{suite.module}.py"
        return Account("not started", wrap(f"Not written yet: {where} raises NotImplementedError."))
    if verdict.faulty and (not marker.secrets or faults.is_unfinished(fault)):
        return Account("waiting", paragraphs(related, margin))
    mistake, hint = diagnose(
        sitting, lambda: marker.syllabus.known(suite.name), marker.program.limits
    )
    unrun = fault and fault.kind in ("syntax", "missing")
    is_gate = marker.secrets and check == suite.weights[0].check
    gate = ", without which no other counts" if is_gate else ""
    heading = "" if suite.drill or unrun else wrap(f'Fails the check "{check}"{gate}.')
    details = "" if public and suite.drill else explain.evidence(sitting, marker.program)
    text = paragraphs(heading, margin, wrap(hint), details, related)
    return Account("wrong", text, mistake, hint)


def _is_stub(fault: Fault | None, name: str, verdict: Verdict) -> bool:
    if not (fault and faults.is_unfinished(fault)):
        return False
    return not verdict.faulty or any(frame.function == name for frame in fault.frames[-1:])


def _hidden_only(marker: Marker, sitting: Sitting, related: str) -> Account:
    """Name the check, but repeat nothing that student code said or that it was asked."""
    check, failure = next(iter(sitting.failures.items()))
    hint = f'It passes the public checks, but fails "{check}" on other inputs of the same kind.'
    if failure.symptom == differencing.SYMPTOM:
        hint += f" {failure.seen}"
    elif (fault := failure.attempt.reply.fault) and fault.kind in FATAL:
        hint += " " + faults.describe(Fault(fault.kind), marker.program.limits)[1]
    else:
        hint += " A function must work for every input that its docstring allows."
    return Account("wrong", paragraphs(wrap(hint), related), "hidden-inputs-only", hint)


def _related(marker: Marker, verdict: Verdict) -> str:
    """What the student should know about the other functions that this one calls."""
    module_of, suite = marker.syllabus.module_of, verdict.sittings[0].suite

    def listed(names: frozenset[str]) -> tuple[str, str]:
        ordered = [name for name in module_of if name in names]
        return ", ".join(ordered), f"Fix {ordered[0]} in {module_of[ordered[0]]}.py first."

    sentences = []
    if verdict.served:
        names, advice = listed(verdict.served)
        if not marker.secrets:
            advice = ""  # The answers are given, so there are no points left to earn there.
        sentences.append(
            f"This calls your {names}, where there is a mistake or a gap. So that it does not cost "
            f"you again, this question was marked with a right version standing in. {advice}"
        )
    if verdict.faulty:
        names, advice = listed(verdict.faulty)
        why = ""
        if marker.secrets:
            why = " Nothing can stand in for a later function that does not work at all."
        sentences.append(f"This is waiting for {names}.{why} {advice}")
    if verdict.replaced.right and verdict.passed and not verdict.served:
        sentences.append(
            f"This calls your {listed(verdict.replaced.right)[0]}, where every check passes. It "
            "worked only when some of those were given the result types, the precision or the "
            "speed of the course's own. That costs you nothing, but your own programs may fail "
            "there."
        )
    if suite.drill and not marker.secrets and _ran_out_of_time(verdict) and len(verdict.used) > 1:
        sentences.append(
            "If the time goes into your earlier functions, make those faster to see a score "
            "here. The grader tries again with the course's own versions of them."
        )
    return wrap(" ".join(sentences))


def _ran_out_of_time(verdict: Verdict) -> bool:
    failures = verdict.sittings[0].failures.values()
    return any(f.attempt.reply.fault and f.attempt.reply.fault.kind == "timeout" for f in failures)
