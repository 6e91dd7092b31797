"""Show which config a cluster gets and why, what would be done, and where each value comes from.

CLUSTER is NAME or NAMESPACE/NAME; or choose with -l.
"""

import contextlib
import functools
import itertools
from collections.abc import Callable
from typing import TYPE_CHECKING

import click

from addons.api import wire
from addons.cli import flags, live, output, tenancy
from addons.core import objects
from addons.core.objects import Key
from addons.core.problems import UserError
from addons.core.snapshot import Snapshot
from addons.preview import forecast, scope
from addons.preview.inputs import Inputs
from addons.report import doubts, explain, rollout_status
from addons.report.explain import Explanation, Profile, Running, Value
from addons.report.rollout_status import RolloutStatus
from addons.report.standing import Release
from addons.rollout.views import POLICIES
from addons.targets.views import CLUSTERS
from addons.tenancy.subnamespaces import SUB_NAMESPACES

if TYPE_CHECKING:
    from addons.runtime.snapshot_loader import SnapshotLoader
    from addons.tenancy.config import Config

_StatusOf = Callable[[str], RolloutStatus | None]


@live.command(__doc__)
@click.argument("cluster", default="", shell_complete=live.live_names)
@click.option("-f", "--filename", type=flags.FILE, multiple=True, help="read these manifests, not a server")
@click.option(
    "--stub-missing", is_flag=True, help="with -f: use placeholders for absent or encrypted references"
)
@tenancy.option
def main(
    query: live.Query,
    cluster: str,
    filename: tuple[str, ...],
    stub_missing: bool,
    tenancy_config: "Config | None",
) -> int:
    if stub_missing and not filename:
        raise click.UsageError("--stub-missing needs -f")
    if not cluster and not query.selector:
        raise UserError("name a Cluster, or choose some with -l")
    named, _, name = cluster.rpartition("/")
    faults = []
    if filename:
        namespace = named or query.namespace or ""
        inputs = Inputs(query.models, filename, namespace or "default", stub_missing=stub_missing)
        faults, snapshot = inputs.problems, inputs.snapshot(tenancy_config)
        output.notes([*inputs.warnings, *faults])
        # Files with no rollout do not say that there is none.
        released = not snapshot.all(POLICIES)
        reports = _explain(snapshot, Key(namespace, name), query, lambda _: None, released=released)
    else:
        with live.connect(query) as loader:
            namespace = named or live.namespace(query, loader)
            live.learn_settings(loader, query)
            snapshot, wanted = live.look(loader, namespace, query), Key(namespace, name)
            status_of = _rollout_statuses(
                loader, query, tenancy.in_force(tenancy_config, query.plan_settings)
            )
            reports = _explain(snapshot.copy(), wanted, query, status_of)
            if others := query.plan_settings.otherwise(lambda: _explain(snapshot, wanted, query, status_of)):
                _warn_where_they_differ(reports, others, query.plan_settings.doubt)

    if query.output:
        output.data({"items": reports}, query.output)
    else:
        for position, report in enumerate(reports):
            if position:
                output.line()
            _print(report)
    return 2 if faults else 0


def _warn_where_they_differ(reports: list[Explanation], others: list[Explanation], doubt: str) -> None:
    by_key = {(each.namespace, each.cluster, each.addon): each for each in others}
    for one in reports:
        other = by_key.get((one.namespace, one.cluster, one.addon), one)
        if (one.changes, one.values, one.conditions) != (other.changes, other.values, other.conditions):
            one.warnings.append(f"cannot tell, and took as off what is not known: this {doubt}")


def _rollout_statuses(loader: "SnapshotLoader", query: live.Query, tenancy: "Config | None") -> _StatusOf:
    """The whole fleet is read only if some cluster is held."""
    whole = functools.cache(lambda: live.whole_fleet(loader, query, SUB_NAMESPACES))

    @functools.cache
    def of(name: str) -> RolloutStatus | None:
        fleet, checks = whole(), query.plan_settings.workload_checks
        # It may be going, and the cluster is to be explained all the same.
        with contextlib.suppress(UserError):
            return (
                rollout_status.of(query.models, fleet, name, tenancy, workload_checks=checks)
                if fleet
                else None
            )
        return None

    return of


