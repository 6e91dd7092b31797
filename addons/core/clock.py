"""A clock that jumps from one timer to the next, so that a wait takes no time."""

import datetime
import heapq
import itertools
from collections.abc import Callable


class Clock:
    def __init__(self, start: datetime.datetime) -> None:
        # In seconds since the epoch.
        self.now = start.timestamp()
        self._timers: list[tuple[float, int, Callable[[], object]]] = []
        self._order = itertools.count()

    @property
    def moment(self) -> datetime.datetime:
        return datetime.datetime.fromtimestamp(self.now, datetime.UTC)

    def after(self, seconds: float, action: Callable[[], object]) -> None:
        heapq.heappush(self._timers, (self.now + seconds, next(self._order), action))

    def jump(self, limit: float) -> bool:
        """To the next timer, which it sets off, or to `limit` if that comes first. True for a timer."""
        if not self._timers or self._timers[0][0] > limit:
            self.now = max(self.now, limit)
            return False
        due, _, action = heapq.heappop(self._timers)
        self.now = max(self.now, due)
        action()
        return True
