"""One profile edit, staged by an AddonRollout. Its cost for each cluster must not grow with the fleet."""

import collections
from typing import NamedTuple

from addons.rollout import run
from bench import report, samples
from bench.fleet import Fleet
from bench.process import Process
from tests.support import audit, staging
from tests.support import fleet as build

_MOST_WRITES = 12
# It leaves room for noise. A cost in line with the square of the fleet would be tenfold.
_MOST_GROWTH = 1.25
_PATIENCE_SECONDS = 1800
_WAVES = [
    {"name": "canary", "clusterSelector": {"matchLabels": {build.CLUSTER_LABEL: samples.cluster_name(0)}}},
    # With a fixed number of slots, a larger fleet takes more decisions, and each has more to choose from.
    {"name": "early", "clusterSelector": {"matchLabels": {"site": "dc0"}}, "maxUpdating": 10},
    {"name": "rest", "maxUpdating": "10%"},
]


class _Cost(NamedTuple):
    """For each cluster."""

    cpu_ms: float
    writes: dict
    gets: float


class _GovernedFleet(Fleet):
    def __init__(self, stage):
        super().__init__(stage)
        self.concurrency = samples.CONCURRENCY
        self._profile = stage.api.create(build.profile("everywhere", samples.config_spec()))
        self._rollout = stage.api.create(
            staging.rollout("everywhere", waves=_WAVES, checks=[staging.AVAILABLE])
        )

    def configure(self, clusters):
        """The profile does that."""

    def config_of(self, cluster):
        return build.generated_for(cluster)

    def edit(self):
        self.concurrency += 1
        template = build.deployment(concurrency=self.concurrency)
        self.stage.api.patch(self._profile, {"spec": {"template": template}})

    def last_run(self):
        return run.state_of(self.stage.api.get(self._rollout)).runs.get("kapp-controller", run.Run())

    def is_complete(self):
        rollout = self.stage.api.get(self._rollout)
        seated = sum(wave["clusters"] for wave in rollout.get("status", {}).get("waves", ()))
        return seated == len(self) and build.condition(rollout)["reason"] == "Complete"


def measure(stage):
    fleet, options, times = _GovernedFleet(stage), stage.options, {}
    smallest, largest = options.sizes[0], options.sizes[-1]
    for size in sorted({smallest, largest}):
        fleet.grow(size)
        with Process(stage, f"rollout-{size}", probed=True) as process:
            _wait(process, fleet.is_complete)
            process.settle(reconciles=size)
            costs = [_change(fleet, process) for _ in stage.rounds()]
            peak = process.peak_mb()
        times[size] = [each.cpu_ms for each in costs]
        yield _writes_row(size, max(costs, key=lambda each: sum(each.writes.values())))
        yield report.Row(
            "rollout-cpu",
            f"A rollout over {size:,} clusters: CPU time for each",
            f"{report.spread(times[size], ' ms')}; peak memory {peak:.0f} MB",
            figures={"size": size, "cpu_ms": times[size], "peak_mb": peak},
        )
    if largest != smallest:
        yield report.ratio(
            "rollout-growth",
            f"A rollout's CPU time for each of {largest:,} clusters, over that for each of {smallest:,}",
            times[largest],
            times[smallest],
            _MOST_GROWTH,
            " ms",
        )


def _change(fleet, process):
    size, before = len(fleet), fleet.last_run()
    fleet.stage.level()
    mark, cpu = fleet.stage.mark(), process.cpu_seconds()
    fleet.edit()
    _wait(process, lambda: (last := fleet.last_run()).started > before.started and not last.open)
    process.settle()
    cpu = process.cpu_seconds() - cpu
    requests = mark.requests()
    fleet.check(concurrency=fleet.concurrency)
    writes = collections.Counter(
        f"{each.resource}/{each.subresource}".rstrip("/") for each in requests if each.verb in audit.WRITES
    )
    return _Cost(
        1000 * cpu / size,
        {name: count / size for name, count in writes.most_common()},
        sum(each.verb == "get" for each in requests) / size,
    )


def _wait(process, done):
    """The queues are empty between two decisions as well, so only the AddonRollout can tell."""
    process.wait_until(done, _PATIENCE_SECONDS)


def _writes_row(size, cost):
    total = sum(cost.writes.values())
    parts = ", ".join(f"{count:.2f} {name}" for name, count in cost.writes.items() if count >= 0.005)
    return report.Row(
        "rollout-writes",
        f"A rollout over {size:,} clusters: writes for each",
        f"{total:.2f} ({parts}), and {cost.gets:.2f} gets",
        f"at most {_MOST_WRITES}",
        total <= _MOST_WRITES,
        {"size": size, "writes": cost.writes, "gets": cost.gets},
    )
