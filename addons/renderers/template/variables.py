"""What expressions can read. Each variable says here what it is made from, and how secret that is."""

import contextlib
import enum
import re
from collections.abc import Callable
from typing import Any, NamedTuple

from addons import cel
from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.provenance import Provenance
from addons.core import objects
from addons.core.objects import Object
from addons.renderers.template import versions
from addons.renderers.template.lookups import Lookups
from addons.sources import network, providers, topology
from addons.sources.providers import CONTROL_PLANE, INFRASTRUCTURE
from addons.sources.settings import Sources

ENDPOINT = "controlPlaneEndpoint"
_KUBERNETES_FIELDS = ("version", "major", "minor")
_RELEASE = re.compile(r"v?(\d{1,9})\.(\d{1,9})(?!\d)")


class Secrecy(enum.Enum):
    PUBLIC = enum.auto()
    # It may hold a proxy's password. A result is secret if it depends on that.
    CREDENTIALS = enum.auto()
    # An expression that names it is secret whole.
    SECRET = enum.auto()


class Input(NamedTuple):
    variable: cel.Variable
    # Takes the Cluster and its sources. For a function, it is a method of `Lookups`.
    read: Callable[..., Any]
    secrecy: Secrecy = Secrecy.CREDENTIALS
    # `enabledIf` may read it: it needs neither a Secret nor the profiles.
    selects: bool = True
    # The Cluster's reference to the object whose fields it has, which a new API version may rename.
    provider: str = ""
    # `read` takes only the Cluster.
    is_clusters_alone: bool = False


def _cluster(cluster: Object) -> Object:
    spec = _awaiting_endpoint(versions.spec(cluster), "the Cluster")
    cel.expect(spec, {each: f"the Cluster has no spec.{each} yet" for each in providers.FIELDS})
    return {"metadata": _metadata(cluster) | {"annotations": versions.annotations(cluster)}, "spec": spec}


def _metadata(obj: Object) -> Object:
    return objects.key(obj)._asdict() | {
        "labels": objects.labels(obj),
        "annotations": objects.annotations(obj),
    }


def _awaiting_endpoint(spec: Object, whose: str) -> Object:
    """A blank endpoint is absent."""
    cause, written = f"{whose} has no spec.{ENDPOINT} yet", spec.get(ENDPOINT)
    spec = {field: value for field, value in spec.items() if field != ENDPOINT}
    if isinstance(written, dict) and (endpoint := {field: each for field, each in written.items() if each}):
        spec[ENDPOINT] = endpoint
        cel.expect(endpoint, dict.fromkeys(("host", "port"), cause))
    cel.expect(spec, {ENDPOINT: cause})
    return spec


def _variables(cluster: Object) -> Object:
    found = objects.dig(cluster, *topology.PATH)
    named = [each for each in found if objects.dig(each, "name")] if isinstance(found, list) else []
    # The first of a name wins, as it does for the proxy and trust settings.
    return {each["name"]: each.get("value") for each in reversed(named)}


def _network(cluster: Object) -> Object:
    services, pods = (network.ranges(cluster, each) for each in ("services", "pods"))
    found = {
        "serviceRanges": services,
        "podRanges": pods,
        "serviceDomain": network.service_domain(cluster),
        "ipFamily": network.ip_family([*services, *pods]),
    }
    # Without a service range there is none, and an expression that reads it fails.
    with contextlib.suppress(Unrenderable):
        found["dnsIP"] = network.core_dns_ip(cluster)
    return found


def _proxy(cluster: Object, sources: Sources) -> Object:
    http, https, bypass = (
        _setting(sources, each) for each in (wire.HTTP_PROXY, wire.HTTPS_PROXY, wire.NO_PROXY)
    )
    hosts = [host for each in bypass.split(",") if (host := each.strip())]
    return {"http": http, "https": https, "noProxy": hosts}


def _trust(cluster: Object, sources: Sources) -> Object:
    return {wire.CA_CERTS: _setting(sources, wire.CA_CERTS)}


def _setting(sources: Sources, name: str) -> str:
    value = found.value if (found := sources.first(name)) else ""
    return str(value) if isinstance(value, str) else value.decode(errors="replace")


def _provided(name: str, field: str) -> Input:
    fields = ("metadata", "spec")

    def read(cluster: Object, sources: Sources) -> Object:
        if not (kind := providers.kind_in(cluster, field)):
            return _not_yet(fields, f"the Cluster has no spec.{field} yet")
        whose = f"the Cluster's {kind.name}"
        if not (obj := providers.read(cluster, field, sources.reader)):
            return _not_yet(fields, f"{whose} is not there yet")
        return {"metadata": _metadata(obj), "spec": _awaiting_endpoint(obj["spec"], whose)}

    return Input(cel.Variable(name, fields), read, provider=field)


def _kubernetes(cluster: Object, sources: Sources) -> Object:
    """A control plane reports the lowest version among its machines."""
    plane = providers.read(cluster, CONTROL_PLANE, sources.reader, any_version=True)
    if not objects.dig(plane, "status", "version") and Provenance.of(sources.config).is_elsewhere(cluster):
        # A move drops the report, and the spec may be ahead of what runs. The CRD may be yet to come.
        contract = providers.contract(cluster, CONTROL_PLANE, sources.reader)
        if contract.reports_version if contract else providers.kind_in(cluster, CONTROL_PLANE):
            return _not_yet(_KUBERNETES_FIELDS, "the control plane has not reported its version since a move")
    if not (version := providers.kubernetes_version(cluster, plane)):
        return _not_yet(_KUBERNETES_FIELDS, "neither the Cluster nor its control plane has a version yet")
    if not (release := _RELEASE.match(version)):
        raise cel.Fault("the Cluster's version of Kubernetes is not one such as v1.33.1")
    return {"version": version, "major": int(release[1]), "minor": int(release[2])}


def _not_yet(fields: tuple[str, ...], cause: str) -> Object:
    absent: Object = {}
    cel.expect(absent, dict.fromkeys(fields, cause), whole=cause)
    return absent


_NETWORK_FIELDS = ("serviceRanges", "podRanges", "serviceDomain", "dnsIP", "ipFamily")
INPUTS = {
    each.variable.name: each
    for each in (
        Input(
            cel.Variable("cluster", ("metadata", "spec"), may_probe=True), _cluster, is_clusters_alone=True
        ),
        Input(cel.Variable("variables"), _variables, is_clusters_alone=True),
        Input(cel.Variable("network", _NETWORK_FIELDS), _network, is_clusters_alone=True),
        Input(cel.Variable("proxy", ("http", "https", "noProxy")), _proxy, selects=False),
        Input(cel.Variable("trust", (wire.CA_CERTS,)), _trust, selects=False),
        _provided("infrastructure", INFRASTRUCTURE),
        _provided("controlPlane", CONTROL_PLANE),
        Input(cel.Variable("kubernetes", _KUBERNETES_FIELDS), _kubernetes, Secrecy.PUBLIC),
        Input(cel.Variable("configMap", is_function=True), Lookups.config_map, Secrecy.PUBLIC),
        Input(cel.Variable("secret", is_function=True), Lookups.secret, Secrecy.SECRET, selects=False),
    )
}
VARIABLES = tuple(each.variable for each in INPUTS.values())
