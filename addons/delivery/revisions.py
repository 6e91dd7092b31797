"""A revision is all that one cluster gets for one addon. A record says what became of a stored one."""

import dataclasses
import functools
import hashlib
import json
from collections.abc import Iterable
from typing import NamedTuple

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.core import content, objects
from addons.core.objects import Object
from addons.targets.install import Absent, Install

# Of the records that we write. Raise it for any change that an earlier release would misread.
_FORMAT = 2
# The first had no number, and kept an install of its one kind as a list.
_FIRST_KIND, _FIRST_FIELDS = "package", ("package", "version", "allow_downgrade")
# `Record.new_cluster`, as it is stored.
_NEW_CLUSTER = "untried"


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
# What `state: Absent` renders.
ABSENT = Revision(NO_TEXT.digest, None, Absent())
# For `Record.uninstall`. Until then it holds the Cluster's UID, which no move or restore keeps.
DONE = "done"


# A reconcile asks for the same few again and again.
@functools.lru_cache(maxsize=256)
def _id(revision: Revision) -> str:
    values, overlay, install = revision
    identity = list(install.identity.values()) if install else None
    return hashlib.sha256(json.dumps([values, overlay, identity]).encode()).hexdigest()[: wire.ID_LENGTH]


@dataclasses.dataclass(frozen=True)
class Record:
    # The revision with the highest is live. So one write decides, and all else follows from it.
    sequence: int
    # When it last went live, in seconds since the epoch.
    since: float
    # It has been seen to work.
    good: bool = False
    # The cluster is new to the addon: we gave it its first revision, and it has yet to come up.
    new_cluster: bool = False
    # It is live again after a later one, whose version may be higher.
    returned: bool = False
    # The one version that its range stands for, or empty. It is no part of the revision's id.
    pinned: str = ""
    # For `ABSENT`: how far the uninstall has come. See `uninstall.py`.
    uninstall: str = ""
    # The sequence of the last uninstall that was finished before it went live, or 0.
    emptied: int = 0
    # Whatever the gate needs to remember.
    gate: Object = dataclasses.field(default_factory=dict)


class Stored(NamedTuple):
    revision: Revision
    record: Record

    @property
    def annotation(self) -> str:
        fields = {"format": _FORMAT} | self.revision._asdict() | vars(self.record)
        fields[_NEW_CLUSTER] = fields.pop("new_cluster")
        if install := self.revision.install:
            fields["install"] = {"kind": install.kind} | dataclasses.asdict(install)
        return json.dumps({name: value for name, value in fields.items() if value}, separators=(",", ":"))

    def means(self, other: "Stored") -> bool:
        """Whether both would be read back the same."""
        return bool(json.loads(self.annotation) == json.loads(other.annotation))


def stored_in(secret: Object, kinds: Iterable[type[Install]]) -> Stored | None:
    """None for an overlay's Secret, and for a record that someone has damaged.

    Raises `Unrenderable` for a record that a later release has written.
    """
    try:
        fields = json.loads(objects.annotations(secret)[wire.RECORD_ANNOTATION])
        if (format_ := int(fields.get("format", 1))) > _FORMAT:
            raise _from_later_release(secret, f"is in format {format_}")
        revision = Revision(fields["values"], fields.get("overlay"), _install(secret, fields, kinds))
        record = Record(
            int(fields.get("sequence", 0)),
            float(fields["since"]),
            good=bool(fields.get("good")),
            new_cluster=bool(fields.get(_NEW_CLUSTER)),
            returned=bool(fields.get("returned")),
            pinned=str(fields.get("pinned", "")),
            uninstall=str(fields.get("uninstall", "")),
            emptied=int(fields.get("emptied", 0)),
            gate=dict(fields.get("gate", {})),
        )
        return Stored(revision, record) if objects.name(secret).endswith(revision.id) else None
    except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
        return None


def _install(secret: Object, record: Object, kinds: Iterable[type[Install]]) -> Install | None:
    if "install" not in record:
        return None
    if "format" in record:
        fields = dict(record["install"])
    else:
        fields = dict(zip(_FIRST_FIELDS, record["install"], strict=True), kind=_FIRST_KIND)
    kind = fields.pop("kind")
    if kind == Absent.kind:
        return Absent()
    for each in kinds:
        if each.kind == kind:
            return each(**fields)
    raise _from_later_release(secret, f"has an install of the kind {kind!r:.40}")


def _from_later_release(secret: Object, fact: str) -> Unrenderable:
    cause = (
        f"its record {fact}, which this release cannot read, so the Cluster keeps what it has. "
        "Run the later release that wrote it, or delete this Secret"
    )
    return Unrenderable(secret, (), cause, wire.Reason.CONFLICT)
