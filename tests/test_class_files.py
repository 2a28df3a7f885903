"""No command guesses the course, or overwrites, deletes or applies a file of the user's."""

import json
import zipfile

import pytest

from classroom import WORK, Member, canvas_sheet, small_course, table
from gradkit.instructor.course.samples import submission
from layouts import LAYOUTS, Handin, modules, under

CLASS = LAYOUTS["canvas"]([Handin(1, WORK[100]), Handin(2, WORK[94])])
SHEET = canvas_sheet([Member(1), Member(2)])
BONUS = "student,points,reason\n4002,1,Bonus\n"


def contents(folder):
    return {path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_first_line_names_the_course(instructor):
    assert instructor.grade(CLASS).startswith(f"Course: A small course ({instructor.folder}")
    screen = instructor.run("grade", "hw1", "download.zip", "--course", "builtin")
    assert screen.startswith("Course: Deep learning in NumPy (built-in)\n")


@pytest.mark.parametrize("command", ["grade hw1 .", "check hw1 .", "build", "verify", "demo"])
def test_a_course_just_below_stops_the_run(instructor, command):
    screen = instructor.run(*command.split(), status=1)
    assert "There is a course in course" in screen and "--course builtin" in screen


def test_other_signs_of_a_course_stop_the_run(instructor):
    instructor.grade(CLASS, gradebook=SHEET)
    (instructor.folder / "deep").mkdir()
    (instructor.folder / "course").rename(instructor.folder / "deep/course")
    grade = ["grade", "hw1", "download.zip"]
    for sign in (["--out", "out"], ["--gradebook", "gradebook.csv"], ["--out", "deep/course/x"]):
        assert "Add --course" in instructor.run(*grade, *sign, status=1)
    assert "built-in" in instructor.run(*grade)


def test_results_belong_to_one_course_even_if_it_moves_or_is_reseeded(instructor):
    instructor.grade(CLASS)
    small_course(instructor.folder / "other", seed="b")
    grade = ["grade", "hw1", "download.zip", "--out", "out", "--course"]
    for other in ("other", "builtin"):
        assert "another course" in instructor.run(*grade, other, status=1)
    (instructor.folder / "course").rename(instructor.folder / "moved")
    assert "2 unchanged" in instructor.run(*grade, "moved")
    small_course(instructor.folder / "moved", seed="c")
    assert "unchanged" not in instructor.run(*grade, "moved")


@pytest.mark.parametrize("graded_before", [False, True])
@pytest.mark.parametrize("name", ["adjustments", "extensions"])
def test_a_list_that_lies_in_the_output_folder_stops_the_run(instructor, name, graded_before):
    if graded_before:
        instructor.grade(CLASS)
    own = instructor.save(f"out/{name}.csv", "student,days\n4002,1" if name[0] == "e" else BONUS)
    before = contents(instructor.out)
    assert f"--{name} out/{name}.csv" in instructor.grade(CLASS, status=1)
    assert "not from an earlier run" in instructor.grade(CLASS, status=1, **{name: BONUS})
    assert contents(instructor.out) == before
    instructor.grade(CLASS, f"--{name}", own)
    assert f"out/{name}.csv" in instructor.grade(CLASS)


def test_a_kept_list_can_be_edited_replaced_or_deleted(instructor):
    instructor.grade(CLASS, adjustments=BONUS)
    edited = instructor.save("out/adjustments.csv", BONUS.replace(",1,", ",2,")).read_bytes()
    instructor.grade(CLASS)
    assert instructor.scores()["4002"] == 96
    assert "replaced the list" in instructor.grade(CLASS, adjustments=BONUS.replace(",1,", ",3,"))
    assert instructor.scores()["4002"] == 97 and edited in contents(instructor.out)
    (instructor.out / "adjustments.csv").unlink()
    instructor.grade(CLASS)
    assert instructor.scores()["4002"] == 94


def test_a_rerun_without_the_gradebook_keeps_the_upload_current(instructor):
    instructor.grade(CLASS, "--column", "Midterm", gradebook=SHEET)
    (instructor.folder / "gradebook.csv").unlink()
    instructor.grade(CLASS, adjustments=BONUS)
    assert table(instructor.out / "upload.csv")[2]["Midterm (78)"] == "47.50"


def test_every_edit_by_hand_is_kept_and_none_is_applied(instructor):
    instructor.grade(CLASS, gradebook=SHEET)
    names = ["grades.csv", "upload.csv", "index.html", "feedback/4002.html", "results/4002.json"]
    edits = set()
    for score in (b"95", b"96"):
        for path in map(instructor.out.joinpath, names):
            path.write_bytes(path.read_bytes().replace(b"94", score))
            edits.add(path.read_bytes())
        assert "earlier/grades" in instructor.grade(CLASS)
        assert instructor.uploaded()["4002"] == 94
    assert len(edits) == 10 and edits <= contents(instructor.out)


def test_a_student_who_leaves_twice_keeps_both_results(instructor):
    for score in (6, 94):
        instructor.grade(under("a/", WORK[score]) | under("b/", WORK[100]))
        instructor.grade(under("c/", WORK[score]) | under("b/", WORK[100]))
    kept = [json.loads(path.read_text()) for path in instructor.out.glob("earlier/results/a*")]
    assert sorted(record["score"] for record in kept) == [6, 94]


def test_the_demo_replaces_only_its_own_files(instructor):
    demo = ["demo", "--course", "course", "--out"]
    instructor.run("grade", "hw1", instructor.save("a.zip", CLASS), "--course", "course")
    real = contents(instructor.folder / "grades")
    assert "real results" in instructor.run(*demo, "grades", status=1)
    assert contents(instructor.folder / "grades") == real
    instructor.save("mine/submissions/hw1/sample-01/lab.py", "mine")
    assert "not from a demo" in instructor.run(*demo, "mine", status=1)
    instructor.run(*demo, "demo")
    instructor.save("demo/submissions/hw1/sample-01/lab.py", "my edit")
    assert "You had edited a sample" in instructor.run(*demo, "demo")
    assert b"my edit" in contents(instructor.folder / "demo")


def test_a_build_replaces_only_its_own_zips(instructor):
    for _ in range(2):
        instructor.run("build", "--course", "course")
    with zipfile.ZipFile(instructor.folder / "dist/student.zip", "a") as archive:
        archive.writestr("slides.pdf", "mine")
    before = contents(instructor.folder / "dist")
    assert "would be overwritten" in instructor.run("build", "--course", "course", status=1)
    assert contents(instructor.folder / "dist") == before


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.replace("small", "smäll").encode("cp1252"), "not UTF-8"),
        (lambda text: text.encode("utf-16"), "not UTF-8"),
        (lambda text: text.replace("New_York", "NewYork"), "Did you mean America/New_York?"),
        (lambda text: text.replace("timezone", "# timezone"), "has no zone"),
        (lambda text: text + 'timezone = "UTC"', "belongs at the top"),
    ],
)
def test_faults_in_course_toml_are_named(instructor, change, cause):
    name = "course/assignments/course.toml"
    instructor.save(name, change((instructor.folder / name).read_text()))
    assert cause in instructor.grade(CLASS, status=1)


