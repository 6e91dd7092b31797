"""Globs and naming policies mean what they mean in Go."""

import fnmatch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from addons.tenancy.naming import NamingPolicy
from addons.tenancy.patterns import BadPattern, Globs, Regexp


@pytest.mark.parametrize(
    ("glob", "matches", "misses"),
    [
        ("team", ["team"], ["Team", "teams", "my-team", "team\n"]),
        ("*", ["", "a.b"], ["a/b"]),
        ("*kubernetes.io/*", ["app.kubernetes.io/name", "kubernetes.io/"], ["kubernetesXio/a"]),
        ("a?c", ["abc", "aéc"], ["a/c", "ac"]),
        ("[a-cx]", ["b", "x"], ["d", "-"]),
        ("[^a-c]", ["d", "/"], ["a", ""]),
        ("[!a]", ["!", "a"], ["b"]),
        (r"[\]\-*]", ["]", "-", "*"], ["\\"]),
        ("[z-a]", [], ["a", "m", "z"]),
        ("[^z-a]", ["m"], [""]),
        (r"\*]", ["*]"], ["a]"]),
        ("*/*", ["a/b"], ["accurate.cybozu.com/parent", "internal.accurate.cybozu.com/conditions"]),
        # A backtracking matcher would never finish this one.
        ("*a" * 40 + "b", ["a" * 300 + "b"], ["a" * 300]),
    ],
)
def test_globs(glob, matches, misses):
    assert [key for key in matches + misses if key in Globs([glob])] == matches


@pytest.mark.parametrize("glob", ["[", "[]", "[^]", "[]a]", "[a", "[-a]", "[a-]", "[a-b-c]", "a\\", "[a\\"])
def test_malformed_globs(glob):
    with pytest.raises(BadPattern, match="at character"):
        Globs([glob])


@given(st.text("ab*?/", max_size=6), st.text("ab/", max_size=6))
def test_wildcards_match_within_each_segment(glob, key):
    globs, segments = glob.split("/"), key.split("/")
    expected = len(globs) == len(segments) and all(map(fnmatch.fnmatchcase, segments, globs))
    assert (key in Globs([glob])) == expected


@given(st.text(max_size=20))
def test_an_escaped_key_matches_itself_alone(key):
    globs = Globs(["".join("\\" + character for character in key)])
    assert (key in globs, key + "x" in globs) == (True, False)


@given(st.text("a-z[]^\\*?/(", max_size=8))
def test_any_text_is_a_glob_or_has_its_fault_located(glob):
    try:
        Globs([glob])
    except BadPattern as error:
        assert "at character" in str(error)


@pytest.mark.parametrize(
    ("expression", "template", "text", "expansions"),
    [
        ("^org-(?P<unit>.+)$", "^${unit}-|$unit|$1|$0", "org-pay", ["^pay-|pay|pay|org-pay"]),
        ("(a)", "$1x ${1}x $2 $nobody $01", "a", [" ax   "]),
        ("(a)", "$$1 ^a$ ${1 $-", "a", ["$1 ^a$ ${1 $-"]),
        ("(a)|(b)", "[$1,$2]", "ab", ["[a,]", "[,b]"]),
        ("a*", "<$0>", "baab", ["<>", "<aa>", "<>"]),
        (".*", "$0", "root", ["root"]),
        ("x", "$0", "root", []),
    ],
)
def test_expansions(expression, template, text, expansions):
    assert Regexp(expression).expansions(template, text) == expansions


@pytest.mark.parametrize(
    ("root", "match", "name", "allowed"),
    [
        ("^org-(?P<unit>.+)$", "^${unit}-", "pay-dev", True),
        ("^org-(?P<unit>.+)$", "^${unit}-", "dev", False),
        ("pay", "ev", "devel", True),
        ("^other$", "^never$", "dev", True),
        ("[op]", "$0", "top", True),
        ("[op]", "$0", "pot", False),
        ("org", "(", "dev", False),
        ("org", "^(a+)+$", "a" * 62 + "b", False),
    ],
)
def test_naming_policies_under_the_root_org_pay(root, match, name, allowed):
    assert (NamingPolicy(root, match).objection(name, "org-pay") is None) == allowed
