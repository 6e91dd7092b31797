"""What expressions see. Each variable is worked out when an expression first names it."""

import contextlib
import functools
from typing import Any, NamedTuple

from addons import cel
from addons.api import wire
from addons.api.errors import Unrenderable
from addons.core import objects, redaction
from addons.core.objects import Object
from addons.renderers.template import versions
from addons.renderers.template.budget import Budget
from addons.sources import network, topology
from addons.sources.settings import Sources

# What an expression may read. Each is a property of `Facts`.
VARIABLES = (
    cel.Variable("cluster"),
    cel.Variable("variables"),
    cel.Variable("network", ("serviceRanges", "podRanges", "serviceDomain", "dnsIP", "ipFamily")),
    cel.Variable("proxy", ("http", "https", "noProxy")),
    cel.Variable("trust", ("caCerts",)),
)
_WITHHELD = "it fails, and the cause is withheld because it may quote a password"


class Evaluated(NamedTuple):
    value: Any
    # It depends on a credential in a way that the reports' masks would not catch.
    is_secret: bool


class Facts:
    def __init__(self, cluster: Object, sources: Sources, budget: Budget) -> None:
        self.budget = budget
        self._masks: Object = {}
        self._cluster, self._sources = cluster, sources
        self.title = objects.title(cluster)

    def answer(self, text: str) -> Evaluated:
        """Raises `cel.Fault`, or `Unrenderable` for a source that cannot be read."""
        expression = cel.compiled(text, VARIABLES)
        inputs = {name: getattr(self, name) for name in sorted(expression.reads)}
        for name in sorted(inputs.keys() - self._masks.keys()):
            self.budget.masking(inputs[name])
            mask = _masked(inputs[name], name)
            self._masks[name] = inputs[name] if mask == inputs[name] else mask
        masked = {name: self._masks[name] for name in inputs}
        if all(masked[name] is inputs[name] for name in inputs):
            return Evaluated(expression.evaluate(inputs, self.budget), False)
        # Whatever is the same without the credentials can tell nothing of them.
        harmless = _outcome(expression, masked, self.budget)
        try:
            value = expression.evaluate(inputs, self.budget)
        except cel.Exhausted:
            raise
        except cel.Fault:
            raise (harmless if isinstance(harmless, cel.Fault) else cel.Fault(_WITHHELD)) from None
        self.budget.masking([value, harmless])
        return Evaluated(value, _scrubbed(value) != _scrubbed(harmless))

    @functools.cached_property
    def cluster(self) -> Object:
        metadata = {
            "labels": objects.labels(self._cluster),
            "annotations": versions.annotations(self._cluster),
        }
        return {
            "metadata": objects.key(self._cluster)._asdict() | metadata,
            "spec": versions.spec(self._cluster),
        }

    @functools.cached_property
    def variables(self) -> Object:
        found = objects.dig(self._cluster, *topology.PATH)
        named = [each for each in found if objects.dig(each, "name")] if isinstance(found, list) else []
        # The first of a name wins, as it does for the proxy and trust settings.
        return {each["name"]: each.get("value") for each in reversed(named)}

    @functools.cached_property
    def network(self) -> Object:
        services, pods = (network.ranges(self._cluster, each) for each in ("services", "pods"))
        found = {
            "serviceRanges": services,
            "podRanges": pods,
            "serviceDomain": network.service_domain(self._cluster),
            "ipFamily": network.ip_family([*services, *pods]),
        }
        # Without a service range there is none, and an expression that reads it fails.
        with contextlib.suppress(Unrenderable):
            found["dnsIP"] = network.core_dns_ip(self._cluster)
        return found

    @functools.cached_property
    def proxy(self) -> Object:
        http, https, bypass = map(self._setting, (wire.HTTP_PROXY, wire.HTTPS_PROXY, wire.NO_PROXY))
        hosts = [host for each in bypass.split(",") if (host := each.strip())]
        return {"http": http, "https": https, "noProxy": hosts}

    @functools.cached_property
    def trust(self) -> Object:
        return {wire.CA_CERTS: self._setting(wire.CA_CERTS)}

    def _setting(self, name: str) -> str:
        value = found.value if (found := self._sources.first(name)) else ""
        return str(value) if isinstance(value, str) else value.decode(errors="replace")


def _outcome(expression: cel.Expression, inputs: Object, budget: Budget) -> Any:
    try:
        return expression.evaluate(inputs, budget)
    except cel.Fault as fault:
        return fault


def _masked(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _masked(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_masked(inner, key) for inner in value]
    if not isinstance(value, str):
        return value
    is_proxy = key in ("http", "https") or redaction.names_proxy(key)
    return redaction.scrub(redaction.mask_proxy(value) if is_proxy else value)


def _scrubbed(value: Any) -> Any:
    """As the reports would show it."""
    if isinstance(value, dict):
        return {name: _scrubbed(inner) for name, inner in value.items()}
    if isinstance(value, list):
        return list(map(_scrubbed, value))
    return redaction.scrub(value) if isinstance(value, str) else value
