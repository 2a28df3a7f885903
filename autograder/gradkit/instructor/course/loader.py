"""Read a course folder."""

import hashlib
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from importlib import import_module
from pathlib import Path

import gradkit
from gradkit.core.errors import UserError, suggestion
from gradkit.core.packages import require_installed
from gradkit.instructor.course.importing import blaming, importable
from gradkit.instructor.course.markers import Solution
from gradkit.instructor.course.packages import allowed_packages
from gradkit.instructor.course.settings import error_at, read_settings
from gradkit.instructor.course.variants import Variant, read_variants
from gradkit.kinds.declare import Declared, Setting, seed_from
from gradkit.kinds.suite import Suite

ENGINE = Path(gradkit.__file__).parent
FOLDERS = ("assignments", "solutions", "student_template")
SETTINGS = Path("assignments", "course.toml")
BUILTIN = "builtin"


@dataclass(frozen=True)
class Assignment:
    name: str
    title: str
    due: datetime | None
    points: dict[str, float]
    modules: list[str]  # those that hold its questions
    needs: list[str]  # those, and the modules of earlier assignments

    @property
    def max_score(self) -> float:
        return round(sum(self.points.values()), 4)


class Course:
    def __init__(self, root: Path) -> None:
        self.root, self.settings = root, read_settings(root / SETTINGS)
        require_installed(self.settings.packages)
        files = {path.stem: path for path in sorted((root / "solutions").glob("[!._]*.py"))}
        self.questions: dict[str, Declared] = {}  # in course order
        self.assignment_of: dict[str, str] = {}  # each question's assignment
        with blaming(root), importable(files):
            self.solutions = {module: Solution(path) for module, path in files.items()}
            self.reference = {module: import_module(module) for module in files}
            for name in self.settings.assignments:
                self._read_checks(name)
        self.module_of = {name: each.function.__module__ for name, each in self.questions.items()}
        self.modules = list(dict.fromkeys([*self.module_of.values(), *files]))
        classes = [name.partition(".")[0] for name in self.questions]
        known = [*self.settings.assignments, *self.questions, *classes]
        for name in self.settings.given:
            if name not in known:
                problem = f"`given` names {name}, which is no assignment or question."
                raise error_at(root / SETTINGS, "given", problem + suggestion(name, known))

    def assignment(self, name: str) -> Assignment:
        names = list(self.settings.assignments)
        if name not in names:
            hint = suggestion(name, names) or f" It has {', '.join(names)}."
            raise UserError(f"The course has no assignment called {name}.{hint}")
        settings, so_far = self.settings.assignments[name], names[: names.index(name) + 1]
        own = [self.module_of[question] for question in settings.points]
        earlier = [
            home
            for question, home in self.module_of.items()
            if self.assignment_of[question] in so_far
        ]
        modules, needs = list(dict.fromkeys(own)), list(dict.fromkeys(own + earlier))
        return Assignment(name, settings.title, settings.due, settings.points, modules, needs)

    @property
    def id(self) -> str:
        """Tells courses apart. One that has no `id` goes by a digest of its seed."""
        digest = hashlib.sha256(f"course {self.settings.seed}".encode())
        return self.settings.id or digest.hexdigest()[:12]

    @property
    def place(self) -> str:
        """What --course takes for it."""
        return BUILTIN if self.root == builtin_course().resolve() else str(self.root)

    @cached_property
    def offered(self) -> list[Assignment]:
        names = [name for name in self.settings.assignments if name in self.settings.offer]
        return [self.assignment(name) for name in names]

    @cached_property
    def packages(self) -> dict[str, list[str]]:
        """What each assignment may use, beside NumPy and the standard library."""
        modules: dict[str, set[str]] = {name: set() for name in self.settings.assignments}
        for question, owner in self.assignment_of.items():
            modules[owner].add(self.module_of[question])
        sources = {module: each.text.encode() for module, each in self.solutions.items()}
        return allowed_packages(self.settings, modules, sources)

    @cached_property
    def stubs(self) -> dict[str, str]:
        return {module: self.solutions[module].stub() for module in self.modules}

    @cached_property
    def mistakes(self) -> dict[str, Variant]:
        return self._read_variants("mistakes.py", "mistake")

    @cached_property
    def unusual(self) -> dict[str, Variant]:
        return self._read_variants("unusual.py", "unusual")

    def folder(self, assignment: str) -> Path:
        return self.root / "assignments" / assignment

    def suite(self, name: str, seed: int | None = None) -> Suite:
        """The public suite, or with a seed a hidden one."""
        setting = Setting(
            seed=seed_from(name) if seed is None else seed,
            public=seed is None,
            data=self.folder("data"),
            questions=self.questions,
        )
        with blaming(self.root, f"in the checks of {name}"):
            suite = self.questions[name].suite(setting)
        return replace(suite, name=name, packages=self.packages[self.assignment_of[name]])

    def files(self) -> dict[str, bytes]:
        return {
            f"{f}/{path}": data for f in FOLDERS for path, data in read_tree(self.root / f).items()
        }

    def _read_checks(self, name: str) -> None:
        checks, public = self.folder(name) / "checks.py", self.folder(name) / "public.py"
        if not checks.exists():
            raise error_at(self.root / SETTINGS, f"assignments.{name}", f"{checks} does not exist.")
        with importable({"checks": checks, **({"public": public} if public.exists() else {})}):
            declared = getattr(import_module("checks"), "QUESTIONS", None)
            for value in vars(import_module("public")).values() if public.exists() else ():
                if getattr(value, "__module__", "") == "public":
                    value.__module__ = public_module(name)
        if not isinstance(declared, list) or not all(isinstance(q, Declared) for q in declared):
            raise UserError(f"{checks}: QUESTIONS must be a list of Question and Training.")
        for question in declared:
            if getattr(question.function, "__module__", "") not in self.reference:
                raise UserError(f"{checks}: {question.function!r} is no function of solutions/.")
            solution = self.solutions[question.function.__module__]
            if "." in question.name and question.name not in solution.names():
                raise UserError(
                    f"{solution.path}: {question.name} is a question, so the first line of its "
                    "class must be outside the markers. Put them around each method's body."
                )
            if question.name in self.questions:
                raise error_at(checks, question.name, f"{question.name} is a question already.")
            self.questions[question.name], self.assignment_of[question.name] = question, name
        own = [question.name for question in declared]
        for question in self.settings.assignments[name].points:
            if question not in own:
                problem = f"{name}/checks.py has no question {question}.{suggestion(question, own)}"
                raise error_at(self.root / SETTINGS, question, problem)

    def _read_variants(self, file: str, marker: str) -> dict[str, Variant]:
        variants: dict[str, Variant] = {}
        for path in (self.folder(name) / file for name in self.settings.assignments):
            with blaming(self.root):
                for each in read_variants(path, marker, self.questions):
                    if variants.setdefault(each.id, each) is not each:
                        raise UserError(f"{path}, line {each.function.lineno}: {each.id} is taken.")
        return variants


def load_course(folder: Path) -> Course:
    if not (folder / SETTINGS).exists():
        raise UserError(
            f"{folder} is not a course: it has no {SETTINGS}. `gradkit init` makes one."
        )
    return Course(folder.resolve())


def course_around(path: Path) -> Path | None:
    """The course folder that `path` is, or is in."""
    path = path.resolve()
    return next((f for f in (path, *path.parents) if (f / SETTINGS).exists()), None)


def builtin_course() -> Path:
    """Inside the installed package, or at the top of a checkout."""
    return ENGINE / "builtin" if (ENGINE / "builtin").exists() else ENGINE.parents[1]


def public_module(assignment: str) -> str:
    """The name that an assignment's public.py has in the student's workspace."""
    return f"gradkit.recorded.{assignment.replace('-', '_')}"


def read_tree(folder: Path, skip: str = "") -> dict[str, bytes]:
    """Every file under `folder` by relative path, without hidden files and bytecode."""
    paths = {path.relative_to(folder).as_posix(): path for path in folder.rglob("*")}
    return {
        name: path.read_bytes()
        for name, path in sorted(paths.items())
        if path.is_file()
        and not any(p[0] == "." or p in ("__pycache__", skip) for p in name.split("/"))
    }
