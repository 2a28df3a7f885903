"""An instructor's own course: copying it, editing it, and the errors that they get."""

import json
import re
import shutil
import sys
import zipfile

import pytest

from gradkit.core.errors import UserError
from gradkit.instructor.course.loader import FOLDERS, SETTINGS, load_course
from gradkit.instructor.course.samples import submission
from gradkit.instructor.grader import Grader
from gradkit.instructor.release.archive import zipped
from gradkit.instructor.release.run import make_zips, remarks
from gradkit.instructor.release.scaffold import copy_course
from gradkit.instructor.verify.proof import Prover
from helpers import edit, run, scores

pytestmark = pytest.mark.usefixtures("short_builtin")


@pytest.fixture
def mine(tmp_path):
    copy_course(tmp_path / "mine")
    return tmp_path / "mine"


def unpack(course, folder):
    (folder / "student.zip").write_bytes(make_zips(course)["student.zip"])
    with zipfile.ZipFile(folder / "student.zip") as archive:
        archive.extractall(folder / "student")
    run(sys.executable, "check.py", cwd=folder / "student", status=1)
    return folder / "student"


def test_init_makes_a_secret_seed_and_overwrites_nothing(mine, tmp_path):
    run("gradkit", "init", tmp_path / "other")
    seeds = {load_course(folder).settings.seed for folder in (mine, tmp_path / "other")}
    assert len(seeds) == 2 and all(len(seed) == 32 for seed in seeds)
    assert "not empty" in run("gradkit", "init", mine, status=1)


def test_a_new_assignment_works_at_once(mine):
    run("gradkit", "new", "lab-4", cwd=mine)
    assert "No misses." in run("gradkit", "verify", "lab-4", cwd=mine)
    assert "100 / 100" in run("gradkit", "check", "lab-4", "solutions", cwd=mine)
    for name in ("lab-4", "random", "losses", "../up"):
        assert "Error" in run("gradkit", "new", name, cwd=mine, status=1)


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        (SETTINGS, "cpu_seconds", "cpu_second", "Did you mean cpu_seconds?"),
        (SETTINGS, "entropy = 6", "entrophy = 6", "Did you mean entropy?"),
        (SETTINGS, "backward = 16", 'backward = "16"', "Expected `float`"),
        (SETTINGS, "relu = 3", "relu = -3", ">= 0"),
        (SETTINGS, "relu = 3", "relu 3", "Expected '='"),
        (SETTINGS, "# due = 2027-02-05T23:59:00", "due = 2027-02-05", "time and zone"),
        (SETTINGS, '"hw3"]', '"hw33"]', "Did you mean hw3?"),
        (SETTINGS, "[late]", "[lates]", "Did you mean late?"),
        ("assignments/hw1/linear.py", "outputs.linear,", "outputs.linaer,", "linaer"),
        ("assignments/hw1/shared.py", "A = np.array", "A = np.array)", "unmatched"),
        ("assignments/hw1/linear.py", "r.normal(k, d)", "r.nromal(k, d)", "nromal"),
        ("solutions/outputs.py", "h @ W.T + b", "h @ W + b", "ValueError"),
    ],
)
def test_errors_give_file_line_and_cause(mine, file, old, new, cause):
    line = edit(mine / file, old, new)
    with pytest.raises(UserError, match=rf"{re.escape(str(file))}.*line {line}\b") as error:
        load_course(mine).suite("linear")
    assert cause in str(error.value)


@pytest.mark.parametrize(
    ("file", "old", "new", "cause"),
    [
        ("assignments/hw1/linear.py", "r.normal(k, d)", "{1}", "an argument is a set"),
        ("assignments/hw1/linear.py", "r.normal(k, d)", "lambda: 0", "top level of public.py"),
        ("assignments/hw1/linear.py", "outputs.linear,", "outputs.linear, [],", "Unpack a list"),
        ("solutions/outputs.py", "h @ W.T + b", "{1}", "returns a set"),
        ("solutions/outputs.py", "h @ W.T + b", "np.log(h)", "returns NaN"),
    ],
)
def test_what_cannot_be_checked_is_refused_by_name(mine, file, old, new, cause):
    edit(mine / file, old, new)
    with pytest.raises(UserError, match=cause):
        load_course(mine).suite("linear")


