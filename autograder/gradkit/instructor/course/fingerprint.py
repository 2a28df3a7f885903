"""Digests of what decides a result: they change when it does, and only then."""

import hashlib
import io
import tokenize
from collections.abc import Collection
from functools import cache, lru_cache
from pathlib import Path

from gradkit.core.imports import imported_names
from gradkit.instructor.course.loader import ENGINE, Assignment, Course, read_tree

# The parts of the engine that never run between a submission's sources and its result.
_ELSEWHERE = (
    *("cli.py", "student/", "instructor/output.py", "instructor/record.py"),
    *("instructor/classroom/", "instructor/commands/", "instructor/gradescope/"),
    *("instructor/intake/lms/", "instructor/release/", "instructor/upgrade/"),
    *("instructor/verify/", "instructor/views/"),
)


def fingerprint(course: Course, assignment: Assignment, modules: Collection[str] = ()) -> str:
    """Of a graded result. `modules` are any others of the course that the submission brings."""
    checks = _checks(course, assignment, modules, ignored=["unusual.py"])
    return _digest([course.settings.seed, _engine(), checks])


def release_id(course: Course, assignment: Assignment) -> str:
    """Of an assignment's verdicts in check.py. Students see it, so the seed stays out."""
    return _release_id(course, assignment.name)


@lru_cache(maxsize=16)
def _release_id(course: Course, name: str) -> str:
    return _checks(course, course.assignment(name), (), ignored=["unusual.py", "mistakes.py"])


def _checks(
    course: Course, assignment: Assignment, modules: Collection[str], ignored: list[str]
) -> str:
    """Deadlines, handouts, comments and later assignments do not count."""
    reached = {*assignment.needs, *modules}
    questions = [
        course.questions[name] for name, home in course.module_of.items() if home in reached
    ]
    files = [course.solutions[module].path for module in sorted(reached)]
    for owner in sorted({course.assignment_of[question.name] for question in questions}):
        files += sorted(p for p in course.folder(owner).glob("*.py") if p.name not in ignored)
    parts: list[object] = [course.settings.limits, assignment.points]
    for path in files:
        code = _without_comments(path)
        parts.append(code)
        imported = course.solutions.keys() & imported_names(code.encode())
        files += sorted({course.solutions[name].path for name in imported} - set(files))
    for name in sorted({file for each in questions for file in each.data_files()}):
        parts.append(hashlib.sha256((course.folder("data") / name).read_bytes()).digest())
    return _digest(parts)


def _digest(parts: list[object]) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _without_comments(path: Path) -> str:
    """The same on every Python, which a syntax tree is not."""
    with tokenize.open(path) as file:
        text = file.read()
    lines = text.split("\n")
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        if token.type == tokenize.COMMENT:
            row, column = token.start
            lines[row - 1] = lines[row - 1][:column]
    return "\n".join(line.rstrip() for line in lines if line.strip())


@cache
def _engine() -> bytes:
    digest = hashlib.sha256()
    for path, content in read_tree(ENGINE, skip="builtin").items():
        if path.endswith(".py") and not path.startswith(_ELSEWHERE):
            digest.update(path.encode() + content)
    return digest.digest()
