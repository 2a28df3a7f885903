"""A whole term of releases: no work is lost, and no answer leaks."""

import itertools
import json
import random
import shutil
import subprocess
import sys
import zipfile

import nbformat
import pytest

from gradkit.core.errors import UserError
from gradkit.instructor.course.loader import SETTINGS, load_course, read_tree
from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from gradkit.instructor.release.archive import zipped
from gradkit.instructor.release.scaffold import add_assignment, copy_course
from gradkit.instructor.release.workspace import workspace as student_files
from helpers import ENV, edit, gradescope, question, run, run_autograder, words, write
from leaks import leaked

pytestmark = pytest.mark.usefixtures("short_builtin")
ALL = '["hw1", "hw2", "hw3"]'
# Runs a script, and kills it just before its n-th change to a file or folder.
KILLED = """
import os, runpy, signal, sys
left, sys.argv = int(sys.argv[1]), sys.argv[2:]
def count(event, args):
    global left
    changes = event in ("os.rename", "os.remove", "os.rmdir")
    changes |= event == "open" and isinstance(args[1], str) and "w" in args[1]
    if changes and os.path.abspath(str(args[0])).startswith(os.getcwd()):
        left -= 1
        if left < 0:
            os.kill(os.getpid(), signal.SIGKILL)
sys.addaudithook(count)
sys.path.insert(0, os.path.dirname(sys.argv[0]))
runpy.run_path(sys.argv[0], run_name="__main__")
"""


class Term:
    def __init__(self, folder):
        self.folder, self.course, self.home = folder, folder / "course", folder / "student"
        self.rng = random.Random(0)
        copy_course(self.course)
        self.offer('["hw1"]')

    def offer(self, offered, given=None):
        lines = (self.course / SETTINGS).read_text().splitlines()
        kept = [line for line in lines if not line.startswith(("offer =", "given ="))]
        top = [f"offer = {offered}", *([f"given = {given}"] if given else [])]
        (self.course / SETTINGS).write_text("\n".join([*top, *kept, ""]))

    def build(self):
        with Grader(load_course(self.course)) as grader:
            (self.folder / "student.zip").write_bytes(zipped(student_files(grader)))
        return self.folder / "student.zip"

    def unzip(self, overwrite=True):
        with zipfile.ZipFile(self.folder / "student.zip") as archive:
            names = [n for n in archive.namelist() if overwrite or not (self.home / n).exists()]
            archive.extractall(self.home, names)

    def release(self, **options):
        self.build()
        self.unzip(**options)

    def student(self, *words, status=None):
        return run(sys.executable, *words, cwd=self.home, status=status)

    def killed(self, folder, *command):
        """Kill the command at random points, later and later, until it ends by itself."""
        changes = kills = 0
        while True:
            before = lines_in(folder)
            script = [sys.executable, "-B", "-c", KILLED, str(changes), *map(str, command)]
            done = subprocess.run(script, cwd=folder, env=ENV, capture_output=True, text=True)
            assert before <= lines_in(folder)
            if done.returncode >= 0:
                assert kills and "Traceback" not in done.stderr, done.stderr
                return done.stdout
            changes, kills = changes + self.rng.randint(1, 2 + 2 * kills), kills + 1

    def work(self, *modules, **variants):
        sources = submission(load_course(self.course), **variants)
        write(self.home, {module: sources[module] for module in modules})

    def grade(self, assignment, status=0):
        command = ["check", assignment, self.home / f"{assignment}.zip", "--json"]
        shown = run("gradkit", *command, cwd=self.course, status=status)
        return shown if status else json.loads(shown[: shown.rindex("\n}") + 2])


def lines_in(folder):
    """The lines that somebody has marked as their own, in the files that are in use."""
    files = read_tree(folder).items()
    texts = (data for path, data in files if not path.startswith(("backups/", "upgrade/")))
    return {line.strip() for text in texts for line in text.splitlines() if b"MINE" in line}


def sign(path, counter=itertools.count()):  # noqa: B008
    """Mark each of a module's answers as its writer's own."""
    lines = path.read_text().splitlines()
    marked = [
        f"{t}  # MINE {next(counter)}" if t.strip().startswith("return ") else t for t in lines
    ]
    path.write_text("\n".join([*marked, ""]))


@pytest.fixture
def term(tmp_path):
    return Term(tmp_path)


