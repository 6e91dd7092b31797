"""Expressions that read other objects, with the rights that we ship."""

import json

import pytest

from addons.core import objects
from addons.sandbox.api import ref
from tests.support import fleet, offline, providers, staging
from tests.support.controller import Controller
from tests.support.plane import Plane
from tests.support.providers import CONTROL_PLANE, INFRASTRUCTURE, control_plane, enabled_if, infrastructure
from tests.support.templated import cel, config_of, profile, secret_of, values
from tests.support.waiting import consistently, eventually

FOREIGN = ("example.com/v1", "EdgeCluster")
RENAMING = ("infrastructure.cluster.x-k8s.io/v1beta1", "RenamingCluster")


@pytest.fixture(scope="module")
def running():
    with Plane(garbage_collector=False) as plane:
        for kind in ((*INFRASTRUCTURE, "v1alpha4"), CONTROL_PLANE, FOREIGN, (*RENAMING, "v1beta2")):
            plane.api.create(providers.crd(*kind))
        plane.wait_for_crds()
        with Controller(plane) as controller:
            yield plane, controller.wait_ready()
            assert "Traceback" not in controller.output()


@pytest.fixture
def plane(running):
    return running[0]


@pytest.fixture
def one(api, namespace):
    return api.create(providers.cluster("one", namespace))


def command(plane, namespace, *arguments):
    scope = () if arguments[0] == "rollout" else ("-n", namespace)
    return offline.addons(*arguments, "--kubeconfig", plane.kubeconfig, *scope)


def test_it_waits_and_then_follows_each_object(plane, api, namespace, one, manifest):
    two, mark = api.create(providers.cluster("two", namespace)), plane.mark()
    api.create(ref("v1", "ConfigMap", "site", namespace) | {"data": {"region": "north"}})
    given = {"server": cel("infrastructure.spec.server"), "region": cel("configMap('site').region")}
    api.create(profile("p", given))
    assert "VSphereCluster is not there yet" in fleet.wait_for_reason(
        api, config_of(one), "WaitingForCluster"
    )
    assert not fleet.events(api, config_of(one), "WaitingForCluster")
    assert fleet.condition(api.get(config_of(one)), "Reconciling")
    edit = manifest(profile("p", given | {"more": 1}))
    foreseen = command(plane, namespace, "diff", edit)
    assert (foreseen.returncode, "waits for Cluster API" in foreseen.stdout) == (2, True)

    made = [api.create(infrastructure(each, server="a")) for each in (one, two)]
    for each in (one, two):
        fleet.wait_for_reason(api, config_of(each), "Rendered")
    assert not mark.requests(resource="kubeadmcontrolplanes")
    moved = command(plane, namespace, "diff", manifest(infrastructure(one, server="b")))
    assert (moved.returncode, "values would change on 1." in moved.stdout) == (1, True)
    mark = plane.mark()
    api.patch(made[0], {"spec": {"server": "b"}})
    eventually(lambda: values(api, one) == {"server": "b", "region": "north"})
    assert {each.name for each in mark.writes(resource="secrets")} == {objects.name(secret_of(one))}
    api.patch(ref("v1", "ConfigMap", "site", namespace), {"data": {"region": "south"}})
    eventually(lambda: values(api, two) == {"server": "a", "region": "south"})

    api.delete(made[0])
    fleet.wait_for_reason(api, config_of(one), "WaitingForCluster")
    assert values(api, one)["server"] == "b"


def test_a_profile_is_enabled_when_the_upgrade_has_ended(api, one):
    its = api.create(control_plane(one, "v1.31.9", "v1.31.9"))
    api.create(profile("old", {"v": "old"}))
    api.create(enabled_if(profile("new", {"v": "new"}, priority=1), "kubernetes.minor >= 32"))
    api.create(enabled_if(profile("only", {}, addon="only"), "kubernetes.minor >= 32"))
    api.patch(its, {"spec": {"version": "v1.32.0"}})
    fleet.wait_for_reason(api, config_of(one), "Rendered")
    consistently(lambda: values(api, one) == {"v": "old"} and not api.find(config_of(one, "only")), 0.5)
    api.patch(its, {"status": {"version": "v1.32.0"}})
    eventually(lambda: values(api, one) == {"v": "new"} and api.find(secret_of(one, "only")))


def test_a_kind_that_may_not_be_read_stalls_no_other(plane, running, api, namespace, one, cleanup):
    edge = api.create(providers.cluster("edge", namespace, kind=FOREIGN))
    api.create(infrastructure(edge, FOREIGN, server="e"))
    api.create(infrastructure(one, server="a"))
    api.create(profile("p", {"server": cel("infrastructure.spec.server")}))
    assert "list and watch on edgeclusters.example.com" in fleet.wait_for_reason(
        api, config_of(edge), "Forbidden"
    )
    eventually(lambda: values(api, one) == {"server": "a"})
    assert running[1].probe("/readyz") == 200
    # The user may read it, and so could not work this out.
    assert "list and watch on edgeclusters" in command(plane, namespace, "status").stdout

    group = "rbac.authorization.k8s.io"
    rules = [{"apiGroups": ["example.com"], "resources": ["edgeclusters"], "verbs": ["list", "watch"]}]
    binding = {
        "roleRef": {"apiGroup": group, "kind": "ClusterRole", "name": "edge"},
        "subjects": [{"kind": "ServiceAccount", "name": "addons", "namespace": "addons-system"}],
    }
    for kind, fields in (("ClusterRole", {"rules": rules}), ("ClusterRoleBinding", binding)):
        cleanup.callback(api.delete, api.create(ref(f"{group}/v1", kind, "edge") | fields))
    eventually(lambda: values(api, edge) == {"server": "e"})


