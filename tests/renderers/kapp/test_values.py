import datetime

import hypothesis
import pytest
import yaml
from hypothesis import strategies

from addons.api.errors import Unrenderable
from addons.cli import catalog
from addons.core import objects, redaction
from addons.manifests import documents
from addons.sandbox import pki
from addons.sources import proxies
from addons.targets import render as targets
from addons.targets.addon import Addon
from addons.targets.target import Target
from tests.support import fleet, offline
from tests.support.fleet import T

DAY = datetime.timedelta(days=1)
A, B = (pki.ca_pem(name, offline.NOW + 365 * DAY) for name in "AB")
KEY = pki.private_key_pem()
PROXY_SOURCE = {"sources": {"proxy": {"secretRef": {"name": "corp-proxy"}}}}
TOPOLOGY = {"sources": {"topology": True}}


def render(spec=None, *others, honor=False, **cluster_options):
    cluster = fleet.cluster("one", **cluster_options)
    config = fleet.config_for(cluster, spec)
    world = offline.world(cluster, config, *others)
    model, _ = catalog.models(honor_skip_tls_verify=honor)
    config = world.get(model.views.configs, objects.key(config))
    cluster = world.get(model.views.clusters, objects.key(cluster))
    return targets.render(Target(Addon(model.addon, model), cluster, config, world))


def render_with(spec, variables, *others, **options):
    cluster = fleet.cluster("one", **options)
    cluster["spec"]["topology"] = {
        "variables": [{"name": name, "value": value} for name, value in variables.items()]
    }
    return render(spec, *others, cluster, **options)


def settings(rendering):
    document = yaml.safe_load(rendering.values)
    return document.get("kappController", document).get("config", {})


def causes(rendering):
    return " | ".join(map(str, rendering.warnings))


# Python's readers take a lone `<<` or `=` for a merge or a value key; go-yaml leaves them bare.
TEXT = strategies.one_of(
    strategies.text(min_size=1),
    strategies.lists(
        strategies.sampled_from(
            [*"\n\r\t :#-'\"\\|>{}[],&*!%@`?~0.\x85\u2028\ufeff", "nodeSelector: {}", "word " * 9, "---"]
        ),
        min_size=1,
    ).map("".join),
).filter(lambda text: text not in ("<<", "="))


@hypothesis.given(
    strategies.lists(TEXT, min_size=11, max_size=11), strategies.sampled_from(["Tanzu", "Carvel"])
)
@hypothesis.settings(max_examples=200)
def test_any_text_in_any_field_reads_back_unchanged(texts, form):
    namespace, shared, priority, metrics, key, value, *rest = texts
    config = dict(
        zip(("caCerts", "httpProxy", "httpsProxy", "noProxy", "dangerousSkipTLSVerify"), rest, strict=True)
    )
    named = {"priorityClassName": priority, "metricsBindAddress": metrics}
    controller = {
        "globalNamespace": shared,
        "config": config,
        "deployment": named | {"tolerations": [{key: value}]},
    }
    rendering = render({"format": form, "namespace": namespace, "kappController": controller}, honor=True)

    fixed = {"coreDNSIP": "100.64.0.10", "hostNetwork": True, "concurrency": 4, "apiPort": 10100} | named
    expected = {"namespace": namespace, "nodeSelector": {"node-role.kubernetes.io/control-plane": ""}}
    if form == "Tanzu":
        tolerations = [{key: value}, {"effect": "NoSchedule", "key": "node-role.kubernetes.io/control-plane"}]
        expected["kappController"] = controller | {"deployment": fixed | {"tolerations": tolerations}}
    else:
        expected |= fixed | {"createNamespace": False, "packagingGlobalNamespace": shared, "config": config}
        expected["deployment"] = {"updateStrategy": "RollingUpdate"}
        overlay = documents.parse(rendering.overlay.encode(), "")[0]
        assert [each.value for each in overlay] == [
            {"spec": {"template": {"spec": {"tolerations": [{key: value}]}}}}
        ]
    assert [each.value for each in documents.parse(rendering.values.encode(), "")[0]] == [expected]
    # Where go-yaml and PyYAML disagree on what looks like a number, the base loader takes neither side.
    assert yaml.load(rendering.values, yaml.CBaseLoader)["namespace"] == namespace


