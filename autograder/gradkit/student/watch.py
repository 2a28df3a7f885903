"""`python check.py --watch`: check again after each save, and show more at the press of a key."""

import json
import time
from typing import NoReturn

from gradkit.core.result import Result
from gradkit.student import screen, terminal
from gradkit.student.keys import keyboard
from gradkit.student.workspace import Workspace

_POLL = 0.02


def watch(workspace: Workspace, questions: list[str], as_json: bool) -> NoReturn:
    seen, pages, page = None, [""], 0
    with keyboard() as pressed:
        while True:
            time.sleep(_POLL)
            sources = workspace.sources(workspace.module_of.values())
            if sources != seen and as_json:
                print(json.dumps(workspace.check(questions)))
            elif sources != seen:
                print("Checking...")
                pages, page = _pages(workspace, workspace.check(questions, inside="first")), 0
                _show(pages, page)
            elif pressed().lower() == "h" and not as_json:
                page = (page + 1) % len(pages)
                _show(pages, page)
            seen = sources


def _pages(workspace: Workspace, result: Result) -> list[str]:
    """Every step of the feedback, in pieces that fit the screen."""
    focus = screen.focus(result)
    steps = range(1, len(focus["ladder"])) if focus else ()
    texts = [screen.first(workspace, result, is_watching=True)]
    texts += [screen.step(focus, step) for step in steps if focus]
    return [page for text in texts for page in terminal.pages(text)]


def _show(pages: list[str], page: int) -> None:
    more = (
        "Press h for more help. " if page + 1 < len(pages) else "Press h to go back. " * bool(page)
    )
    terminal.redraw(f"{pages[page]}\n\n{more}Watching for saves. Ctrl-C stops.")