def test_a_whole_term_with_every_update_killed_at_random_points(term):
    home, course = term.home, term.course
    hw1 = load_course(course).assignment("hw1")
    term.release()
    term.killed(home, "check.py")
    assert not leaked(course, term.folder / "student.zip")
    term.work(*hw1.modules, mistakes=["softmax-no-shift"], unfinished=["entropy"])
    for module in hw1.modules:
        sign(home / f"{module}.py")
    edit(home / "outputs.py", "    Returns:\n", "    MINE: a note to myself\n    Returns:\n")
    notebook = nbformat.read(home / "hw1.ipynb", 4)
    notebook.cells.append(nbformat.v4.new_code_cell("MINE = 1"))
    nbformat.write(notebook, home / "hw1.ipynb")
    term.student("submit.py", "hw1", status=0)
    first, mine = term.grade("hw1"), lines_in(home)
    assert len(mine) > 15 and not first["notes"]

    # A check, a docstring and the handout are corrected.
    edit(course / "assignments/hw1/shared.py", "(13, 11), (4, 2)]", "(13, 11), (4, 3)]  # MINE")
    edit(course / "solutions/outputs.py", "Compute the scores", "Give each example a score")
    edit(course / "assignments/hw1/handout.md", "\n\n", "\n\nMINE: read this first.\n\n")
    assert "older release" in term.grade("hw1")["notes"][0]
    term.release()
    term.killed(home, "check.py")
    assert "Give each example a score" in (home / "outputs.py").read_text()
    assert "read this first" in (home / "hw1_new.ipynb").read_text()
    term.student("submit.py", "hw1", status=0)
    assert (term.grade("hw1")["score"], term.grade("hw1")["notes"]) == (first["score"], [])

    term.offer('["hw1", "hw2"]')
    term.release()
    term.killed(home, "check.py")
    assert not leaked(course, term.folder / "student.zip")
    assert not term.grade("hw1")["notes"]
    term.work(*load_course(course).assignment("hw2").modules)
    sign(home / "optimize.py")
    assert "waiting" in term.student("check.py", "hw2", status=1)

    term.offer('["hw2"]', given='["hw1"]')
    own = read_tree(home)
    term.release()
    term.killed(home, "check.py")
    given = leaked(course, term.folder / "student.zip")
    assert {"softmax", "entropy"} <= given <= set(hw1.points)
    assert all((home / f"{m}.py").read_bytes() == own[f"{m}.py"] for m in hw1.modules)
    term.student("check.py", status=0)
    for name, score in (("hw1", first["score"]), ("hw2", 100)):
        term.student("submit.py", name, status=0)
        assert term.grade(name)["score"] == score

    # A later gradkit has changed the same files elsewhere, and has a new assignment.
    later = term.folder / "later"
    copy_course(later)
    add_assignment(load_course(later), "lab9")
    edit(later / "assignments/hw1/shared.py", "(1e3, 1), (1e6, 1)", "(1e3, 1), (1e5, 1)")
    edit(later / "solutions/outputs.py", "Map every entry", "Send every entry")
    settings = load_course(course).settings
    (term.folder / "upgrade.py").write_text(UPGRADE)
    term.killed(course, term.folder / "upgrade.py", later)
    after = load_course(course).settings
    assert (after.seed, after.offer, after.given) == (settings.seed, ["hw2"], ["hw1"])
    assert list(after.assignments) == [*settings.assignments, "lab9"]
    assert "(1e5, 1)" in (course / "assignments/hw1/shared.py").read_text()
    assert not (course / "upgrade/conflicts").exists()

    term.release()
    term.killed(home, "check.py")
    assert "Send every entry" in (home / "outputs.py").read_text()
    assert mine <= lines_in(home)
    term.student("check.py", "hw2", status=0)


UPGRADE = """
import pathlib, sys
from gradkit.instructor.course.loader import load_course
from gradkit.instructor.upgrade.base import builtin_files
from gradkit.instructor.upgrade.run import upgrade
later, toml = load_course(pathlib.Path(sys.argv[1])).files(), "assignments/course.toml"
later[toml] = builtin_files()[toml] + later[toml][later[toml].index(b"\\n[assignments.lab9]") :]
upgrade(pathlib.Path.cwd(), later)
"""


@pytest.mark.parametrize("overwrite", [True, False])
def test_the_next_release_keeps_work_that_was_never_checked(term, overwrite):
    term.release()
    term.work("outputs", "information", "losses")
    work = {name: data for name, data in read_tree(term.home).items() if "/" not in name}
    term.offer('["hw1", "hw2"]')
    term.release(overwrite=overwrite)
    assert "minibatches: not started" in term.student("check.py", "hw2", status=1)
    term.student("check.py", "hw1", status=0)
    assert all((term.home / name).read_bytes() == data for name, data in work.items())
    assert (term.home / "hw2.ipynb").exists()


