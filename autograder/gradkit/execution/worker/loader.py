"""Import a student's modules fairly: a statement that fails spoils nothing but itself."""

import builtins
import contextlib
import functools
import importlib
import marshal
import operator
import sys
import traceback
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from importlib.machinery import ModuleSpec
from pathlib import Path
from types import FrameType, ModuleType, SimpleNamespace
from typing import Any, NoReturn

from gradkit.core.names import matching, path_in_module
from gradkit.core.packages import allowed_in_words
from gradkit.core.reply import Fault, Frame
from gradkit.core.source import is_allowed
from gradkit.execution.messages import BeginStatement, EndStatement, Message, Note, Place, Used
from gradkit.execution.worker import broken_methods, portability
from gradkit.execution.worker.compiler import Statement
from gradkit.execution.worker.methods import Methods
from gradkit.execution.worker.rules import RefusedError

Function = Callable[..., Any]

# check.py's compiler calls the first. Only `site`, which workers skip, would add the others.
_EXTRAS = {**portability.BUILTINS, "exit": sys.exit, "quit": sys.exit}


class UnusableError(Exception):
    """A function cannot be run. The arguments are a fault's kind, message and frames."""


class Forbidden:
    """Stands in for a package outside the rules: free to import, an error to use."""

    __all__ = ()

    def __init__(self, message: str) -> None:
        self._message = message

    def __getattr__(self, name: str) -> "Forbidden":
        if name.startswith("__") and name != "__version__":
            raise AttributeError(name)
        return self

    def _use(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise UnusableError("package", self._message, [])

    def __or__(self, other: Any) -> "Forbidden":  # as in a type annotation
        return self

    __ror__ = __or__
    __call__ = __getitem__ = __setitem__ = __float__ = __array__ = __mro_entries__ = _use
    __add__ = __sub__ = __mul__ = __truediv__ = __pow__ = __radd__ = __rmul__ = _use


@dataclass
class Loader:
    """An import hook that serves the submission, and watches the course's functions in it."""

    compiled: dict[str, bytes]  # by path without ".py", such as "losses" or "utils/__init__"
    module_of: dict[str, str]  # each course function's module
    tell: Callable[[Message], None]  # sends a message to the trusted side
    stand_ins: dict[str, Callable[[Function], Function]] = field(default_factory=dict)
    skip: Callable[[str, int], bool] = lambda module, line: False
    check_memory: Callable[[], None] = lambda: None
    used: set[str] = field(default_factory=set)
    folder: Path = field(default_factory=Path.cwd)  # where the modules seem to lie
    packages: tuple[str, ...] = ()  # allowed beside NumPy and the standard library
    extra_builtins: dict[str, Function] = field(default_factory=dict)
    around: Callable[[str, Function], Function] = lambda name, function: function
    on_return: Callable[[str, Any], None] | None = None  # gets each course function's results
    _tried: set[tuple[str, int]] = field(default_factory=set)

    def module(self, question: str) -> ModuleType:
        return importlib.import_module(self.module_of[question])

    def function(self, question: str) -> Function:
        found = operator.attrgetter(self._path_in_module(question))(self.module(question))
        function: Function = getattr(found, "fget", found)  # for a property
        return function

    def class_of(self, question: str) -> type | None:
        name = self._path_in_module(question).rpartition(".")[0]
        return getattr(self.module(question), name) if name else None

    def _path_in_module(self, question: str) -> str:
        """A function's name, or "Class.method"."""
        return path_in_module(question, self.module_of[question])

    def forget(self) -> None:
        """Have the next import run the modules again."""
        for name in self._paths:
            sys.modules.pop(name, None)

    def loaded_modules(self) -> list[ModuleType]:
        return [sys.modules[name] for name in self._paths if name in sys.modules]

    @functools.cached_property
    def _paths(self) -> dict[str, str]:
        """The path of each module that can be imported. A package needs no __init__.py."""
        paths: dict[str, str] = {}
        for path in self.compiled:
            *folders, _ = path.split("/")
            for length in range(1, len(folders) + 1):
                package = folders[:length]
                paths.setdefault(".".join(package), "/".join([*package, "__init__"]))
        for path in sorted(self.compiled):  # A package comes after a module of its name, and wins.
            paths[path.removesuffix("/__init__").replace("/", ".")] = path
        return paths | {name: name for name in self.module_of.values()}

    def frames(self, stack: Iterable[tuple[FrameType, int]]) -> list[Frame]:
        """The part of a stack that is in the student's own files."""
        return [
            Frame(self.path_of(frame.f_globals), line or 0, frame.f_code.co_name)
            for frame, line in stack
            if frame.f_globals.get("__loader__") is self
        ]

    def describe(self, error: BaseException) -> Fault:
        """An exception as a fault: its kind, its message, and where it happened."""
        frames = tuple(self.frames(traceback.walk_tb(error.__traceback__))[-6:])
        if isinstance(error, UnusableError):
            kind, message, place = error.args
            return Fault(kind, message, (*frames, *place))
        if isinstance(error, RefusedError):
            return Fault("refused", str(error)[:400], frames)
        if isinstance(error, portability.LackingError):
            return Fault("lacking", str(error), frames)
        if type(error) is ModuleNotFoundError:
            return Fault(
                "ModuleNotFoundError", f"{str(error)[:200]}. {self._what_is_allowed}", frames
            )
        if isinstance(error, SystemExit):
            return Fault("exit", "", frames)
        if isinstance(error, MemoryError):
            return Fault("memory", "", frames)
        return Fault(type(error).__name__, str(error)[:400], frames)

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self._paths:
            return None
        is_package = self._paths[name].endswith("/__init__")
        return ModuleSpec(name, self, is_package=is_package)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name, scope = self._paths[module.__name__], vars(module)
        file = self.folder / f"{name}.py"
        if "/" in name:  # so that a package can save files beside itself
            with contextlib.suppress(OSError):
                file.parent.mkdir(parents=True, exist_ok=True)
        scope["__file__"] = str(file)
        scope["__builtins__"] = {**vars(builtins), **_EXTRAS, "__import__": self._import}
        scope["__builtins__"][broken_methods.RAISE] = _raise_syntax_error
        scope["__builtins__"].update(self.extra_builtins)
        own = [question for question in self.module_of if self.module_of[question] == name]
        paths = {question: self._path_in_module(question) for question in own}
        of_methods = {question: path for question, path in paths.items() if "." in path}
        methods = Methods(of_methods, self._watch, functools.partial(self._lacking, name))
        methods.refresh(scope)
        questions = {path: question for question, path in paths.items() if "." not in path}
        current = {f: self._watch(q, self._missing(name, f, scope)) for f, q in questions.items()}
        scope.update(current)
        for fields in marshal.loads(self.compiled[name]) if name in self.compiled else []:
            statement = Statement(*fields)
            self._execute(name, statement, scope)
            methods.refresh(scope)
            for function, before in current.items():
                if (after := scope.get(function)) is before:
                    continue
                if callable(after):
                    current[function] = self._watch(questions[function], after)
                else:  # such as `accuracy = accuracy(...)` in a leftover experiment
                    self.tell(
                        Note(Fault("overwrite", function, (Frame(name, statement.line, ""),)))
                    )
                scope[function] = current[function]

    def _execute(self, module: str, statement: Statement, scope: dict[str, Any]) -> None:
        if statement.risky:
            if self.skip(module, statement.line):
                return
            self.tell(BeginStatement(Place(module, statement.line)))
        self._tried.update((module, line) for line in statement.tried)
        try:
            if statement.code is None:
                place = Frame(module, statement.line, statement.defines)
                raise UnusableError("syntax", statement.error, [place])
            exec(statement.code, scope)
            self.check_memory()
        except BaseException as error:
            fault = self.describe(error)
            if statement.defines:  # Whoever calls the function gets the reason.
                scope[statement.defines] = _raiser(*fault)
            if not matching(f"{module}.{statement.defines}", self.module_of):
                self.tell(Note(fault))
        if statement.risky:
            self.tell(EndStatement())

    def _missing(self, module: str, name: str, scope: dict[str, Any]) -> Function:
        """What a name means before it is defined. Modules that import each other may hold it."""
        calling = False

        def placeholder(*args: Any, **kwargs: Any) -> Any:
            nonlocal calling
            if calling:
                self._lacking(module, f"function called {name}")()
            calling = True
            try:
                return scope[name](*args, **kwargs)
            finally:
                calling = False

        return placeholder

    def _lacking(self, module: str, what: str) -> Function:
        if module not in self.compiled:
            return _raiser("missing", f"{module}.py was not handed in", [])
        return _raiser("missing", f"{module}.py defines no {what}", [])

    def _watch(self, name: str, function: Function) -> Function:
        target = self.stand_ins[name](function) if name in self.stand_ins else function
        target = self.around(name, target)

        def watched(*args: Any, **kwargs: Any) -> Any:
            if name not in self.used:
                self.used.add(name)
                self.tell(Used(name))
            result = target(*args, **kwargs)
            if self.on_return:
                self.on_return(name, result)
            return result

        return functools.update_wrapper(watched, function)

    @property
    def _what_is_allowed(self) -> str:
        return f"This assignment allows {allowed_in_words(self.packages)}"

    def path_of(self, scope: dict[str, Any]) -> str:
        """Of the module with these globals."""
        name = str(scope.get("__name__"))
        return self._paths.get(name, name)

    def _import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        caller = sys._getframe(1)
        if level:  # The submission's own folder counts as a package too.
            folders = self.path_of(caller.f_globals).split("/")[:-level]
            name = ".".join(filter(None, [*folders, name]))
            if not name:
                own = [member for member in fromlist if member in self._paths]
                return SimpleNamespace(**{member: __import__(member) for member in own})
        package = name.partition(".")[0]
        if is_allowed(package, self.packages) or package in self._paths:
            return builtins.__import__(name, globals, locals, fromlist, 0)
        if (self.path_of(caller.f_globals), caller.f_lineno) in self._tried:
            raise ModuleNotFoundError(f"No module named {package!r}", name=package)
        return Forbidden(f"{package}. {self._what_is_allowed} only")


def _raise_syntax_error(message: str) -> NoReturn:
    raise UnusableError("syntax", message, [])


def _raiser(*fault: Any) -> Function:
    def unusable(*args: Any, **kwargs: Any) -> NoReturn:
        raise UnusableError(*fault)

    return unusable
