"""What `kubectl apply -k` installs, and what that lets the controller do."""

import shutil

import pytest
import yaml

from addons.core import objects
from addons.sandbox import ports
from addons.sandbox.api import ApiError, ref
from tests.support import docs, fleet, manifests, paths, webhooks
from tests.support.waiting import eventually

COMPONENTS = sorted(folder.name for folder in (paths.DEPLOY / "components").iterdir())
SELECTIONS = [(), *(tuple(dict.fromkeys(["serving", name])) for name in COMPONENTS), tuple(COMPONENTS)]
CONFIG_CRD = "kappcontrollerconfigs.run.tanzu.vmware.com"
OWN_CRDS = {
    f"{plural}.addons.internal"
    for plural in (
        "addonconfigs",
        "addoncontrollers",
        "addonprofiles",
        "addonrollouts",
        "kappcontrollerprofiles",
    )
}
ours_only = pytest.mark.flavours("ours")


def only(built, kind):
    (found,) = (obj for obj in built if obj["kind"] == kind)
    return found


def container(built):
    return only(built, "Deployment")["spec"]["template"]["spec"]["containers"][0]


def pod_of(built):
    template = only(built, "Deployment")["spec"]["template"]
    return {**ref("v1", "Pod", "trial", manifests.NAMESPACE), "spec": template["spec"]}


@pytest.mark.parametrize("overlay", [".", "tanzu"])
def test_the_pods_may_run_on_control_plane_nodes(overlay):
    assert pod_of(manifests.build(overlay=overlay))["spec"]["tolerations"] == [
        {"key": f"node-role.kubernetes.io/{role}", "operator": "Exists", "effect": "NoSchedule"}
        for role in ("control-plane", "master")
    ]


@pytest.mark.parametrize(("overlay", "crds"), [(".", {CONFIG_CRD, *OWN_CRDS}), ("tanzu", OWN_CRDS)])
def test_an_overlay_installs_only_its_own_crds(overlay, crds):
    built = manifests.build(overlay=overlay)
    assert {objects.name(obj) for obj in built if objects.CRD.describes(obj)} == crds


def test_kustomize_knows_every_crd_and_clusterctl_would_move_it():
    files = sorted(paths.CRDS.glob("*.yaml"))
    assert yaml.safe_load((paths.CRDS / "Kustomization").read_text())["resources"] == [f.name for f in files]
    for file in files:
        assert "clusterctl.cluster.x-k8s.io" in objects.labels(yaml.safe_load(file.read_text())), file


@ours_only
@pytest.mark.parametrize("overlay", [".", "tanzu"])
@pytest.mark.parametrize("components", SELECTIONS, ids="+".join)
def test_the_server_accepts_every_selection_and_its_pod(api, overlay, components):
    built = manifests.build(*components, overlay=overlay)
    query = {"dryRun": "All", "fieldManager": "test", "force": "true", "fieldValidation": "Strict"}
    for obj in built:
        if not manifests.needs_an_operator(obj):
            api.request("PATCH", api.path(obj), obj, content_type="application/apply-patch+yaml", query=query)
    api.create(pod_of(built), dry_run=True)
    assert api.warnings == []


@ours_only
def test_the_namespace_enforces_the_restricted_profile(api):
    pod = pod_of(manifests.build())
    del pod["spec"]["securityContext"]["seccompProfile"]
    with pytest.raises(ApiError, match='violates PodSecurity "restricted'):
        api.create(pod, dry_run=True)


