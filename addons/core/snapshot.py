"""A reader over a fixed set of objects, on which plans can be played out. Commands and table tests use it."""

import copy
import datetime
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

import jsonpatch

from addons.core import decision, objects
from addons.core.controller import Controller
from addons.core.decision import Decision
from addons.core.objects import Key, Kind, Object
from addons.core.plan import Plan, Verb, Write
from addons.core.reader import Body, Get, List, Query, Reader, Unread
from addons.core.views import Store, View

T = TypeVar("T")
R = TypeVar("R")

Fetch = Callable[[Sequence[tuple[Kind, Key]]], Sequence[Object | None]]


class Step(NamedTuple):
    obj: Object
    decision: Decision
    plan: Plan


class Snapshot(Reader):
    """Of the `partial` kinds only some objects are here, and `fetch` gets others as they are asked for."""

    def __init__(
        self,
        contents: Iterable[Object] = (),
        *,
        now: datetime.datetime | None = None,
        unserved: Iterable[Kind] = (),
        partial: Iterable[Kind] = (),
        fetch: Fetch | None = None,
    ) -> None:
        self.now = now or datetime.datetime.now(datetime.UTC)
        self._unserved = {kind[:2] for kind in unserved}
        self._partial = frozenset(partial)
        self._fetch = fetch
        # None marks an object that is known to be absent.
        self._objects: dict[tuple[str, str], dict[Key, Object | None]] = {}
        self._stores: dict[View, Store] = {}
        for obj in contents:
            self.put(obj)

    def copy(self) -> "Snapshot":
        twin = copy.copy(self)
        twin._unserved = set(self._unserved)
        twin._objects = {kind: dict(held) for kind, held in self._objects.items()}
        twin._stores = {}
        return twin

    def put(self, obj: Object) -> None:
        """An object's kind counts as served from then on."""
        kind = Kind(objects.group_of(obj), obj["kind"])
        self._unserved.discard(kind[:2])
        self.set(kind, objects.key(obj), obj)

    def set(self, kind: Kind, key: Key, obj: Object | None) -> None:
        self._of(kind)[key] = obj
        for view, store in self._stores.items():
            if view.kind[:2] == kind[:2]:
                store.put(key, view.keep(obj) if obj and view.selects(obj) else None)

    def whole(self, kind: Kind, key: Key) -> Object | None:
        return self._of(kind).get(key)

    def _of(self, kind: Kind) -> dict[Key, Object | None]:
        return self._objects.setdefault(kind[:2], {})

    def store(self, view: View) -> Store | None:
        if view not in self._stores and view.kind[:2] not in self._unserved:
            store = self._stores[view] = Store(view)
            for key, obj in self._of(view.kind).items():
                if obj and view.selects(obj):
                    store.put(key, view.keep(obj))
        return self._stores.get(view)

    def answer(self, query: Query) -> Any:
        match query:
            case Get(view, key) | Body(view, key) if (
                key in self._of(view.kind) or view.kind not in self._partial
            ):
                obj = self.whole(view.kind, key)
                return view.keep(obj) if obj and isinstance(query, Get) else obj
            case List(view, namespace, labels) if view.kind not in self._partial:
                return [
                    view.keep(obj)
                    for key, obj in self._of(view.kind).items()
                    if obj and namespace in ("", key.namespace) and {*labels} <= objects.labels(obj).items()
                ]
        raise Unread(query)

    def evaluate(self, function: Callable[[T], R], items: Iterable[T]) -> dict[T, R]:
        """Run a pure function on each item. What they ask of the server is fetched together, in rounds."""
        order = pending = list(items)
        results: dict[T, R] = {}
        while pending:
            wanted: dict[tuple[Kind, Key], None] = {}
            for item in pending:
                try:
                    results[item] = function(item)
                except Unread as unread:
                    if not self._fetch or not isinstance(unread.query, Get | Body):
                        raise
                    wanted[unread.query.view.kind, unread.query.key] = None
            if wanted and self._fetch:
                for (kind, key), obj in zip(wanted, self._fetch(list(wanted)), strict=True):
                    self.set(kind, key, obj)
            pending = [item for item in pending if item not in results]
        return {item: results[item] for item in order}

    def step(self, controller: Controller, key: Key) -> Step | None:
        """What `run` would plan for a key."""
        obj = controller.subject(key, self)
        if obj is None:
            return None
        step = Step(obj, *decision.step(controller, obj, self))
        for write in step.plan.writes:
            if write.verb is Verb.CREATE and (store := self.store(write.view)):
                # `run` would be told that the name is taken, and would plan again with that object.
                taken = objects.key(write.target)
                if taken not in store.objects and (existing := self.live(write.view, taken)):
                    store.put(taken, existing)
                    return self.step(controller, key)
        return step

    def play(self, writes: Iterable[Write]) -> None:
        """Do to the snapshot what the API server would do."""
        for write in writes:
            if write.verb is Verb.APPLY:
                raise ValueError("only a server can tell what an apply does: it depends on managed fields")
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
