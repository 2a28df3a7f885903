"""The late policy, extensions and adjustments, and the scores that are held for want of a time."""

from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom import WORK, Member, canvas_sheet, moodle_sheet
from gradkit.instructor.classroom.late import Deadline, Extension, after_penalty
from gradkit.instructor.course.settings import Late
from layouts import LAYOUTS, ON_TIME, Handin

POLICY = Late(grace_minutes=10, penalty_per_day=0.1)
DAY = timedelta(days=1)
NEW_YORK = ZoneInfo("America/New_York")


def in_new_york(*fields):
    return datetime(*fields, tzinfo=NEW_YORK)


LATE = in_new_york(2027, 2, 8, 12)  # by three days


@pytest.mark.parametrize("minutes, days", [(-5, 0), (10, 0), (10.1, 1), (1450, 1), (1451, 2)])
def test_days_begun_after_the_grace(minutes, days):
    time = ON_TIME + timedelta(minutes=minutes)
    assert Deadline(ON_TIME, None, POLICY).days_late(time, Extension()) == days


@given(st.integers(-9999, 99999), st.integers(0, 9999), st.integers(-12, 14))
def test_later_is_never_better_in_any_zone(minutes, more, zone):
    first = ON_TIME + timedelta(minutes=minutes)
    second = (first + timedelta(minutes=more)).astimezone(timezone(timedelta(hours=zone)))
    deadline = Deadline(ON_TIME, NEW_YORK, POLICY)
    early, late = (
        after_penalty(80, deadline.days_late(time, Extension()), POLICY) for time in (first, second)
    )
    assert 0 <= late <= early <= 80


@pytest.mark.parametrize("layout", ["gradescope", "blackboard", "brightspace"])
def test_deadlines_extensions_and_adjustments(instructor, layout):
    files = LAYOUTS[layout]([Handin(1, WORK[94]), *(Handin(n, WORK[100], LATE) for n in (1, 2, 3))])
    instructor.grade(
        files,
        extensions="student,days\nSample 02,2\n",
        adjustments="student,points,reason\nSample 03,2.5,Found a typo\n",
    )
    assert list(instructor.scores().values()) == [94, 90, 72.5]
    assert "Found a typo" in max(instructor.out.glob("feedback/*")).read_text()

    # The lists hold without being given again, and a new deadline runs no code.
    instructor.course(due="2027-02-08T12:00:00")
    screen = instructor.grade(files)
    assert list(instructor.scores().values()) == [100, 100, 102.5]
    assert "0 graded in this run" in screen and "adjustments.csv" in screen


@pytest.mark.parametrize("layout", ["gradescope", "blackboard"])
@pytest.mark.parametrize("extension", ["days\n{},3", "due\n{},2027-11-08"])
def test_days_are_calendar_days_when_the_clocks_change(instructor, layout, extension):
    times = [in_new_york(2027, 11, 8, 23, 30), in_new_york(2027, 11, 9, 0, 30), ON_TIME]
    files = LAYOUTS[layout]([Handin(n, WORK[100], time) for n, time in enumerate(times, 1)])
    row = extension.partition("\n")[2]
    extensions = f"student,{extension.format('Sample 01')}\n{row.format('Sample 02')}"
    instructor.course(due="2027-11-05T23:59:00-04:00")
    instructor.grade(files, extensions=extensions)
    assert list(instructor.scores().values()) == [100, 90, 100]

    instructor.course(due="2027-11-05T23:59:00-04:00", zone=None)
    screen = instructor.grade(files)
    # Blackboard's times are readings of the same clocks, whichever they are.
    assert list(instructor.scores().values()) == [
        "held" if layout == "gradescope" else 100,
        90,
        100,
    ]
    assert ("timezone =" in screen) == (layout == "gradescope")


def test_a_deadline_whose_offset_is_not_the_zones_holds_what_depends_on_it(instructor):
    instructor.course(due="2027-02-05T23:59:00-05:00", zone="Etc/UTC")
    handins = [Handin(1, WORK[100], in_new_york(2027, 2, 6, 1)), Handin(2, WORK[100], LATE)]
    assert "correct `timezone`" in instructor.grade(LAYOUTS["blackboard"](handins))
    assert instructor.scores() == {"sample_01": "held", "sample_02": 70}


