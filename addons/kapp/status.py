"""How a config reports its state: conditions, the Events that go with them, and its share of the metrics."""

from collections.abc import Iterable

from addons.core import conditions, objects
from addons.core.conditions import Condition
from addons.core.objects import Object
from addons.core.plan import Event, Gauge, Sample
from addons.core.problems import Finding
from addons.kapp import install, wire
from addons.kapp.wire import Reason

BY_REASON = Gauge(
    "addons_configs", "Configs, by the reason for their state", label="reason", values=tuple(Reason)
)
CA_EXPIRY = Gauge(
    "addons_ca_expiry_timestamp_seconds", "When the first CA in any cluster's values expires", fold=min
)
BLOCKED_BY_PROFILES = Gauge(
    "addons_profile_failures",
    "Clusters whose profiles give no usable config",
    label="reason",
    values=(Reason.INVALID_INPUT, Reason.CONFLICT),
)


def rendered(warnings: Iterable[Finding]) -> Condition:
    notes = "".join(f" Warning: {warning}." for warning in warnings)
    return Condition(wire.READY, True, Reason.RENDERED, f"The Secret holds the current values.{notes}")


def not_ready(reason: Reason, message: str) -> Condition:
    return Condition(wire.READY, False, reason, message)


def alarms(config: Object, wanted: Iterable[Condition]) -> tuple[Event, ...]:
    """A Warning for each condition that has just gone bad."""
    return tuple(
        Event(config, condition.reason, condition.message)
        for condition in wanted
        if not condition.holds and condition.reason != install.IN_PROGRESS and not _stands(config, condition)
    )


def _stands(config: Object, condition: Condition) -> bool:
    stored = conditions.get(config.get("status"), condition.type) or {}
    return (stored.get("reason"), stored.get("message")) == (
        condition.reason,
        conditions.message_text(condition),
    )


def counted(reason: str) -> Sample:
    return Sample(BY_REASON, reason)


def is_ready(config: Object) -> bool:
    """Whether the stored status says that the current spec is rendered. Tanzu's CRD keeps only secretRef."""
    ready = conditions.get(config.get("status"), wire.READY)
    if ready is None:
        return bool(objects.dig(config, "status", "secretRef"))
    return bool(ready["status"] == "True" and ready.get("observedGeneration") == objects.generation(config))
