"""The contract between a controller and the runtime.

A controller is a set of pure functions from what it can read to a plan. They are level-triggered: they
are told which object to look at, never what happened to it.
"""

import abc
import dataclasses
from collections.abc import Callable, Iterable
from typing import NamedTuple

from addons.core import objects
from addons.core.objects import Key, Kind, Object
from addons.core.plan import WRITE_FAILED, Event, Gauge, Plan, Write
from addons.core.reader import Reader
from addons.core.views import View


def same_key(obj: Object, reader: Reader) -> Iterable[Key]:
    return (objects.key(obj),)


@dataclasses.dataclass(frozen=True)
class Watch:
    view: View
    # What to reconcile when an object changes. It is asked about the old object and the new, and may
    # only read caches.
    keys: Callable[[Object, Reader], Iterable[Key]] = same_key
    # The controller writes these objects, so undoing someone else's change to one is a repair.
    owned: bool = False
    # A change to status alone is of no interest.
    ignore_status: bool = False
    # Seconds to wait first. Changes that come meanwhile share the one reconcile.
    delay: float = 0
    # For an edit to an object that serves many keys: from the old and the new, which of those it can concern.
    concerns: Callable[[Object, Object], Callable[[Key], bool]] | None = None

    def woken(self, old: Object | None, new: Object | None, reader: Reader) -> set[Key]:
        keys = {key for obj in (old, new) if obj for key in self.keys(obj, reader)}
        return set(filter(self.concerns(old, new), keys)) if self.concerns and old and new else keys


class Grant(NamedTuple):
    """A permission beyond listing and watching. It is checked at start."""

    kind: Kind
    verbs: tuple[str, ...]
    subresource: str = ""
    # Narrows it to one object.
    name: str = ""


class Controller(abc.ABC):
    # Labels its logs and metrics.
    name: str
    # The objects that it reconciles. A change to one reconciles it, unless a watch on this view says more.
    view: View
    watches: tuple[Watch, ...] = ()
    # Views that it reads without being triggered by them.
    reads: tuple[View, ...] = ()
    grants: tuple[Grant, ...] = ()
    gauges: tuple[Gauge, ...] = ()
    finalizer: str = ""
    field_manager: str = "addons"

    @abc.abstractmethod
    def reconcile(self, obj: Object, reader: Reader) -> Plan:
        """What it takes to bring the world in line with the object."""

    def check(self, reader: Reader) -> None:  # noqa: B027
        """Raise `UserError` to refuse to start. The caches have synced, and nothing has been written."""

    def flow(self, key: Key, reader: Reader) -> str:
        """Whose work a key is. Flows share the workers and the CPU, so that a costly one starves no other."""
        return self.name

    def finalize(self, obj: Object, reader: Reader) -> Plan:
        """What must happen before the object may go. The outcome `Done` releases the finalizer."""
        return Plan()

    def observe(self, obj: Object, reader: Reader) -> Plan:
        """What a replica that does not lead should measure. Nothing in the plan is applied."""
        return Plan()

    def label_values(self, reader: Reader) -> Iterable[tuple[str, str]]:
        """Each label and value that a gauge's `by` may have now. Any other value is exported as empty."""
        return ()

    def ignores(self, obj: Object, reader: Reader) -> str | None:
        """Why the object must not be touched, if so."""
        return None

    def wants_finalizer(self, obj: Object, reader: Reader) -> bool:
        return bool(self.finalizer)

    def failed(self, obj: Object, reader: Reader, plan: Plan, write: Write, cause: str) -> Plan:
        """The status and Events to leave when a write is refused, altered, or undone again and again."""
        return Plan(events=(Event(obj, WRITE_FAILED, cause),), samples=plan.samples)

    def storable(self, status: Object, reader: Reader) -> Object:
        """The part of a status that the server will keep."""
        return status

    def keys(self, reader: Reader) -> Iterable[Key]:
        """All that there is to reconcile, at start and at each resync."""
        return map(objects.key, reader.all(self.view))

    def subject(self, key: Key, reader: Reader) -> Object | None:
        """The object behind a key. A controller that fills empty places returns a stand-in for them."""
        return reader.get(self.view, key)

    @property
    def writes_status(self) -> bool:
        return any(grant.subresource == "status" for grant in self.grants)

    @property
    def triggers(self) -> tuple[Watch, ...]:
        declared = any(watch.view is self.view for watch in self.watches)
        return self.watches if declared else (Watch(self.view), *self.watches)

    @property
    def views(self) -> tuple[View, ...]:
        return (*(watch.view for watch in self.triggers), *self.reads)
