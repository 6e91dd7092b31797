"""CAs and proxies as people save them. What Go makes of each was seen with Go 1.26."""

import base64
import datetime
import ssl

import pytest
import yaml
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.serialization import pkcs7, pkcs12

from addons.api import wire
from addons.api.errors import Unrenderable
from addons.cli import catalog
from addons.delivery import secrets
from addons.preview.inputs import Inputs
from addons.report import render as render_report
from addons.sandbox import pki
from addons.sources import certificates, proxies
from addons.sources import x509 as our_x509
from tests.renderers.kapp.test_values import KEY, PROXY_SOURCE, A, B, causes, render, settings
from tests.support import fleet, offline, paths

INPUTS = paths.ROOT / "testdata/inputs"
PROXY = "http://proxy.example:3128"
DER = ssl.PEM_cert_to_DER_cert(B)
PARSED = x509.load_der_x509_certificate(DER)
AS_WRITTEN = object()


def render_file(path):
    report = render_report.render(Inputs(catalog.models(honor_skip_tls_verify=False), [str(path)], "default"))
    found = [yaml.safe_load(secrets.text(each, wire.VALUES_KEY)) for each in report.objects]
    config = found[0]["kappController"].get("config", {}) if found else None
    return config, [str(each).removeprefix(f"{path}:") for each in report.warnings + report.errors]


def with_data(name, data):
    encoded = {
        key: base64.b64encode(v if isinstance(v, bytes) else v.encode()).decode() for key, v in data.items()
    }
    return fleet.secret(name) | {"data": encoded}


def from_ca_secret(data):
    return render(fleet.ca_source(), with_data("corp-ca", {"ca.crt": data}))


def from_proxy_secret(**data):
    return render(PROXY_SOURCE, with_data("corp-proxy", data))


# A number stands for that many certificates, and None for a refusal.
SAMPLES = {
    "ca-ampersand": (1, None),
    "ca-der": (None, "convert DER with `openssl x509 -inform der`"),
    "ca-inline-bag-attributes": (AS_WRITTEN, None),
    "ca-inline-folded": (AS_WRITTEN, "use | and not >"),
    "ca-inline-glued": (AS_WRITTEN, "no PEM certificate that Go can read"),
    "ca-inline-negative-serial": (AS_WRITTEN, "serial number is negative"),
    "ca-second-cut-short": (1, "block 2, at line 12 of the text, is left out: it is cut short"),
    "ca-second-trusted": (1, "block 2, at line 12 of the text, is left out: it is a TRUSTED"),
    "ca-sops": (None, "decrypt SOPS with `sops -d`"),
    "ca-utf16": (None, "save UTF-16 as UTF-8"),
    "cluster-typo": ({}, "11: warning: Cluster default/prod: spec.topology.varaibles: is not read"),
    "noproxy-one-odd-entry": (
        {"httpsProxy": PROXY, "noProxy": "localhost,.svc,169.254/16"},
        "entry 3 ('169.254/16')",
    ),
    "noproxy-semicolons": (AS_WRITTEN, "separate entries with commas"),
    "noproxy-wildcard-ip": ({"httpsProxy": PROXY, "noProxy": ".svc,10.*"}, "entry 2 ('10.*')"),
    "proxy-bare-host": ({"httpsProxy": "proxy.example"}, None),
    "proxy-key-no_proxy": ({"httpsProxy": PROXY, "noProxy": ".svc,10.96.0.0/12"}, None),
    "topology-bad-ca": (None, "20: Cluster default/prod: spec.topology.variables.trust"),
    "vks-no-secret-name": (1, None),
}


@pytest.mark.parametrize("path", sorted(INPUTS.iterdir()), ids=lambda path: path.stem)
def test_samples(path):
    expected, message = SAMPLES[path.stem]
    config, notes = render_file(path)
    if expected is AS_WRITTEN:
        expected = list(yaml.safe_load_all(path.read_text()))[1]["spec"]["kappController"]["config"]
    if isinstance(expected, int):
        assert config["caCerts"].count("-----BEGIN") == expected
        assert len(certificates.parse(config["caCerts"]).certificates) == expected
    else:
        assert config == expected
    assert [message in note for note in notes] == ([True] if message else [])


@pytest.mark.parametrize(
    ("second", "go_reads_it", "is_copied"),
    [
        (B.replace("\n", "\r\n"), True, True),
        (B.replace("\n", " \t\n"), True, True),
        (B.rstrip(), True, True),
        ("subject=CN = B\n" + B + "BEGIN CERTIFICATE follows\n", True, True),
        (B.replace("\n", "\r"), False, True),
        (B.replace("\n", " "), False, True),
        ("\ufeff" + B, False, True),
        ("  " + B, False, True),
        (B.replace("\n", "\\n"), False, False),
        (B.replace("-----\n", "-----\nComment: new\n\n", 1), False, False),
        (B.replace("-----", "\N{EM DASH}\N{EN DASH}"), False, False),
        (B.replace("-----", "----"), False, False),
        (B.replace("CERTIFICATE", "X509 CERTIFICATE"), False, False),
        (B.partition("\n")[2], False, False),
        (B[:200], False, False),
        (B[:93] + B[158:], False, False),
        (fleet.b64(B), False, False),
        (base64.b64encode(DER).decode(), False, False),
        (pkcs7.serialize_certificates([PARSED], serialization.Encoding.PEM).decode(), False, False),
    ],
    ids=range(19),
)
def test_a_second_certificate_is_never_lost_in_silence(second, go_reads_it, is_copied):
    inline = render(fleet.settings(caCerts=A + second))
    assert (settings(inline), bool(inline.warnings)) == ({"caCerts": A + second}, not go_reads_it)
    assert len(certificates.parse(A + second).certificates) == 1 + go_reads_it
    copied = from_ca_secret(A + second)
    assert (settings(copied), bool(copied.warnings)) == ({"caCerts": A + B * is_copied}, not is_copied)


