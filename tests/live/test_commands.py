"""`diff`, `status` and `explain` against a live fleet."""

import json
import subprocess

import pytest

from addons.core import objects
from addons.sandbox import controlplane, pki
from addons.sandbox.api import ref
from tests.support import cli, fleet, offline, paths
from tests.support.waiting import eventually

DEFAULTS = (paths.ROOT / "testdata/tanzu/defaults/values.yaml").read_text()
RBAC = "rbac.authorization.k8s.io"


@pytest.fixture
def addons(plane, namespace):
    """Runs a command as someone who may only read, and only in this namespace."""
    rules = [{"apiGroups": ["*"], "resources": ["*"], "verbs": ["get", "list"]}]
    plane.api.create(ref("v1", "ServiceAccount", "reader", namespace))
    plane.api.create(ref(f"{RBAC}/v1", "Role", "reader", namespace) | {"rules": rules})
    subjects = [{"kind": "ServiceAccount", "name": "reader", "namespace": namespace}]
    binding = {"roleRef": {"apiGroup": RBAC, "kind": "Role", "name": "reader"}, "subjects": subjects}
    plane.api.create(ref(f"{RBAC}/v1", "RoleBinding", "reader", namespace) | binding)
    eventually(
        lambda: plane.allows(
            "list", "secrets", user=f"system:serviceaccount:{namespace}:reader", namespace=namespace
        )
    )
    kubeconfig = plane.kubeconfig_for(plane.service_account_token(namespace, "reader"), namespace=namespace)
    return lambda *arguments: offline.addons(*arguments, "--kubeconfig", kubeconfig)


@pytest.fixture
def admin(plane):
    return lambda *arguments: offline.addons(*arguments, "--kubeconfig", plane.kubeconfig)


def as_tanzu_left_it(api, namespace, name, text=DEFAULTS, **options):
    cluster, config = fleet.create_pair(api, namespace, name, **options)
    secret = api.create(
        fleet.secret_of(cluster, {"values.yaml": text}, ownerReferences=[fleet.owner(cluster)])
    )
    api.patch_status(config, {"secretRef": objects.name(secret)})
    return cluster, config


def value_changes(done):
    return {
        (cluster["cluster"], field["field"]): (field["old"], field["new"], field["note"])
        for cluster in json.loads(done.stdout)["clusters"]
        for change in cluster["changes"]
        for field in change["values"]
    }


def test_is_it_safe_to_take_over(plane, api, namespace, addons, start_controller):
    as_tanzu_left_it(api, namespace, "same", labels={"fine": "yes"})
    safe = addons("diff")
    assert safe.returncode == 0
    assert "metadata.labels[addons.internal/addon]" in safe.stdout
    assert safe.stdout.endswith(
        f"1 cluster in namespace {namespace}: no values would change; metadata alone on 1.\n"
    )

    edited = DEFAULTS.replace("concurrency: 4", "concurrency: 2") + "token: hunter2\nhttp://me:hunter2@a: 1\n"
    cluster, _ = as_tanzu_left_it(api, namespace, "edited", edited)
    as_tanzu_left_it(api, namespace, "commented", DEFAULTS + "# note\n")
    unsafe = addons("diff", "-o", "json")
    assert unsafe.returncode == 1
    assert value_changes(unsafe) == {
        ("edited", "kappController.deployment.concurrency"): (2, 4, ""),
        ("edited", "token"): ("***", None, ""),
        ("edited", "[http://***@a]"): ("***", None, ""),
        ("commented", "values.yaml"): (
            None,
            None,
            "the same values in different bytes, which still redeploys",
        ),
    }
    assert addons("diff", "-l", "fine").returncode == 0
    assert "warning: there is no Cluster in" in addons("diff", "-l", "typo").stderr
    assert fleet.text(api, cluster) == edited

    start_controller(plane)
    eventually(
        lambda: addons("diff").stdout == f"3 clusters in namespace {namespace}: no values would change.\n"
    )


