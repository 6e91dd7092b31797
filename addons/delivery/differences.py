"""The fields in which two revisions of one Cluster differ."""

import hashlib
from collections.abc import Iterator
from typing import NamedTuple

from addons.api import wire
from addons.core import objects
from addons.core.content import Content
from addons.delivery import sensitive_fields
from addons.delivery.observed import Observed
from addons.delivery.revisions import Revision
from addons.delivery.sensitive_fields import Path
from addons.targets import install


class Difference(NamedTuple):
    path: Path
    # Stands for the new value, and may hold a credential. None if the field is removed.
    value: str | None


def in_values(observed: Observed, old: Revision, new: Revision) -> Iterator[Difference]:
    """Raises `Unrenderable` if the text of either is lost."""
    if old.values == new.values:
        return
    texts = (_outline(observed.content(each.values)) for each in (old, new))
    before, after = map(_fields, sensitive_fields.parsed(*texts))
    for path in after | before:
        if before.get(path) != after.get(path):
            yield Difference(path, after.get(path))


def in_overlay(old: Revision, new: Revision) -> Iterator[Difference]:
    if old.overlay != new.overlay:
        yield Difference((wire.OVERLAY_KEY.removesuffix(".yaml"),), new.overlay)


def in_install(old: Revision, new: Revision) -> Iterator[Difference]:
    for field, (_, becomes) in install.changed_fields(old.install, new.install).items():
        yield Difference(("install", *field.split(".")), becomes)


def _fields(tree: objects.Object | None) -> dict[Path, str]:
    return {path: repr(value) for path, value in objects.leaves(tree or {}) if path}


def _outline(values: Content) -> str:
    """With a line in place of each certificate that is only part of a field, so that it is quick to parse."""
    return b"".join(map(_shortened, values.pieces)).decode(errors="replace")


def _shortened(piece: bytes) -> bytes:
    if b":" in piece or not piece.lstrip(b" ").startswith(b"-----BEGIN"):
        return piece
    return b"%b %b\n" % (piece.partition(b"\n")[0], hashlib.sha256(piece).hexdigest()[:16].encode())
