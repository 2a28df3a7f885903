"""Random classes in each layout: every uploaded cell is what a plain calculation gives, or held."""

import itertools
import random
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
import yaml

from classroom import SHEETS, WORK, Member, saved
from layouts import under, zipped

# Zones, each with a deadline a little before its clocks change.
DEADLINES = {
    "America/New_York": [datetime(2027, 11, 5, 23, 59), datetime(2027, 3, 12, 23, 59)],
    "Europe/Berlin": [datetime(2027, 3, 26, 17, 0), datetime(2027, 10, 29, 12, 0)],
    "Australia/Sydney": [datetime(2027, 4, 2, 9, 0)],
    "Asia/Kolkata": [datetime(2027, 2, 5, 23, 59)],
}
PAIRS = [(lms, lms) for lms in SHEETS] + list(itertools.product(["gradescope", "plain"], SHEETS))


@dataclass
class Team:
    name: str
    members: list[Member]
    attempts: list[tuple[datetime, int]]  # the time on the course's clocks, and the raw score
    is_draft: bool = False


@dataclass
class Class:
    zone: ZoneInfo
    due: datetime
    grace: int
    members: list[Member]
    teams: list[Team] = field(default_factory=list)
    days: dict[int, int] = field(default_factory=dict)  # extensions, by the member's number
    points: dict[int, float] = field(default_factory=dict)

    def days_late(self, time, extra=0):
        for days in itertools.count():
            limit = (self.due + timedelta(days + extra)).replace(tzinfo=self.zone)
            if time.replace(tzinfo=self.zone).timestamp() <= limit.timestamp() + 60 * self.grace:
                return days

    def score(self, member, team):
        extra = self.days.get(member.number, 0)
        best = max(raw * (1 - self.days_late(time, extra) / 10) for time, raw in team.attempts)
        return round(max(0, best + self.points.get(member.number, 0)), 2)


def random_class(rng, layout):
    zone = rng.choice(sorted(DEADLINES))
    numbers = range(1, 11)
    lms_ids, sis_ids = rng.sample(range(101, 115), 10), rng.sample(range(101, 115), 10)
    members = [
        Member(n, rng.choice(["Sample", "Sämplé"]), f"{rng.randint(1, 25):02}", str(lms), str(sis))
        for n, lms, sis in zip(numbers, lms_ids, sis_ids)
    ]
    group = Class(ZoneInfo(zone), rng.choice(DEADLINES[zone]), rng.choice([0, 15]), members)
    waiting = rng.sample(members, 9)  # One hands nothing in.
    largest = rng.choice([1, 3]) if layout in ("moodle", "gradescope") else 1
    while waiting:
        size = rng.randint(1, largest)
        offsets = [(day, minutes) for day in range(5) for minutes in (-300, -40, 10, 40)]
        count = rng.randint(1, 3) if layout in ("blackboard", "brightspace", "gradescope") else 1
        times = [group.due + timedelta(day, minutes=m) for day, m in rng.sample(offsets, count)]
        if layout == "plain" or rng.random() < 0.3:
            times = [group.due - timedelta(hours=1)]
        attempts = [(time, rng.choice(list(WORK))) for time in sorted(times)]
        name = f"Team {chr(65 + len(group.teams))}" if largest > 1 else ""
        is_draft = layout == "moodle" and rng.random() < 0.15
        group.teams.append(Team(name, waiting[:size], attempts, is_draft))
        waiting = waiting[size:]
    group.days = {member.number: rng.randint(1, 3) for member in rng.sample(members, 3)}
    group.points = {member.number: rng.choice([-7, -2.5]) for member in rng.sample(members, 3)}
    return group


def canvas(group, rng):
    for team in group.teams:
        ((time, raw),), (member,) = team.attempts, team.members
        late = "_LATE" if time > group.due else ""
        name = f"{member.last}{member.first}".lower()
        yield {f"{name}{late}_{member.lms_id}_{90000 + member.number}_hw1.zip": zipped(WORK[raw])}


def moodle(group, rng):
    for member in group.members:
        member.status, member.modified = "No submission", "-"
        member.team = "Team Z" if group.teams[0].name else ""
    for team, group_id in zip(group.teams, rng.sample(range(101, 115), len(group.teams))):
        ((time, raw),), first = team.attempts, team.members[0]
        status = "Draft (not submitted)" if team.is_draft else "Submitted for grading"
        late = time.replace(tzinfo=group.zone).timestamp()
        late -= group.due.replace(tzinfo=group.zone).timestamp()
        if late > 0:
            status += f" - {late // 86400:.0f} days {late % 86400 // 3600:.0f} hours late"
        for member in team.members:
            member.status, member.team = status, team.name
            member.modified = f"{time:%A, %d %B %Y, %I:%M %p}"
        name = f"{team.name}_{group_id}" if team.name else f"{first.name}_{first.lms_id}"
        yield under(f"{name}_assignsubmission_file/", WORK[raw])


