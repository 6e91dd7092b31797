"""Ways to lose values that nobody asked for: mass deletions, moves, races and retired versions."""

import time

import pytest

from addons.core import objects
from addons.sandbox.api import ref
from addons.targets import profiles
from tests.support import fleet, moving, paths
from tests.support.waiting import consistently, eventually

pytestmark = pytest.mark.flavours("ours")
PROXY = fleet.settings(httpProxy="proxy.example:3128")
DEFAULTS = (paths.ROOT / "testdata/tanzu/defaults/values.yaml").read_text()


def crd(name):
    return ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", name)


def proxied(api, clusters):
    return all("proxy.example" in fleet.text(api, each) for each in clusters)


def test_deleting_every_profile_one_by_one_changes_no_values(controller, plane, api, namespace):
    clusters = [api.create(fleet.cluster(f"c{n}", namespace)) for n in range(5)]
    profiles = [api.create(fleet.profile("a", PROXY)), *(api.create(fleet.profile(n, {})) for n in "bcd")]
    eventually(lambda: proxied(api, clusters))
    mark = plane.mark()
    # The whole burst is longer than the wait, which each deletion starts again.
    for profile in profiles:
        api.delete(profile)
        time.sleep(1.2)
    eventually(lambda: not api.list(*fleet.CONFIG, namespace))
    assert proxied(api, clusters)
    assert not mark.writes(resource="secrets")


def test_deleting_configs_and_then_profiles_changes_no_values(controller, api, namespace):
    cluster, config = fleet.settled_pair(api, namespace, spec=PROXY)
    profile = api.create(fleet.profile("all", {}))
    api.delete(config)
    eventually(lambda: api.find(fleet.generated_for(cluster)))
    api.delete(profile)
    eventually(lambda: not api.find(fleet.generated_for(cluster)))
    assert proxied(api, [cluster])


@pytest.mark.flavours("theirs")
def test_deleting_rival_configs_changes_no_values_where_no_condition_is_kept(controller, api, namespace):
    cluster = api.create(fleet.cluster("one", namespace))
    # It has been served before, so its status cannot show that it has lost since.
    spare = api.create(fleet.config("spare", namespace, labels={fleet.CLUSTER_LABEL: "one"}))
    eventually(lambda: api.get(spare)["status"]["secretRef"])
    winner = api.create(fleet.config_for(cluster, PROXY, owned=True))
    eventually(lambda: proxied(api, [cluster]))
    fleet.wait_for_reason(api, spare, "Conflict")

    api.delete(winner)
    consistently(lambda: proxied(api, [cluster]), 1.5)
    eventually(lambda: not proxied(api, [cluster]))


def test_nothing_changes_while_a_crd_of_ours_is_going(new_plane, start_controller):
    plane = new_plane(garbage_collector=False)
    api, namespace = plane.api, plane.new_namespace()
    start_controller(plane)
    layered = api.create(fleet.cluster("layered", namespace))
    api.create(fleet.profile("a", PROXY))
    slow = api.create(objects.with_metadata(fleet.profile("b", {}), finalizers=["example.com/slow"]))
    own, config = fleet.settled_pair(api, namespace, "own", PROXY | {"deletionPolicy": "Delete"})
    eventually(lambda: proxied(api, [layered, own]))
    generated = api.get(fleet.generated_for(layered))

    api.delete(crd("kappcontrollerprofiles.addons.internal"))
    consistently(lambda: api.get(generated)["spec"] == generated["spec"], 4.5)
    api.patch(slow, {"metadata": {"finalizers": None}})
    eventually(lambda: not api.find(crd("kappcontrollerprofiles.addons.internal")))
    api.delete(crd("kappcontrollerconfigs.run.tanzu.vmware.com"))
    eventually(lambda: not api.find(crd("kappcontrollerconfigs.run.tanzu.vmware.com")))
    assert objects.finalizers(config)
    assert proxied(api, [layered, own])


def test_a_move_keeps_the_values_until_the_profiles_match_or_are_accepted(controller, api, new_namespace):
    source, target = new_namespace(labels={"zone": "dmz"}), new_namespace()
    api.create(fleet.profile("base", {}))
    api.create(fleet.profile("dmz", PROXY, namespaceSelector={"matchLabels": {"zone": "dmz"}}))
    clusters = [api.create(fleet.cluster(name, source)) for name in ("accepts", "waits")]
    eventually(lambda: proxied(api, clusters))

    accepts, waits = moving.move(api, source, api, target)
    for cluster in (accepts, waits):
        message = fleet.wait_for_reason(api, fleet.generated_for(cluster), "ProfilesChanged")
        assert "profiles here (base) do not give what it had (base,dmz)" in message
    assert proxied(api, [accepts, waits])

    api.patch(
        fleet.generated_for(accepts), {"metadata": {"annotations": {"addons.internal/profiles": "accept"}}}
    )
    eventually(lambda: not proxied(api, [accepts]))
    kept = api.get(fleet.secret_of(waits))
    api.patch(ref("v1", "Namespace", target), {"metadata": {"labels": {"zone": "dmz"}}})
    fleet.wait_for_reason(api, fleet.generated_for(waits), "Rendered")
    assert api.get(kept) == kept
    api.patch(fleet.profile("base", {}), {"spec": {"template": fleet.deployment(concurrency=7)}})
    eventually(lambda: fleet.concurrency(api, waits) == 7)


