"""What would change on a live fleet: as it stands, or once some files are applied."""

import dataclasses
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from typing import NamedTuple

from addons.api.wire import Reason
from addons.core import objects
from addons.core.objects import Key
from addons.core.problems import Finding
from addons.preview.forecast import Forecast, Outlook
from addons.report import changes, display, flapping, masked
from addons.report.masked import Digests
from addons.report.waves import Wave


@dataclasses.dataclass(frozen=True)
class ClusterChange:
    namespace: str
    cluster: str
    values_change: bool
    changes: list[changes.ObjectChange]
    masked: Digests = dataclasses.field(default_factory=dict, repr=False)

    @property
    def key(self) -> Key:
        return Key(self.namespace, self.cluster)


class Summary(NamedTuple):
    clusters: int
    values: int
    metadata_only: int


@dataclasses.dataclass(frozen=True)
class Comparison:
    clusters: list[ClusterChange]
    not_rendered: list[str]
    paused: list[str]
    flapping: list[str]
    # What could not be known. While there is any, the change is not known to be safe.
    unknown: list[str]
    summary: Summary
    # In order.
    waves: list[Wave] = dataclasses.field(default_factory=list, metadata=display.IF_ANY)


def compare(
    then: Forecast,
    before: Forecast | None,
    shown: Callable[[Key | None], bool],
    unknown: Iterable[str] = (),
    held: Container[Key] = (),
) -> Comparison:
    """What was due to happen `before` the files were applied is not their doing, and is left out.

    Nothing is due on a cluster that was `held`: the files may be what lets its change through.
    """
    due = {key: each for key, each in before.by_cluster.items() if key not in held} if before else {}
    flaps = {key: cause for (_, key), cause in flapping.causes(then).items() if shown(key)}
    clusters = [
        _cluster_change(key, outlooks, flaps=key in flaps)
        for key, outlooks in sorted(then.by_cluster.items())
        if shown(key) and (key in flaps or _differs(outlooks, due.get(key, [])))
    ]
    values = sum(each.values_change for each in clusters)
    return Comparison(
        clusters,
        not_rendered=[
            str(failure)
            for each, failure in _new_failures(then, before)
            if shown(each.cluster) and not each.step.unplanned
        ],
        paused=sorted(str(key) for key in paused(then) if shown(key)),
        flapping=[f"{key}: {cause}" for key, cause in flaps.items()],
        unknown=[*unplanned(then, shown), *unknown],
        summary=Summary(sum(map(shown, then.clusters)), values, len(clusters) - values),
    )


def _cluster_change(key: Key, outlooks: Sequence[Outlook], *, flaps: bool) -> ClusterChange:
    described = changes.describe(outlooks)
    values_change = flaps or bool(changes.outcome(outlooks))
    return ClusterChange(*key, values_change, described, masked.digests(outlooks, described))


def paused(foreseen: Forecast) -> set[Key]:
    waiting = {objects.key(each.obj) for _, each in foreseen.awaiting_resume()}
    return waiting | {
        each.cluster or objects.key(each.step.obj)
        for each in foreseen.configs
        if each.reason == Reason.PAUSED
    }


def unplanned(foreseen: Forecast, shown: Callable[[Key | None], bool]) -> list[str]:
    """Why nothing is known of some objects. A fault of long standing counts too."""
    faults = (each.step.unplanned for each in foreseen.outlooks if shown(each.cluster))
    return sorted({str(fault) for fault in faults if fault})


def changing(then: Forecast, before: Forecast | None) -> set[Key]:
    """The Clusters whose values would change, in a way that was not due `before`."""
    due = before.by_cluster if before else {}
    return {
        key
        for key, outlooks in then.by_cluster.items()
        if changes.outcome(outlooks) not in ({}, changes.outcome(due.get(key, [])))
    }


def differing(one: Forecast, other: Forecast) -> set[Key]:
    """The Clusters that end with other values, or other faults, in the one than in the other."""
    found = set()
    for first, second in ((one, other), (other, one)):
        found |= changing(first, second)
        found |= {each.cluster for each, _ in _new_failures(first, second) if each.cluster}
    return found


def caused_failures(then: Forecast, before: Forecast, shown: Callable[[Key | None], bool]) -> list[Finding]:
    """A config that the files displace is reported, but does not make the answer untrustworthy."""
    displaced = {objects.identity(each.step.obj) for each in then.configs if each.reason == Reason.CONFLICT}
    return [
        then.at_source(each, failure)
        for each, failure in _new_failures(then, before)
        if shown(each.cluster) and objects.identity(failure.obj) not in displaced
    ]


def caused_warnings(then: Forecast, before: Forecast) -> list[Finding]:
    standing = {warning.identity for each in before.configs for warning in each.step.plan.warnings}
    return [
        then.at_source(each, warning)
        for each in then.configs
        for warning in each.step.plan.warnings
        if warning.identity not in standing
    ]


def _new_failures(then: Forecast, before: Forecast | None) -> Iterator[tuple[Outlook, Finding]]:
    standing = {each.failure.identity for each in before.outlooks if each.failure} if before else set()
    for outlook in then.outlooks:
        if outlook.failure and outlook.failure.identity not in standing:
            yield outlook, outlook.failure


def _differs(outlooks: Sequence[Outlook], due: Sequence[Outlook]) -> bool:
    if changes.outcome(outlooks) != changes.outcome(due):
        return bool(changes.describe(outlooks))
    expected = changes.describe(due)
    return any(change not in expected for change in changes.describe(outlooks))
