import json
import random

import pytest
import yaml

from addons.cli import diff_sections, output
from addons.preview import forecast
from addons.report import diff, grouping
from addons.report.changes import ClusterChange, FieldChange, ObjectChange
from tests.support import fleet, offline, paths

BUNDLE = next(
    each["data"]["bundle.pem"]
    for each in yaml.safe_load_all((paths.ROOT / "testdata/fleet/references/input.yaml").read_text())
    if each["kind"] == "ConfigMap"
)
END = "-----END CERTIFICATE-----\n"
CA_B, CA_A = (each[each.index("-----BEGIN") :] + END for each in BUNDLE.split(END)[:2])


@pytest.fixture
def printed(capsys):
    def run(clusters):
        for line in diff_sections.lines(grouping.groups(clusters, values=True)):
            output.line(line.text)
        return capsys.readouterr().out

    return run


def compared(snapshot):
    return diff.compare(forecast.forecast([offline.KAPP], snapshot), None, lambda _: True).clusters


def edited(**specs):
    """The changes when each named cluster's config goes from one spec to the other."""
    clusters = {name: fleet.cluster(name) for name in specs}
    configs = (fleet.config_for(clusters[name], old) for name, (old, _) in specs.items())
    snapshot = offline.world(*clusters.values(), *configs)
    for outlook in forecast.forecast([offline.KAPP], snapshot).configs:
        snapshot.play(outlook.plan.writes)
    for name, (_, new) in specs.items():
        snapshot.put(offline.stored(fleet.config_for(clusters[name], new)))
    return compared(snapshot)


def test_a_new_profile_is_one_block_and_a_line_for_each_cluster(printed):
    clusters = [fleet.cluster(f"c{n}", f"team{n % 3}", cidr=f"10.{n}.0.0/16") for n in range(50)]
    changes = compared(offline.world(*clusters, fleet.profile("all", {})))
    text = printed(changes)
    assert text.count("create Secret <namespace>/<cluster>-kapp-controller-data-values") == 1
    assert all(f"+ 10.{n}.0.10   (team{n % 3}/c{n})\n" in text for n in range(50))
    assert len(text.splitlines()) < len(printed(changes[:1]).splitlines()) + 60
    assert "<" not in printed(changes[:1])


def test_other_fields_make_another_group_and_other_values_do_not(printed):
    def number(n):
        return fleet.deployment(concurrency=n)

    changes = edited(a=({}, fleet.deployment(apiPort=1)), b=(number(1), number(9)), c=(number(2), number(9)))
    assert printed(changes).splitlines()[:7] == [
        "2 clusters: fleet/b, fleet/c",
        "  update Secret <namespace>/<cluster>-kapp-controller-data-values",
        "    kappController.deployment.concurrency",
        "      - 1   (fleet/b)",
        "      - 2   (fleet/c)",
        "      + 9",
        "fleet/a",
    ]


def test_passwords_that_differ_are_told_apart_and_never_shown(printed, capsys):
    def proxy(password):
        return fleet.settings(httpProxy=f"http://me:{password}@proxy.example:3128")

    old = proxy("hunter0")
    changes = edited(a=(old, proxy("hunter1")), b=(old, proxy("hunter2")), c=(old, proxy("hunter1")))
    assert printed(changes).splitlines()[3:] == [
        "      - http://***@proxy.example:3128",
        "      + http://***@proxy.example:3128   (variant 1 of what is not shown, on fleet/a, fleet/c)",
        "      + http://***@proxy.example:3128   (variant 2 of what is not shown, on fleet/b)",
    ]
    output.data(changes, "json")
    assert list(json.loads(capsys.readouterr().out)[0]) == ["namespace", "cluster", "valuesChange", "changes"]


def test_a_rotation_is_the_same_whatever_stays_but_not_whatever_is_hidden(printed):
    def cas(*texts):
        return fleet.settings(caCerts="".join(texts))

    same = {"a": (cas(CA_A), cas(CA_A, CA_B)), "b": ({}, cas(CA_B))}
    assert len(printed(edited(**same)).splitlines()) == 4
    assert "variant 2 of what is not shown, on fleet/c" in printed(edited(**same, c=({}, cas("# x\n", CA_B))))


def install(name, old, new):
    def values(digits):
        return [{"secretRef": {"name": f"{name}-kapp-controller-{digits}"}}]

    field = FieldChange("spec.values", values(old), values(new))
    changes = [
        ObjectChange("create", f"Secret fleet/{name}-kapp-controller-{new}", [FieldChange("x", None, 1)], []),
        ObjectChange("update", f"PackageInstall fleet/{name}-kapp-controller-addon", [field], []),
    ]
    return ClusterChange("fleet", name, True, changes, changes)


def test_secrets_that_are_named_after_their_content_group(printed):
    changes = [install("a", "0123456789", "abcdef0123"), install("kapp", "1111111111", "2222222222")]
    assert printed(changes).splitlines()[4:] == [
        "  update PackageInstall <namespace>/<cluster>-kapp-controller-addon",
        "    spec.values",
        '      - {"secretRef": {"name": "<cluster>-kapp-controller-<hash>"}}',
        '      + {"secretRef": {"name": "<cluster>-kapp-controller-<new hash>"}}',
    ]


@pytest.mark.parametrize("seed", range(30))
def test_every_clusters_change_can_be_read_back_from_its_group(seed):
    chance, expected, clusters = random.Random(seed), set(), []
    for name in "abcdef":
        pool = [None, 1, True, "a", name, f"{name}-x", ["p", "q"], ["q", "p"]]
        fields = [
            FieldChange(each, *chance.sample(pool, 2)) for each in chance.sample("xy", chance.randint(1, 2))
        ]
        change = ObjectChange(chance.choice(["create", "update"]), f"Secret ns/{name}-s", fields, [])
        clusters.append(ClusterChange("ns", name, True, [change], [change]))
        for field in fields:
            sides = enumerate(grouping.sides(field))
            expected |= {(name, change.action, field.field, n, repr(items)) for n, items in sides if items}
    assert expected == {
        (key.name, change.action, field.field, n, repr(side.items).replace("<cluster>", key.name))
        for group in grouping.groups(clusters, values=True)
        for change in group.changes
        for field in change.fields
        for n, sides in enumerate((field.old, field.new))
        for side in sides
        for key in side.clusters
    }
