"""The scratch folder: the one place where student code may write."""

import contextlib
import os
from pathlib import Path

MAX_FILES = 100  # folders count too


def is_overfull(scratch: Path, megabytes: float) -> bool:
    count, size, folders = 0, 0, [str(scratch)]
    for folder in folders:
        try:
            with os.scandir(folder) as entries:
                for entry in entries:
                    count += 1
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
                    else:
                        size += _size(entry)
                    if count > MAX_FILES or size > megabytes * 1e6:
                        return True
        except (FileNotFoundError, NotADirectoryError):  # It has just been removed.
            continue
        except OSError:  # What cannot be measured may hold any amount.
            return True
    return False


def clear(scratch: Path) -> None:
    """Empty it. Each folder's entries move to the top first, so no nesting is too deep."""
    with contextlib.suppress(OSError):
        while entries := _opened(scratch):
            for entry in entries:
                if _is_folder(entry):
                    for inner in _opened(entry):
                        inner.rename(scratch / os.urandom(8).hex())
                    entry.rmdir()
                else:
                    entry.unlink()


def _opened(folder: Path) -> list[Path]:
    """The entries of `folder`, with any folders among them open to their owner again."""
    entries = list(folder.iterdir())
    for entry in filter(_is_folder, entries):
        entry.chmod(0o700)
    return entries


def _is_folder(path: Path) -> bool:
    return path.is_dir() and not path.is_symlink()


def _size(entry: os.DirEntry[str]) -> int:
    try:
        return entry.stat(follow_symlinks=False).st_size
    except FileNotFoundError:
        return 0
