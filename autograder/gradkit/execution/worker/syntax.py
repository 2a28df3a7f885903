"""Refuse the syntax that the oldest Python of a grader cannot read."""

import ast
import io
import sys
import tokenize

OLDEST = (3, 10)
_GRADER = "The grader may run Python {}.{}".format(*OLDEST)


def require_old_syntax(tree: ast.Module, text: str, file: str) -> None:
    """`tree` is `text` as this Python reads it."""
    if sys.version_info[:2] == OLDEST:
        return
    try:
        ast.parse(text, file, feature_version=OLDEST)
    except SyntaxError as error:
        raise _error(f"which cannot read this line ({error.msg})", error.lineno or 1) from None
    nodes = list(ast.walk(tree))
    for node in nodes:
        if isinstance(node, ast.Subscript) and _has_bare_star(node.slice):
            raise _error("where a * in an index needs round brackets around it all", node.lineno)
    if sys.version_info >= (3, 12) and any(isinstance(node, ast.JoinedStr) for node in nodes):
        _require_old_f_strings(text)


def _has_bare_star(index: ast.expr) -> bool:
    if not isinstance(index, ast.Tuple) or not index.elts:
        return False
    first = index.elts[0]
    is_bare = (index.lineno, index.col_offset) == (first.lineno, first.col_offset)
    return is_bare and any(isinstance(item, ast.Starred) for item in index.elts)


def _require_old_f_strings(text: str) -> None:
    """Before Python 3.12, an f-string was read as a plain string first."""
    quotes: list[str] = []  # of the f-strings that are open, outermost first
    for token in tokenize.generate_tokens(io.StringIO(text).readline):
        kind = tokenize.tok_name[token.type]
        if kind == "FSTRING_END":
            quotes.pop()
            continue
        # Only the text of the innermost f-string lies outside its braces.
        around = quotes[:-1] if kind == "FSTRING_MIDDLE" else quotes
        if around and (
            kind == "COMMENT"
            or "\\" in token.string
            or any(quote in token.string for quote in around)
            or ("\n" in token.string and any(len(quote) == 1 for quote in around))
        ):
            raise _error(
                "where the braces of an f-string cannot hold its own kind of quote, a backslash, "
                "a comment or a line break",
                token.start[0],
            )
        if kind == "FSTRING_START":
            quotes.append(token.string.lstrip("fFrR"))


def _error(reason: str, line: int) -> SyntaxError:
    error = SyntaxError(f"{_GRADER}, {reason}")
    error.lineno = line
    return error
