"""A folder that gradkit writes in, without ever losing a file that the user made or edited."""

import hashlib
from pathlib import Path

from gradkit.core.files import replace, unused

EARLIER = "earlier"
_JOURNAL = ".written"  # the digest of everything that gradkit has written here


class Output:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.rescued: list[str] = []  # the user's files that were in the way, by their new paths
        self._written = set((self.read(_JOURNAL) or b"").split())

    def read(self, name: str) -> bytes | None:
        try:
            return (self.folder / name).read_bytes()
        except FileNotFoundError:
            return None

    def is_ours(self, content: bytes) -> bool:
        return _digest(content) in self._written

    def write(self, name: str, content: bytes) -> None:
        """The file appears whole or not at all."""
        path, before = self.folder / name, self.read(name)
        self.folder.mkdir(parents=True, exist_ok=True)
        if not self.is_ours(content):
            with (self.folder / _JOURNAL).open("ab") as journal:
                journal.write(b"\n" + _digest(content))
            self._written.add(_digest(content))
        if before == content:
            return
        if before is not None and not self.is_ours(before):
            self.rescued.append(self.set_aside(name))
        replace(path, content)

    def remove(self, name: str) -> None:
        content = self.read(name)
        if content is None or self.is_ours(content):
            (self.folder / name).unlink(missing_ok=True)
        else:
            self.rescued.append(self.set_aside(name))

    def set_aside(self, name: str) -> str:
        """Move a file to earlier/, and give its new path."""
        target = unused(self.folder / EARLIER / name)
        target.parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).replace(target)
        return target.relative_to(self.folder).as_posix()


def _digest(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest()[:24].encode()
