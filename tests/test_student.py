"""The student's workspace, used as a student would."""

import json
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import numpy as np
import pytest

from gradkit.instructor.course.samples import submission
from helpers import question, run, with_body, with_code, words, write
from notebooks import execute


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """An interpreter that has NumPy and nothing else."""
    folder = tmp_path_factory.mktemp("bare")
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    (packages,) = folder.glob("lib/*/site-packages")
    for part in Path(np.__file__).parents[1].glob("numpy*"):
        (packages / part.name).symlink_to(part)
    return folder / "bin" / "python"


@pytest.fixture
def check(python, workspace, tmp_path):
    def check(*arguments, status=1, **options):
        return run(
            python, workspace / "check.py", *arguments, cwd=tmp_path, status=status, **options
        )

    return check


def test_the_first_screen_shows_progress_and_one_question(check):
    screen = check()
    assert screen.count("[...") == 3
    assert "linear: not started  (outputs.py, line 9)" in screen
    assert "sigmoid" not in screen
    assert len(screen.splitlines()) < 15 and max(map(len, screen.splitlines())) < 80


def test_the_reference_passes_everything(course, workspace, check):
    write(workspace, submission(course))
    result = json.loads(check("--json", status=0))
    assert (result["score"], len(result["questions"])) == (300, 45)
    assert "margin is +" in words(check("train_digits", status=0))


def test_wrong_waiting_and_not_started_differ(course, workspace, check):
    write(workspace, submission(course, ["softmax-no-shift"], unfinished=["entropy"]))
    result = json.loads(check("hw1", "--json"))
    states = [
        question(result, name)["state"]
        for name in ("softmax", "softmax_cross_entropy_grad", "entropy")
    ]
    assert states == ["wrong", "waiting", "not started"]
    assert question(result, "softmax")["mistake"] == "softmax-no-shift"
    assert "Fix softmax in outputs.py first" in words(check("softmax_cross_entropy_grad"))


def test_every_known_mistake_is_named_from_the_recording(course, workspace):
    cases = [
        (variant.id, variant.question, course.module_of[variant.question], variant.sources()[0])
        for variant in course.mistakes.values()
    ]
    (workspace / "cases.json").write_text(json.dumps(cases))
    write(workspace, submission(course))
    script = """
import json, pathlib
from gradkit.student.workspace import Launcher, Workspace
workspace = Workspace(Launcher("none"))
for identity, name, module, addition in json.load(open("cases.json")):
    reference = workspace.path(module).read_text()
    workspace.path(module).write_text(reference + addition)
    if workspace.check([name], inside="none")["questions"][0]["mistake"] != identity:
        print(identity)
    workspace.path(module).write_text(reference)
workspace.launcher.close()
"""
    assert len(cases) >= 120
    assert run(sys.executable, "-c", script, cwd=workspace) == ""


def test_prints_and_a_traceback_of_their_own_code(course, workspace, check):
    write(
        workspace, with_body(course, "sigmoid", "print('got é 🙂', a.shape)\nreturn a @ a.nothing")
    )
    screen = check("sigmoid", env={"PYTHONIOENCODING": "cp1252", "LC_ALL": "C"})
    assert "got" in screen and "(2,)" in screen
    assert "return a @ a.nothing" in screen
    assert "gradkit" not in screen and "\x1b" not in screen


def test_a_typo_gets_the_nearest_name(check):
    assert "Did you mean softmax?" in check("sofmax", status=2)


def test_files_named_like_libraries_do_no_harm(course, workspace, check):
    write(workspace, submission(course) | dict.fromkeys(["numpy", "random", "json"], b"1 / 0"))
    assert "passed" in check("softmax", status=0)


def test_debug_stops_at_a_breakpoint_with_the_failing_input(course, workspace, check):
    body = "breakpoint()\nreturn np.exp(a) / np.exp(a).sum(1, keepdims=True)"
    write(workspace, with_body(course, "softmax", body))
    screen = check("--debug", "softmax", input="p a.max() > 700\nc\n")
    assert str(workspace / "outputs.py") in screen
    assert "True" in screen and "nan" in screen


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_reset_restores_one_stub_and_keeps_a_copy(course, workspace, check, newline):
    sources = submission(course)
    broken = sources["outputs"].replace(b"return powers /", b"\n# note\n    return (powers /")
    write(workspace, sources | {"outputs": broken.replace(b"\n", newline)})
    check("--reset", "softmax", status=0)
    expected = submission(course, unfinished=["softmax"])["outputs"]
    assert (workspace / "outputs.py").read_bytes() == expected.replace(b"\n", newline)
    assert (workspace / "backups/outputs.py.1.bak").read_bytes() == broken.replace(b"\n", newline)


