"""Files and folders, alike on disk and in archives. Nothing is read until it is asked for."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO


class Unreadable(Exception):
    """A file is damaged or of the wrong kind. The message completes "<file> ..."."""


@dataclass(frozen=True, slots=True)
class File:
    name: str
    size: int
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        # In small pieces, so that a member which lies about its size cannot fill the memory.
        try:
            with self.open() as stream:
                return b"".join(iter(partial(stream.read, 4096), b""))
        except Exception as error:  # each decompressor has errors of its own
            if isinstance(error, OSError) and error.errno:
                raise  # the disk's fault, not the student's
            raise Unreadable("is damaged") from error


@dataclass(frozen=True, slots=True)
class Folder:
    name: str
    entries: Callable[[], list["Entry"]]


@dataclass(frozen=True, slots=True)
class Barred:
    """A link, a device or the like: listed, but never opened."""

    name: str
    why: str


Entry = File | Folder | Barred

LINK = "is a link or a special file, and those are never followed"


def on_disk(path: Path) -> File | Folder:
    """The entry at `path`, which may itself be a link: the user named it."""
    name = _text(path.resolve().name if path.is_dir() else path.name)
    if path.is_dir():
        return Folder(name, partial(_scan, str(path)))
    return File(name, path.stat().st_size, partial(_open, str(path)))


def _scan(folder: str) -> list[Entry]:
    with os.scandir(folder) as found:
        return [_entry(item) for item in found]


def _entry(item: os.DirEntry[str]) -> Entry:
    name = _text(item.name)
    if item.is_dir(follow_symlinks=False):
        return Folder(name, partial(_scan, item.path))
    if item.is_file(follow_symlinks=False):
        return File(name, item.stat().st_size, partial(_open, item.path))
    return Barred(name, LINK)


def _open(path: str) -> IO[bytes]:
    return open(path, "rb")  # noqa: PTH123


def _text(name: str) -> str:
    return os.fsencode(name).decode("utf-8", "backslashreplace")
