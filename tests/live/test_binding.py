"""Which config a Cluster gets, its owners, and its deletion."""

import pytest

from addons.core import objects
from tests.support import fleet
from tests.support.fleet import CLUSTER_LABEL, T
from tests.support.waiting import consistently, eventually

FINALIZER = "addons.internal/delete-secret"
DELETE = {"deletionPolicy": "Delete"}


def claim(api, namespace, name, concurrency, **metadata):
    return api.create(
        fleet.config(name, namespace, spec=fleet.deployment(concurrency=concurrency), **metadata)
    )


@pytest.mark.parametrize(
    ("name", "labels"),
    [("one-kapp-controller-package", {}), ("a", {CLUSTER_LABEL: "one"}), ("a", {T + "cluster-name": "one"})],
    ids=["name", "label", "tanzu label"],
)
@pytest.mark.flavours("ours")
def test_a_config_may_come_first_and_is_then_bound_for_good(controller, api, namespace, name, labels):
    config = claim(api, namespace, name, 5, labels=labels)
    assert f"there is no Cluster {namespace}/one" in fleet.wait_for_reason(api, config, "NoCluster")
    cluster, other = (api.create(fleet.cluster(each, namespace)) for each in ("one", "two"))
    eventually(lambda: fleet.concurrency(api, cluster) == 5)
    assert objects.owners(api.get(config)) == [fleet.owner(cluster)]

    api.patch(
        config, {"metadata": {"labels": {CLUSTER_LABEL: "two"}}, "spec": fleet.deployment(concurrency=6)}
    )
    eventually(lambda: fleet.concurrency(api, cluster) == 6)
    assert not api.find(fleet.secret_of(other))


def test_one_winner_and_the_next_takes_over(controller, api, namespace, flavour):
    cluster = api.create(fleet.cluster("one", namespace))
    winner = claim(api, namespace, "winner", 5, labels={CLUSTER_LABEL: "one"})
    eventually(lambda: fleet.concurrency(api, cluster) == 5)
    loser = claim(api, namespace, "one-kapp-controller-package", 6)
    assert "already has KappControllerConfig winner" in fleet.wait_for_reason(api, loser, "Conflict")
    assert (objects.owners(api.get(loser)), fleet.concurrency(api, cluster)) == ([], 5)
    api.delete(winner)
    eventually(lambda: fleet.concurrency(api, cluster) == 6)
    assert objects.owners(api.get(loser)) == ([fleet.owner(cluster)] if flavour == "ours" else [])


@pytest.mark.flavours("theirs")
def test_a_spare_never_outranks_the_config_that_tanzu_serves(controller, api, namespace):
    cluster = api.create(fleet.cluster("one", namespace))
    spare = claim(api, namespace, "a-spare", 5, labels={CLUSTER_LABEL: "one"})
    eventually(lambda: fleet.concurrency(api, cluster) == 5)
    api.create(fleet.config_for(cluster, owned=True))
    eventually(lambda: fleet.concurrency(api, cluster) == 4)
    assert not objects.owners(api.get(spare))


def test_a_template_is_never_touched(controller, api, namespace):
    cluster = api.create(fleet.cluster("one", namespace))
    template = api.create(fleet.config_for(cluster, annotations={T + "template-config": ""}))
    fleet.settled_pair(api, namespace, "later")
    assert (api.get(template), api.find(fleet.secret_of(cluster))) == (template, None)


@pytest.mark.flavours("theirs")
def test_a_cluster_bootstrap_outranks_an_owner_and_can_be_repointed(controller, api, namespace):
    cluster, first = fleet.settled_pair(api, namespace)
    second = claim(api, namespace, "second", 6)
    bootstrap = api.create(fleet.bootstrap(cluster, "second"))
    eventually(lambda: fleet.concurrency(api, cluster) == 6)
    assert "second" in fleet.wait_for_reason(api, first, "Conflict")
    api.patch(bootstrap, {"spec": fleet.bootstrap(cluster, objects.name(first))["spec"]})
    eventually(lambda: fleet.concurrency(api, cluster) == 4)
    assert not objects.owners(api.get(second))
    consistently(lambda: fleet.concurrency(api, cluster) == 4, 0.5)