def blackboard(group, rng):
    for team in group.teams:
        (member,) = team.members
        for time, raw in team.attempts:
            head = f"hw1_{member.login}_attempt_{time:%Y-%m-%d-%H-%M-%S}"
            receipt = f"Name: {member.name} ({member.login})\n"
            yield {f"{head}.txt": receipt.encode(), f"{head}_hw1.zip": zipped(WORK[raw])}


def brightspace(group, rng):
    for team in group.teams:
        (member,) = team.members
        for time, raw in team.attempts:
            clock = f"{time:%I%M %p}".lstrip("0")
            yield under(f"{member.lms_id}-7 - {member.name} - {time:%b %d, %Y} {clock}/", WORK[raw])


def gradescope(group, rng):
    metadata = {}
    for key, team in enumerate(group.teams):
        *history, active = [
            time.replace(tzinfo=group.zone).astimezone(timezone.utc) for time, _ in team.attempts
        ]
        team.attempts = team.attempts[-1:]
        metadata[f"submission_{key}"] = {
            ":submitters": [
                {":name": m.name, ":sid": m.sis_id, ":email": m.email} for m in team.members
            ],
            ":created_at": active,
            ":history": [{":created_at": time} for time in history],
        }
        yield under(f"submission_{key}/", WORK[team.attempts[0][1]])
    yield {"submission_metadata.yml": yaml.safe_dump(metadata).encode()}


def plain(group, rng):
    named_by = rng.choice(["sis_id", "login"])
    for team in group.teams:
        yield under(getattr(team.members[0], named_by) + "/", WORK[team.attempts[0][1]])


LAYOUTS = {f.__name__: f for f in (canvas, moodle, blackboard, brightspace, gradescope, plain)}


def plain_name(member):
    return re.sub("[^A-Za-z0-9]|a|e", "", member.name)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(("layout", "lms"), PAIRS)
def test_every_uploaded_cell_is_right_or_held(instructor, layout, lms, seed):
    rng = random.Random(f"{layout} {lms} {seed}")
    group = random_class(rng, layout)
    knows_zone = seed > 0
    due = group.due if knows_zone else group.due.replace(tzinfo=group.zone)
    zone = group.zone.key if knows_zone else None
    instructor.course(due=due.isoformat(), zone=zone, late=f"grace_minutes = {group.grace}")
    files = {name: data for part in LAYOUTS[layout](group, rng) for name, data in part.items()}
    rows = SHEETS[lms](group.members)
    rows = with_more_ids(rows, lms, group.members)

    def who(number):
        member = group.members[number - 1]
        unique = [plain_name(each) for each in group.members].count(plain_name(member)) == 1
        return rng.choice([member.login, *([member.name] if unique else [])])

    instructor.grade(
        files,
        gradebook=saved(rows, rng.choice(",;"), encoding=rng.choice(["utf-8", "cp1252", "utf-16"])),
        extensions=[["student", "days"], *([who(n), days] for n, days in group.days.items())],
        adjustments=[
            ["id", "points", "reason"],
            *([who(n), p, "r"] for n, p in group.points.items()),
        ],
    )

    uploaded, sure = instructor.uploaded(), set()
    expected = {}
    for team in group.teams:
        for member in team.members:
            key = member.lms_id if lms in ("canvas", "moodle") else member.login
            expected[key] = group.score(member, team)
            has_namesake = [plain_name(m) for m in group.members].count(plain_name(member)) > 1
            is_late = team.attempts[-1][0] > group.due
            if team.is_draft or (layout == "canvas" and is_late):
                assert key not in uploaded
            elif not (
                (layout == "brightspace" and has_namesake)
                or (layout == "gradescope" and is_late)
                or (is_late and not knows_zone)
                or layout == "plain"
            ):
                sure.add(key)
    assert uploaded == {key: expected[key] for key in uploaded}
    assert sure <= uploaded.keys()
    assert len(uploaded) + list(instructor.scores().values()).count("held") == len(expected)


def with_more_ids(rows, lms, members):
    """Every sheet gets the ids that the lists and the other systems go by."""
    extra = {
        "canvas": {"Integration ID": "email"},
        "moodle": {"Username": "login", "ID number": "sis_id"},
        "brightspace": {"Email": "email"},
    }.get(lms, {})
    above = len(rows) - len(members)
    for heading, name in extra.items():
        cells = [heading, *[""] * (above - 1), *(getattr(member, name) for member in members)]
        rows = [[*row[:2], cell, *row[2:]] for row, cell in zip(rows, cells)]
    return rows
