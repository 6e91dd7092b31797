"""`diff --manifests`, with the real helm, on a fleet in memory."""

import base64

import pytest

from addons.cli import manifest_sections
from addons.preview.chart_output import Manifest
from addons.preview.charts import Charts
from addons.preview.inputs import Inputs
from addons.preview.proposal import Proposal
from addons.report import diff, manifest_changes, manifest_diff
from tests.support import chart_repository, fleet
from tests.support.chart_repository import LOGIN, Repository
from tests.support.charts import MODELS, ChartFleet
from tests.support.templated import PROXY_SOURCE, cel, profile

BASE = {"v": "good", "replicas": 2}
CANARY = {"labels": {"ring": "canary"}, "priority": 1}
EDITED = """
upgrade app on 2 clusters: fleet/canary, fleet/other
  caused by AddonProfile base spec.template.values.image.tag
    update Deployment app
      spec.template.spec.containers[name=app].image
        - app:v1
        + app:v2
  caused by AddonProfile base spec.template.values.zone
    update Deployment app
      spec.template.spec.containers[name=app].args
        on fleet/canary
        - --zone=
        + --zone=canary
        on fleet/other
        - --zone=
        + --zone=other
upgrade app on fleet/canary
  caused by AddonProfile edge spec.template.values.level
    update Secret app
      data.config
        differs in what is not shown
  caused by the loss of AddonProfile edge spec.template.values.replicas
    update Deployment app
      spec.replicas
        - 5
        + 2"""
VERSIONED = """
upgrade app on 2 clusters: fleet/canary, fleet/other
  caused by AddonProfile base spec.template.install.version
    create Service metrics
    leave behind CustomResourceDefinition widgets.example.com
    leave behind Job <generated>
install new on 2 clusters: fleet/canary, fleet/other
  caused by AddonProfile new
    create 1 ConfigMap, 1 CustomResourceDefinition, 1 Deployment, 1 Job, 1 Secret
uninstall old on 2 clusters: fleet/canary, fleet/other
  caused by AddonProfile old spec.template.state
    leave behind 1 CustomResourceDefinition, 1 Job
    delete 1 ConfigMap, 1 Deployment, 1 Secret"""
ROTATED = """
upgrade app on 2 clusters: fleet/canary, fleet/other
  caused by AddonProfile base spec.template.values.password
    update Secret app
      data.password
        differs in what is not shown
    update Deployment app
      spec.template.metadata.annotations.password
        differs in what is not shown
  caused by AddonProfile base spec.template.values.httpsProxy
    update ConfigMap app/app
      data.proxy
        differs in what is not shown
      data.encoded
        differs in what is not shown
  caused by AddonProfile base spec.template.values.unused
    a secret value changes, with an effect that its placeholder does not show"""


@pytest.fixture
def repository():
    with Repository() as served:
        yield served


@pytest.fixture
def compare(manifest, monkeypatch, tmp_path):
    for name, value in chart_repository.environment(tmp_path).items():
        monkeypatch.setenv(name, str(value))

    def run(made, *contents):
        given = Inputs(MODELS, [str(manifest(*contents))], "fleet")
        proposed = Proposal(given, [made.find(each.stored) for each in given.entries.values()], None, None)
        found = diff.answer(MODELS, made.snapshot(), proposed, "", lambda *_: True, [])
        changing = {each.key for each in found.report.clusters if each.values_change}
        with Charts(lambda *_: None) as charts:
            return manifest_diff.answer(charts, found.now, found.then, changing, ())

    return run


def told(found):
    return "".join(f"\n{line.text}" for line in manifest_sections.section(found.blocks).lines)


def test_each_change_is_told_once_with_its_cause(repository, compare):
    made = ChartFleet(repository.profile("base", BASE), profile("edge", {"replicas": 5}, **CANARY))
    values = BASE | {"image": {"tag": "v2"}, "levle": "debug", "zone": cel("cluster.metadata.name")}

    found = compare(made, repository.profile("base", values), profile("edge", {"level": "warn"}, **CANARY))

    assert told(found) == EDITED
    (warning,) = map(str, found.warnings)
    assert "base: spec.template.values.levle: for Clusters fleet/canary, fleet/other: changes no" in warning
    assert not found.errors