@pytest.mark.flavours("ours")
def test_stripped_and_stale_owners_are_put_right(controller, api, namespace):
    cluster, config = fleet.settled_pair(api, namespace)
    # A second owner that exists keeps the garbage collector out of the race.
    keeper = fleet.owner(api.create(fleet.secret("keeper", namespace)))
    for owners in ([], [keeper, fleet.owner(cluster, uid="0000-stale")]):
        for obj in (config, fleet.secret_of(cluster)):
            api.patch(obj, {"metadata": {"ownerReferences": owners}})
            wanted = [*owners[:1], fleet.owner(cluster)]
            eventually(lambda obj=obj, wanted=wanted: objects.owners(api.get(obj)) == wanted)


def test_a_secret_that_the_collector_takes_for_its_stale_owner_comes_back(
    plane, api, namespace, start_controller
):
    cluster, _ = fleet.create_pair(api, namespace)
    stale = api.create(fleet.secret_of(cluster, ownerReferences=[fleet.owner(cluster, uid="0000-stale")]))
    eventually(lambda: not api.find(stale))
    start_controller(plane)
    assert eventually(lambda: objects.owners(api.get(stale))) == [fleet.owner(cluster)]


def test_honor_skip_tls_verify_is_refused_only_beside_tanzu(plane, api, namespace, flavour, start_controller):
    cluster, _ = fleet.create_pair(api, namespace, annotations={T + "skip-tls-verify": "registry.example"})
    controller = start_controller(plane, "--honor-skip-tls-verify", wait=False)
    if flavour == "ours":
        eventually(lambda: "dangerousSkipTLSVerify: registry.example" in fleet.text(api, cluster))
    else:
        assert controller.wait(60) == 1
        assert "error: --honor-skip-tls-verify is refused beside Tanzu" in controller.output()
        assert "Traceback" not in controller.output()
        assert not api.find(fleet.secret_of(cluster))


@pytest.mark.flavours("ours")
@pytest.mark.usefixtures("controller")
class TestDeletionPolicy:
    def test_only_delete_adds_a_finalizer_and_takes_the_secret_along(self, api, namespace):
        cluster, config = fleet.settled_pair(api, namespace, spec=DELETE)
        assert objects.finalizers(config) == [FINALIZER]
        api.patch(
            config,
            {"spec": {"deletionPolicy": "Retain"}, "metadata": {"finalizers": [FINALIZER, "a.b/other"]}},
        )
        eventually(lambda: objects.finalizers(api.get(config)) == ["a.b/other"])
        api.patch(config, {"spec": DELETE, "metadata": {"finalizers": None}})
        eventually(lambda: objects.finalizers(api.get(config)))
        api.delete(config)
        eventually(lambda: not api.find(config))
        assert not api.find(fleet.secret_of(cluster))

    def test_the_secret_stays_for_an_heir(self, api, namespace):
        cluster, config = fleet.settled_pair(api, namespace, spec=DELETE)
        uid = api.get(fleet.secret_of(cluster))["metadata"]["uid"]
        claim(api, namespace, "heir", 6, labels={CLUSTER_LABEL: "one"})
        api.delete(config)
        eventually(lambda: not api.find(config) and fleet.concurrency(api, cluster) == 6)
        assert api.get(fleet.secret_of(cluster))["metadata"]["uid"] == uid

    def test_the_secret_stays_in_a_move(self, api, namespace):
        cluster, config = fleet.settled_pair(api, namespace, spec=DELETE)
        api.patch(cluster, {"spec": {"paused": True}})
        api.patch(config, {"metadata": {"annotations": {"clusterctl.cluster.x-k8s.io/delete-for-move": ""}}})
        api.delete(config)
        eventually(lambda: not api.find(config))
        assert api.find(fleet.secret_of(cluster))

    def test_deletion_waits_for_a_pause_to_end(self, api, namespace):
        cluster, config = fleet.settled_pair(api, namespace, spec=DELETE)
        api.patch(cluster, {"spec": {"paused": True}})
        api.delete(config)
        consistently(lambda: api.find(config) and api.find(fleet.secret_of(cluster)))
        api.patch(cluster, {"spec": {"paused": False}})
        eventually(lambda: not api.find(config) and not api.find(fleet.secret_of(cluster)))

    def test_deleting_the_cluster_is_not_held_up(self, api, namespace):
        cluster, config = fleet.settled_pair(api, namespace, spec=DELETE)
        api.delete(cluster, propagation="Foreground")
        eventually(lambda: not any(map(api.find, (cluster, config, fleet.secret_of(cluster)))))
