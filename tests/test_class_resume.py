"""Stopping a class run, and running it again."""

import json
import os
import random
import resource
import shutil
import signal
import subprocess
import sys
import time

import psutil
import pytest

from gradkit.instructor.classroom.inputs import Inputs
from gradkit.instructor.classroom.run import grade_class
from gradkit.instructor.course.loader import ENGINE, load_course
from gradkit.instructor.course.samples import submission
from helpers import run
from layouts import Handin, modules, plain, write

SIZE = 12


@pytest.fixture(scope="module")
def download(course, tmp_path_factory):
    versions = [modules(submission(course, unfinished=left)) for left in ([], ["softmax"])]
    handins = [Handin(number, versions[number % 2]) for number in range(SIZE)]
    return write(tmp_path_factory.mktemp("resume") / "class", plain(handins))


@pytest.fixture(scope="module")
def unbroken(course, download):
    grade_class(course, "hw1", download, download.parent / "out")
    return download.parent / "out"


def snapshot(out):
    return {p.relative_to(out): p.read_bytes() for p in out.rglob("[!.]*") if p.is_file()}


def start(download, out, **options):
    command = [sys.executable, "-c", "from gradkit.cli import main; main()", "grade", "hw1"]
    command += [download, "--out", out, "--jobs", "2"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    return psutil.Popen(command, start_new_session=True, **pipes, **options)


def wait_for_results(process, out, count):
    while len(list(out.glob("results/*"))) < count and process.poll() is None:
        time.sleep(0.005)


def assert_gone(processes):
    deadline = time.monotonic() + 20
    for process in processes:
        try:
            while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
                assert time.monotonic() < deadline, process.cmdline()
                time.sleep(0.02)
        except psutil.NoSuchProcess:
            pass


def test_a_killed_run_resumes_to_the_same_files(course, download, unbroken, tmp_path):
    rng = random.Random(0)
    for count, stop in zip((1, 4, 7), (signal.SIGKILL, signal.SIGINT, signal.SIGTERM)):
        process = start(download, tmp_path)
        wait_for_results(process, tmp_path, count)
        time.sleep(rng.random() / 50)
        family = process.children(recursive=True)
        (os.kill if stop == signal.SIGKILL else os.killpg)(process.pid, stop)
        assert "Traceback" not in process.communicate()[0]
        assert_gone(family)
    done = len(list(tmp_path.glob("results/*")))
    assert grade_class(course, "hw1", download, tmp_path).graded == SIZE - done
    assert snapshot(tmp_path) == snapshot(unbroken)


def test_a_failed_write_and_a_damaged_result(course, download, unbroken, tmp_path):
    out = shutil.copytree(unbroken, tmp_path / "out")
    (out / "results/sample-03.json").write_text('{"format": 1, "stud')
    (out / "feedback/sample-04.html").unlink()
    process = start(
        download, out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000))
    )
    assert "Traceback" not in process.communicate()[0]
    assert process.returncode and not (out / "grades.csv").exists()
    assert grade_class(course, "hw1", download, out).graded == 1
    assert (out / "earlier/results/sample-03.json").read_text() == '{"format": 1, "stud'
    shutil.rmtree(out / "earlier")
    grade_class(course, "hw1", download, out)  # Its report no longer mentions that file.
    assert snapshot(out) == snapshot(unbroken)


def test_a_job_that_dies_costs_one_error(course, download, unbroken, tmp_path):
    process = start(download, tmp_path)
    wait_for_results(process, tmp_path, 2)
    family = process.children(recursive=True)
    process.children()[0].kill()
    process.communicate()
    assert_gone(family)
    records = [json.loads(path.read_text()) for path in tmp_path.glob("results/*")]
    errors = [record["score"] for record in records if record["status"] == "error"]
    assert len(records) == SIZE
    assert (errors, process.returncode) in (([None], 1), ([], 0))  # none if it was between tasks
    assert grade_class(course, "hw1", download, tmp_path).graded == len(errors)
    assert (tmp_path / "grades.csv").read_text() == (unbroken / "grades.csv").read_text()


def test_only_what_changed_is_regraded(course, download, unbroken, tmp_path):
    path, out = (shutil.copytree(p, tmp_path / p.name) for p in (download, unbroken))
    for student in "sample-01", "sample-03":
        write(path / student, modules(submission(course)))
    result = grade_class(course, "hw1", path, out, Inputs(only=["sample-01"]))
    assert (result.graded, [(m.student, m.after) for m in result.moved]) == (
        1,
        [("sample-01", 100)],
    )
    assert [row.student for row in result.rows if row.outdated] == ["sample-03"]
    result = grade_class(course, "hw1", path, out)
    assert (result.graded, [m.student for m in result.moved]) == (1, ["sample-03"])

    files = course.files()
    toml = "assignments/course.toml"
    files[toml] = files[toml].replace(b"\nlinear = 5", b"\nlinear = 6")
    result = grade_class(load_course(write(tmp_path / "course", files)), "hw1", path, out)
    assert result.graded == len(result.moved) == SIZE


@pytest.mark.parametrize(
    ("file", "addition", "regraded"),
    [
        ("gradkit/instructor/grader.py", "# A change", True),
        ("gradkit/judging.py", "# A change", True),
        ("gradkit/core/result.py", "# A change", True),
        ("gradkit/instructor/views/summary.py", "# A change", False),
        ("assignments/hw1/softmax.py", "QUESTIONS[0].returns = None", True),
        ("solutions/outputs.py", "import math", True),
        ("assignments/hw1/softmax.py", "# A comment", False),
        ("assignments/hw1/handout.md", "More words.", False),
        ("assignments/hw3/slopes.py", "QUESTIONS[0].returns = None", False),
        ("solutions/backprop.py", "import math", False),
    ],
)
def test_results_are_redone_when_what_decides_them_changes(
    course, tmp_path, file, addition, regraded
):
    write(tmp_path, course.files())
    shutil.copytree(ENGINE, tmp_path / "gradkit")
    write(tmp_path / "class", plain([Handin(1, modules(submission(course)))]))
    command = [sys.executable, "-m", "gradkit", "grade", "hw1", "class"]
    run(*command, cwd=tmp_path)
    with (tmp_path / file).open("a") as text:
        text.write(f"\n{addition}\n")
    assert ("1 unchanged" not in run(*command, cwd=tmp_path)) == regraded
