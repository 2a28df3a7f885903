"""Enter the macOS sandbox, and refuse to go on unless it is seen to hold."""

import ctypes
import json
import os
import sysconfig
from pathlib import Path

_PROFILE = """(version 1)
(deny default)
(allow sysctl-read file-read-metadata)
(allow file-read* file-map-executable (subpath "/System/Library") (subpath "/usr/lib") {library})
(allow file-read* (literal {standard}) (literal "/dev/urandom"))
(allow file-read* file-write* (subpath {scratch}) (literal "/dev/null"))
(deny file-write-create (vnode-type SYMLINK))
"""


def profile(library: list[Path], scratch: Path) -> str:
    def quoted(path: Path) -> str:
        return json.dumps(str(path.resolve()), ensure_ascii=False)

    return _PROFILE.format(
        library=" ".join(f"(subpath {quoted(path)})" for path in library),
        standard=quoted(Path(sysconfig.get_path("stdlib"))),
        scratch=quoted(scratch),
    )


def restrict(library: list[Path]) -> None:
    error = ctypes.c_char_p()
    text = profile(library, Path.cwd()).encode()
    if ctypes.CDLL(None).sandbox_init(text, ctypes.c_uint64(0), ctypes.byref(error)):
        raise OSError(f"the macOS sandbox refused its profile: {error.value!r}")
    for attempt in (Path(__file__).read_bytes, lambda: os.kill(os.getppid(), 0)):
        try:
            attempt()
        except PermissionError:
            continue
        raise OSError("the macOS sandbox did not hold")