@pytest.mark.parametrize(
    ("cidr", "address"),
    [
        ("010.096.000.000/012", "10.96.0.10"),
        ("0.0.0.0/0", "0.0.0.10"),
        ("::/0", "::a"),
        ("::ffff:10.96.0.0/112", "10.96.0.10"),
        ("fd00:0:0:1:0:0:0:0/124", "fd00:0:0:1::a"),
        ("fd00::/125", None),
        ("10.96.0.0/255.240.0.0", None),
        ("10.96.0.0/33", None),
        (" 10.96.0.0/12", None),
        ("10.96.0.0/12\n", None),
        ("10.96.0.0/12, fd00::/112", None),
        ("10.96.0.0/12,", None),
        ("fe80::%eth0/64", None),
        ("10.96.0/12", None),
    ],
)
def test_service_ranges_are_read_as_kubernetes_reads_them(cidr, address):
    if address:
        assert (
            yaml.safe_load(render(cidr=cidr).values)["kappController"]["deployment"]["coreDNSIP"] == address
        )
    else:
        with pytest.raises(
            Unrenderable, match=r"^Cluster fleet/one: spec.clusterNetwork.services.cidrBlocks\[0\]: "
        ):
            render(cidr=cidr)


@pytest.mark.parametrize(
    ("encoded", "decoded"),
    [
        ("YQ==", "a"),
        ("Y\r\nQ=\n=", "a"),
        ("YR==", "a"),
        ("\n", ""),
        ("YQ", None),
        ("YQ== ", None),
        ("YQ==YQ==", None),
        ("-_-_", None),
    ],
)
def test_the_ca_annotation_is_decoded_as_go_decodes_it(encoded, decoded):
    annotations = {T + "tkg-proxy-ca-cert": encoded}
    if decoded is None:
        with pytest.raises(Unrenderable, match=r"tkg-proxy-ca-cert\]: is not base64"):
            render(annotations=annotations)
    else:
        assert settings(render(annotations=annotations)).get("caCerts", "") == decoded


def test_an_input_that_is_not_used_cannot_fail():
    own = fleet.settings(caCerts=A, httpProxy="a:1", httpsProxy="a:1", noProxy="b")
    sources = {"sources": fleet.ca_source()["sources"] | PROXY_SOURCE["sources"] | {"topology": True}}
    rendering = render_with(
        own | sources, {"proxy": 7, "trust": "x"}, annotations={T + "tkg-proxy-ca-cert": "!"}
    )
    assert settings(rendering) == own["kappController"]["config"]


@pytest.mark.parametrize(
    ("own", "annotation", "how", "written"),
    [
        ("own", "", "plain", None),
        ("", "note", "plain", None),
        ("own", "note", "plain", "own"),
        ("own", "", "honor", "own"),
        ("", "note", "honor", "note"),
        ("own", "note", "honor", "own"),
        ("own", "", "honor beside Tanzu", None),
        ("own", "", "Carvel", "own"),
        ("", "note", "Carvel", "note"),
        ("", "note", "topology", "variable"),
        ("own", "", "topology", "own"),
    ],
)
def test_skip_tls(own, annotation, how, written):
    spec = fleet.settings(dangerousSkipTLSVerify=own) | {
        "Carvel": {"format": "Carvel"},
        "topology": TOPOLOGY,
    }.get(how, {})
    cluster = fleet.cluster("one", annotations={T + "skip-tls-verify": annotation})
    cluster["spec"]["topology"] = {"variables": [{"name": "skipTLSVerify", "value": ["variable"]}]}
    rendering = render(spec, cluster, *[offline.TANZU_CRD] * ("Tanzu" in how), honor="honor" in how)
    assert settings(rendering).get("dangerousSkipTLSVerify") == written
    assert ("is dropped" in causes(rendering)) == (written is None)


