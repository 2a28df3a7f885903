"""The right score reaches the right cell of each LMS's gradebook, and nothing else is written."""

import io
from dataclasses import replace
from datetime import date

import openpyxl
import pytest

from classroom import SHEETS, WORK, Member, canvas_sheet, moodle_sheet, saved, table
from layouts import LAYOUTS, Handin, under, zipped

CLASS = [Member(1), Member(2), Member(3)]
HANDINS = [Handin(1, WORK[100]), Handin(2, WORK[94])]
CANVAS = LAYOUTS["canvas"](HANDINS)
GERMAN = ["ID", "Vollständiger Name", "E-Mail-Adresse", "Status", "Gruppe", "Bewertung"]
GERMAN += ["Bestwertung", "Änderbar", "Geändert (Abgabe)", "Geändert (Bewertung)", "Kommentar"]


def folder(name, score):
    return {f"{name}_assignsubmission_file/hw1.zip": zipped(WORK[score])}


def workbook(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append([int(c) if isinstance(c, str) and c.isdigit() else c for c in row])
    book.save(content := io.BytesIO())
    return content.getvalue()


@pytest.mark.parametrize("lms", SHEETS)
@pytest.mark.parametrize("layout", ["own", "gradescope", "blackboard", "brightspace", "plain"])
def test_any_download_fills_any_gradebook(instructor, layout, lms):
    download = LAYOUTS[lms if layout == "own" else layout](HANDINS)
    screen = instructor.grade(download, gradebook=SHEETS[lms](CLASS))
    ids = [m.lms_id if lms in ("canvas", "moodle") else m.login for m in CLASS]
    assert instructor.uploaded() == {ids[0]: 100, ids[1]: 94}
    upload = (instructor.out / "upload.csv").read_text()
    assert not any(other in upload for other in ("Midterm", "Quiz", "Total,", "comment"))
    assert "with no work found" in screen and ids[2] in screen


def test_canvas_gets_the_identity_columns_our_column_and_the_scored_rows(instructor):
    members = [
        Member(1, mark="3"),
        Member(2, mark="EX"),
        Member(3, mark="7"),
        Member(4, mark="N/A"),
    ]
    rows = canvas_sheet(members)
    rows[2][5] = "20.00"
    handins = [Handin(1, WORK[94]), Handin(2, WORK[94]), Handin(4, WORK[94])]
    screen = instructor.grade(LAYOUTS["canvas"](handins), gradebook=rows)
    assert (instructor.out / "upload.csv").read_text().splitlines() == [
        "Student,ID,SIS User ID,SIS Login ID,Section,hw1 (77)",
        "Points Possible,,,,,20.00",
        '"01, Sample",4001,00001,sample_01,A,18.80',
    ]
    assert all(part in screen for part in ('"hw1 (77)"', "Excused", "N/A", "replaces another mark"))


def test_canvas_with_split_names(instructor):
    rows = [
        ["LastName", "FirstName", "ID", "Section", "hw1 (77)"],
        ["01", "=Sample", "4001", "A", ""],
    ]
    instructor.grade(CANVAS, gradebook=rows)
    expected = dict(zip(rows[0], ["01", "'=Sample", "4001", "A", "100.00"]))
    assert table(instructor.out / "upload.csv") == [expected]


@pytest.mark.parametrize("heading", ["HW1 written part", "Homework 1", "hw10", "hw1 resit", "Lab"])
def test_a_near_name_is_never_taken(instructor, heading):
    rows = canvas_sheet(CLASS, f"{heading} (501)")
    screen = instructor.grade(CANVAS, gradebook=rows, status=1)
    assert "--column" in screen and f"{heading} (501)" in screen
    assert "--column" in instructor.grade(CANVAS, "--column", heading[:2], gradebook=rows, status=1)
    assert not (instructor.out / "upload.csv").exists()
    instructor.grade(CANVAS, "--column", heading, gradebook=rows)
    assert table(instructor.out / "upload.csv")[1][f"{heading} (501)"] == "100.00"


def test_two_columns_of_one_name_need_the_whole_heading(instructor):
    rows = canvas_sheet(CLASS, "Two Functions (77)")
    rows[0][6] = "HW1 (78)"
    assert "several columns" in instructor.grade(CANVAS, gradebook=rows, status=1)
    instructor.grade(CANVAS, "--column", "HW1 (78)", gradebook=rows)
    assert table(instructor.out / "upload.csv")[1]["HW1 (78)"] == "50.00"


@pytest.mark.parametrize("lms", SHEETS)
@pytest.mark.parametrize(
    "save",
    [
        lambda rows: saved(rows, ";", "\r\n", "cp1252"),
        lambda rows: saved(rows, "\t", "\r\n", "utf-16"),
        lambda rows: saved(
            [["Spring"], [], *(["", *row] for row in rows), []], encoding="utf-8-sig"
        ),
        workbook,
    ],
    ids=["csv", "unicode text", "title and margin", "xlsx"],
)
def test_sheets_as_excel_saves_them(instructor, lms, save):
    members = [Member(1, "Sämple"), Member(2, "Sámplé")]
    extra = [["Student", "Points", "Reason"], ["Sámplé 02", "2", "Très bien – 2 €"]]
    sheets = {"gradebook": save(SHEETS[lms](members)), "adjustments": save(extra)}
    instructor.grade(LAYOUTS[lms](HANDINS), **sheets)
    assert sorted(instructor.uploaded().values()) == [96, 100]
    assert any("Très bien – 2 €" in page.read_text() for page in instructor.out.glob("feedback/*"))


def test_a_date_in_a_workbook_is_never_in_doubt(instructor):
    late = Handin(1, WORK[100], Handin.time.replace(month=3, day=2))
    dates = workbook([["student", "due"], ["1", date(2027, 3, 2)]])
    instructor.grade(LAYOUTS["gradescope"]([late]), extensions=dates)
    assert instructor.scores() == {"00001": 100}


@pytest.mark.parametrize("content", [b"name,mark\nSample 01,3\n", b"", bytes(range(256)) * 9])
def test_something_else_is_refused(instructor, content):
    assert "gradebook.csv" in instructor.grade(CANVAS, gradebook=content, status=1)


@pytest.mark.parametrize("language", ["English", "German"])
def test_a_moodle_team_is_found_by_its_name_and_never_by_its_number(instructor, language):
    teams = ["Team_A", "Team_A", "Team B&C", "Team B&C", "Default group"]
    rows = moodle_sheet([Member(n, lms_id=str(n), team=team) for n, team in enumerate(teams, 1)])
    if language == "German":
        rows = [
            GERMAN,
            *([f"Teilnehmer/in{r[0][-1]}", *r[1:6], "100,00", *r[7:]] for r in rows[1:]),
        ]
    files = folder("Team A_3", 100) | folder("Team BC_2", 6) | folder("Default group", 94)
    screen = instructor.grade(files | folder("Team C_1", 94), gradebook=rows)
    assert instructor.scores() == {"1": 100, "2": 100, "3": 6, "4": 6, "5": 94, "team Team C": 94}
    grades = [list(row.values())[5] for row in table(instructor.out / "upload.csv")]
    assert grades[1:3] == (["100,00", "6,00"] if language == "German" else ["100.00", "6.00"])
    assert len(grades) == 5 and "Allow updating records" in screen


def test_moodle_teams_before_version_4_1_and_blind_marking(instructor):
    members = [Member(1, team="Team A"), Member(2, team="Team B")]
    files = folder("Team A-Sample 01_4001", 100) | folder("Team B-Sample 02_4002", 6)
    instructor.grade(files, gradebook=moodle_sheet(members))
    assert instructor.uploaded() == {"4001": 100, "4002": 6}
    instructor.grade(folder("Participant_4002", 94), gradebook=moodle_sheet(CLASS))
    assert instructor.uploaded() == {"4002": 94}


def test_moodle_takes_no_more_than_the_maximum(instructor):
    sheets = {"gradebook": moodle_sheet(CLASS), "adjustments": "id,points,reason\n4001,9,Bonus"}
    assert "maximum" in instructor.grade(LAYOUTS["moodle"](HANDINS), **sheets)
    assert instructor.uploaded() == {"4001": 100, "4002": 94}


@pytest.mark.parametrize("layout", ["canvas", "gradescope"])
def test_an_id_whose_name_disagrees_is_held_until_it_is_settled(instructor, layout):
    download = LAYOUTS[layout](HANDINS)
    rows = canvas_sheet([CLASS[0], replace(CLASS[1], last="07"), CLASS[2]])
    student = {"canvas": "4002", "gradescope": "00002"}[layout]
    screen = instructor.grade(download, gradebook=rows)
    assert "1 held" in screen and "07, Sample" in screen and f"--match {student}=4002" in screen
    assert instructor.uploaded() == {"4001": 100}
    assert "07, Sample" not in (instructor.out / f"feedback/{student}.html").read_text()
    instructor.grade(download, "--match", f"{student}=4002")
    assert instructor.uploaded() == {"4001": 100, "4002": 94}
    instructor.grade(download, "--match", f"{student}=sample_03")
    assert "held" not in instructor.grade(download)
    assert instructor.uploaded() == {"4001": 100, "4003": 94}


def test_a_shared_name_is_held_until_it_is_matched(instructor):
    download = LAYOUTS["brightspace"](HANDINS)
    rows = SHEETS["brightspace"]([*CLASS[:2], Member(3, last="02")])
    assert "--match 4002=" in instructor.grade(download, gradebook=rows)
    instructor.grade(download, "--accept", "4002")
    assert instructor.uploaded() == {"sample_01": 100}
    instructor.grade(download, "--match", "4002=sample_03")
    assert instructor.uploaded() == {"sample_01": 100, "sample_03": 94}
    assert "no id in the gradebook" in instructor.grade(download, "--match", "4002=x", status=1)


@pytest.mark.parametrize(
    "who", ["Sample 01", "01 Sämple", "sample_01 Sample 01", "Sample 01 00001"]
)
def test_each_way_in_which_brightspace_names_a_student(instructor, who):
    files = under(f"7-8 - {who} - Feb 5, 2027 900 AM/", WORK[94])
    instructor.grade(files, gradebook=SHEETS["brightspace"](CLASS))
    assert instructor.uploaded() == {"sample_01": 94}


def test_numbers_that_two_systems_give_to_different_students(instructor):
    members = [Member(1, lms_id="12", sis_id="11"), Member(2, lms_id="13", sis_id="12")]
    files = under("11/", WORK[100]) | under("12/", WORK[6])
    instructor.grade(files, gradebook=canvas_sheet(members))
    assert instructor.uploaded() == {"12": 100, "13": 6}
    instructor.grade(under("12/", WORK[6]))
    assert (instructor.uploaded(), instructor.scores()) == ({}, {"12": "held"})


def test_a_namesake_who_has_left_takes_nobodys_row(instructor):
    members = [CLASS[0], Member(3, last="02")]
    screen = instructor.grade(LAYOUTS["gradescope"](HANDINS), gradebook=canvas_sheet(members))
    assert instructor.uploaded() == {"4001": 100}
    assert "the id 00002 is not in the gradebook" in screen


def test_a_canvas_group_is_placed_by_its_members_and_its_late_mark_still_holds(instructor):
    files = {"teama_LATE_4001_700001_hw1.zip": zipped(WORK[100])}
    assert "once for each member" in instructor.grade(files, gradebook=canvas_sheet(CLASS))
    instructor.grade(files, "--match", "4001=4001", "--match", "4001=4003", "--accept", "4001")
    assert instructor.uploaded() == {}
    times = "student,submitted\n4001,2027-02-06\n4003,2027-02-06"
    instructor.grade(files, extensions=times)
    assert instructor.uploaded() == {"4001": 90, "4003": 90}


def test_the_worksheet_times_whatever_work_reaches_its_rows(instructor):
    late = Member(2, status="Submitted - 2 hours late", modified="6 February 2027, 2:00 AM")
    rows = moodle_sheet([Member(1, status="Draft (not submitted)"), late])
    instructor.grade(under("Sample 01/", WORK[100]) | under("x/", WORK[100]), gradebook=rows)
    instructor.grade("download.zip", "--match", "x=4002")
    assert instructor.scores() == {"Sample 01": "held", "x": 90}


def test_the_download_of_another_assignment_stops_the_run(course, instructor):
    label = {"submission.json": b'{"assignment": "hw2"}'}
    instructor.save("a.zip", LAYOUTS["canvas"]([Handin(n, label) for n in (1, 2, 3)]))
    screen = instructor.run("grade", "hw1", "a.zip", "--course", "builtin", status=1)
    assert "packed for hw2" in screen
