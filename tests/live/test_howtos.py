"""Runs the how-tos' examples as a reader would."""

import concurrent.futures
import json
import re
import subprocess

import pytest
import yaml

from addons.core import objects
from addons.sandbox import flux, pki
from addons.sandbox.api import ref
from tests.support import carvel, cli, docs, fleet, helm, paths, staging
from tests.support.waiting import consistently, eventually

PACKAGE, GLOBAL = "kapp-controller.carvel.dev", "kapp-controller-packaging-global"
PACKAGING = "data.packaging.carvel.dev"


@pytest.fixture
def shell(tmp_path):
    """Runs a block in a folder that has deploy/, and the page's YAML under the name in its first line."""
    for folder in (paths.DEPLOY, paths.CRDS):
        (tmp_path / folder.name).symlink_to(folder)

    def run(plane, script, *files):
        for text in files:
            file = tmp_path / re.match(r"# (\S+)", text)[1]
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        path = cli.search_path(plane.kubectl_path.parent)
        environment = cli.environment(
            {"PATH": path, "KUBECONFIG": plane.kubeconfig, "KUBECACHEDIR": tmp_path / "cache"}
        )
        done = subprocess.run(
            ["bash", "-ec", script],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.flavours("theirs")
def test_beside_tanzu_and_after_it(flavour, new_plane, start_controller, shell):
    ask, install, replace = docs.blocks("how-to/tanzu.md", "sh")
    plane = new_plane(flavour, garbage_collector=False)
    api = plane.api
    cluster, config = fleet.create_pair(api, plane.new_namespace(), labels={fleet.TKR: "v1"})
    values = {"values.yaml": (paths.ROOT / "testdata/tanzu/defaults/values.yaml").read_text()}
    secret = api.create(fleet.secret_of(cluster, values, ownerReferences=[fleet.owner(cluster)]))

    assert "no values would change; metadata alone on 1" in shell(plane, ask)
    start_controller(plane)
    assert "1 ready" in shell(plane, install, *docs.blocks("how-to/tanzu.md", "yaml"))
    assert api.get(config)["status"] == {"secretRef": objects.name(secret)}
    adopted = api.get(secret)
    assert "no values would change." in shell(plane, replace)
    eventually(lambda: fleet.condition(api.get(config))["reason"] == "Rendered")
    assert api.get(secret) == adopted
    assert (adopted["data"], adopted["metadata"]["uid"]) == (secret["data"], secret["metadata"]["uid"])


def test_a_cni_then_cert_manager_then_an_issuer(new_plane, start_controller, shell, tmp_path, monkeypatch):
    """Flux is played, so nothing is fetched or pushed. The page's own chart goes through the real helm."""
    page = "how-to/add-an-addon.md"
    _install_flux, add_charts, publish, add_issuers = docs.blocks(page, "sh")
    files = docs.blocks(page, "yaml")
    plane = new_plane(garbage_collector=False)
    api, namespace = plane.api, plane.new_namespace()
    plane.install_crds(*paths.FLUX_CRDS)
    ranges = {"one": ["10.1.0.0/16"], "two": ["10.2.0.0/16"]}
    for name, pods in ranges.items():
        api.create(fleet.cluster(name, namespace, spec={"clusterNetwork": {"pods": {"cidrBlocks": pods}}}))
    start_controller(plane)
    published = dict.fromkeys(re.findall(r" version: (\S+)", "".join(files)), f"sha256:{'1' * 64}")
    played = flux.Flux(api, published, lambda *_: True)

    def running(cluster, addon):
        return played.running.get(objects.Key(namespace, f"{cluster}-{addon}"))

    def follow(script):
        """Plays Flux meanwhile, and sees that no release is there before the one that it needs runs."""
        with concurrent.futures.ThreadPoolExecutor() as pool:
            done = pool.submit(shell, plane, script, *files)
            while not concurrent.futures.wait([done], 0.1).done:
                written = {objects.name(each) for each in api.list(*flux.RELEASE)}
                for cluster in ranges:
                    assert f"{cluster}-cert-manager" not in written or running(cluster, "cilium")
                    assert f"{cluster}-issuers" not in written or running(cluster, "cert-manager")
                played.step()
            return done.result()

    assert "values would change" in follow(add_charts)
    for cluster, pods in ranges.items():
        assert running(cluster, "cilium")[1]["ipam"]["operator"]["clusterPoolIPv4PodCIDRList"] == pods
        assert running(cluster, "cert-manager")[1] == {"crds": {"enabled": True}}

    monkeypatch.chdir(tmp_path)
    package, (_, _, archive, registry) = (line.split() for line in publish.splitlines())
    helm.run(*package[1:])
    follow(add_issuers)
    (source,) = api.list(flux.SOURCE_API, "OCIRepository")
    assert f"{source['spec']['url']}-{source['spec']['ref']['tag']}.tgz" == f"{registry}/{archive}"
    (issuer,) = yaml.safe_load(files[-1])["spec"]["template"]["values"]["objects"]
    assert helm.template(archive, running("one", "issuers")[1]) == [issuer]
    several = [issuer, ref("v1", "ConfigMap", "text") | {"data": {"kept": "{{ as typed }}\n---\n"}}]
    assert helm.template(archive, {"objects": several}) == several[::-1]  # Helm sorts by kind


def define_kind(plane, group, kind, plural):
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    version = {"name": "v1alpha1", "served": True, "storage": True, "schema": schema}
    spec = {"group": group, "scope": "Namespaced", "names": {"kind": kind, "plural": plural}}
    crd = ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"{plural}.{group}")
    plane.api.create(crd | {"spec": spec | {"versions": [version | {"subresources": {"status": {}}}]}})
    plane.wait_for_crds()


