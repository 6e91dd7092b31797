"""Follow or steer an AddonRollout, which takes each change through the fleet wave by wave."""

import collections
import contextlib
import io
from collections.abc import Callable, Iterator, Sequence
from http import HTTPStatus
from typing import TYPE_CHECKING

import click

from addons.api import wire
from addons.api.wire import RolloutReason
from addons.cli import bars, catalog, flags, live, output, tenancy, waiting
from addons.core import objects
from addons.core.objects import Key, Object
from addons.core.problems import UserError, some
from addons.preview.settings import CANNOT_TELL
from addons.report import rollout_history, rollout_status
from addons.report.rollout_history import PastRun
from addons.report.rollout_status import RolloutStatus
from addons.rollout import requests, views
from addons.rollout.requests import RolloutRequest
from addons.tenancy.config import Config
from addons.tenancy.subnamespaces import SUB_NAMESPACES

if TYPE_CHECKING:
    from addons.runtime.snapshot_loader import SnapshotLoader

_EXITS: dict[str, int] = {RolloutReason.COMPLETE: 0, RolloutReason.UNSUPPORTED: 2, CANNOT_TELL: 2}
_COLOURS: dict[str, str] = {
    RolloutReason.COMPLETE: output.GREEN,
    **dict.fromkeys(
        (
            RolloutReason.PAUSED,
            RolloutReason.AWAITING_APPROVAL,
            RolloutReason.WAITING_FOR_WINDOW,
            RolloutReason.CLUSTERS_HELD,
        ),
        output.YELLOW,
    ),
    **dict.fromkeys(
        (RolloutReason.HALTED, RolloutReason.ROLLED_BACK, RolloutReason.NO_CANARY, RolloutReason.UNSUPPORTED),
        output.RED,
    ),
}
# The controller writes the same object, so a patch can lose a race.
_ATTEMPTS = 5

main = click.Group("rollout", help=__doc__)


def _query(
    kubeconfig: str | None,
    context: str | None,
    output: str | None,
    honor_skip_tls_verify: bool | None,
    install_packages: tuple[str, ...],
) -> live.Query:
    settings = catalog.plan_settings(honor_skip_tls_verify, install_packages)
    models = catalog.following(settings, honor_skip_tls_verify)
    return live.Query(kubeconfig, context, None, True, "", output, models, settings)


def _printing(kubeconfig: str | None, context: str | None, output: str | None) -> live.Query:
    return _query(kubeconfig, context, output, None, ())


def _login(kubeconfig: str | None, context: str | None) -> live.Query:
    return _printing(kubeconfig, context, None)


def _names(ctx: click.Context, param: click.Parameter, typed: str) -> list[str]:
    """Trouble offers nothing: a prompt is no place for errors."""
    query = _login(ctx.params.get("kubeconfig"), ctx.params.get("context"))
    with contextlib.suppress(UserError), contextlib.redirect_stderr(io.StringIO()):
        with live.connect(query) as loader:
            found = loader.snapshot([views.ROLLOUTS], "").all(views.ROLLOUTS)
        return sorted(name for name in map(objects.name, found) if name.startswith(typed))
    return []


def _name(text: str) -> str:
    if not text:
        raise click.BadParameter("is empty")
    return flags.name(text)


def _command(
    *shared: click.Parameter, needs_name: bool = True, **builders: Callable[..., object]
) -> Callable[..., click.Command]:
    def add(function: Callable[..., int]) -> click.Command:
        name = click.Argument(["name"], type=_name, required=needs_name, shell_complete=_names)
        command = flags.command(function.__doc__, name, *flags.LOGIN, *shared, **builders)(function)
        main.add_command(command)
        return command

    return add


@_command(live.OUTPUT, *flags.OVERRIDES, needs_name=False, query=_query)
@click.option("--addon", metavar="NAME,...", multiple=True, help="show, and wait for, only these addons")
@click.option("--wait", is_flag=True, help="follow it until it is complete, halted or rolled back")
@click.option("--timeout", type=flags.duration, default="1h", help="for --wait (default: 1h)")
@tenancy.option
def status(
    query: live.Query,
    name: str | None,
    addon: tuple[str, ...],
    wait: bool,
    timeout: float,
    tenancy_config: Config | None,
) -> int:
    """Draw each wave, and say what is waited for. NAME is not needed if there is one rollout.

    With --wait, exits 0 when it is complete, and 1 when it can go no further or the time is up.
    """

    def look(loader: "SnapshotLoader") -> RolloutStatus:
        nonlocal name
        name = chosen = name or _the_only(loader)
        _fetch(loader, chosen)
        live.learn_settings(loader, query)
        fleet, settings = live.look(loader, "", query, SUB_NAMESPACES), query.plan_settings
        trees = tenancy.in_force(tenancy_config, settings)

        def answer() -> RolloutStatus:
            return rollout_status.of(
                query.models,
                fleet,
                chosen,
                trees,
                workload_checks=settings.workload_checks,
                only=flags.listed(addon),
            )

        found = answer()
        other = settings.otherwise(answer)
        return rollout_status.with_doubt(found, other, settings.doubt) if other else found

    seen = waiting.until(query, timeout, look, _awaited) if wait else waiting.once(query, look)
    if query.output:
        output.data(seen, query.output)
    else:
        _print_status(seen)
    if wait and not seen.has_ended:
        output.notes([f"timed out while it is {seen.reason}"])
    return _EXITS.get(seen.reason, 1) if wait else 0


