"""Lock a worker in, with the operating system's own means. `docs/safety.md` says what holds where.

The current folder is the worker's scratch folder.
"""

import contextlib
import ctypes
import sys
from collections.abc import Callable
from pathlib import Path

# The standard library's extension modules that may link to more than the C library.
_LINKED = """_bz2 _crypt _ctypes _curses _curses_panel _dbm _decimal _elementtree _gdbm _hashlib
    _blake2 _lzma _sqlite3 _ssl _uuid _zstd binascii nis pyexpat readline zlib""".split()  # noqa: SIM905


def prepare(confinement: str, library: list[Path]) -> Callable[[], None]:
    """Do what all workers share, and return what each must call before it runs student code.

    `confinement` is "full", or "container" where file permissions may be the last resort.
    """
    if sys.platform not in ("linux", "darwin"):
        raise OSError("this system offers gradkit no sandbox")
    _load_shared_libraries(library)
    if sys.platform == "linux":
        from gradkit.execution.sandbox import files, syscalls

        fenced = files.restrict(library, container=confinement == "container")
        lock: Callable[[], None] = syscalls.build_filter(may_write=fenced).load
    else:
        from gradkit.execution.sandbox import macos

        macos.restrict(library)
        lock = lambda: None  # noqa: E731
    return lock


def _load_shared_libraries(library: list[Path]) -> None:
    """Modules such as sqlite3 and ssl need system libraries, which cannot be opened later."""
    for folder in library:
        if folder.name == "lib-dynload":
            for extension in folder.glob("*.so"):
                if extension.name.partition(".")[0] in _LINKED:
                    with contextlib.suppress(OSError):
                        ctypes.CDLL(str(extension))
