"""Grade the submission in Gradescope's folder layout, and write results.json."""

import json
import os
import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from gradkit.core.errors import UserError
from gradkit.core.result import Result
from gradkit.execution.launcher import Confinement, Launcher
from gradkit.instructor.course.settings import read_settings
from gradkit.instructor.gradescope import BUNDLE, PLUGINS
from gradkit.instructor.gradescope.driver import RESULT_FILE, RESULT_VARIABLE
from gradkit.instructor.views.gradescope import results_json, ungraded_json

# Gradescope stops a run after 10 minutes, and records a zero.
_SECONDS = 420
UNCONFINED = "GRADKIT_UNCONFINED"


def main(assignment: str, root: str, *flags: str) -> None:
    folder = Path(root).resolve()
    if "--print-result" in flags:  # under `otter run`, on the instructor's own machine
        confinement: Confinement = "none" if os.environ.get(UNCONFINED) == "1" else "full"
        return print(json.dumps(_grade(assignment, folder, folder / "upload", confinement)))
    _write(folder, ungraded_json("The run stopped before it had finished."))
    try:
        result = _grade(assignment, folder, folder / "submission", "container")
        options = read_settings(_course_folder(folder) / "assignments" / "course.toml").gradescope
        results = results_json(result, options.show_hidden, options.leaderboard)
        if result["status"] != "error":
            results["score"] = _otter_score(folder, result)
    except Exception as error:
        results = ungraded_json(f"The grader failed: {error}")
    _write(folder, results)


def _grade(assignment: str, root: Path, upload: Path, confinement: Confinement) -> Result:
    # The worker warms up while this process loads the course.
    with closing(Launcher(confinement)) as launcher:
        from gradkit.instructor.attempt import failed, grade_found
        from gradkit.instructor.course.loader import load_course
        from gradkit.instructor.grader import Grader
        from gradkit.instructor.intake.submission import find_work
        from gradkit.instructor.intake.tree import Folder, on_disk

        course = load_course(_course_folder(root))
        asked, student = course.assignment(assignment), _student(root)
        top = on_disk(upload)
        assert isinstance(top, Folder)
        # Otter copies the zip's own files into the upload, and those hold the solutions.
        found = find_work([entry for entry in top.entries() if entry.name != BUNDLE], course, asked)
        if found.other_course:
            found.rejection = (
                f"This was packed in another course: {found.other_course}. Unzip this course's "
                "student.zip over your folder, and run submit.py again."
            )
        try:
            grader = Grader(course, launcher=launcher)
        except UserError as error:
            reason = str(error).replace("add --unconfined", f"set {UNCONFINED}=1 for `otter run`")
            return failed(asked, student, reason)
        with grader:
            grader.seconds = _SECONDS
            return grade_found(grader, asked, student, found)


def _course_folder(root: Path) -> Path:
    return root / "source" / "files" / BUNDLE


def _student(root: Path) -> str:
    """Seeds the hidden inputs. The metadata is empty under Otter's own commands."""
    try:
        users = json.loads((root / "submission_metadata.json").read_bytes())["users"]
        return min(str(user.get("sid") or user["email"]) for user in users)
    except (OSError, ValueError, LookupError, TypeError):
        return "student"


def _otter_score(root: Path, result: Result) -> float:
    """Run Otter's test files on the result, beside an empty submission that cannot mislead it."""
    from otter.run.run_autograder import main as run_otter

    with tempfile.TemporaryDirectory() as temporary:
        stage = Path(temporary)
        (stage / "source").symlink_to(root / "source")
        for folder in ("submission", "results"):
            (stage / folder).mkdir()
        (stage / RESULT_FILE).write_text(json.dumps(result))
        (stage / "submission_metadata.json").write_text("{}")  # Otter gives this to its plugins.
        os.environ[RESULT_VARIABLE] = str(stage / RESULT_FILE)
        run_otter(str(stage), logo=False, plugins=[f"{PLUGINS}.PartialCredit"])
        otter = json.loads((stage / "results" / "results.json").read_bytes())
        shutil.copy(stage / "results" / "results.pkl", root / "results")  # for `otter grade`
    total = sum(test.get("score", 0) for test in otter["tests"])
    if (
        len(otter["tests"]) <= len(result["questions"])
        or abs(total - (result["score"] or 0)) > 0.01
    ):
        raise RuntimeError("Otter's test files did not confirm the result.")
    return round(float(otter.get("score", total)), 4)


def _write(root: Path, results: dict[str, Any]) -> None:
    draft = root / "results" / "results.json.part"
    draft.write_text(json.dumps(results, indent=1, allow_nan=False))
    draft.replace(draft.with_suffix(""))