def _awaited(seen: RolloutStatus) -> str | None:
    if seen.has_ended:
        return None
    waves = " ".join(f"{each.name} {bars.bar(each.states)}" for each in seen.waves)
    return " ".join([waves, f"{seen.reason}: {seen.message}", *seen.notes]).strip()


def _print_status(seen: RolloutStatus) -> None:
    output.line(f"{wire.ROLLOUT.name} {seen.name}: {seen.reason}", _COLOURS.get(seen.reason, output.BOLD))
    for text in bars.lines(seen.waves):
        output.line(f"  {text}")
    for text in (seen.message, *seen.notes):
        output.line(text)
    if seen.reason not in (RolloutReason.HALTED, RolloutReason.ROLLED_BACK):
        # A halt's message names them.
        output.section("Failed", [f"{each.cluster}: {each.cause}" for each in seen.failures], output.RED)


@_command(live.OUTPUT, needs_name=False, query=_printing)
def history(query: live.Query, name: str | None) -> int:
    """List its runs, as far as the stored revisions tell."""
    with live.connect(query) as loader:
        name = name or _the_only(loader)
        rollout = _fetch(loader, name)
        live.learn_settings(loader, query)
        found = rollout_history.of(query.models, live.look(loader, "", query), rollout)
    if query.output:
        output.data({"items": found}, query.output)
        return 0
    for each in found:
        outcome = "Ended in a rollback" if each.outcome == rollout_history.RETURNED else each.outcome
        output.line(f"{each.started}  {each.addon}  {outcome}", output.BOLD)
        for text in _run_lines(each):
            output.line(f"  {text}")
    if not found:
        output.line(f"{wire.ROLLOUT.name} {name} has had no run.")
    return 0


def _run_lines(run: PastRun) -> Iterator[str]:
    alike = collections.defaultdict(list)
    for each in run.changes:
        fields = "not known" if each.fields is None else ", ".join(each.fields)
        result = each.result + (", then rolled back" if each.returned else "")
        alike[fields, result].append(each)
    for (fields, result), changes in alike.items():
        yield f"{result}: {_some([each.cluster for each in changes])}"
        yield f"  revisions: {_some([f'{each.before} -> {each.revision}' for each in changes])}"
        yield f"  fields: {fields}"
        if changes[0].cause:
            yield f"  cause: {_some([each.cause for each in changes])}"
    if not alike:
        yield "no stored revision is from this run"


def _some(texts: Sequence[str]) -> str:
    return some(list(dict.fromkeys(texts)))


@_command(query=_login)
def pause(query: live.Query, name: str) -> int:
    """Let no more clusters take a change until it is resumed."""
    return _ask(query, name, lambda rollout, _: requests.pause(rollout))


@_command(query=_login)
def resume(query: live.Query, name: str) -> int:
    """End a pause or a halt, and try rejected revisions again."""
    return _ask(query, name, lambda rollout, _: requests.resume(rollout))


@_command(query=_login)
@click.option("--addon", metavar="NAME,...", multiple=True, help="approve only these addons")
def approve(query: live.Query, name: str, addon: tuple[str, ...]) -> int:
    """Approve the wave that is waiting, and say what that releases."""
    return _ask(query, name, lambda rollout, _: requests.approve(rollout, flags.listed(addon)))


@_command(query=_login)
@click.option("--addon", metavar="NAME,...", multiple=True, help="roll back the last run of these addons")
def undo(query: live.Query, name: str, addon: tuple[str, ...]) -> int:
    """Roll back the current run, or else the last."""

    def request(rollout: Object, loader: "SnapshotLoader") -> RolloutRequest:
        def changed(names: list[str]) -> bool:
            # The right to patch the rollout is enough, so one who may not see the fleet is not refused.
            live.learn_settings(loader, query)
            fleet = live.whole_fleet(loader, query)
            return not fleet or rollout_history.has_left_a_change(query.models, fleet, rollout, names)

        return requests.undo(rollout, flags.listed(addon), changed)

    return _ask(query, name, request)


def _ask(query: live.Query, name: str, request: Callable[[Object, "SnapshotLoader"], RolloutRequest]) -> int:
    from addons.runtime.api import Refused

    with live.connect(query) as loader:
        for _ in range(_ATTEMPTS):
            rollout = _fetch(loader, name)
            patch, done = request(rollout, loader)
            try:
                loader.patch(wire.ROLLOUT, rollout, patch)
            except Refused as error:
                if error.code != HTTPStatus.CONFLICT:
                    raise
            else:
                for text in f"{objects.title(rollout)}: {done}".splitlines():
                    output.line(text)
                return 0
    raise UserError(f"{wire.ROLLOUT.name} {name} keeps changing, and nothing was written; try again")


def _the_only(loader: "SnapshotLoader") -> str:
    loader.require(wire.ROLLOUT)
    snapshot = loader.snapshot([views.ROLLOUTS], "")
    if snapshot.is_forbidden(views.ROLLOUTS):
        raise UserError(f"you may not list {wire.ROLLOUT.name}s")
    match sorted(map(objects.name, snapshot.all(views.ROLLOUTS))):
        case []:
            raise UserError(f"there is no {wire.ROLLOUT.name}")
        case [name]:
            return name
        case names:
            raise UserError(f"name one of the {wire.ROLLOUT.name}s: {', '.join(names)}")


def _fetch(loader: "SnapshotLoader", name: str) -> Object:
    loader.require(wire.ROLLOUT)
    (rollout,) = loader.fetch([(wire.ROLLOUT, Key("", name))])
    if not rollout:
        raise UserError(f"there is no {wire.ROLLOUT.name} {name}")
    return rollout
