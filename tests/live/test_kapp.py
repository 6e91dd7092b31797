"""The Secret, the status and repair."""

import time

import pytest

from addons.core import objects
from addons.manifests import files
from addons.sandbox.api import ref
from tests.support import fleet, paths
from tests.support.fleet import OUR_LABEL, PAUSED, T
from tests.support.waiting import consistently, eventually

DEFAULTS = (paths.ROOT / "testdata/tanzu/defaults/values.yaml").read_text()
pytestmark = pytest.mark.usefixtures("controller")


def quiet(plane, namespace, seconds=0.7):
    mark = plane.mark()
    consistently(lambda: not mark.writes(namespace=namespace), seconds)


def test_a_new_config_takes_two_writes_and_leaves_no_marks(plane, api, namespace, flavour):
    cluster = api.create(fleet.cluster("one", namespace))
    # Once a later Cluster has been served, the controller has seen this one.
    fleet.settled_pair(api, namespace, "later")
    mark = plane.mark()
    config = api.create(fleet.config_for(cluster, owned=True))
    config = eventually(lambda: (found := api.get(config))["status"]["secretRef"] and found)
    secret = api.get(fleet.secret_of(cluster))
    assert (secret["type"], fleet.text_in(secret)) == ("Opaque", DEFAULTS)
    assert objects.owners(secret) == [fleet.owner(cluster)]
    assert objects.labels(secret) == {OUR_LABEL: "kapp-controller"}
    assert config["status"]["secretRef"] == objects.name(secret)
    quiet(plane, namespace)
    assert [(each.verb, each.resource, each.subresource) for each in mark.requests(namespace=namespace)] == [
        ("create", "secrets", ""),
        ("patch", "kappcontrollerconfigs", "status"),
    ]
    stamps = {"addons.internal/revision", "addons.internal/changed-at"} if flavour == "ours" else set()
    for obj in (secret, config, api.get(cluster)):
        assert objects.annotations(obj).keys() == (stamps if obj is secret else set())
        assert not objects.finalizers(obj)


def test_the_server_and_render_agree_on_every_golden_case(api, namespace):

    expected = {}
    for values in paths.ROOT.glob("testdata/tanzu/*/values.yaml"):
        for manifest in files.read([str(values.with_name("input.yaml"))])[0]:
            api.create(objects.with_metadata(manifest.obj, namespace=namespace))
        expected[f"{values.parent.name}-kapp-controller-data-values"] = values.read_text()

    def written():
        return {objects.name(each): fleet.text_in(each) for each in api.list("v1", "Secret", namespace)}

    eventually(lambda: written().keys() == expected.keys())
    assert written() == expected


@pytest.mark.flavours("ours")
def test_conditions_and_columns(plane, api, namespace):
    cluster, config = fleet.settled_pair(api, namespace)
    first = fleet.condition(config)
    assert objects.pick(first, ("status", "reason", "observedGeneration")) == {
        "status": "True",
        "reason": "Rendered",
        "observedGeneration": 1,
    }
    api.patch(config, {"spec": fleet.settings(dangerousSkipTLSVerify="registry.example")})
    eventually(lambda: api.get(config)["status"]["observedGeneration"] == 2)
    second = fleet.condition(api.get(config))
    assert (second["observedGeneration"], second["lastTransitionTime"]) == (2, first["lastTransitionTime"])
    assert "dangerousSkipTLSVerify: is dropped" in second["message"]
    assert fleet.text(api, cluster) == DEFAULTS
    heading, row = (line.split() for line in plane.kubectl("get", "kappconf", "-n", namespace).splitlines())
    assert heading == [
        "NAME",
        "CLUSTER",
        "SECRET",
        "READY",
        "REASON",
        "REVISION",
        "INSTALLED",
        "VERSION",
        "AGE",
    ]
    assert row[1:5] == ["one", "one-kapp-controller-data-values", "True", "Rendered"]


def test_edits_are_followed_and_are_not_repairs(api, namespace):
    cluster, config = fleet.settled_pair(api, namespace)
    fleet.set_concurrency(api, config, 9)
    eventually(lambda: fleet.concurrency(api, cluster) == 9)
    api.patch(cluster, {"metadata": {"annotations": {T + "tkg-no-proxy": ".svc"}}})
    eventually(lambda: "noProxy: .svc" in fleet.text(api, cluster))
    assert not fleet.events(api, config, "Repaired")


