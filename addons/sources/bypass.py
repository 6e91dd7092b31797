"""The addresses of a Cluster's own that must never go through a proxy."""

from collections.abc import Iterator

from addons.core import objects
from addons.core.objects import Object
from addons.sources import network

# Under the Cluster's spec.
FIELDS = (
    ("clusterNetwork", "pods"),
    ("clusterNetwork", "services"),
    ("clusterNetwork", "serviceDomain"),
    ("controlPlaneEndpoint", "host"),
)


def extended(no_proxy: str, cluster: Object) -> str:
    """The entries that were given, then the Cluster's own, each once."""
    entries = map(str.strip, ",".join([no_proxy, *_own(cluster)]).split(","))
    return ",".join(dict.fromkeys(filter(None, entries)))


def _own(cluster: Object) -> Iterator[str]:
    for each in ("pods", "services"):
        yield from network.ranges(cluster, each)
    yield str(objects.dig(cluster, "spec", "controlPlaneEndpoint", "host") or "")
    yield "." + network.service_domain(cluster).lstrip(".")
    yield from (".svc", "localhost", "127.0.0.1", "::1")
