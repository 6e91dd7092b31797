"""What `status` says: a row for each config, and for each Cluster or Secret that has none."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence

from addons.api import wire
from addons.api.wire import InstallReason, Reason
from addons.controllers import config_status
from addons.controllers.results import Result
from addons.core import conditions, objects
from addons.core.objects import SECRET, Key
from addons.preview import flapping
from addons.preview.forecast import Forecast
from addons.preview.outlook import Outlook
from addons.preview.settings import CANNOT_TELL
from addons.report import standing
from addons.report.standing import Failure, Release, Standing
from addons.rollout import placement
from addons.targets.addon import Addon

# States that only `addons status` reports, because no controller has written them.
PENDING = "Pending"
NO_CONFIG = "NoConfig"
IGNORED = "Ignored"
ORPHANED = "Orphaned"
# Of drift.
UNKNOWN = "unknown"


@dataclasses.dataclass(frozen=True)
class Row:
    namespace: str
    cluster: str | None
    config: str | None
    # None where there is nothing to be ready.
    ready: bool | None
    reason: str
    drift: str = "none"
    message: str = ""
    revision: str | None = None
    # None for a config with no install, or one that is uninstalled.
    installed: bool | None = None
    install_reason: str | None = None
    installed_revision: str | None = None
    version: str | None = None
    # None for a Cluster that has none.
    addon: str | None = None
    failure: Failure | None = None
    given: Release | None = None
    waiting: Release | None = None
    rollout: str | None = None
    wave: str | None = None
    wave_position: int = dataclasses.field(default=0, repr=False)
    # Why its rollout has halted, if it has.
    halt: str | None = None
    # A change waits, and no wave will bring it.
    is_pinned: bool = dataclasses.field(default=False, repr=False)

    @property
    def name(self) -> str:
        return f"{self.namespace}/{self.cluster or self.config}"

    @property
    def severity(self) -> int:
        """The worst is 0. What is held comes after all that could be the cause of that."""
        flags = (
            bool(self.failure),
            self.ready is False and self.reason != Reason.HELD,
            self.installed is False,
            self.ready is False,
            self.drift != "none",
            self.ready is None,
            bool(self.message),
            True,
        )
        return flags.index(True)

    @property
    def rank(self) -> tuple[int, str, str, str]:
        return self.severity, self.namespace, self.cluster or "", self.config or ""


def rows(forecast: Forecast, unseen: Sequence[tuple[Addon, str]] = ()) -> list[Row]:
    found = list(_rows(forecast))
    for addon, cause in unseen:
        found = [(its, row) for its, row in found if its != addon]
        having = (
            addon.cluster_of(objects.key(each), wire.Part.VALUES) for each in addon.secrets(forecast.snapshot)
        )
        found += (
            (addon, Row(*key, None, False, Reason.MISSING_REFERENCE, message=cause)) for key in having if key
        )
    listed = [dataclasses.replace(row, addon=addon.name) for addon, row in found]
    configured = {(row.namespace, row.cluster) for row in listed if row.reason != ORPHANED}
    listed += (Row(*key, None, None, NO_CONFIG) for key in forecast.clusters - configured)
    return sorted(listed, key=lambda row: (row.rank, row.addon or "", row.reason))


@dataclasses.dataclass(frozen=True)
class Totals:
    ready: int
    not_ready: int
    drifted: int
    no_config: int
    installed: int
    installs_unfinished: int
    installs_failed: int
    failed: int
    held: int


def totals(rows: Sequence[Row]) -> Totals:
    unfinished = sum(row.install_reason in wire.UNFINISHED for row in rows)
    return Totals(
        ready=sum(row.ready is True for row in rows),
        not_ready=sum(row.ready is False for row in rows),
        drifted=sum(row.drift not in ("none", UNKNOWN) for row in rows),
        no_config=sum(row.reason == NO_CONFIG for row in rows),
        installed=sum(row.installed is True for row in rows),
        installs_unfinished=unfinished,
        installs_failed=sum(row.installed is False for row in rows) - unfinished,
        failed=sum(bool(row.failure) for row in rows),
        held=sum(row.reason == Reason.HELD for row in rows),
    )


def _rows(forecast: Forecast) -> Iterator[tuple[Addon, Row]]:
    blocked = {(each.addon, each.cluster): each.blocked for each in forecast.outlooks if each.blocked}
    paused = {
        (addon, objects.key(each.obj)): each.problem.cause for addon, each in forecast.awaiting_resume()
    }
    flaps = flapping.causes(forecast)
    left = {(each.addon, each.cluster): _left_behind(each) for each in forecast.outlooks if each.case}
    standings = forecast.snapshot.evaluate(standing.of, forecast.configs)
    for outlook in forecast.configs:
        namespace, name = objects.key(outlook.config)
        ready, reason, message = _state(outlook, blocked.get((outlook.addon, outlook.cluster)))
        flap = outlook.cluster and flaps.get((outlook.addon, outlook.cluster))
        if flap and (ready or reason == PENDING):
            ready, reason, message = False, Reason.CONFLICT, flap
        cluster = outlook.cluster.name if outlook.cluster else None
        row = Row(namespace, cluster, name, ready, reason, _drift(outlook), message)
        yield outlook.addon, _with_standing(row, outlook, standings[outlook])
    served = {(each.addon, each.cluster) for each in forecast.configs}
    for addon in forecast.addons:
        for key in map(objects.key, forecast.snapshot.all(addon.views.clusters)):
            if (addon, key) in served:
                continue
            if failure := blocked.get((addon, key)):
                yield addon, Row(*key, None, False, failure.reason, message=failure.message)
            elif cause := paused.get((addon, key)):
                yield addon, Row(*key, None, False, Reason.PAUSED, message=cause)
        for secret in addon.secrets(forecast.snapshot):
            named = addon.cluster_of(objects.key(secret), wire.Part.VALUES)
            if named and (addon, named) not in served and not objects.is_deleting(secret):
                exists = forecast.snapshot.get(addon.views.clusters, named)
                lost = "its config, and keeps its last values" if exists else "its config and its Cluster"
                message = _joined(f"Secret {objects.name(secret)} has lost {lost}", left.get((addon, named)))
                yield addon, Row(*named, None, None, ORPHANED, message=message)


def _left_behind(outlook: Outlook) -> str:
    return _joined(*(each.left for each in outlook.case.observed.found.values())) if outlook.case else ""


def _joined(*messages: str | None) -> str:
    return "; ".join(filter(None, messages))


def _state(outlook: Outlook, profile_failure: Result | None) -> tuple[bool | None, str, str]:
    """Whether a config is ready, the reason, and the message."""
    config, planned = outlook.config, outlook.plan
    if outlook.reason is None and outlook.failure:
        return False, Reason.INVALID_INPUT, outlook.message
    if outlook.reason is None:
        return None, IGNORED, outlook.message
    if outlook.reason == Reason.PAUSED:
        return config_status.is_ready(config), outlook.reason, outlook.message
    if outlook.reason != Reason.RENDERED:
        return False, outlook.reason, outlook.message
    if profile_failure:
        return False, profile_failure.reason, profile_failure.message
    stored = conditions.get(config.get("status"), wire.READY) or {}
    # Only the controller knows what it is refused.
    if stored.get("reason") in (Reason.WRITE_FAILED, Reason.FORBIDDEN):
        return False, stored["reason"], stored["message"]
    unwritten = any(each.view.kind == SECRET for each in outlook.value_writes)
    if unwritten or not config_status.is_ready(config):
        return False, PENDING, "not written yet; if that lasts, see the config's Events"
    return True, outlook.reason, "; ".join(f"Warning: {warning}" for warning in planned.warnings)


def _with_standing(row: Row, outlook: Outlook, its: Standing) -> Row:
    revision = outlook.delivery.choice.revision if outlook.delivery else None
    row = dataclasses.replace(
        row,
        revision=revision.id if revision else None,
        failure=its.failure,
        given=its.given,
        waiting=its.waiting,
    )
    if outlook.hold and outlook.case and placement.skipped_by(outlook.case.target):
        row = dataclasses.replace(row, is_pinned=True)
    if wave := its.wave:
        row = dataclasses.replace(
            row, rollout=wave.rollout, wave=wave.name, wave_position=wave.position, halt=wave.halt
        )
    note = _left_behind(outlook)
    if installed := its.installed:
        is_told = installed.holds or (its.failure and its.failure.cause == installed.message)
        note = "" if is_told else f"{installed.reason}: {installed.message}"
        row = dataclasses.replace(
            row,
            installed=None if installed.reason == InstallReason.UNINSTALLED else installed.holds,
            install_reason=installed.reason,
            installed_revision=its.proven.revision if its.proven else None,
            version=its.proven.version if its.proven else None,
        )
    if not (failure := its.failure):
        return dataclasses.replace(row, message=_joined(row.message, note))
    # That a rollout holds the change that failed goes without saying.
    is_implied = its.waiting and its.waiting.revision == failure.revision
    row = dataclasses.replace(row, message=_joined(str(failure), "" if is_implied else row.message, note))
    return dataclasses.replace(row, ready=False, reason=failure.reason) if failure.is_verdict else row


def _drift(outlook: Outlook) -> str:
    if outlook.value_writes:
        return "values"
    return "metadata" if outlook.writes else "none"


def with_doubt(off: Sequence[Row], on: Sequence[Row], doubt: str) -> list[Row]:
    """`off` and `on` are the answers with the settings that are not known taken as off, and as on."""
    others = {(each.namespace, each.cluster, each.config, each.addon): each for each in on}
    rows = [
        _of_row(each, others.get((each.namespace, each.cluster, each.config, each.addon), each), doubt)
        for each in off
    ]
    return sorted(rows, key=lambda row: row.rank)


def _of_row(off: Row, on: Row, doubt: str) -> Row:
    """Of an install, the first has the controller's own word, if there is any."""
    if off.ready != on.ready:
        return dataclasses.replace(off, ready=False, reason=CANNOT_TELL, drift=UNKNOWN, message=doubt)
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
    message = _joined(row.message, f"cannot tell its drift: {cause}")
    return dataclasses.replace(row, drift=UNKNOWN, message=message)