@pytest.mark.parametrize(
    ("data", "form"),
    [
        (DER, "convert DER"),
        (B.encode("utf-16"), "UTF-16"),
        (B.encode("utf-16-be"), "UTF-16"),
        (pkcs7.serialize_certificates([PARSED], serialization.Encoding.DER), "PKCS #7"),
        (
            pkcs12.serialize_key_and_certificates(None, None, None, [PARSED], serialization.NoEncryption()),
            "PKCS #12",
        ),
    ],
    ids=range(5),
)
def test_other_forms_are_named_alone_or_appended(data, form):
    with pytest.raises(Unrenderable, match=form):
        from_ca_secret(data)
    assert form in causes(from_ca_secret(A.encode() + data))


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("0603551d0e", "0603551d23", "extension 2.5.29.35"),
        ("0603551d130101ff", "0603551d0e0101ff", "twice"),
        ("06082a8648ce3d030107", "06082a8648ce3d030106", "elliptic curve"),
        ("03420004", "03420002", "public key"),
        ("06035504030c0142", "06035504031a0142", "string type"),
        ("06035504030c0142", "060355040313015f", "a character"),
        ("0603551d130101ff", "0603551d13010101", "well-formed"),
    ],
)
def test_certificates_that_go_refuses(old, new, cause):
    text = ssl.DER_cert_to_PEM_cert(DER.replace(bytes.fromhex(old), bytes.fromhex(new)))
    assert cause in causes(render(fleet.settings(caCerts=text)))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("06035504030c0142", "0603550403130126"),
        ("06035504030c0142", "06035504031401e9"),
        ("0603551d130101ff", "0603551d13010100"),
    ],
    ids=["ampersand in a PrintableString", "Latin-1 in a T61String", "default written out"],
)
def test_a_certificate_that_breaks_a_rule_which_go_does_not_hold_is_copied(old, new):
    text = ssl.DER_cert_to_PEM_cert(DER.replace(bytes.fromhex(old), bytes.fromhex(new)))
    rendering = from_ca_secret(text)
    assert text != B
    assert (settings(rendering), rendering.warnings) == ({"caCerts": text}, ())


def test_a_reference_copies_a_certificate_that_only_go_refuses_and_says_so():
    text = render_file(INPUTS / "ca-inline-negative-serial.yaml")[0]["caCerts"]
    rendering = from_ca_secret(text)
    assert settings(rendering) == {"caCerts": text}
    assert "serial number is negative" in causes(rendering)


@pytest.mark.parametrize(
    ("days_left", "counted", "warned"),
    [
        ([-900, -8, 400], 400, 0),
        ([-900, 10, 400], 10, 1),
        ([-900, -6, 400], -6, 1),
        ([-1], -1, 1),
        ([-900, -400], -400, 1),
    ],
)
def test_which_expiry_counts(days_left, counted, warned):
    at = {days: offline.NOW + datetime.timedelta(days=days) for days in days_left}
    text = "".join(pki.ca_pem(f"CA {days}", expiry) for days, expiry in at.items())
    for rendering in (from_ca_secret(text), render(fleet.settings(caCerts=text))):
        assert (rendering.ca_expiry, len(rendering.warnings)) == (at[counted], warned)


def test_a_certificate_is_parsed_once_however_many_bundles_hold_it(monkeypatch):
    parsed, parse = [], our_x509.parse
    monkeypatch.setattr(our_x509, "parse", lambda data: parsed.append(data) or parse(data))
    shared = "".join(pki.ca_pem(f"Root {n}") for n in range(5))
    for n in range(40):
        from_ca_secret(shared + pki.ca_pem(f"Cluster {n}"))
    assert len(parsed) == 45


@pytest.mark.parametrize(
    "text",
    [
        "http://squid",
        "10.0.0.1",
        "[fd00::1]",
        "me:pw@proxy.example",
        "proxy.example:3128/",
        "HTTP://proxy01?a",
    ],
)
def test_proxies_that_go_uses(text):
    rendering = from_proxy_secret(httpProxy=text)
    assert (settings(rendering), rendering.warnings) == ({"httpProxy": text}, ())


