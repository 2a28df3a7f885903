"""Close the file system on Linux: with Landlock, or else as root with a jail and another user."""

import contextlib
import os
import shutil
import stat
import sysconfig
from pathlib import Path

import landlock
from landlock import FSAccess

from gradkit.execution.sandbox import moves

_NOBODY = 65534


def restrict(library: list[Path], container: bool) -> bool:
    """Leave `library` readable and the current folder writable, for this process and its forks.

    Return False if only file permissions guard the rest, which will do in a container of our own.
    """
    problem = _landlock_problem(library)
    if not problem:
        _apply_landlock(library)
        if not FSAccess.all_dir() & FSAccess.REFER:
            moves.copy_between_folders()
        return True
    if os.geteuid() != 0:
        raise OSError(f"{problem}, and you are not root")
    os.chown(".", _NOBODY, _NOBODY)
    try:
        _enter_jail(library)
        jailed = True
    except PermissionError:
        if not container:
            raise OSError(f"{problem}, and chroot is not permitted") from None
        jailed = False
    os.setgroups([])
    os.setgid(_NOBODY)
    os.setuid(_NOBODY)
    if jailed and (closed := _first_closed(library)):
        raise OSError(f"{problem}, and the user nobody cannot use {closed}")
    return jailed


def _landlock_problem(library: list[Path]) -> str:
    """Why Landlock will not do here. It cannot be undone, so a fork tries it first."""
    if not _has_landlock():
        return "the kernel has no Landlock, which needs Linux 5.13"
    reader, writer = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            os.write(writer, _try_landlock(library).encode(errors="replace"))
        finally:
            os._exit(0)
    os.close(writer)
    with os.fdopen(reader) as answer:
        problem = answer.read()
    os.waitpid(child, 0)
    return problem


def _try_landlock(library: list[Path]) -> str:
    try:
        _apply_landlock(library)
    except (OSError, ValueError, landlock.LandlockError) as error:
        return f"Landlock refused its rules ({error})"
    if closed := _first_closed(library):
        return (
            f"Landlock grants no access to {closed} (under WSL, keep Python, its packages and "
            "the temporary folder out of /mnt)"
        )
    return ""


def _first_closed(library: list[Path]) -> Path | None:
    """A place that student code must be able to use, and this process cannot."""
    for path in [*library, Path.cwd()]:
        try:
            os.close(os.open(path, os.O_RDONLY))
        except OSError:
            return path
    return None


def _has_landlock() -> bool:
    try:
        return bool(landlock.landlock_abi_version() > 0)
    except (OSError, landlock.LandlockError):
        return False
    except ValueError:  # The package could not word its error for a kernel such as 6.1.123+.
        return False


def _apply_landlock(library: list[Path]) -> None:
    read = FSAccess.READ_FILE | FSAccess.READ_DIR
    write = FSAccess.all_file() & ~FSAccess.EXECUTE
    arrange = FSAccess.MAKE_REG | FSAccess.REMOVE_FILE | FSAccess.MAKE_DIR | FSAccess.REMOVE_DIR
    arrange |= FSAccess.all_dir() & FSAccess.REFER  # Moves between folders need Linux 5.19.
    rules = landlock.Ruleset()
    for path in library:
        rules.allow(path, rules=read if path.is_dir() else FSAccess.READ_FILE)
    rules.allow(sysconfig.get_path("stdlib"), rules=FSAccess.READ_DIR)  # Imports list it.
    rules.allow(os.devnull, rules=write)
    rules.allow(".", rules=read | write | arrange)
    rules.apply()


def _enter_jail(library: list[Path]) -> None:
    """Make the scratch folder's parent the root, with links to the library at their usual paths."""
    scratch = Path.cwd()
    os.chroot("/")  # Fails early where chroot is not permitted.
    os.umask(0o022)
    for path in library:
        inside = scratch.parent / path.relative_to("/")
        inside.parent.mkdir(parents=True, exist_ok=True)
        if path.is_dir():
            no_tests = shutil.ignore_patterns("tests", "*.a", "*.opt-?.pyc")
            shutil.copytree(path, inside, ignore=no_tests, copy_function=_link, dirs_exist_ok=True)
        else:
            _link(str(path), str(inside))
    null = scratch.parent / "dev" / "null"
    null.parent.mkdir(exist_ok=True)
    with contextlib.suppress(OSError):
        os.mknod(null, stat.S_IFCHR, Path(os.devnull).stat().st_rdev)
        null.chmod(0o666)
    scratch.parent.chmod(0o755)
    os.chroot(scratch.parent)


def _link(source: str, target: str) -> None:
    try:
        os.link(os.path.realpath(source), target)
    except FileExistsError:
        pass
    except OSError:  # another file system
        shutil.copy2(source, target)
