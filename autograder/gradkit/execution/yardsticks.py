"""Measure this machine's speed, so that a time from another machine can be carried over."""

from gradkit.core.reply import Invocation
from gradkit.execution.executor import Executor
from gradkit.execution.submission import CompiledSubmission

# Machines differ in each of these on its own. Recorded times are in their units, so keep them.
_JOBS = b"""
import time
import numpy as np

square, long = np.full((150, 150), 0.5), np.linspace(0, 1, 300_000)

def interpreter():
    return sum(number * 0.5 for number in range(10_000))

def matrices():
    return square @ square

def memory():
    return (np.exp(long) * long + long).sum()

def seconds_for(job):
    job()
    start, count = time.process_time(), 0
    while time.process_time() - start < 0.03:  # two ticks of the coarsest clock
        job()
        count += 1
    return (time.process_time() - start) / max(count, 1)

def measure():
    return [seconds_for(job) for job in (interpreter, matrices, memory)]
"""
_SECONDS = 10


def measure_yardsticks(executor: Executor, limits: dict[str, float]) -> list[float]:
    """The CPU time of each fixed job, in a worker that holds no student code."""
    roomy = limits | {"cpu_seconds": _SECONDS}
    jobs = CompiledSubmission(executor, roomy, {"measure": "yardsticks"}, {"yardsticks": _JOBS})
    with jobs.session("yardsticks", _SECONDS) as session:
        (reply,) = session.call([Invocation("measure", [])], hidden=False)
    if reply.fault:
        raise RuntimeError(f"this machine's speed could not be measured: {reply.fault}")
    return list(reply.value)
