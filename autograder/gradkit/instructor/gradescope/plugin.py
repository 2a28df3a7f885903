"""Otter plugins. Zips name these classes and use the installed copy, so their names must stay."""

import json
from pathlib import Path
from typing import Any

from otter.plugins import AbstractOtterPlugin

from gradkit.instructor.gradescope.driver import RESULT_FILE


class MoveUpload(AbstractOtterPlugin):  # type: ignore[misc]
    """`otter run` starts its kernel in the folder of the upload.

    There, Python would import an uploaded ipykernel_launcher.py, and Otter would unpickle an
    uploaded .OTTER_LOG.
    """

    def before_grading(self, config: Any) -> None:
        """Move the upload to ../upload. Only the driver notebook and the test files stay."""
        driver = Path(self.submission_path)
        upload = driver.parent.with_name("upload")
        upload.mkdir()
        for entry in list(driver.parent.iterdir()):
            if entry.name not in (driver.name, "tests"):
                entry.rename(upload / entry.name)


class PartialCredit(AbstractOtterPlugin):  # type: ignore[misc]
    """Otter's cases only pass or fail, so credit for work that is nearly right is added here."""

    def after_grading(self, results: Any) -> None:
        file = Path(self.submission_path).resolve().parent.with_name(RESULT_FILE)
        result = json.loads(file.read_bytes()) if file.exists() else {}
        for question in result.get("questions", []):
            last = question["checks"][-1]
            if last.get("note") and last["points"]:
                name = question["name"]
                results.update_score(name, results.get_score(name) + last["points"])