def test_each_value_comes_from_the_first_source_that_has_it():
    annotations = {T + name: "annotation:1" for name in ("tkg-http-proxy", "tkg-https-proxy", "tkg-no-proxy")}
    annotations[T + "tkg-proxy-ca-cert"] = fleet.b64(A)
    spec = fleet.settings(httpProxy="own:1") | {"sources": PROXY_SOURCE["sources"] | {"topology": True}}
    secret = fleet.secret("corp-proxy", data={"httpProxy": "ref:1", "httpsProxy": "\ufeffref:1\r\n"})
    variables = {"proxy": {"httpProxy": "var:1", "httpsProxy": "var:1", "noProxy": ["a", "b"]}}
    rendering = render_with(spec, variables, secret, annotations=annotations)
    assert settings(rendering) == {
        "httpProxy": "own:1",
        "httpsProxy": "ref:1",
        "noProxy": "a,b",
        "caCerts": A,
    }


def test_topology_is_not_read_unless_asked_for():
    assert settings(render_with({}, {"proxy": {"httpProxy": "var:1"}})) == {}


@pytest.mark.parametrize(
    "data", [KEY + A + "token: hunter2\n" + A, A.replace("\n", "\r\n"), fleet.b64(A) + "\n", "\ufeff" + A]
)
def test_a_ca_source_gives_only_its_certificates(data):
    rendering = render(fleet.ca_source(), fleet.secret("corp-ca", data={"ca.crt": data}))
    assert (settings(rendering), rendering.warnings) == ({"caCerts": A}, ())


def test_a_key_that_calls_itself_a_certificate_is_left_out():
    disguised = KEY.replace("EC PRIVATE KEY", "CERTIFICATE")
    rendering = render(fleet.ca_source(), fleet.secret("corp-ca", data={"ca.crt": disguised + B}))
    assert settings(rendering) == {"caCerts": B}
    assert "is left out" in causes(rendering)


@pytest.mark.parametrize(
    ("spec", "secret", "reason", "cause"),
    [
        (
            fleet.ca_source(),
            ("corp-ca", "other", {"ca.crt": A}),
            "MissingReference",
            "Secret fleet/corp-ca does not exist",
        ),
        (fleet.ca_source(), ("corp-ca", "fleet", {"tls.crt": A}), "MissingReference", "has no key 'ca.crt'"),
        (
            fleet.ca_source(),
            ("corp-ca", "fleet", {"ca.crt": KEY}),
            "InvalidInput",
            "holds no PEM certificate",
        ),
        (PROXY_SOURCE, ("other", "fleet", {}), "MissingReference", "Secret fleet/corp-proxy does not exist"),
        (PROXY_SOURCE, ("corp-proxy", "fleet", {"httpProxy": KEY}), "InvalidInput", "is not a URL"),
        (PROXY_SOURCE, ("corp-proxy", "fleet", {"httpProxy": "hunter2"}), "InvalidInput", "is not a URL"),
        (PROXY_SOURCE, ("corp-proxy", "fleet", {"noProxy": KEY}), "InvalidInput", "is not a list of hosts"),
        (
            PROXY_SOURCE,
            ("corp-proxy", "fleet", {"noProxy": "token: hunter2"}),
            "InvalidInput",
            "is not a list of hosts",
        ),
    ],
)
def test_bad_references(spec, secret, reason, cause):
    with pytest.raises(Unrenderable, match=cause) as raised:
        render(spec, fleet.secret(*secret))
    assert raised.value.reason == reason
    assert str(raised.value).startswith(
        "KappControllerConfig fleet/one-kapp-controller-package: spec.sources."
    )
    assert "hunter2" not in str(raised.value)
    assert KEY.splitlines()[1] not in str(raised.value)


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ({"proxy": ["x"]}, "variables.proxy: must be a map"),
        ({"proxy": {"noProxy": [1]}}, r"variables.proxy.noProxy\[0\]: must be a string"),
        ({"trust": {"additionalTrustedCAs": [{"data": "junk"}]}}, r"\[0\].data: holds no PEM certificate"),
        ({"trust": {"additionalTrustedCAs": [{"name": "a"}]}}, "one-user-trusted-ca-secret does not exist"),
        (
            {
                "osConfiguration": {
                    "trust": {"additionalTrustedCAs": [{"caCert": {"secretRef": {"name": "../x"}}}]}
                }
            },
            "cannot be the name of a Secret",
        ),
    ],
)
def test_bad_topology(variables, message):
    with pytest.raises(Unrenderable, match=f"^Cluster fleet/one: .*{message}"):
        render_with(TOPOLOGY, variables)


