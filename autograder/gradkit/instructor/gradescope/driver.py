"""What the zip's notebook runs in Otter's kernel. No student code ever runs there."""

import json
import os
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from gradkit.instructor.views.gradescope import confirm

RESULT_VARIABLE = "GRADKIT_RESULT"
RESULT_FILE = "result.json"  # beside the source and submission folders, for `PartialCredit`


def confirmer(source: Path) -> Callable[[str, int], None]:
    """The function that the Otter test files call, bound to this submission's result."""
    if graded := os.environ.get(RESULT_VARIABLE):
        return partial(confirm, json.loads(Path(graded).read_bytes()))
    # `otter run` skips run_otter.py, so nothing has been graded yet.
    command = [sys.executable, str(source / "run_otter.py"), str(source.parent), "--print-result"]
    run = subprocess.run(command, capture_output=True, cwd=source)
    cause = run.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    failure = json.dumps({"status": "error", "reason": f"The grader failed: {cause}"})
    result = json.loads(failure if run.returncode else run.stdout)
    (source.parent / RESULT_FILE).write_text(json.dumps(result))
    return partial(confirm, result)
