"""What expressions read beyond the Cluster, as `render` and `explain` find it in files."""

import json
import re

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from addons.controllers import parts
from addons.core import objects
from addons.sandbox.api import ref
from addons.targets.target import target_key
from tests.support import carvel, charts, fleet, offline, providers
from tests.support.providers import control_plane, enabled_if, infrastructure
from tests.support.templated import cel, config_of, profile, secret_of

ONE = providers.cluster("one", labels={"login": "login"})
LOGIN = fleet.secret("login", data={"password": "Sesame"})
SITE = ref("v1", "ConfigMap", "site", "fleet") | {"data": {"region": "north"}}
READABLE = {"addons.internal/readable": "true"}


def addons(folder, contents, *command):
    (folder / "in.json").write_text(json.dumps({"apiVersion": "v1", "kind": "List", "items": contents}))
    return offline.addons(*command, folder / "in.json")


@pytest.fixture
def render(tmp_path):
    return lambda *contents, flags=(): addons(tmp_path, contents, "render", "--values", *flags)


def reading(expression):
    return profile("p", {"v": cel(expression)})


@pytest.mark.parametrize(
    ("expression", "others", "expected"),
    [
        ("infrastructure.spec.server", [infrastructure(ONE, server="vc")], "vc"),
        ("infrastructure.metadata.name", [infrastructure(ONE)], "one"),
        ("controlPlane.spec.version", [control_plane(ONE, "v1.33.0", "v1.32.4")], "v1.33.0"),
        ("kubernetes.minor", [control_plane(ONE, "v1.33.0", "v1.32.4")], 32),
        ("kubernetes.version", [control_plane(ONE, "v1.33.0+vmware.1")], "v1.33.0+vmware.1"),
        ("configMap('site').region", [SITE], "north"),
        ("secret('login').password", [LOGIN], "Sesame"),
        (
            "secret(cluster.metadata.labels.login).password",
            [objects.with_metadata(LOGIN, labels=READABLE)],
            "Sesame",
        ),
        ("false ? secret('absent').password : 'unread'", [], "unread"),
        ("has(cluster.spec.controlPlaneEndpoint)", [], False),
        ("infrastructure.?spec.?server.orValue('none')", [], "none"),
        ("kubernetes.?minor.orValue(0)", [], 0),
    ],
)
def test_what_is_read(render, expression, others, expected):
    done = render(ONE, reading(expression), *others, flags=["--strict"])
    assert (done.returncode, done.stderr) == (0, "")
    assert yaml.safe_load(done.stdout) == {"v": expected}


@pytest.mark.parametrize(
    ("secret", "cause"),
    [
        (fleet.secret("one-kubeconfig"), "Cluster API's own"),
        (fleet.secret("one-ca"), "Cluster API's own"),
        (fleet.secret("two-etcd", labels={fleet.CLUSTER_LABEL: "two"}), "Cluster API's own"),
        (fleet.secret("any") | {"type": "cluster.x-k8s.io/secret"}, "Cluster API's own"),
        (fleet.secret("any") | {"type": "kubernetes.io/service-account-token"}, "ServiceAccount's token"),
        (fleet.secret("any", labels={fleet.OUR_LABEL: "other"}), "an addon's values"),
    ],
)
def test_refused_secrets(render, secret, cause):
    labelled = objects.with_metadata(secret, labels=objects.labels(secret) | READABLE)
    done = render(ONE, labelled, reading(f"secret('{objects.name(secret)}')"))
    assert (done.returncode, done.stdout) == (1, "")
    assert cause in done.stderr


@pytest.mark.parametrize("name", ["cluster.metadata.labels.login", "'log' + 'in'", "['login'][0]"])
def test_a_name_that_is_worked_out_needs_the_label(render, name):
    done = render(ONE, LOGIN, reading(f"secret({name}).password"))
    assert (done.returncode, done.stdout) == (1, "")
    assert 'label it addons.internal/readable: "true"' in done.stderr


