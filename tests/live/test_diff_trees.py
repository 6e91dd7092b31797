"""`diff` and `render` on namespace trees. Each file is then applied, to see that they were right."""

import json

import pytest

from addons.core import objects
from addons.preview.settings import PlanSettings
from addons.sandbox import pki
from tests.support import fleet, offline, tenants, trees
from tests.support.tenants import running, tenancy  # noqa: F401
from tests.support.waiting import eventually

pytestmark = pytest.mark.flavours("ours")
OLD, NEW = pki.ca_pem("Old Root"), pki.ca_pem("New Root")


@pytest.fixture(autouse=True)
def _sweep_trees(plane):
    """Later tests share the plane, and their controllers would serve what is left here."""
    yield
    for name in set(map(objects.namespace, plane.api.list(*fleet.CLUSTER))):
        plane.sweep(name)


@pytest.fixture
def diff(plane):
    def run(*arguments, kubeconfig=plane.kubeconfig):
        done = offline.addons("diff", *arguments, "-ojson", "--kubeconfig", kubeconfig)
        report = json.loads(done.stdout)
        changing = [each["namespace"] for each in report["clusters"] if each["valuesChange"]]
        return done.returncode, changing, " ".join(report["unknown"])

    return run


def root_ca(root, pem):
    return trees.source("corp-ca", root, data={"ca.crt": pem})


def grow(plane, pem=OLD, **labels):
    """A root with a CA, a child and a grandchild."""
    tenant = tenants.Tenant(plane, labels=labels)
    plane.api.apply(root_ca(tenant.root, pem))
    child = tenant.child()
    return tenant.root, child, tenant.child(child)


def trusted(api, cluster):
    return fleet.values(api, cluster)["kappController"]["config"]["caCerts"]


def test_a_ca_at_the_root_reaches_the_clusters_below(plane, api, diff, manifest):
    root, _, leaf = grow(plane)
    cluster, _ = fleet.settled_pair(api, leaf, "one", fleet.ca_source())
    assert diff(manifest(root_ca(root, OLD)), "-n", root) == (0, [], "")

    path = manifest(root_ca(root, NEW))
    in_root = plane.kubeconfig_for(plane.service_account_token(root, reader(plane, root)), namespace=root)
    status, changing, unknown = diff(path, kubeconfig=in_root)
    assert (status, changing, "you may not list namespaces" in unknown) == (2, [], True)
    assert diff(path) == diff(path, "-n", root) == (1, [leaf], "")
    api.apply(root_ca(root, NEW))
    eventually(lambda: trusted(api, cluster) == NEW)
    assert diff(path, "-n", root) == (0, [], "")

    # An edit to a copy is put back.
    edit = trees.copy("corp-ca", leaf, "anywhere", data={"ca.crt": OLD})
    assert diff(manifest(edit), "-n", leaf) == (0, [], "")
    api.apply(edit)
    tenants.reaches(api, [leaf], {"ca.crt": NEW}, "corp-ca")


def reader(plane, namespace):
    plane.api.create(trees.ref("v1", "ServiceAccount", "reader", namespace))
    user = f"system:serviceaccount:{namespace}:reader"
    plane.api.create(tenants.cluster_role(namespace, ("*", ["*"], ["list", "get"])))
    plane.api.create(trees.binding("reader", namespace, namespace, user))
    eventually(lambda: plane.allows("list", "secrets", user=user, namespace=namespace))
    return "reader"


def test_a_namespace_that_moves_takes_the_new_trees_ca(plane, api, diff, manifest):
    (_, child, leaf), (other, _, _) = grow(plane), grow(plane, NEW)
    cluster, _ = fleet.settled_pair(api, leaf, "one", fleet.ca_source())
    moved = trees.namespace(child, {trees.PARENT: other})
    assert diff(manifest(moved)) == (1, [leaf], "")
    api.apply(moved)
    eventually(lambda: trusted(api, cluster) == NEW)


def test_a_new_sub_namespace_gets_what_render_and_diff_said(plane, api, diff, manifest):
    root, name = grow(plane)[0], tenants.unique("new")
    cluster = fleet.cluster("one", name)
    sub, config = trees.sub(name, root), fleet.config_for(cluster, fleet.ca_source())
    assert diff(manifest(sub, cluster, config)) == (1, [name], "")
    path = manifest(root_ca(root, OLD), sub, cluster, config)
    rendered = offline.addons("render", "--values", path)
    assert (rendered.returncode, rendered.stderr) == (0, "")
    assert "CN=Old Root" in offline.addons("explain", "one", "-f", path).stdout

    api.create(sub)
    eventually(lambda: api.find(trees.namespace(name)))
    api.create(cluster), api.create(config)
    eventually(lambda: fleet.text(api, cluster) == rendered.stdout)


def test_a_profile_reads_inherited_labels(plane, api, diff, manifest, cleanup, tmp_path, monkeypatch):
    root, _, leaf = grow(plane, team="old", private="old")
    cluster = api.create(fleet.cluster("one", leaf))
    selectors = [{"matchLabels": {key: root}} for key in ("team", "private", "unseen")]
    for number, selector in enumerate(selectors, 7):
        profile = fleet.profile(
            f"p{number}", fleet.deployment(concurrency=number), namespaceSelector=selector
        )
        cleanup.callback(api.delete, api.create(profile))

    def labelled(**labels):
        return trees.namespace(root, {trees.TYPE: "root", "team": "old", "private": "old"} | labels)

    # The tree shows that tenancy passes `team` on and `private` not. Only its config can tell of `unseen`.
    assert diff(manifest(labelled(unseen=root)), "-n", root) == (0, [], "")
    with monkeypatch.context() as unpublished:
        unpublished.setattr(PlanSettings, "tenancy_config", "")
        assert diff(manifest(labelled(private=root)), "-n", root) == (0, [], "")
        status, _, unknown = diff(manifest(labelled(unseen=root)), "-n", root)
        assert (status, "assumed that tenancy passes on the label unseen" in unknown) == (1, True)
    config = trees.write_config(tmp_path / "config.yaml", labelKeys=["unseen"])
    everything = labelled(team=root, private=root, unseen=root)
    assert diff(manifest(labelled(unseen=root)), "-n", root, "--tenancy-config", config) == (1, [leaf], "")
    assert diff(manifest(everything), "-n", root) == (1, [leaf], "")
    assert diff(manifest(labelled(team=root)), "-n", root) == (1, [leaf], "")
    api.apply(everything)
    eventually(lambda: fleet.concurrency(api, cluster) == 7)
