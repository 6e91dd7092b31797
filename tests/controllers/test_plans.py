"""Objects in, plan out. `offline.reconcile` also runs a second pass, and expects no writes from it."""

import hypothesis
import jsonpatch
import pytest
from hypothesis import strategies

from addons.controllers import results
from addons.core import decision, objects, plan
from addons.core.objects import with_metadata
from addons.installers.carvel.views import INSTALLS
from addons.targets import binding
from tests.support import fleet, offline
from tests.support.fleet import CLUSTER_LABEL, PAUSED, T
from tests.support.offline import KAPP

CLUSTER = offline.stored(fleet.cluster("one"))
OWNER = fleet.owner(CLUSTER)
STALE = OWNER | {"uid": "from-a-backup"}
CONFIG = fleet.config_for(CLUSTER, owned=True)
GONE = "2030-01-01T00:00:00Z"
MOVE = "clusterctl.cluster.x-k8s.io/delete-for-move"
FINALIZER = "addons.internal/delete-secret"
INSTALL = {"format": "Carvel", "install": {"package": "kc", "version": "0.53.0"}}
PACKAGE_INSTALL = objects.new(INSTALLS.kind, objects.Key("fleet", "one-kapp-controller-addon"))

CREATE, PATCH, DELETE = "create Secret", "patch Secret", "delete Secret"
OWN, STATUS = "patch KappControllerConfig", "status KappControllerConfig"


def settled(spec=None):
    world = offline.world(CLUSTER, CONFIG | {"spec": spec or {}})
    offline.reconcile_config(world, CONFIG)
    return world


READY, SECRET = (offline.now_in(settled(), each) for each in (CONFIG, fleet.secret_of(CLUSTER)))
DELETING = with_metadata(READY, deletionTimestamp=GONE, finalizers=[FINALIZER]) | {
    "spec": {"deletionPolicy": "Delete"}
}
PAUSED_CLUSTER = CLUSTER | {"spec": CLUSTER["spec"] | {"paused": True}}
RIVAL = fleet.config("rival", labels={CLUSTER_LABEL: "one"})
OLD = OWNER | {"apiVersion": "cluster.x-k8s.io/v1beta1"}
TANZU_SECRET = with_metadata(SECRET, annotations={})
OLD_SECRET = with_metadata(TANZU_SECRET, ownerReferences=[OLD])
TANZU_READY = READY | {"status": objects.pick(READY["status"], ["secretRef"])}
RANCHERS = fleet.config("a", ownerReferences=[STALE | {"apiVersion": "provisioning.cattle.io/v1"}])
CRD_GOING = with_metadata(
    offline.TANZU_CRD, name="kappcontrollerprofiles.addons.internal", deletionTimestamp=GONE
)