@pytest.mark.parametrize(
    ("expression", "spec"),
    [
        ("cluster.spec.controlPlaneEndpoint.host", {}),
        ("cluster.spec.controlPlaneEndpoint.port", {"controlPlaneEndpoint": {"host": "", "port": 0}}),
        ("cluster.spec.infrastructureRef.kind", {}),
        ("infrastructure.spec.server", {}),
        ("controlPlane.spec.replicas", ONE["spec"]),
        ("kubernetes.minor", ONE["spec"]),
    ],
)
def test_what_is_not_there_yet_is_one_warning_or_a_stub(render, tmp_path, expression, spec):
    contents = fleet.cluster("one", spec=spec), fleet.cluster("two", spec=spec), reading(expression)
    done = render(*contents, flags=["--output-dir", tmp_path / "golden"])
    [said] = done.stderr.splitlines()
    assert done.returncode == 0
    assert "warning: " in said
    assert "for Clusters fleet/one, fleet/two" in said.replace(" and ", ", ")
    assert " yet" in (tmp_path / "golden/fleet/one/app.skipped.txt").read_text()
    stubbed = render(*contents, flags=["--strict", "--stub-missing"])
    assert stubbed.returncode == 0
    assert [list(each) for each in yaml.safe_load_all(stubbed.stdout)] == [["v"], ["v"]]
    assert stubbed.stderr.count("is stubbed") == 1


def test_a_field_that_a_provider_lacks_is_an_error_that_no_stub_hides(render):
    done = render(
        ONE, infrastructure(ONE, server="vc"), reading("infrastructure.spec.sever"), flags=["--stub-missing"]
    )
    assert (done.returncode, done.stdout) == (1, "")


def server_with(*contents):
    """The plan for `ONE`, as the controller would make it."""
    snapshot = offline.world(*contents)
    return snapshot.step(
        parts.controllers(offline.TEMPLATED).targets, target_key("app", objects.key(ONE))
    ).plan


UPGRADING = providers.cluster("one", spec={"topology": {"version": "v1.33.0"}})


def test_a_restored_cluster_waits_for_its_control_planes_crd():
    config = objects.with_annotations(config_of(ONE), {"addons.internal/profiles": "elsewhere/p/0"})
    planned = server_with(UPGRADING, config, reading("kubernetes.minor"))
    assert fleet.condition({"status": planned.status})["reason"] == "WaitingForCluster"


def test_a_contract_whose_version_is_not_served_is_an_error():
    crd = providers.crd(*providers.CONTROL_PLANE)
    crd["spec"]["versions"][0]["served"] = False
    planned = server_with(UPGRADING, crd, config_of(ONE), reading("kubernetes.minor"))
    assert "does not serve v1beta1" in fleet.condition({"status": planned.status})["message"]


def test_a_secret_that_was_restored_alone_waits_with_no_warning():
    restored = secret_of(ONE, data={"values.yaml": "v: 1"}, labels={fleet.OUR_LABEL: "app"})
    planned = server_with(ONE, restored, reading("infrastructure.spec.server"))
    assert "is not there yet" in str(planned.outcome.cause)
    assert not (planned.writes or planned.events)


def test_one_bad_expression_is_one_message(render):
    done = render(*(fleet.cluster(f"c{n}") for n in range(9)), reading("cluster.metadata.labels.zone"))
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)


@pytest.mark.parametrize(("running", "expected"), [("v1.31.9", "old"), ("v1.32.0", "new")])
def test_enabled_if_follows_what_runs(render, running, expected):
    newer = enabled_if(profile("new", {"v": "new"}, priority=1), "kubernetes.minor >= 32")
    done = render(ONE, control_plane(ONE, "v1.32.0", running), profile("old", {"v": "old"}), newer)
    assert yaml.safe_load(done.stdout) == {"v": expected}


@pytest.mark.parametrize(
    ("expression", "cause"),
    [
        ("cluster.metadata.labels.zone == 'a'", "no such key"),
        ("'yes'", "must give true or false"),
        ("1 +", "does not compile"),
        ("secret('login').password == 'a'", "cannot read secret"),
        ("proxy.https == ''", "cannot read proxy"),
        (None, "blank"),
        ("", "spec.enabledIf"),
    ],
)
def test_an_enabled_if_that_fails_is_never_false(render, expression, cause):
    failing = enabled_if(profile("new", {"v": "new"}, priority=1), expression)
    done = render(ONE, LOGIN, profile("old", {"v": "old"}), failing)
    assert done.returncode == 1
    assert cause in done.stderr
    assert "new" not in done.stdout


