"""Keeps credentials out of text that people will read."""

import base64
import re
from collections.abc import Iterator

from addons.core.objects import Object

MASK = "***"

# Passwords are often left unescaped, so everything up to the last `@` counts as one.
_URL_CREDENTIALS = re.compile(r"(://[^\s:/@]*:)\S*@")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)", re.DOTALL)
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")
# A policy can also quote part of the data, the old data, or keys that we never read.
_ENCODED = re.compile(r"[A-Za-z0-9+/]{32,}=*")
# Shorter text would match ordinary words.
_SHORTEST_SECRET = 6


def scrub(message: str) -> str:
    """A message without the passwords of its URLs, or private keys."""
    return _PRIVATE_KEY.sub(MASK, _URL_CREDENTIALS.sub(rf"\1{MASK}@", message))


def mask_proxy(proxy: str) -> str:
    """A proxy setting, however malformed, without its password. A lone user name may be a token."""
    credentials, at, host = proxy.rpartition("@")
    if not at:
        return proxy
    scheme = found[0] if (found := _SCHEME.match(credentials)) else ""
    user, colon, _ = credentials.removeprefix(scheme).partition(":")
    return f"{scheme}{user + colon if colon else ''}{MASK}@{host}"


def scrub_echo(message: str, sent: Object) -> str:
    """A server's message without the Secret data that we sent it: admission policies may quote that."""
    for secret in sorted(_secret_texts(sent), key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            message = message.replace(secret, MASK)
    return scrub(_ENCODED.sub(MASK, message) if sent["kind"] == "Secret" else message)


def _secret_texts(obj: Object) -> Iterator[str]:
    if obj["kind"] == "Secret":
        for encoded in (obj.get("data") or {}).values():
            yield encoded
            yield base64.b64decode(encoded).decode(errors="replace").strip()
