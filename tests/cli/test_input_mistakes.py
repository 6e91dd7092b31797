"""What people type, and what `render` says of it."""

import pytest
import yaml

from addons.api import wire
from addons.cli import catalog
from addons.core import selectors
from addons.core.problems import UserError
from addons.delivery import secrets
from addons.preview.inputs import Inputs
from addons.renderers.template import slips
from addons.report import render as render_report
from addons.rollout import validation
from tests.support import fleet, paths, templated

MISTAKES = paths.ROOT / "testdata/mistakes"
TWO = {"replicas": 2}
AS_TYPED = {
    "serviceName": "{{ .Release.Name }}-web",
    "summary": "{{ $labels.cluster }} is down",
    "listen": "${env:POD_IP}:4317",
    "schema": {"$ref": "#/defs/a", "$schema": "x"},
}
# The values of each Cluster, and the line and the gist of the one message.
SAMPLES = {
    "cel-beside-key": ([], "22: AddonProfile", "[$cel]: must be the only key"),
    "cel-in-config": (
        [TWO | {"siteName": {"$cel": "cluster.metadata.name"}}],
        "30: warning",
        "$cel has no meaning in an AddonConfig",
    ),
    "cel-inside-text": ([], "21: AddonProfile", "has $cel inside text"),
    "cel-unquoted-comma": ([], "21: AddonProfile", "cuts an expression at a comma"),
    "empty-values": ([], "20: AddonProfile", "values: is blank"),
    "null-limit": ([{"resources": {"limits": {"cpu": None, "memory": "512Mi"}}}], None, None),
    "selector-no-value": ([], "20: AddonProfile", "matchLabels.gpu: is blank"),
    "foreign-go": ([{"siteName": "{{ .Cluster.metadata.name }}"}], "21: warning", "another tool's template"),
    "kind-other-group": ([TWO], "23: apiVersion", "addons.internal/v1alpha1 for an AddonRollout"),
    "namespace-on-profile": ([{"debug": True}] * 2, "28: warning", "spec.namespaceSelector"),
    "nosource-proxy": ([{"egress": ""}], "21: warning", "no profile of web has sources.proxy"),
    "passes-chart-templates": ([AS_TYPED], None, None),
    "rollout-addon-profile-name": ([TWO], "29: warning", "web-base is the name of a profile"),
    "selector-comma": ([], "20: AddonProfile", "it is 'prod, staging'"),
    "wave-after-catch-all": ([TWO] * 2, "41: AddonRollout", "wave canary can never have a Cluster"),
    "wave-selects-nobody": ([TWO] * 2, "40: warning", "wave canary has none of these Clusters"),
    "words-days": ([TWO], "30: AddonRollout", "such as 90s, 1h30m or 24h; it is '1d'"),
    "words-seconds": ([TWO], "29: AddonRollout", "settle: must be a duration in h, m, s or ms, such as 90s"),
}


def render(path):
    report = render_report.render(Inputs(catalog.models(honor_skip_tls_verify=False), [str(path)], "default"))
    found = [yaml.safe_load(secrets.text(each, wire.VALUES_KEY)) for each in report.objects]
    return found, [str(each).removeprefix(f"{path}:") for each in report.warnings + report.errors]


@pytest.mark.parametrize("name", SAMPLES)
def test_samples(name):
    expected, start, gist = SAMPLES[name]
    found, messages = render(MISTAKES / f"{name}.yaml")
    assert found == expected
    assert [each.startswith(start) and gist in each for each in messages] == [True] * bool(start), messages


@pytest.mark.parametrize("kind", ["Cluster", "AddonProfile", "AddonRollout"])
@pytest.mark.parametrize(
    "mistype",
    [str.upper, lambda text: text + ".", lambda text: "".join(chr(ord(each) + 0xFEE0) for each in text)],
    ids=["case", "period", "full-width"],
)
def test_a_mistyped_kind_is_not_passed_over(tmp_path, kind, mistype):
    path = tmp_path / "input.yaml"
    text = (MISTAKES / "words-days.yaml").read_text().replace("1d", "24h")
    path.write_text(text.replace(f"kind: {kind}\n", f"kind: {mistype(kind)}\n"), encoding="utf-8")
    [message] = render(path)[1]
    assert f"did you mean {kind}?" in message or f"must be spelt {kind}," in message