def test_the_zip_holds_no_file_that_a_student_edits(term):
    (term.course / "student_template/answers.md").write_text("Write here.")
    with zipfile.ZipFile(term.build()) as archive:
        top = {name for name in archive.namelist() if "/" not in name}
    assert top == {"README.md", "check.py", "submit.py", "test_course.py", "hw1.html"}
    term.unzip()
    term.student("check.py", status=1)
    assert (term.home / "answers.md").read_text() == "Write here."


def test_an_update_says_what_changed_and_keeps_a_backup(term):
    term.release()
    term.student("check.py", status=1)
    term.work("information")
    broken = (term.home / "information.py").read_text().replace("np.log2(p)", "np.log2(p")
    before = f"# caf\xe9\n{broken}".replace("    ", "\t").replace("\n", "\r\n").encode("cp1252")
    (term.home / "information.py").write_bytes(before)
    solution = term.course / "solutions/information.py"
    edit(solution, "Compute the information", "Say how surprising")
    edit(solution, "import numpy as np\n", "import math\n\nimport numpy as np\n")
    edit(term.course / SETTINGS, "\nexpectation = 4", "")
    edit(
        solution,
        "expectation(possible, information_content(possible))",
        "-possible @ np.log2(possible)",
    )
    edit(
        solution,
        "expectation(p[possible], information_content(q[possible]))",
        "-p[possible] @ np.log2(q[possible])",
    )
    term.release()
    screen = words(term.student("check.py", status=1))
    for news in ("hw1 has changed", "new docstring: information_content", "no longer asked"):
        assert news in screen
    assert (term.home / "backups/information.py.1.bak").read_bytes() == before
    after = before.replace(b"Compute the information", b"Say how surprising")
    assert (term.home / "information.py").read_bytes().split() == (
        after.replace(b"as np", b"as np import math").split()
    )
    assert "changed" not in term.student("check.py", status=1)


def test_questions_come_and_go_in_the_stubs(term):
    edit(term.course / SETTINGS, "\none_hot = 5", "")
    term.release()
    term.student("check.py", status=1)
    assert "one_hot" not in (term.home / "losses.py").read_text()
    edit(term.home / "losses.py", "raise NotImplementedError", "return 'MINE'")
    edit(term.course / SETTINGS, "\ncross_entropy = 7", "\none_hot = 5")
    term.release()
    assert "one_hot: not started" in term.student("check.py", "one_hot", status=1)
    text = (term.home / "losses.py").read_text()
    assert "MINE" in text and "def cross_entropy(" not in text


def test_half_an_unzip_is_refused_and_costs_nothing(term):
    term.release()
    next(term.home.glob("gradkit/recorded/incoming/*/softmax.bin")).write_bytes(b"")
    assert "Unzip all" in term.student("check.py", status=2)
    term.unzip()
    assert "linear: not started" in term.student("check.py", status=1)


@pytest.mark.parametrize(
    ("offered", "dropped", "advice"),
    [
        ('["hw2"]', "", 'given = ["hw1"]'),
        ('["hw3"]', "", 'given = ["hw1", "hw2"]'),
        ('["hw1"]', "\nsoftmax = 8", 'given = ["softmax"]'),
    ],
)
def test_a_build_that_needs_an_answer_stops(term, offered, dropped, advice):
    term.offer(offered)
    edit(term.course / SETTINGS, dropped, "")
    assert advice in run("gradkit", "build", cwd=term.course, status=1)
    assert not (term.course / "dist").exists()


def test_a_dropped_question_that_is_given_arrives_filled_in(term):
    edit(term.course / SETTINGS, "\nsoftmax = 8", "")
    term.offer('["hw1"]', given='["softmax"]')
    term.release()
    assert leaked(term.course, term.folder / "student.zip") == {"softmax"}
    term.student("check.py", status=1)
    assert "powers" in (term.home / "outputs.py").read_text()


@pytest.mark.parametrize("has_stubs", [True, False])
def test_a_student_who_missed_two_assignments_can_do_the_third(term, has_stubs):
    if has_stubs:
        term.offer('["hw1", "hw2"]')
        term.release()
        term.student("check.py", status=1)
    term.offer('["hw3"]', given='["hw1", "hw2"]')
    term.release()
    assert json.loads(term.student("check.py", "--json", status=1))["score"] == 0
    assert ("NotImplementedError" in (term.home / "losses.py").read_text()) == has_stubs
    term.work("activations", "backprop", "training")
    result = json.loads(term.student("check.py", "--json", status=0))
    assert result["score"] == 100
    assert ("sigmoid" in question(result, "sigmoid_grad")["served"]) == has_stubs
    term.student("check.py", "--debug", "sigmoid_grad", status=0)
    term.student("submit.py", "hw3", status=0)
    assert term.grade("hw3")["score"] == 100