@pytest.mark.flavours("ours")
def test_what_would_these_files_do(controller, api, namespace, admin, manifest):
    old, new = pki.ca_pem("Old Root"), pki.ca_pem("New Root")
    api.create(fleet.secret("corp-ca", namespace, {"ca.crt": old}))
    spec = fleet.ca_source() | fleet.settings(httpProxy="http://me:hunter2@proxy:1")
    cluster, _ = fleet.settled_pair(api, namespace, "a", spec)
    fleet.settled_pair(api, namespace, "b", fleet.ca_source())
    fleet.settled_pair(api, namespace, "bystander")
    api.create(fleet.cluster("bare", namespace, labels={"site": namespace}))
    assert admin("diff", manifest(fleet.config_for(cluster, spec))).returncode == 0

    path = manifest(
        fleet.secret("corp-ca", namespace, {"ca.crt": new}),
        fleet.config_for(cluster, spec | fleet.settings(httpProxy="http://me:hunter3@proxy:1")),
        fleet.profile("site", {}, labels={"site": namespace}),
    )
    text, data = admin("diff", "-n", namespace, path), admin("diff", "-n", namespace, path, "-ojson")
    assert (text.returncode, json.loads(data.stdout)["summary"]) == (
        1,
        {"clusters": 4, "values": 3, "metadataOnly": 0},
    )
    found = value_changes(data)
    assert found["a", "kappController.config.httpProxy"] == (
        *["http://***@proxy:1"] * 2,
        "the password differs",
    )
    assert found["bare", "namespace"] == (None, "tkg-system", "")
    assert "- CN=Old Root, expires" in text.stdout
    assert "+ CN=New Root, expires" in text.stdout
    for secret in ("hunter", old.splitlines()[1], new.splitlines()[1]):
        assert secret not in text.stdout + text.stderr + data.stdout
    assert not api.list(*fleet.PROFILE)


@pytest.mark.flavours("ours")
def test_diff_foresees_what_kubectl_apply_does(controller, plane, api, namespace, admin, manifest):
    cluster = fleet.cluster("one", namespace)
    path = manifest(cluster, fleet.config_for(cluster, fleet.settings(noProxy="dropped")))
    plane.kubectl("apply", "-f", path)
    api.patch(cluster, {"metadata": {"annotations": {fleet.T + "skip-tls-verify": "a"}}})
    api.patch(fleet.config_for(cluster), {"spec": fleet.settings(httpProxy="patched:1")})
    eventually(lambda: "patched" in fleet.text(api, cluster))
    assert admin("diff", "-n", namespace, path).returncode == 0

    path = manifest(cluster, fleet.config_for(cluster, fleet.settings(dangerousSkipTLSVerify="b")))
    assert value_changes(admin("diff", "-n", namespace, path, "-ojson")) == {
        ("one", "kappController.config.dangerousSkipTLSVerify"): (None, "b", ""),
        ("one", "kappController.config.noProxy"): ("dropped", None, ""),
    }
    plane.kubectl("apply", "-f", path)
    expected = {"httpProxy": "patched:1", "dangerousSkipTLSVerify": "b"}
    eventually(lambda: fleet.values(api, cluster)["kappController"]["config"] == expected)


def test_trouble_is_exit_status_2(api, namespace, flavour, addons, manifest):
    cluster, _ = as_tanzu_left_it(api, namespace, "one")
    missing = "is refused beside Tanzu" if flavour == "theirs" else "corp-ca does not exist"
    for arguments, message in [
        (["-A"], "grant that permission"),
        (["--context", "nope"], "cannot use the kubeconfig"),
        (["-l", "a b"], "is not a label selector"),
        (["absent.yaml"], "absent.yaml: cannot read"),
        ([manifest(fleet.config_for(cluster, fleet.ca_source()))], missing),
    ]:
        done = addons("diff", *arguments)
        assert (done.returncode, message in done.stderr) == (2, True), done.stderr


def test_diff_works_before_our_crds_are_installed(manifest):
    with controlplane.ControlPlane() as bare:
        path = manifest(fleet.profile("all", {"format": "Carvel"}))
        assert "clusterctl init" in offline.addons("diff", path, "--kubeconfig", bare.kubeconfig).stderr
        bare.install_crds(controlplane.CLUSTER_CRD)
        bare.api.create(fleet.cluster("one", "default"))
        assert offline.addons("diff", "--kubeconfig", bare.kubeconfig).returncode == 0
        done = offline.addons("diff", path, "--kubeconfig", bare.kubeconfig)
    assert done.returncode == 1
    assert "packagingGlobalNamespace" in done.stdout


def test_status_puts_problems_first(controller, api, namespace, addons):
    fleet.settled_pair(api, namespace, "a-fine")
    api.create(fleet.cluster("b-bare", namespace))
    fleet.create_pair(api, namespace, "c-broken", cidr="10.0.0.0/30")
    api.create(fleet.config("stray", namespace))
    report = json.loads(addons("status", "-o", "json").stdout)
    assert [(row["cluster"], row["ready"], row["reason"]) for row in report["items"]] == [
        (None, False, "NoCluster"),
        ("c-broken", False, "InvalidInput"),
        ("b-bare", None, "NoConfig"),
        ("a-fine", True, "Rendered"),
    ]
    assert addons("status").stdout.endswith("1 ready, 2 not ready, 0 drifted, 1 with no config.\n")


