"""What a command may say when it has one answer with the unknown settings off, and another with them on."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from addons.api.wire import InstallReason
from addons.core.objects import Key, Kind
from addons.core.problems import some
from addons.delivery.revisions import Revision
from addons.preview.forecast import Forecast
from addons.report import status
from addons.report.changes import FieldChange
from addons.report.comparison import Comparison, Summary
from addons.report.rollout_status import Standing
from addons.report.settings import CANNOT_TELL
from addons.report.status import Row


def note(clusters: Iterable[Key], cause: str) -> list[str]:
    names = sorted(map(str, clusters))
    return [f"{some(names)}: {cause}"] if names else []


def of_comparison(off: Comparison, on: Comparison, doubt: str) -> tuple[Comparison, list[str]]:
    """The changes that come either way, and a note on the Clusters where the settings decide."""
    one, other = _changing(off), _changing(on)
    differing = {key for key in one.keys() | other.keys() if one.get(key) != other.get(key)}
    unsure = {key for key in differing if one.get(key, {}).keys().isdisjoint(other.get(key, {}))}
    clusters = [each for each in off.clusters if each.key not in unsure]
    values = sum(each.values_change for each in clusters)
    doubts = note(differing, doubt)
    unknown = list(dict.fromkeys([*off.unknown, *on.unknown, *doubts]))
    summary = Summary(off.summary.clusters, values, len(clusters) - values)
    return dataclasses.replace(off, clusters=clusters, unknown=unknown, summary=summary), doubts


def _changing(report: Comparison) -> dict[Key, dict[str, list[FieldChange]]]:
    found = {}
    for cluster in report.clusters:
        if cluster.values_change:
            # Values that flap may have no write due just now.
            found[cluster.key] = {each.object: each.values for each in cluster.changes if each.values} or {
                "": []
            }
    return found


def unseen_installs(then: Forecast, before: Forecast | None = None) -> dict[Key, str]:
    """By Cluster, why the user may not see its install. With `before`, only where it changes."""
    wanted, earlier = set(_unseen(then)), set(_unseen(before) if before else ())
    return {
        each.cluster: f"you may not list {each.kind.name}s, so a change to its install would go unseen"
        for each in wanted ^ earlier
    }


class _Unseen(NamedTuple):
    addon: str
    cluster: Key
    revision: Revision
    kind: Kind


def _unseen(foreseen: Forecast) -> Iterator[_Unseen]:
    for each in foreseen.configs:
        revision = each.result.delivery.choice.revision if each.result and each.result.delivery else None
        if not (each.cluster and revision and revision.install and each.installed):
            continue
        for view in each.addon.installer_for(revision.install).written:
            if each.installed.reason == InstallReason.CANNOT_TELL and foreseen.snapshot.is_forbidden(view):
                yield _Unseen(each.addon.name, each.cluster, revision, view.kind)


def notes(causes: Mapping[Key, str]) -> list[str]:
    """One for each cause, with its Clusters."""
    found = []
    for cause in sorted(set(causes.values())):
        found += note((key for key in causes if causes[key] == cause), cause)
    return found


def of_rows(off: Sequence[Row], on: Sequence[Row], doubt: str) -> list[Row]:
    others = {(each.namespace, each.cluster, each.config, each.addon): each for each in on}
    rows = [
        _of_row(each, others.get((each.namespace, each.cluster, each.config, each.addon), each), doubt)
        for each in off
    ]
    return sorted(rows, key=lambda row: row.rank)


def _of_row(off: Row, on: Row, doubt: str) -> Row:
    """Of an install, the first has the controller's own word, if there is any."""
    if off.ready != on.ready:
        return dataclasses.replace(off, ready=False, reason=CANNOT_TELL, drift=status.UNKNOWN, message=doubt)
    return off if off.drift == on.drift else _unknown_drift(off, doubt)


def with_unseen_installs(rows: Sequence[Row], causes: Mapping[Key, str]) -> list[Row]:
    def doubted(row: Row) -> Row:
        cause = causes.get(Key(row.namespace, row.cluster or ""))
        return (
            _unknown_drift(row, cause)
            if cause and row.installed is not None and row.drift != "values"
            else row
        )

    return list(map(doubted, rows))


def _unknown_drift(row: Row, cause: str) -> Row:
    message = "; ".join(filter(None, (row.message, f"cannot tell its drift: {cause}")))
    return dataclasses.replace(row, drift=status.UNKNOWN, message=message)


def of_standing(off: Standing, on: Standing, doubt: str) -> Standing:
    if off.reason == on.reason:
        return off
    message = f"It is {off.reason} or {on.reason}: that {doubt}."
    return dataclasses.replace(off, reason=CANNOT_TELL, message=message)
