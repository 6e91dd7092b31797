"""Keeps the stores of sibling views in step with the server, with one list and then one watch."""

import asyncio
import contextlib
import dataclasses
import functools
import logging
import random
import time
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeGuard

from addons.core import objects
from addons.core.objects import Key, Object
from addons.core.problems import UserError
from addons.core.views import WATCH_FILTER_LABEL, Store, Unreadable, View
from addons.runtime import backoff, resources
from addons.runtime.api import Api, Refused, RequestFailed
from addons.runtime.resources import Discovery, Resource
from addons.runtime.settings import Scope

log = logging.getLogger(__name__)

_LONGEST_BACKOFF = 5
_LASTING_FAILURES = 3
_WATCH_SECONDS = (300, 600)


@dataclasses.dataclass(frozen=True)
class Server:
    """One API server, and how this process reads from it."""

    api: Api
    discovery: Discovery
    scope: Scope
    watch_timeout: float


class Writer(NamedTuple):
    """The reconcile that made a change."""

    controller: str
    key: Key
    urgent: bool


@dataclasses.dataclass
class CacheChange:
    view: View
    key: Key
    old: Object | None
    new: Object | None
    # None for a change that someone else made.
    writer: Writer | None

    @functools.cached_property
    def is_beyond_status(self) -> bool:
        """False too if only the resourceVersion differs, as after a change that the view does not keep."""
        if self.old is None or self.new is None:
            return True
        old = objects.with_metadata(self.old, resourceVersion=self.new["metadata"]["resourceVersion"])
        return old | {"status": None} != self.new | {"status": None}

    @functools.cached_property
    def is_news(self) -> bool:
        return self.is_beyond_status or dict(self.old or {}).get("status") != dict(self.new or {}).get(
            "status"
        )


def version(obj: Object) -> int:
    """Within one resource, Kubernetes orders these as numbers."""
    return int(obj["metadata"]["resourceVersion"])


