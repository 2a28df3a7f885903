"""Compile a module one top-level statement at a time, so that each can fail on its own."""

import ast
import contextlib
import marshal
import re
from types import CodeType
from typing import NamedTuple

from gradkit.core.source import to_text
from gradkit.execution.worker.broken_methods import mended
from gradkit.execution.worker.portability import hide_lacking_names
from gradkit.execution.worker.probes import add_probes
from gradkit.execution.worker.syntax import require_old_syntax

_DEFINITION = re.compile(r"^(?:def|class)[ \t]+(\w+)", re.MULTILINE)
_STATEMENT_START = re.compile(r"(?!(else|elif|except|finally)\b)[\w@!%]")
_TRY = re.compile(r"try\s*:")
_UNFINISHED = re.compile(r"never closed|unterminated triple|unexpected EOF")
_MAX_PIECES = 50  # how far one statement may reach past lines that look like a new one


class Statement(NamedTuple):
    line: int
    code: CodeType | None  # None after a syntax error
    risky: bool = False  # whether running it could hang or crash
    tried: tuple[int, ...] = ()  # lines of imports inside a `try`, which must really fail
    defines: str = ""  # the function or class that it defines, or was meant to
    error: str = ""


TOO_COMPLEX = marshal.dumps([tuple(Statement(1, None, error="The file is too complex to compile"))])


def compile_module(name: str, source: bytes, portable: bool = False, probed: bool = False) -> bytes:
    """The module's statements, marshalled for a `Loader`.

    If `portable`, whatever a grader's Python or NumPy may lack fails here too. If `probed`, the
    code reports to a `Referee`.
    """
    file, text = f"{name}.py", to_text(source)
    try:
        try:
            statements = _compile(text, file, portable, probed)
        except (SyntaxError, ValueError):
            statements = _salvage(text.split("\n"), file, portable, probed)
    except (RecursionError, MemoryError):
        return TOO_COMPLEX
    return marshal.dumps([tuple(statement) for statement in statements])


def _compile(text: str, file: str, portable: bool, probed: bool) -> list[Statement]:
    tree = ast.parse(text, file)
    if portable:
        require_old_syntax(tree, text, file)
        tree = hide_lacking_names(tree)
    if probed:
        tree = add_probes(tree)
    statements, flags, tries = [], 0, _TRY.search(text)
    for node in tree.body:
        code = compile(ast.Module([node], []), file, "exec", flags, dont_inherit=True)
        if isinstance(node, ast.ImportFrom) and node.module == "__future__":
            flags |= code.co_flags & ~0xFFF
        tried = _tried_imports(node) if tries else ()
        defines = node.name if isinstance(node, ast.FunctionDef | ast.ClassDef) else ""
        statements.append(Statement(node.lineno, code, _is_risky(node), tried, defines))
    return statements


def _is_risky(node: ast.stmt) -> bool:
    if isinstance(node, ast.FunctionDef):
        return bool(node.decorator_list or node.args.defaults or node.args.kw_defaults)
    if isinstance(node, ast.Expr):
        return not isinstance(node.value, ast.Constant)
    return not isinstance(node, ast.Import | ast.ImportFrom)


def _tried_imports(node: ast.stmt) -> tuple[int, ...]:
    blocks = [block for block in ast.walk(node) if isinstance(block, ast.Try)]
    inner = [child for block in blocks for step in block.body for child in ast.walk(step)]
    return tuple(child.lineno for child in inner if isinstance(child, ast.Import | ast.ImportFrom))


def _salvage(lines: list[str], file: str, portable: bool, probed: bool) -> list[Statement]:
    """Compile what can be compiled of a module that has syntax errors."""
    starts = [
        number
        for number, line in enumerate(lines)
        if number == 0 or (_STATEMENT_START.match(line) and not lines[number - 1].startswith("@"))
    ]
    bounds, statements, first = [*starts, len(lines)], [], 0
    while first < len(starts):
        start, errors = bounds[first], list[Exception]()
        for last in range(first + 1, min(first + _MAX_PIECES, len(bounds))):
            text = "\n" * start + "\n".join(lines[start : bounds[last]]) + "\n"
            try:
                statements += _compile(text, file, portable, probed)
                first, errors = last, []
                break
            except (SyntaxError, ValueError) as error:
                errors.append(error)
                if not _UNFINISHED.search(str(error)):
                    break
        if errors:
            statements += _spoiled(
                lines, start, bounds[first + 1], errors[0], file, portable, probed
            )
            first += 1
    return statements


def _spoiled(
    lines: list[str],
    start: int,
    end: int,
    error: Exception,
    file: str,
    portable: bool,
    probed: bool,
) -> list[Statement]:
    """What stands for a statement with a syntax error. Of a class, the sound methods are kept."""

    def find_error(text: str) -> tuple[int, str] | None:
        try:
            _compile(text + "\n", file, portable, probed)
        except (SyntaxError, ValueError) as found:
            return _explain(found, lines, start, end)
        return None

    statement = mended(lines, start, end, find_error)
    if statement != lines[start:end]:
        with contextlib.suppress(SyntaxError, ValueError):
            return _compile("\n" * start + "\n".join(statement) + "\n", file, portable, probed)
    line, message = _explain(error, lines, start, end)
    definition = _DEFINITION.search("\n".join(lines[start:end]))
    return [Statement(line, None, error=message, defines=definition[1] if definition else "")]


def _explain(error: Exception, lines: list[str], start: int, end: int) -> tuple[int, str]:
    line = min(getattr(error, "lineno", None) or start + 1, end)
    if lines[line - 1].lstrip().startswith(("!", "%")):
        return line, "A line that starts with ! or % works only in a notebook, not in a .py file"
    if "\0" in lines[line - 1]:
        return line, "The file is not saved as UTF-8 text"
    return line, f"{type(error).__name__}: {getattr(error, 'msg', error)}"
