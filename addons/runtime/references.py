"""Holds the bodies of the objects that reconciles refer to, and of no others."""

import asyncio
from collections.abc import Callable, Iterable

from addons.core import objects
from addons.core.objects import Key, Object
from addons.core.problems import Unusable, finding
from addons.core.reader import Body, Unread
from addons.core.views import View, readable
from addons.runtime import informer, resources
from addons.runtime.api import Unreachable
from addons.runtime.cache import Cache
from addons.runtime.informer import CacheChange

# A controller's name and one of its keys.
Holder = tuple[str, Key]

# Workers wait for the first list of names. They must not all be stuck there if it never comes.
_SYNC_SECONDS = 15


class References:
    def __init__(self, cache: Cache, wake: Callable[[Iterable[Holder], CacheChange], None]) -> None:
        self._cache = cache
        self._wake = wake
        self._bodies: dict[Body, Object] = {}
        self._fetching: dict[Body, asyncio.Task[Object | None]] = {}
        self._holders: dict[Body, set[Holder]] = {}
        self._deadlines: dict[View, float] = {}
        self._held: dict[Holder, tuple[Body, ...]] = {}
        cache.listeners.append(self._on_change)

    def read(self, query: Body, holder: Holder) -> Object | None:
        holders = self._holders.setdefault(query, set())
        if holder not in holders:
            holders.add(holder)
            self._held[holder] = (*self._held.get(holder, ()), query)
        names = self._cache.store(query.view)
        if names is None:
            raise Unread(query)
        named = names.objects.get(query.key)
        if named is None or not query.view.metadata_only:
            return readable(named)
        body = self._bodies.get(query)
        if body is None or informer.version(body) < informer.version(named):
            raise Unread(query)
        return body

    async def fetch(self, query: Body) -> Object | None:
        """A thousand reconciles that want one body share one request."""
        if query not in self._fetching:
            self._fetching[query] = asyncio.create_task(self._fetch(query))
        return await asyncio.shield(self._fetching[query])

    async def _fetch(self, query: Body) -> Object | None:
        try:
            await self._sync(query.view, query.key)
            if not query.view.metadata_only:
                store = self._cache.store(query.view)
                return readable(store.objects.get(query.key)) if store else None
            api, discovery = self._cache.server.api, self._cache.server.discovery
            async with api.heavy():
                body = await resources.read(api, discovery, query.view.kind, query.key)
            if body:
                body["metadata"].pop("managedFields", None)
                body = query.view.pack(body)
                if query in self._holders:
                    self._bodies[query] = body
            return body
        except TimeoutError:
            raise Unreachable(f"still listing the names of each {query.view.kind.name}") from None
        finally:
            if self._fetching.get(query) is asyncio.current_task():
                del self._fetching[query]

    async def _sync(self, view: View, key: Key) -> None:
        if self._cache.is_starting(view):
            deadline = self._deadlines.setdefault(view, asyncio.get_running_loop().time() + _SYNC_SECONDS)
            async with asyncio.timeout_at(deadline):
                await self._cache.sync(view)
        if (refusal := self._cache.refusals.get(view)) and refusal.code != 403:
            # Unlike an outage of the server, this leaves it possible to withdraw a `Ready`.
            cause = f"cannot be read, because listing {view.kind.crd_name} fails: {refusal}"
            raise Unusable(finding(objects.new(view.kind, key), (), cause))

    def retain(self, holder: Holder, wanted: set[Body]) -> None:
        """After a reconcile: let go of what it no longer reads."""
        held = self._held.pop(holder, ())
        for query in held:
            if query not in wanted:
                self._holders[query].discard(holder)
                if not self._holders[query]:
                    del self._holders[query]
                    self._bodies.pop(query, None)
        if kept := tuple(query for query in held if query in wanted):
            self._held[holder] = kept

    def _on_change(self, change: CacheChange) -> None:
        if change.view.metadata_only or (change.view.lazy and change.is_news):
            query = Body(change.view, change.key)
            # A request that left before the change must not answer those who ask after it.
            self._fetching.pop(query, None)
            if holders := self._holders.get(query):
                self._bodies.pop(query, None)
                self._wake(holders, change)