def test_a_late_mark_with_no_time_is_held(instructor):
    files = LAYOUTS["canvas"]([Handin(1, WORK[100], LATE), Handin(2, WORK[100])])
    screen = instructor.grade(files, gradebook=canvas_sheet([Member(1), Member(2)]))
    assert "1 graded, 1 held" in screen and "`submitted`" in screen
    assert instructor.uploaded() == {"4002": 100}
    assert "held: It is marked late" in (instructor.out / "final_grades.csv").read_text()
    assert "not final" in (instructor.out / "feedback/4001.html").read_text()
    instructor.grade(files, extensions="student,submitted\n4001,2027-02-06 11:00")
    assert instructor.uploaded() == {"4001": 90, "4002": 100}


@pytest.mark.parametrize("layout", ["canvas", "gradescope"])
def test_nobody_pays_twice_where_the_lms_takes_the_penalty(instructor, layout):
    instructor.course(late="applied_by_lms = true")
    instructor.grade(LAYOUTS[layout]([Handin(1, WORK[100], LATE, history=(ON_TIME,))]))
    assert list(instructor.scores().values()) == [100]


def test_a_given_time_leaves_the_on_time_attempt_alone(instructor):
    files = LAYOUTS["canvas"]([Handin(1, WORK[94]), Handin(1, WORK[100], LATE)])
    files |= LAYOUTS["canvas"]([Handin(2, WORK[100]), Handin(2, WORK[94], LATE)])
    instructor.grade(files)
    assert instructor.scores() == {"4001": "held", "4002": 100}  # No time could change the second.
    instructor.grade(files, extensions="student,submitted\n4001,2027-02-07 11:00")
    assert instructor.scores()["4001"] == 94


def test_a_given_time_replaces_the_downloads(instructor):
    files = LAYOUTS["gradescope"]([Handin(1, WORK[100], LATE)])
    instructor.grade(files, extensions="student,submitted\n1,2027-02-06 11:00")
    assert instructor.scores() == {"00001": 90}


def test_a_late_upload_that_displaced_an_on_time_one_is_held(instructor):
    histories = [(ON_TIME,), (LATE - timedelta(hours=1),), (LATE + DAY,)]
    handins = [Handin(n, WORK[100], LATE, history=each) for n, each in enumerate(histories, 1)]
    files = LAYOUTS["gradescope"]([*handins, Handin(4, WORK[6], history=(ON_TIME - DAY,))])
    assert "replaced one of 2027-02-05 07:00" in instructor.grade(files)
    assert list(instructor.scores().values()) == ["held", 70, 70, 6]
    instructor.grade(files, "--accept", "Sample 01")
    assert instructor.scores()["00001"] == 70


@pytest.mark.parametrize(
    ("status", "time", "score"),
    [
        ("Submitted for grading - 3 days 1 hour late", "Tuesday, 9 February 2027, 1:00 AM", 60),
        ("Submitted for grading - Graded - 1 min late", "Saturday, 6 February 2027, 12:00 AM", 90),
        ("Zur Bewertung abgegeben - 3 Tage zu spät", "Dienstag, 9. Februar 2027, 01:00", 60),
        ("Draft (not submitted)", "Friday, 5 February 2027, 10:00 PM", "held"),
        ("Brouillon (non remis)", "vendredi 5 février 2027, 22:00", "held"),
        ("No submission", "-", "held"),
        ("Submitted for grading", "Tuesday, 9 February 2027, 1:00 AM", "held"),
        ("Submitted for grading - 2 hours late", "Tuesday, 9 February 2027, 1:00 AM", "held"),
        ("Submitted for grading - Extension granted until: 9 May 2027", "9 February 2027", "held"),
    ],
)
def test_moodles_worksheet_gives_times_and_drafts(instructor, status, time, score):
    rows = moodle_sheet([Member(1, status=status, modified=time)])
    instructor.grade(LAYOUTS["moodle"]([Handin(1, WORK[100])]), gradebook=rows)
    assert instructor.scores() == {"4001": score}
    assert instructor.uploaded() == ({} if score == "held" else {"4001": score})


def test_a_kept_worksheet_is_not_used_for_a_newer_download(instructor):
    instructor.grade(LAYOUTS["moodle"]([Handin(1, WORK[94])]), gradebook=moodle_sheet([Member(1)]))
    screen = instructor.grade(LAYOUTS["moodle"]([Handin(1, WORK[100])]), status=1)
    assert "Download the worksheet again" in screen and instructor.uploaded() == {"4001": 94}


@pytest.fixture
def listed(instructor):
    """Grades a class whose first student is three days late."""
    files = LAYOUTS["gradescope"]([Handin(n, WORK[100], LATE) for n in (7, 8)])
    members = [Member(7, "Sämplé"), Member(8), Member(9, last="08"), Member(10)]

    def grade(*words, **sheets):
        return instructor.grade(files, *words, gradebook=canvas_sheet(members), **sheets)

    return grade


