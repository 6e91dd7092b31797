"""The reader that controllers and webhooks get in a running process: caches first, the server when asked."""

import asyncio
import dataclasses
import datetime
import math
import time
from collections.abc import Callable, Collection, Hashable
from typing import Any, TypeVar

from addons.core.inspection import Health, Inspection
from addons.core.objects import Key, Kind, Object
from addons.core.reader import Access, Backlog, Body, Get, List, Query, Reader, Unread
from addons.core.views import Store, View, readable
from addons.runtime import permissions, resources
from addons.runtime.cache import Cache
from addons.runtime.inspector import Inspector
from addons.runtime.references import Holder, References
from addons.runtime.settings import Scope

T = TypeVar("T")
# When each was first asked about.
FactTimes = dict[Hashable, float]


class CacheReader(Reader):
    """Lasts for one reconcile or one admission request, and remembers the server's answers for that long."""

    def __init__(self, cache: Cache, user: Object | None = None) -> None:
        self.now = datetime.datetime.now(datetime.UTC)
        self.shard = cache.server.scope.watch_filter
        self._cache = cache
        self._user = user or {}
        self._answers: dict[Query, Any] = {}

    def store(self, view: View) -> Store | None:
        return self._cache.store(view)

    def is_starting(self, view: View) -> bool:
        return self._cache.is_starting(view)

    def is_forbidden(self, view: View) -> bool:
        refusal = self._cache.refusals.get(view)
        return refusal is not None and refusal.code == 403

    def backlog(self, controller: str) -> Backlog:
        return self._cache.backlogs[controller]()

    def answer(self, query: Query) -> Any:
        if query not in self._answers:
            raise Unread(query)
        return self._answers[query]

    async def evaluate(self, function: Callable[[], T]) -> T:
        """Run a pure function, as often as it takes to answer all that it asks."""
        while True:
            try:
                return function()
            except Unread as unread:
                query = unread.query
            self._answers[query] = await self._ask(query)

    async def _ask(self, query: Query) -> Any:
        api, discovery = self._cache.server.api, self._cache.server.discovery
        match query:
            case Get(view, key):
                obj = await resources.read(api, discovery, view.kind, key)
                return obj and view.kept(obj)
            case Body(view, key):
                return await resources.read(api, discovery, view.kind, key)
            case List(view, namespace, labels):
                resource = await discovery.find(view.kind)
                if resource is None:
                    return []
                narrowed = dataclasses.replace(view, labels={**view.labels, **dict(labels)})
                pages = resources.pages(api, resource, narrowed, Scope(namespace))
                return [view.kept(item) async for items, _ in pages for item in items]
            case Access():
                return await permissions.permits(api, self._user, query)


class ReconcileReader(CacheReader):
    def __init__(
        self,
        cache: Cache,
        references: References,
        inspector: Inspector,
        holder: Holder,
        facts: FactTimes,
        *,
        leading: bool,
    ) -> None:
        super().__init__(cache)
        self.facts_asked: FactTimes = {}
        self._facts = facts
        self.bodies_read: set[Body] = set()
        self._references = references
        self._inspector = inspector
        self._inspected: dict[Inspection, Health | None] = {}
        self._holder = holder
        self._leading = leading
        # Objects that are known better than the cache knows them.
        self._fresher: dict[tuple[View, Key], Object | None] = {}
        self._got: list[tuple[View, Key]] = []
        self._done: dict[Hashable, tuple[object, Any]] = {}

    async def evaluate(self, function: Callable[[], T]) -> T:
        try:
            return await super().evaluate(function)
        finally:
            # It spans only the runs that one plan takes to get its answers.
            self._done.clear()

    def once(self, name: Hashable, work: Callable[[], T], inputs: object) -> T:
        if name not in self._done or self._done[name][0] != inputs:
            self._done[name] = inputs, work()
        result: T = self._done[name][1]
        return result

    def age(self, fact: Hashable) -> float:
        now = time.monotonic()
        return now - self.facts_asked.setdefault(fact, self._facts.get(fact, now))

    def inspect(self, inspection: Inspection) -> Health | None:
        if self._leading and inspection not in self._inspected:
            self._inspected[inspection] = self._inspector.take(inspection, self._holder)
        return self._inspected.get(inspection)

    def since_removal(self, view: View) -> float:
        informer = self._cache.informers.get(view)
        return time.monotonic() - informer.last_removal if informer else math.inf

    def get(self, view: View, key: Key) -> Object | None:
        if self._fresher and (view, key) in self._fresher:
            return self._fresher[view, key]
        obj = super().get(view, key)
        if obj is not None:
            self._got.append((view, key))
        return obj

    def answer(self, query: Query) -> Any:
        if isinstance(query, Body):
            self.bodies_read.add(query)
            try:
                return self._references.read(query, self._holder)
            except Unread:
                return super().answer(query)
        if isinstance(query, Get) and not self._leading:
            # A standby only measures, and should add no load for it.
            return self.get(query.view, query.key)
        return super().answer(query)

    async def _ask(self, query: Query) -> Any:
        if not isinstance(query, Body):
            return await super()._ask(query)
        body = await self._references.fetch(query)
        # The request is shared, so all who waited for it wake in the same round.
        await self._cache.server.api.time_slicer.take_turn()
        return body

    async def refresh(self, view: View, key: Key) -> Object | None:
        """From here on, see an object as the server has it, even if the view would not select it."""
        obj = readable(await self._ask(Get(view, key)))
        self._fresher[view, key] = self._answers[Get(view, key)] = obj
        return obj

    async def refresh_inputs(self, kinds: Collection[Kind]) -> None:
        """Refresh each object of these kinds that has been read from the cache."""
        inputs = {(view, key) for view, key in self._got if view.kind in kinds}
        await asyncio.gather(*(self.refresh(view, key) for view, key in inputs))

    def forget(self, view: View, key: Key) -> None:
        """After a write: the cache now knows best."""
        for each in {view, *self._cache.views_of(view.kind)} if self._answers else ():
            self._fresher.pop((each, key), None)
            self._answers.pop(Get(each, key), None)