class Informer:
    def __init__(
        self, server: Server, views: Sequence[View], on_change: Callable[[CacheChange], None]
    ) -> None:
        self.stores = {view: Store(view) for view in views}
        # Siblings make the same request and hold the same keys and versions, so one speaks for all.
        self.view = views[0]
        self.objects = self.stores[self.view].objects
        self.optional = all(view.optional_crd for view in views)
        self.synced = asyncio.Event()
        # Why it has given up a kind that users chose, whose troubles must not become the process's.
        self.refusal: Refused | None = None
        self.last_contact = time.monotonic()
        # Nobody knows what was deleted just before the first list.
        self.last_removal = time.monotonic()
        self._server = server
        self._on_change = on_change
        self._resume_from = ""
        self._written_while_listing: set[Key] | None = None
        # Events for objects with a write under way. They wait, so that its echo can be told from news.
        self._held: dict[Key, list[tuple[Object, bool]]] = {}
        self._failures = 0

    async def run(self) -> None:
        """Returns only if an optional kind is not served, or with a `refusal`."""
        discovery, kind = self._server.discovery, self.view.kind
        while True:
            started = time.monotonic()
            try:
                if self.optional and not await discovery.find(kind):
                    return
                resource = await discovery.require(kind)
                if not self._resume_from:
                    await self._list(resource)
                await self._watch(resource)
            except (RequestFailed, UserError) as error:
                if self.optional and self.view.lazy and self._is_lasting(error):
                    self.refusal = error
                    return
                await self._recover(error)
            else:
                # A server or proxy that closes each watch at once must not make us spin.
                await asyncio.sleep(max(0, started + 1 - time.monotonic()))

    def _is_lasting(self, error: Exception) -> TypeGuard[Refused]:
        """As for a missing right, or a provider whose conversion webhook is down."""
        code = error.code if isinstance(error, Refused) else 0
        return code == 403 or (code in (429, 500) and self._failures >= _LASTING_FAILURES)

    async def _recover(self, error: Exception) -> None:
        code = error.code if isinstance(error, Refused) else 0
        if code == 404:
            # The kind is gone, or is now served at another version.
            self._server.discovery.forget(self.view.kind)
        # 410: our place is older than the server remembers. 504: it is newer, as after a restore of etcd.
        if code in (404, 410, 504):
            self._resume_from = ""
        self._failures += 1
        # One failure is routine: watches expire, and connections drop.
        if self._failures == 2:
            log.warning(
                "watch is failing; retrying", extra={"kind": self.view.kind.name, "error": str(error)}
            )
        await asyncio.sleep(backoff.delay(self._failures, _LONGEST_BACKOFF))

    async def _list(self, resource: Resource) -> None:
        # As in client-go, only the first list may be stale: a later one must not take the store back in time.
        first = not self.synced.is_set()
        listed: set[Key] = set()
        written = self._written_while_listing = set()
        try:
            async for items, list_version in resources.pages(
                self._server.api, resource, self.view, self._server.scope, cached=first
            ):
                self.last_contact, listed_at = time.monotonic(), list_version
                for item in items:
                    key = objects.key(item)
                    listed.add(key)
                    if key in written or key in self._held:
                        self._receive(item, deleted=False)
                    else:
                        self._put(key, item, None)
        finally:
            self._written_while_listing = None
        for key in (self.objects.keys() | self._held.keys()) - listed:
            if key in written or key in self._held:
                # Our write may be older than the list or newer, and the versions tell which.
                absent = objects.with_metadata(objects.new(self.view.kind, key), resourceVersion=listed_at)
                self._receive(absent, deleted=True)
            else:
                self._put(key, None, None)
        self._resume_from = listed_at
        self.synced.set()

    async def _watch(self, resource: Resource) -> None:
        server = self._server
        query = resources.selectors(self.view, server.scope) | {
            "watch": "true",
            "allowWatchBookmarks": "true",
            "resourceVersion": self._resume_from,
            "timeoutSeconds": random.randint(*_WATCH_SECONDS),
        }
        accept = resources.accept(self.view, listing=False)
        stream = server.api.stream(
            resource.collection(server.scope.namespace), query, accept, server.watch_timeout
        )
        async with contextlib.aclosing(stream):
            async for events in stream:
                for event in events:
                    obj = event["object"]
                    if event["type"] == "ERROR":
                        raise Refused(obj.get("code", 500), obj)
                    if event["type"] != "BOOKMARK":
                        self._receive(resource.set_kind(obj), deleted=event["type"] == "DELETED")
                    self._resume_from = obj["metadata"]["resourceVersion"]
                # Being open proves little: a watch that is about to answer with an error opens too.
                if events:
                    self._mark_working()
        self._mark_working()

    def _mark_working(self) -> None:
        self.last_contact = time.monotonic()
        if self._failures >= 2:
            log.info("watch has recovered", extra={"kind": self.view.kind.name})
        self._failures = 0

    @contextlib.contextmanager
    def writing(self, key: Key) -> Iterator[None]:
        """Around a write. Within it, give the server's answer to `wrote`."""
        first = key not in self._held
        self._held.setdefault(key, [])
        try:
            yield
        finally:
            for obj, deleted in self._held.pop(key) if first else ():
                self._receive(obj, deleted=deleted)

    def wrote(self, obj: Object, writer: Writer) -> None:
        """Store our own write at once, so that the next reconcile does not plan from before it."""
        key = objects.key(obj)
        if self._written_while_listing is not None:
            self._written_while_listing.add(key)
        old = self.objects.get(key)
        # If an overlapping write has let the events through, they may already include a deletion.
        if self._selects(obj) and key in self._held and (old is None or version(old) < version(obj)):
            if self.view.metadata_only:
                obj = objects.pick(obj, ("apiVersion", "kind", "metadata"))
            self._put(key, obj, writer)

    def _selects(self, obj: Object) -> bool:
        """Whether our watch reports on it. Any other object would stay in the store after its deletion."""
        scope = self._server.scope
        shard = scope.watch_filter if self.view.sharded else ""
        namespace = scope.namespace if self.view.kind.namespaced else ""
        return (
            self.view.selects(obj)
            and shard in ("", objects.labels(obj).get(WATCH_FILTER_LABEL))
            and namespace in ("", objects.namespace(obj))
        )

    def _receive(self, obj: Object, *, deleted: bool) -> None:
        key = objects.key(obj)
        if key in self._held:
            self._held[key].append((obj, deleted))
            return
        old = self.objects.get(key)
        # A deletion may bear the version of the object that it removes.
        if old is None or version(old) < version(obj) or (deleted and version(old) == version(obj)):
            self._put(key, None if deleted else obj, None)

    def _put(self, key: Key, obj: Object | None, writer: Writer | None) -> None:
        if obj is None or objects.is_deleting(obj):
            self.last_removal = time.monotonic()
        changes = []
        for view, store in self.stores.items():
            old = store.put(key, None if obj is None else view.kept(obj))
            new = store.objects.get(key)
            if isinstance(new, Unreadable) and not isinstance(old, Unreadable):
                log.warning(str(new.finding))
            changes.append(CacheChange(view, key, old, new, writer))
        # Only now, since a listener may read any of the stores.
        for change in changes:
            if self.synced.is_set() and change.old != change.new:
                self._on_change(change)
