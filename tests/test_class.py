"""Grading a class, in every layout."""

import json
from datetime import timedelta

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from classroom import WORK, table
from gradkit.core.errors import UserError
from gradkit.instructor.classroom.run import grade_class
from gradkit.instructor.classroom.store import file_names
from gradkit.instructor.commands.grade import grade
from gradkit.instructor.course.samples import submission
from gradkit.instructor.intake.download import open_download
from layouts import LAYOUTS, ON_TIME, Handin, modules, student_id, under, write, zipped

PDF = {"hw1.pdf": b"%PDF"}


@pytest.fixture(scope="module")
def good(course):
    return modules(submission(course))


@pytest.fixture(scope="module")
def messy(course, good):
    wrong = submission(course, unfinished=["one_hot"])
    stubs = modules({name: text.encode() for name, text in course.stubs.items()})
    return [
        Handin(1, under("hw1/hw1/", good) | under("__MACOSX/", stubs)),
        Handin(2, stubs | modules(wrong, mark=" (1)")),
        Handin(3, {"hw1.ipynb": b"{}"}),
        Handin(4, {"hw1.zip": b"PK\x03\x04"}),
        Handin(5, {"Outputs.py.txt": good["outputs.py"], "2027_notes.txt": b""}),
    ]


def attempts(course, tmp_path, files, name="download"):
    with open_download(write(tmp_path / name, files), course.modules) as download:
        return download, [[person.id for person in a.people] for a in download.attempts]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_one_messy_class_gets_the_same_grades(course, grader, messy, tmp_path, layout):
    files = LAYOUTS[layout](messy) | {"roster.txt": b"", ".DS_Store": b""}
    wrong = grader.grade("hw1", "x", submission(course, unfinished=["one_hot"]))["score"]
    outputs = sum(list(course.assignment("hw1").points.values())[:4])
    expected = {student_id(layout, n): s for n, s in enumerate([100, wrong, 0, 0, outputs], 1)}
    downloads = {
        "flat.zip": files,
        "folder": files,
        "wrapped.zip": under("submissions/", files),
        "holder": {"from the LMS.zip": zipped(under("submissions/", files))},
    }
    for index, (name, content) in enumerate(downloads.items()):
        result = grade_class(course, "hw1", write(tmp_path / name, content), tmp_path / "out")
        assert result.layout.lower() == layout
        assert {row.student: row.score for row in result.rows} == expected
        assert sorted(result.other_files.values()) == ["ignored", "unmatched"]
        assert result.graded == (0 if index else 3)


def test_the_command_writes_everything(messy, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path / "class", LAYOUTS["plain"](messy)))
    for _ in range(2):  # the default --out is inside the download
        run = CliRunner().invoke(grade, ["hw1", ".", "--jobs", "2"], catch_exceptions=False)
        assert run.exit_code == 0
        assert "5 students: 3 graded, 2 rejected" in run.output
    out = tmp_path / "class/grades/hw1"
    students = [f"sample-0{n}" for n in range(1, 6)]
    assert sorted(p.name for p in (out / "results").iterdir()) == [f"{s}.json" for s in students]
    assert sorted(p.stem for p in (out / "feedback").iterdir()) == students
    assert [row["student"] for row in table(out / "grades.csv")] == students
    record = json.loads((out / "results/sample-01.json").read_text())
    assert (record["format"], record["score"], record["raw_score"]) == (1, 100, 100)
    points, first, *_ = table(out / "final_grades.csv")
    assert (points["file"], points["softmax"]) == ("points-per-question", "8")
    assert (first["percent_correct"], first["grading_status"]) == ("1", "Completed")


def test_no_folder_is_overwritten(course, tmp_path):
    path = write(tmp_path / "class", under("sample-01/", PDF) | under("sample-02/", PDF))
    grade_class(course, "hw1", path, tmp_path / "out")
    mine = write(tmp_path / "mine", {"grades.csv": b"mine"})
    for name, out in ("hw2", "out"), ("hw1", mine), ("hw1", path), ("hw1", path / "sample-01"):
        with pytest.raises(UserError, match="--out"):
            grade_class(course, name, path, tmp_path / out)
    (path / "sample-02").rename(tmp_path / "withdrawn")
    assert "sample-02" in grade_class(course, "hw1", path, tmp_path / "out").warnings[0]
    assert (tmp_path / "out/earlier/results/sample-02.json").exists()


