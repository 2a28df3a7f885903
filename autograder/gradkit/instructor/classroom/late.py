"""The late policy. Days are calendar days in the course's time zone."""

import math
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone, tzinfo
from functools import cached_property
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from gradkit.instructor.course.settings import Late

_DAY = timedelta(days=1)


class Extension(NamedTuple):
    due: datetime | None = None  # replaces the assignment's
    days: float = 0
    hours: float = 0
    submitted: datetime | None = None  # replaces the download's time


@dataclass
class Deadline:
    """An assignment's deadline. A time without an offset is a reading of the course's clocks."""

    due: datetime
    course_zone: ZoneInfo | None
    policy: Late

    @cached_property
    def zone(self) -> tzinfo:
        return self.course_zone or self.due.tzinfo or timezone.utc

    def local(self, time: datetime) -> datetime:
        return _in_zone(time, self.zone)

    def extended(self, extension: Extension, zone: tzinfo | None = None) -> datetime:
        zone = zone or self.zone
        day = _in_zone(extension.due or self.due, zone) + extension.days * _DAY
        return (day.astimezone(timezone.utc) + timedelta(hours=extension.hours)).astimezone(zone)

    def days_late(self, time: datetime, extension: Extension, zone: tzinfo | None = None) -> int:
        """Days begun since the student's deadline and its grace ran out."""
        zone = zone or self.zone
        due = self.extended(extension, zone)
        grace = timedelta(minutes=self.policy.grace_minutes)
        instant = _in_zone(time, zone).astimezone(timezone.utc) - grace
        if instant <= due:
            return 0
        # Two times in one zone subtract by the clock, so a day may last 23 or 25 hours.
        return max(1, math.ceil((instant.astimezone(zone) - due) / _DAY))

    def possible_days_late(self, time: datetime, extension: Extension) -> set[int]:
        """In each zone that the course may be in, and for an hour that the clocks show twice."""
        return {
            self.days_late(time.replace(fold=fold), extension, zone)
            for zone in self.possible_zones
            for fold in (0, 1)
        }

    @cached_property
    def possible_zones(self) -> list[tzinfo]:
        offset = self.due.utcoffset()
        if self.course_zone:
            # A deadline in UTC says nothing about the course. Any other offset should be its own.
            fits = not offset or offset == self.local(self.due).utcoffset()
            return [self.zone] if fits else [self.zone, timezone(offset or timedelta())]
        # One zone for each way in which clocks with the deadline's offset change around it.
        days = [self.due + number * _DAY for number in range(-30, 200)]
        zones: dict[tuple[timedelta | None, ...], tzinfo] = {}
        for zone in map(ZoneInfo, sorted(available_timezones())):
            if self.due.astimezone(zone).utcoffset() == offset:
                zones[tuple(day.astimezone(zone).utcoffset() for day in days)] = zone
        return [self.zone, *zones.values()]


def after_penalty(score: float, days: float, policy: Late) -> float:
    if policy.applied_by_lms or not policy.penalty_per_day:
        return score
    return round(score * max(0, 1 - days * policy.penalty_per_day), 4)


def _in_zone(time: datetime, zone: tzinfo) -> datetime:
    return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)
