"""What `make dist` builds installs the same as deploy/, and helm can install, upgrade and remove it."""

import copy
import json
import re
import subprocess
import sys
import tarfile

import pytest
import yaml

from addons.core import objects
from addons.sandbox import controlplane
from addons.sandbox.api import ref
from deploy.packaging import source
from tests.support import docs, fleet, helm, manifests, paths
from tests.support.controller import Controller

VERSION = source.PROJECT["version"]
REPOSITORY = "registry.example.com:5000/team/addons"
IMAGES = [{"name": "addons", "newName": REPOSITORY, "newTag": "1.2"}]
# Each component, and its switch in the chart.
SWITCHES = {name: name for name in source.COMPONENTS} | {
    "user-roles": "userRoles",
    "workload-checks": "workloadChecks",
}
CONFIG_CRD = "kappcontrollerconfigs.run.tanzu.vmware.com"


def make_dist(*args):
    command = [sys.executable, "-m", "deploy.packaging", *map(str, args)]
    return subprocess.run(command, cwd=paths.ROOT, capture_output=True, text=True)


@pytest.fixture(scope="module")
def dist(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    done = make_dist("--image", f"{REPOSITORY}:1.2", "--output", folder)
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture
def chart(dist):
    return dist / f"addons-{VERSION}.tgz"


def load(text):
    return list(yaml.load_all(text, yaml.CSafeLoader))


def by_identity(built):
    found = {manifests.identity(obj): obj for obj in built}
    assert len(found) == len(built)
    return found


def on(*components):
    return {SWITCHES[name]: {"enabled": True} for name in components}


@pytest.mark.parametrize(("file", "overlay"), [("install.yaml", "."), ("install-tanzu.yaml", "tanzu")])
def test_a_plain_file_is_its_overlay_in_the_same_order(dist, file, overlay):
    assert load((dist / file).read_text()) == manifests.build(overlay=overlay, images=IMAGES)


def test_the_schema_that_the_manual_names_is_there(dist):
    (path,) = re.findall(r"\$schema=dist/(\S+\.json)", (paths.ROOT / "docs/deploy.md").read_text())
    assert json.loads((dist / path).read_text())["title"] == "AddonProfile"


def assert_provider_installs(folder, built):
    """Reads the file as clusterctl does, and takes back the two changes that are meant."""
    text = (folder / f"addon-addons/v{VERSION}/addon-components.yaml").read_text()
    assert "${" not in re.findall(r"\$[${]", text)
    provided = load(text.replace("$$", "$"))
    assert source.container(provided)["name"] == "manager"
    source.container(provided)["name"] = "addons"
    for obj in provided:
        named = [obj["metadata"]] if obj["kind"] in ("ClusterRole", "ClusterRoleBinding") else []
        for each in named + ([obj["roleRef"]] if obj["kind"] == "ClusterRoleBinding" else []):
            assert each["name"].startswith(f"{manifests.NAMESPACE}-")
            each["name"] = each["name"].removeprefix(f"{manifests.NAMESPACE}-")
    assert provided == built


def test_the_provider_is_the_plain_install_under_clusterctls_rules(dist):
    assert_provider_installs(dist, manifests.build(images=IMAGES))
    metadata = yaml.safe_load((dist / f"addon-addons/v{VERSION}/metadata.yaml").read_text())
    major, minor = map(int, VERSION.split(".")[:2])
    assert {"major": major, "minor": minor, "contract": "v1beta2"} in metadata["releaseSeries"]


def test_components_go_into_the_plain_files_and_the_provider_with_what_they_need(tmp_path):
    chosen = ",".join(name for name in SWITCHES if name != "serving")
    done = make_dist("--image", f"{REPOSITORY}:1.2", "--components", chosen, "--output", tmp_path)
    assert done.returncode == 0, done.stderr
    built = manifests.build(*SWITCHES, images=IMAGES)
    assert load((tmp_path / "install.yaml").read_text()) == built
    assert "${" in json.dumps(built)
    assert_provider_installs(tmp_path, built)


@pytest.mark.parametrize(
    "image",
    [
        "localhost/addons:1",
        "registry:5000/addons:v1.0_rc-1",
        f"registry.example.com/a/b-c:1@sha256:{'0' * 64}",
    ],
)
def test_an_image_is_kept_as_given(image):
    assert str(source.Image.parse(image)) == image


@pytest.mark.parametrize(
    ("flag", "value", "said"),
    [
        ("--image", "", "must have a registry"),
        ("--image", "addons:0.1.0", "must have a registry"),
        ("--image", "team/addons:0.1.0", "must have a registry"),
        ("--image", "registry.example.com:5000/addons", "and a tag"),
        ("--image", "registry.example.com/Addons:1", "lower-case"),
        ("--components", "alerts webhooks", "'webhooks', which is not one of alerts, "),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(tmp_path, flag, value, said):
    done = make_dist("--image", f"{REPOSITORY}:1", flag, value, "--output", tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [])
    assert done.stderr.startswith("Error: ") and said in done.stderr


def comparable(built):
    """Without what only helm or only kustomize does: keeping CRDs, and restarting on a new tenancy config."""
    found = by_identity(json.loads(re.sub(r'"addons-tenancy-\w{10}"', '"addons-tenancy"', json.dumps(built))))
    found.pop(("Namespace", manifests.NAMESPACE), None)
    template = found["Deployment", "addons"]["spec"]["template"]
    for obj in (template, *found.values()):
        annotations = obj["metadata"].setdefault("annotations", {})
        annotations.pop("helm.sh/resource-policy", None)
        annotations.pop("checksum/tenancy-config", None)
    # A patch puts new items first, and the chart last. In these lists, order means nothing.
    for holder in (template["spec"], *template["spec"]["containers"]):
        for key in ("volumes", "volumeMounts", "ports"):
            holder.get(key, []).sort(key=lambda item: item["name"])
    if config := found.get(("ConfigMap", "addons-tenancy")):
        config["data"] = {name: yaml.safe_load(text) for name, text in config["data"].items()}
    return found


@pytest.mark.parametrize("components", [(), *((name,) for name in SWITCHES), tuple(SWITCHES)], ids="+".join)
def test_each_switch_of_the_chart_installs_its_component(chart, components):
    needed = {*components, *(["serving"] if {"webhook", "tenancy"} & set(components) else [])}
    charted = helm.template(chart, on(*components), namespace=manifests.NAMESPACE)
    assert comparable(charted) == comparable(manifests.build(*sorted(needed), images=IMAGES))


def test_the_chart_can_leave_one_crd_to_tanzu_or_all_to_you(chart):
    beside = helm.template(chart, {"crds": {"leaveToTanzu": True}}, namespace=manifests.NAMESPACE)
    assert comparable(beside) == comparable(manifests.build(overlay="tanzu", images=IMAGES))
    assert not any(
        map(objects.CRD.describes, helm.template(chart, on("tenancy") | {"crds": {"install": False}}))
    )


def test_in_another_namespace_every_mention_follows_even_if_it_looks_like_a_number(chart):
    usual = json.dumps(helm.template(chart, on(*SWITCHES), namespace=manifests.NAMESPACE))
    moved = helm.template(chart, on(*SWITCHES), namespace="123")
    assert moved == json.loads(usual.replace(manifests.NAMESPACE, "123"))
    assert source.only(moved, "Certificate")["spec"]["dnsNames"] == ["addons-webhook.123.svc"]


def test_every_value_reaches_its_field(chart):
    digest = f"sha256:{'0' * 64}"
    in_the_pod = {
        "imagePullSecrets": [{"name": "login"}],
        "nodeSelector": {"pool": "true"},
        "tolerations": [{"operator": "Exists"}],
        "affinity": {"nodeAffinity": {}},
        "priorityClassName": "high",
    }
    in_the_container = {
        "env": [{"name": "NO_PROXY", "value": "10.0.0.0/8"}],
        "resources": {"requests": {"cpu": 1, "memory": "1Gi"}, "limits": {"memory": "2Gi"}},
    }
    volume, mount = {"name": "ca", "configMap": {"name": "ca"}}, {"name": "ca", "mountPath": "/ca"}
    values = {
        "image": {"repository": "example.com/other", "tag": "2", "digest": digest, "pullPolicy": "Always"},
        "replicas": 0,
        "extraArgs": ["--sync-period=1h"],
        "extraVolumes": [volume],
        "extraVolumeMounts": [mount],
        "podLabels": {"tier": "a", "app.kubernetes.io/name": "would break the selector"},
        "podAnnotations": {"note": "b"},
        "commonLabels": {"release": "monitoring"},
        "install": {"enabled": True, "packages": ["a.example", "b.example"]},
        "tenancy": {"enabled": True, "config": {"labelKeys": ["team"]}},
    }
    before = helm.template(chart, on("install", "tenancy"))
    after = helm.template(chart, values | in_the_pod | in_the_container)

    expected = copy.deepcopy(before)
    deployment, pod, container = (
        source.only(expected, "Deployment"),
        source.pod(expected),
        source.container(expected),
    )
    template = deployment["spec"]["template"]
    for obj in (template, *expected):
        obj["metadata"].setdefault("labels", {})["release"] = "monitoring"
    deployment["spec"]["replicas"] = 0
    template["metadata"]["labels"]["tier"] = "a"
    template["metadata"]["annotations"]["note"] = "b"
    pod |= in_the_pod | {"volumes": [*pod["volumes"], volume]}
    container |= in_the_container | {"image": f"example.com/other:2@{digest}", "imagePullPolicy": "Always"}
    container["volumeMounts"].append(mount)
    args = [arg.replace("kapp-controller.carvel.dev", "a.example,b.example") for arg in container["args"]]
    container["args"] = [*args, "--sync-period=1h"]
    source.only(expected, "ConfigMap")["data"]["config.yaml"] += "\nlabelKeys: [team]"
    assert comparable(after) == comparable(expected)

    pods = [source.only(each, "Deployment")["spec"]["template"] for each in (before, after)]
    assert len({objects.annotations(each)["checksum/tenancy-config"] for each in pods}) == 2


def test_a_default_can_be_taken_away(chart):
    built = helm.template(chart, {"tolerations": [], "resources": None, "podAnnotations": None})
    assert "tolerations" not in source.pod(built)
    assert "resources" not in source.container(built)


@pytest.mark.parametrize(
    ("values", "named"),
    [
        ({"replicaCount": 3}, "replicaCount"),
        ({"webhook": {"enabled": "false"}}, "enabled"),
        ({"crds": {"leaveToTanzo": True}}, "leaveToTanzo"),
        ({"image": {"repository": "example.com/addons:1"}}, "repository"),
        ({"install": {"packages": ['a"b']}}, "packages"),
    ],
)
def test_the_schema_refuses_a_slip(chart, values, named):
    with pytest.raises(helm.HelmError, match=f"(?s)schema.*{named}"):
        helm.template(chart, values)


def test_the_chart_passes_lint_and_the_docs_name_every_value(chart):
    helm.run("lint", "--strict", chart)
    page = (paths.ROOT / "docs/deploy-helm.md").read_text()
    assert [key for key in yaml.safe_load(helm.run("show", "values", chart)) if f"`{key}" not in page] == []
    for block in docs.blocks("deploy-helm.md", "yaml"):
        assert helm.template(chart, yaml.safe_load(block))


def older(chart, folder):
    """The chart as it would have been before configs had a short name."""
    with tarfile.open(chart) as archive:
        archive.extractall(folder, filter="data")
    parts = folder / "addons/parts.json"
    parts.write_text(parts.read_text().replace('"kappconf"', ""))
    return folder / "addons"


@pytest.fixture
def empty_plane(new_plane):
    """A management cluster on which nothing of ours is installed."""
    plane = new_plane(deployed=False)
    plane.install_crds(controlplane.CLUSTER_CRD)
    return plane


def test_helm_installs_upgrades_and_uninstalls_in_another_namespace(chart, empty_plane, tmp_path):
    plane, api, home = empty_plane, empty_plane.api, "platform"
    crd = ref(objects.CRD.api_version, objects.CRD.name, CONFIG_CRD)
    deployment = ref("apps/v1", "Deployment", "addons", home)

    def run(*args, **values):
        return helm.run(*args, f"--namespace={home}", values=values or None, kubeconfig=plane.kubeconfig)

    run("install", "addons", older(chart, tmp_path), "--create-namespace")
    plane.wait_for_crds()
    assert "shortNames" not in api.get(crd)["spec"]["names"]

    # As the Pod would: with its arguments, its ServiceAccount, and its namespace.
    _, *args = source.container([api.get(deployment)])["args"]
    flags = [arg for arg in args if "-addr=" not in arg]
    login = plane.kubeconfig_for(plane.service_account_token(home, "addons"), namespace=home)
    with Controller(plane, *flags, kubeconfig=login) as controller:
        controller.wait_ready()
        cluster, config = fleet.settled_pair(api, plane.new_namespace())
        assert api.get(ref("coordination.k8s.io/v1", "Lease", "addons-leader", home))["spec"][
            "holderIdentity"
        ]

    values = on("install", "dashboard", "user-roles", "workload-checks") | {"replicas": 3}
    run("upgrade", "addons", chart, **values)
    assert api.get(crd)["spec"]["names"]["shortNames"] == ["kappconf"]
    assert api.get(deployment)["spec"]["replicas"] == 3
    released = helm.template(chart, values, namespace=home)
    assert all(map(api.find, released))

    # A CRD that leaves the chart stays on the cluster, as do all of them at the end.
    run("upgrade", "addons", chart, **values, crds={"leaveToTanzu": True})
    run("uninstall", "addons")
    assert [obj for obj in released if api.find(obj)] == list(filter(objects.CRD.describes, released))
    assert not any(objects.is_deleting(api.get(obj)) for obj in released if objects.CRD.describes(obj))
    assert api.find(config) and api.find(fleet.secret_of(cluster))

    run("install", "addons", chart)
    assert api.find(deployment)


def test_beside_tanzu_helm_does_not_touch_its_crd(chart, empty_plane):
    plane = empty_plane
    plane.install_crds(paths.their_crd("run.tanzu.vmware.com_kappcontrollerconfigs"))
    before = plane.api.get(ref(objects.CRD.api_version, objects.CRD.name, CONFIG_CRD))

    with pytest.raises(helm.HelmError, match=f"{CONFIG_CRD}.* cannot be imported"):
        helm.run("install", "addons", chart, kubeconfig=plane.kubeconfig)
    helm.run("install", "addons", chart, "--set=crds.leaveToTanzu=true", kubeconfig=plane.kubeconfig)
    assert plane.api.find(ref("apps/v1", "Deployment", "addons", "default"))
    helm.run("uninstall", "addons", kubeconfig=plane.kubeconfig)

    assert plane.api.get(before) == before
