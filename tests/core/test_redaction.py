import base64
import json
import random
import re
import urllib.parse

import pytest

from addons.core import redaction
from addons.manifests import goyaml
from addons.report import display
from addons.runtime import applier


@pytest.mark.parametrize(
    ("proxy", "masked"),
    [
        ("http://proxy:3128", "http://proxy:3128"),
        ("http://me:p@ss#w/o rd@proxy:3128", "http://***@proxy:3128"),
        ("http://TOKEN:x-oauth-basic@host", "http://***@host"),
        ("http://TOKEN:x@host:port", "http://***"),
        ("http://TOKEN:x-oauth-basic", "http://***"),
        ("me:pass@proxy:3128", "***@proxy:3128"),
        ("https://token@proxy", "https://***@proxy"),
        ("http:/me:pass@proxy", "***@proxy"),
        ("http://[fd00::1]:3128/", "http://[fd00::1]:3128/"),
        ("http://me@corp.example:pass@proxy", "http://***@proxy"),
        ("http://token:@proxy", "http://***:@proxy"),
        ("proxy:3128:me:pass", "proxy:***"),
        ("http://proxy:3128:me:p@ss", "http://proxy:***"),
        ("proxy:3128@me:pass", "***"),
    ],
)
def test_mask_proxy(proxy, masked):
    assert redaction.mask_proxy(proxy) == masked


@pytest.mark.parametrize(
    ("before", "named"),
    [
        ("", 'admission webhook "check.example.com" denied the request'),
        ("Internal error occurred: ", 'failed calling webhook "check.example.com"'),
        ('secrets "s" is forbidden: ', "ValidatingAdmissionPolicy 'p' with binding 'b' denied request"),
        ('secrets "s" is forbidden: ', "ValidatingAdmissionPolicy 'p' denied request"),
        ('secrets "s" is forbidden: ', "policy 'p' with binding 'b' denied request"),
    ],
)
def test_a_refusal_names_the_webhook_or_policy_and_does_not_quote_it(before, named):
    said = applier.unquoted(f"{before}{named}: the password starts with hunt")
    assert said.startswith(named + ";") and "hunt" not in said


def test_the_servers_own_refusal_loses_only_the_value():
    message = r'Secret "s" is invalid: patch: Invalid value: "{\"k\":\"aHVudGVyMg==\"}": is too long'
    assert applier.unquoted(message) == 'Secret "s" is invalid: patch: Invalid value: ***: is too long'


def without_credentials_of(proxy, text):
    return redaction.scrub(redaction.mask(text, redaction.credentials({"httpsProxy": proxy})))


@pytest.mark.parametrize(
    ("message", "scrubbed"),
    [
        ("saw me:pass@proxy:3128", "saw ***@proxy:3128"),
        ("saw http://me@corp.example:pass@proxy", "saw http://***@proxy"),
        ("saw http://TOKEN:x-oauth-basic@proxy", "saw http://***@proxy"),
        ('saw url="TOKEN==:x@proxy"', 'saw url="***@proxy"'),
        ("saw http://token@proxy", "saw http://***@proxy"),
        ("ask ops@corp.example about app:1.2@sha256:ab", "ask ops@corp.example about app:1.2@sha256:ab"),
    ],
)
def test_credentials_that_we_do_not_know_are_masked_by_shape(message, scrubbed):
    assert redaction.scrub(message) == scrubbed


def test_a_short_password_is_masked_without_garbling_the_message():
    assert without_credentials_of("me:e@proxy:1", "denied: e is weak") == "denied: *** is weak"


@pytest.mark.parametrize("proxy", ["http://{}:x-oauth-basic@h", "{}:x@h:1", "http://{}:x@h:port"])
def test_a_token_in_place_of_a_user_name_is_masked_where_it_is_quoted_alone(proxy):
    assert without_credentials_of(proxy.format("GHJKQWXZ"), "GHJKQWXZ is revoked") == "*** is revoked"


def test_a_list_of_hosts_is_shown_whole():
    assert display.shown("noProxy", "a:1,b:2,fd00::/8") == "a:1,b:2,fd00::/8"


SHAPES = ["http://me:{}@h:1", "me:{}@h:1", "http://me@corp.example:{}@h", "http://T{}@h", "h:3128:me:{}"]
JOINTS = [
    *" \t\"'\\#/?@:%&<é\x07\u2028😀",
    "  ",
    ": ",
    " #",
    "%40",
    "%20",
    "%25",
    "\\n",
    "\\\\",
    " \\ ",
    "''",
]


def go_quoted(text):
    return json.dumps(text, ensure_ascii=False).replace("\\u0007", "\\a").replace("\u2028", "\\u2028")


@pytest.mark.parametrize("seed", range(100))
def test_no_form_of_a_known_credential_gets_through(seed):
    chance = random.Random(seed)
    words = ["".join(chance.choices("GHJKQWXZ", k=7)) for _ in range(chance.choice([1, 2, 3, 14]))]
    shape = chance.choice(SHAPES)
    # After a colon, a token would be a user name and a password.
    joints = [each for each in JOINTS if ":" not in each or "T" not in shape]
    password = "".join(word + chance.choice(joints) for word in words[:-1]) + words[-1]
    proxy = shape.format(password)
    values = goyaml.dump({"kappController": {"config": {"httpsProxy": proxy}}})
    assert not any(word in display.shown("httpsProxy", proxy) for word in words)
    alone = ("T" if "T" in shape else "") + password
    texts = [proxy, alone, values[20:], urllib.parse.unquote(proxy), urllib.parse.quote(proxy)]
    texts += [go_quoted(proxy), go_quoted(values), go_quoted(go_quoted(values))]
    for text in texts:
        said = without_credentials_of(proxy, f"before: {text} (after)")
        assert not any(word in said for word in words), (proxy, said)
        assert re.fullmatch(r"before: .* \(after\)", said, re.DOTALL)
    for lead in ("", "a", "ab"):
        encoded = base64.b64encode(f"{lead}{alone}!".encode()).decode()
        assert without_credentials_of(proxy, f"Basic {encoded}") == "Basic ***"
