"""Digests of what decides a result: they change when it does, and only then."""

import ast
import hashlib
import io
import tokenize
from collections.abc import Collection
from functools import cache, lru_cache

from gradkit.core.imports import imported_names
from gradkit.instructor.course.folder import Folder
from gradkit.instructor.course.loader import ENGINE, Assignment, Course, read_tree
from gradkit.instructor.course.statements import Statement

# The parts of the engine that never run between a submission's sources and its result.
_ELSEWHERE = (
    *("cli.py", "student/", "instructor/output.py", "instructor/record.py"),
    *("instructor/classroom/", "instructor/commands/", "instructor/gradescope/"),
    *("instructor/intake/lms/", "instructor/release/", "instructor/upgrade/"),
    *("instructor/verify/", "instructor/views/"),
)


def fingerprint(course: Course, assignment: Assignment, modules: Collection[str] = ()) -> str:
    """Of a graded result. `modules` are any others of the course that the submission brings."""
    checks = _checks(course, assignment, modules, is_public=False)
    return _digest([course.settings.seed, course.settings.slip_credit, _engine(), checks])


def release_id(course: Course, assignment: Assignment) -> str:
    """Of an assignment's verdicts in check.py. Students see it, so the seed stays out."""
    return _release_id(course, assignment.name)


@lru_cache(maxsize=16)
def _release_id(course: Course, name: str) -> str:
    return _checks(course, course.assignment(name), (), is_public=True)


def _checks(
    course: Course, assignment: Assignment, modules: Collection[str], is_public: bool
) -> str:
    """Deadlines, handouts, comments and later assignments do not count."""
    reached = {*assignment.needs, *modules}
    names = [name for name, module in course.module_of.items() if module in reached]
    questions = [course.questions[name] for name in names]
    texts = [_solution(course, module, is_public) for module in sorted(reached)]
    for owner in sorted({course.assignment_of[name] for name in names}):
        texts.append(_deciding_code(course.folders[owner], with_mistakes=not is_public))
    parts: list[object] = [course.settings.limits, assignment.points]
    parts += course.packages[assignment.name]
    for text in texts:
        code = _without_comments(text)
        parts.append(code)
        imported = (course.solutions.keys() & imported_names(code.encode())) - reached
        texts += [_solution(course, name, is_public) for name in sorted(imported)]
        reached |= imported
    for name in sorted({file for each in questions for file in each.data_files()}):
        parts.append(hashlib.sha256((course.folder("data") / name).read_bytes()).digest())
    return _digest(parts)


def _solution(course: Course, module: str, is_public: bool) -> str:
    """Fixed answers stay out of a public digest, as a student could try each until it matched."""
    own = [each for each in course.questions.values() if each.function.__module__ == module]
    if is_public and any(each.is_guessable for each in own):
        shown = {each.function.__qualname__ for each in own if not each.is_guessable}
        return course.solutions[module].stub(shown)
    return course.solutions[module].text


def _deciding_code(folder: Folder, with_mistakes: bool) -> str:
    """The statements that the questions need, and the mistakes too if they count."""
    pending = []
    for name, script in folder.scripts.items():
        starts = [each for each in script.statements if name == "public" or _has_effect(each)]
        starts += script.needed(folder.question_names(name))
        if with_mistakes:
            starts += [each for mark, each in script.marked.items() if mark.kind == "mistake"]
        pending.append((name, starts))
    found: set[Statement] = set()
    for name, starts in pending:
        script = folder.scripts[name]
        needed = {*starts, *script.needed(used for each in starts for used in each.uses)}
        code = "\n".join(each.text for each in needed)
        for each in needed:
            if each.module in folder.scripts:
                borrowed = folder.scripts[each.module].needed(script.borrowed(each, code))
                if not found.issuperset(borrowed):
                    pending.append((each.module, borrowed))
        found |= needed
    statements = [each for script in folder.scripts.values() for each in script.statements]
    return "\n".join(each.text for each in statements if each in found)


def _has_effect(statement: Statement) -> bool:
    """Whether it may matter even if nothing uses a name that it binds."""
    node = statement.node
    if isinstance(node, ast.Expr):
        return not isinstance(node.value, ast.Constant)
    if isinstance(node, ast.Assign | ast.AnnAssign | ast.FunctionDef | ast.ClassDef):
        return not statement.binds
    return not statement.module or statement.member == "*"


def _digest(parts: list[object]) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _without_comments(text: str) -> str:
    """The same on every Python, which a syntax tree is not."""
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
