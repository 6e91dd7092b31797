"""A reader over a fixed set of objects, on which plans can be played out. Commands and table tests use it."""

import datetime
from collections.abc import Callable, Iterable
from typing import Any

import jsonpatch

from addons.core import decision, objects
from addons.core.controller import Controller
from addons.core.objects import Key, Kind, Object
from addons.core.plan import Verb, Write
from addons.core.reader import Body, Get, List, Query, Reader, Unread
from addons.core.views import Store, View


class Snapshot(Reader):
    """`complete` says whether a kind's objects are all here; asking for another raises `Unread`."""

    def __init__(
        self,
        contents: Iterable[Object] = (),
        *,
        now: datetime.datetime | None = None,
        unserved: Iterable[Kind] = (),
        complete: Callable[[Kind], bool] = lambda kind: True,
    ) -> None:
        self.now = now or datetime.datetime.now(datetime.UTC)
        self._unserved = frozenset(unserved)
        self._complete = complete
        # None marks an object that is known to be absent.
        self._objects: dict[tuple[str, str], dict[Key, Object | None]] = {}
        self._stores: dict[View, Store] = {}
        for obj in contents:
            self.put(obj)

    def copy(self) -> "Snapshot":
        twin = Snapshot(now=self.now, unserved=self._unserved, complete=self._complete)
        twin._objects = {kind: dict(held) for kind, held in self._objects.items()}
        return twin

    def put(self, obj: Object) -> None:
        self.set(Kind(objects.group_of(obj), obj["kind"]), objects.key(obj), obj)

    def set(self, kind: Kind, key: Key, obj: Object | None) -> None:
        self._of(kind)[key] = obj
        for view, store in self._stores.items():
            if view.kind[:2] == kind[:2]:
                store.put(key, view.keep(obj) if obj and view.selects(obj) else None)

    def whole(self, kind: Kind, key: Key) -> Object | None:
        return self._of(kind).get(key)

    def _of(self, kind: Kind) -> dict[Key, Object | None]:
        return self._objects.setdefault((kind.group, kind.name), {})

    def store(self, view: View) -> Store | None:
        if view not in self._stores and view.kind not in self._unserved:
            store = self._stores[view] = Store(view)
            for key, obj in self._of(view.kind).items():
                if obj and view.selects(obj):
                    store.put(key, view.keep(obj))
        return self._stores.get(view)

    def answer(self, query: Query) -> Any:
        match query:
            case Get(view, key) | Body(view, key) if key in self._of(view.kind) or self._complete(view.kind):
                obj = self.whole(view.kind, key)
                return view.keep(obj) if obj and isinstance(query, Get) else obj
            case List(view, namespace) if self._complete(view.kind):
                held = self._of(view.kind).items()
                return [view.keep(obj) for key, obj in held if obj and key.namespace == namespace]
        raise Unread(query)

    def play(self, write: Write) -> None:
        """Do to the snapshot what the API server would do."""
        kind, key = write.view.kind, objects.key(write.target)
        current = self.whole(kind, key)
        if write.verb is Verb.CREATE or current is None:
            result = write.after
        elif write.verb is Verb.DELETE:
            result = objects.with_metadata(current, deletionTimestamp=objects.timestamp(self.now))
        else:
            result = jsonpatch.apply_patch(current, write.operations())
        if result and objects.is_deleting(result) and not objects.finalizers(result):
            result = None
        self.set(kind, key, result)

    def reconcile(self, controller: Controller, key: Key) -> tuple[Write, ...]:
        """Play out one reconcile, and return its writes."""
        obj = controller.subject(key, self)
        writes = decision.step(controller, obj, self)[1].writes if obj else ()
        for write in writes:
            self.play(write)
        return writes
