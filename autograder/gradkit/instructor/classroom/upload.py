"""Write the file that goes back to the LMS: our own column, for the students with a sure score."""

import csv
import io
from collections import defaultdict

from gradkit.instructor.classroom.gradebooks.gradebook import Gradebook
from gradkit.instructor.classroom.roster import Roster
from gradkit.instructor.classroom.sheets import number, plain
from gradkit.instructor.record import ClassResult, Upload
from gradkit.instructor.views.tables import as_text

_EXCUSED = ("ex", "excused", "exempt")


def fill(gradebook: Gradebook, roster: Roster, result: ClassResult) -> bytes:
    """Also sets `result.upload`, and adds whatever was not filled to `result.warnings`."""
    sheet, top = gradebook.sheet, number(gradebook.maximum) or result.max_score
    grades: dict[int, float] = {}
    remarks: dict[str, list[str]] = defaultdict(list)
    for row in result.rows:
        student = roster.students[row.student]
        if row.held:
            continue
        if not student.enrolment:
            remark = "Not in the gradebook, so left out (to place one, add --match ID=THEIR_ID)"
            remarks[remark].append(str(student))
            continue
        present = sheet.cell(student.enrolment.row, gradebook.column)
        if row.score is None or row.outdated:
            remarks["Without a current score, so left out of the upload"].append(str(student))
        elif plain(present) in _EXCUSED:
            remarks["Excused in the gradebook, so left out of the upload"].append(str(student))
        elif plain(present) == "n/a":
            remarks["N/A in the gradebook, which takes no score there"].append(str(student))
        else:
            grade = round(row.score * top / result.max_score, 2)
            if gradebook.lms == "Moodle" and grade > top:
                remarks["Cut to the maximum, as Moodle skips a higher grade"].append(str(student))
                grade = top
            if number(present) not in (None, grade):
                remark = "The upload replaces another mark that the gradebook has for"
                remarks[remark].append(f"{student}: {present}")
            grades[student.enrolment.row] = grade
    if roster.absent:
        remarks["In the gradebook, with no work found for them"] = list(map(str, roster.absent))
    result.warnings += [f"{remark}: {'; '.join(who)}." for remark, who in remarks.items()]
    if not number(gradebook.maximum):
        result.warnings.append("The gradebook gives no maximum, so scores are not scaled.")
    heading = sheet.headings[gradebook.column]
    result.upload = Upload(gradebook.lms, heading, top, len(grades), gradebook.advice)
    return _encode(gradebook, grades)


def _encode(gradebook: Gradebook, grades: dict[int, float]) -> bytes:
    sheet, text = gradebook.sheet, io.StringIO()
    # Canvas detects a semicolon and Moodle asks for the separator. The others take commas only.
    keeps_semicolons = sheet.separator == ";" and gradebook.lms in ("Canvas", "Moodle")
    writer = csv.writer(
        text, delimiter=";" if keeps_semicolons else ",", lineterminator=sheet.newline
    )
    decimal_mark = "," if "," in gradebook.maximum else "."
    for row in [sheet.header, *gradebook.upload_rows, *sorted(grades)]:
        cells = {column: _safe(sheet.cell(row, column)) for column in gradebook.upload_columns}
        if row in grades:
            cells[gradebook.column] = f"{grades[row]:.2f}".replace(".", decimal_mark)
        writer.writerow(cells.values())
    return text.getvalue().encode("utf-8-sig" if sheet.has_bom else "utf-8")


def _safe(cell: str) -> str:
    return cell if cell == "-" else as_text(cell)  # Moodle writes "-" for no date.
