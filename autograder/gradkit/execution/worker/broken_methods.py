"""Keep a syntax error in one method from spoiling the rest of its class."""

import re
from collections.abc import Callable

RAISE = "__gradkit_syntax_error__"  # the loader's builtin that reports one

_CLASS = re.compile(r"class\b")
_MEMBER = re.compile(r"([ \t]+)(?:@|def\s+(\w+))")
_KIND_OF_METHOD = re.compile(r"\s*@(property|staticmethod|classmethod|\w+\.setter)\s*$")

# Gives the line and the message of the first syntax error in some text, if it has one.
FindError = Callable[[str], tuple[int, str] | None]


def mended(lines: list[str], start: int, end: int, find_error: FindError) -> list[str]:
    """`lines[start:end]`. If that is a class, each method that does not compile raises instead."""
    statement = lines[start:end]
    if not any(_CLASS.match(line) for line in statement):
        return statement
    members = [(at, found) for at, line in enumerate(statement) if (found := _MEMBER.match(line))]
    if not members:
        return statement
    depths = [found[1] for _, found in members]
    # A method may be indented a little too much or too little. A nested function is far deeper.
    indent = max((each for each in depths if len(each) < 2 * len(depths[0])), key=depths.count)
    members = [(at, found) for at, found in members if len(found[1]) < 2 * len(indent)]
    firsts = [at for at, _ in members if not statement[at - 1].lstrip().startswith("@")]
    # What stands between the methods, such as `__radd__ = __add__`, belongs to none of them.
    assignment = re.compile(rf"{indent}\w+ *=")
    firsts = sorted({*firsts, *(at for at, line in enumerate(statement) if assignment.match(line))})
    for first, last in zip(firsts, [*firsts[1:], len(statement)]):
        names = [(at, found[2]) for at, found in members if first <= at < last and found[2]]
        blank = "\n" * max(start + first - 2, 0)
        error = find_error(f"{blank}class _:\n{indent}pass\n" + "\n".join(statement[first:last]))
        if not (error and names):
            continue
        (header, name), (line, message) = names[0], error
        kinds = [_KIND_OF_METHOD.match(text) for text in statement[first:header]]
        statement[first:last] = [f"{indent}@{kind[1]}" if kind else "" for kind in kinds]
        statement[header:header] = [""] * (last - header)
        place = min(max(line - 1 - start, header), last - 1)
        statement[place] = f"{indent}def {name}(*_, **__): {RAISE}({message!a})"
    return statement
