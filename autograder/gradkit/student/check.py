"""`python check.py` and its options."""

import argparse
import json

from gradkit.core.text import paragraphs
from gradkit.student import hints, screen, terminal
from gradkit.student.workspace import Workspace


def main(workspace: Workspace) -> int:
    parser = argparse.ArgumentParser(prog="python check.py", description="Check your work.")
    parser.add_argument("target", nargs="?", help="an assignment or a question (default: all)")
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument("--watch", action="store_true", help="check again whenever you save")
    mode.add_argument("--hint", action="store_true", help="show one more step of help each time")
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
        from gradkit.student.watch import watch

        watch(workspace, questions, options.json)
    result = workspace.check(questions, inside="all" if options.json else "first")
    focus = screen.focus(result)
    if options.json:
        print(json.dumps(result, indent=1))
    elif options.hint and focus and len(focus["ladder"]) > 1:
        step = hints.next_step(focus)
        print(paragraphs(screen.step(focus, step), screen.more(focus, step)))
    else:
        last = "There are no more hints for this." if options.hint and focus else ""
        print(paragraphs(screen.first(workspace, result), last))
    return int(focus is not None)
