"""The same checks for pytest, and for Otter's `grader.check` in a notebook."""

from contextlib import closing

from gradkit.execution.launcher import Launcher
from gradkit.student import terminal
from gradkit.student.update import update
from gradkit.student.workspace import Workspace


def questions() -> list[str]:
    assignments = update()[0]["assignments"].values()
    return [name for each in assignments if not each["closed"] for name in each["points"]]


def failure(name: str, workspace: Workspace) -> str:
    """What is wrong with the question, in the files as last saved. Anything else is printed."""
    result = workspace.check([name])
    (question,) = result["questions"]
    if question["state"] != "passed":
        return "\n\n".join(
            [terminal.detail(question, workspace.place(name)), *terminal.notes(result)]
        )
    for text in filter(None, [*terminal.notes(result), question["feedback"]]):
        print(text)
    return ""


def require(name: str) -> None:
    with closing(Launcher("none")) as launcher:
        if text := failure(name, Workspace(launcher)):
            raise AssertionError(f"\n\n{text}")