def test_watch_reruns_on_save(course, python, workspace):
    command = [python, "check.py", "linear", "--watch", "--json"]
    with subprocess.Popen(command, cwd=workspace, stdout=subprocess.PIPE) as watcher:
        try:
            assert json.loads(watcher.stdout.readline())["score"] == 0
            (workspace / "draft").write_bytes(submission(course)["outputs"])
            (workspace / "draft").replace(workspace / "outputs.py")
            assert json.loads(watcher.stdout.readline())["score"] == 5
        finally:
            watcher.send_signal(signal.SIGTERM)


def test_nothing_relies_on_fork(course, python, workspace):
    write(workspace, submission(course, ["softmax-no-shift"]))
    script = "import os, runpy; del os.fork; runpy.run_path('check.py', run_name='__main__')"
    result = json.loads(run(python, "-c", script, "outputs", "--json", cwd=workspace, status=1))
    assert [each["state"] for each in result["questions"]] == [
        "passed",
        "passed",
        "wrong",
        "passed",
    ]


@pytest.mark.parametrize("version", [None, "1.19.5"])
def test_a_missing_or_old_numpy_gets_one_line(workspace, tmp_path, version):
    if version:
        (tmp_path / "numpy.py").write_text(f"__version__ = {version!r}")
    options = {"cwd": workspace, "env": {"PYTHONPATH": str(tmp_path)}, "status": 2}
    (line,) = run(sys.executable, "-S", "check.py", **options).splitlines()
    assert line.endswith("-m pip install --upgrade numpy")


def test_submit_packs_what_is_needed_finished_or_not(course, python, workspace):
    sources = with_code(course, mine="X = 1", unused="Y = 1", capacity="import mine, plots")
    write(workspace, with_body(course, "classify", "raise NotImplementedError", sources))
    screen = run(python, "submit.py", "hw2", cwd=workspace)
    assert "classify" in screen and "unfinished" in screen
    with zipfile.ZipFile(workspace / "hw2.zip") as archive:
        packed = {name.partition(".")[0] for name in archive.namelist()}
    assert packed == {"submission", "mine", "outputs", "losses", *course.assignment("hw2").modules}
    assert (
        json.loads(run("gradkit", "check", "hw2", workspace / "hw2.zip", "--json"))["score"] == 96
    )


def test_pytest_has_one_test_a_question(course, workspace):
    write(workspace, submission(course, ["softmax-no-shift"], unfinished=["relu"]))
    assert "45 tests collected" in run("pytest", "--collect-only", "-q", cwd=workspace)
    screen = run("pytest", "-q", "-k", "entropy_bits or [softmax]", cwd=workspace, status=1)
    assert "1 failed, 1 passed" in screen and "--debug softmax" in screen


@pytest.mark.parametrize("assignment", ["hw1", "hw2", "hw3"])
def test_notebooks_run_top_to_bottom_on_the_stubs(course, workspace, monkeypatch, assignment):
    text, _ = execute(nbformat.read(workspace / f"{assignment}.ipynb", 4), workspace, monkeypatch)
    assert text.count("Not written yet") == len(course.assignment(assignment).points)
    assert "Traceback" not in text


def test_a_notebook_sees_the_modules_as_last_saved(course, workspace, monkeypatch):
    save = f"open('outputs.py', 'wb').write({submission(course)['outputs']!r})"
    cells = ["import otter; grader = otter.Notebook('hw1.ipynb')", "grader.check('softmax')", save]
    notebook = nbformat.v4.new_notebook(
        cells=[nbformat.v4.new_code_cell(c) for c in [*cells, cells[1]]]
    )
    text, _ = execute(notebook, workspace, monkeypatch)
    assert text.index("Not written yet") < text.index("All test cases passed")
