"""A revision is all that one cluster gets for one addon. A record says what became of a stored one."""

import dataclasses
import functools
import hashlib
import json
from typing import NamedTuple

from addons.api import wire
from addons.core import content, objects
from addons.core.objects import Object
from addons.targets.rendering import Install


class Revision(NamedTuple):
    """The values and the overlay are digests, so that a revision can be held without its texts."""

    values: str
    overlay: str | None
    install: Install | None

    @property
    def id(self) -> str:
        return _id(self)


# Live on a cluster whose first values wait, so that a gate has a record to keep. No Secret gets its text.
NO_TEXT = content.of(b"")
NOTHING = Revision(NO_TEXT.digest, None, None)


# A reconcile asks for the same few again and again.
@functools.lru_cache(maxsize=256)
def _id(revision: Revision) -> str:
    values, overlay, install = revision
    package = (install.package, install.version) if install else None
    return hashlib.sha256(json.dumps([values, overlay, package]).encode()).hexdigest()[: wire.ID_LENGTH]


@dataclasses.dataclass(frozen=True)
class Record:
    # The revision with the highest is live. So one write decides, and all else follows from it.
    sequence: int
    # When it last went live, in seconds since the epoch.
    since: float
    # It has been seen to work.
    good: bool = False
    # We started the cluster's install, and no revision has been installed yet.
    untried: bool = False
    # It is live again after a later one, whose version may be higher.
    returned: bool = False
    # The one version that its range stands for, or empty. It is no part of the revision's id.
    pinned: str = ""
    # Whatever the gate needs to remember.
    gate: Object = dataclasses.field(default_factory=dict)


class Stored(NamedTuple):
    revision: Revision
    record: Record

    @property
    def annotation(self) -> str:
        fields = self.revision._asdict() | vars(self.record)
        return json.dumps({name: value for name, value in fields.items() if value}, separators=(",", ":"))


def stored_in(secret: Object) -> Stored | None:
    """None for an overlay's Secret, and for a record that someone has damaged."""
    try:
        fields = json.loads(objects.annotations(secret)[wire.RECORD_ANNOTATION])
        install = Install(*fields["install"]) if "install" in fields else None
        revision = Revision(fields["values"], fields.get("overlay"), install)
        marks = {name: bool(fields.get(name)) for name in ("good", "untried", "returned")}
        record = Record(
            int(fields.get("sequence", 0)),
            float(fields["since"]),
            **marks,
            pinned=str(fields.get("pinned", "")),
            gate=dict(fields.get("gate", {})),
        )
    except (KeyError, TypeError, ValueError):
        return None
    return Stored(revision, record) if objects.name(secret).endswith(revision.id) else None
