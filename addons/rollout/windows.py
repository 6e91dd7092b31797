"""A wave's maintenance window: it opens at each time of a cron schedule, and stays open for a duration."""

import datetime
import functools
import math
import zoneinfo
from typing import NamedTuple

from cronsim import CronSim, CronSimError

from addons.api.rollouts import WindowSpec
from addons.core import objects
from addons.core.problems import Problem

_FIELDS = "minute hour day-of-month month day-of-week"
_SHORTEST_SECONDS = 60
# A schedule is tried from here, where only today's rules of daylight time apply. The calendar repeats.
_FAR_AHEAD = datetime.datetime(2040, 1, 1, tzinfo=datetime.UTC)


class Window(NamedTuple):
    cron: str
    # They are elapsed time, whatever the clocks do meanwhile.
    seconds: float
    zone: str

    def closed_until(self, now: float) -> float:
        """0 while it is open. One that has a problem never opens."""
        if problem(self):
            return math.inf
        since = now - self.seconds
        starts = CronSim(self.cron, datetime.datetime.fromtimestamp(since, zoneinfo.ZoneInfo(self.zone)))
        # From within an hour that is repeated, the first of them may lie in the past.
        start = next(time for time in map(datetime.datetime.timestamp, starts) if time > since)
        return start if start > now else 0

    def note(self, now: float) -> str:
        if fault := problem(self):
            return f"its window never opens: {fault}"
        if time := self.closed_until(now):
            return f"its window opens at {self.in_words(time)}"
        return "its window is open now"

    def in_words(self, time: float) -> str:
        if self.zone == "UTC":
            return objects.timestamp(time)
        local = datetime.datetime.fromtimestamp(time, zoneinfo.ZoneInfo(self.zone))
        return f"{objects.timestamp(time)} ({local:%a %H:%M} in {self.zone})"


@functools.lru_cache(256)
def problem(window: Window) -> Problem | None:
    if not (zone := _zone(window.zone)):
        cause = f"{window.zone!r} is not a time zone; write a name such as Europe/Berlin or UTC"
        return Problem((WindowSpec.time_zone.key,), cause)
    if cause := _cron_fault(window.cron, zone):
        return Problem((WindowSpec.cron.key,), f"{window.cron!r} {cause}")
    if window.seconds < _SHORTEST_SECONDS:
        return Problem((WindowSpec.duration.key,), "must be at least 1m")
    return None


def _zone(name: str) -> zoneinfo.ZoneInfo | None:
    try:
        # That one would differ between the controller and a command.
        return None if name == "localtime" else zoneinfo.ZoneInfo(name)
    except (zoneinfo.ZoneInfoNotFoundError, ValueError, OSError):
        return None


def _cron_fault(cron: str, zone: zoneinfo.ZoneInfo) -> str:
    if len(cron.split()) != len(_FIELDS.split()):
        return f"must have five fields ({_FIELDS}), such as '0 22 * * MON-THU'"
    try:
        return "" if next(CronSim(cron, _FAR_AHEAD.astimezone(zone)), None) else "never fires"
    except CronSimError as error:
        return f"can never fire: {str(error).lower()}"
