"""Solution markers: parse them strictly, and cut a reference module down to what students get."""

import ast
import io
import re
import textwrap
import tokenize
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from gradkit.core.errors import UserError

BEGIN, END, GIVEN = "# BEGIN SOLUTION", "# END SOLUTION", "# GIVEN"
_SPELLINGS = {BEGIN: BEGIN, END: END, f"##{BEGIN}": BEGIN, f"##{END}": END}  # Otter's, nbgrader's
_NEAR_MISS = re.compile(r"(?i:(begin|end|start)[\W_]*sol|^#\W*solution\W*$)|SOLUTION")


@dataclass(frozen=True)
class Block:
    lines: range  # from one marker to the other, both included
    names: frozenset[str]  # the function or method that it is in, or the helpers that it defines
    in_function: bool


class Solution:
    """One reference module."""

    def __init__(self, path: Path) -> None:
        self.path, self.text = path, path.read_text("utf-8-sig")
        self._lines = self.text.split("\n")
        self.rules: dict[str, str] = {}  # by function, for its stub's docstring

    def stub(self, given: Container[str] = ()) -> str:
        """The module with every solution removed, other than those of the `given` names."""
        lines = dict(enumerate(self._lines, 1)) | dict(map(self._with_rules, self.rules))
        for block in self.blocks:
            first, last = block.lines[0], block.lines[-1]
            indent, has_todo = (
                lines[first].partition("#")[0],
                "# TODO" in self._comment_above(first),
            )
            if any(name in given for name in block.names):
                del lines[last]
                lines[first] = f"{indent}# Already written."
                for number in range(first - self._comment_above(first).count("\n"), first):
                    del lines[number]
                continue
            for number in block.lines:
                del lines[number]
            if block.in_function:
                todo = "" if has_todo else f"{indent}# TODO: write what the docstring describes.\n"
                lines[first] = f"{todo}{indent}raise NotImplementedError"
        for node in self.tree.body:  # A class may have held nothing but helpers.
            members = self._members(node)
            if members and not any(n in lines for member in members for n in lines_of(member)):
                lines[members[0].lineno] = " " * members[0].col_offset + "pass"
        text = "\n".join(line for _, line in sorted(lines.items()))
        return re.sub(r"\n{4,}", "\n\n\n", re.sub(rf" +{GIVEN}$", "", text, flags=re.MULTILINE))

    def _with_rules(self, name: str) -> tuple[int, str]:
        """The number of the line that ends a function's docstring, and its text with the rules."""
        function = self.definitions[name][-1]
        docstring = getattr(function, "body", [function])[0]
        number = docstring.end_lineno or docstring.lineno
        line = self._lines[number - 1].rstrip()
        if not (isinstance(docstring, ast.Expr) and line.endswith(('"""', "'''"))):
            problem = f"{name} has rules, so it needs a docstring in triple quotes to state them."
            raise self._error(function.lineno, problem)
        indent = " " * docstring.col_offset
        words = f"Rules: {self.rules[name]}".replace("\\", "/").replace(line[-3:], line[-1])
        rules = textwrap.fill(words, 88, initial_indent=indent, subsequent_indent=indent)
        before = f"{line[:-3]}\n" if line[:-3].strip() else ""
        return number, f"{before}\n{rules}\n{indent}{line[-3:]}"

    def names(self) -> set[str]:
        return set(self.definitions)

    @cached_property
    def definitions(self) -> dict[str, list[ast.stmt]]:
        """The statements that bind each top-level name, and each "Class.member"."""
        found: dict[str, list[ast.stmt]] = {}
        for node in self.tree.body:
            for name in defined(node):
                found.setdefault(name, []).append(node)
            for member in self._members(node):
                for name in defined(member):
                    found.setdefault(f"{defined(node)[0]}.{name}", []).append(member)
        return found

    def _members(self, node: ast.stmt) -> list[ast.stmt]:
        """A class that is all between markers is one helper, and has no parts."""
        is_seen = not any(node.lineno in span for span in self._spans)
        return node.body if isinstance(node, ast.ClassDef) and is_seen else []

    def require_own_blocks(self, given: set[str]) -> None:
        """What is given must not share its markers with what is not."""
        for block in self.blocks:
            if block.names & given and (secret := sorted(block.names - given)):
                raise self._error(
                    block.lines[0],
                    f"These markers hold {min(block.names & given)}, which is given, and "
                    f"{secret[0]}, which is not. Put each between markers of its own.",
                )

    def secrets(self, given: Container[str] = ()) -> dict[str, int]:
        """The pieces of solution that are worth searching other files for, with their lines."""
        hidden = [b.lines for b in self.blocks if not any(name in given for name in b.names)]
        pieces = {}
        for node in ast.walk(self.tree):
            if not isinstance(node, ast.Return | ast.Assign | ast.AugAssign) or not node.value:
                continue
            computes = any(isinstance(n, ast.BinOp | ast.Call) for n in ast.walk(node.value))
            if computes and any(node.lineno in lines for lines in hidden):
                for part, least in ((node, 12), (node.value, 20)):
                    piece = squeeze(ast.get_source_segment(self.text, part) or "")
                    if len(piece) >= least and (part is node or isinstance(node, ast.Return)):
                        pieces[piece] = node.lineno
        return pieces

    @cached_property
    def tree(self) -> ast.Module:
        return ast.parse(self.text, str(self.path))

    @cached_property
    def blocks(self) -> list[Block]:
        hidden = {number for span in self._spans for number in span}
        self._forbid_leaks(self.tree.body, hidden, top=True)
        return [self._block(span) for span in self._spans]

    def _block(self, span: range) -> Block:
        names, in_function = set[str](), False
        for node in self.tree.body:
            members = self._members(node)
            prefix = f"{defined(node)[0]}." if members else ""
            for part in members or [node]:
                lines = set(lines_of(part))
                if lines & set(span):
                    names |= {prefix + name for name in defined(part)}
                    in_function = in_function or not lines <= set(span)
        return Block(span, frozenset(names), in_function)

    @cached_property
    def _spans(self) -> list[range]:
        spans, start = [], 0
        tokens = tokenize.generate_tokens(io.StringIO(self.text).readline)
        for token in tokens:
            if token.type != tokenize.COMMENT or not _NEAR_MISS.search(token.string):
                continue
            number, marker = token.start[0], _SPELLINGS.get(token.line.strip())
            if marker is None:
                raise self._error(number, f"Write `{BEGIN}` or `{END}`, alone on its line.")
            if marker != (END if start else BEGIN):
                raise self._error(number, f"Expected `{END if start else BEGIN}` before this.")
            if start:
                spans.append(range(start, number + 1))
            start = 0 if start else number
        if start:
            raise self._error(start, f"This has no `{END}`.")
        for span in spans:
            if not any(number in span for number in self._statement_starts):
                raise self._error(span[0], "There is no statement between these markers.")
        return spans

    @cached_property
    def _statement_starts(self) -> set[int]:
        return {node.lineno for node in ast.walk(self.tree) if isinstance(node, ast.stmt)}

    def _forbid_leaks(self, body: list[ast.stmt], hidden: set[int], top: bool) -> None:
        for position, node in enumerate(body):
            is_docstring = position == 0 and isinstance(getattr(node, "value", 0), ast.Constant)
            is_docstring = is_docstring and isinstance(node, ast.Expr)
            lines = set(lines_of(node))
            if lines <= hidden:
                continue
            is_given = self._lines[node.lineno - 1].endswith(GIVEN)
            is_definition = isinstance(node, ast.FunctionDef | ast.ClassDef)
            is_stub = top and is_definition and node.lineno not in hidden
            if is_given or is_stub:  # Its first line may be seen. What it holds is judged anew.
                inner = [
                    child for child in ast.iter_child_nodes(node) if isinstance(child, ast.stmt)
                ]
                self._forbid_leaks(inner, hidden, top=isinstance(node, ast.ClassDef))
            elif lines & hidden or not (
                is_docstring or isinstance(node, ast.Import | ast.ImportFrom)
            ):
                raise self._error(
                    min(lines - hidden),
                    f"This line would reach students. Put it between `{BEGIN}` and `{END}`, "
                    f"or end it with `{GIVEN}`.",
                )

    def _comment_above(self, number: int) -> str:
        comment = ""
        while (number := number - 1) and (line := self._lines[number - 1].strip()).startswith("#"):
            if _SPELLINGS.get(line) == END:
                break
            comment = f"{line}\n{comment}"
        return comment

    def _error(self, number: int, message: str) -> UserError:
        return UserError(
            f"{self.path}, line {number}: {message}\n    {self._lines[number - 1].strip()}"
        )


def squeeze(text: str) -> str:
    return "".join(text.split())


def defined(node: ast.stmt) -> list[str]:
    """The names that a top-level statement binds, imports aside."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return [node.name]
    inner = list(ast.walk(node))
    loops = [each.target for each in inner if isinstance(each, ast.comprehension)]
    private = {each for target in loops for each in ast.walk(target)}
    names = [each for each in inner if isinstance(each, ast.Name) and each not in private]
    return [each.id for each in names if isinstance(each.ctx, ast.Store)]


def lines_of(node: ast.stmt) -> range:
    first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    return range(first, (node.end_lineno or first) + 1)
