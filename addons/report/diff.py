"""What `diff` says would change on a live fleet: as it stands, or once some files are applied."""

import dataclasses
from collections.abc import Callable, Container, Iterable, Sequence
from typing import NamedTuple

from addons.core import objects
from addons.core.objects import Key
from addons.core.problems import merged
from addons.core.snapshot import Snapshot
from addons.preview import comparison, flapping, forecast, proposal, scope, trees
from addons.preview.comparison import Shown
from addons.preview.forecast import Forecast
from addons.preview.outlook import Outlook
from addons.preview.proposal import Proposal
from addons.report import brief, changes, display, doubts
from addons.report.changes import ClusterChange, FieldChange
from addons.report.diff_waves import WaveDiff
from addons.report.manifest_diff import Block
from addons.targets.model import ConfigModel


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
    waves: list[WaveDiff] = dataclasses.field(default_factory=list, metadata=display.IF_ANY)
    # The Clusters that each addon would be uninstalled from.
    uninstalls: dict[str, list[str]] = dataclasses.field(default_factory=dict, metadata=display.IF_ANY)
    # Those that would keep an addon, with no config to change it any more.
    unmanaged: dict[str, list[str]] = dataclasses.field(default_factory=dict, metadata=display.IF_ANY)
    # The objects that the files lack.
    pruned: list[str] = dataclasses.field(default_factory=list, metadata=display.IF_ANY)
    # The names of the rollouts among those.
    pruned_rollouts: list[str] = dataclasses.field(default_factory=list, metadata=display.IF_ANY)
    # Beside waves: the Clusters on which some addon changes without waiting for one.
    at_once: list[str] = dataclasses.field(default_factory=list, metadata=display.IF_ANY)
    # What Helm would make of the changes, if that was asked for.
    manifests: list[Block] = dataclasses.field(default_factory=list, metadata=display.IF_ANY)


class Answer(NamedTuple):
    report: Comparison
    in_doubt: bool
    # Before and after the files are applied. Both are `released`.
    now: Forecast
    then: Forecast
    # The namespaces that the files reach.
    reached: set[str]
    shown: Shown
    # The Clusters that a rollout holds before the files are applied.
    held: set[Key]


def answer(
    models: Sequence[ConfigModel],
    snapshot: Snapshot,
    proposed: Proposal | None,
    namespace: str,
    selected: Callable[[Key | None, Snapshot], bool],
    unknown: Sequence[str],
) -> Answer:
    """With no files there is nothing `proposed`. An empty namespace stands for all."""
    now = forecast.forecast(models, snapshot.copy()).released()
    then, causes = proposed.foresee(snapshot, now) if proposed else (now, [])
    scope.require_chosen(models, then.snapshot)
    before = now if proposed else None
    reached = {namespace} | trees.below(
        map(trees.place, proposed.in_trees if proposed else ()), then.snapshot
    )

    def shown(cluster: Key | None) -> bool:
        near = not namespace or not cluster or cluster.namespace in reached
        return near and (selected(cluster, now.snapshot) or selected(cluster, then.snapshot))

    hidden = [f"{addon.name}: {cause}" for addon, cause in scope.unseen(models, then.snapshot)]
    installs = doubts.unseen_installs(then, before)
    hidden += doubts.notes({key: cause for key, cause in installs.items() if shown(key)})
    unknown = [*unknown, *hidden, *(proposed.unserved(then.snapshot) if proposed else ())]
    causes.append(("paused, and values would change on resuming", proposal.on_resume(then, before)))
    unwritten = {key for _, key in then.holds} - comparison.changing(then, None)
    causes.append(("a rollout keeps it on a revision that its Secret does not hold yet", unwritten))
    waiting = {each.cluster for each in comparison.newly_waiting(then, now) if each.cluster}
    causes.append(("it waits for Cluster API, and may get other values after that", waiting))
    rollouts = proposed.lacking_rollouts(snapshot) if proposed else []
    gone = list(map(objects.name, rollouts))
    unstaged = {key for (_, key), hold in then.holds.items() if hold.rollout in gone}
    causes.append(
        ("its rollout is deleted, so the change comes at once, or stays held if it is first", unstaged)
    )
    for cause, clusters in causes:
        unknown += doubts.note(filter(shown, clusters), cause)
    held = {key for _, key in now.holds} if proposed else set()
    affected = comparison.differing(then, now) | (held if proposed and proposed.rollouts else set())
    left_out = (key for key in affected if not shown(key))
    unknown += doubts.note(left_out, "left out by -n or -l, but the files reach there too")
    report = compare(then, before, shown, unknown, held)
    if proposed:
        pruned = [*rollouts, *(each for _, each in proposed.lacking(snapshot))]
        report = dataclasses.replace(report, pruned=list(map(objects.title, pruned)), pruned_rollouts=gone)
    # Scripts rely on a pause not affecting the status when there is no file.
    in_doubt = report.unknown if proposed else _unplanned(then, shown) + hidden
    return Answer(report, bool(in_doubt), now, then, reached, shown, held)


