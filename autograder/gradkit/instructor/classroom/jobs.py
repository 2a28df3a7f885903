"""Grade on this machine: one process for each job, each with a warm grader."""

import multiprocessing
import signal
import sys
from collections.abc import Generator, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from pathlib import Path
from typing import NamedTuple

from gradkit.core.errors import UserError
from gradkit.core.result import Result
from gradkit.instructor.attempt import failed, grade_found
from gradkit.instructor.course.loader import Assignment, Course, load_course
from gradkit.instructor.grader import Grader
from gradkit.instructor.intake.submission import Submission

if sys.platform == "linux":
    _CONTEXT = multiprocessing.get_context("fork")
else:
    _CONTEXT = multiprocessing.get_context("spawn")

DIED = "The process that was grading this stopped. Run the command again."


class Task(NamedTuple):
    key: int
    student: str
    found: Submission


Results = Generator[tuple[Task, Result], None, None]


def grade_task(grader: Grader, assignment: Assignment, task: Task) -> Result:
    try:
        return grade_found(grader, assignment, task.student, task.found)
    except UserError:
        raise
    except Exception as error:
        return failed(assignment, task.student, f"The grader failed: {error!r}.")


def grade_locally(
    tasks: Iterator[Task], course: Course, assignment: Assignment, confined: bool, count: int
) -> Results:
    """Results as they finish. Tasks are drawn one ahead, and jobs start only when there is work."""
    jobs: list[_Job] = []

    def collect() -> tuple[Task, Result]:
        ready = wait([job.pipe for job in jobs if job.task])
        return next(job for job in jobs if job.pipe in ready).receive(assignment)

    try:
        for task in tasks:
            done = [collect()] if sum(bool(job.task) for job in jobs) == count else []
            jobs = [job for job in jobs if job.task or job.process.is_alive()]
            if all(job.task for job in jobs):
                jobs.append(_Job(course.root, assignment.name, confined, jobs))
            jobs.sort(key=lambda job: not job.task)  # the longest at work is heard first
            jobs[-1].send(task)
            yield from done  # stored while the job is already at its next task
        while any(job.task for job in jobs):
            yield collect()
    finally:
        for job in jobs:
            job.pipe.close()
            if job.task:
                job.process.terminate()
        for job in jobs:
            job.process.join(10)
            job.process.kill()


class _Job:
    def __init__(self, root: Path, assignment: str, confined: bool, others: list["_Job"]) -> None:
        self.task: Task | None = None
        self.pipe, theirs = _CONTEXT.Pipe()
        inherited = [self.pipe, *(other.pipe for other in others)]
        arguments = (theirs, inherited, root, assignment, confined)
        self.process = _CONTEXT.Process(target=_serve, args=arguments)
        self.process.start()
        theirs.close()

    def send(self, task: Task) -> None:
        self.task = task
        with suppress(OSError):  # if it has died, `receive` says so
            self.pipe.send(task)

    def receive(self, assignment: Assignment) -> tuple[Task, Result]:
        task, self.task = self.task, None
        assert task
        try:
            answer: Result | UserError = self.pipe.recv()
        except (EOFError, OSError):
            self.process.kill()
            self.process.join()
            return task, failed(assignment, task.student, DIED)
        if isinstance(answer, UserError):
            raise answer
        return task, answer


def _serve(
    pipe: Connection, inherited: list[Connection], root: Path, name: str, confined: bool
) -> None:
    """Grade until the pipe closes, as it also does when the main process is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    for other in inherited:
        other.close()
    with suppress(EOFError, ConnectionError):
        try:
            course = load_course(root)
            with Grader(course, confined=confined) as grader:
                while True:
                    pipe.send(grade_task(grader, course.assignment(name), pipe.recv()))
        except UserError as error:
            pipe.send(UserError(str(error)))
