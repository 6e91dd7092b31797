"""A config file that Accurate takes is taken, and any other gets line, key and cause."""

import pytest

from addons.core.objects import SECRET
from addons.core.problems import UserError
from tests.support import cli, docs, trees
from tests.support.world import parse


@pytest.mark.parametrize(
    "text",
    ["", "# nothing\n", "null", "{}", "labelKeys:\nwatches: []", "{}\n---\nx: y", "NamingPolicyRegexps: []"],
)
def test_empty_configs(text):
    config = parse(text)
    assert (config.watches, config.naming_policies, "a" in config.inherited.labels) == ({}, (), False)


def test_gos_leniencies():
    config = parse(
        "LABELKEYS: [12, yes, null]\n"
        "Watches:\n- {Version: v1, KIND: Secret, group: null}\n- {version: v1, kind: Secret}\n"
        "namingPolicies: [{match: ^a}, null]\n"
        "propagateLabelKeyExcludes: [accurate.cybozu.com/*]"
    )
    assert config.inherited.labels.select({"12": "", "true": "", "yes": ""}).keys() == {"12", "true"}
    assert config.watches == {SECRET: "config.yaml:3: Watches[0]"}
    assert [bool(policy.objection("b", "root")) for policy in config.naming_policies] == [True, False]


def test_the_shipped_and_documented_configs():
    shipped = parse(trees.SHIPPED_CONFIG.read_text())
    assert [kind.name for kind in shipped.watches] == ["Role", "RoleBinding", "Secret", "ResourceQuota"]
    assert SECRET in parse(docs.blocks("tenancy.md", "yaml")[0]).watches


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("- a", "1: must be a mapping"),
        ("\nlabelKey: []", "2: labelKey: unknown field; did you mean labelKeys?"),
        ("labelKeys: team", "1: labelKeys: must be a list"),
        ("labelKeys:\n- a\n- [b]", "3: labelKeys[1]: must be a string"),
        (
            "annotationKeys:\n- a[",
            "2: annotationKeys[0]: not a glob: a character class is malformed at character 2",
        ),
        ("propagateLabelKeyExcludes: ['\\']", "1: propagateLabelKeyExcludes[0]: not a glob: a backslash"),
        (
            "subNamespaceLabelKeys: [accurate.cybozu.com/x]",
            "1: subNamespaceLabelKeys[0]: keys under accurate",
        ),
        ("watches:\n- version: v1", "2: watches[0].kind: required"),
        ("watches:\n- kind: Secret\n  apiVersion: v1", "3: watches[0].apiVersion: unknown field"),
        ("namingPolicies:\n- match: a\n  root: (?=a)", "3: namingPolicies[0].root: not an RE2 expression"),
        ("labelKeys: []\nwatches: [", "2: "),
    ],
)
def test_faults(text, message):
    with pytest.raises(UserError) as raised:
        parse(text)
    assert f"config.yaml:{message}" in str(raised.value)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--tenancy-config", "absent.yaml"], "cannot read absent.yaml: No such file"),
        (["--tenancy-config", trees.SHIPPED_CONFIG, "--namespace", "a"], "cannot go with --namespace"),
        (["--tenancy-config", trees.SHIPPED_CONFIG, "--watch-filter", "a"], "cannot go with --namespace"),
        (["--tenancy-config", trees.SHIPPED_CONFIG], "--tenancy-config needs the webhooks"),
        (
            ["--tenancy-config", trees.SHIPPED_CONFIG, "--tenancy-without-webhooks=false"],
            "needs the webhooks",
        ),
        (["--tenancy-without-webhooks"], "needs --tenancy-config"),
        (["--webhook-allow-cascading-deletion"], "needs --tenancy-config"),
    ],
)
def test_flags_that_cannot_work(flags, message):
    done = cli.addons("run", *flags)
    assert (done.returncode != 0, message in done.stderr) == (True, True), done.stderr
