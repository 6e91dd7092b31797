"""CPU time that must follow the change, and not the fleet. No scrape falls within a measurement."""

import statistics
import time

from addons.core import objects
from bench import report, samples, scene
from tests.support import fleet as build

_MOST_CHANGE_RATIO = 2
_MOST_OVERLAP_RATIO = 3
_MOST_RESYNC_RATIO = 2
_CHANGES_A_ROUND = 3
_BETWEEN_PASSES_SECONDS = 0.2
_PATIENCE_SECONDS = 600
_CHANGES = {"namespace": "an unrelated namespace", "profile": "an edit of a one-cluster profile"}


def _finish(fleet, process, ready):
    """The CPU time used by when all is over, the profiles' delayed counts included."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while True:
        # Profiles are counted again after a second for each 1,000 clusters.
        used = process.rest(max(1, len(fleet) / 1000) + 0.2)
        if fleet.are_counted(ready):
            return used
        assert time.monotonic() < deadline, f"some profile does not have {ready} clusters ready"


def small_change(stage):
    large = max(2, stage.options.clusters)
    small = max(1, large // 10)
    with scene.Scene(stage) as fleet:
        base, costs = (_change_costs(fleet, size) for size in (small, large))
    for key, title in _CHANGES.items():
        measure = f"CPU for {title}, at {large:,} clusters and profiles over {small:,}"
        yield report.ratio(f"change-{key}", measure, costs[key], base[key], _MOST_CHANGE_RATIO, " ms")


def _change_costs(fleet, size):
    """For each kind of change, each round's milliseconds: a median, to leave out the collector's timer."""
    stage = fleet.stage
    fleet.grow(size)
    profiles = [
        scene.profile(name, labels={build.CLUSTER_LABEL: name}) for name in map(objects.name, fleet.clusters)
    ]
    fleet.reset(*profiles)
    concurrencies = [samples.CONCURRENCY] * size

    def add_namespace():
        stage.new_namespace("unrelated")

    def edit_profile():
        concurrencies[-1] += 1
        stage.api.patch(profiles[-1], {"spec": {"template": build.deployment(concurrency=concurrencies[-1])}})

    def cost(change, secrets_written):
        mark, before = stage.mark(), process.cpu_seconds()
        change()
        used = _finish(fleet, process, 1) - before
        assert len(mark.writes(resource="secrets")) == secrets_written, mark.writes()
        return 1000 * used

    costs = {key: [] for key in _CHANGES}
    with fleet.run(f"change-{size}") as process:
        process.settle(writes=3 * size)
        _finish(fleet, process, 1)
        for _ in stage.rounds():
            for key, change, writes in (("namespace", add_namespace, 0), ("profile", edit_profile, 1)):
                report.progress(f"changing a {key}")
                costs[key].append(statistics.median(cost(change, writes) for _ in range(_CHANGES_A_ROUND)))
            fleet.check(concurrency=concurrencies.__getitem__)
    return costs


def overlap(stage):
    count = stage.options.profiles
    with scene.Scene(stage) as fleet:
        fleet.grow(stage.options.clusters)
        one, many = zip(*((_cold(fleet, 1), _cold(fleet, count)) for _ in stage.rounds()), strict=True)
    measure = f"CPU for a cold start with {count} profiles that each select {len(fleet):,} clusters, over one"
    yield report.ratio("overlap", measure, many, one, _MOST_OVERLAP_RATIO, " s")


def _cold(fleet, count):
    fleet.reset(*(scene.profile(f"layer-{n}", concurrency=n, priority=n) for n in range(1, count + 1)))
    with fleet.run(f"overlap-{count}") as process:
        used = _finish(fleet, process, len(fleet))
    fleet.check(concurrency=count)
    return used


class _OwnConfigs(scene.Scene):
    """A profile cannot give each cluster a reference of its own."""

    def config_of(self, cluster):
        return build.config_for(cluster)

    def configs(self, spec_of):
        return [
            build.config_for(each, samples.config_spec() | spec_of(each), owned=True)
            for each in self.clusters
        ]


def resync(stage):
    def own_name(cluster):
        return f"{objects.name(cluster)}-own-ca"

    def both(cluster):
        names = ("corp-ca", own_name(cluster))
        return {"sources": {"caCerts": [{"secretKeyRef": {"name": name, "key": "ca.crt"}} for name in names]}}

    with _OwnConfigs(stage) as fleet:
        fleet.grow(stage.options.clusters)
        fleet.reset(*fleet.configs(lambda _: {}))
        plain, _ = _resyncs(fleet, "resync-plain", "")
        bundle = "".join(scene.certificates(stage.options.bundle_kb))
        own = [scene.certificate() for _ in fleet.clusters]
        fleet.reset(
            *(scene.ca_secret(namespace, bundle) for namespace in fleet.namespaces),
            *map(scene.ca_secret, map(objects.namespace, fleet.clusters), own, map(own_name, fleet.clusters)),
            *fleet.configs(both),
        )
        costs, peak = _resyncs(fleet, "resync-bundle", lambda number: bundle + own[number])
    measure = (
        f"CPU for each of {len(fleet):,} clusters in a resync, "
        f"with a {stage.options.bundle_kb} KB bundle and a CA of its own, over no CA"
    )
    yield report.ratio("resync", measure, costs, plain, _MOST_RESYNC_RATIO, " ms")
    yield report.Row("resync-memory", "Peak memory with those CAs", f"{peak:.0f} MB", figures={"mb": peak})


def _resyncs(fleet, label, ca):
    """The milliseconds for each cluster in each round, and the peak memory."""
    with fleet.run(f"{label}-start") as process:
        process.settle(writes=2 * len(fleet))
        # A pass does less than a cold start, so with this period one is over before the next begins.
        period, peak = max(1, round(process.cpu_seconds())), process.peak_mb()
    mark, costs = fleet.stage.mark(), []
    with fleet.run(label, "--sync-period", f"{period}s") as process:
        done = process.settle(configs=len(fleet))["configs"]
        for _ in fleet.stage.rounds():
            before, reconciled = process.cpu_seconds(), 0
            deadline = time.monotonic() + period + _PATIENCE_SECONDS
            while reconciled < len(fleet):
                assert time.monotonic() < deadline, f"a resync reached only {reconciled} configs"
                process.wait_for_work(period)
                used = process.rest(_BETWEEN_PASSES_SECONDS) - before
                reconciled = process.counts()["configs"] - done
                # Something else woke it, such as the garbage collector.
                before = before if reconciled else process.cpu_seconds()
            done += reconciled
            costs.append(1000 * used / reconciled)
        peak = max(peak, process.peak_mb())
    fleet.check(ca=ca)
    written = [each for each in mark.writes() if not each.resource.startswith("selfsubject")]
    assert not written, f"a resync wrote {written[:3]}"
    return costs, peak