def restored_config(cluster, **metadata):
    """As profiles generated it somewhere else."""
    labels = {"addons.internal/generated": "true", fleet.CLUSTER_LABEL: objects.name(cluster)}
    return objects.with_metadata(fleet.generated_for(cluster), labels=labels, **metadata) | {"spec": PROXY}


def test_a_config_that_is_restored_before_its_secret_is_not_layered_again(controller, api, namespace):
    clusters = [fleet.cluster(name, namespace) for name in ("generated", "inherits", "unrecorded")]
    record = {"addons.internal/profiles": "an-earlier-uid/base,dmz"}
    digest = profiles.digest([fleet.profile("base", {}), fleet.profile("dmz", PROXY)])
    layered = {"addons.internal/profiles": f"an-earlier-uid/base,dmz/{digest}"}
    configs = [
        api.create(restored_config(clusters[0], annotations=record)),
        api.create(fleet.config_for(clusters[1], {"inheritProfiles": True}, annotations=layered)),
        # As the first release stored it.
        api.create(restored_config(clusters[2])),
    ]
    api.create(fleet.profile("base", {}))
    for config in configs:
        fleet.wait_for_reason(api, config, "NoCluster")
    for cluster in clusters:
        api.create(cluster)
    for config in configs:
        fleet.wait_for_reason(api, config, "ProfilesChanged")
    assert [api.get(each)["spec"] for each in configs] == [each["spec"] for each in configs]
    # One of ours would stand in the way of the one that is still to be restored.
    assert not any(api.find(fleet.secret_of(each)) for each in clusters)

    api.create(fleet.profile("dmz", PROXY))
    eventually(lambda: proxied(api, clusters))


def test_a_secret_without_our_label_keeps_its_values_too(controller, api, namespace):
    alone, inherits = clusters = [fleet.cluster(name, namespace) for name in ("alone", "inherits")]
    kept = [api.create(fleet.secret_of(each, {"values.yaml": "proxy.example"})) for each in clusters]
    profile = api.create(fleet.profile("base", {}, labels={"layered": "yes"}))
    api.create(objects.with_metadata(alone, labels=profile["spec"]["clusterSelector"]["matchLabels"]))
    record = {"addons.internal/profiles": f"{objects.uid(api.create(inherits))}/gone"}
    config = api.create(fleet.config_for(inherits, {"inheritProfiles": True}, annotations=record))

    assert "no profile selects" in fleet.wait_for_reason(api, config, "ProfilesChanged")
    assert (
        "delete this Secret" in eventually(lambda: fleet.events(api, alone, "ProfilesChanged"))[0]["message"]
    )
    assert not api.find(fleet.generated_for(alone))
    assert [api.get(each) for each in kept] == kept

    api.delete(kept[0])
    eventually(lambda: fleet.text(api, alone) == DEFAULTS)


@pytest.mark.flavours("theirs")
def test_tanzu_gets_its_turn_after_an_edit_and_repairs_do_not_wait(controller, plane, api, namespace):
    def tanzu_writes(number):
        text = DEFAULTS.replace("concurrency: 4", f"concurrency: {number}")
        api.patch(fleet.secret_of(cluster), {"stringData": {"values.yaml": text}})

    cluster, config = fleet.settled_pair(api, namespace)
    mark = plane.mark()
    # Its patch for each edit lands only after the next edit.
    for number in (77, 78, 79):
        fleet.set_concurrency(api, config, number)
        tanzu_writes(number - 1)
        time.sleep(0.2)
    tanzu_writes(79)
    consistently(lambda: not mark.writes(namespace=namespace), 2.5)

    fleet.set_concurrency(api, config, 80)
    eventually(lambda: fleet.concurrency(api, cluster) == 80)
    waits = controller.metric("controller_runtime_reconcile_total", result="requeue_after")
    tanzu_writes(1)
    eventually(lambda: fleet.concurrency(api, cluster) == 80)
    assert controller.metric("controller_runtime_reconcile_total", result="requeue_after") == waits


def test_owners_move_to_the_newest_version_so_that_the_collector_can_follow(new_plane, start_controller):
    plane = new_plane(garbage_collector=False)
    api, namespace = plane.api, plane.new_namespace()
    clusters = [api.create(fleet.cluster(name, namespace)) for name in ("configured", "left")]
    old = [[fleet.owner(each, apiVersion="cluster.x-k8s.io/v1beta1")] for each in clusters]
    owned = [api.create(fleet.config_for(clusters[0], ownerReferences=old[0]))] + [
        api.create(
            fleet.secret_of(
                cluster,
                {"values.yaml": DEFAULTS},
                ownerReferences=owners,
                labels={fleet.OUR_LABEL: "kapp-controller"},
            )
        )
        for cluster, owners in zip(clusters, old, strict=True)
    ]
    start_controller(plane)
    eventually(
        lambda: all(objects.owners(api.get(each))[0]["apiVersion"] == fleet.CLUSTER[0] for each in owned)
    )
    assert not fleet.events(api, owned[0], "Repaired")

    clusters_crd = api.get(crd("clusters.cluster.x-k8s.io"))
    clusters_crd["spec"]["versions"][0]["served"] = False
    api.replace(clusters_crd)
    plane.start_controller_manager()
    for cluster in clusters:
        api.delete(cluster)
    eventually(lambda: not any(map(api.find, owned)))