def publish_package(plane, folder):
    """The two files of a kapp-controller release, and CRDs in place of the API that takes them."""
    for file, kind, name in (
        ("package.yml", "Package", f"{PACKAGE}.0.53.0"),
        ("package-metadata.yml", "PackageMetadata", PACKAGE),
    ):
        define_kind(plane, PACKAGING, kind, f"{kind.lower()}s")
        (folder / file).write_text(json.dumps(ref(f"{PACKAGING}/v1alpha1", kind, name)))


def applied_kapp_controller(plane, settings):
    """The Cluster `old`, which is this same plane, and the Deployment that it runs."""
    api, labels = plane.api, {"app": "kapp-controller"}
    api.create(fleet.secret("kapp-controller-config", "kapp-controller", settings))
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "main", "image": "unused"}]}}
    deployment = ref("apps/v1", "Deployment", "kapp-controller", "kapp-controller")
    cluster = api.create(fleet.cluster("old"))
    api.create(carvel.kubeconfig_of(cluster, plane.kubeconfig.read_text()))
    return cluster, api.create(deployment | {"spec": {"selector": {"matchLabels": labels}, "template": pod}})


def write_root(folder, name):
    pem = pki.ca_pem(name)
    (folder / f"{name}.pem").write_text(pem)
    return pem


def installed(api, cluster):
    app = api.get(carvel.Carvel(api, cluster).app)
    name = app["spec"]["template"][0]["ytt"]["valuesFrom"][0]["secretRef"]["name"]
    return fleet.values_in(api.get(ref("v1", "Secret", name, "fleet")))


def test_plain_cluster_api_and_then_a_proxy_and_a_ca(new_plane, start_controller, shell, tmp_path):
    plane = new_plane(garbage_collector=False)
    api = plane.api
    plane.install_crds(*paths.CARVEL_CRDS)
    publish_package(plane, tmp_path)
    for name in ("fleet", "kapp-controller", GLOBAL):
        api.create(ref("v1", "Namespace", name))
    cluster = api.create(fleet.cluster("one", labels={"site": "dc1"}))
    hosted = api.create(fleet.cluster("hosted", cidr=None, labels={"control-plane": "hosted"}))
    theirs = {"caCerts": pki.ca_pem("theirs"), "httpsProxy": "http://theirs.example:3128"}
    old, deployment = applied_kapp_controller(plane, theirs)
    root = write_root(tmp_path, "root")

    with plane.components("install"):
        start_controller(plane, f"--install-packages={PACKAGE}")
        page = "how-to/cluster-api.md"
        _download, package, install, *take_over = docs.blocks(page, "sh")
        with carvel.running(api, "fleet"):
            shell(plane, "".join([package, *take_over]), *docs.blocks(page, "yaml"))
            assert api.find(ref(f"{PACKAGING}/v1alpha1", "Package", f"{PACKAGE}.0.53.0", GLOBAL))
            assert (api.find(deployment), installed(api, old)["config"]) == (None, theirs)
            printed = shell(plane, install)
        assert "values would change on 2" in printed
        assert "3 proven" in printed
        assert "nodeSelector" not in installed(api, hosted)

        page = "how-to/proxy-and-ca.md"
        with carvel.running(api, "fleet"):
            printed = shell(plane, "".join(docs.blocks(page, "sh")), *docs.blocks(page, "yaml"))
            eventually(lambda: installed(api, cluster)["config"]["caCerts"] == root)
    assert "values would change on 1" in printed
    assert "example-password" not in printed
    assert "example-password" in installed(api, cluster)["config"]["httpsProxy"]


