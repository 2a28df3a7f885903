"""The files of student.zip."""

import inspect
import io
import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from gradkit.core.errors import UserError
from gradkit.instructor.course.fingerprint import release_id
from gradkit.instructor.course.loader import ENGINE, Assignment, Course, public_module, read_tree
from gradkit.instructor.course.markers import squeeze
from gradkit.instructor.grader import Grader
from gradkit.instructor.release import handouts
from gradkit.instructor.release.archive import zipped
from gradkit.instructor.release.release import Release
from gradkit.instructor.release.templating import fill
from gradkit.kinds import AUTHORS_ONLY
from gradkit.student import bundle
from gradkit.student.update import GIVEN, INCOMING, MANIFEST, STARTER, digest

# The layers that need NumPy alone, and hold no answer.
_STUDENT_LAYERS = ("core/", "execution/", "kinds/", "grading/", "student/")
# Students need these first. The template's other files reach them through check.py.
_AT_THE_TOP = ("README.md", "check.py", "submit.py", "test_course.py")


def workspace(grader: Grader) -> dict[str, bytes]:
    """Files that students may edit travel under incoming/, so that unzipping overwrites none."""
    course, release = grader.course, Release(grader.course)
    authored = template(course) | generated(course)
    for name in course.settings.assignments.keys() - {
        *course.settings.offer,
        *course.settings.given,
    }:
        authored.pop(f"{handouts.plots_module(name)}.py", None)
    public, answers = _public_code(release), _encoded(release.answers)
    _forbid_solutions(release, authored | public)

    pages = [f"{assignment.name}.html" for assignment in course.offered]
    top = {name: authored.pop(name) for name in (*_AT_THE_TOP, *pages) if name in authored}
    starters = {name: data for name, data in authored.items() if name[:-3] not in release.starters}
    engine = {
        f"gradkit/{path}": content
        for path, content in read_tree(ENGINE, skip="builtin").items()
        if _is_for_students(path)
    }
    engine["gradkit/recorded/__init__.py"] = b""
    checked = [name for each in (*course.offered, *release.closed) for name in each.points]
    tests = {f"tests/{name}.py": fill("student_test.py.j2", name=name) for name in checked}
    shipped = engine | tests | _data(course.folder("data")) | {page: top[page] for page in pages}

    recorded = public | _bundle(grader, release)
    recorded |= {f"{GIVEN}/{name}": content for name, content in answers.items()}
    recorded |= {f"{STARTER}/{name}": content for name, content in starters.items()}
    manifest = _manifest(release) | {
        "starters": list(starters),
        "shipped": {name: digest(name, content) for name, content in shipped.items()},
        "recorded": {name: digest(name, content) for name, content in recorded.items()},
    }
    recorded[MANIFEST] = json.dumps(manifest, indent=1).encode()
    # A folder of its own, so that it also arrives where unzip is told to overwrite nothing.
    folder = f"gradkit/recorded/{INCOMING}/{digest(MANIFEST, recorded[MANIFEST])[:8]}"
    return top | shipped | {f"{folder}/{name}": content for name, content in recorded.items()}


def template(course: Course) -> dict[str, bytes]:
    """The files of student_template/ that are not generated, and the tests for pytest."""
    files = read_tree(course.root / "student_template")
    files["test_course.py"] = fill("test_course.py.j2")
    made = [f"{module}.py" for module in course.modules]
    made += [f"{name}.ipynb" for name in course.settings.assignments]
    return {path: content for path, content in files.items() if path not in made}


def generated(course: Course) -> dict[str, bytes]:
    """The stubs, and each handout as a notebook and a page."""
    files = _encoded(Release(course).starters)
    pages = {*template(course), *(f"{assignment.name}.html" for assignment in course.offered)}
    for assignment in course.offered:
        handout = course.folder(assignment.name) / "handout.md"
        files |= handouts.render(
            handout, assignment.name, assignment.title, _tasks(course, assignment), pages
        )
    return files


def _is_for_students(path: str) -> bool:
    if path.startswith("kinds/") and path.endswith(AUTHORS_ONLY):
        return False
    in_layer = path.startswith(_STUDENT_LAYERS) and not path.startswith("execution/sandbox/")
    return in_layer or path in ("__init__.py", "judging.py")


