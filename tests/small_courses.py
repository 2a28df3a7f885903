"""Write a course of a few lines, and take it down each route to a grade."""

import json
import shutil
import sys
import textwrap
import zipfile

from gradkit.instructor.course.loader import SETTINGS, builtin_course, load_course
from gradkit.instructor.release.archive import zipped
from helpers import run, scores, write


def write_course(root, **assignments):
    """Each assignment is (its settings, its question names, its solution, its checks).

    Its module has its name. A line that says `...` opens a solution, which runs to a blank line.
    """
    settings = f'title = "Small"\nseed = "s"\noffer = {json.dumps(list(assignments))}\n'
    (root / "solutions").mkdir(parents=True)
    (root / "student_template").mkdir()
    for file in ("check.py", "submit.py"):
        shutil.copy(builtin_course() / "student_template" / file, root / "student_template")
    for name, (extra, questions, solution, checks) in assignments.items():
        settings += (
            f'[assignments.{name}]\ntitle = "{name}"\n{extra}\n[assignments.{name}.points]\n'
        )
        settings += "".join(f"{question} = 10\n" for question in questions)
        folder = root / "assignments" / name
        folder.mkdir(parents=True)
        (folder / "checks.py").write_text(textwrap.dedent(checks))
        (folder / "handout.md").write_text("".join(f"::: question {q}\n\n" for q in questions))
        paragraphs = [
            f"{text.replace('...', '# BEGIN SOLUTION')}\n    # END SOLUTION"
            if "..." in text
            else text
            for text in textwrap.dedent(solution).strip().split("\n\n")
        ]
        (root / "solutions" / f"{name}.py").write_text("\n\n\n".join(paragraphs) + "\n")
    (root / SETTINGS).write_text(settings)
    return load_course(root)


def student_folder(dist, folder, sources=None):
    with zipfile.ZipFile(dist / "student.zip") as archive:
        archive.extractall(folder)
    run(sys.executable, "check.py", cwd=folder, status=1)
    return write(folder, sources or {})


def otter_scores(dist, assignment, sources, folder):
    (folder / "work.zip").write_bytes(zipped({f"{m}.py": text for m, text in sources.items()}))
    run("otter", "run", "-a", dist / f"{assignment}-autograder.zip", "work.zip", cwd=folder)
    return scores(json.loads((folder / "results.json").read_text()))
