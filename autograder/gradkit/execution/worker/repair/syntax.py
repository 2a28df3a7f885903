"""Edits for code that does not compile: a colon, a bracket, an operator, or indentation."""

import ast
import re
from collections.abc import Iterator

from gradkit.execution.worker.repair.definitions import MAX_CHARACTERS

_MAX_FOUND = 12
_REACH = 3  # lines before the one that Python blames
_STARTS_A_DEFINITION = re.compile(r"(def|class)\s|@")
_TOKEN = re.compile(r"\w+(?:\.\d+)?|\S")
_MEANT = {
    **{"=": ["=="], "==": ["="], ")": ["", "]"], "]": ["", ")"], "(": ["", "["], "[": ["", "("]},
    **{"else": ["elif"], "elif": ["else"], "elseif": ["elif"], ";": [":"], ":": [""], ",": [""]},
    **{"Return": ["return"], "retrun": ["return"], "For": ["for"], "If": ["if"], "then": [":"]},
    **{"−": ["-"], "×": ["*"], "·": ["*"], "²": ["**2"], "!": ["not "]},
}
_PHRASES = {"else if": "elif", "&&": " and ", "||": " or ", "=>": ">=", "=<": "<=", "++": " += 1"}
_PHRASES |= {".^": "**", ".*": "*", "./": "/", "~=": "!=", "<-": "=", "%*%": "@"}


def mended(text: str, line: int) -> list[tuple[str, int]]:
    """Versions of a module in which the definition around `line` compiles, each with the line
    that was changed."""
    lines = text.split("\n")
    starts = [at for at, each in enumerate(lines) if _STARTS_A_DEFINITION.match(each)]
    start = max((at for at in starts if at < line), default=0)
    end = min((at for at in starts if at >= line), default=len(lines))
    block, found = lines[start:end], dict[str, int]()
    if sum(map(len, block)) > MAX_CHARACTERS or line > len(lines):
        return []
    for version, changed in _versions(block, line - 1 - start):
        if len(found) < _MAX_FOUND and _compiles("\n".join(version)):
            found.setdefault(
                "\n".join([*lines[:start], *version, *lines[end:]]), start + changed + 1
            )
    return list(found.items())


def _versions(block: list[str], blamed: int) -> Iterator[tuple[list[str], int]]:
    code = [at for at, line in enumerate(block) if line.strip() and line.strip()[0] != "#"]
    flush = [at for at in code if 0 < at <= blamed and not block[at][0].isspace()]
    for first in flush[:1]:  # The body is not indented at all.
        yield [*block[:first], *(f"    {line}" for line in block[first:])], first
    depths = sorted({len(block[at]) - len(block[at].lstrip()) for at in code})
    near = [at for at in code if at <= blamed][: -_REACH - 1 : -1]
    for at in near:
        text = block[at].partition("#")[0].rstrip()
        indented = [" " * depth + text.lstrip() for depth in [*depths, depths[-1] + 4]]
        for line in (f"{text}:", *_retyped(text), *indented):
            yield [*block[:at], line, *block[at + 1 :]], at


def _retyped(line: str) -> Iterator[str]:
    if len(line) > 200:
        return
    yield from (line.replace(wrong, right) for wrong, right in _PHRASES.items() if wrong in line)
    yield re.sub(r"\b(\d+)\s*(?=[a-df-zA-Z(])", r"\1 * ", line)
    for token in reversed(list(_TOKEN.finditer(line))):
        before, after = line[: token.start()], line[token.end() :]
        for new in _MEANT.get(token[0], []):
            yield before + new + after
        for added in (")", "]", ",", " *"):
            yield before + token[0] + added + after
        yield f"{before}({token[0]}{after}"


def _compiles(text: str) -> bool:
    try:
        compile(ast.parse(text), "", "exec", dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return True
