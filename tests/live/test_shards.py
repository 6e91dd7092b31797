"""Processes that split a fleet by namespace or by a label on the Cluster."""

import pytest

from addons.sandbox.api import ref
from tests.support import batches, fleet, kstatus, manifests, templated
from tests.support.waiting import consistently, eventually

pytestmark = pytest.mark.flavours("ours")

FILTER = "cluster.x-k8s.io/watch-filter"


@pytest.fixture
def shard(plane, start_proxy, start_controller):
    """Starts one, and returns it with a function that tells whether it has written about a name."""

    def start(*flags):
        proxy = start_proxy(plane)
        election = ("--leader-elect", f"--leader-elect-namespace={manifests.NAMESPACE}")
        controller = start_controller(plane, *election, *flags, kubeconfig=proxy.kubeconfig)
        eventually(lambda: controller.metric("leader_election_master_status") == 1)
        return controller, proxy

    return start


def wrote(proxy, name):
    return [r for r in proxy.requests if batches.is_change(r) and name in r.path + r.body.decode()]


def reported(obj):
    return obj["status"]["observedGeneration"] == obj["metadata"]["generation"] and obj


def test_by_label_and_a_cluster_moves_with_its_secret(api, namespace, shard):
    (red, reds), (blue, blues) = shard("--watch-filter=red"), shard("--watch-filter=blue")
    nobodys = fleet.create_pair(api, namespace, "nobodys")
    # The Cluster's label decides, whatever the config's says.
    cluster = api.create(fleet.cluster("cherry", namespace, labels={FILTER: "red"}))
    pair = cluster, api.create(fleet.config_for(cluster, labels={FILTER: "blue"}))
    fleet.settled_pair(api, namespace, "ocean", labels={FILTER: "blue"})
    batches.wait_rendered(api, namespace, 2)
    secret = api.get(fleet.secret_of(cluster))
    api.patch(secret, {"data": {"values.yaml": fleet.b64("wrong")}})
    eventually(lambda: fleet.events(api, pair[1], "Repaired"))
    assert (wrote(reds, "ocean"), wrote(blues, "cherry")) == ([], [])

    secret, by_red = api.get(secret), wrote(reds, "cherry")
    api.patch(cluster, {"metadata": {"labels": {FILTER: "blue"}}})
    eventually(lambda: (red.metric("addons_configs"), blue.metric("addons_configs")) == (0, 2))
    assert (api.get(secret), wrote(blues, "cherry")) == (secret, [])
    batches.edit_lands(api, pair, 7)
    assert api.get(secret)["metadata"]["uid"] == secret["metadata"]["uid"]
    assert wrote(reds, "cherry") == by_red
    assert api.get(nobodys[1])["status"] == {"observedGeneration": -1}


def test_by_namespace(api, new_namespace, shard):
    mine, yours, nobodys = new_namespace(), new_namespace(), new_namespace()
    shards = {name: shard(f"--namespace={name}") for name in (mine, yours)}
    cluster, _ = fleet.create_pair(api, nobodys)
    for name in shards:
        fleet.settled_pair(api, name)
    consistently(lambda: not api.find(fleet.secret_of(cluster)), 0.3)

    leases = set()
    for name, (controller, proxy) in shards.items():
        seen = [
            r.path
            for r in proxy.requests
            if any(part in r.path for part in ("/secrets", "configs", "/clusters"))
        ]
        assert {path.split("/namespaces/")[1].split("/")[0] for path in seen} == {name}
        leases |= {
            s.labels["name"] for s in controller.samples() if s.name == "leader_election_master_status"
        }
    assert len(leases) == 2
    for name in leases:
        assert api.get(ref("coordination.k8s.io/v1", "Lease", name, manifests.NAMESPACE))


def test_an_addon_profile_is_served_by_each_clusters_own_shard(api, new_namespace, shard):
    namespace, mine = new_namespace(), new_namespace()
    (_, reds), (_, mines) = shard("--watch-filter=red"), shard(f"--namespace={mine}")
    cherry = api.create(fleet.cluster("cherry", namespace, labels={FILTER: "red"}))
    local, nobodys = api.create(fleet.cluster("local", mine)), api.create(fleet.cluster("nobodys", namespace))
    unserved = api.create(templated.config_of(nobodys, values={"n": 0}))
    made = api.create(templated.profile("p", {"n": 1}))
    for number in (1, 2):
        api.patch(made, {"spec": {"template": {"values": {"n": number}}}})
        eventually(lambda n=number: [templated.values(api, each)["n"] for each in (cherry, local)] == [n, n])
    assert kstatus.of(eventually(lambda: reported(api.get(made)))) == kstatus.FAILED
    assert fleet.condition(api.get(made))["reason"] == "Unsupported"
    assert (wrote(reds, "local-app"), wrote(mines, "cherry")) == ([], [])
    assert api.get(unserved) == unserved and not api.find(templated.secret_of(nobodys))