@pytest.mark.flavours("ours")
def test_status_waits(plane, api, namespace, addons, start_controller):
    as_tanzu_left_it(api, namespace, "one", "edited: true\n")
    late = addons("status", "--wait", "--timeout=4s")
    assert (late.returncode, late.stdout.splitlines()[1].split()[4:7]) == (1, ["False", "Pending", "values"])
    assert f"0 of 1 ready; waiting for kapp-controller on {namespace}/one (Pending)" in late.stderr
    futile = addons("status", "--wait", "--for=installed")
    assert futile.returncode == 1 and "waiting for" not in futile.stderr
    assert f"error: nothing in namespace {namespace} has an install" in futile.stderr
    start_controller(plane, wait=False)
    assert addons("status", "--wait", "--timeout=1m").returncode == 0


@pytest.mark.flavours("ours")
def test_as_a_kubectl_plugin_with_completion(controller, plane, api, namespace):
    api.create(fleet.secret("proxy", namespace, {"httpProxy": "me:hunter2@a:1"}))
    fleet.settled_pair(api, namespace, "one", {"sources": {"proxy": {"secretRef": {"name": "proxy"}}}})

    def kubectl(*arguments):
        environment = cli.environment({"PATH": cli.search_path(), "KUBECONFIG": plane.kubeconfig})
        return subprocess.run(
            [plane.kubectl_path, *arguments], env=environment, capture_output=True, text=True, check=True
        ).stdout

    explained = kubectl("addons", "explain", "one", "-n", namespace)
    assert "httpProxy: ***@a:1\n      from Secret proxy" in explained
    assert "Changes: none" in explained
    assert kubectl("__complete", "addons", "explain", "-n", namespace, "o").split() == ["one", ":4"]
    assert kubectl("__complete", "addons", f"-n={namespace}", "explain", "").split() == ["one", ":4"]
    assert kubectl("__complete", "addons", "status", "-n", namespace).split() == [namespace, ":4"]


PROXY_SOURCE = {"sources": {"proxy": {"secretRef": {"name": "proxy"}}}}
# How each tool makes an object, and how it then brings it in line with a new file.
TOOLS = {
    "server-side": (["apply", "--server-side"],) * 2,
    "flux": (["apply", "--server-side", "--field-manager=kustomize-controller"],) * 2,
    "helm": (["create", "--field-manager=helm"], ["replace", "--field-manager=helm"]),
    "create": (["create"], ["replace"]),
}


@pytest.mark.flavours("ours")
@pytest.mark.parametrize("tool", TOOLS)
def test_a_key_that_a_file_drops_counts(controller, plane, api, namespace, admin, manifest, tool):
    def files(**extra):
        annotations = {fleet.T + "tkg-no-proxy": "dropped"} if extra else {}
        by_secret, by_cluster = fleet.cluster("a", namespace), fleet.cluster("b", namespace)
        by_config = fleet.cluster("c", namespace)
        return manifest(
            fleet.secret("proxy", namespace, {"httpProxy": "a:1", **extra}),
            by_secret,
            objects.with_metadata(by_cluster, annotations=annotations),
            by_config,
            fleet.config_for(by_secret, PROXY_SOURCE),
            fleet.config_for(by_cluster),
            fleet.config_for(by_config, fleet.settings(httpProxy="a:1", **extra)),
        )

    def holding():
        return ["dropped" in fleet.text(api, fleet.cluster(name, namespace)) for name in "abc"]

    first, again = TOOLS[tool]
    plane.kubectl(*first, "-f", files(noProxy="dropped"))
    eventually(lambda: all(holding()))
    assert admin("diff", "-n", namespace, files(noProxy="dropped")).returncode == 0
    done = admin("diff", "-n", namespace, files(), "-ojson")
    dropped = {(name, "kappController.config.noProxy"): ("dropped", None, "") for name in "abc"}
    assert (done.returncode, value_changes(done)) == (1, dropped)
    assert bool(json.loads(done.stdout)["unknown"]) == (tool == "create")
    plane.kubectl(*again, "-f", files())
    eventually(lambda: not any(holding()))


def assert_cannot_tell(done, cause):
    assert (done.returncode, cause in done.stdout) == (2, True), done
    assert "no values would change" not in done.stdout


