"""All the informers of a process, one for each view, however many controllers share it."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Coroutine, Iterable
from typing import Any

from addons.core.objects import CRD
from addons.core.views import Store, View
from addons.runtime import backoff
from addons.runtime.api import RequestFailed
from addons.runtime.informer import Change, Informer, Server

log = logging.getLogger(__name__)

Spawn = Callable[[Coroutine[Any, Any, None]], "asyncio.Task[None]"]


def crd_view(view: View) -> View:
    """Shows when an optional kind arrives."""
    return View(CRD, name=view.optional_crd, metadata_only=True)


class Cache:
    def __init__(self, server: Server, spawn: Spawn) -> None:
        self.server = server
        self.informers: dict[View, Informer] = {}
        self.listeners: list[Callable[[Change], None]] = []
        # Called when an optional kind has come or gone.
        self.on_kinds_changed: Callable[[], None] = lambda: None
        self._spawn = spawn

    async def sync(self, views: Iterable[View]) -> None:
        """Start watching, and return once every list is in."""
        await asyncio.gather(*(self._sync(view) for view in dict.fromkeys(views) if not view.lazy))

    async def _sync(self, view: View) -> None:
        if view.optional_crd:
            settled = asyncio.Event()
            self._spawn(self._follow_optional(view, settled))
            await settled.wait()
        else:
            await self.informer(view).synced.wait()

    def informer(self, view: View) -> Informer:
        if view not in self.informers:
            self.informers[view] = Informer(self.server, view, self._notify)
            self._spawn(self.informers[view].run())
        return self.informers[view]

    def store(self, view: View) -> Store | None:
        informer = self.informers.get(view)
        return informer.store if informer and informer.synced.is_set() else None

    def silent_for(self) -> float:
        """Seconds since the longest-suffering informer heard from the server."""
        return max((time.monotonic() - each.last_contact for each in self.informers.values()), default=0)

    def _notify(self, change: Change) -> None:
        for listener in self.listeners:
            listener(change)

    async def _follow_optional(self, view: View, settled: asyncio.Event) -> None:
        async def announce(informer: Informer) -> None:
            await informer.synced.wait()
            settled.set()
            self.on_kinds_changed()

        while True:
            informer = self.informers[view] = Informer(self.server, view, self._notify)
            announcing = self._spawn(announce(informer))
            await informer.run()
            announcing.cancel()
            del self.informers[view]
            settled.set()
            if informer.synced.is_set():
                log.info("kind is no longer served", extra={"kind": view.kind.name})
                self.on_kinds_changed()
            await self._wait_for_kind(view)
            log.info("kind is now served", extra={"kind": view.kind.name})

    async def _wait_for_kind(self, view: View) -> None:
        changed = asyncio.Event()
        crds = Informer(self.server, crd_view(view), lambda change: changed.set())
        watching = self._spawn(crds.run())
        await crds.synced.wait()
        misses = 0
        while True:
            if crds.store.objects:
                with contextlib.suppress(RequestFailed):
                    if await self.server.discovery.find(view.kind):
                        watching.cancel()
                        return
            # Discovery trails the CRD a little, and the CRD may lack our version.
            misses += 1
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(backoff.delay(misses, 600) if crds.store.objects else None):
                    await changed.wait()
                    misses = 0
            changed.clear()
