"""The extensions for which Go refuses a certificate. The URLs and mailboxes in them need only be ASCII."""

import re
from collections.abc import Callable

from addons.sources import der
from addons.sources.der import Elements, Malformed

_EMAIL, _DNS, _URI, _IP = 0x81, 0x82, 0x86, 0x87
_FIRST, _SECOND = 0xA0, 0xA1
_SUBJECT_KEY, _AUTHORITY_KEY, _AUTHORITY_ACCESS = "2.5.29.14", "2.5.29.35", "1.3.6.1.5.5.7.1.1"
_CONSTRAINED_DOMAIN = re.compile(rb"(?:\.?[!-\-/-~]++(?:\.[!-\-/-~]++)*+)?")


def check(extensions: Elements) -> None:
    seen = set()
    while extensions:
        fields = extensions.enter()
        oid, critical, value = fields.oid(), fields.flag(), fields.enter(der.OCTETS)
        if oid in seen:
            raise Malformed(f"it has the extension {oid} twice")
        seen.add(oid)
        if critical and oid in (_SUBJECT_KEY, _AUTHORITY_KEY, _AUTHORITY_ACCESS):
            raise Malformed(f"its extension {oid} is marked critical, which Go refuses")
        try:
            if oid in _READERS:
                _READERS[oid](value)
        except Malformed:
            raise Malformed(f"its extension {oid} is not in a form that Go reads") from None


def _each(read: Callable[[Elements], object]) -> Callable[[Elements], list[object]]:
    def read_all(value: Elements) -> list[object]:
        items, found = value.enter(), []
        while items:
            found.append(read(items))
        return found

    return read_all


def _require(condition: object) -> None:
    if not condition:
        raise Malformed


def _basic_constraints(value: Elements) -> None:
    fields = value.enter()
    fields.flag()
    _require(not fields.next_is(der.INTEGER) or 0 <= fields.integer() < 2**63)


def _alternative_name(names: Elements) -> None:
    tag, name = names.any()
    _require(name.isascii() or tag not in (_EMAIL, _DNS, _URI))
    _require(len(name) in (4, 16) or tag != _IP)


def _name_constraints(value: Elements) -> None:
    fields = value.enter()
    subtrees = Elements(fields.optional(_FIRST).rest + fields.optional(_SECOND).rest)
    _require(subtrees and not fields and not value)
    while subtrees:
        tag, name = subtrees.enter().any()
        if tag == _IP:
            mask = "".join(f"{byte:08b}" for byte in name[len(name) // 2 :])
            _require(len(name) in (8, 32) and "01" not in mask)
        elif tag == _EMAIL and b"@" in name:
            _require(name.isascii())
        elif tag in (_EMAIL, _DNS, _URI):
            _require(_CONSTRAINED_DOMAIN.fullmatch(name))


def _distribution_point(points: Elements) -> None:
    point = points.enter()
    if point.next_is(_FIRST):
        names = point.enter(_FIRST).enter(_FIRST)
        while names.next_is(_URI):
            names.any()


def _policies(value: Elements) -> None:
    found = _each(lambda policies: policies.enter().oid(max_bits=512))(value)
    _require(len(set(found)) == len(found))


def _policy_mapping(mappings: Elements) -> None:
    pair = mappings.enter()
    pair.take(der.OID)
    pair.take(der.OID)


def _policy_constraints(value: Elements) -> None:
    fields = value.enter()
    for tag in (0x80, 0x81):
        if fields.next_is(tag):
            fields.integer(tag)


def _access(descriptions: Elements) -> None:
    fields = descriptions.enter()
    fields.oid()
    fields.optional(_URI)


_READERS: dict[str, Callable[[Elements], object]] = {
    _SUBJECT_KEY: lambda value: value.take(der.OCTETS),
    "2.5.29.15": Elements.bits,
    "2.5.29.17": _each(_alternative_name),
    "2.5.29.19": _basic_constraints,
    "2.5.29.30": _name_constraints,
    "2.5.29.31": _each(_distribution_point),
    "2.5.29.32": _policies,
    "2.5.29.33": _each(_policy_mapping),
    _AUTHORITY_KEY: lambda value: value.enter().optional(0x80),
    "2.5.29.36": _policy_constraints,
    "2.5.29.37": _each(Elements.oid),
    "2.5.29.54": Elements.integer,
    _AUTHORITY_ACCESS: _each(_access),
}
