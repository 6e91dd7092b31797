"""After a move, a config that lies over profiles goes by what they give, and not by their names."""

import json

import pytest

from addons.core import objects
from tests.support import fleet, offline, templated
from tests.support.templated import cel

RECORD = "addons.internal/profiles"
CLUSTER = fleet.cluster("one")
INSTALL = {"package": "kc", "version": "2.0.0"}


def profile(addon, name, number, **template):
    if addon is offline.KAPP:
        return fleet.profile(name, fleet.deployment(concurrency=number) | template)
    return templated.profile(name, {"n": number}, **template)


def settle(addon, *contents):
    world = offline.world(*contents)
    [config] = world.all(addon.views.configs)
    offline.reconcile_config(world, config)
    return world, offline.now_in(world, config)


def moved(addon, source):
    """The Cluster, its config and its Secrets, as they arrive."""
    own = fleet.config_for(CLUSTER, {"inheritProfiles": True})
    world, config = settle(
        addon, CLUSTER, own if addon is offline.KAPP else templated.config_of(CLUSTER), *source
    )
    del (config := dict(config))["status"]
    keys = {
        objects.key(each) for view in (addon.views.secrets, addon.views.revisions) for each in world.all(view)
    }
    cluster = objects.with_metadata(CLUSTER, uid="at-the-target")
    owned = [config, *(world.whole(objects.SECRET, key) for key in sorted(keys))]
    return [cluster, *(objects.with_metadata(each, ownerReferences=[fleet.owner(cluster)]) for each in owned)]


def outcome(addon, *contents):
    """The reason, and whether any Secret's text changed or came."""
    world, config = settle(addon, *contents)
    before = {objects.name(each): each["data"] for each in contents if each["kind"] == "Secret"}
    after = [world.whole(objects.SECRET, objects.key(each)) for each in world.all(addon.views.secrets)]
    return fleet.condition(config)["reason"], any(
        before.get(objects.name(each)) != each["data"] for each in after
    )


@pytest.mark.parametrize("addon", [offline.KAPP, offline.TEMPLATED], ids=["kapp", "templated"])
@pytest.mark.parametrize(
    ("target", "reason"),
    [
        ([("base", 2)], "Rendered"),
        ([("renamed", 2)], "Rendered"),
        ([("base", 1), ("later", 2)], "Rendered"),
        ([("base", 1)], "ProfilesChanged"),
        ([], "ProfilesChanged"),
    ],
)
def test_a_move_changes_no_values(addon, target, reason):
    arrived = moved(addon, [profile(addon, "base", 2)])
    assert outcome(addon, *arrived, *(profile(addon, *each) for each in target)) == (reason, False)


@pytest.mark.parametrize(("version", "reason"), [("2.0.0", "Rendered"), ("1.0.0", "ProfilesChanged")])
def test_an_older_version_of_the_package_counts(version, reason):
    addon = offline.TEMPLATED
    arrived = moved(addon, [profile(addon, "base", 2, install=INSTALL)])
    target = profile(addon, "base", 2, install=INSTALL | {"version": version})
    assert outcome(addon, *arrived, target) == (reason, False)


@pytest.mark.parametrize("number", [1, 2])
def test_a_config_that_comes_before_its_secret(number):
    addon = offline.TEMPLATED
    cluster, config, _ = moved(addon, [profile(addon, "base", 2)])
    assert outcome(addon, cluster, config, profile(addon, "base", number)) == ("ProfilesChanged", False)
    accepted = objects.with_annotations(config, {RECORD: "accept"})
    assert outcome(addon, cluster, accepted, profile(addon, "base", number)) == ("Rendered", True)


def test_a_move_changes_no_values_even_if_the_cluster_has_changed():
    addon, base = offline.TEMPLATED, templated.profile("base", {"a": cel("cluster.metadata.labels")})
    cluster, *others = moved(addon, [base])
    assert outcome(addon, objects.with_metadata(cluster, labels={"a": "b"}), *others, base) == (
        "ProfilesChanged",
        False,
    )


def test_a_change_that_a_rollout_held_back_is_what_the_profiles_gave():
    addon = offline.TEMPLATED
    old, new = (profile(addon, "base", number, install=INSTALL) for number in (1, 2))
    *arrived, revision, values = sorted(moved(addon, [old]), key=is_values)
    pending = objects.annotations(max(moved(addon, [new]), key=is_values))["addons.internal/revision"]
    [(key, record)] = objects.annotations(revision).items()
    record = json.dumps(json.loads(record) | {"gate": {"pending": pending}})
    assert outcome(addon, *arrived, revision, values, new)[0] == "ProfilesChanged"
    waiting = objects.with_annotations(revision, {key: record})
    assert outcome(addon, *arrived, waiting, values, new)[0] == "Rendered"


def is_values(obj):
    return objects.name(obj).endswith("-data-values")
