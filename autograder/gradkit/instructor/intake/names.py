"""What the name of a file or folder says about it."""

import re
from typing import NamedTuple

# The workspace's own files, and names that could pass for a part of the grader.
NEVER_SOURCES = {"check", "submit", "plots", "test_course", "conftest", "gradkit", "numpy"}

# Marks a folder that `gradkit grade` wrote.
RUN_FILE = "gradkit-run.json"

_CLUTTER = {"__macosx", "__pycache__", "site-packages", "dist-packages", "node_modules"}
_SYSTEM_FILES = {"thumbs.db", "desktop.ini"}
_ENVIRONMENT_PARTS = {"bin", "conda-meta", "etc", "include", "lib", "lib64", "scripts", "share"}

# What browsers, file managers and LMSs add to a name that is taken.
_MARK = r"(?: ?\(\d+\)|[- ]\d+|-[0-9a-f]{8}-[0-9a-f-]{27}|(?: -)? copy)"
_PYTHON = re.compile(rf"(.+?)({_MARK}{{0,3}})(?:\.txt)?(?:\.py)+({_MARK}?)(?:\.txt)*")
_BACKUP = re.compile(r"(?<![a-z])(old|older|backups?|bak|drafts?|previous|unused)(?![a-z])")


class PythonName(NamedTuple):
    stem: str  # in lower case
    copy: str  # such as " (1)" or "-2"


def python_name(name: str) -> PythonName | None:
    """Read `Losses (1).py.txt` as ("losses", " (1)"). None unless it names Python source."""
    match = _PYTHON.fullmatch(name.strip().lower()) if len(name) < 256 else None
    return PythonName(match[1].strip(), match[2] + match[3]) if match else None


def is_clutter(name: str) -> bool:
    """Whether a tool made this file or folder, wherever it lies."""
    hidden = name.startswith(".") and not name.startswith("../")
    return hidden or name.lower() in _CLUTTER or name.lower() in _SYSTEM_FILES


def tool_folders(folder: str, names: set[str]) -> set[str]:
    """The subfolders, in lower case, that hold no work, given all the `names` in `folder`."""
    # Only an environment's own parts: some students keep their work at its top.
    if names & {"pyvenv.cfg", "conda-meta"} or folder.lower() in ("venv", "env"):
        return _ENVIRONMENT_PARTS | {"tests"}
    return {"tests"}


def is_backup(path: str) -> bool:
    return bool(_BACKUP.search(path.lower()))


def natural(text: str) -> list[str]:
    """A sort key that puts v2 before v10."""
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", text)]
