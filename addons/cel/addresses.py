"""`ip` and `cidr`, as in Kubernetes' CEL libraries."""

import contextlib
import ipaddress
import re

from addons.cel.meter import Meter
from addons.cel.overloads import define, simple, succeeds
from addons.cel.values import Cidr, Error, Ip

_STEPS_PER_ADDRESS = 30
# It leaves out zones.
_ADDRESS = re.compile(r"[0-9A-Fa-f:.]{2,45}")
_PREFIX_LENGTH = re.compile(r"0|[1-9][0-9]{0,2}")
_BROADCAST = "255.255.255.255"


@define("ip", str)
def _ip(meter: Meter, text: str) -> Ip:
    meter.spend(_STEPS_PER_ADDRESS)
    if _ADDRESS.fullmatch(text):
        with contextlib.suppress(ValueError):
            address = ipaddress.ip_address(text)
            if getattr(address, "ipv4_mapped", None) is None:
                return Ip(str(address), address)
    raise Error("text is not an IP address such as 10.0.0.1 or fd00::1")


@define("cidr", str)
def _cidr(meter: Meter, text: str) -> Cidr:
    """Its parts are the address, which may have bits after the prefix, and the prefix's length."""
    address, _, length = text.partition("/")
    with contextlib.suppress(Error):
        ip = _ip(meter, address)
        if _PREFIX_LENGTH.fullmatch(length) and int(length) <= ip.parts.max_prefixlen:
            return Cidr(f"{ip.text}/{length}", (ip, int(length)))
    raise Error("text is not a range such as 10.0.0.0/16 or fd00::/108")


def _first(ip: Ip, length: int) -> int:
    """The first address of its range."""
    rest: int = ip.parts.max_prefixlen - length
    return int(ip.parts) >> rest << rest


@define(".masked", Cidr)
def _masked(meter: Meter, cidr: Cidr) -> Cidr:
    meter.spend(_STEPS_PER_ADDRESS)
    ip, length = cidr.parts
    address = type(ip.parts)(_first(ip, length))
    return Cidr(f"{address}/{length}", (Ip(str(address), address), length))


@define(".containsIP", Cidr, (Ip, str))
def _contains_ip(meter: Meter, cidr: Cidr, other: Ip | str) -> bool:
    meter.spend(2)
    (ip, length), inner = cidr.parts, _ip(meter, other) if isinstance(other, str) else other
    return type(ip.parts) is type(inner.parts) and _first(ip, length) == _first(inner, length)


@define(".containsCIDR", Cidr, (Cidr, str))
def _contains_cidr(meter: Meter, cidr: Cidr, other: Cidr | str) -> bool:
    ip, length = (_cidr(meter, other) if isinstance(other, str) else other).parts
    return bool(length >= cidr.parts[1] and _contains_ip(meter, cidr, ip))


def _is_link_local_multicast(ip: Ip) -> bool:
    data: bytes = ip.parts.packed
    return data[:3] == b"\xe0\0\0" if len(data) == 4 else data[0] == 0xFF and data[1] & 0xF == 2


def _is_global_unicast(ip: Ip) -> bool:
    """As in Go, a private address is one too."""
    it = ip.parts
    return not (
        it.is_unspecified or it.is_loopback or it.is_multicast or it.is_link_local or ip.text == _BROADCAST
    )


define("isIP", str)(succeeds(_ip))
define("isCIDR", str)(succeeds(_cidr))
simple("string", lambda value: value.text, (Ip, Cidr))
simple(".family", lambda ip: ip.parts.version, Ip)
simple(".isUnspecified", lambda ip: ip.parts.is_unspecified, Ip)
simple(".isLoopback", lambda ip: ip.parts.is_loopback, Ip)
simple(".isLinkLocalUnicast", lambda ip: ip.parts.is_link_local, Ip)
simple(".isLinkLocalMulticast", _is_link_local_multicast, Ip)
simple(".isGlobalUnicast", _is_global_unicast, Ip)
simple(".ip", lambda cidr: cidr.parts[0], Cidr)
simple(".prefixLength", lambda cidr: cidr.parts[1], Cidr)
