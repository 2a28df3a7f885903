"""Read a table as Excel and the LMSs save it: CSV in several encodings, or a workbook."""

import codecs
import csv
import io
import math
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bs4.dammit import UnicodeDammit
from python_calamine import CalamineError, CalamineWorkbook

from gradkit.core.errors import UserError

MAX_MB = 50
_TITLE_ROWS = 50  # how far down the header may be
# Excel's "CSV UTF-8" and plain "CSV". Its "Unicode Text" is known by the byte order mark.
_ENCODINGS = ["utf-8", "windows-1252"]

# Sees a row and the next one that holds anything, both as `plain` gives them.
HeaderTest = Callable[[list[str], list[str]], bool]


@dataclass
class Sheet:
    path: Path
    rows: list[list[str]]  # all of them, with any title above the header
    tab: str = ""  # its name, in a workbook
    separator: str = ","
    newline: str = "\r\n"
    has_bom: bool = True
    header: int = 0

    @cached_property
    def headings(self) -> list[str]:
        return [cell.strip() for cell in self.rows[self.header]]

    @cached_property
    def columns(self) -> list[str]:
        return [plain(heading) for heading in self.headings]

    def body(self) -> list[int]:
        """The indices of the rows under the header that hold anything."""
        below = range(self.header + 1, len(self.rows))
        return [row for row in below if any(cell.strip() for cell in self.rows[row])]

    def cell(self, row: int, column: int | None) -> str:
        cells = self.rows[row]
        return cells[column].strip() if column is not None and column < len(cells) else ""

    def column(self, *names: str) -> int | None:
        """The first of `names` that is in the header."""
        return next((self.columns.index(name) for name in names if name in self.columns), None)

    def error(self, row: int, problem: str) -> UserError:
        return UserError(f"{self.path}, row {row + 1}: {problem}")


def read_sheet(path: Path, is_header: HeaderTest, wanted: str) -> Sheet:
    """The one table in the file that has a header. `wanted` describes that header."""
    if path.stat().st_size > MAX_MB * 10**6:
        raise UserError(f"{path} is over the limit of {MAX_MB} MB for a sheet.")
    content = path.read_bytes()
    try:
        found = [tab for tab in _tabs(path, content) if _find_header(tab, is_header)]
    except CalamineError:
        found = [text for text in _splits(path, content) if _find_header(text, is_header)][:1]
    if len(found) > 1:
        tabs = " and ".join(sheet.tab for sheet in found)
        raise UserError(f"{path}: the tabs {tabs} could each be meant. Save one of them alone.")
    if not found:
        raise UserError(f"{path}: found no header row with {wanted}.")
    return found[0]


def _tabs(path: Path, content: bytes) -> Iterator[Sheet]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    for name in workbook.sheet_names:
        tab = workbook.get_sheet_by_name(name)
        rows = tab.to_python(skip_empty_area=False)
        yield Sheet(path, [[_as_text(cell) for cell in row] for row in rows], name)


def _as_text(cell: object) -> str:
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _splits(path: Path, content: bytes) -> Iterator[Sheet]:
    """The text, split by each separator in turn."""
    text = UnicodeDammit(content, user_encodings=_ENCODINGS).unicode_markup or ""
    has_bom = content.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE))
    newline = "\r\n" if "\r\n" in text else "\n"
    for separator in ",;\t|":
        lines = io.StringIO(text, newline="")
        try:
            rows = list(csv.reader(lines, delimiter=separator, skipinitialspace=True))
        except csv.Error as error:
            raise UserError(f"{path} cannot be read ({error}). Save it as .xlsx.") from None
        yield Sheet(path, rows, "", separator, newline, has_bom)


def _find_header(sheet: Sheet, is_header: HeaderTest) -> bool:
    """Set `sheet.header`, and drop empty columns to the left of the table."""
    top = [[plain(cell) for cell in row] for row in sheet.rows[:_TITLE_ROWS]]
    for index, row in enumerate(top):
        if not any(row):
            continue
        margin = next(column for column, cell in enumerate(row) if cell)
        below = next((later for later in top[index + 1 :] if any(later)), [])
        if is_header(row[margin:], below[margin:]):
            sheet.header = index
            sheet.rows = [cells[margin:] for cells in sheet.rows]
            return True
    return False


def plain(text: str) -> str:
    """`text` without regard to case, spacing, underscores or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().replace("_", " ").split())


def number(text: str) -> float | None:
    """A number with a decimal point or comma. None for anything else, such as 1,000."""
    text = plain(text).replace("\u2212", "-").lstrip("'")
    if not re.fullmatch(r"[+-]?\d*[.,]?\d+(e[+-]?\d+)?", text) or re.search(r"[1-9],\d{3}$", text):
        return None
    value = float(text.replace(",", "."))
    return value if math.isfinite(value) else None
