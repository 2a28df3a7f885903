"""Grade one question."""

from dataclasses import replace

import numpy as np

from gradkit.core.result import QuestionResult
from gradkit.core.text import paragraphs, wrap
from gradkit.grading import credit
from gradkit.grading.feedback import final_feedback, is_own_failure, public_feedback
from gradkit.grading.findings import Findings, investigate
from gradkit.grading.follow_through import Grading
from gradkit.grading.verdict import Verdict


@np.errstate(all="ignore")  # Wrong results may overflow wherever they are compared.
def grade_question(
    grading: Grading, name: str, points: float, look_inside: bool = True
) -> QuestionResult:
    """Without `look_inside` it is quicker, but finds no slip, and gives no credit for one."""
    is_graded, source = grading.context.is_graded, grading.context.source
    public = grading.explained(name)
    final = grading.explained(name, hidden=is_graded)
    has_slip = look_inside and is_own_failure(grading, public)
    findings = investigate(grading, public) if has_slip else Findings()

    checks = credit.check_results(public, final, points, is_graded)
    edited = findings.after_one_edit and Verdict(findings.after_one_edit.deciding, public.replaced)
    if not final.passed:
        best = credit.partial_credit(final, edited, source.slip_credit)
        checks = credit.with_credit(checks, best, points)

    early = public_feedback(grading, public, findings)
    if edited and not edited.passed_first_check:  # The edit only happens to suit the public inputs.
        shown = public_feedback(grading, public, replace(findings, repair=None))
    else:
        shown = early
    feedback = final_feedback(grading, final, public, shown, findings)
    is_marked_down = is_graded and feedback.state == "wrong"
    why = wrap(credit.explanation(checks, final, points)) if is_marked_down else ""
    scores = final.runs[-1].scores
    result: QuestionResult = {
        "name": name,
        "score": credit.total(checks),
        "max_score": points,
        "state": feedback.state,
        "mistake": feedback.mistake,
        "hint": feedback.hint,
        "spots": list(feedback.spots),
        "feedback": paragraphs(feedback.text, why),
        "public_feedback": early.text,
        "served": [each for each in source.module_of if each in final.substituted],
        "metric": scores[-1] if scores else None,
        "checks": checks,
    }
    if not is_graded:
        result["ladder"] = list(feedback.ladder or [feedback.text])
    return result
