"""Runs one controller: turns changes into keys, and keys into reconciles."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Collection, Sequence
from typing import Protocol

from addons.core import objects, plan
from addons.core.controller import Controller, Watch
from addons.core.objects import Key
from addons.core.plan import Again, Done, Event, Note, Outcome, Plan, Postponed, Retry, Sample, Stalled
from addons.core.problems import Unusable, UserError
from addons.core.reader import Backlog
from addons.core.views import View
from addons.runtime.api import RequestFailed
from addons.runtime.cache import Cache
from addons.runtime.events import Recorder
from addons.runtime.informer import CacheChange, Writer
from addons.runtime.inspector import Inspector
from addons.runtime.leader import NotLeading
from addons.runtime.metrics import ControllerMetrics, Metrics, QueueMetrics
from addons.runtime.queue import WorkQueue
from addons.runtime.readers import CacheReader, FactTimes, ReconcileReader
from addons.runtime.reconciler import Reconcile
from addons.runtime.references import References
from addons.runtime.time_slicer import current_flow
from addons.runtime.write_conflicts import WriteHistories

log = logging.getLogger(__name__)

# A change that reaches more keys than this is a rollout, and must not hold up single edits.
_MOST_URGENT_KEYS = 20


class Leadership(Protocol):
    def leads(self) -> bool: ...
    def fence(self) -> None: ...


class Worker:
    def __init__(
        self,
        controller: Controller,
        cache: Cache,
        references: References,
        inspector: Inspector,
        leadership: Leadership,
        registry: Metrics,
    ) -> None:
        self.controller = controller
        self.queue = WorkQueue(QueueMetrics(registry, controller.name), self._flow)
        self._cache = cache
        self._references = references
        self._inspector = inspector
        self._leadership = leadership
        self._watches: dict[View, list[Watch]] = {}
        for watch in controller.triggers:
            self._watches.setdefault(watch.view, []).append(watch)
        # For each key: the owned objects that others have changed, and what its last plan said.
        self._disturbed: dict[Key, set[tuple[View, Key]]] = {}
        self.samples: dict[Key, tuple[Sample, ...]] = {}
        self._events: dict[Key, set[tuple[str, ...]]] = {}
        self._facts: dict[Key, FactTimes] = {}
        self._drifted: set[Key] = set()
        self._histories = WriteHistories()
        self._recorder = Recorder(cache.server, controller.name, leadership.fence)
        self._failing: set[Key] = set()
        self._notes: dict[Key, set[tuple[View, Key]]] = {}
        cache.backlogs[controller.name] = lambda: Backlog(self.queue.busy_flows, self._failing)
        self._stopping = False
        self._metrics = ControllerMetrics(registry, controller.name)
        self._metrics.drifted.set_function(lambda: len(self._drifted))
        self._metrics.active_workers.set_function(lambda: len(self.queue.running_times()))

    def _flow(self, key: Key) -> str:
        return self.controller.flow(key, CacheReader(self._cache))

    def resync(self) -> None:
        """What is known to be wrong goes first, which matters to a standby that has just taken over."""
        for key in (*self._drifted, *self.controller.keys(CacheReader(self._cache))):
            self.queue.add(key)

    def on_change(self, change: CacheChange) -> None:
        if change.view not in self._watches or not change.is_news:
            return
        reader = CacheReader(self._cache)
        for watch in self._watches[change.view]:
            if watch.ignore_status and not change.is_beyond_status:
                continue
            try:
                keys = watch.woken(change.old, change.new, reader)
            except Exception:
                log.exception(
                    "cannot follow a change",
                    extra={"controller": self.controller.name, "object": str(change.key)},
                )
                continue
            # An installer that writes its status has undone nothing of ours.
            if watch.owned and change.old and change.is_beyond_status and not change.writer:
                for key in keys:
                    self._disturbed.setdefault(key, set()).add((change.view, change.key))
            if keys:
                self.wake(keys, change, watch.delay)

    def wake(self, keys: Collection[Key], change: CacheChange, delay: float = 0) -> None:
        writer = change.writer
        urgent = len(keys) <= _MOST_URGENT_KEYS and (writer is None or writer.urgent)
        for key in keys:
            # A write goes through only on the object that its plan saw, so its echo is no news to it.
            if writer and (writer.controller, writer.key) == (self.controller.name, key):
                continue
            if delay:
                self.queue.add_after(key, delay)
            else:
                self.queue.add(key, urgent=urgent)

    async def run(self, concurrency: int) -> None:
        self._metrics.max_workers.set(concurrency)
        # The spare one serves a flow that comes while a costly one holds all the others.
        await asyncio.gather(*(self._work(concurrency) for _ in range(concurrency + 1)))

    async def drain(self) -> None:
        """Take no more keys, and return when those in hand are done."""
        self._stopping = True
        while self.queue.running_times():
            await asyncio.sleep(0.01)

    async def _work(self, concurrency: int) -> None:
        while not self._stopping:
            key, urgent = await self.queue.get(concurrency)
            current_flow.set(self.queue.flow_of(key))
            try:
                # A reconcile with nothing to write never waits, and thousands would starve the watches.
                await self._cache.server.api.time_slicer.take_turn()
                if not self._stopping:
                    await self._process(key, urgent)
            finally:
                self.queue.done(key)

    async def _process(self, key: Key, urgent: bool) -> None:
        name, leading, started = self.controller.name, self._leadership.leads(), time.monotonic()
        facts = self._facts.pop(key, {})
        reader = ReconcileReader(
            self._cache, self._references, self._inspector, (name, key), facts, leading=leading
        )
        disturbed = self._disturbed.pop(key, set())
        writer = Writer(name, key, urgent)
        history = self._histories.take(key)
        reconcile = Reconcile(
            self._cache, self.controller, reader, writer, self._leadership.fence, disturbed, history
        )
        try:
            planned = await (reconcile.run() if leading else reconcile.observe())
        except Unusable as error:
            planned = await self._give_up(key, reconcile, str(error), leading)
        except (RequestFailed, UserError, NotLeading) as error:
            planned = Plan(outcome=Retry(str(error)))
        except Exception:
            log.exception("reconcile raised an exception", extra=reconcile.fields)
            self._metrics.panics.inc()
            planned = await self._give_up(key, reconcile, "an internal error; see the log of addons", leading)

        if facts := (facts if isinstance(planned.outcome, Postponed) else {}) | reader.facts_asked:
            self._facts[key] = facts
        if not reconcile.is_gone:
            self._histories.put_back(key, history, time.monotonic())
        retrying, postponed = isinstance(planned.outcome, Retry), isinstance(planned.outcome, Postponed)
        if disturbed and (retrying or postponed or (history.in_conflict and reconcile.drifted)):
            self._disturbed.setdefault(key, set()).update(disturbed)
        if not retrying:
            self._references.retain((name, key), reader.bodies_read)
        if planned.samples:
            self.samples[key] = planned.samples
        elif not (retrying or postponed):
            self.samples.pop(key, None)
        if (retrying or (leading and reconcile.drifted)) and not planned.notes:
            self._failing.add(key)
        elif planned.notes or not postponed:
            self._failing.discard(key)
            self._post(key, planned.notes, writer)
        if reconcile.drifted:
            self._drifted.add(key)
        else:
            self._drifted.discard(key)
        if leading:
            await self._announce(key, reconcile, planned)
            self._count(planned.outcome, time.monotonic() - started)
        self._schedule(writer, planned.outcome, reconcile, leading)

    async def _give_up(self, key: Key, reconcile: Reconcile, cause: str, leading: bool) -> Plan:
        self.samples.pop(key, None)
        try:
            return await reconcile.give_up(cause, leading=leading)
        except Exception:
            log.exception("cannot report a failed plan", extra=reconcile.fields)
            return Plan(outcome=Retry(cause))

    def _post(self, key: Key, notes: Sequence[Note], writer: Writer) -> None:
        places = {(view, objects.key(obj)) for view, obj in notes}
        for view, place in self._notes.pop(key, set()) - places:
            self._cache.post(view, place, None, writer)
        for view, obj in notes:
            self._cache.post(view, objects.key(obj), obj, writer)
        if places:
            self._notes[key] = places

    async def _announce(self, key: Key, reconcile: Reconcile, planned: Plan) -> None:
        before = self._events.pop(key, set())
        # A failed attempt may not have got as far as the Events that still hold.
        standing = set(map(_identity, planned.events)) | (
            before if isinstance(planned.outcome, Retry) and not planned.events else set()
        )
        if standing:
            self._events[key] = standing
        news = [event for event in planned.events if _identity(event) not in before]
        if reconcile.repairs:
            self._metrics.repairs.inc(len(reconcile.repairs))
        for event in news:
            log.log(
                logging.INFO if event.normal else logging.WARNING,
                event.message,
                extra=reconcile.fields | {"reason": event.reason},
            )
        with contextlib.suppress(NotLeading):
            for event in (*reconcile.repairs, *news):
                await self._recorder.post(event)

    def _schedule(self, writer: Writer, outcome: Outcome, reconcile: Reconcile, leading: bool) -> None:
        if isinstance(outcome, Retry):
            log.warning("will retry", extra=reconcile.fields | {"error": outcome.cause})
            self.queue.retry(writer.key)
        else:
            self.queue.forget(writer.key)
        if seconds := plan.delay(outcome):
            self.queue.add_after(writer.key, seconds)
        # A standby has written nothing, so it would plan the same for ever.
        elif seconds == 0 and leading:
            self.queue.add(writer.key, urgent=writer.urgent)

    def _count(self, outcome: Outcome, seconds: float) -> None:
        result = {Done: "success", Again: "requeue_after", Postponed: "requeue_after"}.get(
            type(outcome), "error"
        )
        self._metrics.results[result].inc()
        self._metrics.seconds.observe(seconds)
        if result == "error":
            self._metrics.errors.inc()
        if isinstance(outcome, Stalled):
            self._metrics.terminal_errors.inc()


def _identity(event: Event) -> tuple[str, ...]:
    return event.about["metadata"].get("uid", ""), event.reason, event.message
