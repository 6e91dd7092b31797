"""A move or a restore changes no values, in whatever order the objects come."""

import pytest

from addons.core import objects
from addons.sandbox.api import ref
from tests.support import fleet, moving, paths
from tests.support.waiting import eventually

pytestmark = pytest.mark.flavours("ours")
PROXY = fleet.settings(httpProxy="proxy.example:3128")
DEFAULTS = (paths.ROOT / "testdata/tanzu/defaults/values.yaml").read_text()


def proxied(api, clusters):
    return all("proxy.example" in fleet.text(api, each) for each in clusters)


def test_a_move_keeps_the_values_until_the_profiles_match_or_are_accepted(controller, api, new_namespace):
    source, target = new_namespace(labels={"zone": "dmz"}), new_namespace()
    api.create(fleet.profile("base", {}))
    api.create(fleet.profile("dmz", PROXY, namespaceSelector={"matchLabels": {"zone": "dmz"}}))
    clusters = [api.create(fleet.cluster(name, source)) for name in ("accepts", "waits")]
    eventually(lambda: proxied(api, clusters))

    accepts, waits = moving.move(api, source, api, target)
    for cluster in (accepts, waits):
        message = fleet.wait_for_reason(api, fleet.generated_for(cluster), "ProfilesChanged")
        assert "profiles here (base) do not give what it had (base,dmz)" in message
    assert proxied(api, [accepts, waits])

    api.patch(
        fleet.generated_for(accepts), {"metadata": {"annotations": {"addons.internal/profiles": "accept"}}}
    )
    eventually(lambda: not proxied(api, [accepts]))
    kept = api.get(fleet.secret_of(waits))
    api.patch(ref("v1", "Namespace", target), {"metadata": {"labels": {"zone": "dmz"}}})
    fleet.wait_for_reason(api, fleet.generated_for(waits), "Rendered")
    assert api.get(kept) == kept
    api.patch(fleet.profile("base", {}), {"spec": {"template": fleet.deployment(concurrency=7)}})
    eventually(lambda: fleet.concurrency(api, waits) == 7)


def restored_config(cluster, **metadata):
    """As profiles generated it somewhere else."""
    labels = {"addons.internal/generated": "true", fleet.CLUSTER_LABEL: objects.name(cluster)}
    return objects.with_metadata(fleet.generated_for(cluster), labels=labels, **metadata) | {"spec": PROXY}


def test_a_config_that_is_restored_before_its_secret_is_not_layered_again(controller, api, namespace):
    clusters = [fleet.cluster(name, namespace) for name in ("generated", "inherits", "unrecorded")]
    record = {"addons.internal/profiles": "an-earlier-uid/base,dmz"}
    configs = [
        api.create(restored_config(clusters[0], annotations=record)),
        api.create(fleet.config_for(clusters[1], {"inheritProfiles": True}, annotations=record)),
        # As the first release stored it.
        api.create(restored_config(clusters[2])),
    ]
    api.create(fleet.profile("base", {}))
    for config in configs:
        fleet.wait_for_reason(api, config, "NoCluster")
    for cluster in clusters:
        api.create(cluster)
    for config in configs:
        fleet.wait_for_reason(api, config, "ProfilesChanged")
    assert [api.get(each)["spec"] for each in configs] == [each["spec"] for each in configs]
    # One of ours would stand in the way of the one that is still to be restored.
    assert not any(api.find(fleet.secret_of(each)) for each in clusters)

    api.create(fleet.profile("dmz", PROXY))
    eventually(lambda: proxied(api, clusters[::2]))
    # Only its Secret could show what the profiles gave a config that lies over them.
    assert not api.find(fleet.secret_of(clusters[1]))
    api.patch(configs[1], {"metadata": {"annotations": {"addons.internal/profiles": "accept"}}})
    eventually(lambda: proxied(api, clusters))


def test_a_secret_without_our_label_keeps_its_values_too(controller, api, namespace):
    alone, inherits = clusters = [fleet.cluster(name, namespace) for name in ("alone", "inherits")]
    kept = [api.create(fleet.secret_of(each, {"values.yaml": "proxy.example"})) for each in clusters]
    profile = api.create(fleet.profile("base", {}, labels={"layered": "yes"}))
    api.create(objects.with_metadata(alone, labels=profile["spec"]["clusterSelector"]["matchLabels"]))
    record = {"addons.internal/profiles": f"{objects.uid(api.create(inherits))}/gone"}
    config = api.create(fleet.config_for(inherits, {"inheritProfiles": True}, annotations=record))

    assert "no profile selects" in fleet.wait_for_reason(api, config, "ProfilesChanged")
    assert (
        "delete this Secret" in eventually(lambda: fleet.events(api, alone, "ProfilesChanged"))[0]["message"]
    )
    assert not api.find(fleet.generated_for(alone))
    assert [api.get(each) for each in kept] == kept

    api.delete(kept[0])
    eventually(lambda: fleet.text(api, alone) == DEFAULTS)
