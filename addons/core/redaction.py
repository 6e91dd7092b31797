"""Keeps credentials out of text that people will read."""

import base64
import re
from collections.abc import Iterator

from addons.core.objects import Object

MASK = "***"

_WORD_WITH_AT = re.compile(r"(?<!\S)[^\s@]*+@\S*")
_URL_USER = re.compile(r"://[^:/@]*+:")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]*PRIVATE KEY-----.*?(?:-----END [A-Z ]*-----|$)", re.DOTALL)
_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")
# A policy can also quote part of the data, the old data, or keys that we never read.
_ENCODED = re.compile(r"[A-Za-z0-9+/]{32,}=*")
# Shorter text would match ordinary words.
_SHORTEST_SECRET = 6


def scrub(message: str) -> str:
    """A message without the passwords of its URLs, or private keys."""
    return _PRIVATE_KEY.sub(
        MASK, _WORD_WITH_AT.sub(_without_password, message) if "@" in message else message
    )


def _without_password(word: re.Match[str]) -> str:
    # Passwords are often left unescaped, so everything up to the last `@` counts as one.
    before, _, host = word[0].rpartition("@")
    user = _URL_USER.search(before)
    return f"{before[: user.end()]}{MASK}@{host}" if user else word[0]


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
