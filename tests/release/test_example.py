"""The example in docs/contributing/controller.md works, as released and as it is today."""

import datetime

import pytest

from addons.core import conditions, objects, plan
from addons.core.admission import Request, Verdict, Webhook
from addons.core.objects import CONFIG_MAP, Key
from addons.core.plan import Plan, Stalled
from addons.core.snapshot import Snapshot
from addons.core.views import View
from tests.support import docs, fleet, release

NOW = datetime.datetime(2030, 1, 1, tzinfo=datetime.UTC)
ONE, RANGES = Key("fleet", "one"), Key("fleet", "one-ranges")
EXAMPLES = {
    "release": (release.FOLDER / "example.py").read_text(),
    "today": docs.blocks("contributing/controller.md", "python")[0],
}


def load(version="release"):
    names = {}
    exec(EXAMPLES[version], names)
    return names


def settle(snapshot, controller, key=ONE):
    writes = snapshot.step(controller, key).plan.writes
    snapshot.play(writes)
    again = snapshot.step(controller, key)
    assert again is None or not again.plan.writes
    return [str(write.verb) for write in writes]


@pytest.mark.parametrize("version", EXAMPLES)
def test_the_example_as_a_table(version):
    example = load(version)
    controller, cluster = example["RangesController"](), fleet.cluster("one", uid="1")
    snapshot = Snapshot([cluster, fleet.cluster("none", cidr=None, uid="2")])

    assert settle(snapshot, controller) == ["create"]
    made = snapshot.body(example["MAPS"], RANGES)
    assert made["data"] == {"services": "100.64.0.0/13"}
    assert made["metadata"]["ownerReferences"] == [fleet.owner(cluster)]
    assert example["cluster_of"](made, snapshot) == [ONE]

    edited = Snapshot([cluster, made | {"data": {"services": "edited"}}])
    assert settle(edited, controller) == ["patch"]
    assert edited.body(example["MAPS"], RANGES) == made

    stalled = snapshot.step(controller, Key("fleet", "none")).plan
    assert isinstance(stalled.outcome, Stalled) and not stalled.writes
    assert "spec.clusterNetwork.services.cidrBlocks" in str(stalled.outcome.cause)


def test_status_finalizer_and_ignores():
    example = load()

    class Tidy(example["RangesController"]):
        view = View(objects.CLUSTER, lambda obj: obj)
        finalizer = "example.com/tidy"

        def ignores(self, obj, reader):
            return "it opted out" if "skip" in objects.labels(obj) else None

        def reconcile(self, obj, reader):
            ready = conditions.Condition("Ready", True, "Kept", "all is well")
            return Plan(
                writes=super().reconcile(obj, reader).writes,
                status=conditions.updated(obj, reader.now, [ready]),
            )

        def finalize(self, obj, reader):
            return Plan(writes=(plan.delete(example["MAPS"], reader.live(example["MAPS"], RANGES)),))

    snapshot = Snapshot([fleet.cluster("one", uid="1"), fleet.cluster("out", labels={"skip": ""})], now=NOW)
    assert settle(snapshot, Tidy(), Key("fleet", "out")) == []
    assert settle(snapshot, Tidy()) == ["patch", "create", "status"]
    cluster = snapshot.get(Tidy.view, ONE)
    assert (cluster["metadata"]["finalizers"], fleet.condition(cluster)["reason"]) == (
        [Tidy.finalizer],
        "Kept",
    )

    snapshot.play([plan.delete(Tidy.view, cluster)])
    assert settle(snapshot, Tidy()) == ["delete", "patch"]
    assert (snapshot.get(Tidy.view, ONE), snapshot.get(example["MAPS"], RANGES)) == (None, None)


def test_reading_outside_the_caches():
    unlabelled = objects.new(CONFIG_MAP, RANGES) | {"data": {"a": "b"}, "immutable": True}
    reader, view = Snapshot([unlabelled]), load()["MAPS"]
    assert reader.get(view, RANGES) is None
    assert reader.live(view, RANGES)["data"] == {"a": "b"}
    assert reader.body(view, RANGES) == unlabelled


def test_a_webhook_needs_only_a_path_a_kind_and_review():
    class Refusing(Webhook):
        path, kind = "validate-maps", CONFIG_MAP

        def review(self, request, reader):
            return Verdict(denial=f"not {objects.name(request.new)}")

    request = Request(None, objects.new(CONFIG_MAP, RANGES))
    assert Refusing().review(request, Snapshot()).denial == "not one-ranges"
