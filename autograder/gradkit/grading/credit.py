"""The points for one question, line by line, with partial credit for work that is nearly right."""

from typing import NamedTuple

from gradkit.core.result import CheckResult
from gradkit.core.suite import score_lines
from gradkit.core.text import listed
from gradkit.grading.verdict import Verdict

NOT_COUNTED = "not counted"


class Credit(NamedTuple):
    share: float  # of the question's points, in all
    title: str
    reason: str


def check_results(
    public: Verdict, final: Verdict, points: float, is_graded: bool
) -> list[CheckResult]:
    """A check that finds nothing wrong has passed, even where it earns nothing."""
    results: list[CheckResult] = []
    for line in score_lines(public.suite.weights, points, with_hidden=is_graded):
        verdict = final if line.hidden else public
        result: CheckResult = {
            "name": line.title,
            "hidden": line.hidden,
            "passed": line.check in verdict.earning_checks(),
            "points": line.points,
        }
        if not result["passed"] and verdict.finds_nothing(line.check):
            result |= {"passed": True, "points": 0, "note": NOT_COUNTED}
        results.append(result)
    return results


def partial_credit(final: Verdict, edited: Verdict | None, slip_credit: float) -> Credit | None:
    """The best that the work can claim. `edited` is the verdict after one small edit."""
    if any(failure.broke_a_rule for run in final.runs for failure in run.failures.values()):
        return None
    offers = []
    parts = final.suite.right_parts(final.runs)
    if parts and final.max_share == 1:
        names = listed([f"`{name}`" for name in parts])
        reason = (
            f"A part of the result earns its share of each check in which it is right: {names}."
        )
        offers.append(Credit(sum(parts.values()), "right parts of the result", reason))
    if edited:
        outcome = "makes your code right" if edited.passed else "makes more checks pass"
        reason = (
            f"One small change {outcome}. You get {slip_credit:.0%} of the changed code's points."
        )
        offers.append(Credit(slip_credit * edited.share, "one small slip", reason))
    return max(offers, default=None)


def with_credit(
    checks: list[CheckResult], credit: Credit | None, points: float
) -> list[CheckResult]:
    """With one more line, for what the credit adds to the checks' points."""
    extra = round(credit.share * points + 1e-9 - total(checks), 2) if credit else 0
    if not credit or extra <= 0:
        return checks
    is_hidden = any(check["hidden"] for check in checks)
    line: CheckResult = {
        "name": f"partial credit: {credit.title}",
        "hidden": is_hidden,
        "passed": True,
        "points": extra,
        "note": credit.reason,
    }
    return [*checks, line]


def total(checks: list[CheckResult]) -> float:
    return round(sum(check["points"] for check in checks if check["passed"]), 2)


def explanation(checks: list[CheckResult], final: Verdict, points: float) -> str:
    """Why a wrong answer got each of its points."""
    earned = [check for check in checks if check["passed"] and check["points"]]
    sentences = [f"You get {total(checks):g} of {points:g} points."]
    passed = [
        f'"{check["name"].removesuffix(" (hidden)")}" ({check["points"]:g})'
        for check in earned
        if "note" not in check
    ]
    if passed:
        sentences.append(f"These checks earn points: {listed(passed)}.")
    elif not final.passed_first_check and len(final.suite.weights) > 1:
        sentences.append(f'The checks earn none, because "{final.suite.weights[0].check}" fails.')
    for check in earned:
        if "note" in check:
            sentences.append(f"Partial credit adds {check['points']:g}. {check['note']}")
    return " ".join(sentences)
