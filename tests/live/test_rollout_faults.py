"""A rollout fails closed. A second control plane is the workload cluster, and the target of a move."""

import json

import pytest

from addons.core import objects
from addons.sandbox.api import ref
from tests.support import fleet, moving, paths, staging
from tests.support.carvel import kubeconfig_of
from tests.support.plane import OURS, THEIRS, Plane
from tests.support.staging import APPROVED, AVAILABLE, CANARY, EVERYONE, Stage
from tests.support.waiting import consistently, eventually

FIRST = fleet.settings(httpProxy="http://first:3128")
CRD = ref(objects.CRD.api_version, objects.CRD.name, "addonrollouts.addons.internal")
on_ours = pytest.mark.flavours(OURS)


@pytest.fixture(scope="module")
def second():
    with Plane(garbage_collector=False) as plane:
        yield plane


@pytest.fixture
def start(plane, start_controller):
    return lambda *flags: start_controller(plane, *flags)


def watching(workload):
    """A check of a Deployment on the workload cluster, and a way to say whether it is Available."""
    labels = {"app": "fetcher"}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "a", "image": "a"}]}}
    deployment = ref("apps/v1", "Deployment", "fetcher", workload.new_namespace())
    workload.api.create(deployment | {"spec": {"selector": {"matchLabels": labels}, "template": pod}})

    def say(status, reason):
        condition = {"type": "Available", "status": str(status), "reason": reason, "message": "private"}
        rolled_out = {"type": "Progressing", "status": "True", "reason": "NewReplicaSetAvailable"}
        pods = dict.fromkeys(("replicas", "updatedReplicas", "readyReplicas", "availableReplicas"), 1)
        said = {"observedGeneration": 1, "conditions": [condition, rolled_out]}
        workload.api.patch_status(deployment, pods | said)

    where = objects.pick(deployment, ("apiVersion", "kind")) | deployment["metadata"]
    return {"workload": where | {"condition": "Available"}}, say


@on_ours
def test_a_mistyped_proxy_stops_at_the_canary_and_is_rolled_back(api, namespace, start, second):
    controller = start("--workload-checks")
    check, say = watching(second)
    say(True, "Fetched")
    stage = Stage(api, namespace, FIRST)
    for cluster in stage.clusters:
        api.create(kubeconfig_of(cluster, second.kubeconfig.read_text()))
    waves = [CANARY | {"soak": "2s"}, staging.REST]
    stage.govern(waves=waves, checks=[check], timeout="2s", onFailure="Rollback")
    stage.set_proxy("second")
    stage.reaches("second", *EVERYONE)
    stage.becomes("Complete")

    rest = [api.get(fleet.secret_of(each)) for each in stage.rest]
    stage.set_proxy("mistyped")
    stage.reaches("mistyped", "canary")
    say(False, "NoSuchHost")
    message = stage.becomes("RolledBack")
    assert f"{namespace}/canary failed: timed out" in message
    assert "NoSuchHost" in message and "private" not in message
    assert stage.having("second") == list(EVERYONE)
    assert [api.get(each) for each in rest] == rest
    assert controller.metric("addons_rollouts", reason="RolledBack") == 1
    assert api.get(stage.rollout)["status"]["failures"][0]["cluster"] == f"{namespace}/canary"

    # Health alone brings no rejected revision back.
    say(True, "Fetched")
    stage.stays("mistyped")
    stage.set_proxy("third")
    stage.reaches("third", *EVERYONE)
    stage.becomes("Complete")


@on_ours
def test_a_kubeconfig_that_runs_or_reads_anything_is_refused(api, namespace, start, second, tmp_path):
    start("--workload-checks")
    check, say = watching(second)
    say(True, "Fetched")
    stage, ran, token = Stage(api, namespace, FIRST), tmp_path / "ran", tmp_path / "token"
    config = json.loads(second.kubeconfig.read_text())
    token.write_text(config["users"][0]["user"]["token"])
    stage.govern(checks=[check])
    stage.set_proxy("second")
    plugin = {"apiVersion": "client.authentication.k8s.io/v1", "command": "touch", "args": [str(ran)]}
    for field, value in {"exec": plugin, "tokenFile": str(token)}.items():
        config["users"][0]["user"] = {field: value}
        api.apply(kubeconfig_of(stage.canary, json.dumps(config)))
        assert "is refused" in stage.becomes("Progressing", field)
    assert stage.having("second") == ["canary"]
    assert not ran.exists()


