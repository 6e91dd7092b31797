"""Tenancy across starts and stops, with other flags, and with what was done while it was not running."""

import pytest

from addons.core import objects
from addons.sandbox import ports
from addons.sandbox.api import ApiError, ref
from tests.support import cli, fleet, trees, webhooks
from tests.support.trees import CREATED_BY, FINALIZER, PARENT, TEMPLATE, TYPE
from tests.support.waiting import consistently, eventually

ours_only = pytest.mark.flavours("ours")
ROOT = {TYPE: "root"}


def going(api, name):
    found = api.find(trees.namespace(name))
    return not found or objects.is_deleting(found)


def idle(controller):
    return not controller.metric("workqueue_depth") and not controller.metric(
        "controller_runtime_active_workers"
    )


def test_a_start_adopts_accurates_work_and_mends_only_what_changed_meanwhile(
    plane, api, new_namespace, start_controller, cleanup, tmp_path
):
    root = new_namespace(labels=ROOT | {"team": "a"})
    child = f"{root}-child"
    for obj in (
        trees.namespace(child, {PARENT: root, "team": "a", "dropped": "since", **CREATED_BY}),
        *(trees.copy(name, child, root) for name in ("same", "edited", "orphan")),
        trees.copy("once", child, root, "create"),
    ):
        api.apply(obj, manager="accurate-controller")
    api.patch_status(api.create(trees.sub(child, root, finalizers=[FINALIZER])), {"observedGeneration": 1})
    api.create(trees.source("same", root))
    api.create(trees.source("edited", root, data={"other": "two"}))
    left = new_namespace(labels={PARENT: f"{root}-right"})
    api.create(trees.namespace(f"{root}-right", {PARENT: left}))
    api.create(trees.source("circling", left))
    flags = (
        "--tenancy-without-webhooks",
        "--tenancy-config",
        trees.write_config(tmp_path / "config.yaml", labelKeys=["team"]),
    )
    cleanup.enter_context(plane.components("tenancy"))

    def writes_of_a_start():
        mark = plane.mark()
        controller = start_controller(plane, *flags)
        eventually(lambda: idle(controller) and not api.find(fleet.secret("orphan", child)))
        controller.kill()
        ours = (root, child, left, f"{root}-right")
        return sorted((one.verb, one.name) for one in mark.writes() if {one.namespace, one.name} & {*ours})

    assert writes_of_a_start() == [("delete", "orphan"), ("patch", "edited"), ("patch", child)]
    assert api.get(fleet.secret("edited", child))["data"] == {"other": fleet.b64("two")}
    assert "dropped" not in objects.labels(api.get(trees.namespace(child)))
    assert writes_of_a_start() == []


def test_a_cascade_goes_down_sub_namespaces_but_never_through_a_cluster(plane, api, new_namespace, cleanup):
    cleanup.enter_context(trees.running(plane, trees.SHIPPED_CONFIG, "--webhook-allow-cascading-deletion"))
    root, template = new_namespace(labels=ROOT), new_namespace(labels={TYPE: "template"})
    new_namespace(labels={TEMPLATE: template})
    top, bottom = f"{root}-top", f"{root}-bottom"
    for name, parent in ((top, root), (bottom, top)):
        api.create(trees.sub(name, parent))
        eventually(lambda name=name: api.get(trees.namespace(name)))
    unclaimed = new_namespace(labels={PARENT: top})
    api.create(fleet.cluster("survivor", unclaimed))
    cluster = api.create(fleet.cluster("prod", bottom))

    with pytest.raises(ApiError, match="while it has instances"):
        api.delete(trees.namespace(template))
    with pytest.raises(ApiError, match=rf"Clusters would be deleted with it \({bottom}/prod\)"):
        api.delete(trees.sub(top, root))
    api.delete(trees.namespace(root))
    eventually(lambda: objects.is_deleting(api.get(trees.sub(top, root))))
    consistently(lambda: not going(api, top), 0.5)

    api.delete(cluster)

    eventually(lambda: going(api, bottom) and not api.find(trees.sub(top, root)))
    assert not going(api, unclaimed)


