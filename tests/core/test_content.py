"""Large values are held once, and come back whole."""

import base64
import hashlib

from hypothesis import given
from hypothesis import strategies as st

from addons.core import content, memo
from addons.sandbox import pki
from addons.sources import certificates
from addons.targets import views
from tests.support import fleet

CAS = [pki.ca_pem(f"CA {n}") for n in range(4)]
PARTS = st.sampled_from(
    [*CAS, CAS[0][:200], CAS[1][200:], CAS[2].replace("\n", "\r\n"), "# note\n", "\n", "  "]
)


@given(st.lists(PARTS.map(str.encode) | st.binary(max_size=3), max_size=6).map(b"".join))
def test_content_comes_back_whole(data):
    held = content.held(base64.b64encode(data).decode())
    assert (bytes(held), held.size, held.digest) == (data, len(data), hashlib.sha256(data).hexdigest())
    assert held.holds(data) and not held.holds(data + b" ") and held.holds(data[::-1]) == (data == data[::-1])
    assert held == content.of(data) != content.of(data + b" ")


@given(st.lists(PARTS, max_size=6).map("".join))
def test_a_bundle_read_piece_by_piece_is_read_as_a_whole_one(text):
    assert certificates.parse(text) == certificates._scan_as_written(text.encode())
    assert certificates.extract(content.of_text(text)) == certificates._scan_to_copy(text.encode())


def test_secrets_that_differ_share_their_certificates():
    secrets = (fleet.secret(name, data={"values.yaml": name + "".join(CAS) + name}) for name in "ab")
    first, second = (views.SECRETS.keep(each)["data"]["values.yaml"].pieces for each in secrets)
    assert [a is b for a, b in zip(first, second, strict=True)] == [False, True, True, True, False]


def test_specs_that_differ_share_their_long_texts():
    first, second = (memo.shared({"n": n, "ca": ["".join(CAS * 3)]}) for n in (1, True))
    assert first["ca"][0] is second["ca"][0]
    assert (first["n"] is True, second["n"] is True) == (False, True)
