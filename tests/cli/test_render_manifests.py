"""`render --manifests`, with the real helm."""

import json
import os
import pty
import subprocess

import pytest
import yaml

from addons.sandbox import binaries
from tests.support import chart_repository, cli, fleet
from tests.support.chart_repository import LOGIN, Repository
from tests.support.templated import PROXY_SOURCE, cel, profile

PASSWORD, PROXY_PASSWORD = "tok-hunter2-vcenter", "pr0xy-pa55word"
PROXY = f"http://svc:{PROXY_PASSWORD}@proxy.example:3128"
SECRETS = [
    fleet.secret("vcenter", data={"password": PASSWORD, "tenant-zq": "x"}),
    fleet.secret("corp-proxy", data={"httpsProxy": PROXY}),
]
SECRET_VALUES = {"password": cel('secret("vcenter").password'), "httpsProxy": cel("proxy.https")}


def cluster(name, version="v1.31.2", **metadata):
    return fleet.cluster(name, spec={"topology": {"class": "c", "version": version}}, **metadata)


@pytest.fixture
def repository():
    with Repository() as served:
        yield served


@pytest.fixture
def render(tmp_path):
    def run(contents, *flags, **env):
        env = chart_repository.environment(tmp_path / "home") | env
        return cli.addons("render", "-", "--manifests", *flags, stdin=yaml.safe_dump_all(contents), env=env)

    return run


def by_kind(items):
    return {each["kind"]: each for each in items}


def test_helm_gets_what_flux_would_give_it_and_no_secret(repository, render, tmp_path):
    spy, log, scratch = tmp_path / "bin/helm", tmp_path / "log", tmp_path / "tmp"
    spy.parent.mkdir(), scratch.mkdir()
    real = binaries.find(binaries.HELM)[binaries.HELM]
    spy.write_text(f'#!/bin/sh\necho "argv $*" >> {log}\ntee -a {log} | {real} "$@"\n')
    spy.chmod(0o755)
    values = SECRET_VALUES | {
        "zone": "plain-zone",
        "extra": cel('secret("vcenter")'),
        "token": SECRET_VALUES["password"],
    }
    install = {"namespace": "tools", "releaseName": "mine"}
    its = repository.profile("base", values, install=install, sources=PROXY_SOURCE)
    contents = [its, *SECRETS, cluster("a"), cluster("b"), cluster("c", "v1.33.0")]

    done = render(
        contents,
        "-ojson",
        "--api-versions=monitoring.coreos.com/v1",
        PATH=cli.search_path(spy.parent),
        TMPDIR=scratch,
    )

    assert done.returncode == 0, done.stderr
    first, second = json.loads(done.stdout)["releases"]
    assert (first["clusters"], second["clusters"]) == (["fleet/a", "fleet/b"], ["fleet/c"])
    found = by_kind(first["items"])
    assert found.keys() == {"CustomResourceDefinition", "Job", "Secret", "ConfigMap", "Deployment"}
    assert found["ConfigMap"]["metadata"] == {"name": "mine", "namespace": "tools"}
    assert found["ConfigMap"]["data"] == {
        "kubernetes": "v1.31.2",
        "monitored": "true",
        "ca": "<generated>\n",
        "day": "<generated>",
        "second": "<generated>",
        "proxy": "http://***@proxy.example:3128",
        "encoded": "***",
        "extra": '{"***1":"***","password":"***"}',
    }
    assert by_kind(second["items"])["ConfigMap"]["data"]["kubernetes"] == "v1.33.0"
    assert found["Secret"]["data"] == {"password": "***", "config": "***"}
    annotations = found["Deployment"]["spec"]["template"]["metadata"]["annotations"]
    assert annotations == {"random": "<generated>", "password": "***"}
    assert "values.token: for Clusters fleet/a, fleet/b, fleet/c: the schema of chart demo" in done.stderr

    seen = log.read_text()
    commands = [line for line in seen.splitlines() if line.startswith("argv")]
    assert "plain-zone" in seen and "plain-zone" not in str(commands)
    assert not [
        each for each in (PASSWORD, PROXY_PASSWORD, "tenant-zq") if each in seen + done.stdout + done.stderr
    ]
    # For each of two inputs: with the schema, without it, with other placeholders, and later.
    assert sum("argv template" in each for each in commands) == 8
    assert [path for path, _ in repository.asked] == ["/index.yaml", "/demo-1.0.0.tgz"]
    assert not list(scratch.iterdir())


