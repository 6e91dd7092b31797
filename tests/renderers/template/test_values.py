"""What `render` and `explain` make of AddonProfiles."""

import json

import pytest
import ruamel.yaml
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from addons.manifests import portable
from addons.preview import forecast
from addons.sandbox.api import ref
from tests.support import cli, fleet, offline
from tests.support.templated import PROXY_SOURCE, cel, config_of, profile, secret_of

ONE = fleet.cluster("one", labels={"tier": "gold"})
PASSWORD = "hunter2-Secret"
PROXY = fleet.secret("corp-proxy", data={"httpsProxy": f"http://operator:{PASSWORD}@proxy.example:3128"})


@pytest.fixture
def run(tmp_path):
    def run(*contents, command=("render", "--values")):
        (tmp_path / "in.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": contents}))
        return offline.addons(*command, tmp_path / "in.json")

    return run


def outlook(*contents):
    [found] = forecast.forecast([offline.TEMPLATED], offline.world(*contents)).configs
    return found


def rendered(*contents):
    return outlook(*contents).result.rendering.values


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ({"a": cel("1 + 1"), "b": cel("[true, 1.5, 'x']")}, {"a": 2, "b": [True, 1.5, "x"]}),
        ({"a": cel("null"), "b": None, "c": 1}, {"b": None, "c": 1}),
        ({"a": cel("{'b': null}"), "c": [{"d": None}]}, {"a": {}, "c": [{"d": None}]}),
        ({"a": [cel("null"), None, {"b": cel("2")}]}, {"a": [None, {"b": 2}]}),
        ({"a": "${X} {{ .Values.y }}"}, {"a": "${X} {{ .Values.y }}"}),
        ({"a": cel("{'$cel': '1 + 1'}")}, {"a": {"$cel": "1 + 1"}}),
        ({"a": cel("cluster.metadata.annotations")}, {"a": {}}),
        ({"a": cel("has(cluster.status)")}, {"a": False}),
        ({"a": cel("network.dnsIP"), "b": cel("network.ipFamily")}, {"a": "100.64.0.10", "b": "IPv4"}),
        ({"a": 2**63 - 1, "b": 1e300, "c": 0.1}, {"a": 2**63 - 1, "b": 1e300, "c": 0.1}),
    ],
)
def test_values(written, expected):
    assert yaml.safe_load(rendered(ONE, profile("p", written))) == expected


def test_layers_go_key_by_key_and_a_config_is_literal():
    text = rendered(
        ONE,
        profile("low", {"map": {"a": 1, "b": 1, "c": 1}, "list": [1, 2], "unread": cel("1 / 0")}),
        profile("high", {"map": cel("{'b': 2}"), "list": [3], "unread": cel("null")}, priority=1),
        profile("other", {"map": {"z": 1}}, labels={"tier": "tin"}),
        config_of(ONE, values={"map": {"c": cel("1 + 2")}}),
    )
    assert yaml.safe_load(text) == {"map": {"a": 1, "b": 2, "c": {"$cel": "1 + 2"}}, "list": [3]}


def test_a_null_only_drops_its_key_under_a_carvel_install():
    values, install = {"a": None, "b": [None, {"c": None}]}, {"package": "p", "version": "1.0.0"}
    low = profile("low", {"a": 1}, install=install)
    assert yaml.safe_load(rendered(ONE, low, profile("top", values))) == {"b": [None, {}]}


def test_a_source_that_no_expression_reads_is_not_fetched():
    assert rendered(ONE, profile("p", {"a": 1}, sources=PROXY_SOURCE)) == "a: 1\n"
    assert (
        outlook(ONE, profile("p", {"a": cel("proxy.http")}, sources=PROXY_SOURCE)).reason
        == "MissingReference"
    )


def test_an_expression_that_does_not_compile_has_its_file_and_line(manifest):
    path = manifest(ONE, profile("p", {"a": cel("proxy.htps")}))
    line = next(n for n, text in enumerate(path.read_text().splitlines(), 1) if "htps" in text)
    done = offline.addons("render", path)
    assert done.returncode == 1
    assert f"in.yaml:{line}" in done.stderr
    assert "spec.template.values.a" in done.stderr and "proxy has no field 'htps'" in done.stderr


def test_one_cluster_fails_alone(run):
    done = run(ONE, fleet.cluster("bare"), profile("p", {"a": cel("cluster.metadata.labels.tier")}))
    assert (done.returncode, done.stdout) == (1, "a: gold\n")
    assert "no such key 'tier'" in done.stderr and "bare" in done.stderr


def test_a_name_that_two_addons_need_is_a_conflict(run):
    clusters = fleet.cluster("a-b", labels={"n": "1"}), fleet.cluster("a", labels={"n": "2"})
    profiles = (
        profile("c", {"x": 1}, addon="c", labels={"n": "1"}),
        profile("bc", {"x": 2}, addon="b-c", labels={"n": "2"}),
    )
    done = run(*clusters, *profiles)
    assert (done.returncode, done.stdout) == (1, "x: 2\n")
    assert "AddonConfig fleet/a-b-c" in done.stderr


def test_a_secret_that_is_not_ours_is_a_conflict():
    found = outlook(ONE, profile("p", {"a": 1}), secret_of(ONE, data={"values.yaml": "theirs"}))
    assert found.reason == "Conflict"
    assert not [each for each in found.plan.writes if each.target["kind"] == "Secret"]


