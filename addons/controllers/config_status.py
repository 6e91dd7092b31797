"""How a config reports its state: conditions, the Events that go with them, and its share of the metrics."""

import dataclasses
import datetime
from collections.abc import Iterable
from typing import Any

from addons.api import wire
from addons.api.configs import ConfigStatus
from addons.api.fields import Field
from addons.api.wire import InstallReason, Part, Reason
from addons.controllers.results import Result
from addons.core import conditions, objects, plan
from addons.core.conditions import Condition
from addons.core.objects import Object
from addons.core.plan import Event, Gauge, Plan, Sample, Stalled
from addons.delivery.revisions import ABSENT
from addons.delivery.steps import Delivery
from addons.targets import binding
from addons.targets.addon import Addon
from addons.targets.binding import Pair
from addons.targets.rendering import Rendering
from addons.targets.target import Target

_BY = (wire.ADDON_METRIC_LABEL,)
BY_REASON = Gauge(
    "addons_configs", "Configs, by the reason for their state", label="reason", values=tuple(Reason), by=_BY
)
INSTALLS = Gauge(
    "addons_installs",
    "Installs, by the reason for their state",
    label="reason",
    values=tuple(each for each in InstallReason if each is not InstallReason.CANNOT_TELL),
    by=_BY,
)
CA_EXPIRY = Gauge(
    "addons_ca_expiry_timestamp_seconds",
    "When the first CA in any cluster's values expires",
    fold=min,
    by=_BY,
)
BLOCKED_BY_PROFILES = Gauge(
    "addons_profile_failures",
    "Clusters whose profiles give no usable config",
    label="reason",
    values=(
        Reason.INVALID_INPUT,
        Reason.CONFLICT,
        Reason.MISSING_REFERENCE,
        Reason.PROFILES_CHANGED,
        Reason.FORBIDDEN,
    ),
    by=_BY,
)


def counted(addon: Addon, reason: str, gauge: Gauge = BY_REASON) -> Sample:
    return Sample(gauge, reason, about=(addon.name,))


def paused(addon: Addon, config: Object, now: datetime.datetime, cause: str) -> Plan:
    wanted = [Condition(wire.PAUSED, True, Reason.PAUSED, cause)]
    if objects.dig(conditions.get(config.get("status"), wire.READY), "status") == "True" and not is_ready(
        config
    ):
        # Whoever goes by the status's own generation would take an edit for done.
        wanted.append(Condition(wire.READY, False, Reason.PAUSED, f"An edit waits, because {cause}"))
    return Plan(
        status=wire.VERDICTS.status(config, now, wanted),
        samples=(counted(addon, Reason.PAUSED),),
        result=Result(Reason.PAUSED, cause),
    )


def rendered(rendering: Rendering, delivery: Delivery) -> Result:
    notes = "".join(f" Warning: {warning}." for warning in (*rendering.warnings, *delivery.warnings))
    if hold := delivery.choice.hold:
        has = "The Secret keeps its values" if _has_values(delivery) else "There are no values yet"
        return Result(hold.reason, f"{has}: {hold.cause}.{notes}", rendering, delivery)
    has = "The Secret holds the current values" if _has_values(delivery) else "Its profiles say Absent"
    return Result(Reason.RENDERED, f"{has}.{notes}", rendering, delivery)


def _has_values(delivery: Delivery) -> bool:
    return delivery.choice.revision not in (None, ABSENT)


def report(target: Target, result: Result) -> Plan:
    addon, reader = target.addon, target.reader
    return report_on(addon, binding.bind(addon, target.config, reader), reader.now, result)


def stalled(target: Target, result: Result, again: float) -> Plan:
    assert result.failure
    if result.reason == Reason.WAITING:
        # What is not there yet is nobody's fault.
        waiting = report(target, dataclasses.replace(result, failure=None))
        return dataclasses.replace(waiting, warnings=(result.failure,), outcome=plan.after(again))
    return dataclasses.replace(report(target, result), outcome=Stalled(result.failure, again))


