"""Memory: with a large CA bundle, as clusters come and go, and the figures for a sizing rule."""

import contextlib
import math

from addons.sandbox import api
from bench import client, cold, report, scene, tenancy
from tests.support import fleet as build

# The allocator's own wandering, which is no leak.
_LEVEL_MB = 2
_LEVELS_SHOWN = 10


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
        self.flags = tenancy.flags(stage)
        stage.create_namespaces([tenancy.ROOT], labels=tenancy.ROOT_LABELS)
        paths = (stage.api.path(api.ref("v1", "Namespace", name)) for name in fleet.namespaces)
        stage.admin.run(
            [client.merge(path, {"metadata": {"labels": tenancy.CHILD_LABELS}})] for path in paths
        )

    def objects(self, pem):
        self.fleet.stage.sweep(tenancy.ROOT)
        return super().objects(pem)

    def sources(self, pem):
        return [scene.ca_secret(tenancy.ROOT, pem, annotations=tenancy.PROPAGATED)]


_WAYS = {"reference": _ByReference, "inline": _Inline, "tenancy": _ByTenancy}


def with_bundle(stage):
    options = stage.options
    with scene.Scene(stage) as fleet:
        fleet.grow(options.clusters or 1000)
        for name in options.ways:
            way = _WAYS[name](fleet)
            with stage.components(*way.rights) if way.rights else contextlib.nullcontext():
                rounds = [_life(fleet, way, f"memory-{name}") for _ in stage.rounds()]
            phases = {phase: [each[phase] for each in rounds] for phase in rounds[0]}
            yield report.at_most(
                f"memory-{name}",
                f"Peak memory, {len(fleet):,} clusters with a {options.bundle_kb} KB bundle {way.title}, "
                f"through a start, {options.rotations} rotations and a restart",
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
        for number in range(options.rotations):
            fleet.stage.compact()
            report.progress(f"rotation {number + 1}, from a peak of {process.peak_mb():.0f} MB")
            bundle = [*bundle[1:], scene.certificate()]
            writes = process.counts()["writes"]
            way.rotate("".join(bundle))
            process.settle(writes=writes + way.writes)
        fleet.verify(ca="".join(bundle))
        peaks["rotations"] = process.peak_mb()
    return peaks | {"restart": fleet.restart(label, *way.flags, ca="".join(bundle))}


def turnover(stage):
    size = stage.options.clusters or 500
    batches = max(2, math.ceil(stage.options.creations / size))
    rounds = [_levels(stage, size, batches) for _ in stage.rounds()]
    warm = batches // 4 or 1
    shown = sorted({1, *(math.ceil(batches * n / _LEVELS_SHOWN) for n in range(1, _LEVELS_SHOWN + 1))})
    along = (f"{report.spread([each[n - 1] for each in rounds], ' MB')} at {n * size:,}" for n in shown)
    yield report.at_most(
        "turnover",
        f"Growth of memory from {warm * size:,} to {batches * size:,} creations and deletions",
        [levels[-1] - levels[warm - 1] for levels in rounds],
        _LEVEL_MB,
        " MB",
        ", ".join(along),
        batch=size,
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


def sizing(stage):
    """Each figure is the difference between two peaks, of fleets that differ in one thing."""
    options = stage.options
    with scene.Scene(stage) as fleet:
        empty = [fleet.start("sizing-empty") for _ in stage.rounds()]
        fleet.grow(max(options.clusters or 1000, options.per_namespace + 1))
        bundles = ["".join(scene.certificates(options.bundle_kb)) for _ in fleet.namespaces]
        plain = _peaks(fleet, "sizing-plain", [])
        shared = _peaks(fleet, "sizing-shared", bundles[:1] * len(bundles))
        distinct = _peaks(fleet, "sizing-distinct", bundles)
    size, megabytes = len(fleet), sum(map(len, bundles[1:])) / 1e6
    for key, measure, peaks, bases, units in (
        ("base", "with no clusters", empty, [0] * len(empty), 1),
        ("clusters", f"for each 1,000 clusters, from {size:,}", plain, empty, size / 1000),
        ("shared", f"more when they share a {options.bundle_kb} KB bundle", shared, plain, 1),
        (
            "distinct",
            f"more for each MB of distinct bundles, from {megabytes:.1f}",
            distinct,
            shared,
            megabytes,
        ),
    ):
        values = [(peak - base) / units for peak, base in zip(peaks, bases, strict=True)]
        result = f"{report.spread(values, ' MB')}; peak {report.spread(peaks, ' MB')}"
        yield report.Row(
            f"sizing-{key}", f"Memory {measure}", result, figures={"values": values, "peaks": peaks}
        )


def _peaks(fleet, label, bundles):
    """For each round, the higher of a cold start and a restart. Each namespace may have a bundle."""
    wanted = {"ca": lambda number: bundles[number // fleet.per_namespace]} if bundles else {}
    profile = scene.profile("everywhere", template=build.ca_source() if bundles else None)
    peaks = []
    for _ in fleet.stage.rounds():
        fleet.reset(profile, *map(scene.ca_secret, fleet.namespaces, bundles))
        peaks.append(max(fleet.start(label, **wanted), fleet.restart(label, **wanted)))
    return peaks
