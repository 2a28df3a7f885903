"""`gradkit upgrade` takes gradkit's changes, and keeps every line of the instructor's."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gradkit.core.errors import UserError
from gradkit.instructor.course.loader import SETTINGS, load_course, read_tree
from gradkit.instructor.release.scaffold import add_assignment, copy_course
from gradkit.instructor.upgrade.base import builtin_files, comparable, read_base
from gradkit.instructor.upgrade.merge import merge
from gradkit.instructor.upgrade.run import open_conflicts, upgrade
from helpers import edit, run

pytestmark = pytest.mark.usefixtures("short_builtin")
TOML, CHECKS = SETTINGS.as_posix(), "assignments/hw1/shared.py"
SOLUTION = "solutions/outputs.py"


@pytest.fixture
def mine(tmp_path):
    copy_course(tmp_path / "mine")
    return tmp_path / "mine"


@pytest.fixture(scope="module")
def later(tmp_path_factory):
    """The files of a later gradkit: a fixed check, a new assignment, and one figure fewer."""
    folder = tmp_path_factory.mktemp("later") / "course"
    copy_course(folder)
    (folder / SETTINGS).write_bytes(builtin_files()[TOML])
    add_assignment(load_course(folder), "lab9")
    edit(folder / CHECKS, "(13, 11), (4, 2)]", "(13, 11), (4, 2), (5, 6)]")
    edit(folder / SETTINGS, "cpu_seconds = 2 ", "cpu_seconds = 3 ")
    (folder / "assignments/hw1/figures/two_losses.png").unlink()
    return load_course(folder).files()


def test_a_course_from_the_released_init_gets_every_fix(released, course, tmp_path):
    released("init", "mine", cwd=tmp_path)
    mine = tmp_path / "mine"
    made = {path: comparable(data) for path, data in load_course(mine).files().items()}
    assert [path for path, data in read_base(mine).items() if made.pop(path) != data] == [TOML]
    assert not made
    edit(mine / SETTINGS, ', "hw2", "hw3"]', "]")
    edit(mine / SETTINGS, "# due = 2027-02-05", "due = 2027-02-06")
    edit(mine / SETTINGS, "penalty_per_day = 0.1 ", "penalty_per_day = 0.2 ")
    edit(mine / SOLUTION, "import numpy as np\n", "import numpy as np\n# MINE\n")
    before = load_course(mine)

    assert "Removed assignments/hw1/checks.py" in run("gradkit", "upgrade", cwd=mine)
    after = load_course(mine)
    for key in ("seed", "offer", "late"):
        assert getattr(after.settings, key) == getattr(before.settings, key)
    assert after.assignment("hw1").due == before.assignment("hw1").due
    assert after.settings.id == before.id
    files, ours = after.files(), builtin_files()
    assert [path for path in ours if files[path] != ours[path]] == [TOML, SOLUTION]
    assert not [path for path in files if path.startswith("assignments/") and path not in ours]
    assert files[SOLUTION].replace(b"# MINE\n", b"") == ours[SOLUTION]
    assert "up to date" in run("gradkit", "upgrade", cwd=mine)


def test_edited_files_of_the_old_layout_keep_their_effect(released, course, tmp_path):
    released("init", "mine", cwd=tmp_path)
    mine = tmp_path / "mine"
    with (mine / "assignments/hw1/mistakes.py").open("a") as file:
        file.write('@mistake("linear")\ndef mine(h, W, b):\n    "Hint."\n    return b\n')
    (mine / "assignments/hw2/unusual.py").unlink()
    own = read_tree(mine / "assignments/hw1")["mistakes.py"]
    for _ in range(2):
        shown = run("gradkit", "upgrade", cwd=mine)
        assert [name for name in course.folders if f"--rearrange {name}" in shown] == ["hw1", "hw2"]
    assert "linear-mine" in load_course(mine).mistakes
    assert list(load_course(mine).questions) == list(course.questions)
    for name in ("hw1", "hw2"):
        assert "100 / 100" in run("gradkit", "check", name, "solutions", cwd=mine)

    run("gradkit", "upgrade", "--rearrange", "hw1", "--rearrange", "hw2", cwd=mine)
    assert load_course(mine).mistakes.keys() == course.mistakes.keys()
    kept = read_tree(mine / "upgrade/before/assignments/hw1")
    assert kept["mistakes.py"] == own and b"+def mine(" in kept["mistakes.py.diff"]
    assert "up to date" in run("gradkit", "upgrade", cwd=mine)


def test_a_move_to_new_files_that_was_cut_short_is_finished(released, course, tmp_path):
    released("init", "mine", cwd=tmp_path)
    folder = tmp_path / "mine/assignments"
    shutil.copytree(course.folder("hw1"), folder / "hw1", dirs_exist_ok=True)
    (folder / "hw1/mistakes.py").unlink()
    shutil.copy(course.folder("hw2") / "accuracy.py", folder / "hw2")
    assert "--rearrange" not in run("gradkit", "upgrade", cwd=folder)
    assert load_course(folder.parent).mistakes.keys() == course.mistakes.keys()


def test_new_assignments_arrive_but_are_not_offered(mine, later):
    add_assignment(load_course(mine), "own")
    (mine / CHECKS).write_bytes((mine / CHECKS).read_bytes().replace(b"\n", b"\r\n") + b"X = 1\r\n")
    before = load_course(mine).settings
    plan = upgrade(mine, later)
    after = load_course(mine).settings
    assert (plan.new_assignments, open_conflicts(mine)) == (["lab9"], [])
    assert list(after.assignments)[-2:] == ["own", "lab9"]
    assert (after.offer, after.seed, after.id) == (before.offer, before.seed, before.id)
    assert after.limits.cpu_seconds == 3
    assert (mine / CHECKS).read_bytes() == later[CHECKS].replace(b"\n", b"\r\n") + b"X = 1\r\n"
    assert not (mine / "assignments/hw1/figures/two_losses.png").exists()


def test_a_conflict_loses_neither_side(mine, later):
    edit(mine / CHECKS, "(13, 11), (4, 2)]", "(13, 11), (7, 2)]")
    edit(mine / SETTINGS, "cpu_seconds = 2 ", "cpu_seconds = 9 ")
    (mine / "assignments/hw1/figures/two_losses.png").write_bytes(b"\0mine")
    own = (mine / CHECKS).read_bytes()
    upgrade(mine, later)
    assert (mine / CHECKS).read_bytes() == own
    assert (mine / "assignments/hw1/figures/two_losses.png").read_bytes() == b"\0mine"
    settings = load_course(mine).settings
    assert settings.limits.cpu_seconds == 9 and "lab9" in settings.assignments
    copies = read_tree(mine / "upgrade/conflicts")
    assert b"(7, 2)]" in copies[CHECKS] and b"(5, 6)]" in copies[CHECKS]
    assert b"cpu_seconds = 3" in copies[TOML]
    assert CHECKS in run("gradkit", "upgrade", cwd=mine, status=1)


def test_an_assignment_of_the_instructors_keeps_its_name(mine, later):
    add_assignment(load_course(mine), "lab9")
    edit(mine / "assignments/lab9/lab9_loss.py", "points=3", "points=4")
    edit(mine / SETTINGS, "lab9_loss = 50", "lab9_loss = 60")
    (mine / "assignments/lab9/handout.md").unlink()
    own = read_tree(mine / "assignments/lab9")
    upgrade(mine, later)
    assert read_tree(mine / "assignments/lab9") == own
    assert load_course(mine).assignment("lab9").max_score == 110
    assert "assignments/lab9/lab9_loss.py" in open_conflicts(mine)
    assert (mine / CHECKS).read_bytes() == later[CHECKS]


def test_changes_that_would_break_the_course_change_nothing(mine, later):
    with (mine / CHECKS).open("a") as checks:
        checks.write("assert len(TABLES) == 3\n")
    before = load_course(mine).files()
    with pytest.raises(UserError, match=r"shared.py, line \d+: AssertionError"):
        upgrade(mine, later)
    assert load_course(mine).files() == before


edits = st.dictionaries(st.integers(0, 11), st.sampled_from(["change", "delete", "add"]))


@given(edits, edits)
def test_a_merge_keeps_every_new_line_of_both_sides(first, second):
    def edited(changes, side):
        forms = {"change": f"{side} {{0}}\n", "delete": "", "add": f"line {{0}}\n{side} {{0}}\n"}
        return "".join(forms.get(changes.get(n), "line {0}\n").format(n) for n in range(12))

    base, yours, ours = edited({}, ""), edited(first, "yours"), edited(second, "ours")
    merged = merge(base, yours, ours)
    your_lines, our_lines = (set(t.splitlines()) - set(base.splitlines()) for t in (yours, ours))
    assert your_lines <= set(merged.text.splitlines())
    assert your_lines | our_lines <= set(merged.marked.splitlines())
    if not merged.has_conflicts:
        assert merged.marked == merged.text
        assert not {f"line {n}" for n, how in first.items() if how != "add"} & set(
            merged.text.splitlines()
        )
    assert merge(base, yours, base).text == merge(base, base, yours).text == yours
