"""Show what would change on the live fleet, field by field. Nothing is written.

With no file: is it safe to take over? With files: what would applying them do?
A FILE is YAML or JSON, a folder, or - for stdin.
Exits 0 if no values would change, 1 if some would, and 2 on trouble or if that cannot be known.
With --prune, it also exits 1 if an addon would no longer be managed on some cluster, or a rollout would go.
"""

import dataclasses
import functools
from http import HTTPStatus
from typing import TYPE_CHECKING

import click

from addons.cli import diff_sections, flags, live, manifests, output, sections, tenancy
from addons.core import objects
from addons.core.problems import UserError, merged
from addons.core.snapshot import Snapshot
from addons.preview import comparison, proposal, trees
from addons.preview.inputs import Inputs
from addons.preview.proposal import Proposal
from addons.report import diff, diff_waves, manifest_diff
from addons.tenancy.config import Config
from addons.tenancy.subnamespaces import SUB_NAMESPACES

if TYPE_CHECKING:
    from addons.runtime.snapshot_loader import SnapshotLoader


_FORMS = click.Option(
    ["-o", "--output"],
    type=click.Choice(["json", "yaml", "markdown"]),
    help="print for programs, or for a comment on a pull request",
)


@live.command(__doc__, _FORMS)
@click.argument("paths", metavar="[FILE]...", type=flags.FILE, nargs=-1)
@click.option("-f", "--filename", type=flags.FILE, multiple=True, help="a FILE, as kubectl has it")
@click.option(
    "--prune", is_flag=True, help="take the profiles, configs and rollouts that the files lack as deleted"
)
@manifests.options("also show what Helm would make of the changes")
@tenancy.option
def main(
    query: live.Query,
    paths: tuple[str, ...],
    filename: tuple[str, ...],
    prune: bool,
    with_manifests: bool,
    api_versions: tuple[str, ...],
    tenancy_config: Config | None,
) -> int:
    files, settings = paths + filename, query.plan_settings
    if prune and not files:
        raise click.UsageError("--prune needs a FILE")
    charts = manifests.charts(with_manifests, api_versions)
    with live.connect(query) as loader:
        given = Inputs(query.models, files, query.namespace or loader.namespace or "default")
        # A context's namespace must not hide a profile that has been removed.
        namespace = "" if prune and not query.namespace else _namespace(query, loader, given)
        live.learn_settings(loader, query)
        existing = loader.fetch([(each.kind, key) for (_, key), each in given.entries.items()])
        proposed = Proposal(
            given, existing, tenancy.in_force(tenancy_config, settings), namespace if prune else None
        )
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
        holds = {
            pair: hold
            for pair, hold in then.holds.items()
            if pair[1] in changing and hold.rollout not in report.pruned_rollouts
        }
        if holds:
            # The waves of the clusters that are shown wait for those of all others.
            fleet = None if whole else live.whole_fleet(loader, query)
            seen = proposed.on_whole_fleet(fleet, then) if fleet else then
            order = diff_waves.of(seen, holds, found.held, whole=whole or bool(fleet))
            report = dataclasses.replace(report, waves=order, at_once=diff.at_once(then, changing))
        errors = given.errors(comparison.caused_failures(then, now, found.shown))
        caused = (given.locate(each, "warning: ") for each in comparison.caused_warnings(then, now))
        warnings: list[object] = [*given.warnings, *caused]
        if charts:
            pairs = zip(given.entries, existing, strict=True)
            brought = {key for (kind, key), has in pairs if kind == objects.SECRET.name and not has}
            made = manifest_diff.answer(charts, now, then, changing, brought)
            report = dataclasses.replace(report, manifests=made.blocks, unknown=report.unknown + made.unknown)
            errors += (error for each in merged(made.errors) for error in given.explained(each))
            warnings += [*(given.locate(each, "warning: ") for each in made.warnings), *made.notes]

    if prune and namespace:
        warnings.append(
            "warning: with -n, --prune leaves the profiles and rollouts, which are in no namespace"
        )
    further = " and where the files propagate" if namespace and found.reached != {namespace} else ""
    verdict = diff_sections.verdict(report, live.scope(namespace, query) + further, errors=len(errors))
    if query.output == "markdown":
        # A comment is made from stdout alone.
        faults = sections.listing("Errors", errors, output.RED), sections.listing("Warnings", warnings)
        sections.print_markdown([*faults, *diff_sections.sections(report)], verdict)
    elif query.output:
        output.data(report, query.output)
    else:
        sections.print_text(diff_sections.sections(report), verdict)
    live.warn_if_empty(report.summary.clusters, namespace, query)
    output.notes([*warnings, *errors])
    if errors or (in_doubt and not report.summary.values):
        return 2
    return int(bool(report.summary.values or report.pruned_rollouts or (prune and report.unmanaged)))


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