def test_the_serving_parts_refer_to_each_other():
    built = manifests.build("serving", "webhook")
    service, certificate = only(built, "Service"), only(built, "Certificate")
    configuration = only(built, "ValidatingWebhookConfiguration")
    called = configuration["webhooks"][0]["clientConfig"]["service"]
    (mount,) = container(built)["volumeMounts"]
    numbers = {port["name"]: port["containerPort"] for port in container(built)["ports"]}

    assert (called["namespace"], called["name"]) == objects.key(service)
    assert certificate["spec"]["dnsNames"] == [f"{called['name']}.{called['namespace']}.svc"]
    assert certificate["spec"]["issuerRef"]["name"] == objects.name(only(built, "Issuer"))
    assert objects.annotations(configuration)["cert-manager.io/inject-ca-from"] == str(
        objects.key(certificate)
    )
    assert pod_of(built)["spec"]["volumes"][0]["secret"]["secretName"] == certificate["spec"]["secretName"]
    assert container(built)["args"][-2:] == [
        f"--webhook-cert-dir={mount['mountPath']}",
        f"--webhook-server-port={numbers[service['spec']['ports'][0]['targetPort']]}",
    ]


def build_overlay(tmp_path, text):
    for folder in (paths.DEPLOY, paths.CRDS):
        shutil.copytree(folder, tmp_path / folder.name)
    (tmp_path / "my-install").mkdir()
    (tmp_path / "my-install/kustomization.yaml").write_text(text)
    return list(yaml.safe_load_all(manifests.kustomize(tmp_path / "my-install")))


def test_the_overlay_in_the_docs_builds(tmp_path):
    built = build_overlay(tmp_path, docs.blocks("deploy.md", "yaml")[0])
    assert container(built)["image"] == "registry.example.com/addons:0.2.0"
    assert "--install-packages=kapp-controller.carvel.dev" in container(built)["args"]


def test_the_tenancy_overlay_in_the_docs_mounts_its_own_config(tmp_path):
    overlay = docs.blocks("how-to/tenancy.md", "yaml")[0] + docs.blocks("deploy.md", "yaml")[1]

    built = build_overlay(tmp_path, overlay)

    config = only(built, "ConfigMap")
    volumes = {volume["name"]: volume for volume in pod_of(built)["spec"]["volumes"]}
    mounts = {mount["name"]: mount["mountPath"] for mount in container(built)["volumeMounts"]}
    assert yaml.safe_load(config["data"]["config.yaml"])["labelKeys"] == ["team"]
    assert volumes["tenancy"]["configMap"]["name"] == objects.name(config)
    assert f"--tenancy-config={mounts['tenancy']}/config.yaml" in container(built)["args"]
    assert "subnamespaces.accurate.cybozu.com" in map(objects.name, built)


@ours_only
@pytest.mark.parametrize(
    ("verb", "resource", "attributes", "allowed"),
    [
        ("patch", "secrets", {}, True),
        ("create", "configmaps", {}, False),
        ("patch", "namespaces", {}, False),
        ("watch", "subnamespaces", {"group": "accurate.cybozu.com"}, False),
        ("watch", "clusters", {"group": "cluster.x-k8s.io"}, True),
        ("patch", "clusters", {"group": "cluster.x-k8s.io"}, False),
        ("update", "leases", {"group": "coordination.k8s.io", "namespace": manifests.NAMESPACE}, True),
        ("update", "leases", {"group": "coordination.k8s.io", "namespace": "kube-system"}, False),
        ("watch", "customresourcedefinitions", {"group": objects.CRD.group, "name": CONFIG_CRD}, True),
        ("patch", "customresourcedefinitions", {"group": objects.CRD.group}, False),
        ("watch", "awsclusters", {"group": "infrastructure.cluster.x-k8s.io"}, True),
        ("patch", "awsclusters", {"group": "infrastructure.cluster.x-k8s.io"}, False),
        ("create", "rolebindings", {"group": "rbac.authorization.k8s.io"}, False),
    ],
)
def test_the_rights_of_a_plain_install(plane, verb, resource, attributes, allowed):
    assert plane.allows(verb, resource, **attributes) is allowed


@ours_only
def test_only_the_install_component_grants_package_installs(plane):
    with plane.components("install"):
        assert plane.allows("create", "packageinstalls", group="packaging.carvel.dev")
    assert not plane.allows("create", "packageinstalls", group="packaging.carvel.dev")


