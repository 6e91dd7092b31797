"""Times a piece of work by the API server's audit log, which is read only after the work is over."""

import collections
import dataclasses
import datetime
import statistics
import time

from addons.sandbox import binaries
from bench import report
from tests.support import audit, manifests


@dataclasses.dataclass(frozen=True)
class Requests:
    """`writes` are to the objects being kept. `other` is what no heading covers, by verb and resource."""

    writes: int
    lists_and_watches: int
    discovery: int
    access_reviews: int
    other: dict

    @classmethod
    def since(cls, mark, resources=()):
        counts = collections.Counter(_heading(request, resources) for request in mark.requests())
        headings = [counts.pop(field.name, 0) for field in dataclasses.fields(cls) if field.name != "other"]
        return cls(*headings, other=dict(counts))

    def __str__(self):
        other = ", ".join(f"{count:,} {name}" for name, count in self.other.items()) or "no other requests"
        return (
            f"{other} (beside {self.lists_and_watches} lists and watches, {self.discovery} for discovery "
            f"and {self.access_reviews} access reviews)"
        )


def _heading(request, resources):
    if not request.resource:
        return "discovery"
    if request.resource.startswith("selfsubject"):
        return "access_reviews"
    if request.verb in ("list", "watch"):
        return "lists_and_watches"
    if request.verb in audit.WRITES and request.resource in resources:
        return "writes"
    return f"{request.verb} {request.resource}/{request.subresource}".rstrip("/")


@dataclasses.dataclass(frozen=True)
class Timing:
    seconds: float
    client_cpu: float
    apiserver_cpu: float
    etcd_cpu: float
    requests: Requests


class Stopwatch:
    """Runs from now until the server has answered the last write to one of `resources`."""

    def __init__(self, stage, resources):
        self._stage = stage
        self._resources = resources
        stage.level()
        self._mark = stage.mark()
        self._offset = stage.audit_log.stat().st_size
        self._cpu = {name: stage.cpu_seconds(name) for name in (binaries.APISERVER, binaries.ETCD)}
        self._started = time.time()

    def stop(self, client_cpu):
        servers = [self._stage.cpu_seconds(name) - before for name, before in self._cpu.items()]
        requests = Requests.since(self._mark, self._resources)
        assert requests.writes, "nothing was written"
        return Timing(max(self._answer_times()) - self._started, client_cpu, *servers, requests)

    def _answer_times(self):
        for _, event in audit.events(self._stage, self._offset):
            ours = (
                event["verb"] in audit.WRITES and event["user"].get("username") == manifests.CONTROLLER_USER
            )
            if ours and event["objectRef"]["resource"] in self._resources:
                yield datetime.datetime.fromisoformat(event["stageTimestamp"]).timestamp()


def over_floor(key, measure, ours, floors, pace, target):
    """The row that compares two lists of timings, round by round."""

    def median(timings, field):
        return statistics.median(getattr(timing, field) for timing in timings)

    def describe(timings):
        seconds, client, server = (median(timings, f) for f in ("seconds", "client_cpu", "apiserver_cpu"))
        return f"{seconds:.2f} s (CPU: {client:.1f} s, API server {server:.1f} s)"

    seconds, floor_seconds = median(ours, "seconds"), median(floors, "seconds")
    ratios = [one.seconds / base.seconds for one, base in zip(ours, floors, strict=True)]
    figures = {
        "seconds": seconds,
        "floor_seconds": floor_seconds,
        "floor_pace": pace._asdict(),
        "ours": list(map(dataclasses.asdict, ours)),
        "floor": list(map(dataclasses.asdict, floors)),
    }
    detail = f"{describe(ours)} over {describe(floors)}"
    return report.at_most(key, f"{measure}, over the floor", ratios, target, "x", detail, **figures)


def writes_each(key, measure, ours, units, needed, *, allowed=()):
    """The row for the round that made the most requests. Other requests miss it, unless `allowed`."""
    worst = max((timing.requests for timing in ours), key=lambda each: each.writes + sum(each.other.values()))
    met = worst.writes == needed * units and worst.other.keys() <= {*allowed, "create addoncontrollers"}
    result = f"{worst.writes / units:g}; {worst}"
    return report.Row(key, measure, result, str(needed), met, dataclasses.asdict(worst))
