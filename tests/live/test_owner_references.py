"""Owner references outlast the retirement of a version of Cluster."""

import pytest

from addons.core import objects
from addons.sandbox.api import ref
from tests.support import fleet, paths
from tests.support.waiting import eventually

pytestmark = pytest.mark.flavours("ours")
DEFAULTS = (paths.ROOT / "testdata/tanzu/defaults/values.yaml").read_text()


def crd(name):
    return ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", name)


def test_owners_move_to_the_newest_version_so_that_the_collector_can_follow(new_plane, start_controller):
    plane = new_plane(garbage_collector=False)
    api, namespace = plane.api, plane.new_namespace()
    clusters = [api.create(fleet.cluster(name, namespace)) for name in ("configured", "left")]
    old = [[fleet.owner(each, apiVersion="cluster.x-k8s.io/v1beta1")] for each in clusters]
    owned = [api.create(fleet.config_for(clusters[0], ownerReferences=old[0]))] + [
        api.create(
            fleet.secret_of(
                cluster,
                {"values.yaml": DEFAULTS},
                ownerReferences=owners,
                labels={fleet.OUR_LABEL: "kapp-controller"},
            )
        )
        for cluster, owners in zip(clusters, old, strict=True)
    ]
    start_controller(plane)
    eventually(
        lambda: all(objects.owners(api.get(each))[0]["apiVersion"] == fleet.CLUSTER[0] for each in owned)
    )
    assert not fleet.events(api, owned[0], "Repaired")

    clusters_crd = api.get(crd("clusters.cluster.x-k8s.io"))
    clusters_crd["spec"]["versions"][0]["served"] = False
    api.replace(clusters_crd)
    plane.start_controller_manager()
    for cluster in clusters:
        api.delete(cluster)
    eventually(lambda: not any(map(api.find, owned)))