def test_golden_files_are_stable(repository, render, tmp_path):
    contents = [repository.profile("base", {}), profile("plain", {"a": 1}, addon="other"), cluster("a")]
    assert render(contents, "--output-dir", tmp_path / "golden").returncode == 0
    (file,) = (tmp_path / "golden/fleet/a").iterdir()

    done = render(contents)

    assert file.name == "app.manifests.yaml"
    assert done.stdout == "# app, chart demo 1.0.0, on fleet/a\n" + file.read_text()
    assert by_kind(yaml.safe_load_all(done.stdout))["Job"]["metadata"]["name"] == "<generated>"
    assert done.stderr == "note: left out where they have no chart: other\n"


def test_each_fault_names_its_profile_and_field(repository, render, tmp_path):
    faults = {
        "typed": ({"replicas": "two", "image": {"tga": "v2"}}, {}),
        "secret": ({"replicas": SECRET_VALUES["password"]}, {}),
        "broken": ({"broken": {"a": 1}}, {}),
        "telling": (SECRET_VALUES | {"tell": True}, {"sources": PROXY_SOURCE}),
        "missing": ({}, {"install": {"version": "9.9.9"}}),
    }
    contents = [repository.profile("base", {"zone": "z"}), *SECRETS]
    for name, (values, template) in faults.items():
        contents += (
            profile(name, values, labels={"is": name}, priority=1, **template),
            cluster(name, labels={"is": name}),
        )

    done = render(contents, "--output-dir", tmp_path / "golden")

    assert done.returncode == 1
    for name, field, cause in (
        ("typed", "values.replicas", "refuses it by its schema: got string, want integer"),
        ("typed", "values.image.tga", "refuses it by its schema: it has no such field"),
        ("secret", "values.replicas", "got string, want integer"),
        ("broken", "values.broken", "nil pointer"),
        ("telling", "install.version", "bad *** ***"),
        ("missing", "install.version", f"chart demo 9.9.9 cannot be pulled from {repository.url}"),
    ):
        (file,) = (tmp_path / "golden/fleet" / name).iterdir()
        whose = "base" if name == "telling" else name
        start = f"AddonProfile {whose}: spec.template.{field}: for Cluster fleet/{name}: "
        for text in (done.stderr, file.read_text()):
            assert any(start in line and cause in line for line in text.splitlines()), text
    assert "addons-charts-" not in done.stderr


@pytest.mark.parametrize("scheme", ["https", "oci"])
def test_a_private_repository(render, tmp_path, scheme):
    with Repository(private=tmp_path) as served:
        url = served.url.replace("https", "oci") + "/charts" if scheme == "oci" else served.url
        chart = {"repository": url, "secretRef": {"name": "login"}, "certSecretRef": {"name": "ca"}}
        contents = [
            served.profile("base", {}, chart=chart),
            cluster("a"),
            fleet.secret("ca", data={"ca.crt": served.ca}),
        ]
        without, done = render(contents), render([*contents, fleet.secret("login", data=LOGIN)])
    assert (without.returncode, without.stdout) == (1, "")
    assert "it was tried without Secret fleet/login, which was not found" in without.stderr
    assert (done.returncode, done.stderr) == (0, "")
    assert "kind: Deployment" in done.stdout


def test_a_stub_is_not_held_against_the_schema(repository, render):
    its = repository.profile("base", {"replicas": cel('int(configMap("absent").n)')})
    done = render([its, fleet.cluster("a")], "--stub-missing", "--strict")
    assert done.returncode == 0, done.stderr
    assert "so it is not checked" in done.stderr
    assert "helm assumed a version of Kubernetes, as none is known for fleet/a" in done.stderr


def test_progress_shows_on_a_terminal(repository, tmp_path):
    ours, theirs = pty.openpty()
    contents = yaml.safe_dump_all([repository.profile("base", {}, version="9.9.9"), cluster("a")])
    env = cli.environment(chart_repository.environment(tmp_path))
    subprocess.run(
        [*cli.COMMAND, "render", "-", "--manifests"], input=contents.encode(), stderr=theirs, env=env
    )
    said = os.read(ours, 4096)
    os.close(ours), os.close(theirs)
    assert b"Pulling charts: 1 of 1\r\x1b[K" in said


def test_without_helm_it_says_so(render, tmp_path):
    done = render([cluster("a")], "--output-dir", tmp_path / "golden", PATH=tmp_path)
    assert done.returncode == 1
    assert "--manifests needs helm" in done.stderr
    assert not (tmp_path / "golden").exists()
