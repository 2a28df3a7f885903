"""Grading on a real Dask cluster, on loopback."""

import os
import signal

import pytest

from gradkit.instructor.classroom.run import grade_class
from gradkit.instructor.course.samples import submission
from layouts import Handin, modules, plain, write

distributed = pytest.importorskip("distributed")


def test_a_cluster_that_loses_a_worker_gives_the_local_grades(course, tmp_path):
    versions = [modules(submission(course, unfinished=left)) for left in ([], ["softmax"])]
    path = write(tmp_path / "class", plain([Handin(n, versions[n % 2]) for n in range(14)]))
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": str(tmp_path)}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=2, **options) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        victim = min(client.run(os.getpid).values())

        def progress(done, total):
            if done == 3:
                os.kill(victim, signal.SIGKILL)

        address = cluster.scheduler_address
        grade_class(course, "hw1", path, tmp_path / "far", scheduler=address, progress=progress)
    grade_class(course, "hw1", path, tmp_path / "near")
    for near in [tmp_path / "near/grades.csv", *tmp_path.glob("near/results/*")]:
        far = tmp_path / "far" / near.relative_to(tmp_path / "near")
        assert far.read_text() == near.read_text()
