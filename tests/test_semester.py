"""Every assignment of the whole built-in course, on each route to a grade."""

import fcntl
import json
import os
import re
import shutil
import sys
import zipfile

import nbformat
import pytest

from gradkit.instructor.course.fingerprint import release_id
from gradkit.instructor.course.loader import SETTINGS, builtin_course, load_course, read_tree
from gradkit.instructor.course.samples import submission
from gradkit.instructor.course.settings import read_settings
from gradkit.instructor.grader import Grader
from gradkit.instructor.release.archive import zipped
from gradkit.instructor.release.run import make_zips
from gradkit.instructor.release.scaffold import add_assignment
from gradkit.instructor.release.workspace import generated, workspace
from gradkit.instructor.upgrade.run import open_conflicts, upgrade
from helpers import edit, run, write
from leaks import leaked
from notebooks import execute
from short_course import ASSIGNMENTS
from small_courses import otter_scores

OFFERED = read_settings(builtin_course() / SETTINGS).offer
each_assignment = pytest.mark.parametrize("name", OFFERED)


@pytest.fixture(scope="session")
def built(semester, tmp_path_factory):
    """The zips. The first xdist worker that needs them builds them for all."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "semester"
    with folder.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not folder.exists():
            zips = make_zips(semester)
            folder.mkdir()
            for name, content in zips.items():
                (folder / name).write_bytes(content)
    return folder


@pytest.fixture
def home(built, tmp_path):
    """A student's folder, after their first command."""
    shutil.unpack_archive(built / "student.zip", tmp_path / "home")
    run(sys.executable, "check.py", "--help", cwd=tmp_path / "home")
    return tmp_path / "home"


def test_the_course_starts_with_numpy_and_has_100_points_an_assignment(semester):
    assert list(semester.settings.assignments) == OFFERED and OFFERED[0] == "hw0"
    assert {assignment.max_score for assignment in semester.offered} == {100}
    assert [name for name in semester.questions if name != semester.path_of(name)] == []


@each_assignment
def test_verify_has_no_miss(name, tmp_path):
    assert "No misses." in run("gradkit", "verify", name, "--seeds", 1, cwd=tmp_path)


@each_assignment
@pytest.mark.parametrize("total", [100, 0], ids=["reference", "stubs"])
def test_scores_under_check_and_otter_run(semester, built, tmp_path, name, total):
    assignment = semester.assignment(name)
    everything = submission(semester, unfinished=[] if total else semester.questions)
    sources = {module: everything[module] for module in assignment.needs}
    expected = {question: points * total / 100 for question, points in assignment.points.items()}
    shown = run("gradkit", "check", name, write(tmp_path / "work", sources), "--json")
    result = json.JSONDecoder().raw_decode(shown)[0]
    assert {each["name"]: each["score"] for each in result["questions"]} == expected
    assert not (total and result["notes"])
    assert otter_scores(built, name, sources, tmp_path) == expected


@each_assignment
def test_the_notebook_runs_with_the_reference(semester, home, monkeypatch, name):
    write(home, submission(semester))
    notebook = nbformat.read(home / f"{name}.ipynb", 4)
    text, pictures = execute(notebook, home, monkeypatch)
    assert text.count("All test cases passed") == len(semester.assignment(name).points)
    assert not re.search(r"Traceback|Run: python check\.py|run this cell again", text)
    handout = (semester.folder(name) / "handout.md").read_text("utf-8")
    assert pictures >= len(re.findall(r"```\n\n!\[", handout))


def test_the_committed_template_is_current(semester):
    for name, content in generated(semester).items():
        if not name.endswith(".html"):
            committed = (semester.root / "student_template" / name).read_bytes()
            assert committed == content, "Run: gradkit build --refresh-template"


def test_the_student_zip_is_small_and_holds_no_answer(semester, built):
    assert (built / "student.zip").stat().st_size < 10_000_000
    assert leaked(semester.root, built / "student.zip") == set()
    with zipfile.ZipFile(built / "student.zip") as archive:
        assert not [name for name in archive.namelist() if name.startswith("gradkit/instructor")]
        for name in (name for name in archive.namelist() if name.endswith(".npz")):
            assert b"held_out" not in archive.read(name)


