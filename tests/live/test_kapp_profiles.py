"""KappControllerProfiles, and the configs that they generate."""

import pytest

from addons.core import objects
from addons.sandbox.api import ref
from tests.support import fleet
from tests.support.proxy import matching
from tests.support.waiting import consistently, eventually

pytestmark = pytest.mark.flavours("ours")


@pytest.mark.flavours("ours", "theirs")
def test_the_life_of_a_profile(controller, plane, api, namespace):
    def counts():
        return [api.get(profile)["status"][f"{each}Clusters"] for each in ("matched", "ready", "ownConfig")]

    cluster = api.create(fleet.cluster("one", namespace, labels={"site": "dc1"}))
    tanzus = api.create(fleet.cluster("tanzu", namespace, labels={"site": "dc1", fleet.TKR: "v1"}))
    generated = fleet.generated_for(cluster)
    profile = api.create(fleet.profile("dc1", fleet.deployment(concurrency=5), labels={"site": "dc1"}))
    eventually(lambda: fleet.concurrency(api, cluster) == 5 and counts() == [1, 1, 0])
    assert objects.owners(api.get(generated)) == [fleet.owner(cluster)]
    assert not api.find(fleet.generated_for(tanzus))
    mark = plane.mark()
    consistently(lambda: not mark.writes(), 1.5)

    fleet.set_concurrency(api, generated, 99)
    eventually(lambda: api.get(generated)["spec"]["kappController"]["deployment"]["concurrency"] == 5)
    api.patch(profile, {"spec": {"template": fleet.deployment(concurrency=6)}})
    eventually(lambda: fleet.concurrency(api, cluster) == 6)

    own = api.create(fleet.config_for(cluster))
    eventually(
        lambda: fleet.concurrency(api, cluster) == 4 and not api.find(generated) and counts() == [1, 0, 1]
    )
    api.delete(own)
    eventually(lambda: fleet.concurrency(api, cluster) == 6)

    api.patch(cluster, {"metadata": {"labels": {"site": "dc2"}}})
    eventually(lambda: not api.find(generated) and counts() == [0, 0, 0])
    assert fleet.concurrency(api, cluster) == 6


def test_a_profiles_status_is_planned_again_after_a_conflict(
    plane, api, namespace, start_proxy, start_controller
):
    proxy = start_proxy(plane)
    controller = start_controller(plane, kubeconfig=proxy.kubeconfig)
    conflict = proxy.fail(matching("PATCH", "/kappcontrollerprofiles/none/status"), 409)
    profile = api.create(fleet.profile("none", {}, labels={"only": namespace}))
    eventually(lambda: fleet.condition(api.get(profile)))
    assert conflict.hits
    assert "will retry" not in controller.output()


def test_a_namespace_selector_follows_the_namespaces_labels(controller, api, namespace):
    cluster = api.create(fleet.cluster("one", namespace))
    profile = api.create(fleet.profile("team", {}, namespaceSelector={"matchLabels": {"team": namespace}}))
    eventually(lambda: api.get(profile)["status"]["matchedClusters"] == 0)
    api.patch(ref("v1", "Namespace", namespace), {"metadata": {"labels": {"team": namespace}}})
    eventually(lambda: fleet.concurrency(api, cluster) == 4)


@pytest.mark.flavours("theirs")
def test_a_profile_that_would_change_the_bytes_is_refused_beside_tanzu(controller, api, namespace):
    cluster = api.create(fleet.cluster("one", namespace))
    profile = api.create(fleet.profile("all", {"nodeSelector": {}}))
    eventually(
        lambda: (
            "spec.template.nodeSelector: is refused beside Tanzu"
            in fleet.condition(api.get(profile))["message"]
        )
    )
    assert not api.find(fleet.generated_for(cluster))
