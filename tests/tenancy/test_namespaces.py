"""The namespace and SubNamespace controllers. `settle` ends only with a pass that writes nothing."""

import pytest

from addons.core import objects
from addons.core.objects import NAMESPACE, Key
from addons.core.plan import Retry, Stalled
from addons.tenancy.namespaces import NamespaceController
from tests.support import fleet, world
from tests.support.trees import CREATED_BY, FINALIZER, PARENT, TEMPLATE, TYPE, namespace, sub
from tests.support.world import World, with_applied

CONFIG = "{labelKeys: [team, '*/*'], subNamespaceLabelKeys: [team, stage, '*/*']}"
GOING = "2030-01-01T00:00:00Z"
UNDER_ROOT = {PARENT: "root", **CREATED_BY}
ROOT, CHILD = namespace("root", {TYPE: "root"}), namespace("a", UNDER_ROOT)


def claim(name="a", parent="root", spec=None, **metadata):
    return sub(name, parent, spec, finalizers=[FINALIZER], **metadata) | {"status": {"observedGeneration": 1}}


def root_with(labels):
    return namespace("root", {TYPE: "root", **labels})


LABELS = {
    "only chosen keys": ([root_with({"team": "x", "stage": "y"}), CHILD], {"team": "x", **UNDER_ROOT}),
    "never reserved keys": (
        [root_with({"internal.accurate.cybozu.com/x": "", "kubernetes.io/metadata.name": "root"}), CHILD],
        UNDER_ROOT,
    ),
    "the spec wins": (
        [root_with({"team": "x"}), CHILD, claim(spec={"labels": {"team": "y", "other": "z", TYPE: "root"}})],
        {"team": "y", **UNDER_ROOT},
    ),
    "but not over created-by": (
        [ROOT, CHILD, claim(spec={"labels": dict.fromkeys(CREATED_BY, "me")})],
        UNDER_ROOT,
    ),
    "a rival's spec": ([ROOT, CHILD, claim(parent="rival", spec={"labels": {"team": "y"}})], UNDER_ROOT),
    "a child made by hand": ([ROOT, namespace("a", {PARENT: "root"})], UNDER_ROOT),
    "an instance": (
        [root_with({"team": "x"}), namespace("a", {TEMPLATE: "root"})],
        {TEMPLATE: "root", "team": "x"},
    ),
    "detached": (
        [with_applied(namespace("a", {"team": "x", "stage": "y"}), labels=["team"])],
        {"stage": "y"},
    ),
    "never attached": ([namespace("a", {"team": "x"})], {"team": "x"}),
}


@pytest.mark.parametrize(("contents", "labels"), LABELS.values(), ids=LABELS)
def test_labels(contents, labels):
    state = World(contents)
    state.settle(CONFIG)
    assert objects.labels(state.whole(NAMESPACE, Key("", "a"))) == labels


@pytest.mark.parametrize(("parent", "outcome"), [("missing", Retry), ("a", Stalled)])
def test_a_broken_link_withdraws_nothing(parent, outcome):
    state = World([with_applied(namespace("a", {PARENT: parent, "team": "x"}), labels=["team"])])
    planned = state.step(NamespaceController(world.parse(CONFIG)), Key("", "a")).plan
    assert (planned.writes, type(planned.outcome)) == ((), outcome)


LEAVING = claim(deletionTimestamp=GOING)
BELOW = [namespace("b", {PARENT: "a", **CREATED_BY}), fleet.cluster("prod", "b")]
WAITING = claim() | {"status": {"observedGeneration": 1, "conditions": [{"type": "Stalled"}]}}
WRITES = {
    "new": ([ROOT, sub("a", "root")], ["patch root/a", "create a", "status root/a"], []),
    "in order": ([ROOT, CHILD, claim()], [], []),
    "its namespace was deleted": ([ROOT, claim()], ["create a"], []),
    "its parent is going": (
        [objects.with_metadata(ROOT, deletionTimestamp=GOING), claim()],
        ["status root/a"],
        [],
    ),
    "the name is taken": ([ROOT, namespace("a"), claim()], ["status root/a"], []),
    "the name has come free": ([ROOT, WAITING], ["create a", "status root/a"], []),
    "the name has come free, with orphans": ([ROOT, WAITING, BELOW[0]], ["status root/a"], []),
    "its own namespace left orphans": ([ROOT, claim(), BELOW[0]], ["create a"], []),
    "two were waiting": (
        [ROOT, WAITING, objects.with_metadata(WAITING, namespace="z")],
        ["create a", "status root/a", "status z/a"],
        [],
    ),
    "its finalizer was removed": ([ROOT, CHILD, objects.with_metadata(claim(), finalizers=[])], [], []),
    "a bad entry": ([ROOT, CHILD, claim(spec={"labels": {"stage": "?"}})], [], ["InvalidInput root/a"]),
    "deleted": ([ROOT, CHILD, LEAVING], ["delete a", "patch root/a"], []),
    "deleted, with a namespace not its own": ([ROOT, namespace("a"), LEAVING], ["patch root/a"], []),
    "deleted, with a Cluster": (
        [ROOT, CHILD, LEAVING, fleet.cluster("prod", "a")],
        [],
        ["HoldsClusters root/a"],
    ),
    "deleted, with a Cluster below": (
        [ROOT, CHILD, LEAVING, *BELOW, claim("b", "a")],
        [],
        ["HoldsClusters root/a"],
    ),
}


@pytest.mark.parametrize(("contents", "writes", "events"), WRITES.values(), ids=WRITES)
def test_sub_namespaces(contents, writes, events):
    assert World(contents).settle(CONFIG) == (writes, events)


def test_a_deleted_namespace_returns_to_its_last_parent_and_not_to_a_waiting_claim():
    state = World([ROOT, WAITING, namespace("z", {TYPE: "root"}), claim(parent="z")])
    state.settle(CONFIG)
    assert objects.labels(state.whole(NAMESPACE, Key("", "a")))[PARENT] == "z"
