"""A certificate's subject and expiry, and the commoner reasons for which Go refuses one.

asn1crypto parses it, since cryptography refuses some that Go accepts, such as one with `&` in a
PrintableString. Both are slow to import, so import this only when there is a certificate.
"""

import datetime
import re
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

from asn1crypto import core, x509
from cryptography.hazmat.primitives.asymmetric import ec

from addons.sources.pem import Malformed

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
# The string types that Go reads in a name, by tag.
_ENCODINGS = {12: "utf-8", 18: "ascii", 19: "ascii", 20: "latin-1", 22: "ascii", 30: "utf-16-be"}
_NOT_PRINTABLE = re.compile(rb"[^-A-Za-z0-9 '()+,./:=?*&]")
_NOT_DER = "its content is not a well-formed certificate"
_BAD_NAME = "a name in it has a string type or a character that Go refuses"
_CURVES = ("secp224r1", "secp256r1", "secp384r1", "secp521r1")
# Those that a CA usually has. Go passes over many others, whatever they hold.
_EXTENSIONS = ("key_identifier", "authority_key_identifier", "key_usage", "basic_constraints")
# asn1crypto has no exception of its own.
_UNPARSED = (ValueError, TypeError, LookupError, AttributeError, OverflowError)


class Parsed(NamedTuple):
    subject: str
    expiry: datetime.datetime
    # Why Go refuses it, if it does.
    flaw: str = ""


def parse(der: bytes) -> Parsed:
    """One with a flaw is still a certificate if cryptography reads it, as OpenSSL and an older Go may."""
    try:
        certificate = x509.Certificate.load(der, strict=True)
        flaw = next(_flaws(certificate), "")
        if not flaw:
            return Parsed(_name(certificate.subject), certificate.not_valid_after)
    except Malformed as error:
        flaw = str(error)
    except _UNPARSED:
        flaw = _NOT_DER

    import cryptography.x509

    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = cryptography.x509.load_der_x509_certificate(der)
            return Parsed(parsed.subject.rfc4514_string(), parsed.not_valid_after_utc, flaw)
    except (ValueError, TypeError, KeyError, cryptography.x509.InvalidVersion):
        raise Malformed(flaw) from None


def _flaws(certificate: Any) -> Iterator[str]:
    body = certificate["tbs_certificate"]
    if body["version"].native not in ("v1", "v2", "v3"):
        yield "its version is not one that Go knows"
    if certificate.serial_number < 0:
        yield "its serial number is negative, which Go refuses since 1.23"
    if body["signature"].dump() != certificate["signature_algorithm"].dump():
        yield "it names two different signature algorithms"
    # asn1crypto parses a part only when it is read.
    _ = _name(body["issuer"]), body["validity"].native, certificate.signature
    key = certificate.public_key
    algorithm = key["algorithm"]["algorithm"].native
    if algorithm == "rsa":
        _ = key.native
    if algorithm == "ec":
        if key.curve[1] not in _CURVES:
            yield "its elliptic curve is not one that Go knows by name"
        elif not _is_on_curve(key["public_key"].native, key.curve[1]):
            yield "its public key is not in a form that Go reads"
    seen = set()
    for extension in body["extensions"]:
        oid = extension["extn_id"]
        if not _is_oid(oid) or extension["critical"].contents not in (b"\x00", b"\xff"):
            yield _NOT_DER
        if oid.dotted in seen:
            yield f"it has the extension {oid.dotted} twice"
        seen.add(oid.dotted)
        try:
            _ = oid.native in _EXTENSIONS and extension.native
        except _UNPARSED:
            yield f"its extension {oid.dotted} is not in a form that Go reads"


def _is_oid(oid: Any) -> bool:
    """asn1crypto also takes one that has another tag, or is cut short."""
    return bool(oid.dump()[0] == core.ObjectIdentifier.tag and oid.contents[-1] < 0x80)


def _is_on_curve(point: bytes, curve: str) -> bool:
    try:
        ec.EllipticCurvePublicKey.from_encoded_point(getattr(ec, curve.upper())(), point)
    except ValueError:
        return False
    return point.startswith(b"\x04")  # Go reads no compressed point.


def _name(name: Any) -> str:
    """In the order of RFC 4514, the most specific part first."""
    parts = ["+".join(map(_attribute, part)) for part in name.chosen]
    return ",".join(reversed(parts))


def _attribute(pair: Any) -> str:
    # Without asn1crypto's types, since Go takes any of its string types for any attribute.
    fields = core.Sequence.load(pair.dump())
    oid, value = fields[0], fields[1]
    try:
        text = value.contents.decode(_ENCODINGS[value.dump()[0]])
    except (KeyError, UnicodeDecodeError):
        raise Malformed(_BAD_NAME) from None
    if not _is_oid(oid):
        raise Malformed(_NOT_DER)
    if isinstance(value, core.PrintableString) and _NOT_PRINTABLE.search(value.contents):
        raise Malformed(_BAD_NAME)
    return _ATTRIBUTES.get(oid.dotted, oid.dotted) + "=" + re.sub(r'[,+"\\<>;]', r"\\\g<0>", text)
