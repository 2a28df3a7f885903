"""Zip and tar archives as folders. Nothing is ever unpacked to disk."""

import gzip
import io
import re
import stat
import tarfile
import zipfile
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import IO, cast

from gradkit.core import limits
from gradkit.instructor.intake.tree import LINK, Barred, Entry, File, Folder, Unreadable

ARCHIVE = re.compile(r"(\.zip|\.tar(-\d+)?\.gz|\.tar|\.tgz)$", re.IGNORECASE)
FOREIGN_ARCHIVE = re.compile(r"(\.tar)?\.(rar|7z|xz|bz2|zst)$", re.IGNORECASE)

# Python cannot bound what bzip2 unpacks, and cannot read Deflate64 at all.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_LZMA)
_ENCRYPTED, _UTF8 = 0x1, 0x800
_ASTRAY = "has a path that leaves the folder or is too deep"

Member = tuple[str, Entry | None]  # by path; the record of a folder has no entry


class Unpacker:
    """Opens the archives of one submission, within its limits."""

    def __init__(self) -> None:
        self._entries = 0

    def open(self, file: File) -> list[Entry]:
        limits.enforce(file.size / 1e6, limits.ARCHIVE_MB, "MB for an archive")
        data = file.read()
        if data.startswith(b"PK") or file.name.lower().endswith(".zip"):
            # Counted before parsing, which is slow, and without trusting the zip's own count.
            self._count(data.count(b"PK\x01\x02"))
            return open_zip(io.BytesIO(data))
        try:
            return self._open_tar(data)
        except limits.OverLimit:
            raise
        except Exception as error:
            raise Unreadable("is damaged, or is not an archive") from error

    def _open_tar(self, data: bytes) -> list[Entry]:
        if data.startswith(b"\x1f\x8b"):
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.ARCHIVE_MB * 10**6 + 1)
            limits.enforce(len(data) / 1e6, limits.ARCHIVE_MB, "MB for an archive")
        tar = tarfile.TarFile(fileobj=io.BytesIO(data), errors="backslashreplace")
        members = list(islice(tar, limits.ARCHIVE_ENTRIES + 1))
        self._count(len(members))
        return _tree(_tar_entry(tar, member) for member in members)

    def _count(self, entries: int) -> None:
        self._entries += entries
        limits.enforce(self._entries, limits.ARCHIVE_ENTRIES, "entries in archives")


def open_zip(stream: IO[bytes]) -> list[Entry]:
    try:
        archive = zipfile.ZipFile(stream)
    except Exception as error:  # a broken directory fails in many ways
        raise Unreadable("is damaged, or is not a zip") from error
    return _tree(_zip_entry(archive, info) for info in archive.infolist())


def _zip_entry(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> Member:
    path = info.filename
    if not info.flag_bits & _UTF8:
        with suppress(UnicodeError):  # macOS and Info-ZIP write UTF-8 without setting the flag
            path = path.encode("cp437").decode()
    path = path.replace("\\", "/")
    name = path.rpartition("/")[2]
    if not name:
        return path, None
    if stat.S_ISLNK(info.external_attr >> 16):
        return path, Barred(name, LINK)
    if info.flag_bits & _ENCRYPTED:
        return path, Barred(name, "is protected by a password")
    if info.compress_type not in _METHODS:
        return path, Barred(name, "is compressed by a method that cannot be read")
    return path, File(name, info.file_size, partial(archive.open, info))


def _tar_entry(tar: tarfile.TarFile, member: tarfile.TarInfo) -> Member:
    name = member.name.rpartition("/")[2]
    if member.isdir():
        return member.name + "/", None
    if not member.isfile():
        return member.name, Barred(name, LINK)
    return member.name, File(name, member.size, lambda: cast(IO[bytes], tar.extractfile(member)))


def _tree(members: Iterable[Member]) -> list[Entry]:
    return _level([_contained(path, entry) for path, entry in members])


def _contained(path: str, entry: Entry | None) -> Member:
    """Bar a path that leaves. It stays in its first folder, which may be its student's."""
    parts = path.split("/", limits.PATH_DEPTH)
    absolute = bool(re.match(r"/|[A-Za-z]:/", path))
    if absolute or ".." in parts or len(parts) > limits.PATH_DEPTH:
        first = "" if absolute or parts[0] in (".", "..") else parts[0] + "/"
        return first, entry and Barred(path.removeprefix(first)[:200], _ASTRAY)
    return "".join(f"{part}/" for part in parts[:-1] if part not in ("", ".")), entry


def _level(members: list[Member]) -> list[Entry]:
    """The top entries among (folder, entry) pairs. Deeper ones are sorted only when asked for."""
    folders: dict[str, list[Member]] = defaultdict(list)
    for folder, entry in members:
        if folder:
            name, _, rest = folder.partition("/")
            folders[name].append((rest, entry))
    files = [entry for folder, entry in members if entry and not folder]
    return [*(Folder(name, partial(_level, inside)) for name, inside in folders.items()), *files]
