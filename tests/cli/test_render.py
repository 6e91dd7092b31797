import json
import subprocess
import sys

import pytest
import yaml

from tests.support import cli, fleet, offline, paths

CLUSTER = """\
apiVersion: cluster.x-k8s.io/v1beta1
kind: Cluster
metadata:
  name: one
spec:
  clusterNetwork:
    services:
      cidrBlocks: [100.64.0.0/13]
"""
CONFIG = """\
apiVersion: run.tanzu.vmware.com/v1alpha3
kind: KappControllerConfig
metadata:
  name: one-kapp-controller-package
spec:
  kappController:
    deployment:
      concurrency: 4
"""
PAIR = f"{CLUSTER}---\n{CONFIG}"
OBJECTS = list(yaml.safe_load_all(PAIR))
VALUES = (paths.ROOT / "testdata/tanzu/defaults/values.yaml").read_text()
DUMPED = [
    OBJECTS[0]
    | {
        "metadata": {"name": "one", "uid": "1", "creationTimestamp": None},
        "status": {"phase": "Provisioned"},
    },
    OBJECTS[1] | {"status": {"secretRef": "one-kapp-controller-data-values"}},
    fleet.secret("one-kapp-controller-data-values", "default", {"values.yaml": VALUES}),
]
UNRELATED = """\
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: one}
---
apiVersion: v1
kind: Secret
metadata: {name: sealed}
data: {password: "ENC[AES256_GCM,data:abc]"}
"""


