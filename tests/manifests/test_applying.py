import json

import pytest

from addons.manifests import applying
from tests.support import fleet

LAST = "kubectl.kubernetes.io/last-applied-configuration"


@pytest.mark.parametrize(
    ("last", "ours", "spec"),
    [
        (None, False, {"old": 1, "patched": 1, "kept": 2}),
        (None, True, {"kept": 2}),
        ({"spec": {"old": 1, "kept": 1}}, True, {"patched": 1, "kept": 2}),
    ],
)
def test_three_way_merge(last, ours, spec):
    annotations = {LAST: json.dumps(last)} if last else {}
    live = fleet.config("a", spec={"old": 1, "patched": 1, "kept": 1}, uid="live", annotations=annotations)
    manifest = fleet.config("a", spec={"kept": 2}, uid="dumped") | {"status": {"secretRef": "dumped"}}
    result = applying.applied(live | {"status": {"secretRef": "live"}}, manifest, ours=ours)
    assert (result["spec"], result["metadata"]["uid"], result["status"]) == (
        spec,
        "live",
        {"secretRef": "live"},
    )


def test_a_server_side_apply_merges_a_keyed_list_item_by_item():
    def manager(name, *held):
        items = {f'k:{{"name":"{each}"}}': {".": {}, "f:name": {}, "f:value": {}} for each in held}
        return {"manager": name, "operation": "Apply", "fieldsV1": {"f:spec": {"f:variables": items}}}

    def holding(*names, **metadata):
        variables = [{"name": name, "value": 1} for name in names]
        return fleet.cluster("a", **metadata) | {"spec": {"variables": variables}}

    managers = [manager("mine", "kept", "dropped", "shared"), manager("other", "shared", "theirs")]
    live = holding("kept", "dropped", "shared", "theirs", managedFields=managers)
    assert applying.applied(live, holding("kept"))["spec"] == holding("kept", "shared", "theirs")["spec"]
    assert (
        applying.applied(live, holding("kept"), drops=applying.Drops.MOST)["spec"] == holding("kept")["spec"]
    )
