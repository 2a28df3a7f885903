"""Change a student's file in one step, and only after it has been copied."""

import itertools
from pathlib import Path

from gradkit.core.files import replace
from gradkit.student import ROOT


def read_module(path: Path) -> str:
    """Any bytes survive a trip through this and `module_bytes`, whatever their encoding."""
    return path.read_bytes().decode(errors="surrogateescape").replace("\r\n", "\n")


def module_bytes(text: str, path: Path) -> bytes:
    """With the line endings that the file has."""
    newline = "\r\n" if b"\r\n" in path.read_bytes() else "\n"
    return text.replace("\n", newline).encode(errors="surrogateescape")


def rewrite(path: Path, content: bytes) -> str:
    """Give the path of the copy."""
    backups = ROOT / "backups"
    copies = (backups / f"{path.name}.{number}.bak" for number in itertools.count(1))
    copy = next(copy for copy in copies if not copy.exists())
    replace(copy, path.read_bytes())
    replace(path.resolve(), content)
    return f"backups/{copy.name}"
