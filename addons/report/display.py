"""Values as people may see them: no passwords, and certificates by what identifies them."""

from typing import Any

from addons.api import wire
from addons.core import redaction
from addons.delivery.sensitive_fields import Hidden
from addons.sources import certificates

# As the metadata of a report's field: `-o` leaves it out while it is empty.
IF_ANY = {"omitted": "if empty"}
_CERTIFICATE = "-----BEGIN CERTIFICATE-----"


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
    return redaction.scrub(value)
