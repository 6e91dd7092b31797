"""All the informers of a process, one for each group of sibling views, whichever controllers have them."""

import asyncio
import contextlib
import itertools
import logging
import time
from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from addons.core.objects import CRD, Key, Kind, Object
from addons.core.reader import Backlog
from addons.core.views import Store, View
from addons.runtime import backoff, permissions, resources
from addons.runtime.api import RequestFailed
from addons.runtime.informer import Change, Informer, Lack, Server, Writer
from addons.runtime.permissions import Need

log = logging.getLogger(__name__)

Spawn = Callable[[Coroutine[Any, Any, None]], "asyncio.Task[None]"]

# What it takes to follow a view.
VERBS = ("list", "watch")
# Between looks at what no watch can tell us.
_POLL_SECONDS = 10


def crd_view(view: View) -> View:
    """Shows when an optional kind arrives."""
    return View(CRD, name=view.optional_crd, metadata_only=True, optional_rights=view.optional_rights)


class Cache:
    def __init__(self, server: Server, views: Sequence[View], spawn: Spawn) -> None:
        self.server = server
        self.informers: dict[View, Informer] = {}
        self.listeners: list[Callable[[Change], None]] = []
        # Called when an optional kind, or the right to read it, has come or gone.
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
        # The views with optional rights whose kind the server had when we last asked.
        self._present: set[View] = set()

    def views_of(self, kind: Kind) -> list[View]:
        return [view for view in self._siblings if view.kind == kind]

    def informers_of(self, kind: Kind) -> list[Informer]:
        return list(dict.fromkeys(each for view, each in self.informers.items() if view.kind == kind))

    async def sync(self, view: View) -> None:
        """Start its watch if no sibling has, and wait until the list is in or proves out of reach."""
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
            self._notify(Change(view, key, old, note, writer))

    def is_forbidden(self, view: View) -> bool:
        """It lasts until the list is in, so that a kind that is there never looks absent."""
        return view in self._present and self.store(view) is None

    def silent_for(self) -> float:
        """Seconds since the longest-suffering informer heard from the server."""
        return max((time.monotonic() - each.last_contact for each in self.informers.values()), default=0)

    def _notify(self, change: Change) -> None:
        awaiting = (view for view in self._dormant if change.view in view.after)
        if not change.old and change.new and any(view.needed_by(change.new) for view in awaiting):
            self._rouse()
        for listener in self.listeners:
            try:
                listener(change)
            except Exception:
                fields = {"kind": change.view.kind.name, "object": str(change.key)}
                log.exception("cannot follow a change", extra=fields)

    async def _follow(self, views: tuple[View, ...], settled: asyncio.Event) -> None:
        fields = {"kind": views[0].kind.name}
        reported: Lack | None = None
        while True:
            informer = Informer(self.server, views, self._notify)
            lack = await self._probe(informer) or await self._inform(informer, settled)
            if lack is Lack.KIND:
                self._present.difference_update(views)
            settled.set()
            if informer.synced.is_set() or lack is not reported:
                if lack is Lack.RIGHTS:
                    log.warning("may not list and watch a kind; doing without it", extra=fields)
                elif informer.synced.is_set() or reported:
                    log.info("kind is no longer served", extra=fields)
                elif informer.optional_rights:
                    log.info("kind is not served; doing without it", extra=fields)
                self.on_kinds_changed()
            if lack is Lack.RIGHTS:
                reported = lack
                await asyncio.sleep(_POLL_SECONDS)
            else:
                reported = None
                await self._wait_for_kind(informer.view)
                log.info("kind is now served", extra=fields)

    async def _probe(self, informer: Informer) -> Lack | None:
        """Ask first: with the right to list but not to watch, each try would serve the view for a moment."""
        if not informer.optional_rights:
            return None
        discovery, view = self.server.discovery, informer.view
        for failures in itertools.count(1):
            try:
                # The server refuses us before it looks for the kind, so no 404 would say that it has gone.
                discovery.forget(view.kind)
                resource = await discovery.find(view.kind)
                if resource is None:
                    return Lack.KIND
                self._present.update(informer.stores)
                namespace = self.server.scope.namespace if resource.namespaced else ""
                for verb in VERBS:
                    if not await permissions.have(
                        self.server.api, Need(resource, verb, namespace, name=view.name)
                    ):
                        return Lack.RIGHTS
                break
            except RequestFailed as error:
                if failures == 2:
                    fields = {"kind": view.kind.name, "error": str(error)}
                    log.warning("cannot tell whether a kind may be read; retrying", extra=fields)
                await asyncio.sleep(backoff.delay(failures, _POLL_SECONDS))
        return None

    async def _inform(self, informer: Informer, settled: asyncio.Event) -> Lack:
        """Serve the informer's views for as long as it runs."""

        async def announce() -> None:
            await informer.synced.wait()
            settled.set()
            if informer.optional_rights:
                log.info("reading an optional kind", extra={"kind": informer.view.kind.name})
            if informer.optional or informer.view.after:
                self._rouse()
                self.on_kinds_changed()

        self.informers |= dict.fromkeys(informer.stores, informer)
        announcing = self._spawn(announce())
        lack = await informer.run()
        announcing.cancel()
        for view in informer.stores:
            del self.informers[view]
        return lack

    async def _wait_for_kind(self, view: View) -> None:
        """Watch its CRD, and poll only for as long as that is refused."""
        while not await self._watch_for_kind(view):
            await asyncio.sleep(_POLL_SECONDS)
            if await self._is_served(view.kind):
                return

    async def _watch_for_kind(self, view: View) -> bool:
        """True once the kind is served, and false if we may not watch its CRD."""
        changed = asyncio.Event()
        crds = Informer(self.server, [crd_view(view)], lambda change: changed.set())

        async def watch() -> None:
            await crds.run()
            # There is nothing more to wait for.
            crds.synced.set()
            changed.set()

        watching = self._spawn(watch())
        await crds.synced.wait()
        misses = 0
        while not watching.done():
            if crds.objects and await self._is_served(view.kind):
                watching.cancel()
                return True
            # Discovery trails the CRD a little, and the CRD may lack our version.
            misses += 1
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(backoff.delay(misses, 600) if crds.objects else None):
                    await changed.wait()
                    misses = 0
            changed.clear()
        return False

    async def _is_served(self, kind: Kind) -> bool:
        with contextlib.suppress(RequestFailed):
            return await self.server.discovery.find(kind) is not None
        return False