@ours_only
def test_without_webhooks_the_finalizer_is_added_and_still_guards_clusters(
    plane, api, new_namespace, start_controller, cleanup
):
    cleanup.enter_context(plane.components("tenancy"))
    start_controller(plane, "--tenancy-config", trees.SHIPPED_CONFIG, "--tenancy-without-webhooks")
    root = new_namespace(labels=ROOT)
    sub = api.create(trees.sub(child := f"{root}-child", root))
    eventually(lambda: api.get(sub)["status"]["observedGeneration"] > 0)
    cleanup.callback(api.delete, api.create(fleet.cluster("prod", child)))

    api.delete(sub)

    assert f"{child}/prod" in eventually(lambda: fleet.events(api, sub, "HoldsClusters"))[0]["message"]
    assert objects.finalizers(api.get(sub)) == [FINALIZER]
    assert not going(api, child)


@ours_only
def test_deleting_the_crd_deletes_no_namespace(flavour, new_plane, start_controller, cleanup):
    plane = new_plane(flavour, garbage_collector=False)
    api = plane.api
    cleanup.enter_context(plane.components("tenancy"))
    start_controller(plane, "--tenancy-config", trees.SHIPPED_CONFIG, "--tenancy-without-webhooks")
    api.create(trees.namespace("root", ROOT))
    sub = api.create(trees.sub("child", "root"))
    eventually(lambda: api.get(sub)["status"]["observedGeneration"] > 0)
    crd = ref("apiextensions.k8s.io/v1", "CustomResourceDefinition", "subnamespaces.accurate.cybozu.com")

    api.delete(crd)

    eventually(lambda: not api.find(crd), timeout=30)
    assert not going(api, "child")


@ours_only
def test_a_waiting_claim_does_not_adopt_the_orphans_of_another_tree(plane, api, new_namespace, cleanup):
    cleanup.enter_context(trees.running(plane, trees.SHIPPED_CONFIG, "--webhook-allow-cascading-deletion"))
    ours, theirs = new_namespace(labels=ROOT), new_namespace(labels=ROOT)
    lost = api.create(trees.namespace(name := f"{theirs}-lost", {PARENT: theirs}))
    orphan = new_namespace(labels={PARENT: name})
    claim = api.create(trees.sub(name, ours))
    eventually(lambda: fleet.condition(api.get(claim), "Stalled"))

    api.delete(lost)

    eventually(lambda: "would adopt" in fleet.condition(api.get(claim), "Stalled")["message"], timeout=40)
    assert not api.find(lost)
    api.patch(trees.namespace(orphan), {"metadata": {"labels": {PARENT: theirs}}})
    eventually(lambda: objects.labels(api.get(lost))[PARENT] == ours, timeout=20)


@ours_only
def test_an_outage_blocks_only_namespaces_with_an_accurate_label(plane, api, new_namespace):
    root = trees.namespace(new_namespace(labels=ROOT))
    with webhooks.installed(plane, f"https://{ports.HOST}:{ports.free_port()}", "tenancy"):
        plain = trees.namespace(new_namespace())
        api.patch(plain, {"metadata": {"labels": {"team": "a"}}})
        api.patch_status(root, {"conditions": []})
        for blocked in (
            lambda: new_namespace(labels={trees.A + "anything": ""}),
            lambda: api.patch(plain, {"metadata": {"labels": ROOT}}),
            lambda: api.patch(root, {"metadata": {"labels": {TYPE: None}}}),
            lambda: api.delete(root),
            lambda: api.create(trees.sub("child", objects.name(root))),
        ):
            with pytest.raises(ApiError, match="failed calling webhook"):
                blocked()
        api.delete(plain)


@ours_only
@pytest.mark.parametrize(
    ("watch", "message"),
    [
        ("{version: v1, kind: Secrit}", "config.yaml:2: watches[0]: the API server has no kind Secrit in v1"),
        ("{version: v1, kind: Node}", "config.yaml:2: watches[0]: Node is not namespaced"),
        ("{version: v1, kind: Service}", "get, create, patch, delete, list, watch on services"),
    ],
)
def test_a_kind_that_cannot_be_propagated_fails_the_start(plane, tmp_path, watch, message):
    (tmp_path / "config.yaml").write_text(f"watches:\n- {watch}\n")
    done = cli.addons(
        *("run", "--kubeconfig", plane.controller_kubeconfig, "--tenancy-config", tmp_path / "config.yaml"),
        *("--tenancy-without-webhooks", "--health-addr", "0", "--metrics-bind-addr", "0"),
    )
    assert done.returncode != 0
    assert message in done.stderr
