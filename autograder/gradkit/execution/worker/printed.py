"""What student code prints to."""

import io
from typing import Any


class Printed(io.TextIOBase):
    """Keeps the start of what is printed, and drops the rest."""

    encoding = "utf-8"

    def __init__(self, limit: int) -> None:
        self.text, self.limit, self.buffer = "", limit, self

    def write(self, text: Any) -> int:
        if len(self.text) < self.limit:
            self.text += str(text[: self.limit - len(self.text)])
        return len(text)

    def reconfigure(self, **options: Any) -> None:
        pass