def test_no_stub_decides_an_enabled_if_or_hides_a_refusal(render):
    flags = ["--strict", "--stub-missing"]
    done = render(ONE, enabled_if(profile("p", {"v": 1}), "kubernetes.minor == 33"), flags=flags)
    assert (done.returncode, done.stdout, "note: " in done.stderr) == (0, "", True)
    assert render(ONE, reading("secret('two-kubeconfig').value"), flags=flags).returncode == 1


def test_a_cluster_that_no_version_is_enabled_for_is_named(render):
    base = profile("p", {}, install={"chart": {"repository": "https://charts.example", "name": "app"}})
    versioned = enabled_if(profile("v", {}, install={"version": "1.0.0"}), "kubernetes.minor == 33")
    done = render(ONE, control_plane(ONE, "v1.36.0"), base, versioned)
    assert "for Cluster fleet/one: no profile sets its version" in done.stderr


# Each gives a text from a text. Some fail, for some texts.
_STEPS = [
    "{}.upperAscii()",
    "base64.encode(bytes({}))",
    "{}.substring(2)",
    "{}.substring(900)",
    "{}.split('').join('-')",
    "string(int({}))",
    "string({}.size())",
    "('http://me:' + {} + '@host')",
    "{{'a': 'b'}}[{}]",
    "cluster.metadata.labels[{}]",
    "configMap({}.lowerAscii()).key",
    "secret({}.lowerAscii()).key",
    "secret({}).key",
    "string('a'.matches({} + '('))",
    "({}.startsWith('Z') ? 'yes' : 'no')",
    "({}.startsWith('Z') ? secret('zqxj').key : 'no')",
]
_SHAPES = [
    "{}",
    "[{}]",
    "{{{}: 1}}",
    "{{'k': {{{}: [1]}}}}",
    "{{{0}: 1, {0}: 2}}",
    "bytes({})",
    "{{{}: b'a'}}",
]
_PLACES = [
    lambda value: {"v": value},
    lambda value: {"a": [1, {"b": value}]},
    lambda value: {"https_proxy": value, "a.b": {"": value}},
    lambda value: value,
]


@st.composite
def secret_values(draw):
    text = draw(st.sampled_from(["secret('login').key", "secret('login').map(k, k)[0]"]))
    for step in draw(st.lists(st.sampled_from(_STEPS), max_size=3)):
        text = step.format(text)
    return draw(st.sampled_from(_PLACES))(cel(draw(st.sampled_from(_SHAPES)).format(text)))


@settings(max_examples=40, deadline=None)
@given(secret_values(), st.booleans(), st.booleans())
def test_reports_are_the_same_whatever_a_secret_holds(tmp_path_factory, values, is_chart, is_overlaid):
    """Whether an expression fails may differ, so the two secrets are alike in all that the steps ask."""
    folder, seen = tmp_path_factory.mktemp("secret"), []
    install = charts.chart("app")["spec"]["template"]["install"]
    contents = [
        ONE,
        carvel.kubeconfig_of(ONE),
        profile("p", values, **({"install": install} if is_chart else {})),
    ]
    contents += [config_of(ONE, values={"v": {"k": {"mine": 1}}})] if is_overlaid else []
    for word in ("Zqxjvkw", "Zwkvjxqbb"):
        held = [*contents, fleet.secret("login", data={"key": word, f"A{word}": "x"})]
        runs = [
            addons(folder, held, "render", "--output-dir", folder / "golden"),
            addons(folder, held, "explain", "one", "-n", "fleet", "-f"),
            addons(folder, held, "explain", "one", "-n", "fleet", "-o", "json", "-f"),
        ]
        assert all(each.returncode < 2 for each in runs)
        golden = [each.read_text() for each in sorted((folder / "golden").rglob("*")) if each.is_file()]
        # A revision's id is a digest of all its values.
        said = [re.sub(r"\b[0-9a-f]{10}\b", "ID", each.stdout + each.stderr) for each in runs]
        seen.append("\n".join(said + golden))
    assert seen[0] == seen[1]