def test_a_typo_in_a_known_mistake_is_a_miss(mine):
    with (mine / "assignments/hw1/linear.py").open("a") as file:
        file.write('@mistake("linear")\ndef typo(h, W, b):\n    "Hint."\n    return rihgt(h)\n')
    with Grader(load_course(mine)) as grader:
        (miss,) = Prover(grader, "linear", 1).prove(with_mutants=False).misses
    assert "rihgt" in miss


def test_build_refuses_a_wrong_reference_gradient(mine):
    edit(mine / SETTINGS, ', "hw2", "hw3"]', "]")
    edit(mine / "solutions/losses.py", "2 * (y_hat - y)", "(y_hat - y)")
    shown = run("gradkit", "build", cwd=mine, status=1)
    assert "squared_error_grad: the reference disagrees with central differences" in shown
    assert not (mine / "dist").exists()


def test_verify_finds_weak_checks(mine):
    edit(mine / "assignments/hw1/linear.py", "r.normal(k, scale=scale)", "np.zeros(k)")
    with Grader(load_course(mine)) as grader:
        misses = Prover(grader, "linear", 1).prove(with_mutants=True).misses
    assert "a mutant survives: return h @ W.T - b" in misses
    assert any("passes the public checks" in miss for miss in misses)


@pytest.mark.parametrize("file", ["assignments/hw1/handout.md", "student_template/README.md"])
def test_a_copied_solution_line_stops_the_build(mine, file):
    with (mine / file).open("a") as text:
        text.write("\nTry `return h @ W.T+b`.\n")
    with pytest.raises(UserError, match=r"outputs.py, line \d+: This line of a solution"):
        make_zips(load_course(mine))


def test_points_change_and_a_question_is_dropped(mine):
    edit(mine / SETTINGS, "\nentropy = 6", "")
    edit(mine / SETTINGS, "linear = 5", "linear = 7.5")
    course = load_course(mine)
    assert all("entropy" in remark for remark in remarks(course))
    with Grader(course) as grader:
        assert grader.grade("hw1", "sample-01", submission(course))["score"] == 96.5


def test_offering_the_first_assignment_reveals_nothing_of_the_rest(mine, tmp_path):
    edit(mine / SETTINGS, ', "hw2", "hw3"]', "]")
    course = load_course(mine)
    modules = {path.stem for path in unpack(course, tmp_path).glob("*.py")}
    assert modules & set(course.modules) == {"outputs", "information", "losses"}


def test_the_example_joins_a_course_and_a_late_assignment_runs_under_otter(semester, tmp_path):
    mine = tmp_path / "mine"
    for folder in FOLDERS:
        shutil.copytree(semester.root / folder, mine / folder)
    example = semester.root / "examples" / "kinds"
    for folder in ("assignments", "solutions"):
        shutil.copytree(example / folder, mine / folder, dirs_exist_ok=True)
    with (mine / SETTINGS).open("a") as settings:
        settings.write((example / "settings.toml").read_text())
    offer = re.search(r"(?m)^offer = .*", (mine / SETTINGS).read_text())[0]
    edit(mine / SETTINGS, offer, 'offer = ["hw4"]')
    edit(mine / SETTINGS, '# given = ["hw1"]', 'given = ["hw1", "hw2", "hw3"]')
    assert "No misses." in run("gradkit", "verify", "kinds", "train_step", "--seeds", 3, cwd=mine)
    run("gradkit", "build", cwd=mine)
    modules = {path.name: path.read_bytes() for path in (mine / "solutions").glob("*.py")}
    (mine / "work.zip").write_bytes(zipped(modules))
    run("otter", "run", "-a", "dist/hw4-autograder.zip", "work.zip", cwd=mine)
    assert sum(scores(json.loads((mine / "results.json").read_text())).values()) == 100
