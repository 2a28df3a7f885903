"""Read what the instructor gives beside the download. It is kept, and holds for later runs too."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gradkit.core.errors import UserError
from gradkit.instructor.classroom import worksheet
from gradkit.instructor.classroom.gradebooks import read_gradebook
from gradkit.instructor.classroom.gradebooks.gradebook import Gradebook, Wanted
from gradkit.instructor.classroom.gradebooks.moodle import Worksheet
from gradkit.instructor.classroom.late import Deadline
from gradkit.instructor.classroom.lists import Lists
from gradkit.instructor.classroom.policy import Policy
from gradkit.instructor.classroom.roster import Roster
from gradkit.instructor.classroom.store import ADJUSTMENTS, EXTENSIONS, GRADEBOOK, Store
from gradkit.instructor.course.loader import Assignment, Course
from gradkit.instructor.intake.download import Download
from gradkit.instructor.record import ClassResult


@dataclass
class Inputs:
    """The options of `gradkit grade` that have these names."""

    gradebook: Path | None = None
    column: str | None = None
    extensions: Sequence[Path] = ()
    adjustments: Sequence[Path] = ()
    match: Sequence[str] = ()
    accept: Sequence[str] = ()
    only: Sequence[str] = ()


def read_inputs(
    course: Course,
    assignment: Assignment,
    download: Download,
    inputs: Inputs,
    store: Store,
    result: ClassResult,
) -> tuple[Policy, Gradebook | None]:
    """Nothing is kept unless all of it can be read."""
    given = {
        GRADEBOOK: [inputs.gradebook] if inputs.gradebook else [],
        EXTENSIONS: inputs.extensions,
        ADJUSTMENTS: inputs.adjustments,
    }
    paths = {stem: files or store.inputs(stem) for stem, files in given.items()}
    result.inputs = [str(path) for stem in given if not given[stem] for path in paths[stem]]

    gradebook = None
    if paths[GRADEBOOK]:
        if inputs.gradebook or inputs.column:
            store.run.column = inputs.column
        wanted = Wanted(assignment.name, assignment.title, store.run.column)
        gradebook = read_gradebook(paths[GRADEBOOK][0], wanted)
    elif inputs.column or inputs.match:
        raise UserError("--column and --match need --gradebook.")
    if isinstance(gradebook, Worksheet) and download.layout == "Moodle":
        _require_same_download(download, store, is_fresh=bool(inputs.gradebook))
        worksheet.find_teams(download.attempts, gradebook)

    roster = _roster(download, gradebook, inputs.match, store)
    if isinstance(gradebook, Worksheet):
        worksheet.add_times(download.attempts, gradebook, roster)
    lists = Lists(assignment, list(course.settings.assignments), roster, result.warnings)
    settings = course.settings
    policy = Policy(
        deadline=Deadline(assignment.due, settings.zone, settings.late) if assignment.due else None,
        late=settings.late,
        extensions=lists.extensions(paths[EXTENSIONS]),
        adjustments=lists.adjustments(paths[ADJUSTMENTS]),
        roster=roster,
        timed=store.run.timed,
        accepted=store.run.accepted,
        accepting={roster.one(text, "--accept") for text in inputs.accept},
    )
    result.warnings += _warnings(download, gradebook, policy)

    for stem, files in given.items():
        replaced = store.keep_inputs(stem, files) if files else []
        if replaced and stem != GRADEBOOK:
            result.warnings.append(
                f"--{stem} replaced the list of an earlier run, which is now in {store.folder}: "
                f"{', '.join(replaced)}. To use both, give the option once for each."
            )
    return policy, gradebook


def _roster(
    download: Download, gradebook: Gradebook | None, pairs: Sequence[str], store: Store
) -> Roster:
    students = {person.id for attempt in download.attempts for person in attempt.people}
    given: dict[str, list[str]] = {}
    for pair in pairs:
        student, _, row = pair.rpartition("=")
        if student not in students or not row:
            raise UserError(
                f"--match {pair}: write the student's id in the download, then =, and then "
                "their id in the gradebook."
            )
        given[student] = list(dict.fromkeys([*given.get(student, []), row]))
    store.run.matches |= given
    matches = {}
    for attempt in download.attempts:
        for person in list(attempt.people):
            # Several rows make it a team's work, with one more member for each further row.
            for position, row in enumerate(store.run.matches.get(person.id, [])):
                member = person._replace(id=f"{person.id}+{row}") if position else person
                matches[member.id] = row
                if position:
                    attempt.people.append(member)
    return Roster(download, gradebook, matches)


def _require_same_download(download: Download, store: Store, is_fresh: bool) -> None:
    """A worksheet's times and drafts are true only of the download that it came with."""
    files = sorted(
        (attempt.people[0].id, entry.name, getattr(entry, "size", 0))
        for attempt in download.attempts
        for entry in attempt.entries()
    )
    digest = hashlib.sha256(repr(files).encode()).hexdigest()[:16]
    if not is_fresh and digest != store.run.download:
        raise UserError(
            "The download has changed since the worksheet was given, so its times may be out of "
            "date. Download the worksheet again, and give it with --gradebook."
        )
    store.run.download = digest


def _warnings(download: Download, gradebook: Gradebook | None, policy: Policy) -> list[str]:
    warnings = []
    if policy.extensions and not policy.deadline:
        warnings.append("The extensions do nothing: course.toml gives no due time.")
    if download.layout == "Moodle" and not isinstance(gradebook, Worksheet):
        warnings.append(
            "Moodle's download does not show teams, times or drafts. "
            "For those, give its grading worksheet with --gradebook."
        )
    if download.layout == "Canvas (anonymous)" and gradebook:
        warnings.append(
            "Anonymous ids are not in the gradebook. For an upload, let Canvas show the names, "
            "and download the submissions again."
        )
    has_penalty = policy.deadline and policy.late.penalty_per_day and not policy.late.applied_by_lms
    untimed = [
        a for a in download.attempts if not (a.submitted or a.marked_late or a.unreadable_time)
    ]
    if untimed and has_penalty and not download.layout.startswith("Canvas"):
        warnings.append(
            f"The download gives no time for {len(untimed)} of its submissions. They count as on "
            "time, unless the `submitted` column of --extensions says otherwise."
        )
    return warnings
