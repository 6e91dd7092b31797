"""A Cluster as expressions see it, which is the same under Cluster API's v1beta1 and v1beta2.

A field that one version renamed has both names. One that cannot be worked out from the other version is
refused. Blanks are left out, because each version writes some that the other omits.
"""

import contextlib
import datetime
import fractions
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from addons import cel
from addons.core import objects
from addons.core.objects import Object
from addons.sources import providers

# Paths are under the spec, and `*` stands for each item of a list.
_CONTROL_PLANE = "topology.controlPlane"
_DEPLOYMENTS = "topology.workers.machineDeployments.*"
_POOLS = "topology.workers.machinePools.*"
_CHECKED = (_CONTROL_PLANE, _DEPLOYMENTS)
_MACHINES = (*_CHECKED, _POOLS)

_TIMEOUTS = {
    name: f"deletion.{name}Seconds"
    for name in ("nodeDeletionTimeout", "nodeDrainTimeout", "nodeVolumeDetachTimeout")
}
_CONDITIONS = {
    "machineHealthCheck.unhealthyConditions": "healthCheck.checks.unhealthyNodeConditions",
    "machineHealthCheck.unhealthyMachineConditions": "healthCheck.checks.unhealthyMachineConditions",
}
_HEALTH_CHECK = {
    "machineHealthCheck.enable": "healthCheck.enabled",
    "machineHealthCheck.nodeStartupTimeout": "healthCheck.checks.nodeStartupTimeoutSeconds",
    "machineHealthCheck.maxUnhealthy": "healthCheck.remediation.triggerIf.unhealthyLessThanOrEqualTo",
    "machineHealthCheck.unhealthyRange": "healthCheck.remediation.triggerIf.unhealthyInRange",
    "machineHealthCheck.remediationTemplate.apiVersion": "healthCheck.remediation.templateRef.apiVersion",
    "machineHealthCheck.remediationTemplate.kind": "healthCheck.remediation.templateRef.kind",
    "machineHealthCheck.remediationTemplate.name": "healthCheck.remediation.templateRef.name",
}
_STRATEGY = {
    "strategy.type": "rollout.strategy.type",
    "strategy.rollingUpdate.maxSurge": "rollout.strategy.rollingUpdate.maxSurge",
    "strategy.rollingUpdate.maxUnavailable": "rollout.strategy.rollingUpdate.maxUnavailable",
    "strategy.rollingUpdate.deletePolicy": "deletion.order",
    "strategy.remediation.maxInFlight": "healthCheck.remediation.maxInFlight",
}


def _under(places: Sequence[str], *fields: str) -> list[str]:
    return [f"{place}.{field}" for place in places for field in fields]


# Some places, and there v1beta1's name for a field with v1beta2's. One that ends in Seconds was a duration.
_RENAMED: tuple[tuple[Sequence[str], Mapping[str, str]], ...] = (
    (["topology"], {"class": "classRef.name", "classNamespace": "classRef.namespace"}),
    (_MACHINES, _TIMEOUTS),
    (
        _under(_under(_CHECKED, *_CONDITIONS, *_CONDITIONS.values()), "*"),
        {"timeout": "timeoutSeconds"},
    ),
    (_CHECKED, _CONDITIONS | _HEALTH_CHECK),
    ([_DEPLOYMENTS], _STRATEGY),
)
_REFERENCES = (*providers.FIELDS, *_under(_CHECKED, "machineHealthCheck.remediationTemplate"))
_VARIABLES = ("topology.variables.*", *_under(_MACHINES, "variables.overrides.*"))
_TIMES = _under(_CHECKED, "rollout")

# Some places, and there the fields that v1beta2 has dropped, each with what to write.
_DROPPED: tuple[tuple[Sequence[str], Mapping[str, str]], ...] = (
    (providers.FIELDS, {"apiVersion": "write apiGroup"}),
    (_REFERENCES, dict.fromkeys(("fieldPath", "resourceVersion", "uid"), "write kind and name")),
    (["topology"], {"rolloutAfter": "write controlPlane.rollout.after"}),
    (_VARIABLES, {"definitionFrom": "go by the variable's name"}),
)
# Where false or 0 means unset. In the others, such as replicas, it is a value.
_UNSET_BY_ZERO = ("paused", "port", "apiServerPort")

_SECONDS_IN = {"h": 3600, "m": 60, "s": 1}
_PER_SECOND = {"ms": 10**3, "us": 10**6, "\u00b5s": 10**6, "\u03bcs": 10**6, "ns": 10**9}
_TERM = re.compile(rf"([0-9]{{1,20}}(?:\.[0-9]{{0,20}})?|\.[0-9]{{1,20}})({'|'.join(_PER_SECOND)}|h|m|s)")
_DURATION = re.compile(rf"[-+]?(?:0|(?:{_TERM.pattern})+)")
_MOST_SECONDS = 2**31 - 1


