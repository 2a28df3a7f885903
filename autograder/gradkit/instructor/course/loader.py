"""Read a course folder."""

import copy
import hashlib
import inspect
import os
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from importlib import import_module
from itertools import chain
from pathlib import Path

import msgspec

import gradkit
from gradkit.core import names
from gradkit.core.errors import UserError, suggestion
from gradkit.core.imports import imported_names
from gradkit.core.packages import require_installed
from gradkit.instructor.course.folder import Folder
from gradkit.instructor.course.importing import blaming, importable
from gradkit.instructor.course.markers import Solution
from gradkit.instructor.course.packages import allowed_packages
from gradkit.instructor.course.settings import Settings, error_at, read_settings
from gradkit.instructor.course.variants import Function, Mark, MarkedScript, Variant, held_at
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
    needs: list[str]  # those, and the modules of the earlier assignments that it builds on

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
        self.module_of: dict[str, str] = {}
        self._points: dict[str, dict[str, float]] = {}  # by assignment
        self.folders: dict[str, Folder] = {}
        with blaming(root), importable(files):
            self.solutions = {module: Solution(path) for module, path in files.items()}
            self.reference = {module: import_module(module) for module in files}
            for name in self.settings.assignments:
                self._read_assignment(name)
        for name, question in self.questions.items():
            rules = question.rules_in_words()
            if rules:
                self.solutions[self.module_of[name]].rules[question.function.__qualname__] = rules
        self.modules = list(dict.fromkeys([*self.module_of.values(), *files]))
        named = {question for name in self.settings.given for question in self._given_by(name)}
        self.given = [name for name in self.questions if name in named]

    def assignment(self, name: str) -> Assignment:
        known = list(self.settings.assignments)
        if name not in known:
            hint = suggestion(name, known) or f" It has {', '.join(known)}."
            raise UserError(f"The course has no assignment called {name}.{hint}")
        settings, so_far = self.settings.assignments[name], self._foundations[name]
        own = [self.module_of[question] for question in self._points[name]]
        earlier = [
            module
            for question, module in self.module_of.items()
            if self.assignment_of[question] in so_far
        ]
        modules, needs = list(dict.fromkeys(own)), list(dict.fromkeys(own + earlier))
        return Assignment(name, settings.title, settings.due, self._points[name], modules, needs)

    def offering(self, assignments: list[str]) -> "Course":
        """The same course, with another `offer`."""
        other = copy.copy(self)
        other.settings = msgspec.structs.replace(self.settings, offer=assignments)
        vars(other).pop("offered", None)
        return other

    @property
    def id(self) -> str:
        return course_id(self.settings)

    @property
    def place(self) -> str:
        """What --course takes for it."""
        return BUILTIN if self.root == builtin_course().resolve() else str(self.root)

    @cached_property
    def offered(self) -> list[Assignment]:
        offered = [name for name in self.settings.assignments if name in self.settings.offer]
        return [self.assignment(name) for name in offered]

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
        return self._variants("mistake")

    @cached_property
    def unusual(self) -> dict[str, Variant]:
        return self._variants("unusual")

    def folder(self, assignment: str) -> Path:
        return self.root / "assignments" / assignment

    def suite(self, name: str, seed: int | None = None) -> Suite:
        """The public suite, or with a seed a hidden one."""
        setting = Setting(
            seed=seed_from(name) if seed is None else seed,
            public=seed is None,
            data=self.folder("data"),
            questions={each.function: question for question, each in self.questions.items()},
        )
        with blaming(self.root, f"in the checks of {name}"):
            suite = self.questions[name].suite(setting)
        return replace(suite, name=name, packages=self.packages[self.assignment_of[name]])

    def files(self) -> dict[str, bytes]:
        return course_files(self.root)

    def path_of(self, question: str) -> str:
        """Its name within its module."""
        return names.path_in_module(question, self.module_of[question])

    def resolve(self, written: str | Function, assignment: str = "") -> str:
        """The question that an author means, in `assignment` if that has one of the name."""
        if isinstance(written, str):
            found = names.find(written, self._own(assignment)) or names.find(
                written, self.module_of
            )
        else:
            function = getattr(written, "__func__", written)  # for a class method
            found = next((n for n, q in self.questions.items() if q.function is function), None)
        if found is None:
            shown = getattr(written, "__qualname__", str(written))
            hint = suggestion(shown, self.questions)
            raise UserError(f"{shown!r} is no question of this course.{hint}")
        return found

    @cached_property
    def _foundations(self) -> dict[str, set[str]]:
        """Each assignment, with the earlier ones that its solutions or scorers lead to."""
        imports = {
            module: imported_names(each.text.encode()) & self.solutions.keys()
            for module, each in self.solutions.items()
        }
        found: dict[str, set[str]] = {}
        for name in self.settings.assignments:
            own = self._own(name)
            tools = [tool for each in own for tool in self.questions[each].scoring_functions()]
            reached = [*own.values(), *(self.module_of.get(tool, "") for tool in tools)]
            for module in reached:
                reached += imports.get(module, set()) - set(reached)
            used = [other for other in found if set(reached) & set(self._own(other).values())]
            found[name] = {name}.union(*(found[other] for other in used))
        return found

    def _own(self, assignment: str) -> dict[str, str]:
        """The module of each of its questions."""
        return {q: m for q, m in self.module_of.items() if self.assignment_of[q] == assignment}

    def _find_setting(self, written: str, module_of: dict[str, str]) -> str | None:
        try:
            return names.find(written, module_of)
        except UserError as error:
            raise error_at(self.root / SETTINGS, written, str(error)) from None

    def _given_by(self, written: str) -> list[str]:
        """`given` names an assignment, a question or a class."""
        if written in self.settings.assignments:
            return list(self._own(written))
        methods = [name for name in self.questions if "." in self.path_of(name)]
        classes = {name.rpartition(".")[0]: self.module_of[name] for name in methods}
        found = self._find_setting(written, self.module_of | classes)
        if found is None:
            hint = suggestion(written, [*self.settings.assignments, *self.questions, *classes])
            problem = f"`given` names {written}, which is no assignment, class or question.{hint}"
            raise error_at(self.root / SETTINGS, "given", problem)
        return [name for name in methods if name.rpartition(".")[0] == found] or [found]

    def _read_assignment(self, name: str) -> None:
        if not self.folder(name).is_dir():
            problem = f"{self.folder(name)} does not exist."
            raise error_at(self.root / SETTINGS, f"assignments.{name}", problem)
        folder = self.folders[name] = Folder(self.folder(name), self.solutions)
        for value in vars(folder.modules["public"]).values() if "public" in folder.modules else ():
            if getattr(value, "__module__", "") == "public":
                value.__module__ = public_module(name)
        for file, declared in folder.questions.items():
            for question in declared:
                self._require_solution(file, question)
        everyone = [*self.questions.values(), *chain(*folder.questions.values())]
        for file in self._in_order(name, folder):
            for question in folder.questions[file]:
                if any(question.function is each.function for each in self.questions.values()):
                    raise error_at(file, question.name, f"{question.name} is a question already.")
                key = self._name_for(question, everyone)
                self.questions[key], self.assignment_of[key] = question, name
                self.module_of[key] = question.function.__module__
        self._points[name] = self._read_points(name)
        for key in self._own(name):
            for function in self.questions[key].scoring_functions():
                if names.find(function, self._own(name)) not in (None, function):
                    raise UserError(
                        f"The scorer of {key} takes {function}, but two modules have a question "
                        "of that name. Rename the later one."
                    )

    def _name_for(self, question: Declared, others: list[Declared]) -> str:
        """Later assignments are not among the `others`, so they rename nothing."""
        module, top = question.function.__module__, question.name.partition(".")[0]
        elsewhere = [each.name for each in others if each.function.__module__ != module]
        is_taken = any(name.partition(".")[0] == top for name in elsewhere)
        looks_qualified = question.name.startswith(f"{module}.")
        return f"{module}.{question.name}" if is_taken or looks_qualified else question.name

    def _read_points(self, assignment: str) -> dict[str, float]:
        own, points = self._own(assignment), dict[str, float]()
        for key, value in self.settings.assignments[assignment].points.items():
            name = self._find_setting(key, own)
            if name is None:
                hint = suggestion(key, own) or " Bind it to a name, or put it in a list."
                problem = f"No file of {assignment} declares a question {key}.{hint}"
                raise error_at(self.root / SETTINGS, key, problem)
            if name in points:
                raise error_at(self.root / SETTINGS, key, f"{name} has points already.")
            points[name] = value
        return points

    def _require_solution(self, file: Path, question: Declared) -> None:
        solution = self.solutions.get(getattr(question.function, "__module__", ""))
        if solution is None:
            raise UserError(f"{file}: {question.function!r} is no function of solutions/.")
        if "." in question.name and question.name not in solution.names():
            raise UserError(
                f"{solution.path}: {question.name} is a question, so the first line of its "
                "class must be outside the markers. Put them around each method's body."
            )

    def _in_order(self, name: str, folder: Folder) -> list[Path]:
        """Files go as their first functions do in solutions/, and modules as in course.toml."""
        declared = chain(*folder.questions.values())
        module_of = {f"{q.function.__module__}.{q.name}": q.function.__module__ for q in declared}
        keys = self.settings.assignments[name].points
        modules = [module_of[found] for key in keys for found in names.matching(key, module_of)]

        def place(file: Path) -> tuple[int, str, int]:
            function = folder.questions[file][0].function
            module, code = function.__module__, getattr(inspect.unwrap(function), "__code__", None)
            # Where no question of a module is asked, those that are may still call them.
            rank = modules.index(module) if module in modules else -1
            return rank, module, code.co_firstlineno if code else 0

        return sorted(folder.questions, key=place)

    def _variants(self, kind: str) -> dict[str, Variant]:
        variants: dict[str, Variant] = {}
        for assignment, folder in self.folders.items():
            for script in folder.scripts.values():
                for mark in (mark for mark in script.marks if mark.kind == kind):
                    for target in mark.targets:
                        variant = self._variant(assignment, script, mark, target)
                        if variants.setdefault(variant.id, variant) is not variant:
                            raise script.error(mark, f"{variant.id} is taken.")
        return variants

    def _variant(
        self, assignment: str, script: MarkedScript, mark: Mark, target: str | Function
    ) -> Variant:
        try:
            name = self.resolve(target, assignment)
        except UserError as error:
            raise script.error(mark, str(error)) from None
        path = self.path_of(name)
        held = held_at(self.reference[self.module_of[name]], path)
        return Variant(name, path, held, script, mark)


def load_course(folder: Path) -> Course:
    return Course(course_root(folder))


def course_root(folder: Path) -> Path:
    if not (folder / SETTINGS).exists():
        raise UserError(
            f"{folder} is not a course: it has no {SETTINGS}. `gradkit init` makes one."
        )
    return folder.resolve()


def course_id(settings: Settings) -> str:
    """Tells courses apart. One that has no `id` goes by a digest of its seed."""
    return settings.id or hashlib.sha256(f"course {settings.seed}".encode()).hexdigest()[:12]


def course_files(root: Path) -> dict[str, bytes]:
    return {f"{f}/{path}": data for f in FOLDERS for path, data in read_tree(root / f).items()}


def course_around(path: Path) -> Path | None:
    """The course folder that `path` is, or is in."""
    path = path.resolve()
    return next((f for f in (path, *path.parents) if (f / SETTINGS).exists()), None)


def builtin_course() -> Path:
    """Inside the installed package, or at the top of a checkout, unless another one is named."""
    if named := os.environ.get("GRADKIT_BUILTIN"):
        return Path(named)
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
