"""A result as Gradescope's results.json, and as the verdicts of Otter's test cases."""

from typing import Any

from gradkit.core.result import QuestionResult, Result

_FORMATS = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
_EXPLANATION = (
    "These are the public checks, the same as in check.py. Hidden checks of the same kinds, on "
    "other inputs, decide your score."
)
# Gradescope shows no total while any test is hidden.
_SHOWN_LATER = "It appears here when grades are published."
_NEVER_SHOWN = "It is not shown here: your instructor will give it to you."


def results_json(result: Result, show_hidden: bool, leaderboard: bool) -> dict[str, Any]:
    if result["status"] != "graded":
        return ungraded_json(result["reason"], result["score"])
    questions = result["questions"]
    tests = [_public(question) for question in questions]
    tests += [_scored(question, show_hidden) for question in questions]
    board = [
        {"name": q["name"], "value": q["metric"]} for q in questions if q["metric"] is not None
    ]
    when = _SHOWN_LATER if show_hidden else _NEVER_SHOWN
    return {
        "score": result["score"],
        "output": "\n\n".join([f"{_EXPLANATION} {when}", *result["notes"]]),
        "stdout_visibility": "hidden",
        "tests": tests,
        **({"leaderboard": board} if leaderboard else {}),
        **_FORMATS,
    }


def ungraded_json(reason: str, score: float | None = None) -> dict[str, Any]:
    """With no `score`, it is the grader's fault. Gradescope needs a number even then."""
    if score is None:
        reason = (
            "This was not graded, through no fault of yours, and the 0 is not your score. "
            f"Tell your instructor. {reason}"
        )
    test = {"name": "Not graded", "status": "failed", "output": reason, "visibility": "visible"}
    shown = {"output": reason, "stdout_visibility": "hidden", "tests": [test]}
    return {"score": score or 0, **shown, **_FORMATS}


def confirm(result: Result, name: str, position: int) -> None:
    """Fail, as an Otter test case does, unless that check of the question passed."""
    if result["status"] != "graded":
        raise AssertionError(f"Not graded ({result['status']}). {result['reason']}")
    question = next(question for question in result["questions"] if question["name"] == name)
    checks, check = question["checks"], question["checks"][position]
    if check["passed"] and "note" in check:
        raise AssertionError("This check found nothing wrong, but it is not counted.")
    if check["passed"]:
        return
    said = any(not c["passed"] and c["hidden"] <= check["hidden"] for c in checks[:position])
    feedback = question["feedback" if check["hidden"] else "public_feedback"]
    raise AssertionError("see above" if said else f"\n{feedback}")


def _public(question: QuestionResult) -> dict[str, Any]:
    checks = [check for check in question["checks"] if not check["hidden"]]
    return {
        "name": f"{question['name']}: public checks",
        "status": "passed" if all(check["passed"] for check in checks) else "failed",
        "output": question["public_feedback"] or "All public checks pass.",
        "visibility": "visible",
    }


def _scored(question: QuestionResult, show_hidden: bool) -> dict[str, Any]:
    lines = [
        f"{'passed' if check['passed'] else 'FAILED'}  {check['name']}  [{check['points']:g}]"
        for check in question["checks"]
        if check["points"]
    ]
    return {
        "name": question["name"],
        "score": question["score"],
        "max_score": question["max_score"],
        "output": "\n".join([*lines, "", question["feedback"]]).strip(),
        "visibility": "after_published" if show_hidden else "hidden",
    }