def test_a_new_version_an_install_and_an_uninstall(repository, compare):
    made = ChartFleet(repository.profile("base", BASE), repository.profile("old", BASE, addon="old"))

    found = compare(
        made,
        repository.profile("base", BASE, version="2.0.0"),
        repository.profile("old", BASE, addon="old", state="Absent"),
        repository.profile("new", BASE, addon="new"),
    )

    assert told(found) == VERSIONED
    assert [path for path, _ in repository.asked].count("/demo-1.0.0.tgz") == 1


def test_a_changed_secret_is_a_change_and_never_shows(repository, compare):
    def secrets(word):
        proxy = {"httpsProxy": f"http://svc:proxy-{word}@proxy.example:3128"}
        return fleet.secret("vc", data={"p": f"secret-{word}"}), fleet.secret("corp-proxy", data=proxy)

    read = cel('secret("vc").p')
    values = BASE | {"password": read, "unused": read, "httpsProxy": cel("proxy.https")}
    made = ChartFleet(*secrets("before"), repository.profile("base", values, sources=PROXY_SOURCE))

    found = compare(made, *secrets("after"))

    assert told(found) == ROTATED
    assert not (found.warnings or found.errors)


def test_a_refusal_is_an_error_but_not_one_of_what_runs_now(repository, compare):
    good, bad = repository.profile("base", BASE), repository.profile("base", BASE | {"replicas": "two"})
    broken, mended = compare(ChartFleet(good), bad), compare(ChartFleet(bad), good)
    assert {each.problem.path for each in broken.errors} == {("spec", "template", "values", "replicas")}
    assert not (broken.blocks or mended.blocks or mended.errors)
    assert "got string, want integer" in mended.unknown[0]


def test_a_live_password_goes_only_to_the_repository_that_it_is_used_for(repository, compare, tmp_path):
    with Repository(private=tmp_path) as private:
        access = {"secretRef": {"name": "login"}, "certSecretRef": {"name": "ca"}}
        secrets = fleet.secret("login", data=LOGIN), fleet.secret("ca", data={"ca.crt": private.ca})
        made = ChartFleet(*secrets, private.profile("base", BASE, chart=access))
        found = compare(made, repository.profile("base", BASE, chart=access, version="9.9.9"))
    assert "tried without Secret fleet/login, which the fleet does not yet use" in str(found.errors[0])
    assert {login for _, login in repository.asked} == {None}
    assert base64.b64decode(private.asked[-1][1].split()[1]).decode() == ":".join(LOGIN.values())


@pytest.mark.parametrize(
    ("old", "new", "edits"),
    [
        (1, True, [("spec", ("1",), ("true",))]),
        ("1", 1, [("spec", ('"1"',), ("1",))]),
        ({"a": None}, {}, [("spec.a", ("null",), ())]),
        ("a\nb\nc\n", "a\nx\nc\n", [("spec", ("b",), ("x",))]),
        ([{"a": 1, "b": 2}], [{"b": 2, "a": 1}], []),
        ([{"name": "a"}, {"name": "b"}], [{"name": "b"}, {"name": "a"}], [("spec", ("b",), ("b",))]),
        ([{"name": "a"}], [{"name": "b"}, {"name": "a"}], [("spec[name=b]", (), ("name: b",))]),
    ],
)
def test_how_fields_differ(old, new, edits):
    sides = ([Manifest("", {"kind": "X", "spec": each})] for each in (old, new))
    assert [each[2:] for each in manifest_changes.between(*sides)] == edits


def test_an_edit_that_objects_share_is_told_once_and_a_long_line_is_cut_where_it_differs():
    variant = manifest_diff.Variant(["n/a"], ["x" * 500 + "old"], ["x" * 500 + "new"])
    changes = [manifest_diff.Change("update", each, "label", [variant]) for each in ("Role a", "Role b")]
    lines = manifest_sections.section(
        [manifest_diff.Block("app", "upgrade", ["n/a"], ["p"], changes, "")]
    ).lines
    assert [each.text.strip() for each in lines[2:]] == [
        "update 2 objects: Role a, Role b",
        "label",
        f"- …{'x' * 40}old",
        f"+ …{'x' * 40}new",
    ]
