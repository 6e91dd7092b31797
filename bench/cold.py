"""A cold start: every config is new, and the clock runs from the launch to the last status."""

from bench import floor, pauses, report, timing
from bench.fleet import RESOURCES
from bench.process import Process

_MOST_RATIO = 1.3
MOST_MB = 250


def of_configs(fleet):
    title = f"{len(fleet):,} KappControllerConfigs"
    return compare(
        fleet, fleet.reset, key="cold", title=title, resources=RESOURCES, writes=2, target=_MOST_RATIO
    )


def compare(fleet, reset, *, key, title, resources, writes, target, allowed=()):
    """`reset` takes the fleet back to before the start, and returns that state."""
    stage = fleet.stage

    def ours():
        units = len(reset())
        stopwatch = timing.Stopwatch(stage, resources)
        with Process(stage, key, probed=True) as process:
            process.settle(writes=writes * units)
            timed, peak = stopwatch.stop(process.cpu_seconds()), process.peak_mb()
        return timed, peak, fleet.check()

    def bare():
        timed = floor.measure(stage, resources, reset(), wanted, pace)
        assert timed.requests.writes == writes * len(wanted), timed.requests
        fleet.check()
        return timed

    stage.pauses = pauses.Pauses()
    timings, floors, peaks = [], [], []
    for number in stage.rounds():
        # Taking turns to go first cancels any drift.
        if number % 2:
            floors.append(bare())
        timed, peak, wanted = ours()
        timings.append(timed)
        peaks.append(peak)
        if not number:
            pace = floor.best_pace(stage, reset(), wanted, writes)
        if not number % 2:
            floors.append(bare())
    yield timing.over_floor(key, f"Cold start, {title}", timings, floors, pace, target)
    yield timing.writes_each(
        f"{key}-writes", "Writes for each", timings, len(wanted), writes, allowed=allowed
    )
    yield report.at_most(f"{key}-memory", "Peak memory", peaks, MOST_MB, " MB")
    yield stage.pauses.row(key)
