"""PEM text: the blocks that Go's encoding/pem reads, and those that a person sees in it."""

import base64
import re
from collections.abc import Iterator
from typing import NamedTuple

from addons.core import memo

CERTIFICATE = b"CERTIFICATE"

_BASE64 = re.compile(r"[A-Za-z0-9+/]*+={0,2}")
_LINE_END = rb"[ \t]*+(?:\r?\n|\Z)"
_GO_BLOCK = re.compile(
    rb"(?m)^-----BEGIN CERTIFICATE-----%b([^-]*+)(?<=\n)-----END CERTIFICATE-----(?=%b)"
    % (_LINE_END, _LINE_END)
)
_MARKER = re.compile(rb"(BEGIN|END)[ \t\r\n]{1,8}([A-Z][A-Z0-9 #]{2,39})")
_LABEL = re.compile(rb"CERT|KEY|PKCS|CMS|CRL|PARAMETERS")


class Malformed(ValueError):
    """Why a block gives no certificate. It quotes nothing."""


class Block(NamedTuple):
    """From a BEGIN to its END, however damaged. A marker that has no partner is a block too."""

    label: bytes
    start: int
    end: int
    has_begin: bool
    has_end: bool


@memo.recent
def decode_base64(text: str) -> bytes | None:
    """As Go decodes it: line breaks are skipped, and all else is strict."""
    joined = text.replace("\r", "").replace("\n", "")
    return base64.b64decode(joined) if len(joined) % 4 == 0 and _BASE64.fullmatch(joined) else None


def encode(der: bytes) -> str:
    text = base64.b64encode(der).decode()
    lines = "".join(text[at : at + 64] + "\n" for at in range(0, len(text), 64))
    return f"-----BEGIN CERTIFICATE-----\n{lines}-----END CERTIFICATE-----\n"


def blocks(data: bytes) -> Iterator[Block]:
    """Each takes in the five dashes around its markers, or whatever stands in their place."""
    begun: Block | None = None
    for marker in _MARKER.finditer(data):
        if not _LABEL.search(marker[2]) or not _has_dashes(data, marker):
            continue
        label, start, end = marker[2].strip(), max(marker.start() - 5, 0), marker.end() + 5
        if marker[1] == b"BEGIN":
            if begun:
                yield begun._replace(end=start)
            begun = Block(label, start, len(data), has_begin=True, has_end=False)
        else:
            yield (begun or Block(label, start, end, False, True))._replace(end=end, has_end=True)
            begun = None
    if begun:
        yield begun


def _has_dashes(data: bytes, marker: re.Match[bytes]) -> bool:
    """Tells a marker from prose, also after a word processor has joined its dashes."""
    before = data[max(marker.start() - 4, 0) : marker.start()].rstrip(b" ")
    return before.endswith((b"-", "\N{EN DASH}".encode(), "\N{EM DASH}".encode())) or data.startswith(
        b"-", marker.end()
    )


def as_go_reads(data: bytes, block: Block) -> bytes | None:
    """The content of a CERTIFICATE block, unless Go passes over it."""
    found = _GO_BLOCK.match(data, block.start)
    return decode_base64(found[1].translate(None, b" \t").decode("latin-1")) if found else None
