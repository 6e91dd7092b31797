"""A real fleet: AddonProfiles put several addons on every cluster."""

import signal
import time

import yaml

from addons.core import objects
from addons.sandbox import flux
from bench import client, cold, report, samples, scene, timing
from bench.process import Process
from tests.support import carvel, paths, templated
from tests.support import fleet as build

_RESOURCES = ("secrets", "addonconfigs")
# The config, its Secret and its status.
_WRITES = 3
_MOST_RATIO = 1.5
_LARGER = 10
# It leaves room for noise. A cost in line with the square of the fleet would be tenfold.
_MOST_GROWTH = 1.25


def profile(addon, *, replicas=2, **template):
    values = {
        "replicaCount": replicas,
        "clusterName": templated.cel("cluster.metadata.name"),
        "dnsIP": templated.cel("network.dnsIP"),
        "image": {"repository": f"registry.example.com/{addon}", "pullPolicy": "IfNotPresent"},
        "resources": {"requests": {"cpu": "50m", "memory": "64Mi"}, "limits": {"memory": "256Mi"}},
        "tolerations": [{"key": "CriticalAddonsOnly", "operator": "Exists"}],
    }
    return templated.profile(addon, values, addon=addon, **template)


class Addons(scene.Scene):
    profile_kind, config_kind = templated.PROFILE, templated.CONFIG

    def __init__(self, stage, count):
        super().__init__(stage)
        self.names = [f"addon-{number}" for number in range(count)]

    @property
    def targets(self):
        return len(self) * len(self.names)

    def read(self):
        api = self.stage.api
        configs = {objects.key(each): each for each in api.list(*templated.CONFIG)}
        secrets = {objects.key(each): each for each in api.list(*scene.SECRET, labels=build.OUR_LABEL)}
        return {
            (number, addon): (
                configs.get(objects.key(templated.config_of(cluster, addon))),
                secrets.get(objects.key(templated.secret_of(cluster, addon))),
            )
            for number, cluster in enumerate(self.clusters)
            for addon in self.names
        }

    def check(self, *, replicas=2):
        state = self.read()
        for (number, addon), (config, secret) in state.items():
            cluster = self.clusters[number]
            assert config and secret, f"{objects.name(cluster)} lacks {addon}"
            values = yaml.load(build.text_in(secret), yaml.CSafeLoader)
            found = values["dnsIP"], values["replicaCount"], build.condition(config).get("status")
            assert found == (samples.dns_address(number), replicas, "True"), (objects.name(config), found)
            assert objects.owners(secret) == objects.owners(config) == [build.owner(cluster)]
        return state


def cold_start(stage):
    with Addons(stage, stage.options.addons) as fleet:
        fleet.grow(stage.options.clusters)

        def reset():
            fleet.reset(*map(profile, fleet.names))
            return fleet.read()

        yield from cold.compare(
            fleet,
            reset,
            key="addons",
            title=f"{len(fleet):,} clusters with {len(fleet.names)} addons",
            resources=_RESOURCES,
            writes=_WRITES,
            target=_MOST_RATIO,
            allowed=["patch addonprofiles/status"],
        )


def large(stage):
    """One round. No Flux runs, so each chart stays `Installing`."""
    stage.install_crds(*paths.FLUX_CRDS)
    fleet, small = Addons(stage, stage.options.addons), stage.options.clusters
    with Process(stage, "empty") as process:
        process.settle()
        empty = process.peak_mb()
    (seconds, megabytes), larger = (_with_charts(fleet, size, empty) for size in (small, small * _LARGER))
    sizes = f"for each chart on each of {len(fleet):,} clusters, over that on {small:,}"
    yield report.ratio("large-time", f"Time {sizes}", [larger[0]], [seconds], _MOST_GROWTH, " ms")
    yield report.ratio("large-memory", f"Memory {sizes}", [larger[1]], [megabytes], _MOST_GROWTH, " KB")


def _with_charts(fleet, size, empty):
    """Milliseconds and kilobytes for each addon of each cluster."""
    stage, install = fleet.stage, {"version": "1.0.0"}
    fleet.grow(size)
    stage.admin.run(
        [client.Call("DELETE", stage.api.collection_path(*flux.RELEASE, each))] for each in fleet.namespaces
    )
    charts = ({"chart": {"repository": "https://charts.example", "name": name}} for name in fleet.names)
    profiles = [
        profile(name, install=install | chart) for name, chart in zip(fleet.names, charts, strict=True)
    ]
    fleet.reset(*profiles, *map(carvel.kubeconfig_of, fleet.clusters))
    stopwatch = timing.Stopwatch(stage, (*_RESOURCES, "helmreleases"))
    with Process(stage, f"charts-{size}", probed=True) as process:
        process.settle(writes=(_WRITES + 2) * fleet.targets)
        timed, peak = stopwatch.stop(process.cpu_seconds()), process.peak_mb()
    with Process(stage, f"charts-{size}-restart", probed=True, collecting=True) as process:
        process.settle(reconciles=fleet.targets)
        peak = max(peak, process.peak_mb())
        process.itself().send_signal(signal.SIGUSR1)
        process.wait_until(lambda: "collected" in process.output())
        time.sleep(1)
    fleet.check()
    assert len(stage.api.list(*flux.RELEASE)) == fleet.targets
    report.progress(f"{timed.seconds:.0f} s, a peak of {peak:.0f} MB from {empty:.0f}, and {timed.requests}")
    return 1000 * timed.seconds / fleet.targets, 1000 * (peak - empty) / fleet.targets
