"""Grade on a Dask cluster. The course travels to each worker, so no disk is shared."""

# mypy: allow-untyped-calls

import logging
import queue
import tempfile
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import distributed

from gradkit.core.errors import UserError
from gradkit.core.result import Result
from gradkit.instructor.attempt import failed
from gradkit.instructor.classroom.jobs import DIED, Results, Task, grade_task
from gradkit.instructor.course.fingerprint import fingerprint
from gradkit.instructor.course.loader import Assignment, Course, load_course
from gradkit.instructor.grader import Grader

_CONNECT_SECONDS = 15
_WORKER_SECONDS = 120  # how long a cluster may be without workers
_AHEAD = 4  # tasks in flight for each worker


class _Station(distributed.WorkerPlugin):
    """One worker's copy of the course, with its grader. Workers that join late get one too."""

    def __init__(self, course: Course, assignment: str, confined: bool) -> None:
        self.files, self.assignment, self.confined = course.files(), assignment, confined
        self.fingerprint = fingerprint(course, course.assignment(assignment))

    def setup(self, worker: Any) -> None:
        self.lock, self.stack = threading.Lock(), ExitStack()
        self.ready: tuple[Grader, Assignment] | None = None

    def teardown(self, worker: Any) -> None:
        self.stack.close()

    def grade(self, task: Task) -> Result:
        with self.lock:  # a grader serves one thread at a time
            self.ready = self.ready or self._start()
            return grade_task(*self.ready, task)

    def _start(self) -> tuple[Grader, Assignment]:
        root = Path(self.stack.enter_context(tempfile.TemporaryDirectory(prefix="gradkit-")))
        for name, content in self.files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
        course = load_course(root)
        if fingerprint(course, course.assignment(self.assignment)) != self.fingerprint:
            raise UserError("A worker runs another version of gradkit. Install the same on all.")
        grader = self.stack.enter_context(Grader(course, confined=self.confined))
        return grader, course.assignment(self.assignment)


def _grade(station: str, task: Task) -> Result:
    plugin = distributed.get_worker().plugins[station]
    assert isinstance(plugin, _Station)
    return plugin.grade(task)


def grade_on_cluster(
    tasks: Iterator[Task], course: Course, assignment: Assignment, confined: bool, address: str
) -> Results:
    """Results as they finish. Dask hands a lost worker's tasks to the others."""
    running: dict[Any, Task] = {}
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def collect() -> tuple[Task, Result]:
        while True:
            with suppress(queue.Empty):
                future = finished.get(timeout=5)
                task = running.pop(future)
                return task, _result(future, task, assignment)
            _workers(client)

    with _connect(address) as client:
        name = f"gradkit-{client.id}"
        try:
            room = _AHEAD * _workers(client)
            with _cluster_faults():
                client.register_plugin(_Station(course, assignment.name, confined), name=name)
            for count, task in enumerate(tasks, 1):
                with _cluster_faults():
                    future = client.submit(_grade, name, task, pure=False)
                running[future] = task
                future.add_done_callback(finished.put)
                if count % room == 0:  # the cluster may have grown
                    room = _AHEAD * _workers(client)
                while len(running) >= room:
                    yield collect()
            while running:
                yield collect()
        finally:
            if client.status == "running":
                with suppress(Exception):  # the scheduler may be what failed
                    client.cancel(list(running))
                    client.unregister_worker_plugin(name)


def _connect(address: str) -> Any:
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)  # faults reach us anyway
    try:
        return distributed.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise UserError(f"No Dask scheduler answers at {address}: {error}") from None


@contextmanager
def _cluster_faults() -> Iterator[None]:
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split()) or type(error).__name__
        raise UserError(f"The cluster failed ({cause}). Run the command again to resume.") from None


def _workers(client: Any) -> int:
    with _cluster_faults():
        client.wait_for_workers(1, timeout=_WORKER_SECONDS)
        return max(1, len(client.nthreads()))


def _result(future: Any, task: Task, assignment: Assignment) -> Result:
    with _cluster_faults():
        try:
            result: Result = future.result()
        except distributed.KilledWorker:  # several workers in turn died with this task
            return failed(assignment, task.student, DIED)
    return result