@pytest.fixture
def render(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(content, *flags):
        (tmp_path / "in.yaml").write_bytes(content if isinstance(content, bytes) else content.encode())
        return offline.addons("render", "in.yaml", *flags)

    return run


FORMS = {
    "plain": PAIR,
    "config first": f"---\n# nothing\n---\n{CONFIG}---\n---\n{CLUSTER}---\n",
    "unrelated kinds": f"{PAIR}---\n{UNRELATED}",
    "kubectl get": yaml.safe_dump({"apiVersion": "v1", "kind": "List", "items": DUMPED}),
    "json": "\n".join(json.dumps(each, indent="\t") for each in OBJECTS),
    "v1beta2": PAIR.replace("v1beta1", "v1beta2"),
    "crlf and bom": "\ufeff" + PAIR.replace("\n", "\r\n"),
    "utf-16": PAIR.replace("\n", "\r\n").encode("utf-16"),
    "anchors": PAIR.replace("concurrency: 4", "<<: &d {concurrency: 4}"),
    "yaml 1.1 scalars": PAIR.replace("concurrency: 4", "concurrency: 0x4\n      hostNetwork: yes"),
    "nulls": PAIR.replace("concurrency: 4", "concurrency:\n      tolerations: ~\n    config:"),
    "twice": f"{PAIR}---\n{PAIR}",
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_manifests_as_people_have_them(render, content):
    done = render(content, "--values")
    assert (done.returncode, done.stdout, done.stderr) == (0, VALUES, "")


def test_output_forms(render):
    [secret] = yaml.safe_load_all(render(PAIR, "-n", "team").stdout)
    assert secret == fleet.secret_of(
        fleet.cluster("one", "team"), {"values.yaml": VALUES}, labels={fleet.OUR_LABEL: "kapp-controller"}
    ) | {"type": "Opaque"}
    assert json.loads(render(PAIR, "-n", "team", "-o", "json").stdout) == {
        "apiVersion": "v1",
        "kind": "List",
        "items": [secret],
    }
    owners = yaml.safe_load(render(FORMS["kubectl get"]).stdout)["metadata"]["ownerReferences"]
    assert owners == [
        {"apiVersion": "cluster.x-k8s.io/v1beta1", "kind": "Cluster", "name": "one", "uid": "1"}
    ]


def test_folders_and_stdin(tmp_path):
    (tmp_path / "deep").mkdir()
    (tmp_path / "deep/cluster.yml").write_text(CLUSTER)
    (tmp_path / "deep/Chart.yaml").write_text("apiVersion: v2\nname: fleet\n")
    (tmp_path / "README.md").write_text("# Not: [yaml")
    done = cli.addons("render", tmp_path, "--values", "-", stdin=CONFIG)
    assert (done.returncode, done.stdout, done.stderr) == (0, VALUES, "")


TITLE = "KappControllerConfig default/one-kapp-controller-package"
FIELD = f"{TITLE}: spec.kappController.deployment"
FAULTS = [
    ("concurrency: 4", "concurency: 4", f"17: {FIELD}.concurency: unknown field; did you mean concurrency?"),
    ("concurrency: 4", 'concurrency: "4"', f"17: {FIELD}.concurrency: must be an integer"),
    ("concurrency: 4", "priorityClassName: no", f"17: {FIELD}.priorityClassName: must be a string"),
    ("name: one\n", "name: two\n", f"13: {TITLE}: metadata.name: there is no Cluster default/one"),
    (
        "100.64.0.0/13",
        "10.0.0.0/30",
        "8: Cluster default/one: spec.clusterNetwork.services.cidrBlocks[0]: 10.0.0.0/30 is too",
    ),
    (
        "cidrBlocks",
        "cidrblocks",
        "8: Cluster default/one: spec.clusterNetwork.services.cidrblocks: unknown field",
    ),
    ("v1alpha3", "v1alpha1", f"10: {TITLE}: apiVersion: must be run.tanzu.vmware.com/v1alpha3"),
    ("run.tanzu.vmware.com", "run.tanzu.vmware.org", "10: apiVersion: must be run.tanzu.vmware.com/v1alpha3"),
    (
        "kind: KappControllerConfig",
        "kind: KappControlerConfig",
        "11: kind: there is no kind KappControlerConfig",
    ),
    (
        "  name: one-kapp-controller-package",
        "  labels: {}",
        "12: KappControllerConfig default/: metadata.name: required",
    ),
    (
        "spec:\n  kappController",
        "spec:\n  sources: {caCerts: [{}]}\n  kappController",
        f"15: {TITLE}: spec.sources.caCerts[0]: needs exactly one",
    ),
    ("concurrency: 4", "concurrency: [4", "1"),
]


@pytest.mark.parametrize(("old", "new", "message"), FAULTS, ids=[fault[1] for fault in FAULTS])
def test_a_fault_gives_file_line_field_and_cause_and_spares_the_good_pair(render, old, new, message):
    done = render(f"{PAIR.replace(old, new)}---\n{PAIR.replace('one', 'good')}", "--values")
    assert (done.returncode, done.stdout) == (1, VALUES)
    assert done.stderr.startswith(f"in.yaml:{message}")
    assert len(done.stderr.splitlines()) == 1


def test_a_cluster_in_the_wrong_case_is_not_taken_for_an_unrelated_kind(render):
    done = render(CLUSTER.replace("kind: Cluster", "kind: cluster"))
    assert (done.returncode, "in.yaml:2: kind: must be spelt Cluster" in done.stderr) == (1, True)


def test_a_fault_in_a_generated_config_is_placed_in_its_profile(render):
    done = render(yaml.safe_dump(fleet.profile("all", fleet.ca_source())) + f"---\n{CLUSTER}")
    assert done.stderr.startswith(
        "in.yaml:10: KappControllerProfile all: spec.template.sources.caCerts[0].secretKeyRef: "
    )


def test_a_flags_value_is_not_taken_for_the_command(render):
    render(PAIR)
    assert "namespace: demo" in offline.addons("-n", "demo", "render", "in.yaml").stdout


def test_a_broken_secret_matters_only_once_it_is_referred_to(render):
    source = "spec:\n  sources: {proxy: {secretRef: {name: sealed}}}\n  kappController"
    done = render(FORMS["unrelated kinds"].replace("spec:\n  kappController", source))
    assert (done.returncode, done.stderr) == (
        1,
        "in.yaml:27: Secret default/sealed: data.password: is not base64;"
        " SOPS encrypted it, so decrypt it or use `render --stub-missing`\n",
    )


@pytest.mark.parametrize(
    ("content", "warning"),
    [
        (
            PAIR + "    config: {httpProxy: nonsense}\n",
            f"in.yaml:18: warning: {TITLE}: spec.kappController.config.httpProxy: ",
        ),
        (
            PAIR + "  install: {package: kc, version: 1.0.0}\n",
            "--install-packages does not name the package kc",
        ),
        (
            PAIR.replace("spec:\n  clusterN", "spec:\n  paused: true\n  clusterN"),
            "is not rendered, because Cluster default/one has spec.paused",
        ),
        (f"{PAIR}---\n{CONFIG.replace('4', '5')}", "replaces the one at in.yaml:10"),
        (CLUSTER, "found no KappControllerConfig"),
    ],
)
def test_warnings_go_to_stderr_and_do_not_fail(render, content, warning):
    done = render(content)
    assert done.returncode == 0
    assert warning in done.stderr


def test_an_allowed_install_is_printed_with_its_secrets(render):
    done = render(
        PAIR + "  format: Carvel\n  install: {package: kc, version: 1.0.0-rc.1}\n", "--install-packages=a,kc"
    )
    install, values, overlay = yaml.safe_load_all(done.stdout)
    assert install["metadata"]["annotations"] == {
        "ext.packaging.carvel.dev/ytt-paths-from-secret-name.0": overlay["metadata"]["name"]
    }
    assert install["spec"] == {
        "cluster": {"kubeconfigSecretRef": {"name": "one-kubeconfig", "key": "value"}},
        "noopDelete": True,
        "packageRef": {"refName": "kc", "versionSelection": {"constraints": "1.0.0-rc.1", "prereleases": {}}},
        "values": [{"secretRef": {"name": values["metadata"]["name"]}}],
    }


@pytest.mark.parametrize("command", [["render"], ["explain", "one", "-f"]])
def test_offline_commands_import_no_client(tmp_path, command):
    (tmp_path / "in.yaml").write_text(PAIR)
    arguments = [sys.executable, "-X", "importtime", "-m", "addons", *command, tmp_path / "in.yaml"]
    trace = subprocess.run(arguments, capture_output=True, text=True, check=True).stderr
    imported = {line.rpartition("|")[2].strip() for line in trace.splitlines()}
    assert "addons.renderers.kapp.values" in imported
    assert not imported & {"kopf", "kubernetes", "aiohttp", "cryptography"}
