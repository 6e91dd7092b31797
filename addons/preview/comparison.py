"""How two forecasts differ: in the values that Clusters end with, and in their faults."""

from collections.abc import Callable, Iterable, Iterator

from addons.api.wire import Reason
from addons.core import objects
from addons.core.objects import Identity, Key
from addons.core.problems import Finding, merged
from addons.delivery.revisions import ABSENT
from addons.preview.forecast import Forecast
from addons.preview.outlook import Outlook, payload

# Whether a Cluster is part of the answer. None stands for that of a config that names none.
Shown = Callable[[Key | None], bool]


def new_values(outlooks: Iterable[Outlook]) -> dict[Identity, object]:
    """What these plans would leave for the workload cluster, in the objects where that changes."""
    found: dict[Identity, object] = {}
    for each in outlooks:
        if each.uninstalls:
            found[objects.identity(each.config)] = ABSENT
        for write in each.value_writes:
            found[objects.identity(write.target)] = payload(write.after)
    return found


def changing(then: Forecast, before: Forecast | None) -> set[Key]:
    """The Clusters whose values would change, in a way that was not due `before`."""
    due = before.by_cluster if before else {}
    return {
        key
        for key, outlooks in then.by_cluster.items()
        if new_values(outlooks) not in ({}, new_values(due.get(key, [])))
    }


def differing(one: Forecast, other: Forecast) -> set[Key]:
    """The Clusters that end with other values, or other faults, in the one than in the other."""
    found = set()
    for first, second in ((one, other), (other, one)):
        found |= changing(first, second)
        found |= {each.cluster for each, _ in new_failures(first, second) if each.cluster}
        found |= {each.cluster for each in newly_waiting(first, second) if each.cluster}
    return found


def paused(foreseen: Forecast) -> set[Key]:
    waiting = {objects.key(each.obj) for _, each in foreseen.awaiting_resume()}
    configs = (each for each in foreseen.configs if each.reason == Reason.PAUSED)
    return waiting | {each.cluster or objects.key(each.config) for each in configs}


def new_failures(then: Forecast, before: Forecast | None) -> Iterator[tuple[Outlook, Finding]]:
    standing = {failure.identity for _, failure in before.failures()} if before else set()
    return ((each, failure) for each, failure in then.failures() if failure.identity not in standing)


def caused_failures(then: Forecast, before: Forecast, shown: Shown) -> list[Finding]:
    """A config that the files displace is reported, but does not make the answer untrustworthy."""
    displaced = {objects.identity(each.config) for each in then.configs if each.reason == Reason.CONFLICT}
    return [
        then.at_source(each, failure)
        for each, failure in new_failures(then, before)
        if shown(each.cluster) and objects.identity(failure.obj) not in displaced
    ]


def caused_warnings(then: Forecast, before: Forecast) -> list[Finding]:
    standing = {warning.identity for _, warning in _warnings(before)}
    return merged(
        then.at_source(each, warning) for each, warning in _warnings(then) if warning.identity not in standing
    )


def newly_waiting(then: Forecast, before: Forecast | None) -> list[Outlook]:
    """Those that wait for Cluster API, unless they did so `before` with the same profiles and config."""

    def inputs(foreseen: Forecast, its: Outlook) -> object:
        return its.message, its.config.get("spec"), [each["spec"] for each in foreseen.layers(its)]

    standing = {}
    if before:
        standing = {
            (each.addon, each.cluster): inputs(before, each) for each in before.configs if each.awaited
        }
    waiting = (each for each in then.configs if each.awaited)
    return [each for each in waiting if standing.get((each.addon, each.cluster)) != inputs(then, each)]


def _warnings(foreseen: Forecast) -> Iterator[tuple[Outlook, Finding]]:
    for each in foreseen.configs:
        for warning in each.plan.warnings:
            yield each, warning
