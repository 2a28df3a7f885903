"""`@mistake` and `@unusual`, which mark other versions of the reference's functions."""

import functools
import inspect
import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from operator import attrgetter
from pathlib import Path
from typing import Any

from gradkit.instructor.course.loader import course_around, load_course
from gradkit.instructor.course.variants import MARKS, Function, Mark

_reference: ContextVar[Function | None] = ContextVar("reference", default=None)


def mistake(*questions: str | Function, **options: Iterable[Any]) -> Callable[[Function], Function]:
    """Mark a wrong version of each of `questions`. Its docstring is the hint.

    Each of `options` lists the values to try for a keyword-only parameter. A direct call gets the
    first of each, and stands for the first question.
    """
    return _decorator("mistake", questions, options)


def unusual(*questions: str | Function, **options: Iterable[Any]) -> Callable[[Function], Function]:
    """Mark a version of each of `questions` that must get full marks."""
    return _decorator("unusual", questions, options)


class _Right:
    """Within a mistake or an unusual answer, the reference function that it replaces."""

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        reference = _reference.get()
        if reference is None:
            raise RuntimeError("right(...) can only be called within a @mistake or an @unusual")
        return reference(*args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(_reference.get(), name)


right = _Right()


def _decorator(
    kind: str, questions: tuple[str | Function, ...], options: dict[str, Iterable[Any]]
) -> Callable[[Function], Function]:
    caller = sys._getframe(2)
    scope, file = caller.f_globals, caller.f_code.co_filename
    is_bare = any(getattr(each, "__globals__", None) is scope for each in questions)
    if not questions or is_bare:
        raise TypeError(f'name the question, as in @{kind}("my_function")')
    for each in questions:
        if not (isinstance(each, str | property) or callable(each)):
            raise TypeError(f"{each!r} is neither a question's name nor its function")
    targets = [each.fget or each if isinstance(each, property) else each for each in questions]
    values = {name: _listed(name, each) for name, each in options.items()}
    mark = Mark(kind, targets, values, caller.f_lineno)

    @functools.cache
    def reference() -> Function:
        return _find(targets[0], Path(file)) if isinstance(targets[0], str) else targets[0]

    def decorate(function: Function) -> Function:
        _validate(mark, function)
        # A list, as two of them may have the same name.
        scope.setdefault(MARKS, []).append(mark)

        @functools.wraps(function)
        def call(*args: Any, **kwargs: Any) -> Any:
            first = {name: each[0] for name, each in values.items()}
            token = _reference.set(_reference.get() or reference())
            try:
                return function(*args, **(first | kwargs))
            finally:
                _reference.reset(token)

        return call

    return decorate


def _listed(name: str, values: Iterable[Any]) -> list[Any]:
    is_ordered = isinstance(values, Iterable) and not isinstance(values, str | set | frozenset)
    listed = list(values) if is_ordered else []
    if not listed:
        raise TypeError(f"{name} must be a list of the values to try")
    return listed


def _validate(mark: Mark, function: Function) -> None:
    if not callable(function) or isinstance(function, type):
        raise TypeError(f"@{mark.kind} goes above a plain function")
    inner = inspect.unwrap(function)
    if not inspect.isfunction(inner) or "<locals>" in inner.__qualname__:
        return  # Another decorator has hidden it.
    if mark.kind == "mistake" and not (inner.__doc__ or "").strip():
        raise TypeError("a mistake needs a docstring, which is its hint")
    code = inner.__code__
    keywords = code.co_varnames[code.co_argcount : code.co_argcount + code.co_kwonlyargcount]
    for name in mark.options:
        if name not in keywords:
            raise TypeError(f"{inner.__name__} needs a keyword-only parameter: (..., *, {name})")
    for name in keywords:
        if name not in mark.options and name not in (inner.__kwdefaults__ or {}):
            raise TypeError(f"{name} has no value. Give it some: @{mark.kind}(..., {name}=[...])")


def _find(name: str, file: Path) -> Function:
    """The reference function of this name, in the course that `file` is in."""
    course = load_course(course_around(file) or file.parent)
    function = course.questions[course.resolve(name, file.resolve().parent.name)].function
    module = sys.modules.get(function.__module__)
    loaded = Path(getattr(module, "__file__", None) or "").resolve()
    if loaded != course.solutions[function.__module__].path.resolve():
        return function
    # The author has imported that module too, and their objects are of its classes.
    own = attrgetter(function.__qualname__)(module)
    return own if inspect.isfunction(own) else function
