"""Addons that AddonProfiles describe, through the code that serves kapp-controller."""

import json

import pytest

from addons.core import objects
from addons.sandbox.api import ApiError
from tests.support import carvel, cli, fleet, kstatus, moving, offline, paths, templated
from tests.support.controller import Controller
from tests.support.plane import Plane
from tests.support.templated import PROXY_SOURCE, cel, config_of, profile, secret_of, values
from tests.support.waiting import consistently, eventually

PACKAGE = "--install-packages=external-dns.corp.example"


@pytest.fixture(scope="module")
def running():
    with Plane(garbage_collector=False) as plane:
        plane.install_crds(*paths.CARVEL_CRDS, *paths.FLUX_CRDS)
        with plane.components("install"), Controller(plane, PACKAGE, webhooks=True) as controller:
            yield plane, controller.wait_ready()
            assert "Traceback" not in controller.output()


@pytest.fixture
def plane(running):
    return running[0]


@pytest.fixture
def one(api, namespace):
    return api.create(fleet.cluster("one", namespace, labels={"tier": "gold"}))


def command(plane, name, *arguments):
    return offline.addons(name, "--kubeconfig", plane.kubeconfig, PACKAGE, *arguments)


def applied(api, example, namespace):
    """Creates an example, waits for its golden values, and returns its objects by kind and name."""
    found = templated.example(example, namespace)
    # A config goes first, or the controller may have made one of that name.
    for obj in sorted(found, key=lambda each: each["kind"] != "AddonConfig"):
        api.request(
            "POST",
            api.collection_path(obj["apiVersion"], obj["kind"], objects.namespace(obj))
            + "?fieldValidation=Strict",
            obj,
        )
    clusters = [each for each in found if each["kind"] == "Cluster"]
    golden = (paths.ROOT / "testdata/addons" / example / "values.yaml").read_text()
    secrets = [secret_of(each, found[0]["spec"]["addon"]) for each in clusters]
    eventually(lambda: "---\n".join(fleet.text_in(api.get(each)) for each in secrets) == golden)
    return {(each["kind"], objects.name(each)): each for each in found}


def test_cert_manager_for_flux(api, namespace):
    made = applied(api, "cert-manager", namespace)
    [named] = made["HelmRelease", "prod-cert-manager"]["spec"]["valuesFrom"]
    secret = api.get(fleet.secret(named["name"], namespace))
    assert objects.labels(secret)["reconcile.fluxcd.io/watch"] == "Enabled"
    assert objects.owners(secret) == [fleet.owner(api.get(made["Cluster", "prod"]))]

    api.patch(made["Secret", "corp-proxy"], {"data": {"httpsProxy": fleet.b64("http://other:8080")}})
    eventually(lambda: fleet.values_in(api.get(secret))["https_proxy"] == "http://other:8080")
    its_profile = made["AddonProfile", "cert-manager"]
    api.patch(its_profile, {"spec": {"template": {"secretLabels": None}}})
    eventually(lambda: objects.labels(api.get(secret)) == {fleet.OUR_LABEL: "cert-manager"})
    eventually(lambda: api.get(its_profile)["status"]["readyClusters"] == 1)


def test_a_cni_and_a_teams_own_values(api, namespace):
    made = applied(api, "cni", namespace)
    dual, edge = made["Cluster", "dual"], made["Cluster", "edge"]
    api.delete(made["AddonProfile", "cilium"])
    eventually(lambda: not api.find(config_of(dual, "cilium")))
    fleet.wait_for_reason(api, config_of(edge, "cilium"), "ProfilesChanged")
    assert [values(api, each, "cilium")["ipam"]["mode"] for each in (dual, edge)] == ["cluster-pool"] * 2


def test_a_name_conflict_clears_when_its_cause_goes(api, namespace):
    first = api.create(fleet.cluster("a-b", namespace, labels={"n": "1"}))
    second = api.create(fleet.cluster("a", namespace, labels={"n": "2"}))
    api.create(profile("c", {"n": 1}, addon="c", labels={"n": "1"}))
    eventually(lambda: values(api, first, "c") == {"n": 1})
    waiting = api.create(profile("b-c", {"n": 2}, addon="b-c", labels={"n": "2"}))
    eventually(lambda: fleet.events(api, second, "Conflict"))

    # In the garbage collector's place. The config goes last, so that nothing else can end the conflict.
    for each in (first, secret_of(first, "c"), config_of(first, "c")):
        api.delete(each)
    eventually(lambda: values(api, second, "b-c") == {"n": 2})
    eventually(lambda: api.get(waiting)["status"]["readyClusters"] == 1)