def _encoded(modules: dict[str, str]) -> dict[str, bytes]:
    return {f"{module}.py": text.encode() for module, text in modules.items()}


def _tasks(course: Course, assignment: Assignment) -> list[handouts.Task]:
    tasks = []
    for name, question in course.questions.items():
        if course.assignment_of[name] == assignment.name:
            goal = question.goal()
            signature = course.path_of(name) + _parameters(question.function)
            doc = inspect.getdoc(question.function) or ""
            summary = _whole_question(doc) if question.is_guessable else doc.partition("\n")[0]
            points = assignment.points.get(name)
            tasks.append(
                handouts.Task(name, course.module_of[name], signature, summary, points, goal)
            )
    return tasks


def _whole_question(docstring: str) -> str:
    """As Markdown, in which options such as "a. text" are a list."""
    return re.sub(r"(?m)^([a-z][.)]) ", r"- **\1** ", docstring) + "\n\n"


def _parameters(function: Callable[..., Any]) -> str:
    """In brackets, with defaults and without annotations."""
    parameters = inspect.signature(function).parameters.values()
    return str(inspect.Signature([each.replace(annotation=each.empty) for each in parameters]))


def _public_code(release: Release) -> dict[str, bytes]:
    course = release.course
    owners = dict.fromkeys(course.assignment_of[name] for name in release.questions)
    files = {public_module(owner): course.folder(owner) / "public.py" for owner in owners}
    return {f"{m.rpartition('.')[2]}.py": f.read_bytes() for m, f in files.items() if f.exists()}


def _manifest(release: Release) -> dict[str, Any]:
    course = release.course
    assignments = [course.assignment(name) for name in course.settings.assignments]
    return {
        "course": {"id": course.id, "title": course.settings.title},
        "limits": msgspec.structs.asdict(course.settings.limits),
        "slip_credit": course.settings.slip_credit,
        "module_of": {name: course.module_of[name] for name in release.questions},
        "public": {name: public_module(course.assignment_of[name]) for name in release.questions},
        "packages": course.settings.packages,
        "given": release.given,
        "stubs": release.starters,
        "helpers": [path[:-3] for path in template(course) if path.endswith(".py")],
        "assignments": {
            each.name: {
                "title": each.title,
                "points": each.points,
                "release": release_id(course, each),
                "closed": each in release.closed,
            }
            for each in assignments
            if each in course.offered or each in release.closed
        },
    }


def _bundle(grader: Grader, release: Release) -> dict[str, bytes]:
    files = {}
    for name in release.questions:
        is_guessable = grader.course.questions[name].is_guessable
        mistakes = [] if is_guessable else grader.known_mistakes(name)
        files[bundle.SUITE.format(name)] = bundle.encode(grader.public(name))
        files[bundle.MISTAKES.format(name)] = bundle.encode(mistakes)
        files[bundle.CALLS.format(name)] = bundle.encode(grader.recorded_calls(name))
    return files


def _data(folder: Path) -> dict[str, bytes]:
    """The training and validation rows, with their credits."""
    files = {f"data/{path.name}": path.read_bytes() for path in folder.glob("README*")}
    for path in folder.glob("*.npz"):
        with np.load(path) as arrays:
            shown = [name for name in arrays if name.endswith(("_train", "_validation"))]
            files[f"data/{path.name}"] = zipped({f"{n}.npy": _saved(arrays[n]) for n in shown})
    return files


def _saved(array: np.typing.NDArray[np.generic]) -> bytes:
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


def _forbid_solutions(release: Release, files: dict[str, bytes]) -> None:
    """Stop if a line of a solution has been copied into a comment, a handout or a helper."""
    texts = {name: squeeze(content.decode(errors="replace")) for name, content in files.items()}
    open_text = squeeze("".join(release.answers.values()))
    for module, solution in release.course.solutions.items():
        revealed = {symbol.name for symbol in release.revealed if symbol.module == module}
        for piece, line in solution.secrets(revealed).items():
            for name, text in texts.items():
                if piece in text and piece not in open_text:
                    raise UserError(
                        f"{solution.path}, line {line}: This line of a solution would reach "
                        f"students, as it also stands in their {name}."
                    )
