"""`render` in the CI of a repository that also holds charts, templates and encrypted Secrets."""

import json
import pathlib

import pytest
import yaml

from tests.support import fleet, manifests, offline, paths, templated

INDEX = ".addons-render"
CA = next(
    each["stringData"]["ca.crt"]
    for each in yaml.safe_load_all((paths.ROOT / "testdata/fleet/references/input.yaml").read_text())
    if each["metadata"]["name"] == "corp-ca"
)
ENCRYPTED = "ENC[AES256_GCM,data:Zm9v,iv:YmFy,tag:YmF6,type:str]"
ONE, TWO = fleet.cluster("one"), fleet.cluster("two", cidr="10.96.0.0/12")
PROXY = {"sources": {"proxy": {"secretRef": {"name": "proxy"}}}}
HELM = """\
{{- if .Values.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "app.fullname" . }}
  labels:
    {{- include "app.labels" . | nindent 4 }}
{{- end }}
"""
CLUSTERCTL = """\
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: ${CLUSTER_NAME}
---
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
spec:
  clusterNetwork:
    services:
      cidrBlocks: [${SERVICE_CIDR:=10.96.0.0/12}]
"""


@pytest.fixture(autouse=True)
def repository(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def put(name, *contents):
    path = pathlib.Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(contents[0] if isinstance(contents[0], str) else yaml.safe_dump_all(contents))


def pair(cluster, spec=None):
    put(f"clusters/{cluster['metadata']['name']}.yaml", cluster, fleet.config_for(cluster, spec))


def render(*flags):
    return offline.addons("render", ".", *flags)


def golden(*flags, status=0):
    done = render("--output-dir", "golden", *flags)
    assert (done.returncode, done.stdout) == (status, ""), done.stderr
    found = (each for each in pathlib.Path("golden").rglob("*") if each.is_file() and each.name != INDEX)
    return {str(each.relative_to("golden")): each.read_text() for each in found}


def sops(kind, name, field, *keys, text=ENCRYPTED):
    metadata = {"name": name, "namespace": "fleet"}
    body = {field: dict.fromkeys(keys, text), "sops": {"encrypted_regex": "^(data|stringData)$"}}
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata} | body


def stubbed():
    done = render("--values", "--strict", "--stub-missing")
    assert done.returncode == 0, done.stderr
    assert "note: " in done.stderr
    return yaml.safe_load(done.stdout)["kappController"]["config"]


@pytest.mark.parametrize(
    ("flags", "extension"), [((), "yaml"), (("--values",), "values.yaml"), (("-o", "json"), "json")]
)
def test_each_file_holds_what_render_prints_for_its_cluster(flags, extension):
    pair(ONE, {"format": "Carvel"})
    pair(TWO)
    expected = {
        f"fleet/{name}/kapp-controller.{extension}": offline.addons(
            "render", f"clusters/{name}.yaml", *flags
        ).stdout
        for name in ("one", "two")
    }
    assert golden(*flags) == golden(*flags) == expected


def test_our_old_files_go_and_no_others():
    pair(ONE)
    pair(TWO)
    golden("-o", "json")
    put("golden/README.md", "mine")
    put("golden/fleet/three/kapp-controller.yaml", "not: [ours, nor read")
    pathlib.Path("clusters/two.yaml").unlink()
    kept = {"README.md", "fleet/three/kapp-controller.yaml", "fleet/one/kapp-controller.yaml"}
    assert golden().keys() == kept
    assert not pathlib.Path("golden/fleet/two").exists()


def test_our_files_are_not_input_even_when_named():
    pair(ONE)
    [name] = golden("--values")
    done = offline.addons("render", f"golden/{name}", "golden", ".", "--values", "--output-dir", "golden")
    assert (done.returncode, done.stderr) == (0, "")


def test_a_file_of_someone_else_is_not_overwritten():
    pair(ONE)
    put("golden/fleet/one/kapp-controller.yaml", "mine")
    assert golden(status=1) == {"fleet/one/kapp-controller.yaml": "mine"}


def test_nothing_outside_the_folder_is_touched():
    pair(ONE)
    put("elsewhere/one/keep.txt", "mine")
    put(f"golden/{INDEX}", "../elsewhere/one/keep.txt\n")
    assert "is not a file that render writes" in render("--output-dir", "golden").stderr
    put(f"golden/{INDEX}", "fleet/one/keep.txt\n")
    pathlib.Path("golden/fleet").symlink_to("../elsewhere")
    assert "symbolic link" in render("--output-dir", "golden").stderr
    assert [each.name for each in pathlib.Path("elsewhere/one").iterdir()] == ["keep.txt"]
    assert render("--output-dir", "").returncode == 2


@pytest.mark.parametrize("spec", [fleet.ca_source(), {"misspelt": 1}])
def test_a_failing_cluster_has_an_error_in_place_of_its_file(spec):
    pair(ONE)
    pair(TWO)
    before = golden()
    pair(ONE, spec)
    after = golden(status=1)
    assert after.keys() == {
        "ERRORS.txt",
        "fleet/one/kapp-controller.error.txt",
        "fleet/two/kapp-controller.yaml",
    }
    assert "clusters/one.yaml:" in after["fleet/one/kapp-controller.error.txt"]
    pair(ONE)
    assert golden() == before


