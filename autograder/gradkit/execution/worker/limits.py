"""One worker's limits on memory, time and files. They are the same in check.py and in grading."""

import ctypes
import io
import math
import os
import sys
import time
from pathlib import Path
from typing import BinaryIO

_MAX_OPEN_FILES = 32


def open_sizes() -> BinaryIO:
    """The kernel's account of this process's memory. It is empty outside Linux."""
    try:
        return Path("/proc/self/statm").open("rb")
    except OSError:
        return io.BytesIO()


def address_space(sizes: BinaryIO) -> int:
    """The bytes that this process has mapped, or 0 where the kernel cannot limit those."""
    fields = sizes.read().split()
    return int(fields[0]) * os.sysconf("SC_PAGE_SIZE") if fields else 0


def apply_limits(limits: dict[str, float], memory_in_use: int) -> None:
    """Hand the limits to the kernel, as far as it takes them."""
    if sys.platform == "win32":
        return
    import resource

    # A spawned worker has spent time on its imports already.
    seconds = time.process_time() + limits["cpu_seconds"] + limits["hard_seconds"]
    caps = {
        resource.RLIMIT_CPU: math.ceil(round(seconds, 1)) + 1,
        resource.RLIMIT_FSIZE: int(limits["files_mb"] * 1e6),
        resource.RLIMIT_NOFILE: _MAX_OPEN_FILES,
        resource.RLIMIT_CORE: 0,
    }
    if memory_in_use:
        caps[resource.RLIMIT_AS] = memory_in_use + int(limits["memory_mb"] * 1e6)
    for name, cap in caps.items():
        ceiling = resource.getrlimit(name)[1]
        allowed = cap if ceiling == resource.RLIM_INFINITY else min(cap, ceiling)
        resource.setrlimit(name, (allowed, allowed))


class MemoryGauge:
    """The memory limit where the kernel does not enforce it: a look at the peak, afterwards."""

    def __init__(self, megabytes: float) -> None:
        self._highest = _peak() + megabytes * 1e6

    def check(self) -> None:
        """Raise MemoryError if the peak has risen since the last look, and is over the limit."""
        peak = _peak()
        if peak > self._highest:
            self._highest = peak
            raise MemoryError


def _peak() -> int:
    if sys.platform == "win32":
        # PROCESS_MEMORY_COUNTERS: two 32-bit numbers, then eight sizes. The last is the peak.
        counters = ctypes.create_string_buffer(8 + 8 * ctypes.sizeof(ctypes.c_size_t))
        this_process = ctypes.c_void_p(-1)
        ctypes.windll.kernel32.K32GetProcessMemoryInfo(this_process, counters, len(counters))
        return int.from_bytes(counters.raw[-ctypes.sizeof(ctypes.c_size_t) :], "little")
    import resource

    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
