"""The fleet at a glance: a row for each config, and for each Cluster that has none."""

import dataclasses
from collections.abc import Iterator

from addons.core import conditions, objects
from addons.core.objects import Key
from addons.core.plan import Event, Write
from addons.kapp import changes, status, views, wire
from addons.kapp.forecast import Forecast, Outlook
from addons.kapp.wire import Reason

# States that only `addons status` reports, because no controller has written them.
PENDING = "Pending"
NO_CONFIG = "NoConfig"
IGNORED = "Ignored"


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

    @property
    def rank(self) -> tuple[int, str, str, str]:
        """Problems first."""
        flags = (self.ready is False, self.drift != "none", self.ready is None, bool(self.message), True)
        return flags.index(True), self.namespace, self.cluster or "", self.config or ""


def rows(forecast: Forecast) -> list[Row]:
    return sorted(_rows(forecast), key=lambda row: row.rank)


def _rows(forecast: Forecast) -> Iterator[Row]:
    served: set[Key | None] = set()
    for outlook in forecast.outlooks.values():
        served.add(outlook.cluster)
        yield _row(outlook, forecast)
    held_back = forecast.held_back()
    for key in map(objects.key, forecast.snapshot.all(views.CLUSTERS)):
        if key in served:
            continue
        if failure := _profile_failure(key, forecast):
            yield Row(*key, None, False, failure.reason, message=failure.message)
        elif key in held_back:
            yield Row(*key, None, False, Reason.PAUSED, message=held_back[key].problem.cause)
        else:
            yield Row(*key, None, None, NO_CONFIG)


def _profile_failure(cluster: Key | None, forecast: Forecast) -> Event | None:
    step = forecast.generating.get(cluster) if cluster else None
    return next(iter(step.plan.events), None) if step else None


def _row(outlook: Outlook, forecast: Forecast) -> Row:
    config, writes = outlook.config, outlook.step.plan.writes
    namespace, name = objects.key(config)

    def row(ready: bool | None, reason: str, message: str) -> Row:
        return Row(
            namespace, outlook.cluster and outlook.cluster.name, name, ready, reason, _drift(writes), message
        )

    if outlook.reason is None:
        return row(None, IGNORED, outlook.message)
    if outlook.reason == Reason.PAUSED:
        return row(status.is_ready(config), outlook.reason, outlook.message)
    if outlook.reason != Reason.RENDERED:
        return row(False, outlook.reason, outlook.message)
    if failure := _profile_failure(outlook.cluster, forecast):
        return row(False, failure.reason, failure.message)
    stored = conditions.get(config.get("status"), wire.READY) or {}
    if stored.get("reason") == Reason.WRITE_FAILED:
        return row(False, stored["reason"], stored["message"])
    if changes.changes_values(each for each in writes if each.view is views.SECRETS) or not status.is_ready(
        config
    ):
        return row(False, PENDING, "not written yet; if that lasts, see the config's Events")
    notes = [f"Warning: {warning}" for warning in outlook.step.plan.warnings]
    installed = conditions.get(config.get("status"), wire.INSTALLED)
    if installed and installed["status"] != "True":
        notes.append(f"{installed['reason']}: {installed['message']}")
    return row(True, outlook.reason, "; ".join(notes))


def _drift(writes: tuple[Write, ...]) -> str:
    if changes.changes_values(writes):
        return "values"
    return "metadata" if changes.describe(writes) else "none"
