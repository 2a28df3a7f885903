"""Canvas: flat files named `<name>[_LATE]_<user id>_<attachment id>_<file>`.

While an assignment is anonymous, they are `[LATE_]anon_<anonymous id>_<attachment id>_<file>`.
"""

import re
from collections import defaultdict
from statistics import median
from typing import NamedTuple

from gradkit.instructor.intake.lms import Attempt, Person
from gradkit.instructor.intake.tree import Entry, Folder
from gradkit.instructor.record import Hold

# Text and link submissions have no attachment: they end in "text.html" or "link.html".
_IDS = re.compile(r"_(?=([1-9]\d{0,19})_(?:(\d{1,20})_(.+)|(?:text|link)\.html)$)", re.DOTALL)
_ANONYMOUS = re.compile(
    r"(LATE_)?anon_([A-Za-z0-9]+)_(?:(\d{1,20})_(.+)|(?:text|link)\.html)", re.DOTALL
)
_REPEATED = re.compile(r"-(\d|[0-9a-f-]{36})(?=\.\w+$)")
_LATE = re.compile(r"^LATE_|_LATE$")


class _Upload(NamedTuple):
    attachment: str
    user: str
    name: str
    late: bool
    file: str
    entry: Entry


def read(entries: list[Entry]) -> list[Attempt]:
    uploads = _uploads(entries)
    # Zips such as `<student>_2027_02_hw1.zip` only look like Canvas's.
    if len({each.name for each in uploads}) > 1.5 * len({each.user for each in uploads}):
        return []
    return _attempts(uploads)


def read_anonymous(entries: list[Entry]) -> list[Attempt]:
    uploads = []
    for entry in entries:
        if not isinstance(entry, Folder) and (match := _ANONYMOUS.fullmatch(entry.name)):
            late, user, attachment, file = match.groups("")
            uploads.append(_Upload(attachment, user, "", bool(late), file, entry))
    return _attempts(uploads)


def _attempts(uploads: list[_Upload]) -> list[Attempt]:
    by_user: dict[str, list[_Upload]] = defaultdict(list)
    for upload in sorted(uploads, key=lambda upload: int(upload.attachment or 0)):
        by_user[upload.user].append(upload)
    attempts = []
    for own in by_user.values():
        names = sorted({upload.name for upload in own})
        for run in _runs(own):
            attempts.append(_attempt(run))
            if len(names) > 1:
                cause = f"This id has files under the names {' and '.join(names)}."
                attempts[-1].holds.append(Hold(cause))
    return attempts


def _uploads(entries: list[Entry]) -> list[_Upload]:
    """Names and files may hold numbers too. The ids are those as long as everyone else's."""
    readings = [found for entry in entries if (found := _readings(entry))]
    sure = [found[0] for found in readings if len(found) == 1 and found[0].attachment]
    user = median([len(upload.user) for upload in sure] or [5])
    attachment = median([len(upload.attachment) for upload in sure] or [6])

    def oddness(upload: _Upload) -> tuple[bool, float]:
        lengths = abs(len(upload.user) - user) + abs(len(upload.attachment) - attachment)
        return not upload.late, lengths

    return [min(found, key=oddness) for found in readings]


def _readings(entry: Entry) -> list[_Upload]:
    found = []
    for match in [] if isinstance(entry, Folder) else _IDS.finditer(entry.name):
        (user, attachment, file), head = match.groups(""), entry.name[: match.start()]
        name = _LATE.sub("", head)
        found.append(_Upload(attachment, user, name, name != head, file, entry))
    return found


def _runs(uploads: list[_Upload]) -> list[list[_Upload]]:
    """Split one user's uploads where the same set of files was plainly handed in again."""
    runs: list[dict[str, _Upload]] = [{}]
    for upload in uploads:
        base = _REPEATED.sub("", upload.file)
        if base in runs[-1]:
            runs.append({})
        runs[-1][base] = upload
    if all(run.keys() == runs[0].keys() for run in runs):
        return [list(run.values()) for run in runs]
    return [part for late in (False, True) if (part := [u for u in uploads if u.late == late])]


def _attempt(uploads: list[_Upload]) -> Attempt:
    last = uploads[-1]
    return Attempt(
        [Person(last.user, last.name)],
        label=f"upload {last.attachment}",
        marked_late=any(upload.late for upload in uploads),
        parts=[(upload.entry, upload.file) for upload in uploads],
    )
