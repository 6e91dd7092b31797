"""Rendered objects without their credentials, for files that go into version control.

Nothing takes a credential's place but the mask: a password could be guessed from a digest.
"""

from collections.abc import Collection
from typing import Any

from addons.api import wire
from addons.core import content, redaction
from addons.core.objects import SECRET, Object
from addons.delivery import secrets, sensitive_fields
from addons.manifests import goyaml, portable

_NOTICE = "# Credentials are masked, so do not apply this.\n"


def of(obj: Object, *, templated: bool) -> Object:
    if not SECRET.describes(obj):
        return obj
    texts = {key: secrets.text(obj, key) or "" for key in obj["data"]}
    masked = {
        key: _values(text, templated) if key == wire.VALUES_KEY else redaction.scrub(text)
        for key, text in texts.items()
    }
    return obj | {"data": {key: content.of(text.encode()).encoded for key, text in masked.items()}}


def _values(text: str, templated: bool) -> str:
    """Values that hold no credential keep their bytes."""
    (values,) = sensitive_fields.parsed(text)
    if values is None:
        return _NOTICE
    masked = _masked(values, "", set(redaction.credentials(values)))
    if masked == values:
        return text
    return _NOTICE + (portable.dump(masked) if templated else goyaml.dump(masked))


def _masked(value: Any, key: str, known: Collection[str]) -> Any:
    """`known` has the credentials of the proxies, which may be repeated in any other field."""
    if isinstance(value, sensitive_fields.Hidden):
        return redaction.MASK
    if isinstance(value, dict):
        return {redaction.scrub(name): _masked(each, name, known) for name, each in value.items()}
    if isinstance(value, list):
        return [_masked(each, key, known) for each in value]
    if isinstance(value, bytes):
        return redaction.scrub(value.decode("latin-1")).encode("latin-1")
    if not isinstance(value, str):
        return value
    if redaction.names_proxy(key) or (
        key in wire.SETTING_ANNOTATIONS and key != wire.CA_CERTS and "@" in value
    ):
        return redaction.scrub(redaction.mask_proxy(value))
    return redaction.scrub(redaction.mask(value, known) if known else value)