def test_a_new_api_version_alone_changes_no_values(api, namespace):
    one = api.create(providers.cluster("one", namespace, kind=RENAMING))
    its = api.create(infrastructure(one, RENAMING, zone="a"))
    api.create(profile("p", {"zone": cel("infrastructure.spec.?zone.orValue('default')")}))
    eventually(
        lambda: "v1beta1" in objects.annotations(api.get(config_of(one)))["addons.internal/provider-versions"]
    )
    # With no conversion webhook, a rename has to be played, and the pause makes the two edits one.
    api.patch(one, {"spec": {"paused": True}})
    eventually(lambda: fleet.condition(api.get(config_of(one)), "Paused"))
    api.patch(its, {"spec": {"zone": None, "failureDomain": "a"}})
    api.patch(providers.crd(*RENAMING), {"metadata": {"labels": {providers.CONTRACT: "v1beta1_v1beta2"}}})
    consistently(lambda: values(api, one) == {"zone": "a"}, 0.5)
    api.patch(one, {"spec": {"paused": False}})
    assert "is now read as v1beta2" in fleet.wait_for_reason(api, config_of(one), "ProfilesChanged")
    assert values(api, one) == {"zone": "a"}
    api.patch(
        profile("p", {}),
        {"spec": {"template": {"values": {"zone": cel("infrastructure.spec.failureDomain")}}}},
    )
    fleet.wait_for_reason(api, config_of(one), "Rendered")
    assert values(api, one) == {"zone": "a"}


def test_diff_reads_no_file_in_another_api_version(plane, api, namespace, manifest):
    one = api.create(providers.cluster("one", namespace))
    api.create(infrastructure(one, server="a"))
    api.create(profile("p", {"zone": cel("infrastructure.spec.?zone.orValue('default')")}))
    fleet.wait_for_reason(api, config_of(one), "Rendered")

    def diff(**spec):
        older = infrastructure(
            one, ("infrastructure.cluster.x-k8s.io/v1alpha4", INFRASTRUCTURE[1]), server="a", **spec
        )
        return command(plane, namespace, "diff", manifest(older))

    assert diff().returncode == 0
    # The server may convert this to `zone`.
    renamed = diff(region="b")
    assert (renamed.returncode, "write it as v1beta1" in renamed.stdout) == (2, True)


def test_a_kind_that_cannot_be_listed_withdraws_ready(api, namespace):
    kind = (RENAMING[0], "BrokenCluster")
    crd = api.create(providers.crd(*kind, "v1beta2"))
    one = api.create(providers.cluster("one", namespace, kind=kind))
    eventually(lambda: api.create(infrastructure(one, kind, zone="a")))
    api.create(profile("p", {"zone": cel("infrastructure.spec.zone")}))
    fleet.wait_for_reason(api, config_of(one), "Rendered")
    webhook = {
        "conversionReviewVersions": ["v1"],
        "clientConfig": {"service": {"namespace": namespace, "name": "gone"}},
    }
    api.patch(crd, {"spec": {"conversion": {"strategy": "Webhook", "webhook": webhook}}})
    api.patch(crd, {"metadata": {"labels": {providers.CONTRACT: "v1beta2"}}})
    assert "listing brokenclusters" in fleet.wait_for_reason(api, config_of(one), "PlanFailed")
    assert values(api, one) == {"zone": "a"}
    api.patch(crd, {"spec": {"conversion": {"strategy": "None", "webhook": None}}})
    fleet.wait_for_reason(api, config_of(one), "Rendered")


def test_a_rollout_stages_a_password_and_nothing_shows_it(plane, running, api, namespace, one, manifest):
    canary = api.create(providers.cluster("canary", namespace, labels={"ring": "canary"}))
    login = api.create(fleet.secret("login", namespace, {"password": "OldSesame", "KeySesame": "1"}))
    given = {"password": cel("secret('login').password"), "all": cel("secret('login')")}
    api.create(profile("p", given))
    eventually(lambda: all(values(api, each)["password"] == "OldSesame" for each in (one, canary)))
    rollout = api.create(staging.rollout("r"))
    fleet.wait_for_reason(api, rollout, "Complete")

    new = fleet.secret("login", namespace, {"password": "NewSesame", "KeySesame": "1"})
    runs = [command(plane, namespace, "diff", manifest(new), *form) for form in ((), ("-o", "json"))]
    assert [each.returncode for each in runs] == [1, 1]
    api.patch(login, {"data": new["data"]})
    eventually(lambda: values(api, canary)["password"] == "NewSesame")
    fleet.wait_for_reason(api, config_of(one), "Held")
    assert values(api, one)["password"] == "OldSesame"
    for arguments in (
        ["diff"],
        ["status"],
        ["explain", "one"],
        ["rollout", "status", "r"],
        ["rollout", "history", "r"],
    ):
        runs += (command(plane, namespace, *arguments, *form) for form in ((), ("-o", "json")))
    api.patch(
        profile("p", {}), {"spec": {"template": {"values": {"n": cel("int(secret('login').password)")}}}}
    )
    assert "withheld" in fleet.wait_for_reason(api, config_of(one), "InvalidInput")
    runs.append(command(plane, namespace, "explain", "one"))

    stored = [
        api.list(*kind, namespace) for kind in (("v1", "Event"), ("addons.internal/v1alpha1", "AddonConfig"))
    ]
    stored += [
        each["metadata"] for each in api.list("v1", "Secret", namespace) if objects.name(each) != "login"
    ]
    seen = [api.get(rollout), api.get(profile("p", {})), stored, running[1].output(), running[1].samples()]
    assert not [each.stderr for each in runs if not each.stdout]
    assert "Sesame" not in json.dumps([seen, [(each.stdout, each.stderr) for each in runs]])
