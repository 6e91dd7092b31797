"""Values as people may see them: no passwords, and certificates by what identifies them."""

import re
from typing import Any

from addons.api import wire
from addons.core import redaction
from addons.delivery.sensitive_fields import Hidden
from addons.sources import certificates, pem

# As the metadata of a report's field: `-o` leaves it out while it is empty.
IF_ANY = {"omitted": "if empty"}
_CERTIFICATE = "-----BEGIN CERTIFICATE-----"
# Within other text, where it may be indented, or have its line ends escaped as in JSON.
_EMBEDDED = re.compile(rf"{_CERTIFICATE}((?:[\sA-Za-z0-9+/=]|\\[rn])*+)-----END CERTIFICATE-----")
# How the base64 of a PEM file begins, as in a `caBundle`.
_ENCODED = re.compile(r"LS0tLS1CRUdJTi[A-Za-z0-9+/]*+=*")


def shown(field: str | int, value: Any) -> Any:
    if isinstance(value, Hidden):
        return redaction.MASK
    if isinstance(value, list):
        return [shown(field, item) for item in value]
    if isinstance(value, dict):
        return {key: shown(key, item) for key, item in value.items()}
    if not isinstance(value, str | bytes):
        return value
    if field == wire.CA_CERTS or isinstance(value, bytes) or value.startswith(_CERTIFICATE):
        bundle = certificates.parse(value)
        other = (
            ["(text that is not a certificate)"]
            if bundle.faults or (value and not bundle.certificates)
            else []
        )
        return [*map(str, bundle.certificates), *other]
    if field in (wire.HTTP_PROXY, wire.HTTPS_PROXY) or (field in wire.SETTING_ANNOTATIONS and "@" in value):
        return redaction.scrub(redaction.mask_proxy(value))
    return text(value)


def text(value: str) -> str:
    """With each certificate in it as one line."""
    return redaction.scrub(_ENCODED.sub(_encoded, _EMBEDDED.sub(_embedded, value)))


def _embedded(block: re.Match[str]) -> str:
    der = pem.decode_base64(re.sub(r"\\[rn]|\s", "", block[1]))
    found = certificates.parse(pem.encode(der)).certificates if der else ()
    return f"<certificate {found[0]}>" if found else block[0]


def _encoded(word: re.Match[str]) -> str:
    data = pem.decode_base64(word[0])
    plain = _EMBEDDED.sub(_embedded, data.decode(errors="replace")).strip() if data else ""
    return f"base64 of:\n{plain}" if plain else word[0]
