"""Blackboard: `<assignment>_<username>_attempt_<time>_<file>`, and a receipt for each attempt."""

import os
import re
from contextlib import suppress
from datetime import datetime

from gradkit.instructor.intake.lms import Attempt, Person, accumulate
from gradkit.instructor.intake.tree import Entry, File, Unreadable

_NAME = re.compile(r"(.+?)_attempt_(\d{4}(?:-\d\d){5})(?:\.txt|_(.+))", re.DOTALL)
# Receipts come in the user's language, so these go by shape and not by the labels.
_PERSON = re.compile(r"[^:\n]*: *(.*?) *\(([^()\n]+)\)\s*$", re.MULTILINE)
_FILE = re.compile(r"^[ \t]+[^:\n]+: *(.+?)\s*\n[ \t]+[^:\n]+: *(.+?)\s*$", re.MULTILINE)
_RECEIPT_BYTES = 1_000_000


def read(entries: list[Entry]) -> list[Attempt]:
    named = [(entry, match) for entry in entries if (match := _NAME.fullmatch(entry.name))]
    receipts = {(m[1], m[2]): _text(entry) for entry, m in named if not m[3]}
    people = _people({match[1] for _, match in named}, receipts)
    attempts: dict[tuple[str, str], Attempt] = {}
    for entry, match in named:
        head, stamp, original = match.groups()
        if (head, stamp) not in attempts:
            attempts[head, stamp] = Attempt([people[head]], f"attempt {stamp}", _time(stamp), stamp)
        if not original:
            attempts[head, stamp].records.append(entry)

    unclaimed = {entry.name: entry for entry in entries}
    assignment_of = {entry.name: match[1] for entry, match in named}
    for (head, stamp), text in receipts.items():
        # The list comes last: what precedes it is the student's own text.
        for original, stored in _FILE.findall(re.split(r"\n(?=\S)", text.strip())[-1]):
            if stored in unclaimed and assignment_of.get(stored, head) == head:
                attempts[head, stamp].parts.append((unclaimed.pop(stored), original))
            else:
                attempts[
                    head, stamp
                ].fault = (
                    f"The receipt lists {original}, but the download lacks it. Download it again."
                )
    for entry, match in named:
        if match[3] and entry.name in unclaimed:
            attempts[match[1], match[2]].parts.append((entry, match[3]))
    return accumulate(list(attempts.values()))


def _people(heads: set[str], receipts: dict[tuple[str, str], str]) -> dict[str, Person]:
    """Who each `<assignment>_<username>` is. Both halves may hold underscores."""
    people = {}
    title = os.path.commonprefix(list(heads)).rpartition("_")[0] + "_"  # noqa: RUF071
    for (head, _), text in receipts.items():
        if match := _PERSON.match(text):
            people[head] = Person(match[2], match[1])
            if head.endswith("_" + match[2]):
                title = head.removesuffix(match[2])
    return {head: people.get(head, Person(head.removeprefix(title))) for head in heads}


def _text(receipt: Entry) -> str:
    if isinstance(receipt, File) and receipt.size < _RECEIPT_BYTES:
        with suppress(Unreadable):
            return receipt.read().decode("utf-8-sig", "replace")
    return ""


def _time(stamp: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(stamp, "%Y-%m-%d-%H-%M-%S")
    return None
