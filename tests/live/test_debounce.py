"""Changes that wait: a burst of deletions, a CRD that is going, and Tanzu's own write."""

import time

import pytest

from addons.core import objects
from addons.sandbox.api import ref
from tests.support import fleet, paths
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
