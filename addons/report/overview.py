"""The rows of `status`, summed up: what has gone wrong for each addon, and what runs in each wave."""

import collections
import dataclasses
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from addons.api import wire
from addons.api.wire import InstallReason, Reason
from addons.core.problems import NAMED, some
from addons.report import status
from addons.report.status import Row


class Version(NamedTuple):
    # None with no install, and for a waiting change that keeps the version.
    version: str | None
    # Why these clusters are not known to run it, if they are not.
    reason: str | None
    clusters: int


class Problem(NamedTuple):
    reason: str
    clusters: list[str]


@dataclasses.dataclass(frozen=True)
class WaveSummary:
    addon: str
    # Both are None for the clusters that no rollout governs.
    rollout: str | None
    wave: str | None
    failed: list[str]
    clusters: int
    ready: int
    running: list[Version]
    waiting: list[Version]
    # All but failures, and what `running` and `waiting` say.
    problems: list[Problem]


def by_addon(rows: Sequence[Row]) -> list[WaveSummary]:
    """The addon with the worst problem comes first, and its waves are in their order."""
    worst: dict[str, int] = {}
    for row in rows:
        if row.addon:
            worst[row.addon] = min(row.severity, worst.get(row.addon, row.severity))

    def place(row: Row) -> tuple[int, str, bool, str, int]:
        addon = row.addon or ""
        return worst[addon], addon, not row.rollout, row.rollout or "", row.wave_position

    ordered = sorted((row for row in rows if row.addon), key=place)
    return [_summary(list(its)) for _, its in itertools.groupby(ordered, place)]


def _summary(rows: Sequence[Row]) -> WaveSummary:
    problems: dict[str, list[str]] = {}
    for row in rows:
        if reason := _problem(row):
            problems.setdefault(reason, []).append(row.name)
    return WaveSummary(
        rows[0].addon or "",
        rows[0].rollout,
        rows[0].wave,
        failed=[row.name for row in rows if row.failure],
        clusters=len({row.name for row in rows if row.cluster}),
        ready=sum(row.ready is True for row in rows),
        running=_counted(itertools.chain.from_iterable(map(_running, rows))),
        waiting=_counted((_next_version(row), None) for row in rows if row.waiting),
        problems=list(itertools.starmap(Problem, problems.items())),
    )


def _running(row: Row) -> Iterator[tuple[str | None, str | None]]:
    if not row.given:
        return
    if row.failure and row.failure.revision == row.given.revision:
        yield row.given.version, row.failure.reason
    elif row.installed:
        yield row.version, None
    elif row.install_reason == InstallReason.UNINSTALLED:
        yield wire.ABSENT, None
    else:
        yield row.given.version, row.install_reason


def _next_version(row: Row) -> str | None:
    version = row.waiting.version if row.waiting else None
    return None if row.given and row.given.version == version else version


def _problem(row: Row) -> str | None:
    is_verdict = row.failure and row.failure.is_verdict
    if not is_verdict and row.reason not in (Reason.RENDERED, Reason.HELD):
        return row.reason
    if row.is_pinned:
        return "Pinned"
    return {"none": None, status.UNKNOWN: "DriftUnknown"}.get(row.drift, "Drifted")


def _counted(versions: Iterable[tuple[str | None, str | None]]) -> list[Version]:
    """Those in trouble first, so that a table that shows only a few does not hide them."""
    counted = [Version(*each, count) for each, count in collections.Counter(versions).most_common()]
    return sorted(counted, key=lambda each: not each.reason)


def headlines(rows: Sequence[Row]) -> Iterator[str]:
    """A few lines for each addon that has failed or halted. The cause may lie outside these rows."""
    for addon in dict.fromkeys(row.addon for row in rows if row.failure or row.halt):
        its = [row for row in rows if row.addon == addon]
        failed = [row for row in its if row.failure]
        if failed:
            yield f"{addon} has failed on {some([row.name for row in failed])}"
            yield from (f"  {row.name}: {row.failure}" for row in failed[:NAMED])
        for rollout, halt in dict.fromkeys((row.rollout, row.halt) for row in its if row.halt):
            members = [row for row in its if row.rollout == rollout]
            because = "" if any(row.failure for row in members) else f": {halt}"
            held = sum(row.reason == Reason.HELD for row in members)
            kept = f" It holds the change back from {held} of these clusters." if held else ""
            yield f"{wire.ROLLOUT.name} {rollout} has halted {addon}{because}.{kept}"
