"""All the informers of a process, one for each group of sibling views, whichever controllers have them."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from addons.core.objects import CRD, Key, Kind, Object
from addons.core.reader import Backlog
from addons.core.views import Store, View
from addons.runtime import backoff, resources
from addons.runtime.api import Refused, RequestFailed
from addons.runtime.informer import CacheChange, Informer, Server, Writer

log = logging.getLogger(__name__)

Spawn = Callable[[Coroutine[Any, Any, None]], "asyncio.Task[None]"]

# What it takes to follow a view.
VERBS = ("list", "watch")
# No watch tells when a right is granted.
_REFUSED_SECONDS = 5


class Cache:
    def __init__(self, server: Server, views: Sequence[View], spawn: Spawn) -> None:
        self.server = server
        self.informers: dict[View, Informer] = {}
        self.refusals: dict[View, Refused | None] = {}
        self.listeners: list[Callable[[CacheChange], None]] = []
        # Called when an optional kind has come or gone.
        self.on_kinds_changed: Callable[[], None] = lambda: None
        self._spawn = spawn
        # By controller.
        self.backlogs: dict[str, Callable[[], Backlog]] = {}
        self._boards: dict[View, Store] = {}
        self._dormant = [view for view in dict.fromkeys(views) if view.after]
        awake = (view for view in views if not view.after)
        groups = (*resources.sibling_groups(awake, server.scope), *((view,) for view in self._dormant))
        self._siblings = {view: group for group in groups for view in group}
        self._settled: dict[tuple[View, ...], asyncio.Event] = {}

    def views_of(self, kind: Kind) -> list[View]:
        return [view for view in self._siblings if view.kind == kind]

    def informers_of(self, kind: Kind) -> list[Informer]:
        return list(dict.fromkeys(each for view, each in self.informers.items() if view.kind == kind))

    async def sync(self, view: View) -> None:
        """Start its watch if no sibling has, and wait until the list is in or the kind proves absent."""
        views = self._siblings.get(view, (view,))
        if views not in self._settled:
            self._settled[views] = asyncio.Event()
            self._spawn(self._follow(views, self._settled[views]))
        await self._settled[views].wait()

    def is_due(self, view: View) -> bool:
        """Whether its watch should run by now."""
        stores = filter(None, map(self.store, view.after))
        needed = any(view.needed_by(obj) for store in stores for obj in store.objects.values())
        return not view.lazy and (not view.after or needed)

    def is_starting(self, view: View) -> bool:
        settled = self._settled.get(self._siblings.get(view, (view,)))
        return not (settled and settled.is_set())

    def _rouse(self) -> None:
        for view in list(filter(self.is_due, self._dormant)):
            self._dormant.remove(view)
            self._spawn(self.sync(view))

    def store(self, view: View) -> Store | None:
        if view.local:
            return self._boards.get(view) or self._boards.setdefault(view, Store(view))
        informer = self.informers.get(view)
        return informer.stores[view] if informer and informer.synced.is_set() else None

    def post(self, view: View, key: Key, note: Object | None, writer: Writer) -> None:
        """Put a note on a board, or take it off."""
        board = self.store(view)
        if board and (old := board.objects.get(key)) != note:
            board.put(key, note)
            self._notify(CacheChange(view, key, old, note, writer))

    def silent_for(self) -> float:
        """Seconds since the longest-suffering informer heard from the server."""
        return max((time.monotonic() - each.last_contact for each in self.informers.values()), default=0)

    def _notify(self, change: CacheChange) -> None:
        awaiting = (view for view in self._dormant if change.view in view.after)
        if change.new and any(view.needed_by(change.new) for view in awaiting):
            self._rouse()
        for listener in self.listeners:
            try:
                listener(change)
            except Exception:
                fields = {"kind": change.view.kind.name, "object": str(change.key)}
                log.exception("cannot follow a change", extra=fields)

    async def _follow(self, views: tuple[View, ...], settled: asyncio.Event) -> None:
        fields = {"kind": views[0].kind.name}
        while True:
            informer = Informer(self.server, views, self._notify)
            await self._inform(informer, settled)
            self.refusals[informer.view] = informer.refusal
            settled.set()
            if informer.synced.is_set():
                log.info("kind is no longer served", extra=fields)
                self.on_kinds_changed()
            if informer.refusal:
                await asyncio.sleep(_REFUSED_SECONDS)
                continue
            await self._wait_for_kind(informer.view)
            log.info("kind is now served", extra=fields)

    async def _inform(self, informer: Informer, settled: asyncio.Event) -> None:
        """Serve the informer's views for as long as it runs."""

        async def announce() -> None:
            await informer.synced.wait()
            self.refusals.pop(informer.view, None)
            settled.set()
            if informer.optional or informer.view.after:
                self._rouse()
                self.on_kinds_changed()

        self.informers |= dict.fromkeys(informer.stores, informer)
        announcing = self._spawn(announce())
        await informer.run()
        announcing.cancel()
        for view in informer.stores:
            del self.informers[view]

    async def _wait_for_kind(self, view: View) -> None:
        changed = asyncio.Event()
        crd = View(CRD, name=view.optional_crd, metadata_only=True)
        crds = Informer(self.server, [crd], lambda change: changed.set())
        watching = self._spawn(crds.run())
        await crds.synced.wait()
        misses = 0
        while not (crds.objects and await self._is_served(view.kind)):
            # Discovery trails the CRD a little, and the CRD may lack our version.
            misses += 1
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(backoff.delay(misses, 600) if crds.objects else None):
                    await changed.wait()
                    misses = 0
            changed.clear()
        watching.cancel()

    async def _is_served(self, kind: Kind) -> bool:
        with contextlib.suppress(RequestFailed):
            return await self.server.discovery.find(kind) is not None
        return False
