"""A cold start: every config is new, and the clock runs from the launch to the last status."""

from bench import floor, pauses, report, timing
from bench.fleet import RESOURCES
from bench.process import Process

_WRITES = 2
_MOST_RATIO = 1.3
_MOST_CPU_RATIO = 2
MOST_MB = 250


class Starts:
    """Measures one fleet at each size that it grows to."""

    def __init__(self, fleet):
        self._fleet = fleet
        self._pace = None
        self._wanted = None

    def measure(self, rounds):
        fleet, size = self._fleet, len(self._fleet)
        if self._pace is None:
            # This also warms the server, and the controller's bytecode, before anything is timed.
            wanted = fleet.converge()
            fleet.reset()
            self._pace = floor.best_pace(fleet.stage, fleet.read, wanted, _WRITES)
        ours, floors, peaks = [], [], []
        fleet.stage.pauses = pauses.Pauses()
        for round_ in range(rounds):
            fleet.stage.pauses.begin_round(round_)
            # Taking turns to go first cancels any drift.
            if round_ % 2:
                floors.append(self._floor())
            timed, peak = self._ours()
            ours.append(timed)
            peaks.append(peak)
            if not round_ % 2:
                floors.append(self._floor())
        peak = max(peaks)
        yield timing.over_floor(
            "cold",
            f"Cold start, {size:,} configs",
            ours,
            floors,
            self._pace,
            target=_MOST_RATIO,
            size=size,
            peak_mb=peak,
        )
        cpu = ([each.client_cpu for each in timings] for timings in (ours, floors))
        measure = f"CPU in a cold start of {size:,}, over the floor client's"
        yield report.ratio("cold-cpu", measure, *cpu, _MOST_CPU_RATIO, " s")
        yield timing.writes_each(
            "cold-writes", f"Writes for each of {size:,} new configs", ours, size, _WRITES
        )
        yield report.at_most("cold-memory", f"Peak memory, cold start of {size:,}", peaks, MOST_MB, " MB")
        yield fleet.stage.pauses.row(f"cold-{size}")

    def _ours(self):
        fleet = self._fleet
        fleet.reset()
        stopwatch = timing.Stopwatch(fleet.stage, RESOURCES)
        with Process(fleet.stage, f"cold-{len(fleet)}", probed=True) as process:
            process.settle(writes=_WRITES * len(fleet))
            timed, peak = stopwatch.stop(process.cpu_seconds()), process.peak_mb()
        self._wanted = fleet.check()
        return timed, peak

    def _floor(self):
        fleet = self._fleet
        timed = floor.measure(fleet.stage, RESOURCES, fleet.reset(), self._wanted, self._pace)
        assert timed.requests.writes == _WRITES * len(fleet), timed.requests
        fleet.check()
        return timed
