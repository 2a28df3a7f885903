"""`python submit.py`: pack an assignment as it is on disk, finished or not."""

import argparse
import io
import zipfile

from gradkit.core.errors import UserError, suggestion
from gradkit.core.files import replace
from gradkit.core.label import FILE, Label
from gradkit.core.result import QuestionResult
from gradkit.grading.faults import RULES
from gradkit.student import ROOT, terminal
from gradkit.student.workspace import Workspace


def main(workspace: Workspace) -> int:
    names = ", ".join(workspace.assignments)
    parser = argparse.ArgumentParser(prog="python submit.py", description="Pack your work.")
    parser.add_argument("assignment", help=f"one of {names}")
    name = parser.parse_args().assignment
    if name not in workspace.assignments:
        hint = suggestion(name, workspace.assignments) or f" Choose from {names}."
        raise UserError(f"There is no assignment called {name}.{hint}")

    # The zip comes first, so that nothing in the checks can stand in its way.
    questions = list(workspace.assignments[name])
    sources = workspace.sources(workspace.module_of[question] for question in questions)
    path = ROOT / f"{name}.zip"
    course, release = (
        workspace.manifest["course"],
        workspace.manifest["assignments"][name]["release"],
    )
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(FILE, Label(name, course["id"], course["title"], release).encode())
        for module, source in sources.items():
            archive.writestr(f"{module}.py", source)
    replace(path, content.getvalue())

    result = workspace.check(questions, inside="none")
    unfinished = [question for question in result["questions"] if question["state"] != "passed"]
    parts = terminal.notes(result)
    if unfinished:
        lines = "\n".join(terminal.line(question).rstrip() for question in unfinished)
        parts.append(f"{len(unfinished)} of {len(questions)} questions are unfinished:\n{lines}")
        parts += _refusals(unfinished)
    elif any(question["score"] < question["max_score"] for question in result["questions"]):
        parts.append("Every question is answered. Only the grader can mark the fixed answers.")
    else:
        parts.append("Every question passes its public checks.")
    packed = terminal.fill(
        "Packed " + (", ".join(f"{module}.py" for module in sources) or "nothing")
    )
    print(*parts, f"{packed}.\nHand in this file: {path}", sep="\n\n")
    return 0


def _refusals(questions: list[QuestionResult]) -> list[str]:
    """The faults that may not show when the student runs the code themselves."""
    return [
        terminal.fill(f"{question['name']}: {question['hint']}")
        for question in questions
        if question["mistake"] in RULES
    ]
