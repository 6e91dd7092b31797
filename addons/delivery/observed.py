"""What a Cluster has for an addon now, and what it had before."""

import bisect
import functools
from collections.abc import Iterable, Iterator

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.api.wire import Part, Reason
from addons.core import content, objects
from addons.core.content import Content
from addons.core.objects import Key, Object
from addons.core.reader import Reader
from addons.core.views import View
from addons.delivery import revisions
from addons.delivery.installer import Found
from addons.delivery.revisions import ABSENT, DONE, NO_TEXT, NOTHING, Record, Revision, Stored
from addons.targets import ownership
from addons.targets.addon import Addon
from addons.targets.install import Absent, Install
from addons.targets.rendering import Rendering


class Observed:
    def __init__(self, addon: Addon, cluster: Object, reader: Reader, *, expected: bool = False) -> None:
        """Only Secrets with our label are cached. One that is `expected` and is not there is fetched."""
        self.addon, self.cluster, self.reader, self.expected = addon, cluster, reader, expected
        views, key = addon.views, self.key(Part.VALUES)
        # A Secret that has the name of the values, and is somebody else's.
        self.foreign: Object | None = None
        self._find_values(
            reader.get(views.secrets, key) or (reader.live(views.secrets, key) if expected else None)
        )
        self.overlay = self._ours(reader.get(views.secrets, self.key(Part.OVERLAY)))
        # The objects that the installers keep for it.
        self.installs: dict[View, Object] = {}
        for installer in addon.installers:
            kept = installer.kept(addon, cluster, reader)
            self.installs |= {view: obj for view, obj in kept.items() if self._ours(obj)}
        self.secrets: dict[Key, Object] = {}
        # The latest to have gone live comes first.
        self.stored: list[Stored] = []
        # Why a stored revision cannot be read, if one is from a later release.
        self.later_record: Unrenderable | None = None
        self._contents: dict[str, Content] = {NO_TEXT.digest: NO_TEXT}
        for secret in addon.revisions(objects.key(cluster), reader):
            self._load(objects.key(secret))

    def look(self) -> None:
        """Ask the server for the values Secret, which the cache lacks if it has no label of ours."""
        self._find_values(self.reader.live(self.addon.views.secrets, self.key(Part.VALUES)))
        vars(self).pop("written", None)

    def require_records(self) -> None:
        """One that cannot be read may be the live one, so nothing may be decided without it."""
        if self.later_record:
            raise self.later_record

    def assume(self, live: Stored) -> None:
        """From here on, see it as it will be once this record is written."""
        self.stored = [live, *(each for each in self.stored if each.revision.id != live.revision.id)]

    def require_name(self) -> None:
        if self.foreign:
            other = objects.labels(self.foreign).get(wire.ADDON_LABEL)
            whose = f"holds the values of the addon {other}" if other else "is not ours"
            cause = f"{whose}, and {self.addon.name} needs its name for {objects.title(self.cluster)}"
            raise Unrenderable(self.foreign, (), f"{cause}; delete it, or rename the addon", Reason.CONFLICT)

    def _find_values(self, secret: Object | None) -> None:
        self.values = self._ours(secret)
        self.foreign = None if self.values else secret

    def _ours(self, obj: Object | None) -> Object | None:
        return None if obj and ownership.is_foreign(self.addon, obj, self.cluster) else obj

    def _load(self, key: Key) -> None:
        """After a conflict, the reader knows this one object better than its indexes do."""
        view = self.addon.views.revisions
        if key not in self.secrets and (secret := self.reader.get(view, key)) and self.addon.owns(secret):
            try:
                stored = self.stored_in(secret)
            except Unrenderable as error:
                self.later_record = error
                return
            self.secrets[key] = secret
            if stored:
                bisect.insort(self.stored, stored, key=lambda each: -each.record.sequence)

    def stored_in(self, secret: Object) -> Stored | None:
        return revisions.stored_in(secret, [each.installs for each in self.addon.installers])

    @functools.cached_property
    def found(self) -> dict[str, Found]:
        """By kind of install."""
        found = {each.installs.kind: each.find(self) for each in self.addon.installers}
        return found | {Absent.kind: Found()}

    def sees(self, install: Install | None) -> bool:
        """Whether the objects for such an install would be seen, if there were any."""
        return install is not None and not self.found[install.kind].blind

    def key(self, part: str) -> Key:
        return self.addon.key(objects.key(self.cluster), part)

    def keys(self, revision: Revision) -> tuple[Key, Key | None]:
        """Where its values and its overlay are stored. Revisions with the same overlay share that Secret."""
        overlay = revision.overlay and f"{Part.OVERLAY}-{revision.overlay[: wire.ID_LENGTH]}"
        return self.key(revision.id), self.key(overlay) if overlay else None

    def find(self, id_: str | None) -> Stored | None:
        return next((each for each in self.stored if each.revision.id == id_), None)

    def revision_of(self, rendering: Rendering) -> Revision:
        overlay = None if rendering.overlay is None else self._digest(rendering.overlay, self.overlay)
        revision = Revision(self._digest(rendering.values, self.values), overlay, rendering.install)
        self._load(self.key(revision.id))
        return revision

    @functools.cached_property
    def written(self) -> Revision | None:
        """What the plain Secrets and the installers' objects hold, whoever put it there."""
        values = objects.dig(self.values, "data", wire.VALUES_KEY)
        if values is None:
            return None
        overlay = objects.dig(self.overlay, "data", wire.OVERLAY_KEY)
        install = next((each.install for each in self.found.values() if each.install), None)
        return Revision(self._learn(values), overlay and self._learn(overlay), install)

    def is_written(self, revision: Revision) -> bool:
        """Whether the plain Secrets hold its texts. For `ABSENT`, whether they have gone."""
        if revision == ABSENT:
            return not self.values
        written = self.written
        return bool(written and (written.values, written.overlay) == (revision.values, revision.overlay))

    def pin_for(self, request: Install) -> str:
        """The version that a range was last pinned to, if any. It outlives the records, or the install."""
        records = (record for revision, record in self.stored if request.selects_as(revision.install))
        if (latest := next(records, None)) and latest.pinned:
            return latest.pinned
        found = self.found[request.kind]
        return found.pinned if request.selects_as(found.install) else ""

    @property
    def labelled(self) -> str | None:
        """The revision that we last said the values Secret holds."""
        return objects.annotations(self.values).get(wire.REVISION_ANNOTATION) if self.values else None

    @property
    def live(self) -> Stored | None:
        """None too if the live one may be deleted or unreadable, lest the one before it pass for live."""
        if self.later_record or not self.stored or (self.stored[0].revision == NOTHING and self.written):
            return None
        lost = (
            self.labelled
            and not self.find(self.labelled)
            and self.written
            and self.written.id == self.labelled
        )
        return None if lost else self.stored[0]

    @property
    def live_values(self) -> Revision | None:
        """The live revision, unless that is `NOTHING`."""
        return self.live.revision if self.live and self.live.revision != NOTHING else None

    @property
    def kubeconfig(self) -> Key:
        """The Secret in which Cluster API keeps the Cluster's."""
        return Key(objects.namespace(self.cluster), objects.name(self.cluster) + wire.KUBECONFIG_SUFFIX)

    @property
    def has_worked(self) -> bool:
        """Whether an installer has been seen to put the workload on the cluster, since any uninstall."""
        good = (each for each, record in self.stored if record.good and record.sequence > self._emptied)
        return any(each.install and each != ABSENT for each in good)

    @property
    def _emptied(self) -> int:
        records = (record for _, record in self.stored)
        return max((each.sequence if each.uninstall == DONE else each.emptied for each in records), default=0)

    @property
    def named_by_install(self) -> set[str]:
        """The Secrets that the installers' objects take text from."""
        return {name for each in self.found.values() for name in each.named}

    def record_for(self, revision: Revision) -> Record:
        """The record that a revision has if it is live, or gets by going live now."""
        live = self.live
        if live and live.revision.id == revision.id:
            return live.record
        earlier = self.find(revision.id)
        return Record(
            sequence=self.stored[0].record.sequence + 1 if self.stored else 1,
            since=self.reader.now.timestamp(),
            good=bool(earlier and earlier.record.good),
            new_cluster=bool(revision.install) and (live.record.new_cluster if live else not self.installs),
            pinned=self.pin_for(revision.install) if revision.install else "",
            emptied=self._emptied,
        )

    def content(self, digest: str) -> Content:
        """It costs a request only if no plain Secret has it."""
        for secret in self._holders(digest) if digest not in self._contents else ():
            for held in _held(secret):
                if self._learn(held) == digest:
                    return held
        if digest not in self._contents:
            cause = "a Secret of its live revision has been deleted, and nothing else holds that text"
            raise Unrenderable(self.cluster, (), cause, Reason.MISSING_REFERENCE)
        return self._contents[digest]

    def _holders(self, digest: str) -> Iterator[Object | None]:
        yield from (self.values, self.overlay)
        for revision, _ in self.stored:
            for its, key in zip((revision.values, revision.overlay), self.keys(revision), strict=True):
                if key and its == digest:
                    yield self.reader.live(self.addon.views.secrets, key)

    def _learn(self, held: Content) -> str:
        self._contents[held.digest] = held
        return held.digest

    def _digest(self, text: str, secret: Object | None) -> str:
        # To find that the Secret has it already costs far less than to cut and hash it.
        data = text.encode()
        same = (each for each in _held(secret) if each.holds(data))
        return self._learn(next(same, None) or content.of(data))


def _held(secret: Object | None) -> Iterable[Content]:
    return (objects.dig(secret, "data") or {}).values()