def _explain(
    snapshot: Snapshot, wanted: Key, query: live.Query, status_of: _StatusOf, *, released: bool = False
) -> list[Explanation]:
    selected = live.selection(query)
    keys = [
        key
        for key in sorted(map(objects.key, snapshot.all(CLUSTERS)))
        if wanted.namespace in ("", key.namespace)
        and wanted.name in ("", key.name)
        and selected(key, snapshot)
    ]
    if not keys:
        raise UserError(
            f"there is no {f'Cluster {wanted.name}'.strip()} in {live.scope(wanted.namespace, query)}"
        )
    if wanted.name and len(keys) > 1:
        raise UserError(f"several Clusters have that name; choose one of {', '.join(map(str, keys))}")
    foreseen = forecast.forecast(query.models, snapshot, only=set(keys))
    foreseen = foreseen.released() if released else foreseen
    scope.require_chosen(query.models, snapshot)
    unseen = [f"{addon.name} is not known: {cause}" for addon, cause in scope.unseen(query.models, snapshot)]
    if not foreseen.models:
        raise UserError(next(iter(unseen), "--addon: the server lacks the CRDs for that addon"))
    unseen += doubts.notes(doubts.unseen_installs(foreseen))
    output.notes(f"warning: {each}" for each in unseen)
    by_cluster = snapshot.evaluate(lambda key: explain.of_cluster(key, foreseen, status_of), keys)
    return list(itertools.chain.from_iterable(by_cluster.values()))


def _print(report: Explanation) -> None:
    title = f"Cluster {report.namespace}/{report.cluster}"
    if not report.addon:
        output.line(f"{title} has no addon: no config claims it, and no profile selects it", output.BOLD)
        return
    output.line(f"{title}, addon {report.addon}", output.BOLD)
    _print_causes(report)
    _print_versions(report)
    candidates = [f"{each.name} {each.verdict} ({each.link})" for each in report.candidates]
    output.section("Configs", candidates or ["none claims this Cluster"])
    output.section("Profiles, strongest first", list(map(_profile, report.profiles)))
    if decision := report.decision:
        then = "once the changes are made: " if report.changes else ""
        # Ready's message is repeated under Warnings or Errors.
        states = [
            f"{then}{type_}={status} ({reason})" + ("" if type_ == wire.READY else f": {message}")
            for type_, status, reason, message in report.conditions
        ]
        output.section("Decision", [f"{decision.action}, because {decision.reason}", *states])
        if report.changes or not (report.waiting or report.failure):
            output.line("Changes" if report.changes else "Changes: none", output.BOLD)
    for change in report.changes:
        # The whole of a new Secret is listed under Values.
        output.change(change, [] if change.action == "create" else change.values + change.metadata, "  ")
    if report.values:
        output.line("Values, once the waiting change is made" if report.held else "Values", output.BOLD)
    for value in report.values:
        _print_value(value)
    _print_past(report)
    output.section("Warnings", report.warnings, output.YELLOW)


def _profile(profile: Profile) -> str:
    text = f"{profile.name} (priority {profile.priority})"
    if profile.disabled_by:
        return f"{text}: not used, because its enabledIf is false: {' '.join(profile.disabled_by.split())}"
    return text if profile.used else f"{text}: not used"


def _print_causes(report: Explanation) -> None:
    if failure := report.failure:
        when = f" at {failure.time}" if failure.time else ""
        output.section(f"Failed{when}", [str(failure)], output.RED)
    output.section("Errors", report.errors, output.RED)
    output.section("Waiting for the Cluster", report.awaited, output.YELLOW)
    if held := report.held:
        waits = f"The rollout is {held.reason}: {held.message}" if held.reason else held.message
        output.section("Held", list(filter(None, [held.cause, waits])), output.YELLOW)


def _print_versions(report: Explanation) -> None:
    if report.running or report.waiting:
        output.line(_running(report.running), output.BOLD)
    if waiting := report.waiting:
        output.line(f"Waiting: {Release(waiting.revision, waiting.version)}", output.BOLD)
        output.fields(waiting.changes, "")


def _running(running: Running | None) -> str:
    if not running:
        return "Running: nothing yet"
    release = Release(running.revision, running.version)
    if running.installed:
        return f"Running: {release}"
    if running.installed is None:
        return f"Given: {release}"
    earlier = f"; last known to run {running.last_installed}" if running.last_installed else ""
    return f"Given: {release}, {running.install_reason}{earlier}"


def _print_past(report: Explanation) -> None:
    if last := report.last_change:
        fields = f": {', '.join(last.fields)}" if last.fields else ""
        output.section("Last change", [f"{last.time}, to revision {last.revision}{fields}"])
    if report.revisions:
        output.line("Revisions, latest first", output.BOLD)
    for each in report.revisions:
        marks = [each.version, "live" if each.live else None, "seen to work" if each.good else None]
        output.line("  " + ", ".join(filter(None, [f"{each.revision} at {each.time}", *marks])))
        output.fields(each.changes, "  ")


def _print_value(traced: Value) -> None:
    listed = traced.value if isinstance(traced.value, list) else []
    output.line(f"  {traced.field}:" + ("" if listed else f" {output.value(traced.value)}"))
    for item in listed:
        output.line(f"    - {output.value(item)}")
    output.line(f"      from {traced.source}", output.DIM)
    for origin in traced.overrode:
        output.line(f"      overrode {output.value(origin.value)} from {origin.source}", output.DIM)
    if traced.note:
        output.line(f"      {traced.note}", output.YELLOW)
