"""Start a course of one's own, and add assignments to it."""

import json
import keyword
import re
import secrets
from pathlib import Path

import tzlocal

from gradkit.core.errors import UserError
from gradkit.core.files import replace
from gradkit.core.packages import PACKAGES
from gradkit.core.source import is_allowed
from gradkit.instructor.course.loader import SETTINGS, Course
from gradkit.instructor.course.settings import NAME, NAME_RULE
from gradkit.instructor.release.templating import fill
from gradkit.instructor.upgrade.base import builtin_files, write_base
from gradkit.instructor.upgrade.run import with_id

_RESERVED = {"gradkit", "check", "checks", "submit", "plots", "public", "data", "tests", "otter"}


def copy_course(folder: Path) -> str:
    """Give the time zone that the copy was set to."""
    if folder.exists() and any(not entry.name.startswith(".") for entry in folder.iterdir()):
        raise UserError(
            f"{folder} is not empty. Name a new folder, so that nothing is overwritten."
        )
    builtin = builtin_files()
    files = dict(builtin)
    seed = f'# Seeds the hidden inputs. Keep it secret.\nseed = "{secrets.token_hex(16)}"'
    settings = SETTINGS.as_posix()
    files[settings] = re.sub(rb"# Seeds.*\nseed = .*", seed.encode(), files[settings])
    zone = tzlocal.get_localzone_name() or "UTC"
    files[settings] = re.sub(rb"# timezone = .*", f'timezone = "{zone}"'.encode(), files[settings])
    files[settings] = with_id(files[settings], secrets.token_hex(6))
    _write(folder, files)
    write_base(folder, builtin)
    return zone


def add_assignment(course: Course, name: str) -> list[Path]:
    module = name.replace("-", "_").lower()
    if not re.fullmatch(NAME, name):
        raise UserError(f"{name!r} {NAME_RULE}")
    taken = {*course.modules, *course.settings.assignments, *_RESERVED}
    if (
        {name, module} & taken
        or is_allowed(module, PACKAGES)
        or keyword.iskeyword(module)
        or course.folder(name).exists()
    ):
        raise UserError(f"The name {name} is taken, in this course or in Python. Choose another.")
    places = {
        f"assignments/{name}/{module}_loss.py": "loss.py",
        f"assignments/{name}/handout.md": "handout.md",
        f"solutions/{module}.py": "solution.py",
    }
    files = {
        path: fill(f"new/{file}.j2", name=name, module=module) for path, file in places.items()
    }
    offer = f"offer = {json.dumps([*course.settings.offer, name])}".encode()
    settings = re.sub(
        rb"(?m)^offer\s*=[^\]]*\]", offer, (course.root / SETTINGS).read_bytes(), count=1
    )
    files[SETTINGS.as_posix()] = settings + fill("new/course.toml.j2", name=name, module=module)
    return _write(course.root, files)


def _write(folder: Path, files: dict[str, bytes]) -> list[Path]:
    for path, content in files.items():
        replace(folder / path, content)
    return [folder / path for path in files]