def compare(
    then: Forecast,
    before: Forecast | None,
    shown: Shown,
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
    stopped = [
        (each, failure) for each, failure in comparison.new_failures(then, before) if not each.unplanned
    ]
    stopped += ((each, each.awaited) for each in comparison.newly_waiting(then, before) if each.awaited)
    return Comparison(
        clusters,
        not_rendered=list(map(str, merged(cause for each, cause in stopped if shown(each.cluster)))),
        paused=sorted(str(key) for key in comparison.paused(then) if shown(key)),
        flapping=[f"{key}: {cause}" for key, cause in flaps.items()],
        unknown=[*_unplanned(then, shown), *unknown],
        summary=Summary(sum(map(shown, then.clusters)), values, len(clusters) - values),
        uninstalls=_uninstalls(then, {each.key for each in clusters}),
        unmanaged=_unmanaged(then, before, shown) if before else {},
    )


def _unmanaged(then: Forecast, before: Forecast, shown: Shown) -> dict[str, list[str]]:
    def managed(foreseen: Forecast) -> set[tuple[str, Key]]:
        return {
            (each.addon.name, each.cluster) for each in foreseen.configs if each.is_target and each.cluster
        }

    # A Secret that is deleted is a change of values.
    emptied = {(each.addon.name, each.cluster) for each in then.configs if each.value_writes}
    found: dict[str, list[str]] = {}
    for addon, key in sorted(managed(before) - managed(then) - emptied):
        if shown(key):
            found.setdefault(addon, []).append(str(key))
    return found


def at_once(then: Forecast, among: Container[Key]) -> list[str]:
    free = (each for each in then.outlooks if not each.hold and comparison.new_values([each]))
    return sorted({str(each.cluster) for each in free if each.cluster and each.cluster in among})


def _uninstalls(foreseen: Forecast, among: Container[Key | None]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for each in foreseen.outlooks:
        if each.uninstalls and each.cluster in among:
            found.setdefault(each.addon.name, []).append(str(each.cluster))
    return found


def _cluster_change(key: Key, outlooks: Sequence[Outlook], *, flaps: bool) -> ClusterChange:
    described = changes.describe(outlooks)
    values_change = flaps or bool(comparison.new_values(outlooks))
    briefly = [change for each in outlooks for change in brief.of(each)]
    return ClusterChange(*key, values_change, described, briefly, changes.digests(outlooks, described))


def _unplanned(foreseen: Forecast, shown: Shown) -> list[str]:
    """Why nothing is known of some objects. A fault of long standing counts too."""
    faults = (each.unplanned for each in foreseen.outlooks if shown(each.cluster))
    return sorted({str(fault) for fault in faults if fault})


def _differs(outlooks: Sequence[Outlook], due: Sequence[Outlook]) -> bool:
    if comparison.new_values(outlooks) != comparison.new_values(due):
        return bool(changes.describe(outlooks))
    expected = changes.describe(due)
    return any(change not in expected for change in changes.describe(outlooks))


def with_doubt(off: Comparison, on: Comparison, doubt: str) -> tuple[Comparison, list[str]]:
    """The changes that come with the unknown settings `off` or `on`, and a note on where those decide."""
    one, other = _changing(off), _changing(on)
    differing = {key for key in one.keys() | other.keys() if one.get(key) != other.get(key)}
    unsure = {key for key in differing if one.get(key, {}).keys().isdisjoint(other.get(key, {}))}
    clusters = [each for each in off.clusters if each.key not in unsure]
    values = sum(each.values_change for each in clusters)
    notes = doubts.note(differing, doubt)
    unknown = list(dict.fromkeys([*off.unknown, *on.unknown, *notes]))
    summary = Summary(off.summary.clusters, values, len(clusters) - values)
    return dataclasses.replace(off, clusters=clusters, unknown=unknown, summary=summary), notes


def _changing(report: Comparison) -> dict[Key, dict[str, list[FieldChange]]]:
    found = {}
    for cluster in report.clusters:
        if cluster.values_change:
            # Values that flap may have no write due just now.
            values = {each.object: each.values for each in cluster.changes if each.values}
            found[cluster.key] = values or {"": []}
    return found
