"""What check.py shows: where the student stands, and the one thing to fix next."""

from gradkit.core.result import QuestionResult, Result
from gradkit.core.text import paragraphs
from gradkit.student import terminal
from gradkit.student.workspace import Workspace

_MAX_LISTED = 5


def focus(result: Result) -> QuestionResult | None:
    unfinished = [question for question in result["questions"] if question["state"] != "passed"]
    return min(unfinished, key=lambda question: question["state"] == "waiting", default=None)


def first(workspace: Workspace, result: Result, is_watching: bool = False) -> str:
    questions, wrong = result["questions"], focus(result)
    # An accuracy check's margin is worth seeing even when it passes, if there is room.
    scored = [q for q in questions if q["metric"] or len(questions) == 1]
    shown = [wrong] if wrong else scored if len(scored) <= _MAX_LISTED else []
    parts = [_overview(workspace, result, is_watching)] if len(questions) > 1 else []
    details = [terminal.detail(q, workspace.place(q["name"]), q["ladder"][0]) for q in shown]
    notes = terminal.notes(result)
    # The end of the text stays in view, but when watching it is the start.
    parts += details + notes if is_watching else notes + details
    if wrong and wrong["hint"] and not is_watching and terminal.overflows(details[-1]):
        parts.append(terminal.fill(f"In short, {wrong['name']}: {wrong['hint']}"))
    return paragraphs(*parts, _next_step(workspace, result), "" if is_watching else more(wrong, 0))


def step(question: QuestionResult, number: int) -> str:
    steps = question["ladder"]
    return terminal.detail(question, f"hint {number} of {len(steps) - 1}", steps[number])


def more(question: QuestionResult | None, shown: int) -> str:
    has_more = question and shown + 1 < len(question["ladder"])
    return (
        f"For more help: python check.py {question['name']} --hint" if question and has_more else ""
    )


def _overview(workspace: Workspace, result: Result, is_watching: bool) -> str:
    lines, wrong = {}, focus(result)
    width = max(map(len, workspace.assignments.values()))
    for name, points in workspace.assignments.items():
        questions = [question for question in result["questions"] if question["name"] in points]
        if questions:
            title = workspace.manifest["assignments"][name]["title"]
            lines[name] = terminal.progress(name, title, questions, width)
    if is_watching and wrong and wrong["state"] == "wrong":  # The feedback needs the room.
        return lines[workspace.owner(wrong["name"])]
    if len(lines) > 1 or is_watching:
        return "\n".join([*lines.values(), terminal.legend()])
    listing = [terminal.line(question).rstrip() for question in result["questions"]]
    return "\n".join([*lines.values(), "", *listing])


def _next_step(workspace: Workspace, result: Result) -> str:
    wrong, names = focus(result), [question["name"] for question in result["questions"]]
    if wrong and wrong["state"] == "not started":
        handout = workspace.owner(wrong["name"])
        return f"Next: read about {wrong['name']} in {handout}.html, and write it."
    if wrong:
        return ""
    whole = [name for name, points in workspace.assignments.items() if set(points) <= set(names)]
    if len(whole) > _MAX_LISTED:
        return (
            f"Every check passes. To hand in {whole[-1]}, for example: python submit.py {whole[-1]}"
        )
    steps = "".join(f"\n  python submit.py {name}" for name in whole)
    return f"Every check passes. To hand in:{steps}" if whole else "Next: python check.py"