# The config, what else there is, the decision, the writes, and the reason.
PLANS = {
    "new": (CONFIG, [CLUSTER], "INIT", [CREATE, STATUS], "Rendered"),
    "new with no owner": (fleet.config_for(CLUSTER), [CLUSTER], "INIT", [OWN, CREATE, STATUS], "Rendered"),
    "in order": (READY, [CLUSTER, SECRET], "UPDATE", [], "Rendered"),
    "edited": (READY | {"spec": {"namespace": "x"}}, [CLUSTER, SECRET], "UPDATE", [PATCH], "Rendered"),
    "secret deleted": (READY, [CLUSTER], "UPDATE", [CREATE], "Rendered"),
    "secret emptied": (READY, [CLUSTER, SECRET | {"data": {}}], "UPDATE", [PATCH], "Rendered"),
    "secret disowned": (
        READY,
        [CLUSTER, with_metadata(SECRET, ownerReferences=[])],
        "UPDATE",
        [PATCH],
        "Rendered",
    ),
    "secret unlabelled": (
        CONFIG,
        [CLUSTER, with_metadata(SECRET, labels={})],
        "INIT",
        [PATCH, STATUS],
        "Rendered",
    ),
    "older owner version": (
        with_metadata(READY, ownerReferences=[OLD]),
        [CLUSTER, OLD_SECRET],
        "UPDATE",
        [OWN, PATCH],
        "Rendered",
    ),
    "older owner version beside tanzu": (
        with_metadata(TANZU_READY, ownerReferences=[OLD]),
        [CLUSTER, OLD_SECRET, offline.TANZU_CRD],
        "UPDATE",
        [],
        "Rendered",
    ),
    "newer owner version": (
        READY,
        [CLUSTER | {"apiVersion": OLD["apiVersion"]}, SECRET],
        "UPDATE",
        [],
        "Rendered",
    ),
    "rancher's cluster": (RANCHERS, [CLUSTER], "INIT", [STATUS], "NoCluster"),
    "rancher's cluster beside tanzu": (
        RANCHERS,
        [CLUSTER, offline.TANZU_CRD],
        "INIT",
        [CREATE, STATUS],
        "Rendered",
    ),
    "no first owner beside tanzu": (
        RIVAL,
        [CLUSTER, offline.TANZU_CRD],
        "INIT",
        [CREATE, STATUS],
        "Rendered",
    ),
    "stale owner beside tanzu": (
        with_metadata(TANZU_READY, ownerReferences=[STALE]),
        [CLUSTER, TANZU_SECRET, offline.TANZU_CRD],
        "UPDATE",
        [OWN],
        "Rendered",
    ),
    "stamps beside tanzu": (TANZU_READY, [CLUSTER, SECRET, offline.TANZU_CRD], "UPDATE", [PATCH], "Rendered"),
    "crd going": (READY, [CLUSTER, CRD_GOING], "UPDATE", [], None),
    "finalize while the crd goes": (DELETING, [CLUSTER, SECRET, CRD_GOING], "CLEANUP", [OWN], None),
    "too large": (
        CONFIG | {"spec": fleet.settings(noProxy="a" * 2**20)},
        [CLUSTER],
        "INIT",
        [STATUS],
        "InvalidInput",
    ),
    "too large with another's key": (
        READY,
        [CLUSTER, SECRET | {"data": {"theirs": fleet.b64("a" * (2**20 - 9))}}],
        "UPDATE",
        [STATUS],
        "InvalidInput",
    ),
    "stale owners": (
        with_metadata(READY, ownerReferences=[STALE]),
        [CLUSTER, with_metadata(SECRET, ownerReferences=[STALE, OWNER])],
        "UPDATE",
        [OWN, PATCH],
        "Rendered",
    ),
    "no cluster yet": (fleet.config_for(CLUSTER), [], "INIT", [STATUS], "NoCluster"),
    "no link": (fleet.config("stray"), [CLUSTER], "INIT", [STATUS], "NoCluster"),
    "cluster in another namespace": (CONFIG, [fleet.cluster("one", "other")], "INIT", [STATUS], "NoCluster"),
    "impossible cluster": (
        fleet.config("a", labels={CLUSTER_LABEL: "No_Such"}),
        [],
        "INIT",
        [STATUS],
        "InvalidInput",
    ),
    "loser": (RIVAL, [CLUSTER, CONFIG], "INIT", [STATUS], "Conflict"),
    "loser with a stale owner": (
        fleet.config("z", ownerReferences=[STALE]),
        [CLUSTER, CONFIG],
        "INIT",
        [OWN, STATUS],
        "Conflict",
    ),
    "invalid": (READY, [fleet.cluster("one", cidr="x"), SECRET], "UPDATE", [STATUS], "InvalidInput"),
    "invalid after a restore": (
        READY,
        [fleet.cluster("one", cidr="x"), with_metadata(SECRET, ownerReferences=[STALE])],
        "UPDATE",
        [PATCH, STATUS],
        "InvalidInput",
    ),
    "template": (
        with_metadata(CONFIG, annotations={T + "template-config": ""}),
        [CLUSTER],
        "IGNORE",
        [],
        None,
    ),
    "cluster deleting": (READY, [with_metadata(CLUSTER, deletionTimestamp=GONE)], "UPDATE", [], None),
    "config deleting": (with_metadata(DELETING, finalizers=["other"]), [CLUSTER], "IGNORE", [], None),
    "config paused": (with_metadata(CONFIG, annotations={PAUSED: ""}), [CLUSTER], "INIT", [STATUS], "Paused"),
    "cluster annotated": (
        CONFIG,
        [with_metadata(CLUSTER, annotations={PAUSED: ""})],
        "INIT",
        [STATUS],
        "Paused",
    ),
    "cluster paused": (
        CONFIG | {"spec": {"deletionPolicy": "Delete"}},
        [PAUSED_CLUSTER],
        "INIT",
        [STATUS],
        "Paused",
    ),
    "tanzu upgrading": (
        CONFIG,
        [with_metadata(PAUSED_CLUSTER, annotations={T + "paused": "v1.30"})],
        "INIT",
        [CREATE, STATUS],
        "Rendered",
    ),
    "paused while tanzu upgrades": (
        CONFIG,
        [with_metadata(PAUSED_CLUSTER, annotations={T + "paused": "", PAUSED: ""})],
        "INIT",
        [STATUS],
        "Paused",
    ),
    "beside tanzu": (CONFIG, [CLUSTER, offline.TANZU_CRD], "INIT", [CREATE, STATUS], "Rendered"),
    "no cluster beside tanzu": (CONFIG, [offline.TANZU_CRD], "INIT", [], "NoCluster"),
    "delete policy": (
        CONFIG | {"spec": {"deletionPolicy": "Delete"}},
        [CLUSTER],
        "INIT",
        [OWN, CREATE, STATUS],
        "Rendered",
    ),
    "back to retain": (
        with_metadata(READY, finalizers=[FINALIZER]),
        [CLUSTER, SECRET],
        "UPDATE",
        [OWN],
        "Rendered",
    ),
    "finalize": (DELETING, [CLUSTER, SECRET], "CLEANUP", [DELETE, OWN], None),
    "finalize with no cluster": (DELETING, [], "CLEANUP", [OWN], None),
    "finalize with an heir": (DELETING, [CLUSTER, SECRET, RIVAL], "CLEANUP", [OWN], None),
    "finalize with a profile": (
        DELETING,
        [CLUSTER, SECRET, fleet.profile("all", {})],
        "CLEANUP",
        [OWN],
        None,
    ),
    "finalize in a move": (
        with_metadata(DELETING, annotations={MOVE: ""}),
        [PAUSED_CLUSTER, SECRET],
        "CLEANUP",
        [OWN],
        None,
    ),
    "finalize while paused": (DELETING, [PAUSED_CLUSTER, SECRET], "CLEANUP", [], "Paused"),
    "finalize as retain": (DELETING | {"spec": {}}, [CLUSTER, SECRET], "CLEANUP", [OWN], None),
    "install": (
        CONFIG | {"spec": INSTALL},
        [CLUSTER],
        "INIT",
        [*[CREATE] * 4, "create PackageInstall", STATUS],
        "Rendered",
    ),
}