def test_hostile_names_stay_text(course, tmp_path):
    names = ["=1+1", "@x", "\x1b[2J[red]", "a\nb", "CON", "Sample", "sample", "é" * 120, "-"]
    path = write(tmp_path / "class", {f"{name}/hw1.pdf": b"" for name in names})
    run = CliRunner().invoke(grade, ["hw1", str(path), "--out", str(tmp_path / "out")])
    assert "\x1b" not in run.output and "[red]" in run.output
    records = [json.loads(p.read_text()) for p in (tmp_path / "out/results").iterdir()]
    assert sorted(record["student"] for record in records) == sorted(names)
    for sheet, column in ("grades.csv", "student"), ("final_grades.csv", "file"):
        assert not any(row[column][0] in "=+-@" for row in table(tmp_path / "out" / sheet))


@given(st.sets(st.text(max_size=300) | st.text("aA./~ ", max_size=3)))
def test_file_names_are_safe_and_distinct(students):
    names = file_names(students).values()
    assert len({name.casefold() for name in names}) == len(students)
    for name in names:
        assert name[0] != "." and not set(name) & set('/\\:*?"<>|\0') and len(name.encode()) < 200


def test_groups_share_a_score_but_not_a_page(course, good, tmp_path):
    files = LAYOUTS["gradescope"]([Handin(1, good, partners=(2,)), Handin(2, PDF), Handin(3, {})])
    files["assignment_77_export/submission_5/hw1.pdf"] = b""
    result = grade_class(course, "hw1", write(tmp_path / "a.zip", files), tmp_path / "out")
    scores = {row.student: row.score for row in result.rows}
    assert scores == {"00001": 100, "00002": 100, "00003": None, "submission_5": 0}
    assert result.graded == 1
    page = (tmp_path / "out/feedback/00002.html").read_text()
    assert "Sample 02" in page and "Sample 01" not in page and "00001" not in page


def test_canvas_names(course, tmp_path):
    names = {
        "sample_4001_700001_losses.py": "4001",
        "sample_4002_700002_20271234_losses.py": "4002",
        "sample_2027_4003_700003_losses-7.py": "4003",
        "sample_7_LATE_4004_700004_1_2_hw1.zip": "4004",
        "anon_LATE_4005_700005_losses.py": "4005",
        "sample_4006_text.html": "4006",
    }
    download, ids = attempts(course, tmp_path, dict.fromkeys(names, b""))
    assert sorted(ids) == [[user] for user in names.values()]
    assert sum(attempt.marked_late for attempt in download.attempts) == 2


def test_zips_that_resemble_canvas_are_students(course, tmp_path):
    stems = [f"sample{n}_2027_02_hw1" for n in range(3)]
    _, ids = attempts(course, tmp_path, {f"{stem}.zip": zipped(PDF) for stem in stems})
    assert ids == [[stem] for stem in stems]


@pytest.mark.parametrize("layout", ["gradescope", "canvas", "blackboard", "brightspace"])
def test_the_best_attempt_counts(course, good, tmp_path, layout):
    later = Handin(1, dict.fromkeys(good, b"x = 1"), ON_TIME + timedelta(hours=1))
    path = write(tmp_path / "a.zip", LAYOUTS[layout]([Handin(1, good), later]))
    result = grade_class(course, "hw1", path, tmp_path / "out")
    assert ([row.score for row in result.rows], result.graded) == ([100], 2)
    assert grade_class(course, "hw1", path, tmp_path / "out").reused == 2


def test_a_path_that_leaves_the_download_makes_no_student(course, tmp_path):
    files = dict.fromkeys(["sample-01/../../losses.py", "../losses.py", "/a/losses.py"], b"")
    download, ids = attempts(course, tmp_path, files, "class.zip")
    assert ids == [["sample-01"]]
    assert download.other_files == {"../losses.py": "unmatched", "/a/losses.py": "unmatched"}


def test_blackboard_without_receipts(course, tmp_path):
    files = {f"HW_1_{user}_attempt_2027-02-05-12-00-00_losses.py": b"" for user in ("a_1", "b_1")}
    assert attempts(course, tmp_path, files)[1] == [["a_1"], ["b_1"]]


