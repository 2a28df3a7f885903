"""An Otter plugin for `otter run`, which starts its kernel in the folder of the upload.

There, Python would import an uploaded ipykernel_launcher.py, and Otter would unpickle an uploaded
.OTTER_LOG. Zips name this class and use the installed copy, so its name and its effect must stay.
"""

from pathlib import Path
from typing import Any

from otter.plugins import AbstractOtterPlugin


class MoveUpload(AbstractOtterPlugin):  # type: ignore[misc]
    def before_grading(self, config: Any) -> None:
        """Move the upload to ../upload. Only the driver notebook and the test files stay."""
        driver = Path(self.submission_path)
        upload = driver.parent.with_name("upload")
        upload.mkdir()
        for entry in list(driver.parent.iterdir()):
            if entry.name not in (driver.name, "tests"):
                entry.rename(upload / entry.name)