@pytest.mark.parametrize(
    ("obj", "said"),
    [
        (profile("p", {}, addon="kapp-controller"), "kapp-controller has kinds of its own"),
        (profile("p", {"a": cel(1)}), "must be a string"),
        (profile("p", {}, secretLabels={"addons.internal/addon": "x"}), "the controller's own"),
        (profile("p", {f"k{n}": cel("1") for n in range(257)}), "the limit is 256"),
        (profile("p", {}) | {"kind": "AddonProfle"}, "did you mean AddonProfile?"),
        (profile("p", {}) | {"apiVersion": "addon.internal/v1alpha1"}, "must be addons.internal/v1alpha1"),
    ],
)
def test_refusals(run, obj, said):
    done = run(ONE, obj)
    assert done.returncode == 1 and said in done.stderr and done.stderr.count("in.json") == 1


def test_another_projects_addon_config_is_none_of_our_business(run):
    theirs = ref("addons.kubernetes.vmware.com/v1alpha1", "AddonConfig", "x", "fleet")
    assert run(ONE, fleet.config_for(ONE), theirs).returncode == 0


def test_addon_narrows_and_a_slip_in_it_is_an_error(run):
    contents = ONE, fleet.config_for(ONE), profile("p", {"a": "${KEPT}"})
    assert (
        run(*contents, command=("render", "--strict", "--values", "--addon=app")).stdout == 'a: "${KEPT}"\n'
    )
    assert "KEPT" not in run(*contents, command=("render", "--values", "--addon=kapp-controller")).stdout
    slip = run(*contents, command=("render", "--addon=ap"))
    assert (slip.returncode, slip.stdout) == (1, "") and "there is no addon 'ap'" in slip.stderr


def test_explain_has_one_shape_for_any_number_of_addons(run):
    def explained(*more):
        done = run(ONE, fleet.config_for(ONE), *more, command=("explain", "one", "-o", "json", "-f"))
        return json.loads(done.stdout)["items"]

    [alone] = explained()
    report, other = explained(profile("p", {"a": cel("1")}))
    assert report == alone and report.keys() == other.keys()
    assert (report["addon"], other["addon"]) == ("kapp-controller", "app")
    assert [(each["field"], each["value"], each["source"]) for each in other["values"]] == [
        ("a", 1, "AddonProfile p spec.template.values.a")
    ]


@pytest.mark.parametrize(
    "text",
    [
        "proxy.https",
        "proxy.https.split(':')[2].split('@')[0]",
        "proxy.https.upperAscii().replace('@', ' at ')",
        "base64.encode(bytes(proxy.https))",
        "{proxy.https.split(':')[2]: 1}",
        "[proxy.https.split('')]",
        "int(proxy.https.split(':')[2])",
        "{'a': 1}[proxy.https]",
    ],
)
def test_a_password_stays_masked_however_it_is_transformed(run, text):
    contents = ONE, PROXY, profile("p", {"a": cel(text)}, sources=PROXY_SOURCE)
    for form in ((), ("-o", "json")):
        done = run(*contents, command=("explain", "one", *form, "-f"))
        said = "".join(filter(str.isalnum, done.stdout + done.stderr)).lower()
        assert "addonprofilep" in said
        assert "hunter" not in said and fleet.b64("http://operator:hunter2")[:-4].lower() not in said


TEXT = st.text(max_size=12) | st.sampled_from(
    [
        "yes",
        "No",
        "~",
        "1e3",
        "0o17",
        "1_000",
        "12:30",
        "2001-01-01",
        "<<",
        "=",
        "a: b",
        "a\nb: c\n",
        "#@ x",
        "$cel",
    ]
)
JSON = st.recursive(
    TEXT
    | st.booleans()
    | st.integers(-(2**63), 2**63 - 1)
    | st.floats(allow_nan=False, allow_infinity=False),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
YAML_1_2 = ruamel.yaml.YAML(typ="safe", pure=True)


@settings(max_examples=150)
@given(TEXT, TEXT, JSON)
def test_text_from_a_cluster_reads_back_unchanged_and_adds_no_key(label, annotation, variable):
    topology = {"topology": {"variables": [{"name": "v", "value": variable}]}}
    cluster = fleet.cluster("one", spec=topology, labels={"l": label}, annotations={"a": annotation})
    written = {
        "label": cel("cluster.metadata.labels.l"),
        "annotation": cel("cluster.metadata.annotations.a"),
        "variable": cel("variables.v"),
    }
    text = rendered(cluster, profile("p", written))
    expected = {"label": label, "annotation": annotation, "variable": variable}
    assert yaml.safe_load(text) == YAML_1_2.load(text) == expected


@settings(max_examples=200)
@given(st.dictionaries(TEXT, JSON, max_size=3))
def test_yaml_1_1_and_1_2_read_the_same_values_and_types(values):
    text = portable.dump(values)
    for read in (yaml.safe_load, YAML_1_2.load):
        assert json.dumps(read(text), sort_keys=True) == json.dumps(values, sort_keys=True)


def test_separate_processes_give_the_same_bytes(manifest):
    cluster = fleet.cluster("one", labels={f"key{n}": str(n) for n in range(20, 0, -1)})
    written = {"keys": cel("cluster.metadata.labels.map(k, k)"), "all": cel("cluster.metadata.labels")}
    path = manifest(cluster, profile("p", written | {"own": cel("{'b': 1, 'a': 2, 'c': 3}.map(k, k)")}))
    [text] = {cli.addons("render", "--values", path, env={"PYTHONHASHSEED": n}).stdout for n in range(3)}
    assert yaml.safe_load(text)["own"] == ["a", "b", "c"]
