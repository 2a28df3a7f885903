"""Zip files that come out byte for byte the same from the same input."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

_DATE = (2020, 1, 1, 0, 0, 0)


def zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name, date_time=_DATE)
            entry.create_system = 3  # Unix, whose permissions these are
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def is_built(path: Path) -> bool:
    """Whether this is a zip of a build, with nothing added or replaced since."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
    has_engine = any(entry.filename.endswith("gradkit/judging.py") for entry in entries)
    return has_engine and all(entry.date_time == _DATE for entry in entries)