@ours_only
def test_user_roles_join_view_and_edit_for_each_namespaced_kind(plane, api, namespace):
    crds = [obj["spec"] for obj in manifests.build() if objects.CRD.describes(obj)]
    namespaced = {crd["names"]["plural"] for crd in crds if crd["scope"] == "Namespaced"}
    for role in ("view", "edit", "admin"):
        plane.kubectl(
            "create", "rolebinding", role, f"--clusterrole={role}", f"--user={role}", "-n", namespace
        )

    def allowed(user, verb, **more):
        return {
            plural
            for plural, group in ((crd["names"]["plural"], crd["group"]) for crd in crds)
            if plane.allows(verb, plural, group=group, user=user, namespace=namespace, **more)
        }

    assert allowed("admin", "list") == set()
    with plane.components("user-roles"):
        for user, verb in (("view", "list"), ("edit", "watch"), ("edit", "create"), ("admin", "delete")):
            eventually(lambda user=user, verb=verb: allowed(user, verb) == namespaced)
        assert allowed("view", "patch") == allowed("admin", "patch", subresource="status") == set()


@ours_only
def test_the_binding_in_the_docs_lets_a_team_list_its_own_configs(plane, api, namespace):
    binding = yaml.safe_load(docs.blocks("deploy.md", "yaml")[2])
    team = api.impersonating("dana", binding["subjects"][0]["name"])
    config = api.create(fleet.config("one", namespace))
    api.create(objects.with_metadata(binding, namespace=namespace))
    with plane.components("user-roles"):
        assert team.list(config["apiVersion"], config["kind"], namespace) == [config]
        with pytest.raises(ApiError, match="cannot list"):
            team.list(config["apiVersion"], config["kind"], "default")


def test_the_webhook_is_asked_about_new_specs_and_nothing_else(plane, api, namespace):
    config = {**ref("run.tanzu.vmware.com/v1alpha3", "KappControllerConfig", "one", namespace), "spec": {}}
    api.create(config)
    # Nothing listens there, so a request fails exactly when the webhook is asked.
    nobody = f"https://{ports.HOST}:{ports.free_port()}"
    with webhooks.installed(plane, nobody, failure_policy="Fail"):
        with pytest.raises(ApiError, match="failed calling webhook"):
            api.create(objects.with_metadata(config, name="two"))
        with pytest.raises(ApiError, match="failed calling webhook"):
            api.patch(config, {"spec": {"namespace": "elsewhere"}})
        api.patch(config, {"metadata": {"labels": {"team": "a"}}})
        api.delete(config)
    with webhooks.installed(plane, nobody):
        assert api.create(config)["metadata"]["uid"]


def test_a_sub_namespace_keeps_its_spec_and_status(api, namespace):
    spec = {"labels": {"team": "a"}, "annotations": {"note": "b"}}
    stalled = {"type": "Stalled", "status": "True", "reason": "Conflict", "message": "taken"}
    status = {
        "observedGeneration": 1,
        "conditions": [{**stalled, "lastTransitionTime": "2030-01-01T00:00:00Z"}],
    }
    child = api.create({**ref("accurate.cybozu.com/v2", "SubNamespace", "child", namespace), "spec": spec})

    stored = api.patch_status(child, status)
    api.delete(child)

    assert (stored["spec"], stored["status"]) == (spec, status)


def test_tenancy_comes_with_its_webhooks():
    built = manifests.build("serving", "tenancy")
    flags = {each.partition("=")[0] for each in container(built)["args"]}
    assert {"--tenancy-config", "--webhook-cert-dir"} <= flags and "--tenancy-without-webhooks" not in flags
    hooks = [hook for obj in filter(manifests.is_webhook_configuration, built) for hook in obj["webhooks"]]
    assert hooks and {hook["failurePolicy"] for hook in hooks} == {"Fail"}
