"""The files of student.zip."""

import inspect
import io
import json
from pathlib import Path

import msgspec
import numpy as np

from gradkit.build import handouts
from gradkit.build.archive import zipped
from gradkit.build.templating import fill
from gradkit.course.declare import Training
from gradkit.course.loader import ENGINE, Assignment, Course, public_module, read_tree
from gradkit.course.markers import squeeze
from gradkit.errors import UserError
from gradkit.grader import Grader
from gradkit.intake.imports import with_imports
from gradkit.student.recording import MANIFEST, record
from gradkit.worker import wire

# The part of the engine that needs NumPy alone, and holds no answer.
_ENGINE_PARTS = (
    *("__init__.py", "errors.py", "judging.py", "checks/", "student/", "worker/"),
    *("intake/__init__.py", "intake/imports.py", "intake/limits.py"),
    *("results/__init__.py", "results/result.py", "views/__init__.py", "views/terminal.py"),
)


def workspace(grader: Grader) -> dict[str, bytes]:
    course = grader.course
    authored = template(course) | generated(course) | _public_code(course)
    _forbid_solutions(course, authored)
    engine = {
        f"gradkit/{path}": content
        for path, content in read_tree(ENGINE, skip="builtin").items()
        if path.startswith(_ENGINE_PARTS) and not path.startswith("worker/confine/")
    }
    asked = [name for assignment in course.offered for name in assignment.points]
    tests = {f"tests/{name}.py": fill("student_test.py.j2", name=name) for name in asked}
    return authored | engine | tests | _recordings(grader) | _data(course.folder("data"))


def template(course: Course) -> dict[str, bytes]:
    """The files of student_template/ that are not generated."""
    files = read_tree(course.root / "student_template")
    made = [f"{module}.py" for module in course.modules]
    made += [f"{name}.ipynb" for name in course.settings.assignments]
    return {path: content for path, content in files.items() if path not in made}


def generated(course: Course) -> dict[str, bytes]:
    """The stubs, and each handout as a notebook and a page."""
    files = {f"{module}.py": stub for module, stub in _stubs(course).items()}
    for assignment in course.offered:
        handout = course.folder(assignment.name) / "handout.md"
        files |= handouts.render(
            handout, assignment.name, assignment.title, _tasks(course, assignment)
        )
    return files


def _stubs(course: Course) -> dict[str, bytes]:
    wanted = [module for assignment in course.offered for module in assignment.modules]
    wanted += [home for name, home in course.homes.items() if name in course.given]
    return with_imports(wanted, {name: stub.encode() for name, stub in course.stubs.items()}.get)


def _tasks(course: Course, assignment: Assignment) -> list[handouts.Task]:
    tasks = []
    for name, question in course.questions.items():
        if course.owners[name] == assignment.name:
            bar = ""
            if isinstance(question, Training):
                lower, full = question.bars
                bar = (
                    f"{question.metric.replace('^2', '²')} must reach {full:.2f} for all the "
                    f"points, or {lower:.2f} for half of them."
                )
            signature = f"{name}({', '.join(question.parameters)})"
            summary = (inspect.getdoc(question.function) or "").partition("\n")[0]
            points = assignment.points.get(name)
            tasks.append(handouts.Task(name, course.homes[name], signature, summary, points, bar))
    return tasks


def _shipped(course: Course) -> list[str]:
    asked = {name for assignment in course.offered for name in assignment.points}
    return [name for name in course.questions if name in asked | course.given]


def _public_code(course: Course) -> dict[str, bytes]:
    owners = dict.fromkeys(course.owners[name] for name in _shipped(course))
    files = {public_module(owner): course.folder(owner) / "public.py" for owner in owners}
    return {f"{m.replace('.', '/')}.py": f.read_bytes() for m, f in files.items() if f.exists()}


def _recordings(grader: Grader) -> dict[str, bytes]:
    course, stubs = grader.course, _stubs(grader.course)
    manifest = {
        "limits": msgspec.structs.asdict(course.settings.limits),
        "homes": {name: course.homes[name] for name in _shipped(course)},
        "public": {name: public_module(course.owners[name]) for name in _shipped(course)},
        "stubs": {module: stub.decode() for module, stub in stubs.items()},
        "helpers": [path[:-3] for path in template(course) if path.endswith(".py")],
        "assignments": {
            each.name: {"title": each.title, "points": each.points, "needs": each.needs}
            for each in course.offered
        },
    }
    files = {f"{n}.bin": record(grader.public(n), grader.known(n)) for n in _shipped(course)}
    for name in _shipped(course):
        if answers := grader.answers(name):
            files[f"{name}.answers.bin"] = wire.encode(answers)
    files |= {MANIFEST: json.dumps(manifest, indent=1).encode(), "__init__.py": b""}
    return {f"gradkit/recorded/{name}": content for name, content in files.items()}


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


def _forbid_solutions(course: Course, files: dict[str, bytes]) -> None:
    """Stop if a line of a solution has been copied into a comment, a handout or a helper."""
    texts = {name: squeeze(content.decode(errors="replace")) for name, content in files.items()}
    solutions = course.solutions.values()
    open_text = squeeze("".join(each.given_code(course.given) for each in solutions))
    for solution in solutions:
        for piece, line in solution.secrets(course.given).items():
            for name, text in texts.items():
                if piece in text and piece not in open_text:
                    raise UserError(
                        f"{solution.path}, line {line}: This line of a solution would reach "
                        f"students, as it also stands in their {name}."
                    )
