"""A student's own modules and packages, which the course's modules import."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable

from gradkit.core.imports import with_imports
from gradkit.instructor.intake.copies import Copy
from gradkit.instructor.intake.listing import Item, Listing
from gradkit.instructor.intake.names import NEVER_SOURCES, PythonName, natural, python_name


class Helpers:
    def __init__(
        self, listing: Listing, course_modules: Collection[str], packages: Collection[str]
    ) -> None:
        self._packages = packages
        self._listing, self._course_modules = listing, course_modules
        # By the path that an import would name, which has no mark such as "-1".
        self._files: dict[str, list[tuple[Item, PythonName]]] = defaultdict(list)
        for item in listing.items:
            if name := python_name(item.file.name):
                self._files[_fold(item.folder + name.stem)].append((item, name))

    def gather(self, copies: Iterable[Copy]) -> tuple[dict[str, bytes], set[str]]:
        """The sources of `copies` and of their helpers, and the paths that they come from."""
        chosen = {copy.module: copy for copy in copies}
        places = {(copy.item.folder, copy.mark) for copy in chosen.values()}
        folders = sorted({folder for folder, _ in places})
        used = {copy.item.path for copy in chosen.values()}

        def rank(file: tuple[Item, PythonName]) -> tuple[bool, list[str]]:
            item, name = file
            return (item.folder, name.copy) in places, natural(name.copy)

        def read(module: str) -> bytes | None:
            if module in self._course_modules:
                return chosen[module].source if module in chosen else None
            files = [file for folder in folders for file in self._named(folder + module)]
            if module.lower() in NEVER_SOURCES or not files:
                return None
            item, _ = max(files, key=rank)
            used.add(item.path)
            return self._listing.read(item)

        return with_imports(self._course_modules, read, self._packages), used

    def remove_from(self, copies: list[Copy]) -> list[Copy]:
        """Leave out the files that look like a copy of a module, but are imported as helpers."""
        if len({copy.module for copy in copies}) == len(copies):
            return copies
        imported: set[str] = set()
        for copy in copies:
            if not copy.guessed:
                for module in self.gather([copy])[0].keys() - {copy.module}:
                    imported |= {item.path for item, _ in self._named(copy.item.folder + module)}
        covered = {copy.module for copy in copies if copy.item.path not in imported}
        return [c for c in copies if c.item.path not in imported or c.module not in covered]

    def _named(self, path: str) -> list[tuple[Item, PythonName]]:
        return self._files.get(_fold(path), [])


def _fold(path: str) -> str:
    """File systems differ in case, and in how they spell accents."""
    return unicodedata.normalize("NFKC", path).lower()