def test_a_fault_of_no_cluster_and_a_pause_show_too():
    pair(fleet.cluster("one", spec={"paused": True}))
    put("profile.yaml", fleet.profile("all", {"misspelt": 1}))
    assert golden(status=1).keys() == {"ERRORS.txt", "fleet/one/kapp-controller.skipped.txt"}


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ([TWO], "Cluster fleet/two: has no config"),
        ([TWO, fleet.config_for(TWO, fleet.settings(noProxy="a;b"))], "allows no warnings"),
        (
            [TWO, fleet.config_for(TWO, {"namespace": "${NS:=hunter2}"})],
            "spec.namespace: ${NS} is a variable",
        ),
        ([fleet.cluster("two", labels={"env": "${ENV}"}), fleet.config_for(TWO)], "labels.env: ${ENV} is"),
        ([fleet.profile("all", {"namespace": "${NS}"})], "spec.template.namespace: ${NS} is"),
    ],
)
def test_strict_fails_where_render_does_not(contents, message):
    pair(ONE)
    put("more.yaml", *contents)
    lax, strict = render(), render("--strict")
    assert (lax.returncode, strict.returncode, strict.stdout) == (0, 1, lax.stdout)
    assert message in strict.stderr
    assert "hunter2" not in strict.stderr


def test_strict_leaves_a_clusters_scripts_alone():
    script = {"name": "preKubeadmCommands", "value": ["echo ${HOME}"]}
    pair(fleet.cluster("one", spec={"topology": {"variables": [script]}}))
    assert render("--strict").returncode == 0


@pytest.mark.parametrize("kind", ["Secret", "ConfigMap"])
@pytest.mark.parametrize(("field", "key"), [(None, None), ("data", "ca.crt"), ("data", "other")])
def test_a_stub_stands_beside_the_real_cas(kind, field, key):
    reference = "secretKeyRef" if kind == "Secret" else "configMapKeyRef"
    entries = [{reference: {"name": "ca", "key": "ca.crt"}}, *fleet.ca_source()["sources"]["caCerts"]]
    pair(ONE, {"sources": {"caCerts": entries}})
    put(
        "secrets.yaml",
        fleet.secret("corp-ca", data={"ca.crt": CA}),
        *([sops(kind, "ca", field, key)] if field else []),
    )
    assert render().returncode == 1
    stub, real = stubbed()["caCerts"].split("\n", 1)
    assert stub.startswith(f"STUB, NOT A CERTIFICATE: {kind}/fleet/ca/ca.crt")
    assert real == CA


def test_topology_is_stubbed():
    trust = {"name": "trust", "value": {"additionalTrustedCAs": [{"name": "corp"}]}}
    pair(fleet.cluster("one", spec={"topology": {"variables": [trust]}}), {"sources": {"topology": True}})
    assert stubbed()["caCerts"] == "STUB, NOT A CERTIFICATE: Secret/fleet/one-user-trusted-ca-secret/corp\n"


@pytest.mark.parametrize("field", ["data", "stringData"])
def test_a_proxy_stub_follows_the_encrypted_keys(field):
    pair(ONE, PROXY)
    absent = stubbed()
    assert absent["httpProxy"] == "http://stub.invalid/Secret/fleet/proxy/httpProxy"
    assert absent["noProxy"].endswith(".stub.invalid")
    put("proxy.yaml", sops("Secret", "proxy", field, "HTTPS_PROXY"))
    assert "SOPS encrypted" in render().stderr
    first = stubbed()
    assert first["httpsProxy"].startswith("http://stub.invalid/Secret/fleet/proxy/HTTPS_PROXY/sops-")
    assert not first.get("httpProxy")
    put("proxy.yaml", sops("Secret", "proxy", field, "HTTPS_PROXY", text=ENCRYPTED.replace("Zm9v", "bmV3")))
    assert stubbed() != first


@pytest.mark.parametrize("data", ["not base64!", fleet.b64("no certificate")])
def test_a_broken_secret_is_not_stubbed(data):
    pair(ONE, fleet.ca_source())
    put("ca.yaml", fleet.secret("corp-ca") | {"data": {"ca.crt": data}})
    done = render("--stub-missing")
    assert (done.returncode, done.stdout) == (1, "")


def test_a_variable_in_a_secret_is_named():
    pair(ONE, PROXY)
    pair(TWO, fleet.ca_source())
    proxy = fleet.secret("proxy", data={"httpProxy": "http://me:${PASSWORD}@proxy.example"})
    put("secrets.yaml", proxy, fleet.secret("corp-ca", data={"ca.crt": "${CA}"}))
    first, second = render().stderr.splitlines()
    assert "${PASSWORD} is a variable" in first
    assert "${CA} is a variable" in second


