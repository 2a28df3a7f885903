"""A course that grades quickly, the LMSs' sheets, and `gradkit grade` as an instructor runs it."""

import csv
import io
import json
import os
from dataclasses import dataclass
from pathlib import Path

from click.testing import CliRunner

from gradkit.cli import main
from layouts import write

_SOLUTION = b"""
def double(x):
    # BEGIN SOLUTION
    return x + x
    # END SOLUTION


def negate(x):
    # BEGIN SOLUTION
    return -x
    # END SOLUTION
"""
_CHECKS = b"""
import lab
from gradkit.authoring import Check, Question

VALUES = Check("values", lambda r: r.normal(3))
QUESTIONS = [Question(lab.double, VALUES), Question(lab.negate, VALUES)]
"""
_SETTINGS = """title = "A small course"
offer = ["hw1"]
seed = "{seed}"
{timezone}
[late]
penalty_per_day = 0.1
{late}
[assignments.hw1]
title = "Two functions"
{due}
points = {{ double = 94, negate = 6 }}
"""
_DOUBLE, _NEGATE = b"def double(x): return 2 * x\n", b"def negate(x): return 0 - x\n"
WORK = {100: {"lab.py": _DOUBLE + _NEGATE}, 94: {"lab.py": _DOUBLE}, 6: {"lab.py": _NEGATE}}


def small_course(folder, due="2027-02-05T23:59:00", zone="America/New_York", late="", seed="a"):
    settings = _SETTINGS.format(
        seed=seed,
        timezone=f'timezone = "{zone}"' if zone else "",
        late=late,
        due=f"due = {due}" if due else "",
    )
    files = {"solutions/lab.py": _SOLUTION, "assignments/hw1/checks.py": _CHECKS}
    return write(folder, files | {"assignments/course.toml": settings.encode()})


def saved(rows, separator=",", newline="\n", encoding="utf-8"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline).writerows(rows)
    return text.getvalue().encode(encoding)


def table(path):
    text = path.read_text("utf-8-sig")
    separator = ";" if ";" in text.partition("\n")[0] else ","
    return list(csv.DictReader(io.StringIO(text), delimiter=separator))


@dataclass
class Member:
    """One student, as all the systems know them."""

    number: int
    first: str = "Sample"
    last: str = ""
    lms_id: str = ""
    sis_id: str = ""
    mark: str = ""  # that the gradebook has already
    team: str = ""
    status: str = "Submitted for grading"
    modified: str = "Friday, 5 February 2027, 10:00 PM"

    def __post_init__(self):
        self.last = self.last or f"{self.number:02}"
        self.lms_id = self.lms_id or str(4000 + self.number)
        self.sis_id = self.sis_id or f"{self.number:05}"
        self.name, self.login = f"{self.first} {self.last}", f"sample_{self.number:02}"
        self.email = f"sample-{self.number:02}@example.edu"


def canvas_sheet(members, heading="hw1 (77)"):
    return [
        [
            "Student",
            "ID",
            "SIS User ID",
            "SIS Login ID",
            "Section",
            heading,
            "Midterm (78)",
            "Total",
        ],
        ["", "", "", "", "", "Manual Posting", "", ""],
        ["    Points Possible", "", "", "", "", "100.00", "50.00", "(read only)"],
        *(
            [f"{m.last}, {m.first}", m.lms_id, m.sis_id, m.login, "A", m.mark, "31", "9"]
            for m in members
        ),
    ]


def moodle_sheet(members):
    teams = ["Group"] if any(m.team for m in members) else []
    header = [
        "Identifier",
        "Full name",
        "Email address",
        "Status",
        *teams,
        "Grade",
        "Maximum grade",
    ]
    header += ["Grade can be changed", "Last modified (submission)", "Last modified (grade)"]
    rows = [[*header, "Feedback comments"]]
    for m in members:
        who = [f"Participant {m.lms_id}", m.name, m.email, m.status, *([m.team] if teams else [])]
        rows.append([*who, m.mark, "100.00", "Yes", m.modified, "-", "An old comment"])
    return rows


def blackboard_sheet(members):
    grades = ["Quiz [Total Pts: 5 Score] |664616", "hw1 [Total Pts: 100 Score] |664617"]
    return [
        [
            "Last Name",
            "First Name",
            "Username",
            "Student ID",
            "Last Access",
            "Availability",
            *grades,
        ],
        *([m.last, m.first, m.login, m.sis_id, "", "Yes", "4", m.mark] for m in members),
    ]


def brightspace_sheet(members):
    grades = [f"{name} Points Grade <Numeric MaxPoints:100 Weight:5>" for name in ("Quiz", "hw1")]
    return [
        ["OrgDefinedId", "Username", "Last Name", "First Name", *grades, "End-of-Line Indicator"],
        *([f"#{m.sis_id}", f"#{m.login}", m.last, m.first, "4", m.mark, "#"] for m in members),
    ]


SHEETS = {
    "canvas": canvas_sheet,
    "moodle": moodle_sheet,
    "blackboard": blackboard_sheet,
    "brightspace": brightspace_sheet,
}


@dataclass
class Instructor:
    """Works in `folder`, with the course in `course`, and the results in `out`."""

    folder: Path

    def __post_init__(self):
        self.out = self.folder / "out"
        self.course()

    def course(self, **settings):
        small_course(self.folder / "course", **settings)

    def save(self, name, content):
        if isinstance(content, dict):
            return write(self.folder / name, content)
        content = saved(content) if isinstance(content, list) else content
        write(self.folder, {name: content.encode() if isinstance(content, str) else content})
        return self.folder / name

    def run(self, *words, status=0):
        before = Path.cwd()
        os.chdir(self.folder)
        try:
            done = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
        finally:
            os.chdir(before)
        assert done.exit_code == status, done.output
        self.screen = done.output
        return done.output

    def grade(self, download, *words, status=0, **files):
        """Each keyword is an option that takes a file, with that file's content."""
        if isinstance(download, dict):
            download = self.save("download.zip", download)
        for option, content in files.items():
            words += (f"--{option}", self.save(f"{option}.csv", content))
        common = ["--course", "course", "--out", "out", "--jobs", 1]
        return self.run("grade", "hw1", download, *common, *words, status=status)

    def scores(self):
        """Each student's final score, or "held"."""
        return {
            row["student"]: float(row["score"]) if row["score"] else row["status"]
            for row in table(self.out / "grades.csv")
        }

    def uploaded(self):
        """Each uploaded score, by the id that the LMS goes by."""
        scores = {}
        for row in table(self.out / "upload.csv"):
            key = row.get("ID") or row.get("Identifier") or row.get("Username")
            (cell,) = [text for name, text in row.items() if name == "Grade" or "hw1" in name]
            if key:
                scores[key.removeprefix("Participant ").lstrip("#")] = float(cell)
        return scores

    def record(self, student):
        return json.loads((self.out / "results" / f"{student}.json").read_text())
