"""Stop before any grading if the hand-ins' own labels show that this is the wrong run."""

from collections import Counter
from contextlib import suppress

from gradkit.core.errors import UserError
from gradkit.core.label import Label
from gradkit.instructor.classroom.policy import Policy
from gradkit.instructor.course.loader import Course
from gradkit.instructor.intake.listing import list_files
from gradkit.instructor.intake.lms import Attempt
from gradkit.instructor.intake.submission import other_course, read_labels

_OTHER_COURSE = "from another course"
_FEWEST_FOR_A_CLASS = 3


def require_right_run(
    attempts: list[Attempt], course: Course, assignment: str, policy: Policy
) -> None:
    strangers: dict[str, str] = {}
    packed_for = Counter[str]()
    for attempt in attempts:
        labels: list[Label] = []
        with suppress(Exception):  # What cannot be read is reported when it is graded.
            labels = read_labels(list_files(attempt.entries()))
        names = {label.assignment for label in labels} & course.settings.assignments.keys()
        packed_for.update(names if assignment not in names else [assignment])
        student, title = attempt.people[0].id, other_course(labels, course)
        if title and not policy.is_accepted(student, _OTHER_COURSE):
            strangers[student] = title
    if strangers:
        who = ", ".join(list(strangers)[:10]) + (" and more" if len(strangers) > 10 else "")
        raise UserError(
            f"The work of {who} was packed in another course, or another copy of this one: "
            f"{next(iter(strangers.values()))}. Name that course with --course. To grade a "
            "student's work with this course anyway, add --accept ID."
        )
    for name, count in packed_for.most_common(1):
        if name != assignment and count >= _FEWEST_FOR_A_CLASS and 2 * count > len(attempts):
            raise UserError(
                f"Most of this download was packed for {name}, and not for {assignment}. "
                "Is it the right download?"
            )
