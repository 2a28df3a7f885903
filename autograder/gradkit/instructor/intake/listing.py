"""List the files of one submission, through its folders and archives."""

from dataclasses import dataclass, field
from typing import NamedTuple

from gradkit.core import limits
from gradkit.instructor.intake.archives import ARCHIVE, FOREIGN_ARCHIVE, Unpacker
from gradkit.instructor.intake.names import is_clutter, tool_folders
from gradkit.instructor.intake.tree import Barred, Entry, File, Folder, Unreadable


class Item(NamedTuple):
    folder: str  # from the top of the submission: "" or "hw1.zip/src/"
    file: File

    @property
    def path(self) -> str:
        return self.folder + self.file.name


@dataclass
class Listing:
    items: list[Item] = field(default_factory=list)
    clutter: list[str] = field(default_factory=list)  # a folder stands for all that is in it
    problems: dict[str, str] = field(default_factory=dict)  # path -> why it was not read

    def read(self, item: Item) -> bytes | None:
        """The content of a small file, or None with the problem recorded."""
        try:
            if item.file.size > limits.MODULE_KB * 1024:
                raise Unreadable(f"is over the limit of {limits.MODULE_KB} kB")
            return item.file.read()
        except Unreadable as error:
            self.problems[item.path] = str(error)
            return None


def list_files(entries: list[Entry]) -> Listing:
    """Raises OverLimit as soon as a limit is passed."""
    listing, unpacker = Listing(), Unpacker()
    count = size = 0
    pending = [("", "", entries, 0)]
    while pending:
        folder, folder_name, entries, depth = pending.pop()
        tools = tool_folders(folder_name, {entry.name for entry in entries})
        count += len(entries)
        limits.enforce(count, limits.FILES, "files and folders")
        for entry in sorted(entries, key=lambda entry: entry.name):
            path = folder + entry.name
            if isinstance(entry, Barred) and entry.name.lower() not in tools:
                listing.problems[path] = entry.why
            elif isinstance(entry, Folder):
                if is_clutter(entry.name) or entry.name.lower() in tools or _is_engine(entry):
                    listing.clutter.append(path + "/")
                else:
                    pending.append((path + "/", entry.name, entry.entries(), depth))
            elif isinstance(entry, Barred) or is_clutter(entry.name):
                listing.clutter.append(path)
            elif FOREIGN_ARCHIVE.search(entry.name):
                listing.problems[path] = "is a kind of archive that cannot be read: use a zip"
            elif ARCHIVE.search(entry.name):
                limits.enforce(depth + 1, limits.NESTING, "levels of archives")
                size += entry.size if depth else 0
                limits.enforce(size / 1e6, limits.UNPACKED_MB, "MB unpacked")
                try:
                    pending.append((path + "/", "", unpacker.open(entry), depth + 1))
                except Unreadable as error:
                    listing.problems[path] = str(error)
            else:
                size += entry.size
                limits.enforce(size / 1e6, limits.UNPACKED_MB, "MB unpacked")
                listing.items.append(Item(folder, entry))
    return listing


def _is_engine(folder: Folder) -> bool:
    """The workspace's copy of gradkit, as against a student's folder of that name."""
    return folder.name == "gradkit" and any(e.name == "__init__.py" for e in folder.entries())
