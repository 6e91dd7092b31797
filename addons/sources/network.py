"""A Cluster's ranges, and the address of CoreDNS, worked out as Kubernetes' Go libraries do."""

import functools
import ipaddress
import re
from collections.abc import Iterable

from addons.api.errors import Unrenderable
from addons.core import objects
from addons.core.objects import Object

_NETWORK = ("spec", "clusterNetwork")
PATH = (*_NETWORK, "services", "cidrBlocks")
_DNS_OFFSET = 10
_CIDR = re.compile(r"([0-9A-Fa-f:.]+)/0*([0-9]{1,3})")
# Kubernetes takes leading zeros, and reads them as decimal.
_LEADING_ZEROS = re.compile(r"(?<![0-9A-Fa-f])0+(?=[0-9A-Fa-f])")


def ranges(cluster: Object, network: str) -> list[str]:
    """Of `pods` or `services`. One entry may hold a dual-stack pair."""
    blocks = objects.dig(cluster, *_NETWORK, network, "cidrBlocks") or ()
    return [cidr.strip() for block in blocks for cidr in str(block).split(",")]


def service_domain(cluster: Object) -> str:
    return str(objects.dig(cluster, *_NETWORK, "serviceDomain") or "cluster.local")


def ip_family(cidrs: Iterable[str]) -> str:
    """In Cluster API's words."""
    families = {"IPv6" if ":" in cidr else "IPv4" for cidr in cidrs} or {"IPv4"}
    return "DualStack" if len(families) > 1 else families.pop()


def core_dns_ip(cluster: Object) -> str:
    blocks = objects.dig(cluster, *PATH)
    if not blocks:
        cause = "no service range, which hostNetwork needs for the address of CoreDNS"
        raise Unrenderable(cluster, PATH, f"{cause}; add one, or set hostNetwork to false in the config")
    if not isinstance(blocks, list) or not isinstance(blocks[0], str):
        raise Unrenderable(cluster, PATH, "must be a list of strings")
    try:
        return _tenth_address(blocks[0])
    except ValueError as error:
        raise Unrenderable(cluster, (*PATH, 0), str(error)) from None


@functools.lru_cache(maxsize=256)
def _tenth_address(block: str) -> str:
    # One entry may hold a dual-stack pair. Only the first is used, but all must parse.
    network, *_ = [_parse(cidr) for cidr in block.split(",")]
    if network.num_addresses <= _DNS_OFFSET:
        raise ValueError(f"{network} is too small to hold the address of CoreDNS, its tenth")
    address = network[_DNS_OFFSET]
    return str(getattr(address, "ipv4_mapped", None) or address)


def _parse(cidr: str) -> ipaddress.IPv4Network | ipaddress.IPv6Network:
    try:
        if found := _CIDR.fullmatch(cidr):
            return ipaddress.ip_network(f"{_LEADING_ZEROS.sub('', found[1])}/{found[2]}", strict=False)
    except ValueError:
        pass
    raise ValueError(f"{cidr!r} is not a range such as 10.96.0.0/12")
