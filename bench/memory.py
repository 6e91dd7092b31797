"""Memory: with a large CA bundle, and as clusters come and go."""

import contextlib

import yaml

from addons.sandbox import api
from bench import client, cold, report, scene
from tests.support import fleet as build

# The allocator's own wandering, which is no leak.
_LEVEL_MB = 2
_A = "accurate.cybozu.com/"
_ROOT = "platform"


class _ByReference:
    """Each namespace has a Secret with the bundle, and somebody else keeps them alike."""

    title = "by reference"
    flags = ()
    rights = ()

    def __init__(self, fleet):
        self.fleet = fleet
        self.writes = len(fleet)

    def objects(self, pem):
        return [*self.sources(pem), scene.profile("everywhere", template=build.ca_source())]

    def sources(self, pem):
        return [scene.ca_secret(namespace, pem) for namespace in self.fleet.namespaces]

    def rotate(self, pem):
        stage = self.fleet.stage
        stage.admin.run(
            [client.merge(stage.api.path(each), {"data": each["data"]})] for each in self.sources(pem)
        )


class _Inline(_ByReference):
    title = "inline in a profile"

    def __init__(self, fleet):
        super().__init__(fleet)
        self.writes = 3 * len(fleet)  # the config, the Secret and the status

    def objects(self, pem):
        profile = scene.profile("everywhere")
        profile["spec"]["template"]["kappController"]["config"]["caCerts"] = pem
        return [profile]

    def rotate(self, pem):
        [profile] = self.objects(pem)
        self.fleet.stage.api.patch(profile, {"spec": profile["spec"]})


class _ByTenancy(_ByReference):
    title = "carried by tenancy"
    rights = ("tenancy",)

    def __init__(self, fleet):
        super().__init__(fleet)
        stage = fleet.stage
        self.writes += len(fleet.namespaces)
        config = stage.folder / "tenancy.yaml"
        config.write_text(yaml.safe_dump({"watches": [{"group": "", "version": "v1", "kind": "Secret"}]}))
        self.flags = "--tenancy-config", config, "--tenancy-without-webhooks"
        stage.create_namespaces([_ROOT], labels={f"{_A}type": "root"})
        paths = (stage.api.path(api.ref("v1", "Namespace", name)) for name in fleet.namespaces)
        stage.admin.run(
            [client.merge(path, {"metadata": {"labels": {f"{_A}parent": _ROOT}}})] for path in paths
        )

    def objects(self, pem):
        self.fleet.stage.sweep(_ROOT)
        return super().objects(pem)

    def sources(self, pem):
        return [scene.ca_secret(_ROOT, pem, annotations={f"{_A}propagate": "update"})]


WAYS = {"reference": _ByReference, "inline": _Inline, "tenancy": _ByTenancy}


def with_bundle(stage):
    options = stage.options
    with scene.Scene(stage) as fleet:
        fleet.grow(options.clusters)
        for name, make in WAYS.items():
            way = make(fleet)
            with stage.components(*way.rights) if way.rights else contextlib.nullcontext():
                rounds = [_life(fleet, way, f"memory-{name}") for _ in stage.rounds()]
            phases = {phase: [each[phase] for each in rounds] for phase in rounds[0]}
            yield report.at_most(
                f"memory-{name}",
                f"Peak memory, {len(fleet):,} clusters with a {options.bundle_kb} KB bundle {way.title}, "
                f"through a start, a rotation and a restart",
                [max(each.values()) for each in rounds],
                cold.MOST_MB,
                " MB",
                ", ".join(f"{phase} {report.spread(peaks, ' MB')}" for phase, peaks in phases.items()),
                **phases,
            )


def _life(fleet, way, label):
    """The peak by the end of each phase. A rotation replaces the bundle's oldest certificate."""
    options = fleet.stage.options
    bundle = scene.certificates(options.bundle_kb)
    fleet.reset(*way.objects("".join(bundle)))
    with fleet.run(label, *way.flags) as process:
        process.settle(writes=3 * len(fleet))
        fleet.verify(ca="".join(bundle))
        peaks = {"start": process.peak_mb()}
        bundle = [*bundle[1:], scene.certificate()]
        writes = process.counts()["writes"]
        way.rotate("".join(bundle))
        process.settle(writes=writes + way.writes)
        fleet.verify(ca="".join(bundle))
        peaks["rotation"] = process.peak_mb()
    return peaks | {"restart": fleet.restart(label, *way.flags, ca="".join(bundle))}


def turnover(stage):
    size, batches = stage.options.clusters, max(2, stage.options.batches)
    rounds, warm = [_levels(stage, size, batches) for _ in stage.rounds()], batches // 2
    yield report.at_most(
        "turnover",
        f"Growth of memory from {warm * size:,} to {batches * size:,} creations and deletions",
        [levels[-1] - levels[warm - 1] for levels in rounds],
        _LEVEL_MB,
        " MB",
        f"to {report.spread([levels[-1] for levels in rounds], ' MB')}",
        levels=rounds,
    )


def _levels(stage, size, batches):
    """The heap after each batch of clusters, all with new names, has come and gone."""
    levels = []
    with scene.Scene(stage) as fleet:
        fleet.reset(scene.profile("everywhere"))
        with fleet.run("turnover") as process:
            for batch in range(batches):
                writes = process.settle()["writes"]
                fleet.first, fleet.clusters = batch * size, []
                fleet.grow(size)
                process.settle(writes=writes + 3 * size)
                fleet.verify()
                # In the garbage collector's order.
                for kind in (build.CLUSTER, build.CONFIG, scene.SECRET):
                    fleet.delete_all(kind)
                    process.settle()
                fleet.require_bare()
                stage.compact()
                levels.append(process.heap_mb())
                report.progress(f"{levels[-1]:.1f} MB after {(batch + 1) * size:,}")
    return levels
