"""Follow imports, to learn which of a student's other files an assignment needs.

A module goes by its path without `.py`: "losses", "utils/__init__" or "utils/maths".
"""

import re
import unicodedata
from collections.abc import Callable, Container, Iterable

from gradkit.core.source import is_allowed, to_text

# Patterns and not a parser: they must cope with syntax errors and with hostile source.
_START = r"(?:^|[;:])[ \t]*"
_IMPORT = re.compile(rf"{_START}import[ \t]+([\w., \t]+)", re.MULTILINE)
_FROM = re.compile(
    rf"{_START}from\b[ \t]{{0,9}}(\.{{0,9}})([\w.]{{0,200}})[ \t]{{0,9}}\bimport\b[ \t]*"
    r"(\([^()]{0,2000}|[\w, \t]*)",
    re.MULTILINE,
)
_BY_NAME = re.compile(r"""(?:import_module|__import__)\(\s*["']([\w.]+)["']""")
_COMMENT = re.compile(r"#.*")
_MAX_DEPTH = 10  # of packages within packages


def imported_names(source: bytes, module: str = "", packages: Container[str] = ()) -> list[str]:
    """The modules that the imports in `module` may mean, outside the packages that are allowed."""
    text = unicodedata.normalize("NFKC", to_text(source)).replace("\\\n", " ")
    dotted = [name for clause in _IMPORT.findall(text) for name in _listed(clause)]
    targets = [name.split(".") for name in dotted + _BY_NAME.findall(text)]
    for dots, name, clause in _FROM.findall(text):
        package = module.split("/")[: -len(dots)] if dots else []
        base = package + name.split(".") if name else package
        targets += [base, *([*base, member] for member in _listed(clause))]
    paths = [
        "/".join(parts[:length])
        for parts in targets
        if parts and all(parts) and not is_allowed(parts[0], packages)
        for length in range(1, min(len(parts), _MAX_DEPTH) + 1)
    ]
    return [name for path in dict.fromkeys(paths) for name in (path, f"{path}/__init__")]


def with_imports(
    modules: Iterable[str], read: Callable[[str], bytes | None], packages: Container[str] = ()
) -> dict[str, bytes]:
    """The sources of `modules` and of all that they import, as far as `read` finds them."""
    sources: dict[str, bytes] = {}
    seen: set[str] = set()
    pending = list(modules)
    for name in pending:
        if name and name not in seen:
            seen.add(name)
            if (source := read(name)) is not None:
                sources[name] = source
                pending += imported_names(source, name, packages)
    return sources


def _listed(clause: str) -> list[str]:
    """The names in "a, b as c" or in "(a,  # a comment"."""
    entries = _COMMENT.sub("", clause).removeprefix("(").split(",")
    return [entry.split()[0] for entry in entries if entry.strip()]
