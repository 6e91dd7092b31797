"""One edit of a profile, with and without an AddonRollout. Its cost must not grow with the fleet."""

import collections
from typing import NamedTuple

from addons.rollout import run
from bench import addons, report, samples
from tests.support import audit, staging
from tests.support import fleet as build

_MOST_WRITES = 6
_MOST_RATIO = 4
_LARGER = 3
# It leaves room for noise. A cost in line with the square of the fleet would be threefold.
_MOST_GROWTH = 1.25
_PATIENCE_SECONDS = 600
_WAVES = [
    {"name": "canary", "clusterSelector": {"matchLabels": {build.CLUSTER_LABEL: samples.cluster_name(0)}}},
    # With a fixed number of slots, a larger fleet takes more decisions, and each has more to choose from.
    {"name": "early", "clusterSelector": {"matchLabels": {"site": "dc0"}}, "maxUpdating": 10},
    {"name": "rest", "maxUpdating": "10%"},
]
_ROLLOUT = staging.rollout("everywhere", waves=_WAVES, checks=[staging.AVAILABLE])


class _Cost(NamedTuple):
    """For each cluster."""

    cpu_ms: float
    writes: dict


def measure(stage):
    size = stage.options.clusters
    with addons.Addons(stage, 1) as fleet:
        fleet.grow(size)
        free, staged = _changes(fleet, governed=False), _changes(fleet, governed=True)
        fleet.grow(size * _LARGER)
        larger = _changes(fleet, governed=True)
    free_ms, staged_ms, larger_ms = ([each.cpu_ms for each in costs] for costs in (free, staged, larger))
    title = f"CPU for a change to {size:,} clusters under a rollout, over the same without"
    yield report.ratio("rollout-cpu", title, staged_ms, free_ms, _MOST_RATIO, " ms")
    writes = max((each.writes for each in staged), key=lambda each: sum(each.values()))
    own = sum(count for name, count in writes.items() if name.startswith(("secrets", "addonconfigs")))
    parts = ", ".join(f"{count:.2f} {name}" for name, count in writes.items())
    title = "Writes to each cluster's objects in that rollout"
    yield report.Row(
        "rollout-writes",
        title,
        f"{own:.2f} ({parts})",
        f"at most {_MOST_WRITES}",
        own <= _MOST_WRITES,
        writes,
    )
    title = f"A rollout's CPU for each of {len(fleet):,} clusters, over that for each of {size:,}"
    yield report.ratio("rollout-growth", title, larger_ms, staged_ms, _MOST_GROWTH, " ms")


def _changes(fleet, *, governed):
    api, [addon] = fleet.stage.api, fleet.names

    def last_run():
        return run.state_of(api.get(_ROLLOUT)).runs.get(addon, run.Run())

    def is_complete():
        rollout = api.get(_ROLLOUT)
        seated = sum(wave["clusters"] for wave in rollout.get("status", {}).get("waves", ()))
        return seated == len(fleet) and build.condition(rollout)["reason"] == "Complete"

    def change(replicas):
        fleet.stage.level()
        started = governed and last_run().started
        mark, cpu, writes = fleet.stage.mark(), process.cpu_seconds(), process.counts()["writes"]
        api.patch(profile, {"spec": addons.profile(addon, replicas=replicas)["spec"]})
        if governed:
            # The queues are empty between two decisions as well, so only the AddonRollout can tell.
            process.wait_until(
                lambda: (last := last_run()).started > started and not last.open, _PATIENCE_SECONDS
            )
        process.settle(writes=writes + len(fleet))
        cpu = process.cpu_seconds() - cpu
        made = (each for each in mark.requests() if each.verb in audit.WRITES)
        counts = collections.Counter(f"{each.resource}/{each.subresource}".rstrip("/") for each in made)
        fleet.check(replicas=replicas)
        return _Cost(
            1000 * cpu / len(fleet), {name: count / len(fleet) for name, count in counts.most_common()}
        )

    fleet.reset(profile := addons.profile(addon))
    with fleet.run(f"rollout-{len(fleet)}" if governed else "no-rollout") as process:
        process.settle(writes=3 * len(fleet))
        if governed:
            api.create(_ROLLOUT)
            process.wait_until(is_complete, _PATIENCE_SECONDS)
        costs = [change(3 + number) for number in fleet.stage.rounds()]
        if governed:
            api.delete(_ROLLOUT)
            process.wait_until(lambda: not api.find(_ROLLOUT), _PATIENCE_SECONDS)
    return costs
