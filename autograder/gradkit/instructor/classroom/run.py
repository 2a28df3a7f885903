"""Grade a class: from the download to the tables, the report and the gradebook."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

from gradkit.core.errors import UserError
from gradkit.instructor.classroom import store as stored
from gradkit.instructor.classroom import upload
from gradkit.instructor.classroom.class_run import ClassRun
from gradkit.instructor.classroom.inputs import Inputs, read_inputs
from gradkit.instructor.classroom.jobs import Results, Task, grade_locally
from gradkit.instructor.classroom.labels import require_right_run
from gradkit.instructor.classroom.store import Origin, Store, open_store
from gradkit.instructor.course.loader import Assignment, Course
from gradkit.instructor.intake.download import open_download
from gradkit.instructor.intake.names import RUN_FILE, natural
from gradkit.instructor.record import ClassResult, Move
from gradkit.instructor.views import pages, tables


def grade_class(
    course: Course,
    name: str,
    path: Path,
    out: Path,
    inputs: Inputs | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    confined: bool = True,
    is_demo: bool = False,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> ClassResult:
    """Grade assignment `name` for the download at `path`, and write everything under `out`.

    Prints nothing.
    """
    assignment, inputs = course.assignment(name), inputs or Inputs()
    _check_places(path, out, inputs.gradebook)
    with (
        open_store(out, course, name, [*inputs.extensions, *inputs.adjustments]) as store,
        open_download(path, course.modules) as download,
    ):
        hints = {key: mistake.hint for key, mistake in course.mistakes.items()}
        title, points = assignment.title, dict(assignment.points)
        result = ClassResult(course.settings.title, name, title, points, download.layout, hints)
        result.other_files = download.other_files
        policy, gradebook = read_inputs(course, assignment, download, inputs, store, result)
        roster = policy.roster
        only = {roster.one(text, "--only") for text in inputs.only}
        require_right_run(download.attempts, course, name, policy)
        session = ClassRun(
            course, assignment, download.attempts, policy, store, result, only, confined, progress
        )

        store.run.course, store.run.is_demo = Origin.of(course), is_demo
        store.begin()
        if gone := store.set_aside_all_but(set(session.files.values())):
            result.warnings.append(
                f"Not in this download, so moved to earlier/: {', '.join(gone)}."
            )
        with closing(_run(session.tasks(), course, assignment, confined, jobs, scheduler)) as done:
            for task, outcome in done:
                session.finish(task, outcome)

        result.rows.sort(key=lambda row: natural(row.student))
        if waiting := len(roster.students) - len(result.rows):
            result.warnings.append(f"Not graded yet, because of --only: {waiting} students.")
        if gradebook:
            store.write(stored.UPLOAD, upload.fill(gradebook, roster, result))
        _write_summaries(store, result, session.design)
    return result


def _write_summaries(store: Store, result: ClassResult, design: str) -> None:
    scores, before = {row.student: row.score for row in result.rows}, store.last_scores
    result.moved = [
        Move(s, before[s], now) for s, now in scores.items() if before.get(s, now) != now
    ]
    if store.rescued:
        result.warnings.append(
            "These files had been edited, or were from an older gradkit. They were not used, and "
            f"are now in {store.folder}: {', '.join(store.rescued)}."
        )
    store.write(stored.GRADES, tables.grades(result))
    store.write(stored.OTTER, tables.otter_grades(result))
    store.write(stored.REPORT, pages.report_page(result).encode())
    store.finish(design, scores)


def _check_places(path: Path, out: Path, gradebook: Path | None) -> None:
    source, target = path.resolve(), out.resolve()
    if source == target or any(source.is_relative_to(target / n) for n in ("results", "feedback")):
        raise UserError(
            f"The results would be written among the submissions in {path}. Change --out."
        )
    if target.is_relative_to(source) and not (out / RUN_FILE).exists() and any(out.glob("[!.]*")):
        raise UserError(f"{out} is part of the download. Choose an --out that is new or empty.")
    if gradebook and gradebook.resolve() in [target / name for name in stored.SUMMARIES]:
        raise UserError(f"{gradebook} would be overwritten. Move it, or export it again.")


def _run(
    tasks: Iterator[Task],
    course: Course,
    assignment: Assignment,
    confined: bool,
    jobs: int | None,
    scheduler: str | None,
) -> Results:
    if scheduler is None:
        cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
        return grade_locally(tasks, course, assignment, confined, jobs or cores or 1)
    try:
        from gradkit.instructor.classroom.cluster import grade_on_cluster
    except ImportError:
        raise UserError("--scheduler needs Dask: pip install 'gradkit[dask]'") from None
    return grade_on_cluster(tasks, course, assignment, confined, scheduler)
