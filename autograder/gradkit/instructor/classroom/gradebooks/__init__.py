"""One module for each LMS's gradebook. Each has `is_header` and `read`."""

from pathlib import Path

from gradkit.instructor.classroom.gradebooks import blackboard, brightspace, canvas, moodle
from gradkit.instructor.classroom.gradebooks.gradebook import Gradebook, Wanted
from gradkit.instructor.classroom.sheets import plain, read_sheet

_FORMATS = (canvas, blackboard, brightspace, moodle)  # Moodle's test is the loosest.


def read_gradebook(path: Path, wanted: Wanted) -> Gradebook:
    def is_header(row: list[str], below: list[str]) -> bool:
        return any(lms.is_header(row, below) for lms in _FORMATS)

    sheet = read_sheet(
        path,
        is_header,
        "the columns of a Canvas, Blackboard or Brightspace export, or of Moodle's worksheet",
    )
    first = [plain(cell) for row in sheet.body()[:1] for cell in sheet.rows[row]]
    lms = next((lms for lms in _FORMATS if lms.is_header(sheet.columns, first)), moodle)
    gradebook: Gradebook = lms.read(sheet, wanted)
    return gradebook