@pytest.mark.parametrize(("config", "others", "action", "writes", "reason"), PLANS.values(), ids=PLANS)
def test_plan(config, others, action, writes, reason):
    step = offline.reconcile_config(offline.world(config, *others), config)
    assert (step.decision.action, offline.summary(step)) == (action, writes)
    assert [each.label for each in step.plan.samples if each.gauge.name == "addons_configs"] == [
        reason
    ] * bool(reason)
    alarming = reason not in (None, "Rendered", "Paused")
    assert [event.reason for event in step.plan.events] == [reason] * alarming


def test_a_standby_sees_the_same_drift():
    world = offline.world(READY, CLUSTER)
    controller, key = offline.job(world, READY)
    decided, planned = decision.step(controller, controller.subject(key, world), world, leading=False)
    assert (decided.action, [write.verb for write in planned.writes]) == ("OBSERVE", ["create"])


def test_secret_ref_is_never_cleared_and_a_pause_leaves_no_trace():
    world = settled()
    for cluster, states in [
        (PAUSED_CLUSTER, [("Ready", "Rendered"), ("Paused", "Paused"), ("Reconciling", "Paused")]),
        (fleet.cluster("one", cidr=None), [("Ready", "InvalidInput"), ("Stalled", "InvalidInput")]),
    ]:
        world.put(offline.stored(cluster))
        offline.reconcile_config(world, CONFIG)
        status = offline.now_in(world, CONFIG)["status"]
        assert [(each["type"], each["reason"]) for each in status["conditions"]] == states
        assert status["secretRef"] == "one-kapp-controller-data-values"


def claim(name, created, **metadata):
    return fleet.config(name, creationTimestamp=f"20{created}-01-01T00:00:00Z", **metadata)


def test_the_strongest_link_wins_then_the_oldest_then_the_first_by_name():
    ranked = [
        claim("bootstrapped", 29, labels={CLUSTER_LABEL: "two"}),
        claim("owned", 28, ownerReferences=[OWNER], labels={CLUSTER_LABEL: "two"}),
        claim("z-older", 21, labels={T + "cluster-name": "one"}),
        claim("a-newer", 22, labels={CLUSTER_LABEL: "one"}),
        claim("b-newer", 22, labels={CLUSTER_LABEL: "one"}),
        claim("one-kapp-controller-package", 20),
        claim(
            "one-kapp-controller-profile",
            19,
            ownerReferences=[OWNER],
            labels={"addons.internal/generated": "true"},
        ),
    ]
    template = claim("template", 10, ownerReferences=[OWNER], annotations={T + "template-config": "false"})
    world = offline.world(*reversed(ranked), template, fleet.bootstrap(CLUSTER, "bootstrapped"))
    assert binding.cluster_to_config(offline.KAPP_ADDON, objects.Key("fleet", "two"), world) is None
    for config in ranked:
        assert objects.name(
            binding.cluster_to_config(offline.KAPP_ADDON, objects.key(CLUSTER), world)
        ) == objects.name(config)
        world.set(KAPP.config_kind, objects.key(config), None)
    assert binding.cluster_to_config(offline.KAPP_ADDON, objects.key(CLUSTER), world) is None