def test_a_carvel_package_under_a_rollout(plane, api, namespace):
    def is_bad(install):
        return "--bad" in fleet.text_in(api.get(fleet.secret(install.asked_for(), namespace)))

    def change(*args):
        api.patch(made["AddonProfile", "external-dns"], {"spec": {"template": {"values": {"args": args}}}})
        return cli.addons(
            "rollout",
            "status",
            "external-dns",
            "--wait",
            "--timeout=30s",
            "--kubeconfig",
            plane.kubeconfig,
            PACKAGE,
        )

    with carvel.running(api, namespace, fails=is_bad):
        made = applied(api, "carvel-package", namespace)
        lab, prod = made["Cluster", "lab"], made["Cluster", "prod"]
        api.create(carvel.kubeconfig_of(lab))
        waited = command(plane, "status", "-n", namespace, "--wait", "--for=installed", "--timeout=30s")
        assert waited.returncode == 0, waited.stdout
        assert change("--good").returncode == 0
        assert values(api, prod, "external-dns")["args"] == ["--good"]

        untouched, halted = api.get(secret_of(prod, "external-dns")), change("--bad")
        assert halted.returncode == 1 and "RolledBack" in halted.stdout, halted.stdout
        assert values(api, lab, "external-dns")["args"] == ["--good"]
        assert api.get(untouched) == untouched
    history = offline.addons("rollout", "history", "external-dns", "--kubeconfig", plane.kubeconfig).stdout
    assert "external-dns  RolledBack" in history and "fields: args" in history
    assert "AddonRollout external-dns" in command(plane, "explain", f"{namespace}/prod").stdout


def test_a_failing_expression_keeps_the_last_values_and_others_go_on(api, namespace, one):
    two = api.create(fleet.cluster("two", namespace, labels={"tier": "tin"}))
    made = api.create(profile("p", {"tier": cel("cluster.metadata.labels.tier"), "n": 1}))
    eventually(lambda: values(api, one) == {"tier": "gold", "n": 1})
    api.patch(one, {"metadata": {"labels": None}})
    assert "no such key 'tier'" in fleet.wait_for_reason(api, config_of(one), "InvalidInput")
    api.patch(made, {"spec": {"template": {"values": {"n": 2}}}})
    eventually(lambda: values(api, two)["n"] == 2)
    assert values(api, one) == {"tier": "gold", "n": 1}

    api.patch(made, {"spec": {"template": {"values": {"n": cel("1 +")}}}})
    eventually(lambda: "does not compile" in fleet.wait_for_reason(api, made, "InvalidInput"))
    assert values(api, two)["n"] == 2


def test_a_gitops_tool_can_go_by_a_profile(api, namespace):
    def verdict(obj):
        """The first that is about the present spec."""
        eventually(lambda: (now := api.get(obj))["status"]["observedGeneration"] == objects.generation(now))
        return kstatus.of(api.get(obj)), fleet.condition(api.get(obj))["reason"]

    def change(**template):
        assert kstatus.of(api.patch(made, {"spec": {"template": template}})) == kstatus.IN_PROGRESS

    cluster = api.create(fleet.cluster("one", namespace, labels={"gitops": "yes"}))
    api.create(carvel.kubeconfig_of(cluster))
    made = api.create(profile("p", {"n": 1}, labels={"gitops": "yes"}))
    assert (made["status"], kstatus.of(made)) == ({"observedGeneration": -1}, kstatus.IN_PROGRESS)
    eventually(lambda: api.get(made)["status"]["readyClusters"] == 1)
    assert verdict(made) == (kstatus.CURRENT, "Applied")

    change(values={"n": cel("cluster.metadata.labels.absent")})
    assert verdict(made) == verdict(config_of(cluster)) == (kstatus.FAILED, "InvalidInput")

    change(values={"n": 2}, install={"package": "external-dns.corp.example", "version": "1.0.0"})
    assert verdict(made) == (kstatus.IN_PROGRESS, "Installing")
    assert verdict(config_of(cluster)) == (kstatus.IN_PROGRESS, "Rendered")
    carvel.Carvel(api, cluster, "app").run()
    eventually(lambda: verdict(made) == (kstatus.CURRENT, "Applied"))
    assert verdict(config_of(cluster)) == (kstatus.CURRENT, "Rendered")


def test_admission_refuses_what_does_not_compile(plane, api, namespace, running, install_webhooks):
    install_webhooks(plane, running[1], "webhook")
    with pytest.raises(ApiError, match=r"spec\.template\.values\.a.*unknown variable 'clutser'"):
        api.create(profile("bad", {"a": cel("clutser")}))
    with pytest.raises(ApiError, match="has kinds of its own"):
        api.create(profile("taken", {}, addon="kapp-controller"))


