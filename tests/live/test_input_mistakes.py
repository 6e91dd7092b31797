"""Slips on a cluster with no webhook: the server refuses what it can, and the controller what is stored."""

import copy

import pytest

from addons.sandbox.api import ApiError, ref
from tests.support import fleet, staging
from tests.support.templated import config_of, profile, secret_of, values
from tests.support.waiting import consistently, eventually

COMMA = {"matchExpressions": [{"key": "env", "operator": "In", "values": ["prod, staging"]}]}


def is_taken(api, obj):
    try:
        return bool(api.create(obj, dry_run=True))
    except ApiError:
        return False


def test_slips_do_no_harm(new_plane, start_controller):
    plane = new_plane(garbage_collector=False)
    api = plane.api
    probe = profile("probe", {})
    probe["spec"]["clusterSelector"] = COMMA
    for bad, words in (
        (probe, "one label value such as prod"),
        (profile("bad", {}, labels={"env=prod": "a"}), "a label key such as env"),
        (staging.rollout("bad", settle="1d"), "such as 90s, 1h30m or 24h"),
    ):
        with pytest.raises(ApiError, match=words):
            api.create(bad)

    start_controller(plane)
    old = api.create(fleet.cluster("old", "default", labels={"env": "prod"}))
    api.create(profile("base", {"name": "{{ .Cluster.metadata.name }}"}))
    prod = api.create(profile("prod", {"replicas": 3}, labels={"env": "prod"}))
    expected = {"name": "{{ .Cluster.metadata.name }}", "replicas": 3}
    eventually(lambda: values(api, old) == expected)
    eventually(lambda: "another tool's template" in str(api.get(config_of(old)).get("status")))

    # As the last release's CRD would, let the selector be stored.
    crd = ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", "addonprofiles.addons.internal")
    strict = api.get(crd)["spec"]["versions"]
    lax = copy.deepcopy(strict)
    spec = lax[0]["schema"]["openAPIV3Schema"]["properties"]["spec"]["properties"]
    requirement = spec["clusterSelector"]["properties"]["matchExpressions"]["items"]
    requirement["properties"]["values"]["items"] = {"type": "string"}
    api.patch(crd, {"spec": {"versions": lax}})
    eventually(lambda: is_taken(api, probe))
    api.patch(prod, {"spec": {"clusterSelector": COMMA | {"matchLabels": None}}})
    api.patch(crd, {"spec": {"versions": strict}})
    eventually(lambda: not is_taken(api, probe))

    api.patch(prod, {"spec": {"template": {"values": {"replicas": 4}}}})
    for obj in (prod, config_of(old)):
        assert "'prod, staging' is not one label value" in fleet.wait_for_reason(api, obj, "InvalidInput")
    new = api.create(fleet.cluster("new", "default", labels={"env": "staging"}))
    eventually(lambda: fleet.events(api, new, "InvalidInput"))
    assert (values(api, old), api.find(secret_of(new))) == (expected, None)

    mended = {"matchExpressions": [{"key": "env", "operator": "In", "values": ["prod", "staging"]}]}
    api.patch(prod, {"spec": {"clusterSelector": mended}})
    eventually(lambda: values(api, old) == values(api, new) == expected | {"replicas": 4})

    waves = [{"name": "all"}, {"name": "canary", "clusterSelector": {"matchLabels": {"ring": "canary"}}}]
    rollout = api.create(staging.rollout("fleet", waves=waves, clusterSelector={}))
    assert "wave canary can never have a Cluster" in fleet.wait_for_reason(api, rollout, "Unsupported")
    api.patch(prod, {"spec": {"template": {"values": {"replicas": 5}}}})
    eventually(lambda: "AddonRollout fleet" in str(api.get(config_of(old))["status"]))
    consistently(lambda: values(api, old)["replicas"] == 4)

    api.patch(prod, {"spec": {"template": {"values": {"site": {"$CEL": "cluster.metadata.name"}}}}})
    assert "write exactly $cel" in fleet.wait_for_reason(api, prod, "InvalidInput")
