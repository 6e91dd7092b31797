"""Keeps the event loop's rounds short, so that probes and the Lease are served however much work is ready.

A round runs every task that can run. With a hundred workers that could take seconds. Nothing can interrupt
one stretch of work, so a flow whose stretch outlasts a round rests for as long again.
"""

import asyncio
import contextvars
import time

_ROUND_SECONDS = 0.02
# Past this, the process was more likely stopped than at work.
_LONGEST_CHARGED = 1

# Whose work a task is doing: see `Controller.flow`. None is the runtime's own, which never rests.
current_flow: contextvars.ContextVar[str | None] = contextvars.ContextVar("flow", default=None)


class TimeSlicer:
    """Shares out the event loop's time among the tasks that ask for a turn."""

    def __init__(self) -> None:
        self._until: float | None = None
        # In order of arrival. One that is called too late in a round keeps its place.
        self._waiting: dict[object, tuple[str | None, asyncio.Future[None]]] = {}
        # The flow that had the last turn, and since when.
        self._running: tuple[str, float] | None = None
        self._resting: set[str] = set()

    async def take_turn(self) -> None:
        """Call it before a stretch of work. It waits for a later round if this one has run its time."""
        flow = current_flow.get()
        self._end_stretch()
        is_first = all(other in self._resting for other, _ in self._waiting.values())
        if not (is_first and self._admits(flow)):
            await self._wait(flow)
        if flow is not None:
            self._running = flow, time.monotonic()

    async def _wait(self, flow: str | None) -> None:
        place = object()
        try:
            while place not in self._waiting or not self._admits(flow):
                called = asyncio.get_running_loop().create_future()
                self._waiting[place] = flow, called
                await called
        finally:
            del self._waiting[place]
            # One that was cancelled began no round, whose end would have called those behind it.
            if self._until is None:
                self._call()

    def _admits(self, flow: str | None) -> bool:
        self._end_stretch()
        if flow in self._resting:
            return False
        if self._until is None:
            self._until = time.monotonic() + _ROUND_SECONDS
            asyncio.get_running_loop().call_soon(self._end_round)
            return True
        return time.monotonic() < self._until

    def _end_stretch(self) -> None:
        if self._running:
            (flow, since), self._running = self._running, None
            if (took := time.monotonic() - since) > _ROUND_SECONDS:
                self._resting.add(flow)
                # Longer among several, or they would fill one another's rests.
                rest = min(took, _LONGEST_CHARGED) * len(self._resting)
                asyncio.get_running_loop().call_later(rest, self._end_rest, flow)

    def _end_rest(self, flow: str) -> None:
        self._resting.discard(flow)
        self._call()

    def _end_round(self) -> None:
        self._end_stretch()
        self._until = None
        self._call()

    def _call(self) -> None:
        for flow, called in self._waiting.values():
            if not called.done() and flow not in self._resting:
                called.set_result(None)