def test_repair_pause_and_a_move(api, namespace, new_namespace, one):
    made = api.create(profile("p", {"n": 1, "gone": None, "whole": 2.0}, labels={"tier": "gold"}))
    secret = eventually(lambda: api.find(secret_of(one)))
    fleet.wait_for_reason(api, config_of(one), "Rendered")
    assert fleet.text_in(secret) == 'gone: null\n"n": 1\nwhole: 2\n'
    api.delete(secret)
    eventually(lambda: fleet.events(api, config_of(one), "Repaired"))

    api.patch(one, {"spec": {"paused": True}})
    eventually(lambda: fleet.condition(api.get(config_of(one)), "Paused"))
    api.patch(made, {"spec": {"template": {"values": {"n": 2}}}})
    consistently(lambda: values(api, one)["n"] == 1)

    [moved] = moving.move(api, namespace, api, new_namespace())
    # An edit that the Cluster never got looks just like another profile of that name.
    fleet.wait_for_reason(api, config_of(moved), "ProfilesChanged")
    assert values(api, moved)["n"] == 1
    api.patch(config_of(moved), {"metadata": {"annotations": {"addons.internal/profiles": "accept"}}})
    eventually(lambda: values(api, moved)["n"] == 2)
    fleet.wait_for_reason(api, config_of(moved), "Rendered")


def test_a_config_that_is_deleted_and_made_again_changes_nothing(api, one):
    own = config_of(one, values={"own": 1})
    api.create(own)
    api.create(profile("p", {"a": 1}))
    eventually(lambda: values(api, one) == {"a": 1, "own": 1})
    secret = api.get(secret_of(one))
    api.delete(own)
    consistently(lambda: not api.find(own), 1)
    api.create(own)
    fleet.wait_for_reason(api, own, "Rendered")
    assert api.get(secret) == secret

    api.delete(own)
    eventually(lambda: values(api, one) == {"a": 1})


def test_a_secret_that_is_not_ours_is_left_alone(api, one):
    theirs = api.create(secret_of(one, data={"values.yaml": "theirs"}, ownerReferences=[fleet.owner(one)]))
    api.create(profile("p", {"a": 1}))
    assert "is not ours" in fleet.wait_for_reason(api, config_of(one), "Conflict")
    assert api.get(theirs) == theirs


def test_status_and_diff_cover_it_and_keep_a_transformed_password(
    plane, api, namespace, one, running, manifest
):
    def proxy(password):
        return fleet.secret("corp-proxy", namespace, {"httpProxy": f"http://me:{password}@proxy:3128"})

    api.create(proxy("firstSecret"))
    api.create(fleet.config_for(one))
    made = api.create(
        profile("p", {"pw": cel("proxy.http.split(':')[2].split('@')[0]")}, sources=PROXY_SOURCE)
    )
    status = command(plane, "status", "-n", namespace, "--wait", "--timeout=30s", "-o", "json")
    assert [(row["addon"], row["ready"]) for row in json.loads(status.stdout)["items"]] == [
        ("app", True),
        ("kapp-controller", True),
    ]
    assert values(api, one) == {"pw": "firstSecret"}
    assert command(plane, "diff", "-n", namespace).returncode == 0

    path = manifest(proxy("secondSecret"))
    assert command(plane, "diff", "--addon=kapp-controller", path).returncode == 0
    assert command(plane, "diff", "--addon=ap", path).returncode == 2
    rotated = command(plane, "diff", path)
    dropped = command(plane, "diff", manifest(profile("p", {"pw": "none"})))
    assert (rotated.returncode, dropped.returncode) == (1, 1) and "the password differs" in rotated.stdout
    api.patch(made, {"spec": {"template": {"values": {"pw": "none"}}}})
    eventually(lambda: values(api, one) == {"pw": "none"})
    assert "tSecret" not in rotated.stdout + dropped.stdout + running[1].output()
    assert "dSecret" not in rotated.stdout


def test_one_who_may_not_see_an_addon_is_not_told_that_all_is_well(plane, api, namespace, one):
    api.create(profile("p", {"a": 1}))
    eventually(lambda: values(api, one))
    rbac, team = (
        "rbac.authorization.k8s.io",
        objects.new(objects.Kind("", "ServiceAccount", "v1"), objects.Key(namespace, "team")),
    )
    api.create(team)
    metadata = {"apiVersion": f"{rbac}/v1", "metadata": team["metadata"]}
    groups = ["", "cluster.x-k8s.io", "run.tanzu.vmware.com", "packaging.carvel.dev"]
    api.create(
        metadata | {"kind": "Role", "rules": [{"apiGroups": groups, "resources": ["*"], "verbs": ["*"]}]}
    )
    role = {"apiGroup": rbac, "kind": "Role", "name": "team"}
    api.create(
        metadata
        | {
            "kind": "RoleBinding",
            "roleRef": role,
            "subjects": [{"kind": "ServiceAccount", **team["metadata"]}],
        }
    )
    login = (
        "--kubeconfig",
        plane.kubeconfig_for(plane.service_account_token(namespace, "team")),
        "-n",
        namespace,
    )

    assert "you may not list AddonConfigs" in eventually(lambda: offline.addons("status", *login).stdout)
    assert offline.addons("diff", *login).returncode == 2
    assert offline.addons("diff", *login, "--addon=kapp-controller").returncode == 0
