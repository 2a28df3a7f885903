"""Read single keys from the terminal, without waiting for one."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def keyboard() -> Iterator[Callable[[], str]]:
    """A function that gives the key that was pressed, or "" if there is none."""
    if not (sys.stdin and sys.stdin.isatty()):
        yield lambda: ""
    elif sys.platform == "win32":
        import msvcrt

        yield lambda: msvcrt.getwch() if msvcrt.kbhit() else ""
    else:
        import select
        import termios
        import tty

        def pressed() -> str:
            is_waiting = select.select([sys.stdin], [], [], 0)[0]
            return os.read(sys.stdin.fileno(), 1).decode(errors="replace") if is_waiting else ""

        if os.tcgetpgrp(sys.stdin.fileno()) != os.getpgrp():  # Reading would stop a background job.
            yield lambda: ""
            return
        before = termios.tcgetattr(sys.stdin)
        tty.setcbreak(sys.stdin)
        try:
            yield pressed
        finally:
            termios.tcsetattr(sys.stdin, termios.TCSADRAIN, before)
