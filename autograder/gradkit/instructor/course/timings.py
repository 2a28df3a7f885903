"""The reference's time on each check that has a time limit, in units of the yardsticks.

No two measurements are equal, so the first is kept in the assignment's folder until the solution
or the size of the inputs changes. Builds then repeat, and every grader has the same limit.
"""

import contextlib
import hashlib
import json
from statistics import median

from gradkit.core.cases import CheckCases, size
from gradkit.core.errors import UserError
from gradkit.core.files import replace
from gradkit.core.imports import with_imports
from gradkit.execution.submission import CompiledSubmission
from gradkit.execution.yardsticks import measure_yardsticks
from gradkit.instructor.course.loader import Course
from gradkit.kinds.suite import Suite

_TRIES = 5


def add_reference_times(suite: Suite, course: Course, reference: CompiledSubmission) -> None:
    checks = suite.timed_checks()
    file = course.folder(course.assignment_of[suite.name]) / "timings" / f"{suite.name}.json"
    sources = with_imports([suite.module], reference.sources.get)
    sizes = {check.name: [size(case.args) for case in check.cases] for check in checks}
    digest = hashlib.sha256(ascii([sources, sizes, suite.rules]).encode()).hexdigest()[:16]
    try:
        times = json.loads(file.read_bytes())[digest]
    except (OSError, ValueError, LookupError, TypeError):
        times = {check.name: _measure(suite, check, reference) for check in checks}
        with contextlib.suppress(OSError):
            replace(file, json.dumps({digest: times}).encode() + b"\n")
    for check in checks:
        check.reference_time = times[check.name]


def _measure(suite: Suite, check: CheckCases, reference: CompiledSubmission) -> list[float]:
    calls, limit = [suite.invocation(case) for case in check.cases], reference.limits["cpu_seconds"]
    tries = []
    for _ in range(_TRIES):
        opening = reference.session(suite.module, limit, packages=suite.packages, rules=suite.rules)
        with opening as session:
            replies = session.call(calls, hidden=False)
        for fault in (reply.fault for reply in replies if reply.fault):
            problem = fault.message or fault.kind
            raise UserError(f'The solution of {suite.name} fails "{check.name}": {problem}.')
        seconds = sum(reply.seconds for reply in replies)
        yardsticks = measure_yardsticks(reference.executor, reference.limits)
        tries.append([seconds / yardstick for yardstick in yardsticks])
    return [float(f"{median(units):.2g}") for units in zip(*tries)]