def test_released_results_open_whole(course, released, instructor):
    folder = instructor.folder
    released("init", "old", cwd=folder)
    settings = folder / "old/assignments/course.toml"
    settings.write_text(settings.read_text().replace("# due = 2027-02-05", "due = 2027-02-03"))
    instructor.save("a.zip", LAYOUTS["gradescope"]([Handin(1, modules(submission(course)))]))
    instructor.save("bonus.csv", "student,points,reason\n1,5,Bonus")
    instructor.save("sheet.csv", SHEET)
    grade = ["grade", "hw1", "a.zip", "--out", "out"]
    lists = ["--adjustments", "bonus.csv", "--gradebook", "sheet.csv"]
    released(*grade, "--course", "old", *lists, cwd=folder)
    before = {path: path.read_bytes() for path in instructor.out.rglob("*.*") if path.is_file()}
    del before[instructor.out / "gradkit-run.json"]

    for name in ("old", "course"):
        (folder / "deep").mkdir(exist_ok=True)
        (folder / name).rename(folder / "deep" / name)
    assert "not from the built-in course" in instructor.run(*grade, status=1)
    assert "moved" not in instructor.run(*grade, "--course", "deep/old")
    assert instructor.scores() == {"00001": 85}
    assert set(before.values()) <= contents(instructor.out)