def in_mid_wave(api, namespace):
    """The canary is proven, `a` is on trial, and `b` waits for its slot."""
    stage = Stage(api, namespace, FIRST)
    stage.govern(waves=[CANARY, APPROVED | {"maxUpdating": 1}], checks=[AVAILABLE])
    stage.set_available(stage.canary, True)
    stage.set_proxy("second")
    stage.approve()
    stage.reaches("second", "canary", "a")
    stage.becomes("Progressing", "/a (a check does not hold")
    return stage


def finishes(stage):
    stage.becomes("Progressing", "/a (a check does not hold")
    stage.stays("second", "canary", "a")
    for cluster in stage.rest:
        stage.set_available(cluster, True)
    stage.reaches("second", *EVERYONE)
    stage.becomes("Complete")


@on_ours
def test_sigkill_in_the_middle_of_a_wave_changes_nothing(plane, api, namespace, start):
    controller = start()
    stage = in_mid_wave(api, namespace)
    controller.kill()
    mark = plane.mark()
    start()
    consistently(lambda: not mark.writes(namespace=namespace), 2.5)
    finishes(stage)


@on_ours
@pytest.mark.parametrize("rollout_comes", ["first", "last"])
def test_a_move_in_the_middle_of_a_wave_changes_nothing(
    api, namespace, start, start_controller, second, rollout_comes
):
    start()
    start_controller(second)
    stage, target = in_mid_wave(api, namespace), second.new_namespace("moved")
    rollout = api.get(stage.rollout)
    moving.copy(api.get(stage.profile), second.api)
    if rollout_comes == "first":
        moving.copy(rollout, second.api)
        eventually(lambda: "it was moved" in fleet.condition(second.api.get(rollout))["message"])
    moved = {objects.name(each): each for each in moving.move(api, namespace, second.api, target)}
    stage.api, stage.canary, stage.rest = second.api, moved["canary"], [moved["a"], moved["b"]]
    if rollout_comes == "last":
        assert "is missing" in stage.wait_for(moved["b"], "Held")
        stage.stays("second", "canary", "a")
        moving.copy(rollout, second.api)
    finishes(stage)


def test_deleting_the_crd_releases_nobody(new_plane, start_controller):
    plane = new_plane(garbage_collector=False)
    controller = start_controller(plane)
    stage = Stage(plane.api, plane.new_namespace(), FIRST).govern(paused=True)
    stage.set_proxy("second")
    stage.becomes("Paused")
    plane.api.delete(CRD)
    eventually(lambda: not plane.api.find(CRD))
    eventually(lambda: "is missing" in stage.wait_for(stage.canary, "Held"))
    controller.kill()
    start_controller(plane)
    stage.stays("second")

    plane.install_crds(paths.CRDS)
    plane.api.create(staging.rollout(stage.namespace, labels=stage.labels))
    stage.reaches("second", *EVERYONE)


@on_ours
def test_a_shard_holds_and_says_so(api, namespace, start):
    start("--namespace", namespace)
    stage = Stage(api, namespace, FIRST)
    api.create(staging.rollout(namespace, labels=stage.labels))
    stage.becomes("Unsupported", "shard")
    stage.set_proxy("second")
    assert "a shard" in stage.wait_for(stage.canary, "Held")
    stage.stays("second")


@pytest.mark.flavours(THEIRS)
def test_beside_tanzu_it_says_that_it_cannot_govern(api, namespace, controller):
    rollout = api.create(staging.rollout(namespace))
    assert "beside Tanzu" in eventually(lambda: fleet.condition(api.get(rollout))["message"])
    assert fleet.condition(api.get(rollout))["reason"] == "Unsupported"
    cluster, config = fleet.settled_pair(api, namespace)
    fleet.set_concurrency(api, config, 9)
    eventually(lambda: fleet.concurrency(api, cluster) == 9)
