"""A digest of all in the engine and the course that decides a submission's result."""

import ast
import hashlib
from collections.abc import Collection
from functools import cache

from gradkit.course.declare import Training
from gradkit.course.loader import ENGINE, Assignment, Course, read_tree

# The parts of the engine that never run between a submission's sources and its result.
_ELSEWHERE = (
    *("build/", "classroom/", "commands/", "gradescope/", "intake/lms/", "student/", "verify/"),
    *("views/", "cli.py", "output.py", "results/record.py"),
)


def fingerprint(course: Course, assignment: Assignment, modules: Collection[str] = ()) -> str:
    """`modules` are any further modules of the course that the submission brings along.

    Deadlines, handouts, comments and later assignments do not count.
    """
    reached = {*assignment.needs, *modules}
    questions = [course.questions[name] for name, home in course.homes.items() if home in reached]
    files = [course.solutions[module].path for module in sorted(reached)]
    for owner in sorted({course.owners[question.name] for question in questions}):
        files += sorted(p for p in course.folder(owner).glob("*.py") if p.name != "unusual.py")

    settings = course.settings
    digest = hashlib.sha256(repr((settings.seed, settings.limits, assignment.points)).encode())
    digest.update(_engine())
    for path in files:
        tree = ast.parse(path.read_bytes())
        digest.update(ast.unparse(tree).encode())
        imported = [course.solutions[name].path for name in _imports(tree) & {*course.solutions}]
        files += sorted(set(imported) - set(files))
    for name in sorted({each.data for each in questions if isinstance(each, Training)}):
        digest.update((course.folder("data") / f"{name}.npz").read_bytes())
    return digest.hexdigest()[:16]


@cache
def _engine() -> bytes:
    digest = hashlib.sha256()
    for path, content in read_tree(ENGINE, skip="builtin").items():
        if path.endswith(".py") and not path.startswith(_ELSEWHERE):
            digest.update(path.encode() + content)
    return digest.digest()


def _imports(tree: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom):
            names.add(node.module or "")
    return names
