"""The base of a course: the built-in files as they were when it was made or last upgraded.

Without it, an upgrade could not tell the instructor's edits from gradkit's own.
"""

import hashlib
import zipfile
from pathlib import Path

from gradkit.core.files import replace
from gradkit.instructor.course.loader import Course, builtin_course
from gradkit.instructor.release.archive import zipped
from gradkit.instructor.release.workspace import template

Files = dict[str, bytes]

BASE = ".gradkit-base.zip"
# The base of every course from commit 089060b, which stored none.
_FORMAT_1 = Path(__file__).with_name("format1.zip")


def builtin_files() -> Files:
    """The built-in course, without the files that a build generates."""
    course = Course(builtin_course())
    files = {path: data for path, data in course.files().items() if not path.startswith("student_")}
    return files | {f"student_template/{path}": data for path, data in template(course).items()}


def read_base(folder: Path) -> Files:
    with zipfile.ZipFile(folder / BASE if (folder / BASE).exists() else _FORMAT_1) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_base(folder: Path, files: Files) -> None:
    replace(folder / BASE, zipped({path: comparable(data) for path, data in files.items()}))


def comparable(content: bytes) -> bytes:
    """Text without regard to how an editor saved it. Of other files, only a digest."""
    if not is_text(content):
        return b"\0" + hashlib.sha256(content).hexdigest().encode()
    text = content.decode("utf-8-sig").replace("\r\n", "\n")
    return (text if text.endswith("\n") or not text else text + "\n").encode()


def is_text(content: bytes) -> bool:
    return b"\0" not in content and content.decode(errors="ignore").encode() == content