MANAGED = with_metadata(CLUSTER, labels={fleet.TKR: "v1"})
ANOTHERS = fleet.config("a", ownerReferences=[OWNER | {"name": "two", "uid": "two"}])


@pytest.mark.parametrize(
    ("config", "others", "written"),
    [
        (RIVAL, [MANAGED, offline.TANZU_CRD], False),
        (RIVAL, [MANAGED, offline.TANZU_CRD, with_metadata(CONFIG, deletionTimestamp=GONE)], False),
        (RIVAL, [MANAGED, offline.TANZU_CRD, fleet.bootstrap(CLUSTER, "rival")], False),
        (ANOTHERS, [MANAGED, offline.TANZU_CRD, fleet.bootstrap(CLUSTER, "a")], False),
        (fleet.config_for(CLUSTER), [MANAGED, offline.TANZU_CRD], False),
        (CONFIG, [MANAGED, offline.TANZU_CRD, RIVAL, fleet.bootstrap(CLUSTER, "rival")], True),
        (RIVAL, [CLUSTER, offline.TANZU_CRD], True),
        (RIVAL, [MANAGED], True),
    ],
)
def test_a_cluster_that_tanzu_manages_gets_only_what_tanzu_would_render(config, others, written):
    world = offline.world(config, *others)
    step = offline.reconcile_config(world, config)
    assert (CREATE in offline.summary(step)) == written
    assert results.of(step.plan).reason == ("Rendered" if written else "Conflict")
    assert bool(binding.cluster_to_config(offline.KAPP_ADDON, objects.key(CLUSTER), world)) == written


@pytest.mark.parametrize(
    ("spec", "others", "options", "reason"),
    [
        (INSTALL | {"install": {"package": "other", "version": "1.0.0"}}, [], {}, "NotAllowed"),
        (INSTALL, [], {"unserved": [INSTALLS.kind]}, "MissingCRD"),
        (INSTALL, [with_metadata(CLUSTER, labels={fleet.TKR: "v1"})], {}, "ManagedByTanzu"),
        (INSTALL, [PACKAGE_INSTALL | {"spec": {}}], {}, "Conflict"),
    ],
)
def test_an_install_that_cannot_be_made_leaves_all_else_working(spec, others, options, reason):
    world = offline.world(CLUSTER, CONFIG | {"spec": spec}, *others, **options)
    step = offline.reconcile_config(world, CONFIG)
    assert not any(write.view is INSTALLS for write in step.plan.writes)
    config = offline.now_in(world, CONFIG)
    assert (fleet.condition(config)["status"], fleet.condition(config, "Installed")["reason"]) == (
        "True",
        reason,
    )


def test_leaving_carvel_removes_the_overlay_and_the_install():
    world = settled(INSTALL)
    world.put(offline.stored(offline.now_in(world, CONFIG) | {"spec": {}}))
    step = offline.reconcile_config(world, CONFIG)
    assert offline.summary(step) == [PATCH, DELETE, "delete PackageInstall", DELETE, DELETE, STATUS]
    assert not fleet.condition(offline.now_in(world, CONFIG), "Installed")


JSON = strategies.recursive(
    strategies.sampled_from(["a", "b", ""]),
    lambda inner: (
        strategies.lists(inner, max_size=4)
        | strategies.dictionaries(strategies.sampled_from(["0", "1", "a/b", "~", "-"]), inner)
    ),
    max_leaves=12,
)


@hypothesis.given(JSON, JSON)
@hypothesis.settings(max_examples=100)
def test_a_patch_always_reaches_what_was_planned(before, after):
    for write in plan.patch(KAPP.views.configs, {"spec": before}, {"spec": after}):
        assert jsonpatch.apply_patch(write.before, write.operations()) == write.after


def test_an_edit_of_a_paused_config_is_not_ready():
    cluster = fleet.cluster("one")
    config = fleet.config_for(cluster)
    world = offline.world(cluster, config)
    offline.reconcile_config(world, config)
    for generation, ready in ((1, "True"), (2, "False")):
        stored = offline.now_in(world, config)
        world.put(
            stored
            | {"metadata": stored["metadata"] | {"generation": generation, "annotations": {fleet.PAUSED: ""}}}
        )
        offline.reconcile_config(world, config)
        assert fleet.condition(offline.now_in(world, config))["status"] == ready
