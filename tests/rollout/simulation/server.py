"""The management cluster: objects in memory."""

import itertools

from addons.core import objects
from addons.core.objects import Kind
from addons.core.snapshot import Snapshot
from tests.support import offline

START = offline.NOW.timestamp()


def kind_of(obj):
    return Kind(objects.group_of(obj), obj["kind"])


def place_of(obj):
    return obj["kind"], objects.key(obj)


class Server:
    """It keeps UIDs, generations and finalizers, and collects garbage."""

    def __init__(self, clock):
        self.clock, self.objects = clock, {}
        # Each is called with an object as it was and as it is, of which one may be None.
        self.watchers = []
        self._uids = itertools.count(1)

    def get(self, obj):
        return self.objects.get(place_of(obj))

    def all(self, kind):
        return [obj for (its, _), obj in self.objects.items() if its == kind]

    def owned_by(self, owner):
        return [obj for obj in self.objects.values() if objects.uid(owner) in _owners(obj)]

    def put(self, obj):
        """Creates or replaces it."""
        old = self.get(obj)
        if old:
            changed = obj.get("spec") != old.get("spec")
            kept = objects.pick(old["metadata"], ("uid", "creationTimestamp", "deletionTimestamp"))
            obj = objects.with_metadata(obj, **kept, generation=objects.generation(old) + changed)
        else:
            created = objects.timestamp(self.clock.now)
            obj = objects.with_metadata(
                obj, uid=f"uid-{next(self._uids)}", creationTimestamp=created, generation=1
            )
        obj["metadata"] = {field: each for field, each in obj["metadata"].items() if each not in ([], {})}
        if objects.is_deleting(obj) and not objects.finalizers(obj):
            self.remove(obj)
        elif obj != old:
            self._store(old, obj)
        return obj

    def delete(self, obj):
        obj = self.get(obj)
        if obj and not objects.finalizers(obj):
            self.remove(obj)
        elif obj and not objects.is_deleting(obj):
            going = {"deletionTimestamp": objects.timestamp(self.clock.now)}
            self._store(obj, objects.with_metadata(obj, **going, generation=objects.generation(obj) + 1))

    def remove(self, obj):
        """Whatever its finalizers."""
        if obj := self.get(obj):
            self._store(obj, None)
            there = set(map(objects.uid, self.objects.values()))
            for each in self.owned_by(obj):
                if not there & _owners(each):
                    self.delete(each)

    def play(self, write):
        """A controller's write."""
        current = self.get(write.target)
        scratch = Snapshot([current] if current else [], now=self.clock.moment)
        scratch.play([write])
        if after := offline.now_in(scratch, write.target):
            (self.delete if write.after is None else self.put)(after)
        else:
            self.remove(write.target)

    def _store(self, old, new):
        if new:
            self.objects[place_of(new)] = new
        else:
            del self.objects[place_of(old)]
        for watcher in list(self.watchers):
            watcher(old, new)


def _owners(obj):
    return {each["uid"] for each in objects.owners(obj)}
