"""Show what would change on the live fleet, field by field. Nothing is written.

With no file: is it safe to take over? With files: what would applying them do?
A FILE is YAML or JSON, a folder, or - for stdin.
Exits 0 if no values would change, 1 if some would, and 2 on trouble or if that cannot be known.
"""

import dataclasses
import functools
from collections.abc import Sequence
from http import HTTPStatus
from typing import TYPE_CHECKING

import click

from addons.api.wire import ROLLOUT
from addons.cli import flags, live, output, tenancy
from addons.core import objects
from addons.core.problems import UserError
from addons.core.snapshot import Snapshot
from addons.preview import comparison, proposal, trees
from addons.preview.inputs import Inputs
from addons.preview.proposal import Proposal
from addons.report import diff, diff_waves, grouping
from addons.report.changes import ClusterChange
from addons.report.diff import Comparison
from addons.report.diff_waves import WaveDiff
from addons.tenancy.config import Config
from addons.tenancy.subnamespaces import SUB_NAMESPACES

if TYPE_CHECKING:
    from addons.runtime.snapshot_loader import SnapshotLoader


@live.command(__doc__)
@click.argument("paths", metavar="[FILE]...", type=flags.FILE, nargs=-1)
@click.option("-f", "--filename", type=flags.FILE, multiple=True, help="a FILE, as kubectl has it")
@tenancy.option
def main(
    query: live.Query, paths: tuple[str, ...], filename: tuple[str, ...], tenancy_config: Config | None
) -> int:
    files, settings = paths + filename, query.plan_settings
    with live.connect(query) as loader:
        given = Inputs(query.models, files, query.namespace or loader.namespace or "default")
        namespace = _namespace(query, loader, given)
        live.learn_settings(loader, query)
        existing = loader.fetch([(each.kind, key) for (_, key), each in given.entries.items()])
        proposed = Proposal(given, existing, tenancy.in_force(tenancy_config, settings))
        snapshot, unknown, whole = _look(loader, namespace, query, proposed)
        answer = functools.partial(
            diff.answer,
            query.models,
            snapshot,
            proposed if files else None,
            namespace,
            live.selection(query),
            unknown,
        )
        found = answer()
        report, now, then, in_doubt = found.report, found.now, found.then, found.in_doubt
        # Where the controller's settings are not known, the answer must hold with them off and on.
        if other := settings.otherwise(answer):
            report, notes = diff.with_doubt(report, other.report, settings.doubt)
            in_doubt = in_doubt or other.in_doubt or bool(notes)
        changing = {each.key for each in report.clusters if each.values_change}
        if holds := {pair: hold for pair, hold in then.holds.items() if pair[1] in changing}:
            # The waves of the clusters that are shown wait for those of all others.
            fleet = None if whole else live.whole_fleet(loader, query)
            seen = proposed.on_whole_fleet(fleet, then) if fleet else then
            order = diff_waves.of(seen, holds, found.held, whole=whole or bool(fleet))
            report = dataclasses.replace(report, waves=order)
        errors = given.errors(comparison.caused_failures(then, now, found.shown))
        warnings = [given.locate(each, "warning: ") for each in comparison.caused_warnings(then, now)]

    if query.output:
        output.data(report, query.output)
    else:
        further = " and where the files propagate" if namespace and found.reached != {namespace} else ""
        _print(report, live.scope(namespace, query) + further, troubled=bool(errors))
    live.warn_if_empty(report.summary.clusters, namespace, query)
    output.notes([*given.warnings, *warnings, *errors])
    if errors or (in_doubt and not report.summary.values):
        return 2
    return int(report.summary.values > 0)


def _look(
    loader: "SnapshotLoader", namespace: str, query: live.Query, proposed: Proposal
) -> tuple[Snapshot, list[str], bool]:
    """As far as the files may reach, what the user's rights hide of that, and whether that is everywhere."""
    from addons.runtime.api import Refused

    extras = [SUB_NAMESPACES] if any(map(trees.is_link, proposed.in_trees)) else []
    unknown, whole = [], not namespace or bool(proposed.spreading)
    try:
        snapshot = live.look(loader, "" if whole else namespace, query, *extras)
    except Refused as error:
        if error.code != HTTPStatus.FORBIDDEN or not (namespace and proposed.spreading):
            raise
        snapshot, whole = live.look(loader, namespace, query, *extras), False
        cause = f"may reach beyond namespace {namespace}, where you may not look"
        unknown.append(f"{proposal.titles(proposed.spreading)}: {cause}")
    return snapshot, [*unknown, *proposed.unseen(loader.forbidden)], whole


def _namespace(query: live.Query, loader: "SnapshotLoader", given: Inputs) -> str:
    namespace = live.namespace(query, loader)
    for entry in given.entries.values() if namespace else ():
        if objects.namespace(entry.stored) != namespace and not query.namespace:
            # The files reach past the context's namespace, and so must the answer.
            return ""
        if entry.kind.namespaced and objects.namespace(entry.stored) != namespace:
            raise UserError(
                f"{entry.manifest.location}: {objects.title(entry.stored)} is not in namespace {namespace}"
            )
    return namespace


def _print(report: Comparison, where: str, *, troubled: bool) -> None:
    staged = set[str]().union(*(wave.clusters for wave in report.waves))
    heading = "Values that would change" + (" at once" if staged else "")
    _print_changes(heading, [each for each in report.clusters if str(each.key) not in staged], values=True)
    by_name = {str(each.key): each for each in report.clusters}
    for wave in report.waves:
        _print_changes(_heading(wave), [by_name[name] for name in wave.clusters], wave.notes, values=True)
    _print_changes(
        "Metadata that would change, with no effect on the workload cluster", report.clusters, values=False
    )
    for heading, items in (
        ("Not rendered, so any Secret stays as it is", report.not_rendered),
        ("Paused, so not compared", report.paused),
        ("Values that keep changing", report.flapping),
        ("Not known", report.unknown),
    ):
        if items:
            output.section(heading, items, output.YELLOW)
            output.line()
    if going := [f"{addon}, from {', '.join(clusters)}" for addon, clusters in report.uninstalls.items()]:
        output.section("Would be UNINSTALLED, and no undo brings back its data", going, output.RED)
        output.line()
    summary = report.summary
    if summary.values:
        values = f"values would change on {summary.values}"
    elif report.unknown or troubled:
        values = "cannot tell whether values would change"
    else:
        values = "no values would change"
    for addon, clusters in report.uninstalls.items():
        values += f"; {addon} would be UNINSTALLED from {len(clusters)}"
    metadata = f"; metadata alone on {summary.metadata_only}" if summary.metadata_only else ""
    output.line(f"{output.plural(summary.clusters, 'cluster')} in {where}: {values}{metadata}.")


def _heading(wave: WaveDiff) -> str:
    where = f"in wave {wave.wave} of" if wave.wave else "once released by"
    first = ", which goes first" if wave.first else ""
    return f"Values that would change {where} {ROLLOUT.name} {wave.rollout}{first}"


def _print_changes(
    heading: str, clusters: Sequence[ClusterChange], notes: Sequence[str] = (), *, values: bool
) -> None:
    if groups := grouping.groups(clusters, values=values):
        output.line(heading, output.BOLD)
        for note in notes:
            output.line(f"  note: {note}", output.YELLOW)
        for group in groups:
            output.group(group, "  ")
        output.line()