def annotations(cluster: Object) -> Object:
    found = dict(objects.annotations(cluster))
    cause = f"the annotation {providers.CONVERSION_DATA} depends on Cluster API's version; read cluster.spec"
    cel.refuse(found, {providers.CONVERSION_DATA: cause})
    return found


def spec(cluster: Object) -> Object:
    """Raises `cel.Fault` for a duration that Cluster API would not take."""
    found: Object = _without_blanks(cluster["spec"])
    for places, names in _RENAMED:
        for place, fields in _each(found, places):
            for old, new in names.items():
                _under_both(fields, place, old, new)
    for _, reference in _each(found, providers.FIELDS):
        if group := str(reference.get("apiVersion", "")).rpartition("/")[0]:
            reference["apiGroup"] = group
    for _, reference in _each(found, _REFERENCES):
        reference["namespace"] = objects.namespace(cluster)
    for _, rollout in _each(found, _TIMES):
        _in_utc(rollout, "after")
    for places, cures in _DROPPED:
        for place, fields in _each(found, places):
            cel.refuse(fields, {name: _gone(place, name, cure) for name, cure in cures.items()})
    for place, reference in _each(found, providers.FIELDS):
        # Whoever passes a reference on needs the version in it.
        cure = "name the fields that you need, such as apiGroup, kind and name"
        cel.refuse(reference, {}, whole=_gone(place, "apiVersion", cure))
    return found


def _gone(place: str, name: str, cure: str) -> str:
    return f"{_name(place, name)} is not in Cluster API's v1beta2, so an upgrade would change this; {cure}"


def _name(place: str, field: str) -> str:
    return f"cluster.spec.{place.replace('.*', '[]')}.{field}"


def _without_blanks(value: Any, within: str = "") -> Any:
    """A copy, which shares only what is the user's own: labels, annotations and the values of variables."""
    if isinstance(value, list):
        return [_without_blanks(item, within) for item in value]
    if not isinstance(value, dict) or within in ("labels", "annotations"):
        return value
    kept = {}
    for name, inner in value.items():
        is_users = name == "value" and within in ("variables", "overrides")
        copy = inner if is_users else _without_blanks(inner, name)
        if is_users or copy or (copy == 0 and name not in _UNSET_BY_ZERO):
            kept[name] = copy
    return kept


def _each(fields: Object, places: Sequence[str]) -> Iterator[tuple[str, Object]]:
    for place in places:
        yield from ((place, each) for each in _at(fields, place.split(".")))


def _at(value: Any, steps: Sequence[str]) -> Iterator[Object]:
    if steps and steps[0] == "*":
        for item in value if isinstance(value, list) else ():
            yield from _at(item, steps[1:])
    elif isinstance(value, dict):
        yield from _at(value.get(steps[0]), steps[1:]) if steps else [value]


def _under_both(fields: Object, place: str, old: str, new: str) -> None:
    was, value = objects.dig(fields, *old.split(".")), objects.dig(fields, *new.split("."))
    is_duration = new.endswith("Seconds")
    if value is None and was is not None:
        value = _seconds(str(was), _name(place, old)) if is_duration else was
    if value is not None:
        _put(fields, new, value)
        _put(fields, old, _duration(value) if is_duration and isinstance(value, int) else value)


def _put(fields: Object, path: str, value: Any) -> None:
    *parents, name = path.split(".")
    for step in parents:
        if not isinstance(fields.get(step), dict):
            fields[step] = {}
        fields = fields[step]
    fields[name] = value


def _seconds(duration: str, name: str) -> int:
    """Cut to whole seconds, as Cluster API converts it."""
    if not _DURATION.fullmatch(duration):
        raise cel.Fault(f"{name} is not a duration such as 5m30s")
    total = sum(
        fractions.Fraction(number) * _SECONDS_IN.get(unit, 1) / _PER_SECOND.get(unit, 1)
        for number, unit in _TERM.findall(duration)
    )
    return min(int(-total if duration.startswith("-") else total), _MOST_SECONDS)


def _duration(total: int) -> str:
    """As Go writes it."""
    minutes, seconds = divmod(abs(total), 60)
    hours, minutes = divmod(minutes, 60)
    larger = f"{hours}h{minutes}m" if hours else f"{minutes}m" if minutes else ""
    return f"{'-' if total < 0 else ''}{larger}{seconds}s"


def _in_utc(fields: Object, name: str) -> None:
    """The stored version keeps a time as it was typed, and a conversion writes it as Go does."""
    with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):
        time = datetime.datetime.fromisoformat(fields[name])
        if time.tzinfo:
            fields[name] = time.astimezone(datetime.UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