@pytest.mark.parametrize(
    "text",
    [
        "student,due\n00007,2027-02-07 13:00\n",
        "\ufeffExtensions;;\r\n;;\r\n Student ;Note;Due Date\r\n7;ill;7 Feb 2027 13:00\r\n;;\r\n",
        "email\tdue\nSAMPLE-07@example.edu\t2/7/2027 1:00 PM\nsample_08\t2/13/2027",
        'name,due\n"07, Sample",2027-02-07 19:00 UTC+2',
        "student,assignment,days,hours\n7.0,HW1,1.5,2\n",
        "student,days\n4007,2\nSample 10,2",
        "SIS Login ID, Name, days\nsample_07, Sämplé 07, 2",
        "last name,first name,days\n07,sample,2",
    ],
)
def test_lists_name_students_by_anything_that_the_roster_holds(instructor, listed, text):
    listed(extensions=text)
    assert instructor.uploaded()["4007"] == 90


def test_a_short_list_in_utf8_is_not_taken_for_another_encoding(instructor, listed):
    listed(adjustments="student,points,reason\nSämplé 07,\N{MINUS SIGN}1,Très bien")
    assert instructor.uploaded()["4007"] == 69


def test_a_repeated_option_adds(instructor, listed):
    first = instructor.save("a.csv", "student,points,reason\n7,1,One")
    times = instructor.save("t.csv", "student,submitted\n7,2027-02-07 12:00")
    more = {"adjustments": "student,points,reason\n7,2,Two", "extensions": "student,days\n7,1"}
    listed("--adjustments", first, "--extensions", times, **more)
    assert instructor.uploaded()["4007"] == 93
    listed()
    assert instructor.uploaded()["4007"] == 93
    assert "only once" in listed("--gradebook", first, status=2)


def test_a_listed_id_whose_name_disagrees_is_held(instructor, listed):
    assert "Correct row 2" in listed(extensions="id,name,days\n7,Sample 77,3")
    assert instructor.uploaded() == {"4008": 70}


@pytest.mark.parametrize(
    ("option", "content", "cause"),
    [
        ("extensions", "student,due\n7,02/03/2027", "row 2: '02/03/2027' can be read"),
        ("extensions", "student,due\n7,Feb 13", "more than one date"),
        ("extensions", "student,due\n7,46431", "'46431'"),
        ("extensions", "student,due\n7,2027-02-13 12:00 XST", "zone"),
        ("extensions", "student,days\nSample 08,1", "(4008) or 08, Sample (4009)"),
        ("extensions", "id,name,days\n7,Sample 10,1", "could be"),
        ("extensions", "student,days\nnobody,1", "nobody in the class is 'nobody'"),
        ("extensions", "student,days\n007,1\n7,2", "has an extension already"),
        ("extensions", "student,days,reason\n7,1,ill\n7,1,away", "in one row"),
        ("extensions", "student,due\n7,2026-02-08", "far from 2027-02-05"),
        ("extensions", "student,days\n7,1,5", "more cells"),
        ("extensions", "student,days,assignment\n7,1,hw9", "'hw9'"),
        ("extensions", "student,due,deadline\n7,,2027-02-13", "two columns"),
        ("extensions", "who,days\n7,1", "no header row"),
        ("adjustments", "student,points\n7,1", "reason"),
        ("adjustments", "student,points,reason\n7,5%,x", "'5%'"),
        ("adjustments", "student,question,points,reason\n7,negate,6,x", "'question' is unknown"),
    ],
)
def test_a_doubtful_list_stops_the_run(instructor, listed, option, content, cause):
    assert cause in listed(status=1, **{option: content})
    assert not (instructor.out / "upload.csv").exists()


def test_a_time_or_an_accept_is_not_carried_over_to_other_work(instructor):
    def download(score):
        return LAYOUTS["gradescope"](
            [Handin(1, WORK[score], LATE), Handin(2, WORK[score], LATE, history=(ON_TIME,))]
        )

    instructor.grade(download(6), "--accept", "2", extensions="student,submitted\n1,2027-02-06")
    instructor.grade(download(6))
    assert list(instructor.scores().values()) == [5.4, 4.2]
    instructor.grade(download(100))
    assert list(instructor.scores().values()) == ["held", "held"]


def test_a_date_alone_is_held_where_the_hour_would_matter(instructor):
    instructor.course(due="2027-02-05T17:00:00")
    files = LAYOUTS["canvas"]([Handin(1, WORK[100], LATE)])
    assert "time of day" in instructor.grade(files, extensions="student,submitted\n4001,2027-02-06")
