import pytest

from addons.core import selectors
from addons.core.problems import UserError


@pytest.mark.parametrize(
    ("text", "matches"),
    [
        ("", True),
        ("site=dc1", True),
        ("site == dc1, tier != b", True),
        ("site=dc2", False),
        ("a.b/empty=", True),
        ("site in (dc1, dc2),tier notin (a)", True),
        ("site notin (dc1)", False),
        ("site,!tier", True),
        ("tier", False),
        ("!site", False),
    ],
)
def test_kubectls_syntax(text, matches):
    assert selectors.matches(selectors.parse(text), {"site": "dc1", "a.b/empty": ""}) is matches


@pytest.mark.parametrize("text", ["site=a,", "=a", "site in a", "a b", "site=(a)", "site>1"])
def test_malformed(text):
    with pytest.raises(UserError, match="is not a label selector"):
        selectors.parse(text)
