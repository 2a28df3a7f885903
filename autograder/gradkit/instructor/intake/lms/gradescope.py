"""Gradescope: a folder `submission_<id>` for each entry of `submission_metadata.yml`."""

import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from typing import Any

import yaml
from dateutil import parser

from gradkit.core.errors import UserError
from gradkit.instructor.intake.lms import Attempt, Person
from gradkit.instructor.intake.tree import Entry, File

METADATA = "submission_metadata.yml"

_SUBMISSION = re.compile(r"submission_\d+")
_KEY = re.compile(r"""['"]?(submission_\d+)|  ['"]?:(\w+)['"]?:""")
_CREATED = re.compile(
    r""":created_at['"]?: *(?:&\w+ )?['"]?(\d{4}-\d\d-\d\d[ T]\d[\d:. Z+-]*[\dZ])"""
)
# Every scalar stays text, so that ids keep their leading zeros.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read(entries: list[Entry]) -> list[Attempt]:
    metadata = next((e for e in entries if e.name == METADATA and isinstance(e, File)), None)
    if metadata is None:
        return []
    attempts = {label: _attempt(label, fields) for label, fields in _load(metadata).items()}
    for entry in entries:
        if match := _SUBMISSION.match(entry.name):
            if match[0] not in attempts:
                attempts[match[0]] = _attempt(match[0], {})
            attempts[match[0]].parts.append((entry, ""))
    for attempt in attempts.values():
        attempt.records.append(metadata)
        if not attempt.parts:
            attempt.fault = f"{METADATA} lists {attempt.label}, but the download lacks its files."
    return list(attempts.values())


def _load(metadata: File) -> dict[str, Any]:
    try:
        with io.TextIOWrapper(metadata.open(), "utf-8-sig", "replace") as lines:
            loaded = yaml.load("".join(_wanted(lines)), _LOADER)
        return {key.partition(".")[0]: fields for key, fields in (loaded or {}).items()}
    except (yaml.YAMLError, AttributeError) as error:
        problem = " ".join(str(error).split())
        raise UserError(f"{METADATA} is damaged: download the export again. ({problem})") from None


def _wanted(lines: Iterable[str]) -> Iterator[str]:
    """Blank out stray document markers, and old results, which are most of a large export.

    Of the history, a list of its times is left.
    """
    section = ""
    for line in lines:
        if key := _KEY.match(line):
            section = key[2]
        if section == "history":
            times = "".join(f"  - {time}\n" for time in _CREATED.findall(line))
            yield ("  :history:\n" if key else "\n") + times
        else:
            yield "\n" if section == "results" or line.rstrip() in ("...", "---") else line


def _attempt(label: str, fields: object) -> Attempt:
    fields = fields if isinstance(fields, dict) else {}
    listed = fields.get(":submitters") or []
    people = [person for item in listed if isinstance(item, dict) and (person := _person(item))]
    attempt = Attempt(people or [Person(label)], label, _time(fields.get(":created_at")))
    if attempt.submitted is None:
        attempt.unreadable_time = str(fields.get(":created_at") or "missing")
    attempt.other_times = [time for text in fields.get(":history") or [] if (time := _time(text))]
    if not people:
        attempt.review.append(f"{METADATA} does not say whose this is.")
    return attempt


def _person(item: dict[str, object]) -> Person | None:
    values = [str(item.get(key, "")).strip() for key in (":sid", ":name", ":email")]
    sid, name, email = ["" if value in ("null", "~") else value for value in values]
    return Person(sid or email or name, name, email) if sid or email or name else None


def _time(text: object) -> datetime | None:
    with suppress(ValueError, OverflowError):
        time = parser.parse(str(text))
        return time if time.tzinfo else parser.parse(f"{text} Z")  # YAML's times are UTC
    return None
