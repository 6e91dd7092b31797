import pytest

from addons.core import redaction
from tests.support import fleet


@pytest.mark.parametrize(
    ("proxy", "masked"),
    [
        ("http://proxy:3128", "http://proxy:3128"),
        ("http://me:p@ss#w/o rd@proxy:3128", "http://me:***@proxy:3128"),
        ("me:pass@proxy:3128", "me:***@proxy:3128"),
        ("https://token@proxy", "https://***@proxy"),
        ("http:/me:pass@proxy", "http:***@proxy"),
    ],
)
def test_mask_proxy(proxy, masked):
    assert redaction.mask_proxy(proxy) == masked


def test_a_servers_echo_of_a_secret_is_scrubbed():
    secret = fleet.secret("s", data={"k": "httpProxy: me:hunter2@proxy:1\n"})
    message = f"denied {secret['data']['k']} and httpProxy: me:hunter2@proxy:1 and http://a:b@c"
    assert redaction.scrub_echo(message, secret) == "denied *** and *** and http://a:***@c"