@pytest.mark.parametrize(
    "text",
    [
        PROXY + "\n",
        " " + PROXY,
        "CHANGEME",
        "http:/p",
        "http//p",
        "http://p:99999",
        "http://[1.2.3.4]",
        "http://me:12/3@p",
    ],
)
def test_proxies_that_go_ignores_or_misreads(text):
    assert "httpProxy" in causes(render(fleet.settings(httpProxy=text)))


@pytest.mark.parametrize(
    "entry",
    [
        "*",
        "*.a.example",
        ".svc",
        "a.example:443",
        "10.0.0.1:80",
        "::1",
        "[::1]:80",
        "fd00::/8",
        "bücher.example",
    ],
)
def test_exceptions_that_match(entry):
    assert proxies.exception_faults(f"localhost, {entry},") == []


@pytest.mark.parametrize(
    "entry",
    [
        "10.*",
        "192.168.",
        "10.0.0.0/255.0.0.0",
        "010.0.0.1",
        "*a.example",
        "[::1]",
        "<local>",
        "a b",
        "https://a.example",
    ],
)
def test_exceptions_that_match_nothing_are_copied_and_named(entry):
    rendering = from_proxy_secret(noProxy=f"localhost,{entry}")
    assert settings(rendering) == {"noProxy": f"localhost,{entry}"}
    assert f"entry 2 ({entry!r})" in causes(rendering)


@pytest.mark.parametrize("key", ["HTTP_PROXY", "no_proxy"])
@pytest.mark.parametrize(
    "secret",
    [
        KEY,
        KEY.replace("\n", " "),
        KEY.replace("\n", ","),
        fleet.b64(KEY),
        "eyJhbGciOiJSUzI1NiJ9." + "eyJzdWIi" * 12 + ".c2ln",
        "apiVersion: v1\nusers:\n- user: {token: hunter2}\n",
        '{"kind":"Config","users":[{"user":{"token":"hunter2"}}]}',
        "admin:hunter2",
        "hunter2!",
    ],
    ids=range(9),
)
def test_a_proxy_reference_copies_no_credential(key, secret):
    with pytest.raises(Unrenderable) as raised:
        from_proxy_secret(**{key: secret})
    assert "hunter2" not in str(raised.value)
    assert secret[40:60] not in str(raised.value) or len(secret) < 60


@pytest.mark.parametrize(
    ("data", "used", "warning"),
    [
        ({"no-proxy": "a"}, "a", ""),
        ({"NO_PROXY": "a", "no_proxy": "a\n"}, "a", ""),
        ({"NO_PROXY": "a", "no_proxy": "b"}, "a", "'no_proxy' disagrees"),
        ({"NO_PROXY": "", "no_proxy": "b"}, "b", "'NO_PROXY' disagrees"),
        ({"NO_PROXY": "a", "noProxy": "b"}, "b", "'NO_PROXY' disagrees"),
        ({"httpProxy": PROXY, "noProxi": "a", "ftp_proxy": PROXY}, None, "did you mean noProxy?"),
    ],
)
def test_spellings_of_a_key(data, used, warning):
    rendering = from_proxy_secret(**data)
    assert (settings(rendering).get("noProxy"), len(rendering.warnings)) == (used, bool(warning))
    assert warning in causes(rendering)


def test_bytes_that_are_not_utf8_get_a_warning(tmp_path):
    annotation = base64.b64encode(b"# Z\xfcrich\n" + A.encode()).decode()
    assert "not UTF-8" in causes(render(annotations={fleet.T + "tkg-proxy-ca-cert": annotation}))
    assert "not UTF-8" in causes(from_proxy_secret(noProxy=b"localhost,z\xfcrich.example"))
    with pytest.raises(Unrenderable, match="not UTF-8"):
        from_proxy_secret(httpProxy=b"http://me:z\xfcrich@proxy.example")
    path = tmp_path / "latin1.yaml"
    path.write_bytes(
        (INPUTS / "ca-inline-bag-attributes.yaml").read_bytes() + b"  namespace: z\xfcrich\n# \xfc\n"
    )
    [note] = render_file(path)[1]
    assert "spec.namespace: has bytes that are not UTF-8" in note


@pytest.mark.parametrize(
    ("old", "new", "note"),
    [
        ("    class: c", "    classRef: {name: c}\n    variablesFrom: []", None),
        ("topology:\n", "toplogy:\n", "8: warning: Cluster default/prod: spec.toplogy: is not read"),
        ("    variables:", "  variables:", "indent it under topology"),
        ("value:", "vaule:", "did you mean value?"),
        ("name: proxy", "name: Proxy", "did you mean proxy?"),
        ("httpsProxy:", "https_proxy:", "did you mean httpsProxy?"),
        (
            "httpsProxy: 'http://",
            "httpsProxy: 'http:/",
            "13: warning: Cluster default/prod: spec.topology.variables.proxy",
        ),
    ],
)
def test_slips_in_a_cluster(tmp_path, old, new, note):
    path = tmp_path / "cluster.yaml"
    path.write_text(
        (INPUTS / "cluster-typo.yaml").read_text().replace("varaibles", "variables").replace(old, new)
    )
    assert [note in each for each in render_file(path)[1]] == ([True] if note else [])
