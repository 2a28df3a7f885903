"""What `check.py` and `submit.py` have in common: starting up, and failing in plain words."""

import io
import os
import sys
from contextlib import closing
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

from gradkit.core.errors import UserError
from gradkit.student import ROOT

_OLDEST_NUMPY = (1, 22)


def run(command: str) -> int:
    """Run the `main` of gradkit.student.<command>, and give its exit status."""
    # Otherwise a student's own random.py or numpy.py would be imported in place of the real one.
    sys.path[:] = [folder for folder in sys.path if Path(folder).resolve() != ROOT]
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace", line_buffering=True)
    try:
        _require_numpy(find_spec("numpy") is not None, "is not installed")
        from gradkit.execution.launcher import Launcher

        # The worker warms up while this process imports NumPy.
        with closing(Launcher("none")) as launcher:
            version = import_module("numpy").__version__
            recent = tuple(map(int, version.split(".")[:2])) >= _OLDEST_NUMPY
            _require_numpy(recent, f"{version} is too old")
            from gradkit.student.workspace import Workspace

            return int(import_module(f"gradkit.student.{command}").main(Workspace(launcher)))
    except (UserError, OSError, ImportError) as error:
        print(error, file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130


def _require_numpy(condition: bool, problem: str) -> None:
    if not condition:
        python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
        raise UserError(f"NumPy {problem}. Run: {python} -m pip install --upgrade numpy")
