"""Show each cluster's config, whether it is ready and why, and any drift. Failures come first.

With --wait, exits 1 if some config is still not ready at the timeout, or with --for installed, if some
install is still not proven. With --for installed, it exits 1 at once if nothing has an install.
"""

import dataclasses
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from addons.cli import flags, live, output, status_tables, waiting
from addons.core.objects import Key
from addons.core.snapshot import Snapshot
from addons.preview import forecast, scope
from addons.report import doubts, overview, status
from addons.report.status import Row, Totals

if TYPE_CHECKING:
    from addons.runtime.snapshot_loader import SnapshotLoader


@dataclasses.dataclass(frozen=True)
class _Seen:
    namespace: str
    rows: list[Row]


@live.command(__doc__)
@click.option("--by", type=click.Choice(["addon"]), help="a line for each addon and wave, not each cluster")
@click.option("--wait", is_flag=True, help="block until every config is ready")
@click.option(
    "--for",
    "goal",
    type=click.Choice(["ready", "installed"]),
    help="with --wait: `installed` also waits for proof of each install",
)
@click.option("--timeout", type=flags.duration, default="5m", help="for --wait (default: 5m)")
def main(query: live.Query, by: str | None, wait: bool, goal: str | None, timeout: float) -> int:
    if goal and not wait:
        raise click.UsageError("--for needs --wait")
    proof = goal == "installed"
    selected = live.selection(query)

    def look(loader: "SnapshotLoader") -> _Seen:
        namespace = live.namespace(query, loader)
        live.learn_settings(loader, query)
        snapshot, settings = live.look(loader, namespace, query), query.plan_settings
        rows = rows_of(snapshot.copy())
        if others := settings.otherwise(lambda: rows_of(snapshot)):
            rows = status.with_doubt(rows, others, settings.doubt)
        return _Seen(namespace, rows)

    def rows_of(snapshot: Snapshot) -> list[Row]:
        foreseen = forecast.forecast(query.models, snapshot)
        scope.require_chosen(query.models, foreseen.snapshot)
        rows = [
            row
            for row in status.rows(foreseen, list(scope.unseen(query.models, foreseen.snapshot)))
            if selected(Key(row.namespace, row.cluster or ""), foreseen.snapshot)
        ]
        return status.with_unseen_installs(rows, doubts.unseen_installs(foreseen))

    def awaited(seen: _Seen) -> str | None:
        return None if proof and _has_no_install(seen.rows) else _awaited(seen.rows, proof)

    seen = waiting.until(query, timeout, look, awaited) if wait else waiting.once(query, look)
    namespace, rows, totals = seen.namespace, seen.rows, status.totals(seen.rows)
    if query.output:
        output.data({"items": overview.by_addon(rows) if by else rows, "totals": totals}, query.output)
    else:
        _print(rows, totals, live.scope(namespace, query), by_addon=bool(by))
    live.warn_if_empty(len(rows), namespace, query)
    if not wait:
        return 0
    if proof and _has_no_install(rows):
        cause = f"nothing in {live.scope(namespace, query)} has an install to wait for"
        output.notes([f"error: {cause}; add one, or use --for ready to wait for the values alone"])
        return 1
    output.notes(_last_words(rows, totals, proof))
    return 1 if awaited(seen) else 0


def _has_no_install(rows: list[Row]) -> bool:
    """A config that is held, or cannot be rendered, may yet turn out to have one."""
    known = all(row.ready is not False or row.reason == status.PENDING for row in rows)
    return known and all(row.install_reason is None for row in rows)


def _awaited(rows: list[Row], proof: bool) -> str | None:
    totals = status.totals(rows)
    first = next((row for row in rows if row.ready is False or (proof and row.installed is False)), None)
    if first is None:
        return None
    name = f"{first.addon} on {first.name}"
    if first.ready is False:
        return (
            f"{totals.ready} of {totals.ready + totals.not_ready} ready; waiting for {name} ({first.reason})"
        )
    installs = sum(row.installed is not None for row in rows)
    return f"{totals.installed} of {installs} installed; waiting for {name} ({first.install_reason})"


def _last_words(rows: list[Row], totals: Totals, proof: bool) -> Iterator[str]:
    if proof and (unproven := sum(row.ready is True and row.install_reason is None for row in rows)):
        yield f"warning: nothing proves what runs on {output.plural(unproven, 'cluster')} with no install"
    if totals.not_ready:
        yield f"timed out with {totals.not_ready} not ready{_installs(totals)}"
    elif _awaited(rows, proof):
        yield f"timed out{_installs(totals)}"


def _installs(totals: Totals) -> str:
    if not (totals.installed or totals.installs_unfinished or totals.installs_failed):
        return ""
    others = f"{totals.installs_unfinished} unfinished, {totals.installs_failed} failed"
    return f"; installs: {totals.installed} proven, {others}"


def _print(rows: list[Row], totals: Totals, where: str, *, by_addon: bool) -> None:
    if headlines := list(overview.headlines(rows)):
        for each in headlines:
            output.line(each, output.RED)
        output.line()
    if by_addon:
        status_tables.of_addons(overview.by_addon(rows))
    else:
        status_tables.of_clusters(rows)
    failed = sum(bool(row.failure) for row in rows if row.ready is False)
    of_which = ", ".join(
        f"{count} {word}" for count, word in ((failed, "failed"), (totals.held, "held")) if count
    )
    not_ready = f"{totals.not_ready} not ready" + (f" ({of_which})" if of_which else "")
    output.line(
        f"In {where}: {totals.ready} ready, {not_ready}, {totals.drifted} drifted, "
        f"{totals.no_config} with no config{_installs(totals)}."
    )
