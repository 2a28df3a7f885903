"""The files of an assignment's autograder zip: Otter's own, with our scripts in place of its."""

import json
import os
import tempfile
import zipfile
from pathlib import Path

import msgspec
import nbformat.v4

from gradkit.core.suite import score_lines
from gradkit.instructor.course.loader import ENGINE, Assignment, Course, read_tree
from gradkit.instructor.gradescope import BUNDLE, PLUGINS
from gradkit.instructor.release.templating import fill

_DRIVER = "gradkit_driver.ipynb"
_SCRIPTS = ("setup.sh", "run_autograder", "run_otter.py", "requirements.txt")
_UNNEEDED = (
    "student/",
    *(f"instructor/{part}/" for part in ("classroom", "commands", "release", "upgrade", "verify")),
)


def autograder(course: Course, assignment: Assignment) -> dict[str, bytes]:
    scripts = {
        name: fill(
            f"gradescope/{name}.j2",
            assignment=assignment.name,
            bundle=BUNDLE,
            packages=course.settings.packages,
        )
        for name in _SCRIPTS
    }
    engine = {
        f"gradkit/{path}": content
        for path, content in read_tree(ENGINE, skip="builtin").items()
        if path.endswith(".py") and not path.startswith(_UNNEEDED)
    }
    material = {
        path: content
        for path, content in course.files().items()
        if not path.startswith("student_template/") and not path.endswith((".png", ".svg", ".md"))
    }
    # `otter grade` copies nothing else into its image.
    bundle = {f"files/{BUNDLE}/{path}": content for path, content in (engine | material).items()}
    return _generate(_inputs(course, assignment)) | scripts | bundle


def _inputs(course: Course, assignment: Assignment) -> dict[str, bytes]:
    """What Otter's generator takes: a test file a question, a configuration, and our notebook."""
    options = msgspec.structs.asdict(course.settings.gradescope)
    config = {key: value for key, value in options.items() if key != "leaderboard"}
    config["plugins"] = [f"{PLUGINS}.MoveUpload", f"{PLUGINS}.PartialCredit"]
    cell = nbformat.v4.new_code_cell(
        fill("gradescope/driver.py.j2", bundle=BUNDLE).decode(), id="driver"
    )
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata={"kernelspec": kernel})
    files = {
        "otter_config.json": json.dumps(config).encode(),
        _DRIVER: nbformat.v4.writes(notebook).encode(),
    }
    for name, points in assignment.points.items():
        checks = score_lines(course.questions[name].weights, points)
        files[f"tests/{name}.py"] = fill("gradescope/test.py.j2", name=name, checks=checks)
    return files


def _generate(inputs: dict[str, bytes]) -> dict[str, bytes]:
    from otter.generate import main as generate

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "tests").mkdir()
        for name, content in inputs.items():
            Path(folder, name).write_bytes(content)
        before = Path.cwd()
        os.chdir(folder)  # The generator works in the current folder.
        try:
            generate(files=[_DRIVER])
            with zipfile.ZipFile("autograder.zip") as archive:
                return {name: archive.read(name) for name in archive.namelist()}
        finally:
            os.chdir(before)
