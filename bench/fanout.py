"""One edit that reaches many objects at once. The controller makes it, and the floor takes it back."""

import dataclasses
from collections.abc import Callable, Sequence

from bench import floor, timing
from bench.process import Process


@dataclasses.dataclass(frozen=True)
class FanOut:
    """`edit(value)` changes the source; `check(value)` requires that all has followed, and returns the state.

    It starts and ends at `old`. `needed` is the number of writes for each unit of the state.
    """

    key: str
    title: str
    resources: Sequence[str]
    needed: int
    old: object
    new: object
    edit: Callable
    check: Callable
    read: Callable
    flags: Sequence[str] = ()
    # Requests that are made once for the edit, and not for each unit.
    overhead: Sequence[str] = ()

    def measure(self, stage):
        ours, floors, pace = [], [], None
        for _ in range(stage.options.rounds):
            before = self.check(self.old)
            ours.append(self._ours(stage, len(before)))
            self.check(self.new)
            pace = pace or floor.best_pace(stage, self.read, before, self.needed)
            back = floor.measure(stage, self.resources, self.read(), before, pace, first=self._undo)
            assert back.requests.writes == self.needed * len(before), back.requests
            floors.append(back)
        units = len(self.check(self.old))
        yield timing.over_floor(self.key, self.title, ours, floors, pace)
        yield timing.writes_each(
            f"{self.key}-writes",
            f"{self.title}: writes for each",
            ours,
            units,
            self.needed,
            allowed=self.overhead,
        )

    def _undo(self):
        self.edit(self.old)

    def _ours(self, stage, units):
        with Process(stage, self.key, *self.flags) as process:
            writes = process.settle(reconciles=units)["writes"]
            stopwatch = timing.Stopwatch(stage, self.resources)
            cpu = process.cpu_seconds()
            self.edit(self.new)
            process.settle(writes=writes + self.needed * units)
            return stopwatch.stop(process.cpu_seconds() - cpu)
