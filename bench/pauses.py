"""The longest pause of the controller's event loop, in each round of a scenario."""

import sys
import time
from typing import NamedTuple

from addons.sandbox import processes
from bench import report
from tests.support import paths

_MOST_SECONDS = 0.25


class Pause(NamedTuple):
    seconds: float
    cpu_seconds: float
    where: str


class Prober(processes.Child):
    def __init__(self, process):
        self._label, self._started = process.label, time.time()
        module = ["-m", "bench.prober", str(process.itself().pid), process.health_addr]
        log = process.log.with_suffix(".pauses")
        super().__init__([sys.executable, *module], log, env={"PYTHONPATH": str(paths.ROOT)})

    def finish(self):
        """Yield the time of each probe, and its pause."""
        self.check()
        self.kill()
        for line in self.output().splitlines():
            when, seconds, cpu = map(float, line.split())
            yield when, Pause(seconds, cpu, f"{when - self._started:.0f} s into {self._label}")


class Pauses:
    """What comes before a scenario's first round counts with that round."""

    def __init__(self):
        self._rounds = [(0, 0)]
        self._longest = {}

    def begin_round(self, number):
        self._rounds.append((time.time(), number))

    def add(self, probes):
        for when, pause in probes:
            _, number = max(each for each in self._rounds if each[0] <= when)
            self._longest[number] = max(pause, self._longest.get(number, pause))

    def row(self, scenario):
        """Every round must meet the target, since one long pause is enough to lose a Lease."""
        assert self._longest, "no probe was answered"
        seconds, worst = [each.seconds for each in self._longest.values()], max(self._longest.values())
        return report.Row(
            f"{scenario}-pause",
            f"Longest pause of the event loop in `{scenario}`",
            f"{report.spread(seconds, ' s')}; the worst took {worst.cpu_seconds:.2f} s of CPU, {worst.where}",
            f"at most {_MOST_SECONDS} s in every round",
            worst.seconds <= _MOST_SECONDS,
            {"seconds": seconds},
        )
