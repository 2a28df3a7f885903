import shutil
import subprocess
import sys
import zipfile

import pytest
from hypothesis import settings

from classroom import Instructor
from gradkit.instructor.course.loader import builtin_course, load_course
from gradkit.instructor.grader import Grader
from gradkit.instructor.release.run import make_zips
from helpers import run

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def course():
    return load_course(builtin_course())


@pytest.fixture(scope="session")
def grader(course):
    with Grader(course) as grader:
        yield grader


@pytest.fixture(scope="session")
def dist(course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    for name, content in make_zips(course).items():
        (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def workspace(dist, tmp_path):
    """A freshly unpacked student.zip, on a path with a space and an accent."""
    folder = tmp_path / "mon café"
    with zipfile.ZipFile(dist / "student.zip") as archive:
        archive.extractall(folder)
    run(
        sys.executable, "check.py", "--help", cwd=folder
    )  # The first run makes the student's files.
    return folder


@pytest.fixture
def instructor(tmp_path):
    return Instructor(tmp_path)


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    """Runs the command line of the released commit, whose files must open for ever."""
    folder = tmp_path_factory.mktemp("released")
    command = ["git", "-C", builtin_course(), "archive", "-o", folder / "tree.zip", "089060b"]
    if not shutil.which("git") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("needs the git history")
    shutil.unpack_archive(folder / "tree.zip", folder)

    def gradkit(*words, cwd):
        path = {"PYTHONPATH": str(folder / "autograder")}
        return run(sys.executable, "-m", "gradkit", *words, cwd=cwd, env=path)

    return gradkit