def test_a_class_of_one_and_a_class_of_none(course, good, tmp_path):
    files = under("sample-01/v1/", good) | under("sample-01/v2/", good)
    assert attempts(course, tmp_path, files)[1] == [["sample-01"]]
    for name, content in (
        ("one", good),
        ("none", {}),
        ("workspace", files | good | {"check.py": b""}),
    ):
        with pytest.raises(UserError, match="gradkit check"):
            attempts(course, tmp_path, content, name)


def test_anonymous_canvas_downloads(instructor):
    files = {"anon_aB3xZ_5000001_lab.py": WORK[94]["lab.py"], "anon_aB3xZ_5000002_notes.txt": b""}
    files |= {"LATE_anon_Qw9Lm_5000003_hw1.zip": zipped(WORK[100]), "anon_12345_text.html": b""}
    instructor.grade(files)
    assert instructor.scores() == {"aB3xZ": 94, "Qw9Lm": "held", "12345": 0}


def test_a_file_that_a_receipt_lists_and_the_download_lacks_is_an_error(instructor):
    files = LAYOUTS["blackboard"]([Handin(1, WORK[100]), Handin(2, WORK[100])])
    del files[next(name for name in files if "sample_02" in name and name.endswith("d83f"))]
    assert "the download lacks it" in instructor.grade(files, status=1)
    assert instructor.scores() == {"sample_01": 100, "sample_02": "error"}


@pytest.mark.parametrize("layout", ["blackboard", "brightspace"])
def test_a_module_that_is_sent_on_its_own_joins_the_earlier_ones(course, good, tmp_path, layout):
    times = [ON_TIME + timedelta(minutes=minutes) for minutes in range(3)]
    handins = [Handin(1, {name: good[name]}, time) for name, time in zip(good, times)]
    path = write(tmp_path / "a.zip", LAYOUTS[layout](handins))
    assert [row.score for row in grade_class(course, "hw1", path, tmp_path / "out").rows] == [100]


@pytest.mark.parametrize(
    ("time", "read"),
    [
        ("Feb 5, 2027 529 PM", "2027-02-05T17:29"),
        ("Feb 5, 2027 120 AM", "2027-02-05T01:20"),
        ("Feb 5, 2027 1205 AM", "2027-02-05T00:05"),
        ("5 February 2027 2230", "2027-02-05T22:30"),
        ("5 févr. 2027 22h30", "2027-02-05T22:30"),
    ],
)
def test_brightspace_times(course, tmp_path, time, read):
    files = {f"70001-4242 - Sample - 01 - {time} - my - losses.py": b""}
    (attempt,) = attempts(course, tmp_path, files)[0].attempts
    assert attempt.submitted.isoformat(timespec="minutes") == read
    assert (attempt.people[0].name, attempt.entries()[0].name) == ("Sample - 01", "my - losses.py")


def test_folders_that_sort_students_and_second_copies(instructor):
    files = under("late/a/", WORK[100]) | {"late/b.zip": zipped(WORK[94]), "late/notes.txt": b""}
    files |= {"c.zip": zipped(WORK[6]), "c (1).zip": zipped(WORK[94])}
    files |= under("d/hw1/", WORK[6]) | under("Section 2/e/", WORK[100])
    files |= {"hw1.zip": zipped(WORK[6]), "hw1 (1).zip": zipped(WORK[94])}
    assert "late/notes.txt" in instructor.grade(files)
    on_time = {"c": 94, "d": 6, "e": 100, "hw1": 6, "hw1 (1)": 94}
    assert instructor.scores() == {"a": "held", "b": "held", **on_time}
    instructor.course(due=None)
    instructor.grade(files)
    assert instructor.scores() == {"a": 100, "b": 94, **on_time}


def test_any_folder_that_holds_students_named_like_the_others(course, tmp_path):
    paths = ["sample-01", "by mail/sample-02", "by mail/sample-03"]
    _, ids = attempts(course, tmp_path, {f"{path}/hw1.pdf": b"" for path in paths})
    assert sorted(ids) == [["sample-01"], ["sample-02"], ["sample-03"]]


def test_a_folder_that_may_hold_students_is_held(instructor):
    files = {f"Tuesday/s0{n}.zip": zipped(WORK[100]) for n in (1, 2)}
    files |= under("a/v1/", WORK[6]) | under("a/v2/", WORK[6])
    assert "move them up" in instructor.grade(files)
    assert instructor.scores() == {"Tuesday": "held", "a": 6}