@pytest.mark.parametrize(
    ("top", "use", "is_needed"),
    [
        ("", "[].backward(a) if a is None else 0", False),
        ("", "(lambda backward: 0)(1)", False),
        ("import backprop as b", "0 * len([b.backward])", True),
        ("from backprop import backward as back", "0 * len([back])", True),
        ("from backprop import *", "0 * len([backward])", True),
    ],
)
def test_dependencies_come_from_real_imports_and_calls(term, top, use, is_needed):
    add_assignment(load_course(term.course), "lab")
    edit(term.course / "solutions/lab.py", "import numpy as np", f"import numpy as np\n{top}")
    edit(
        term.course / "solutions/lab.py",
        "return 2 * a / len(a)",
        f"return 2 * a / len(a) + ({use})",
    )
    term.offer('["lab"]')
    if is_needed:
        with pytest.raises(UserError, match="lab_loss_grad needs backward of hw3"):
            term.build()
    else:
        assert not leaked(term.course, term.build())


def test_work_from_another_course_stops_the_run(term, dist, tmp_path):
    term.release()
    term.work("outputs", "information", "losses")
    term.student("submit.py", "hw1", status=0)
    (tmp_path / "class").mkdir()
    shutil.copy(term.home / "hw1.zip", tmp_path / "class/sample-01.zip")
    grade = ["gradkit", "grade", "hw1", "class", "--course"]
    shown = run(*grade, "builtin", cwd=tmp_path, status=1)
    assert "another course" in shown and "sample-01" in shown
    assert not list(tmp_path.glob("grades/hw1/results/*"))
    assert "another course" in run(
        "gradkit", "check", "hw1", term.home / "hw1.zip", "--course", "builtin", status=1
    )
    root = gradescope(dist / "hw1-autograder.zip", tmp_path / "autograder", {})
    shutil.unpack_archive(term.home / "hw1.zip", root / "submission")
    assert "another course" in run_autograder(root)["output"]

    accepted = [*grade, "builtin", "--out", "other"]
    assert "1 graded" in run(*accepted, "--accept", "sample-01", cwd=tmp_path)
    assert "1 graded" in run(*accepted, cwd=tmp_path)
    edit(term.course / SETTINGS, 'seed = "', 'seed = "new')
    assert "Need a look" not in run(*grade, "course", cwd=tmp_path)
    edit(term.course / "assignments/hw1/shared.py", "(13, 11), (4, 2)]", "(13, 11), (4, 3)]")
    assert "older release" in run(*grade, "course", cwd=tmp_path)
    assert "older release" in (tmp_path / "grades/hw1/feedback/sample-01.html").read_text()


def test_a_released_course_workspace_and_hand_in_all_work(released, term):
    shutil.rmtree(term.course)
    released("init", "course", cwd=term.folder)
    term.offer('["hw1"]')
    released("build", cwd=term.course)
    shutil.unpack_archive(term.course / "dist/student.zip", term.home)
    term.work("outputs", "information", "losses")
    sign(term.home / "outputs.py")
    term.student("submit.py", "hw1", status=0)
    mine = lines_in(term.home)
    assert (term.grade("hw1")["score"], term.grade("hw1")["notes"]) == (100, [])

    edit(term.course / "solutions/outputs.py", "(k,) biases", "(k,) offsets")

    # The course as it was, and then upgraded.
    for offered in ('["hw1", "hw2"]', ALL):
        term.offer(offered)
        if offered == ALL:
            run("gradkit", "upgrade", cwd=term.course)
        run("gradkit", "build", cwd=term.course)
        shutil.unpack_archive(term.course / "dist/student.zip", term.home)
        term.student("check.py", "hw1", status=0)
        assert "1 passed" in run("pytest", "-q", "-k", "[softmax]", cwd=term.home)
        assert "(k,) offsets" in (term.home / "outputs.py").read_text()
    assert "relu: not started" in term.student("check.py", "hw3", status=1)
    with zipfile.ZipFile(term.course / "dist/student.zip") as archive:
        engine = {name for name in read_tree(term.home) if name.startswith("gradkit/")}
        left = engine - set(archive.namelist())
    assert [name for name in left if not name.startswith("gradkit/recorded/")] == []
    assert mine <= lines_in(term.home)
    assert term.grade("hw1")["score"] == 100
