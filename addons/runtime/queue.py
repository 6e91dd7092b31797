"""A work queue: each key waits once, is worked on by one worker at a time, and news goes before routine.

Keys belong to flows, which share the workers equally. So one flow's backlog holds up no other.
"""

import asyncio
import collections
import math
import time
from collections.abc import Callable
from typing import NamedTuple

from addons.core.objects import Key
from addons.runtime import backoff
from addons.runtime.metrics import QueueMetrics

_LONGEST_BACKOFF = 120


class _Lane(NamedTuple):
    flow: str
    urgent: bool


class WorkQueue:
    def __init__(self, metrics: QueueMetrics, flow: Callable[[Key], str] = lambda _: "") -> None:
        self._metrics = metrics
        self._flow = flow
        # Each maps a key to when it came. None is empty, and the one that was served last is last.
        self._lanes: dict[_Lane, collections.OrderedDict[Key, float]] = {}
        self._waiting: dict[Key, _Lane] = {}
        self._active: dict[Key, tuple[str, float]] = {}
        # Keys that came again while active, and whether urgently.
        self._again: dict[Key, bool] = {}
        self._timers: dict[Key, tuple[float, asyncio.TimerHandle]] = {}
        self._failures: dict[Key, int] = {}
        self._filled = asyncio.Event()
        metrics.follow(depth=self.__len__, running=self.running_times)

    def __len__(self) -> int:
        return len(self._waiting)

    @property
    def busy_flows(self) -> set[str]:
        return {lane.flow for lane in self._lanes} | {flow for flow, _ in self._active.values()}

    def running_times(self) -> list[float]:
        now = time.monotonic()
        return [now - since for _, since in self._active.values()]

    def add(self, key: Key, *, urgent: bool = False) -> None:
        if key in self._active:
            self._again[key] = urgent or self._again.get(key, False)
        elif key not in self._waiting:
            self._join(_Lane(self._flow(key), urgent), key, time.monotonic())
            self._metrics.adds.inc()
            self._filled.set()
        elif urgent and not (lane := self._waiting[key]).urgent:
            self._join(_Lane(lane.flow, urgent), key, self._leave(key))

    def _join(self, lane: _Lane, key: Key, since: float) -> None:
        self._waiting[key] = lane
        self._lanes.setdefault(lane, collections.OrderedDict())[key] = since

    def _leave(self, key: Key) -> float:
        lane = self._waiting.pop(key)
        keys = self._lanes[lane]
        since = keys.pop(key)
        if not keys:
            del self._lanes[lane]
        return since

    def add_after(self, key: Key, seconds: float) -> None:
        """Of two times for one key, the earlier holds."""
        due = time.monotonic() + seconds
        if key in self._timers:
            if self._timers[key][0] <= due:
                return
            self._timers[key][1].cancel()
        self._timers[key] = due, asyncio.get_running_loop().call_later(seconds, self._come_due, key)

    def _come_due(self, key: Key) -> None:
        del self._timers[key]
        self.add(key)

    def retry(self, key: Key) -> None:
        self._failures[key] = self._failures.get(key, 0) + 1
        self._metrics.retries.inc()
        self.add_after(key, backoff.delay(self._failures[key], _LONGEST_BACKOFF))

    def forget(self, key: Key) -> None:
        """The key has succeeded, so its backoff starts over."""
        self._failures.pop(key, None)

    async def get(self, limit: float = math.inf) -> tuple[Key, bool]:
        """The next key, and whether it was urgent. Call `done` with it afterwards.

        While `limit` keys are being worked on, only a flow that has none of them is served.
        """
        while not (lane := self._next_lane(limit)):
            self._filled.clear()
            await self._filled.wait()
        self._lanes[lane] = self._lanes.pop(lane)
        key, now = next(iter(self._lanes[lane])), time.monotonic()
        self._metrics.waited.observe(now - self._leave(key))
        self._active[key] = lane.flow, now
        return key, lane.urgent

    def _next_lane(self, limit: float) -> _Lane | None:
        if not self._lanes:
            return None
        in_hand = collections.Counter(flow for flow, _ in self._active.values())
        lane = min(self._lanes, key=lambda each: (in_hand[each.flow], not each.urgent))
        return None if len(self._active) >= limit and in_hand[lane.flow] else lane

    def flow_of(self, key: Key) -> str:
        """Of a key that is being worked on."""
        return self._active[key][0]

    def done(self, key: Key) -> None:
        _, since = self._active.pop(key)
        self._metrics.worked.observe(time.monotonic() - since)
        if key in self._again:
            self.add(key, urgent=self._again.pop(key))