@each_assignment
def test_links_between_handouts_lead_somewhere(semester, built, name):
    handout = (semester.folder(name) / "handout.md").read_text("utf-8")
    with zipfile.ZipFile(built / "student.zip") as archive:
        pages = {page: archive.read(f"{page}.html").decode() for page in OFFERED}
    for page, anchor in re.findall(r"\]\(([\w-]+)\.html#([^)]+)\)", handout):
        assert f'href="{page}.html#{anchor}"' in pages[name]
        assert f' id="{anchor}"' in pages[page]
    assert pages[name].count("<details") == pages[name].count("</details>")


def test_the_first_check_fits_a_screen(semester, home):
    screen = run(sys.executable, "check.py", cwd=home, status=1)
    assert screen.count("[...") == len(OFFERED)
    assert f"{next(iter(semester.questions))}: not started" in screen
    assert len(screen.splitlines()) < 24 and max(map(len, screen.splitlines())) < 80


# The assignments that were released first are as they were without the others.


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_other_assignments_change_no_release(course, semester, name):
    assert semester.assignment(name) == course.assignment(name)
    assert release_id(semester, semester.assignment(name)) == release_id(
        course, course.assignment(name)
    )


def test_hw1_on_its_own_shows_nothing_of_the_others(semester, tmp_path):
    with Grader(semester.offering(["hw1"])) as grader:
        files = workspace(grader)
    (archive := tmp_path / "student.zip").write_bytes(zipped(files))
    assert leaked(semester.root, archive) == set()
    others = [name for name in OFFERED if name != "hw1"]
    modules = set(semester.modules) - set(semester.assignment("hw1").modules)
    unwanted = {*others, *modules, *(f"plots_{name}" for name in others)}
    assert not unwanted & {re.sub(r".*/|\..*", "", path) for path in files}
    assert not [path for path, content in files.items() if b"hw0.html" in content]
    shutil.unpack_archive(archive, tmp_path / "home")
    assert "linear: not started" in run(sys.executable, "check.py", cwd=tmp_path / "home", status=1)


def test_a_released_course_gets_the_new_assignments_and_offers_none(released, semester, tmp_path):
    released("init", "mine", cwd=tmp_path)
    mine = tmp_path / "mine"
    add_assignment(load_course(mine), "own")
    new = [name for name in OFFERED if name not in ASSIGNMENTS]
    assert f"not yet in `offer`: {', '.join(new)}." in run("gradkit", "upgrade", cwd=mine)
    after = load_course(mine)
    assert after.settings.offer == [*ASSIGNMENTS, "own"]
    assert [name for name in after.settings.assignments if name != "own"] == OFFERED
    assert [after.assignment(name) for name in OFFERED] == semester.offered
    pages = [name for name in generated(after) if name.endswith(".html")]
    assert pages == [f"{name}.html" for name in after.settings.offer]
    assert "up to date" in run("gradkit", "upgrade", cwd=mine)


def test_an_upgrade_renames_no_question_of_the_instructors(released, semester, tmp_path):
    released("init", "mine", cwd=tmp_path)
    mine, taken = tmp_path / "mine", next(iter(semester.questions))
    for path in add_assignment(load_course(mine), "own"):
        path.write_text(path.read_text().replace("own_loss_grad", taken))
    upgrade(mine)
    assert load_course(mine).assignment_of[taken] == "own"
    assert "assignments/hw0/handout.md" in open_conflicts(mine)


def test_a_released_workspace_takes_the_whole_course(released, semester, built, tmp_path):
    released("init", "mine", cwd=tmp_path)
    edit(tmp_path / "mine" / SETTINGS, ', "hw2", "hw3"]', "]")
    released("build", cwd=tmp_path / "mine")
    shutil.unpack_archive(tmp_path / "mine/dist/student.zip", home := tmp_path / "home")
    everything = submission(semester)
    write(home, {module: everything[module] for module in semester.assignment("hw1").modules})
    shutil.unpack_archive(built / "student.zip", home)
    run(sys.executable, "check.py", "hw1", cwd=home)
    assert {f"{module}.py" for module in semester.modules} <= read_tree(home).keys()
