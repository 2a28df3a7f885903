"""Grade one question."""

from gradkit.core.result import CheckResult, QuestionResult
from gradkit.core.suite import score_lines
from gradkit.grading.feedback import final_feedback, public_feedback
from gradkit.grading.follow_through import Grading


def grade_question(grading: Grading, name: str, points: float) -> QuestionResult:
    is_graded = grading.context.is_graded
    public = grading.explained(name)
    final = grading.explained(name, hidden=is_graded)

    earned_in_public, earned = public.earning_checks(), final.earning_checks()
    checks: list[CheckResult] = [
        {
            "name": line.title,
            "hidden": line.hidden,
            "passed": line.check in (earned if line.hidden else earned_in_public),
            "points": line.points,
        }
        for line in score_lines(public.suite.weights, points, with_hidden=is_graded)
    ]

    early = public_feedback(grading, public)
    feedback = final_feedback(grading, final, public, early)
    scores = final.runs[-1].scores
    return {
        "name": name,
        "score": round(sum(check["points"] for check in checks if check["passed"]), 2),
        "max_score": points,
        "state": feedback.state,
        "mistake": feedback.mistake,
        "hint": feedback.hint,
        "feedback": feedback.text,
        "public_feedback": early.text,
        "served": [each for each in grading.context.source.module_of if each in final.substituted],
        "metric": scores[-1] if scores else None,
        "checks": checks,
    }