def test_a_proxy_that_another_profile_gives_to_other_clusters_earns_no_warning(tmp_path):
    other = templated.profile("site", {}, addon="web", labels={"site": "dc1"}, sources=templated.PROXY_SOURCE)
    path = tmp_path / "input.yaml"
    path.write_text((MISTAKES / "nosource-proxy.yaml").read_text() + "---\n" + yaml.safe_dump(other))
    assert render(path) == ([{"egress": ""}], [])


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        *((f"{{'{key}': '1'}}", "error") for key in ("$CEL", "$Cel", "${cel}", "$ cel", "$$cel", "$cel ")),
        *((f"{{'{key}': proxy.https}}", "error") for key in ("cel", "CEL", "@cel", "cel$", "$cle", "$expr")),
        ("{$cel:cluster.metadata.name}", "error"),
        ("[{a: {$cel: '1', b: 2}}]", "error"),
        ("'$cel: cluster.metadata.name'", "error"),
        ("'$cel cluster.metadata.name'", "error"),
        ("'a-$cel(cluster.metadata.name)'", "error"),
        ("'${cel:cluster.metadata.name}'", "error"),
        ("""'{"site": {"$cel": "cluster.metadata.name"}}'""", "error"),
        ("""'{{ index .Cluster.metadata.labels "env" }}'""", "warning"),
        ("'{{- range $.Cluster.spec.clusterNetwork.pods.cidrBlocks }}'", "warning"),
        ("'{{ .ControlPlane.metadata.name }}'", "warning"),
        ("'{{ .InfrastructureProvider.spec.region }}'", "warning"),
        ("""'{{ (getResource "Secret").data.token }}'""", "warning"),
        ("'{{ .builtin.cluster.name }}'", "warning"),
        ("'${ .ClusterLabels.env }'", "warning"),
        ("'{{ cluster.metadata.name }}'", "warning"),
        ("'${cluster.metadata.name}'", "warning"),
        ("cluster.metadata.name", "warning"),
        ("{$cel: cluster.metadata.name}", None),
        ("""{$cel: '"$cel: {{ .Cluster.metadata.name }}"'}""", None),
        ("{cel: {expressions: [{expression: variables.a}]}}", None),
        ("{cel: self.spec.replicas > 1, $cell: a, $ref: cluster.json#/a, expr: cluster.up}", None),
        ("'${CEL:-on} $CELERY: $cell {{ $cel := 1 }}'", None),
        ("'{{ .Values.cluster.spec.size }} {{ .Values.Cluster.name }} {{ $cluster.spec.a }}'", None),
        ("'{{ .CommonLabels.cluster }} {{ cluster }} {{ .Cluster }} ${CLUSTER_NAME} $(POD_IP)'", None),
        ("cluster.local", None),
    ],
)
def test_slips(text, verdict):
    values = {"field": yaml.safe_load(text)}
    error, warning = any(slips.mistyped(values, ())), any(slips.foreign(values, ()))
    assert ("error" if error else "warning" if warning else None) == verdict


@pytest.mark.parametrize(
    ("key", "value", "is_valid"),
    [
        ("example.com/a_b.C", "a_b.C-1", True),
        ("k" * 63, "v" * 63, True),
        ("env", "", True),
        *((key, "a", False) for key in ("", "env=prod", "a/b/c", "/a", "A.com/b", "a..b/c", "k" * 64)),
        ("p" * 254 + "/a", "a", False),
        *(("env", value, False) for value in ("a,b", "a b", "prod*", "a|b", "-a", "a\n", "é", "v" * 64)),
    ],
)
def test_every_selector_follows_the_rules_of_kubernetes(tmp_path, key, value, is_valid):
    requirement = {"key": key, "operator": "NotIn", "values": [value]}
    specs = []
    for selector in ({"matchLabels": {key: value}}, {"matchExpressions": [requirement]}):
        for field in selectors.FIELDS:
            specs.append(("AddonProfile", {"addon": "web", field: selector}))
            specs.append(("AddonRollout", {field: selector}))
            specs.append((fleet.profile("p", {})["kind"], {field: selector}))
        workload = {"apiVersion": "apps/v1", "kind": "Deployment", "selector": selector}
        specs.append(("AddonRollout", {"checks": [{"workload": workload}]}))
        specs.append(("AddonRollout", {"waves": [{"name": "a", "clusterSelector": selector}]}))
    written = []
    for number, (kind, spec) in enumerate(specs):
        version = templated.PROFILE[0] if kind.startswith("Addon") else fleet.profile("p", {})["apiVersion"]
        metadata, spec = {"name": f"n{number}"}, {"clusterSelector": {}} | spec
        written.append({"apiVersion": version, "kind": kind, "metadata": metadata, "spec": spec})
    (tmp_path / "input.yaml").write_text(yaml.safe_dump_all(written))
    inputs = Inputs(catalog.models(honor_skip_tls_verify=False), [str(tmp_path)], "default")
    assert len(inputs.entries) == len(specs) * is_valid


def test_a_flag_follows_them_too():
    with pytest.raises(UserError, match="'prod\\*' is not one label value"):
        selectors.parse("env=prod*")


@pytest.mark.parametrize(
    ("scope", "waves", "unreachable"),
    [
        ("", ["", "ring=a"], [1]),
        ("", ["", ""], [1]),
        ("", ["ring=a", "ring=a"], [1]),
        ("", ["env=prod", "env=prod,ring=a"], [1]),
        ("", ["ring", "ring in (a,b)"], [1]),
        ("", ["ring=a", "ring=b", "ring in (a,b)"], [2]),
        ("", ["ring=a", "ring!=a", "env=prod"], [2]),
        ("", ["ring=a,ring=b"], [0]),
        ("env=prod", ["env=dev", "ring=a"], [0]),
        ("env=prod", ["env=prod", "ring=a"], [1]),
        ("", ["env=prod,ring=a", "env=prod", "ring=a", ""], []),
        ("", ["ring=a", "ring in (a,b)", "ring", "!ring"], []),
        ("env in (a,b)", ["env=a", "env=b", ""], []),
        ("", [""], []),
    ],
)
def test_waves_that_can_never_have_a_cluster(scope, waves, unreachable):
    spec = {
        "clusterSelector": selectors.parse(scope),
        "waves": [
            {"name": f"w{n}", "clusterSelector": selectors.parse(text)} for n, text in enumerate(waves)
        ],
    }
    assert [each.path[2] for each in validation.problems(spec)] == unreachable