def repository_on(plane):
    """Returns a function that sets its one condition, as kapp-controller does after a fetch."""
    define_kind(plane, "packaging.carvel.dev", "PackageRepository", "packagerepositories")
    repository = plane.api.create(
        ref("packaging.carvel.dev/v1alpha1", "PackageRepository", "corp", "default")
    )

    def fetched(result):
        status = {"observedGeneration": 1, "conditions": [{"type": result, "status": "True"}]}
        plane.api.patch_status(repository, status)

    return fetched


def test_rotating_a_ca_with_halts_on_the_way(new_plane, start_controller, shell, tmp_path):
    """The page's own commands. Only the durations in its AddonRollout are shortened."""
    page = "how-to/rotate-a-ca.md"
    set_up, trust_both, see_through, retire, ask, resume, revert = docs.blocks(page, "sh")
    (rollout,) = docs.blocks(page, "yaml")
    for field, duration in (("soak", "100ms"), ("stableFor", "0s"), ("settle", "0s"), ("timeout", "5s")):
        rollout = re.sub(rf"{field}: \w+", f"{field}: {duration}", rollout)
    old, new = (write_root(tmp_path, name) for name in ("root", "new-root"))

    # This one plane is both workload clusters as well.
    plane = new_plane(garbage_collector=False)
    api = plane.api
    plane.install_crds(*paths.CARVEL_CRDS)
    fetched = repository_on(plane)
    fetched(carvel.SUCCEEDED)
    api.create(ref("v1", "Namespace", "fleet"))
    api.create(fleet.profile("installed", carvel.spec()))
    clusters = [api.create(fleet.cluster(name, labels={"site": "dc1"})) for name in ("one", "two")]
    for cluster in clusters:
        api.create(carvel.kubeconfig_of(cluster, plane.kubeconfig.read_text()))

    def trusted():
        return [installed(api, cluster)["config"]["caCerts"] for cluster in clusters]

    def retire_too_early():
        fetched(carvel.FAILED)
        shell(plane, retire)
        printed = " ".join(shell(plane, ask).split())
        assert "fleet/one" in printed and "PackageRepository default/corp" in printed
        eventually(lambda: fleet.condition(api.get(ref(*staging.ROLLOUT, "dc1")))["reason"] == "RolledBack")
        eventually(lambda: trusted() == [old + new] * 2)
        fetched(carvel.SUCCEEDED)

    with plane.components("install"), carvel.running(api, "fleet"):
        start_controller(plane, "--install-packages=kc", "--workload-checks")
        before = "how-to/proxy-and-ca.md"
        shell(plane, "".join(docs.blocks(before, "sh")), *docs.blocks(before, "yaml"))
        eventually(lambda: trusted() == [old, old])
        shell(plane, set_up, rollout)

        assert "values would change on 2" in shell(plane, trust_both)
        eventually(lambda: trusted() == [old + new, old])
        consistently(lambda: trusted() == [old + new, old], 2)
        assert "2 proven" in shell(plane, see_through)
        assert trusted() == [old + new] * 2

        retire_too_early()
        shell(plane, revert)
        assert trusted() == [old + new] * 2

        shell(plane, retire)
        assert "rejected" in shell(plane, ask) and trusted() == [old + new] * 2
        assert "2 proven" in shell(plane, resume + see_through)
        assert trusted() == [new, new]
