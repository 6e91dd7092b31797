"""Whether Go 1.26's x509.ParseCertificate accepts a certificate.

No library can say: cryptography refuses certificates that Go accepts, and accepts some that Go refuses.
"""

import datetime
import re

from addons.sources import der, extensions
from addons.sources.der import Elements, Malformed

_VERSION, _ISSUER_ID, _SUBJECT_ID, _EXTENSIONS = 0xA0, 0x81, 0x82, 0xA3
_UTC_TIME, _GENERALIZED_TIME, _BMP_STRING = 0x17, 0x18, 0x1E
_TIMES = {
    _UTC_TIME: re.compile(r"([0-9]{10})([0-9]{2})?(Z|[-+](?!0000)[0-9]{4})"),
    _GENERALIZED_TIME: re.compile(r"([0-9]{12})([0-9]{2})(Z|[-+](?!0000)[0-9]{4})"),
}
# By tag: a string's encoding, and the characters that it may not hold.
_STRINGS = {
    0x0C: ("utf-8", None),
    0x12: ("ascii", re.compile("[^0-9 ]")),
    0x13: ("ascii", re.compile("[^-A-Za-z0-9 '()+,./:=?*&]")),
    0x14: ("latin-1", None),
    0x16: ("ascii", None),
    _BMP_STRING: ("utf-16-be", re.compile("[\ufdd0-\ufdef\ufffe-\U0010ffff]")),
}
_ATTRIBUTES = {
    "2.5.4.3": "CN",
    "2.5.4.6": "C",
    "2.5.4.7": "L",
    "2.5.4.8": "ST",
    "2.5.4.9": "STREET",
    "2.5.4.10": "O",
    "2.5.4.11": "OU",
    "0.9.2342.19200300.100.1.1": "UID",
    "0.9.2342.19200300.100.1.25": "DC",
}
_RSA, _ECDSA, _DSA = "1.2.840.113549.1.1.1", "1.2.840.10045.2.1", "1.2.840.10040.4.1"
_ED25519 = "1.3.101.112"
_CURVES = {
    "1.3.132.0.33": "SECP224R1",
    "1.2.840.10045.3.1.7": "SECP256R1",
    "1.3.132.0.34": "SECP384R1",
    "1.3.132.0.35": "SECP521R1",
}


def parse(data: bytes) -> tuple[str, datetime.datetime]:
    """The subject and the expiry. Raises `Malformed`, with a cause that quotes nothing."""
    whole = Elements(data)
    certificate = whole.enter()
    body = certificate.enter()
    version = 1
    if body.next_is(_VERSION):
        version += body.enter(_VERSION).integer()
    if whole or version not in (1, 2, 3):
        raise Malformed
    if body.integer() < 0:
        raise Malformed("its serial number is negative, which Go refuses since 1.23")
    signed_with = body.take(der.SEQUENCE)
    if signed_with != certificate.take(der.SEQUENCE):
        raise Malformed("it names two different signature algorithms")
    _algorithm(Elements(signed_with))
    _name(body.enter())
    validity = body.enter()
    _, expiry = _time(validity), _time(validity)
    subject = _name(body.enter())
    _check_key(body.enter())
    if version > 1:
        body.optional(_ISSUER_ID)
        body.optional(_SUBJECT_ID)
    if version > 2 and body.next_is(_EXTENSIONS):
        extensions.check(body.enter(_EXTENSIONS).enter())
    certificate.bits()
    return subject, expiry


def _algorithm(fields: Elements) -> tuple[str, Elements]:
    oid, parameters = fields.oid(), Elements(fields.rest)
    if fields:
        fields.any()
    return oid, parameters


def _name(parts: Elements) -> str:
    """In the order of RFC 4514, the most specific part first."""
    names = []
    while parts:
        part, pairs = parts.enter(der.SET), []
        while part:
            pair = part.enter()
            oid = pair.oid()
            text = re.sub(r'[,+"\\<>;]', r"\\\g<0>", _string(*pair.any()))
            pairs.append(f"{_ATTRIBUTES.get(oid, oid)}={text}")
        names.append("+".join(pairs))
    return ",".join(reversed(names))


def _string(tag: int, value: bytes) -> str:
    try:
        encoding, forbidden = _STRINGS[tag]
        text = value.decode(encoding)
        if not (forbidden and forbidden.search(text)):
            return text
    except (KeyError, UnicodeDecodeError):
        pass
    raise Malformed("a name in it has a string type or a character that Go refuses")


def _time(fields: Elements) -> datetime.datetime:
    tag, value = fields.any()
    found = _TIMES[tag].fullmatch(value.decode("latin-1")) if tag in _TIMES else None
    if not found:
        raise Malformed
    century = "" if tag == _GENERALIZED_TIME else "19" if found[1] >= "50" else "20"
    try:
        return datetime.datetime.fromisoformat(
            f"{century}{found[1][:-4]}T{found[1][-4:]}{found[2] or '00'}{found[3]}"
        )
    except ValueError:
        raise Malformed from None


def _check_key(fields: Elements) -> None:
    (algorithm, parameters), key = _algorithm(fields.enter()), fields.bits()
    if algorithm == _RSA:
        numbers = Elements(key).enter()
        valid = parameters.rest[:2] == b"\x05\x00" and numbers.integer() > 0 and 0 < numbers.integer() < 2**63
    elif algorithm == _ECDSA:
        valid = _is_on_curve(key, parameters)
    elif algorithm == _DSA:
        numbers = parameters.enter()
        valid = Elements(key).integer() > 0 and all(numbers.integer() > 0 for _ in range(3))
    else:
        valid = algorithm != _ED25519 or (not parameters and len(key) == 32)
    if not valid:
        raise Malformed("its public key is not in a form that Go reads")


def _is_on_curve(point: bytes, parameters: Elements) -> bool:
    # Imported late: it takes longer to load than most renders take to run.
    from cryptography.hazmat.primitives.asymmetric import ec

    curve = _CURVES.get(parameters.oid()) if parameters.next_is(der.OID) else None
    if curve is None:
        raise Malformed("its elliptic curve is not one that Go knows by name")
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(getattr(ec, curve)(), point)
    except ValueError:
        return False
    return point.startswith(b"\x04")