def report_on(addon: Addon, pair: Pair, now: datetime.datetime, result: Result) -> Plan:
    """The status, Events and samples that go with a result."""
    config, delivery, rendering = pair.config, result.delivery, result.rendering
    samples, outdated = [counted(addon, result.reason)], [wire.PAUSED]
    if delivery and delivery.installed:
        samples.append(counted(addon, delivery.installed.reason, INSTALLS))
    else:
        outdated.append(wire.INSTALLED)
    if rendering and rendering.ca_expiry:
        samples.append(Sample(CA_EXPIRY, value=rendering.ca_expiry.timestamp(), about=(addon.name,)))
    # A copy that loses is about to be removed, which is no cause for alarm.
    quiet = result.reason == Reason.CONFLICT and addon.model.is_copy(config)
    return Plan(
        status=wire.VERDICTS.status(config, now, result.conditions, outdated) | _fields(addon, pair, result),
        events=() if quiet else _alarms(config, result.conditions),
        warnings=(*(rendering.warnings if rendering else ()), *(delivery.warnings if delivery else ())),
        samples=tuple(samples),
        result=result,
    )


def _fields(addon: Addon, pair: Pair, result: Result) -> Object:
    """None removes a field, and one that is left out stays."""
    fields: dict[Field[Any], object] = {
        ConfigStatus.cluster_name: pair.link.cluster.name if pair.link else None
    }
    delivery = result.delivery
    if pair.link and result.rendering and result.reason != Reason.WRITE_FAILED:
        has_values = not delivery or _has_values(delivery)
        fields[ConfigStatus.secret_ref] = (
            addon.key(pair.link.cluster, Part.VALUES).name if has_values else None
        )
    if result.reason != Reason.WRITE_FAILED:
        # Other configs go without, or each rotation of a CA would cost them a second write.
        stored = delivery and delivery.choice.record and delivery.choice.revision
        fields[ConfigStatus.revision] = stored.id if stored else None
        if not (delivery and delivery.installed) or delivery.installed.reason == InstallReason.UNINSTALLED:
            fields |= {ConfigStatus.installed_revision: None, ConfigStatus.version: None}
    # These go with the condition `Installed`, which is written even if another write has failed.
    fields[ConfigStatus.install_generation] = delivery.generation if delivery else None
    if delivery and delivery.installed and delivery.installed.holds and delivery.choice.revision:
        fields |= {
            ConfigStatus.installed_revision: delivery.choice.revision.id,
            ConfigStatus.version: delivery.version,
        }
    return {field.key: value for field, value in fields.items()}


def _alarms(config: Object, wanted: Iterable[Condition]) -> tuple[Event, ...]:
    """A Warning for each condition that has just gone bad."""
    return tuple(
        Event(config, each.reason, each.message)
        for each in wanted
        if not each.holds
        and each.reason not in (Reason.HELD, *wire.UNFINISHED, *wire.FINISHED)
        and not conditions.stands(config, each)
    )


def stored_lack(config: Object) -> Condition | None:
    """`Reconciling` or `Stalled`, as the stored status has it of the current spec."""
    stored = filter(
        None, (conditions.get(config.get("status"), each) for each in (wire.READY, wire.INSTALLED))
    )
    return wire.VERDICTS.summary(
        Condition(each["type"], None, each["reason"], each["message"])
        for each in stored
        if each.get("observedGeneration") == objects.generation(config)
    )


def is_ready(config: Object) -> bool:
    """Whether the stored status says that the current spec is rendered. A neighbour's CRD may keep none."""
    ready = conditions.get(config.get("status"), wire.READY)
    if ready is None:
        return bool(ConfigStatus.of(config).secret_ref)
    return bool(ready["status"] == "True" and ready.get("observedGeneration") == objects.generation(config))
