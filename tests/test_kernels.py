"""Kernels on which Landlock is absent, or does not do what it is told."""

import os
import sys

import pytest

from gradkit.instructor.course.samples import submission
from helpers import NO_LANDLOCK, run, with_body, write

pytestmark = pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="needs root")

# Landlock accepts every rule and grants nothing, as it does under WSL's /mnt/c.
_GRANTS_NOTHING = """
import errno, os, sys, pyseccomp
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
calls.add_rule(pyseccomp.ERRNO(0), "landlock_add_rule")
if sys.argv[1] == "no jail":
    calls.add_rule(pyseccomp.ERRNO(errno.EPERM), "chroot")
calls.load()
os.execvp(sys.argv[2], sys.argv[2:])
"""
_AS_ON_COLAB = """
import os, pathlib, platform
platform.release = lambda: "6.1.123+"
from gradkit.execution.sandbox import files
print(files.restrict([], container=False), os.getuid(), pathlib.Path.cwd())
"""


@pytest.fixture
def work(course, tmp_path):
    body = "import fractions; open('note', 'w').close(); return right(h, W, b)"
    return write(tmp_path / "sample-01", with_body(course, "linear", body, submission(course)))


def test_a_kernel_name_with_a_plus_gets_the_jail(tmp_path):
    (scratch := tmp_path / "root" / "scratch").mkdir(parents=True)
    shown = run(*NO_LANDLOCK, sys.executable, "-c", _AS_ON_COLAB, cwd=scratch)
    assert shown.split() == ["True", "65534", "/scratch"]


def test_rules_that_grant_nothing_lead_to_the_jail(work):
    shown = run(sys.executable, "-c", _GRANTS_NOTHING, "jail", "gradkit", "check", "hw1", work)
    assert "100 / 100" in shown


def test_without_a_jail_they_stop_the_run_with_the_cause(work):
    command = [sys.executable, "-c", _GRANTS_NOTHING, "no jail", "gradkit", "check", "hw1", work]
    shown = run(*command, status=1)
    assert "Landlock grants no access" in shown and "/mnt" in shown


_FIRST_LANDLOCK = """
import os, pathlib, landlock.plumbing
landlock.plumbing.landlock_abi_version = lambda: 1
from gradkit.execution.sandbox import files
files.restrict([], container=False)
os.makedirs("a/b")
pathlib.Path("a/b/note").write_text("kept")
os.replace("a/b", "b")
pathlib.Path("b/note").rename("note")
print(open("note").read(), os.listdir("a"), os.listdir("b"))
"""


def test_files_move_between_folders_under_the_first_landlock(tmp_path):
    assert run(sys.executable, "-c", _FIRST_LANDLOCK, cwd=tmp_path).split() == ["kept", "[]", "[]"]
