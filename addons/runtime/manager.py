"""Runs a set of controllers over shared caches, as the leader or as a standby."""

import asyncio
import contextlib
import logging
from collections.abc import Coroutine, Iterable, Iterator, Sequence
from typing import Any

from addons.core.admission import Webhook
from addons.core.controller import Controller, Grant
from addons.core.objects import CRD, EVENT, Key
from addons.core.plan import Sample
from addons.core.problems import UserError
from addons.core.views import View
from addons.runtime import cache, leader, permissions
from addons.runtime.cache import Cache
from addons.runtime.informer import CacheChange, Server
from addons.runtime.inspector import Inspector
from addons.runtime.leader import Elector
from addons.runtime.metrics import Metrics, fold
from addons.runtime.permissions import Need
from addons.runtime.readers import CacheReader
from addons.runtime.references import Holder, References
from addons.runtime.resources import Resource
from addons.runtime.settings import Settings
from addons.runtime.worker import Worker

log = logging.getLogger(__name__)

# Short, so that a standby takes over within three seconds. A write that is cut off is guarded by its version.
_DRAIN_SECONDS = 1.5
_STUCK_SECONDS = 900


class Manager:
    def __init__(
        self,
        server: Server,
        controllers: Sequence[Controller],
        webhooks: Sequence[Webhook],
        settings: Settings,
    ) -> None:
        self.metrics = Metrics(server.api)
        self._parts: list[Controller | Webhook] = [*controllers, *webhooks]
        self._views = [view for part in self._parts for view in part.views if not view.local]
        self.cache = Cache(server, self._views, self._spawn)
        self.synced = asyncio.Event()
        # Set if one of the manager's own tasks has died, which only a restart can mend.
        self.crashed = asyncio.Event()
        self.refusal: UserError | None = None
        self._server = server
        self._settings = settings
        self._tasks: set[asyncio.Task[None]] = set()
        self._elector = Elector(server, settings.election, self._resync) if settings.election else None
        if self._elector:
            gauge = self.metrics.gauge(
                "leader_election_master_status", "1 on the leader", name=self._elector.key.name
            )
            gauge.set_function(self._elector.leads)
        references = References(self.cache, self._wake)
        self._inspector = Inspector(server, self._on_inspected)
        self._workers = {
            each.name: Worker(
                each, self.cache, references, self._inspector, self._elector or leader.Alone(), self.metrics
            )
            for each in controllers
        }
        gauges = dict.fromkeys(gauge for each in controllers for gauge in each.gauges)
        self.metrics.collect_with(lambda: fold(gauges, self._samples(), self._label_values()))

    def _label_values(self) -> set[tuple[str, str]]:
        reader = CacheReader(self.cache)
        return {each for worker in self._workers.values() for each in worker.controller.label_values(reader)}

    def _samples(self) -> Iterator[tuple[Sample, ...]]:
        for worker in self._workers.values():
            yield from worker.samples.values()

    async def check(self) -> None:
        """Raise `UserError` now for a missing CRD or permission, rather than fail again and again later."""
        discovery = self._server.discovery
        grants = [grant for part in self._parts for grant in part.grants]
        grants.append(Grant(EVENT, ("create", "patch")))
        kinds = {view.kind for view in self._views} | {grant.kind for grant in grants}
        await asyncio.gather(*map(discovery.find, kinds))
        for view in self._views:
            grants.append(Grant(view.kind, cache.VERBS, name=view.name))
            if view.optional_crd and not await discovery.find(view.kind):
                grants.append(Grant(CRD, cache.VERBS, name=view.optional_crd))
            else:
                await self._check_kind(view)
        needs: list[Need] = []
        for grant in grants:
            needs += await self._needs(grant, self._server.scope.namespace)
        if self._elector:
            needs += await self._needs(Grant(leader.LEASE, leader.VERBS), self._elector.key.namespace)
        await permissions.require(self._server.api, needs)

    async def _check_kind(self, view: View) -> None:
        kind = view.kind
        if (await self._server.discovery.require(kind, view.declared_at)).namespaced != kind.namespaced:
            where = f"{view.declared_at}: " if view.declared_at else ""
            scope = "namespaced" if kind.namespaced else "cluster-scoped"
            raise UserError(f"{where}{kind.name} is not {scope}")

    async def _needs(self, grant: Grant, namespace: str) -> list[Need]:
        kind = grant.kind
        # An absent kind's rights are needed too: once it came, what we could not list would pass for absent.
        expected = Resource(
            kind.group, kind.api_version, kind.name, kind.crd_name.split(".")[0], kind.namespaced
        )
        resource = await self._server.discovery.find(kind) or expected
        within = namespace if resource.namespaced else ""
        return [Need(resource, verb, within, grant.subresource, grant.name) for verb in grant.verbs]

    def start(self) -> None:
        self._spawn(self._run())

    async def _run(self) -> None:
        await self._sync_due()
        # What those found may have made others due.
        await self._sync_due()
        for worker in self._workers.values():
            worker.controller.check(CacheReader(self.cache))
        self.cache.listeners += [worker.on_change for worker in self._workers.values()]
        self.cache.on_kinds_changed = self._resync
        self._resync()
        self.synced.set()
        log.info("caches have synced", extra={"controllers": ",".join(self._workers)})
        for worker in self._workers.values():
            self._spawn(worker.run(self._settings.concurrency))
        if self._elector:
            self._spawn(self._elector.run())
        while True:
            await asyncio.sleep(self._settings.sync_period)
            for worker in self._workers.values():
                await self._server.api.time_slicer.take_turn()
                worker.resync()

    async def _sync_due(self) -> None:
        await asyncio.gather(*map(self.cache.sync, filter(self.cache.is_due, self._views)))

    async def stop(self) -> None:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(_DRAIN_SECONDS):
                await asyncio.gather(*(worker.drain() for worker in self._workers.values()))
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._inspector.close()
        if self._elector:
            await self._elector.release()

    def trouble(self) -> str | None:
        """Why the process cannot make progress, if it cannot."""
        if self.crashed.is_set():
            return "a task has crashed"
        if (silence := self.cache.silent_for()) > 2 * self._server.watch_timeout:
            return f"a watch has not reached the API server for {silence:.0f}s"
        for name, worker in self._workers.items():
            if (longest := max(worker.queue.running_times(), default=0)) > _STUCK_SECONDS:
                return f"a reconcile of {name} has run for {longest:.0f}s"
        return None

    def _resync(self) -> None:
        for worker in self._workers.values():
            worker.resync()

    def _wake(self, holders: Iterable[Holder], change: CacheChange) -> None:
        keys: dict[str, list[Key]] = {}
        for controller, key in holders:
            keys.setdefault(controller, []).append(key)
        for controller, its_keys in keys.items():
            self._workers[controller].wake(its_keys, change)

    def _on_inspected(self, asker: Holder) -> None:
        controller, key = asker
        # Urgent, since the answer does not keep.
        self._workers[controller].queue.add(key, urgent=True)

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._on_exit)
        return task

    def _on_exit(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            if isinstance(error, UserError):
                self.refusal = error
            else:
                log.error("a task has crashed", exc_info=error)
            self.crashed.set()