@pytest.mark.flavours("ours")
def test_a_key_that_another_program_holds(controller, api, namespace, admin, manifest):
    mine = fleet.secret("proxy", namespace, {"httpProxy": "a:1"})
    api.apply(mine, manager="mine")
    api.apply(fleet.secret("proxy", namespace, {"unread": "x"}), manager="theirs")
    cluster, _ = fleet.settled_pair(api, namespace, "one", PROXY_SOURCE)
    assert admin("diff", "-n", namespace, manifest(mine)).returncode == 0

    api.apply(fleet.secret("proxy", namespace, {"noProxy": "theirs"}), manager="theirs")
    eventually(lambda: "theirs" in fleet.text(api, cluster))
    assert_cannot_tell(admin("diff", "-n", namespace, manifest(mine)), "another program set fields")
    assert "noProxy" in api.apply(mine, manager="mine")["data"]
    api.apply(mine, manager="theirs")
    eventually(lambda: "theirs" not in fleet.text(api, cluster))


@pytest.mark.flavours("ours")
def test_a_paused_cluster_that_would_change_is_not_safe(controller, api, namespace, admin, manifest):
    cluster, config = fleet.settled_pair(api, namespace, "one")
    api.patch(cluster, {"spec": {"paused": True}})
    eventually(lambda: fleet.condition(api.get(config), "Paused")["status"] == "True")
    assert admin("diff", "-n", namespace).returncode == 0
    assert admin("diff", "-n", namespace, manifest(fleet.config_for(cluster))).returncode == 0
    edited = fleet.config_for(cluster, fleet.deployment(concurrency=9))
    assert_cannot_tell(admin("diff", "-n", namespace, manifest(edited)), "would change on resuming")
    api.apply(edited)
    standing = admin("diff", "-n", namespace)
    assert (standing.returncode, "cannot tell whether values would change" in standing.stdout) == (0, True)
    api.patch(cluster, {"spec": {"paused": False}})
    eventually(lambda: fleet.concurrency(api, cluster) == 9)


@pytest.mark.flavours("ours")
def test_files_that_reach_out_of_sight(
    controller, api, namespace, new_namespace, addons, admin, manifest, cleanup
):
    near = api.create(fleet.cluster("near", namespace))
    far = api.create(fleet.cluster("far", new_namespace(), labels={"site": namespace}))
    profile = fleet.profile("site", fleet.deployment(concurrency=9), labels={"site": namespace})
    assert_cannot_tell(admin("diff", "-n", namespace, manifest(profile)), "/far: left out by -n or -l")
    cleanup.callback(api.delete, api.create(profile))
    eventually(lambda: fleet.concurrency(api, far) == 9)

    labelled = fleet.cluster("near", namespace, labels={"site": namespace})
    assert_cannot_tell(addons("diff", manifest(labelled)), "you may not list profiles")
    api.apply(labelled)
    eventually(lambda: fleet.concurrency(api, near) == 9)


@pytest.mark.flavours("theirs")
def test_two_owned_configs_beside_tanzu_flap(api, namespace, admin):
    cluster, _ = as_tanzu_left_it(api, namespace, "one")
    spare = api.create(fleet.config("spare", namespace, ownerReferences=[fleet.owner(cluster)]))

    def verdicts():
        rows = json.loads(admin("status", "-n", namespace, "-ojson").stdout)["items"]
        return admin("diff", "-n", namespace).returncode, [row["ready"] for row in rows]

    assert verdicts() == (0, [False, True])
    fleet.set_concurrency(api, spare, 9)
    assert verdicts() == (1, [False, False])
    assert "flaps between one-kapp-controller-package and spare" in admin("diff", "-n", namespace).stdout
    api.patch(spare, {"metadata": {"ownerReferences": None, "labels": {fleet.CLUSTER_LABEL: "one"}}})
    assert verdicts() == (0, [False, True])


def test_status_lists_secrets_whose_config_has_gone(controller, api, namespace, addons):
    fleet.settled_pair(api, namespace, "fine")
    api.delete(fleet.settled_pair(api, namespace, "left")[1])
    gone = fleet.cluster("gone", namespace)
    api.create(fleet.secret_of(gone, {"values.yaml": DEFAULTS}, labels={fleet.OUR_LABEL: "kapp-controller"}))
    api.create(fleet.secret_of(fleet.cluster("foreign", namespace), {"values.yaml": DEFAULTS}))
    done = addons("status", "--wait", "--timeout=20s", "-ojson")
    rows = json.loads(done.stdout)["items"]
    assert done.returncode == 0
    assert [(row["cluster"], row["ready"], row["reason"]) for row in rows] == [
        ("gone", None, "Orphaned"),
        ("left", None, "NoConfig"),
        ("left", None, "Orphaned"),
        ("fine", True, "Rendered"),
    ]
    assert rows[0]["message"] == "Secret gone-kapp-controller-data-values has lost its config and its Cluster"