@pytest.mark.parametrize(
    ("spec", "warning"),
    [
        ({}, ""),
        (fleet.settings(httpProxy="proxy.example:3128", httpsProxy="https://a%5Cb:p%23@[fd00::1]:8080/"), ""),
        (fleet.settings(httpProxy="proxy.example"), ""),
        (fleet.settings(httpsProxy="http://user:hunter2#@proxy:1"), "httpsProxy is not a URL"),
        (fleet.settings(caCerts="# Example\n" + A + "\n" + B), ""),
        (fleet.settings(caCerts=A + KEY), "it is a private key"),
        (fleet.settings(caCerts=fleet.b64(A)), "decode base64"),
        (fleet.settings(caCerts=pki.ca_pem("Later", offline.NOW + 31 * DAY)), ""),
        (fleet.settings(caCerts=pki.ca_pem("Soon", offline.NOW + 29 * DAY)), "CN=Soon expires on 2030-01-30"),
        (fleet.settings(caCerts=A + pki.ca_pem("Old", offline.NOW - DAY)), "CN=Old expired on 2029-12-31"),
        (
            fleet.deployment(tolerations=[{"key": "a", "tolerationSeconds": "3"}]),
            "tolerationSeconds must be a number",
        ),
        (fleet.deployment(tolerations=[{"key": "a", "efect": "x"}]), "'efect' is not a field"),
        (fleet.deployment(tolerations=[{"key": "a", "effect": "noschedule"}]), "effect must be one of"),
        (fleet.deployment(tolerations=[{"key": "a", "operator": "In"}]), "operator must be Equal or Exists"),
        (fleet.deployment(tolerations=[{"operator": "Exists", "value": "a"}]), "takes no value"),
        (fleet.deployment(tolerations=[{}]), "without a key"),
        (fleet.deployment(tolerations=[{"key": "a b"}]), "valid as a label's"),
        ({"format": "Carvel"}, ""),
        ({"format": "Carvel", "namespace": "kapp"}, "namespace kapp must exist"),
        ({"format": "Carvel", "namespace": "kapp", "kappController": {"createNamespace": True}}, ""),
        ({"format": "Carvel", **fleet.deployment(tolerations=[])}, "none tolerates control-plane nodes"),
        ({"format": "Carvel", "nodeSelector": {}, **fleet.deployment(tolerations=[])}, ""),
        ({"install": {"package": "a", "version": ">=0.45.0 <1.0.0 || 2.x"}}, ""),
        ({"install": {"package": "a", "version": "latest"}}, "no package will match"),
    ],
)
def test_warnings(spec, warning):
    rendering = render(spec)
    assert len(rendering.warnings) == bool(warning)
    assert warning in causes(rendering)
    assert "hunter2" not in causes(rendering)
    assert settings(rendering) == objects.dig(spec, "kappController", "config") or not settings(rendering)


@pytest.mark.parametrize(
    "unit", ["\n", " ", "a.", "a@", "://:", "://a", "0", "%41", "-----BEGIN ", "-----BEGIN CERTIFICATE-----"]
)
def test_no_text_makes_a_pattern_run_away(unit):
    # At this length a pattern that backtracks would not end within any test run.
    text = unit * (400_000 // len(unit)) + "!@!"
    spec = fleet.settings(caCerts=text, httpProxy=text) | {
        "install": {"package": "a", "version": "1.x    " * 35 + "!"}
    }
    assert len(render(spec).warnings) == 3
    assert proxies.uncopyable_exception(text)
    assert proxies.exception_faults(text)
    assert redaction.scrub(text).endswith("@!")


def test_an_image_repository_that_is_only_an_address_is_not_tanzus():
    assert settings(render_with(TOPOLOGY, {"imageRepository": "registry.example"})) == {}


def test_carvel_passes_over_a_cluster_that_tanzu_manages():
    rendering = render({"format": "Carvel"}, labels={fleet.TKR: "v1.30"})
    assert (rendering.values, rendering.overlay) == (render().values, None)
    assert "Tanzu manages the Cluster" in causes(rendering)
