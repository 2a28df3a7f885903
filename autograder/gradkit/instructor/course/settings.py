"""`course.toml`: its fields, and errors that point at the line."""

import re
from datetime import datetime
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

import msgspec
from msgspec import Meta, Struct

from gradkit.core.errors import UserError, suggestion
from gradkit.core.packages import PACKAGES

NAME = r"[A-Za-z][\w-]{0,39}"
NAME_RULE = "cannot name an assignment: use a letter, then letters, digits, _ or -."
_DUE_RULE = (
    "A deadline needs its time and zone. Write it as in 2027-02-05T23:59:00, and have the zone "
    'at the top of the file, as in timezone = "Europe/Berlin".'
)

Positive = Annotated[float, Meta(gt=0, le=1e6)]
Amount = Annotated[float, Meta(ge=0, le=1e6)]
Share = Annotated[float, Meta(ge=0, le=1)]


class Table(Struct, forbid_unknown_fields=True, frozen=True):
    """A table in which a misspelt key is an error."""


class Limits(Table, frozen=True):
    cpu_seconds: Positive = 2
    training_seconds: Positive = 30
    memory_mb: Annotated[float, Meta(ge=100, le=1e6)] = 400
    printed_kb: Annotated[float, Meta(ge=0, le=32)] = 4
    threads: Annotated[int, Meta(ge=1, le=1000)] = 16
    files_mb: Amount = 8
    returned_mb: Positive = 16


class Late(Table, frozen=True):
    grace_minutes: Amount = 0
    penalty_per_day: Share = 0
    applied_by_lms: bool = False


class Gradescope(Table, frozen=True):
    show_hidden: bool = True
    leaderboard: bool = False
    points_possible: Positive | None = None
    score_threshold: Share | None = None


class AssignmentSettings(Table, frozen=True):
    title: str
    points: dict[str, Amount]
    due: datetime | None = None
    packages: list[str] = []


class Settings(Table, frozen=True):
    title: str
    offer: list[str]
    seed: str
    assignments: dict[str, AssignmentSettings]
    given: list[str] = []
    id: str = ""
    timezone: str | None = None
    slip_credit: Share = 0.5
    limits: Limits = Limits()
    late: Late = Late()
    gradescope: Gradescope = Gradescope()

    @property
    def packages(self) -> list[str]:
        """Those of all assignments. A student's own file never goes by one of these names."""
        return sorted({name for each in self.assignments.values() for name in each.packages})

    @property
    def zone(self) -> ZoneInfo | None:
        return ZoneInfo(self.timezone) if self.timezone else None


def read_settings(path: Path) -> Settings:
    try:
        lines = path.read_text("utf-8-sig").split("\n")
        settings = _parse(lines)
    except UnicodeError:
        raise UserError(f"{path} is not UTF-8 text. Save it with the encoding UTF-8.") from None
    except msgspec.ValidationError as error:
        raise _located(path, lines, str(error)) from None
    except msgspec.DecodeError as error:
        raise UserError(f"{path}: {error}") from None
    _require_zone(path, settings)
    for name, assignment in settings.assignments.items():
        if not re.fullmatch(NAME, name):
            raise error_at(path, name, f"{name!r} {NAME_RULE}")
        if not sum(assignment.points.values()):
            raise error_at(path, name, f"{name} has no question that is worth points.")
    for package in settings.packages:
        if package not in PACKAGES:
            problem = f"`packages` can name {', '.join(PACKAGES)}, but not {package}."
            raise error_at(path, package, problem + suggestion(package.lower(), PACKAGES))
    for name in settings.offer:
        if name not in settings.assignments:
            hint = suggestion(name, settings.assignments)
            raise error_at(path, name, f"`offer` names {name}, which is no assignment.{hint}")
    return settings


def _require_zone(path: Path, settings: Settings) -> None:
    try:
        zone = settings.zone
    except (LookupError, ValueError, OSError):
        zones = {name.lower(): name for name in available_timezones()}
        close = get_close_matches(str(settings.timezone).lower(), zones, n=1)
        hint = f"Did you mean {zones[close[0]]}?" if close else "Write it as in Europe/Berlin."
        raise error_at(path, "timezone", f"{settings.timezone} is no time zone. {hint}") from None
    for name, assignment in settings.assignments.items():
        if assignment.due and not (zone or assignment.due.tzinfo):
            raise UserError(f"{path}: the deadline of {name} has no zone. {_DUE_RULE}")


def error_at(path: Path, word: str, message: str) -> UserError:
    """An error at the first line of the file that holds `word` outside a comment."""
    lines = path.read_text("utf-8-sig", errors="replace").split("\n")
    holds = re.compile(rf"[^#]*(?<![\w-]){re.escape(word)}(?![\w-])")
    candidates = [n for n, line in enumerate(lines, 1) if holds.match(line) and "title" not in line]
    return UserError(f"{path}, line {min(candidates, default=1)}: {message}")


def _parse(lines: list[str]) -> Settings:
    table = msgspec.toml.decode("\n".join(lines) + "\n")
    assignments = table.get("assignments")
    for assignment in assignments.values() if isinstance(assignments, dict) else ():
        if isinstance(assignment, dict) and isinstance(assignment.get("points"), dict):
            assignment["points"] = _flattened(assignment["points"])
    return msgspec.convert(table, Settings)


def _flattened(table: dict[str, object], prefix: str = "") -> dict[str, object]:
    """TOML reads the key `Class.method`, without quotes, as a table within a table."""
    flat: dict[str, object] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            flat |= _flattened(value, f"{prefix}{key}.")
        else:
            flat[prefix + key] = value
    return flat


def _located(path: Path, lines: list[str], message: str) -> UserError:
    """Find the line to blame: cut lines off the end until the error goes away."""
    number = len(lines)
    for count in reversed(range(len(lines))):
        try:
            _parse(lines[:count])
            break
        except msgspec.ValidationError as error:
            if str(error) != message:
                break
            number = count
        except msgspec.DecodeError:  # cut in the middle of a value
            continue
    cause = message.partition(" - at ")[0].replace("Object contains unknown field", "Unknown key")
    if unknown := re.match(r"Unknown key `(.*)`", cause):
        keys = [key for table in Table.__subclasses__() for key in table.__struct_fields__]
        if unknown[1] in Settings.__struct_fields__:
            cause += " in this table. It belongs at the top of the file."
        else:
            cause += "." + suggestion(unknown[1], keys)
    elif missing := re.match(r"Object missing required field `(.*)`", cause):
        cause = f"This table has no `{missing[1]}`. Is a table's name misspelt, here or below?"
    elif message.endswith(".due`"):
        cause = _DUE_RULE
    line = max(number, 1)
    return UserError(f"{path}, line {line}: {cause}\n    {lines[line - 1].strip()}")