def test_a_clusters_status_causes_no_reconcile(api, namespace, controller):
    cluster, _ = fleet.settled_pair(api, namespace)

    def reconciles():
        # Beside Tanzu the last edit also has one that only gives Tanzu its turn, as `requeue_after`.
        labels = {"controller": "kappcontrollerconfig", "result": "success"}
        return controller.metric("controller_runtime_reconcile_total", **labels)

    time.sleep(0.5)
    before = reconciles()
    for phase in ("Pending", "Provisioning", "Provisioned"):
        api.patch_status(cluster, {"phase": phase})
    api.patch(cluster, {"metadata": {"annotations": {"unrelated": "x"}}})
    api.patch(cluster, {"metadata": {"annotations": {T + "tkg-no-proxy": "last"}}})
    eventually(lambda: "noProxy: last" in fleet.text(api, cluster))
    assert eventually(lambda: reconciles() - before) == 1


@pytest.mark.parametrize(
    "damage",
    [
        {"data": {"values.yaml": fleet.b64("edited: true")}},
        {"data": {"values.yaml": None}},
        {"metadata": {"labels": {OUR_LABEL: None}}},
        "owner",
    ],
    ids=["edited", "key", "label", "owner"],
)
def test_damage_is_repaired_and_others_additions_stay(api, namespace, damage):
    cluster, config = fleet.settled_pair(api, namespace)
    other = fleet.owner(api.create(ref("v1", "ConfigMap", "other", namespace)))
    theirs = {
        "labels": {"theirs": "x"},
        "annotations": {"theirs": "y"},
        "ownerReferences": [other, fleet.owner(cluster)],
    }
    whole = api.patch(
        fleet.secret_of(cluster), {"metadata": theirs, "data": {"tkgs-values.yaml": fleet.b64("a: b")}}
    )
    api.patch(whole, {"metadata": {"ownerReferences": [other]}} if damage == "owner" else damage)

    [event] = eventually(lambda: fleet.events(api, config, "Repaired"))
    assert objects.name(whole) in event["message"]
    repaired = api.get(whole)
    assert repaired["data"] == whole["data"]
    assert objects.pick(repaired["metadata"], [*theirs, "uid"]) == objects.pick(
        whole["metadata"], [*theirs, "uid"]
    )


def test_a_deleted_secret_returns_with_the_label_that_tanzu_looks_for(api, namespace):
    cluster, config = fleet.settled_pair(api, namespace, labels={fleet.TKR: "v1.30"})
    api.delete(fleet.secret_of(cluster))
    eventually(lambda: fleet.events(api, config, "Repaired"))
    secret = api.get(fleet.secret_of(cluster))
    assert (fleet.text_in(secret), objects.labels(secret)[T + "cluster-name"]) == (DEFAULTS, "one")


@pytest.mark.flavours("theirs")
def test_tanzus_secret_is_adopted_in_place_and_its_writes_cause_none_of_ours(plane, api, namespace):
    cluster = api.create(fleet.cluster("one", namespace))
    owners = [fleet.owner(cluster, apiVersion="cluster.x-k8s.io/v1beta1")]
    original = api.create(
        fleet.secret_of(cluster, {"values.yaml": DEFAULTS, "tkgs-values.yaml": "a"}, ownerReferences=owners)
    )
    config = api.create(fleet.config_for(cluster, ownerReferences=owners))
    eventually(lambda: api.get(config)["status"]["secretRef"])
    adopted = api.get(original)
    assert (adopted["metadata"]["uid"], adopted["data"]) == (original["metadata"]["uid"], original["data"])
    assert (objects.owners(adopted), objects.labels(adopted)) == (owners, {OUR_LABEL: "kapp-controller"})

    mark = plane.mark()
    api.patch(
        original,
        {
            "stringData": {"values.yaml": DEFAULTS, "tkgs-values.yaml": "b"},
            "metadata": {"labels": {T + "package-name": "kc"}},
        },
    )
    api.patch_status(config, {"secretRef": objects.name(original)})
    api.patch(config, {"metadata": {"labels": {T + "cluster-name": "one"}, "ownerReferences": owners}})
    consistently(lambda: not mark.writes(namespace=namespace))
    assert objects.owners(api.get(config)) == owners


