"""`python check.py`: where the student stands, and the one thing to fix next."""

import argparse
import json
import time

from gradkit.core.result import QuestionResult, Result
from gradkit.student import terminal
from gradkit.student.workspace import Workspace

_POLL = 0.02


def main(workspace: Workspace) -> int:
    parser = argparse.ArgumentParser(prog="python check.py", description="Check your work.")
    parser.add_argument("target", nargs="?", help="an assignment or a question (default: all)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--watch", action="store_true", help="check again whenever you save")
    mode.add_argument("--debug", metavar="QUESTION", help="run its failing input in this process")
    mode.add_argument("--reset", metavar="FUNCTION", help="restore its stub, and keep a copy")
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    options = parser.parse_args()
    if not (options.json or options.watch):  # Those two show it among the notes.
        while workspace.news:
            print(terminal.fill(workspace.news.pop(0)), end="\n\n")
    if options.debug:
        from gradkit.student.debug import debug

        return debug(workspace, workspace.choose_one(options.debug))
    if options.reset:
        from gradkit.student.reset import reset

        return reset(workspace, options.reset)
    questions = workspace.choose(options.target)
    if options.watch:
        _watch(workspace, questions, options.json)
    result = workspace.check(questions)
    print(
        json.dumps(result, indent=1) if options.json else _screen(workspace, result, listing=True)
    )
    return int(_unfinished(result) is not None)


def _screen(workspace: Workspace, result: Result, listing: bool) -> str:
    questions, focus = result["questions"], _unfinished(result)
    # An accuracy check's margin is worth seeing even when it passes.
    shown = [focus] if focus else [q for q in questions if q["metric"] or len(questions) == 1]
    parts = [_overview(workspace, result, listing)] if len(questions) > 1 else []
    parts += terminal.notes(result)
    parts += [terminal.detail(question, workspace.place(question["name"])) for question in shown]
    if focus and focus["hint"] and terminal.overflows(parts[-1]) and listing:
        parts.append(terminal.fill(f"In short, {focus['name']}: {focus['hint']}"))
    return "\n\n".join([*parts, *filter(None, [_next_step(workspace, result)])])


def _unfinished(result: Result) -> QuestionResult | None:
    unfinished = [question for question in result["questions"] if question["state"] != "passed"]
    return min(unfinished, key=lambda question: question["state"] == "waiting", default=None)


def _overview(workspace: Workspace, result: Result, listing: bool) -> str:
    lines = []
    for name, points in workspace.assignments.items():
        if questions := [
            question for question in result["questions"] if question["name"] in points
        ]:
            title = workspace.manifest["assignments"][name]["title"]
            lines.append(terminal.progress(name, title, questions))
    if len(lines) > 1 or not listing:
        return "\n".join([*lines, terminal.legend()])
    return "\n".join([*lines, "", *(terminal.line(q).rstrip() for q in result["questions"])])


def _next_step(workspace: Workspace, result: Result) -> str:
    focus, names = _unfinished(result), [question["name"] for question in result["questions"]]
    if focus and focus["state"] == "not started":
        handout = workspace.owner(focus["name"])
        return f"Next: read about {focus['name']} in {handout}.html, and write it."
    if focus:
        return ""
    whole = [name for name, points in workspace.assignments.items() if set(points) <= set(names)]
    steps = "".join(f"\n  python submit.py {name}" for name in whole)
    return f"Every check passes. To hand in:{steps}" if whole else "Next: python check.py"


def _watch(workspace: Workspace, questions: list[str], as_json: bool) -> None:
    seen = None
    while True:
        time.sleep(_POLL)
        if seen == (seen := workspace.sources(workspace.module_of.values())):
            continue
        if as_json:
            print(json.dumps(workspace.check(questions)))
            continue
        print("Checking...")
        result = workspace.check(questions)
        focus = _unfinished(result)
        more = f"... For the rest: python check.py {focus['name'] if focus else ''}"
        terminal.redraw(_screen(workspace, result, listing=False), more)
        print("Watching for saves. Ctrl-C stops.")
