"""Finds the certificates in a piece of text, and says why others that it seems to hold are lost."""

import base64
import dataclasses
import datetime
import functools
import hashlib
import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from addons.core import content, memo
from addons.core.content import Content
from addons.manifests.scalars import Paragraphs
from addons.sources import pem
from addons.sources.pem import Malformed

_LOOSE_BLOCK = re.compile(rb"-----BEGIN CERTIFICATE-----([A-Za-z0-9+/=\s]*+)-----END CERTIFICATE-----")
_LARGEST_CACHED = 16 * 1024
_REMEMBERED_BUNDLES = 32
# Binary data, SOPS's text, or the base64 of DER or of PEM. Go passes over these as it does over comments.
_NOT_PEM = re.compile(rb"[\0-\x08]|ENC\[|(?:MII|LS0tLS1)[A-Za-z0-9+/]{7}")
_CONVERT = (
    "convert DER with `openssl x509 -inform der`, PKCS #7 with `openssl pkcs7 -print_certs` and PKCS #12 "
    "with `openssl pkcs12 -nokeys`, save UTF-16 as UTF-8, decrypt SOPS with `sops -d`, and decode base64"
)


class Certificate(NamedTuple):
    subject: str
    expiry: datetime.datetime
    fingerprint: str
    pem: str
    # Why Go refuses it, if it does.
    flaw: str = ""

    def __str__(self) -> str:
        return f"{self.subject}, expires {self.expiry:%Y-%m-%d}, SHA-256 {self.fingerprint}"


@dataclasses.dataclass(frozen=True)
class Bundle:
    """A fleet shares its bundles, so what each reconcile asks of one is worked out once."""

    certificates: tuple[Certificate, ...]
    # What was passed over, and why. None of them quotes the text.
    faults: tuple[str, ...]

    @functools.cached_property
    def pems(self) -> dict[str, None]:
        """In order, and each once."""
        return dict.fromkeys(each.pem for each in self.certificates)

    @functools.cached_property
    def text(self) -> str:
        return "".join(self.pems)

    @functools.cached_property
    def flawed(self) -> list[Certificate]:
        return [each for each in self.certificates if each.flaw]

    @functools.cached_property
    def expiries(self) -> list[datetime.datetime]:
        """Of those that Go reads, the first first."""
        return sorted(each.expiry for each in self.certificates if not each.flaw)


def joined(bundles: Iterable[Bundle]) -> Paragraphs:
    """Their certificates as one text, without repeats."""
    parts: list[str] = []
    seen: set[str] = set()
    for bundle in bundles:
        repeats = bundle.pems.keys() & seen
        parts.append("".join(each for each in bundle.pems if each not in repeats) if repeats else bundle.text)
        seen.update(bundle.pems)
    return Paragraphs.of(filter(None, parts))


@memo.recent
def parse(text: str | bytes) -> Bundle:
    """What Go's AppendCertsFromPEM finds in text that reaches kapp-controller as it is."""
    return _by_piece(content.of(text.encode() if isinstance(text, str) else text), _scan_as_written)


@functools.lru_cache(_REMEMBERED_BUNDLES)
def extract(data: Content) -> Bundle:
    """What can be copied out of PEM or its base64. Each is written afresh, so its layout is no matter."""
    decoded = None if data.pieces[1:] else pem.decode_base64(data.text.strip())
    return _by_piece(content.of(decoded) if decoded else data, _scan_to_copy)


def _by_piece(data: Content, scan: Callable[[bytes], Bundle]) -> Bundle:
    """Bundles that differ in one certificate cost a scan of that one."""
    parts = list(map(scan, data.pieces))
    if any(each.faults for each in parts):
        # A fault is placed by its block and line in the whole.
        return scan(bytes(data))
    return Bundle(tuple(each for part in parts for each in part.certificates), ())


def _remembered(scan: Callable[[bytes], Bundle]) -> Callable[[bytes], Bundle]:
    return memo.recent(scan, most=content.MOST_PIECES, budget=content.PIECES_BYTES)


_scan_as_written = _remembered(lambda data: _scan(data, _as_written, "is not read by Go"))
_scan_to_copy = _remembered(lambda data: _scan(data, _to_copy, "is left out"))


def _scan(data: bytes, read: Callable[[bytes, pem.Block], Certificate | None], fate: str) -> Bundle:
    found, faults, between = [], [], []
    line, start, end = 1, 0, 0
    for number, block in enumerate(pem.blocks(data), 1):
        between.append(data[end : block.start] if block.has_begin else b"")
        line, start, end = line + data.count(b"\n", start, block.start), block.start, block.end
        try:
            if certificate := read(data, block):
                found.append(certificate)
        except Malformed as error:
            faults.append(f"PEM block {number}, at line {line} of the text, {fate}: {error}")
    if any(map(_NOT_PEM.search, [*between, data[end:]])):
        faults.append(f"it holds data that is not PEM: {_CONVERT}")
    return Bundle(tuple(found), tuple(faults))


def _as_written(data: bytes, block: pem.Block) -> Certificate:
    der = pem.as_go_reads(data, block)
    if der is None:
        raise Malformed(_why_unread(data, block))
    certificate = _certificate(der)
    if certificate.flaw:
        raise Malformed(certificate.flaw)
    return certificate


def _to_copy(data: bytes, block: pem.Block) -> Certificate | None:
    if b"KEY" in block.label or b"PARAMETERS" in block.label:
        return None  # A key is often kept with its certificate, and nobody wants it copied.
    found = _LOOSE_BLOCK.match(data, block.start)
    try:
        der = base64.b64decode(found[1]) if found else None
    except ValueError:
        der = None
    if der is None:
        raise Malformed(_why_unread(data, block))
    return _certificate(der)


def _why_unread(data: bytes, block: pem.Block) -> str:
    text = data[block.start : block.end]
    if b"PRIVATE KEY" in block.label:
        return "it is a private key, which does not belong here"
    if block.label != pem.CERTIFICATE:
        return (
            f"it is a {block.label.decode()}, not a CERTIFICATE; convert it with `openssl x509 -in FILE`, "
            "or PKCS #7 with `openssl pkcs7 -print_certs`"
        )
    if not (block.has_begin and block.has_end):
        return f"it is cut short, with no {'END' if block.has_begin else 'BEGIN'} line"
    if b"\\n" in text:
        return "it has \\n in place of line breaks"
    if not (text.startswith(b"-----BEGIN CERTIFICATE-----") and text.endswith(b"-----END CERTIFICATE-----")):
        return "its BEGIN or END line is damaged"
    found = _LOOSE_BLOCK.match(text)
    if not found or pem.decode_base64("".join(found[1].decode().split())) is None:
        return "what stands between BEGIN and END is not base64"
    return "BEGIN and END must each have a line to itself, with no indent or BOM (in YAML, use | and not >)"


def _certificate(der: bytes) -> Certificate:
    found = _cached(der) if len(der) <= _LARGEST_CACHED else _describe(der)
    if isinstance(found, str):
        raise Malformed(found)
    return found


def _describe(der: bytes) -> Certificate | str:
    """Text, for content that is no certificate at all."""
    from addons.sources import x509  # Only values with a certificate pay for this import.

    try:
        subject, expiry, flaw = x509.parse(der)
    except Malformed as error:
        return str(error)
    printable = "".join(each if each.isprintable() else "?" for each in subject)
    return Certificate(printable, expiry, hashlib.sha256(der).hexdigest(), pem.encode(der), flaw)


_cached = functools.lru_cache(content.MOST_PIECES)(_describe)