def test_invalid_input_keeps_the_last_good_secret_and_stalls_nobody(plane, api, namespace):
    cluster, config = fleet.settled_pair(api, namespace)
    api.patch(cluster, {"metadata": {"annotations": {T + "tkg-proxy-ca-cert": "not base64"}}})
    message = fleet.wait_for_reason(api, config, "InvalidInput")
    assert message.startswith(
        f"Cluster {namespace}/one: metadata.annotations[{T}tkg-proxy-ca-cert]: is not base64"
    )
    assert eventually(lambda: fleet.events(api, config, "InvalidInput"))[0]["type"] == "Warning"
    fleet.settled_pair(api, namespace, "two")
    quiet(plane, namespace)
    assert (fleet.text(api, cluster), bool(api.get(config)["status"]["secretRef"])) == (DEFAULTS, True)

    api.patch(config, {"spec": fleet.settings(caCerts="mine")})
    eventually(lambda: "caCerts: mine" in fleet.text(api, cluster))


def test_a_full_quota_is_reported_and_retried(api, namespace):
    quota = api.create(ref("v1", "ResourceQuota", "none", namespace) | {"spec": {"hard": {"secrets": "0"}}})
    eventually(lambda: api.get(quota)["status"]["hard"])
    cluster, config = fleet.create_pair(api, namespace)
    assert "exceeded quota" in fleet.wait_for_reason(api, config, "WriteFailed")
    assert "secretRef" not in api.get(config).get("status", {})
    api.delete(quota)
    eventually(lambda: api.get(config)["status"]["secretRef"])
    assert fleet.text(api, cluster) == DEFAULTS
    assert len(fleet.events(api, config, "WriteFailed")) == 1


def test_an_immutable_secret_is_reported(api, namespace):
    cluster, config = fleet.settled_pair(api, namespace)
    api.patch(fleet.secret_of(cluster), {"immutable": True})
    fleet.set_concurrency(api, config, 9)
    assert "immutable" in fleet.wait_for_reason(api, config, "WriteFailed")
    api.delete(fleet.secret_of(cluster))
    eventually(lambda: fleet.concurrency(api, cluster) == 9)


@pytest.mark.parametrize("how", ["config annotation", "cluster annotation", "spec.paused"])
def test_a_pause_stops_all_writes_until_it_ends(api, namespace, flavour, controller, how):
    cluster, config = fleet.settled_pair(api, namespace)

    def pause(on):
        change = (
            {"spec": {"paused": on}}
            if how == "spec.paused"
            else {"metadata": {"annotations": {PAUSED: "" if on else None}}}
        )
        api.patch(config if how == "config annotation" else cluster, change)

    pause(True)
    eventually(lambda: controller.metric("addons_configs", reason="Paused"))
    if flavour == "ours":
        assert fleet.condition(api.get(config), "Paused")["status"] == "True"
    fleet.set_concurrency(api, config, 9)
    api.delete(fleet.secret_of(cluster))
    consistently(lambda: not api.find(fleet.secret_of(cluster)), 0.5)
    pause(False)
    eventually(
        lambda: fleet.concurrency(api, cluster) == 9 and not fleet.condition(api.get(config), "Paused")
    )


def test_tanzus_own_pause_is_rendered_through(api, namespace):
    cluster = fleet.cluster("one", namespace, spec={"paused": True}, annotations={T + "paused": "v1.30"})
    api.create(fleet.config_for(api.create(cluster)))
    assert eventually(lambda: fleet.text(api, cluster)) == DEFAULTS


def test_a_secret_is_not_recreated_while_its_cluster_is_being_deleted(api, namespace):
    cluster, config = fleet.settled_pair(api, namespace, finalizers=["cluster.cluster.x-k8s.io"])
    api.delete(cluster)
    api.delete(fleet.secret_of(cluster))
    consistently(lambda: not api.find(fleet.secret_of(cluster)))
    api.patch(cluster, {"metadata": {"finalizers": None}})
    eventually(lambda: not api.find(config))


def test_the_secret_outlives_its_config_and_goes_with_its_cluster(api, namespace):
    cluster, config = fleet.settled_pair(api, namespace)
    api.delete(config)
    consistently(lambda: api.find(fleet.secret_of(cluster)), 0.5)
    api.delete(cluster)
    eventually(lambda: not api.find(fleet.secret_of(cluster)))
