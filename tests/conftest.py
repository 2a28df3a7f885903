import functools
import shutil
import subprocess
import sys
import zipfile
from contextlib import ExitStack

import pytest
from hypothesis import settings

from classroom import Instructor
from gradkit.instructor.course.loader import builtin_course, load_course
from gradkit.instructor.grader import Grader
from gradkit.instructor.release.run import make_zips
from helpers import ENV, run
from short_course import write_short_course

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
ROOT = builtin_course()


@pytest.fixture(scope="session")
def semester():
    """The whole built-in course."""
    return load_course(ROOT)


@pytest.fixture(scope="session")
def short_course(tmp_path_factory):
    """The built-in course, cut down to hw1 to hw3. The engine's tests need no more."""
    return load_course(write_short_course(ROOT, tmp_path_factory.mktemp("short")))


@pytest.fixture(scope="module")
def short_builtin(short_course):
    """Makes that the built-in one, for the commands that copy, build or verify all of it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADKIT_BUILTIN", str(short_course.root))
        patch.setitem(ENV, "GRADKIT_BUILTIN", str(short_course.root))
        yield


@pytest.fixture(scope="module")
def course(request, semester, short_course):
    """The short course, except in the tests of one assignment, such as test_hw0.py."""
    is_own = request.path.stem.removeprefix("test_") in semester.settings.assignments
    return semester if is_own else short_course


@pytest.fixture(scope="session")
def grader_of():
    with ExitStack() as graders:
        yield functools.cache(lambda course: graders.enter_context(Grader(course)))


@pytest.fixture(scope="module")
def grader(course, grader_of):
    return grader_of(course)


@pytest.fixture(scope="session")
def dist(short_course, tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    for name, content in make_zips(short_course).items():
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
    command = ["git", "-C", ROOT, "archive", "-o", folder / "tree.zip", "089060b"]
    if not shutil.which("git") or subprocess.run(command, capture_output=True).returncode:
        pytest.skip("needs the git history")
    shutil.unpack_archive(folder / "tree.zip", folder)

    def gradkit(*words, cwd):
        path = {"PYTHONPATH": str(folder / "autograder")}
        return run(sys.executable, "-m", "gradkit", *words, cwd=cwd, env=path)

    return gradkit