def test_kustomize_is_named_as_the_cause():
    pair(ONE, fleet.ca_source())
    generator = {"name": "corp-ca", "namespace": "fleet", "files": ["ca.crt"]}
    kustomization = {"apiVersion": "kustomize.config.k8s.io/v1beta1", "kind": "Kustomization"}
    put("clusters/ca.crt", CA)
    put(
        "clusters/kustomization.yaml",
        kustomization | {"resources": ["one.yaml"], "secretGenerator": [generator]},
    )
    assert "a secretGenerator in clusters/kustomization.yaml:1 makes it" in render().stderr
    put("built.yaml", manifests.kustomize("clusters"))
    for flags in ((), ("--strict", "--stub-missing")):
        done = offline.addons("render", "built.yaml", *flags)
        assert done.returncode == 1
        assert "differs only by kustomize's hash suffix" in done.stderr


@pytest.mark.parametrize(
    "globs",
    [
        ("charts", "*.tmpl.yaml"),
        ("./charts/", "capi/*"),
        ("**/templates/**", "capi/**"),
        ("charts/**/*.yaml", "cluster.tmpl.yaml"),
    ],
)
def test_templates_are_named_as_the_cause_and_can_be_excluded(globs):
    pair(ONE)
    expected = render().stdout
    put("charts/app/Chart.yaml", {"apiVersion": "v2", "name": "app"})
    put("charts/app/templates/map.yaml", HELM)
    put("capi/cluster.tmpl.yaml", CLUSTERCTL)
    errors = render("--exclude", "", "--exclude", "chart").stderr.splitlines()
    assert [("a Helm template" in each, "clusterctl" in each, "--exclude" in each) for each in errors] == [
        (each.startswith("charts/"), each.startswith("capi/"), True) for each in errors
    ]
    assert len(errors) == 3
    done = render("--strict", *(f"--exclude={each}" for each in globs))
    assert (done.returncode, done.stdout, done.stderr) == (0, expected, "")


def test_json_is_a_list_of_the_clusters_objects():
    pair(ONE)
    [text] = golden("-o", "json").values()
    assert [each["metadata"]["name"] for each in json.loads(text)["items"]] == [
        "one-kapp-controller-data-values"
    ]


def put_with_proxy(proxy, annotated=False):
    """A malformed one is refused in a Secret, but passes in a Cluster's annotation."""
    values = {
        "plain": templated.cel("proxy.https"),
        "env": [{"name": "HTTPS_PROXY", "value": templated.cel("proxy.https")}],
        "header": templated.cel("base64.encode(bytes(proxy.https))"),
        "replicas": 2,
    }
    if annotated:
        pair(fleet.cluster("one", annotations={"tkg.tanzu.vmware.com/tkg-https-proxy": proxy}))
        put("profile.yaml", templated.profile("app", values))
        return
    pair(ONE, PROXY)
    put("profile.yaml", templated.profile("app", values, **PROXY))
    put("secret.yaml", fleet.secret("proxy", data={"httpsProxy": proxy}))


@pytest.mark.parametrize(
    ("proxy", "annotated"),
    [
        ("http://me:{}@proxy.corp:3128", False),
        ("me:{}@proxy.corp:3128", False),
        ("http://{}@proxy.corp", False),
        ("socks5://me:%23{}@[::1]:1080", False),
        ("http://me:a b/{}@x@proxy.corp:3128", True),
        ("http://me:{} a@proxy.corp:3128", True),
        ("proxy.corp:3128:me:{}", True),
    ],
)
@pytest.mark.parametrize("flags", [(), ("--values",), ("-o", "json")])
def test_no_file_depends_on_a_password(proxy, annotated, flags):
    """So it is there neither plain, nor in base64, nor as a digest."""
    found = []
    for password in ("hunter2", "correct-horse"):
        put_with_proxy(proxy.format(password), annotated)
        found.append((golden(*flags), golden(*flags, "--show-credentials")))
    (masked, shown), (masked_again, shown_again) = found
    assert masked == masked_again and len(masked) == 2
    assert all(shown[name] != shown_again[name] for name in masked)


def test_masking_changes_only_the_credential():
    put_with_proxy("http://me:hunter2@proxy.corp:3128")
    masked, shown = golden("--values"), golden("--values", "--show-credentials")
    notice, name = (
        "# Credentials are masked, so do not apply this.\n",
        "fleet/one/kapp-controller.values.yaml",
    )
    assert masked[name] == notice + shown[name].replace("me:hunter2", "***")
    assert yaml.safe_load(masked["fleet/one/app.values.yaml"]) == {
        "plain": "http://***@proxy.corp:3128",
        "env": [{"name": "HTTPS_PROXY", "value": "http://***@proxy.corp:3128"}],
        "header": "***",
        "replicas": 2,
    }


def test_a_private_key_is_masked_and_a_certificate_is_not():
    key = "-----BEGIN PRIVATE KEY-----\nc2VjcmV0\n-----END PRIVATE KEY-----\n"
    pair(ONE, fleet.settings(caCerts=CA))
    put("profile.yaml", templated.profile("app", {"tls": {"crt": CA, "key": key}}))
    assert yaml.safe_load(golden("--values")["fleet/one/app.values.yaml"]) == {
        "tls": {"crt": CA, "key": "***\n"}
    }
