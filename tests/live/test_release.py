"""Today's code on what the release stored, and the parts of the release's surface that need a server."""

import collections
import functools
import json
import sys

import pytest
import yaml

from addons.core import objects
from addons.sandbox import pki, processes
from addons.sandbox.api import ApiError, ref
from tests.support import cli, fleet, manifests, paths, release, staging, templated, trees
from tests.support.waiting import eventually

STORED = release.load("stored.yaml")
CRD = ("apiextensions.k8s.io/v1", "CustomResourceDefinition")
# What the example's author adds to run it. The release did not promise these lines.
REGISTRATION = """
import sys

from addons.cli import run
from addons.runtime import process

process.run(run.main.values(run.main.make_context("run", sys.argv[1:]))["settings"], [RangesController()])
"""


@pytest.fixture
def restored(new_plane, cleanup):
    """`restored()` is a plane with the release's objects, under today's manifests."""

    def make():
        plane = new_plane(garbage_collector=False)
        plane.install_crds(*paths.CARVEL_CRDS)
        cleanup.enter_context(plane.components("install", "tenancy"))
        release.restore(plane.api, STORED)
        return plane

    return make


def go_back_to_the_release(plane):
    """Leave no kind, field or right that came later."""
    api = plane.api
    ours = [crd for crd in api.list(*CRD) if crd["spec"]["group"] != "cluster.x-k8s.io"]
    for obj in (*ours, *(obj for obj in manifests.build() if obj["apiVersion"].startswith(trees.RBAC))):
        api.delete(obj)
    eventually(lambda: not any(map(api.find, ours)))
    plane.install_crds(release.FOLDER / "crds")
    for obj in release.load("rbac.yaml"):
        api.apply(obj)


def everything(api):
    return release.everything(api, STORED)


def wait_until_all_is_reconciled(controller):
    count = collections.Counter(obj["kind"] for obj in STORED)
    at_least = {
        "kappcontrollerconfig": count["KappControllerConfig"],
        "kappcontrollerprofile-status": count["KappControllerProfile"],
        "subnamespace": count["SubNamespace"],
        "namespace": 1,
        "propagate-secret": 1,
        f"propagate-rolebinding.{trees.RBAC}": 1,
    }

    def done():
        for name, number in at_least.items():
            finished = controller.metric("controller_runtime_reconcile_total", controller=name) or 0
            assert finished >= number, name
        assert controller.metric("addons_configs", reason="Paused") == 1
        assert controller.metric("addons_configs", reason="Rendered") == count["KappControllerConfig"] - 1
        busy = ("workqueue_depth", "controller_runtime_active_workers")
        return not any(sample.value for sample in controller.samples() if sample.name in busy)

    eventually(done)
    assert controller.metric("controller_runtime_reconcile_errors_total") == 0


def take_the_install(found):
    """Remove, and return by the end of their names, the objects of the one Cluster that has an install."""
    prefix = "carvel-kapp-controller-"
    return {key[2].removeprefix(prefix): found.pop(key) for key in list(found) if key[2].startswith(prefix)}


def check_the_install(before, after):
    """Its values gain one key, and its PackageInstall names a stored revision."""
    assert all(objects.uid(after[name]) == objects.uid(obj) for name, obj in before.items())
    release.correct(before["data-values"]["data"])
    revision = objects.annotations(after["data-values"])["addons.internal/revision"]
    assert after[revision]["data"] == after["data-values"]["data"] == before["data-values"]["data"]
    assert after["overlay"] == before["overlay"]
    values = [{"secretRef": {"name": objects.name(after[revision])}}]
    assert after["addon"]["spec"] == before["addon"]["spec"] | {"values": values}
    config = after["package"]
    assert fleet.condition(config, "Installed")["reason"] == "Installing"
    assert config["status"].get("revision") == revision


def test_an_upgrade_writes_nothing_and_carries_on(restored, start_controller):
    plane = restored()
    api = plane.api
    before, mark = everything(api), plane.mark()

    controller = start_controller(plane, *release.RUN_FLAGS)
    wait_until_all_is_reconciled(controller)

    after = everything(api)
    check_the_install(take_the_install(before), take_the_install(after))
    # A config that is not current gains the condition that says so to kstatus, and nothing else.
    paused = "KappControllerConfig", "fleet", "paused-kapp-controller-package"
    was, now = before.pop(paused), after.pop(paused)
    gained = now["status"]["conditions"].pop()
    assert (gained["type"], gained["reason"]) == ("Reconciling", "Paused")
    assert (now["spec"], now["status"]) == (was["spec"], was["status"])
    assert after == before
    # The check of its own rights is a creation, but stores nothing.
    others = [write for write in mark.writes() if not write.name.startswith(("carvel-", paused[2]))]
    assert {write.resource for write in others} <= {"selfsubjectaccessreviews", "events", "addoncontrollers"}
    assert {event["involvedObject"]["name"] for event in api.list("v1", "Event", "fleet")} <= {
        "carvel-kapp-controller-package"
    }

    # The old objects are still looked after: a CA goes down the tree and through the profiles.
    ca, layered = pki.ca_pem("rotated"), fleet.cluster("layered", "org-dev")
    api.patch(fleet.secret("corp-ca", "org"), {"data": {"ca.crt": fleet.b64(ca)}})
    eventually(lambda: fleet.values(api, layered)["kappController"]["config"]["caCerts"] == ca)
    assert mark.writes(resource="secrets", name="corp-ca")
    api.patch(trees.namespace("org"), {"metadata": {"annotations": {"contact": None}}})
    eventually(lambda: "contact" not in objects.annotations(api.get(trees.namespace("org-dev"))))
    deleting = fleet.cluster("deleting")
    api.delete(fleet.config_for(deleting))
    eventually(lambda: not api.find(fleet.config_for(deleting)) and not api.find(fleet.secret_of(deleting)))


def test_run_names_the_rights_that_the_release_lacked_and_kinds_may_come_later(
    new_plane, start_controller, install_webhooks
):
    plane = new_plane(garbage_collector=False)
    api, namespace = plane.api, plane.new_namespace()
    go_back_to_the_release(plane)
    account = plane.kubeconfig_for(plane.service_account_token(manifests.NAMESPACE, "addons"))
    done = cli.addons("run", "--kubeconfig", account, release.INSTALL_FLAG)
    assert done.returncode == 1
    assert "patch on events" in done.stderr
    assert "list, watch on apps.kappctrl.k14s.io" in done.stderr
    assert "get, patch, list, watch on addonrollouts.addons.internal" in done.stderr

    for obj in manifests.build():
        if obj["apiVersion"].startswith(trees.RBAC):
            api.apply(obj)
    user = f"system:serviceaccount:{manifests.NAMESPACE}:addons"
    eventually(lambda: plane.allows("patch", "events", user=user))
    controller = start_controller(plane, webhooks=True)
    install_webhooks(plane, controller, "webhook")
    cluster, _ = fleet.settled_pair(api, namespace)

    plane.install_crds(paths.CRDS)
    with pytest.raises(ApiError, match="unknown variable"):
        api.create(templated.profile("bad", {"a": templated.cel("clutser")}))
    api.create(templated.profile("p", {"a": 1}))
    eventually(lambda: templated.values(api, cluster) == {"a": 1})
    assert "Traceback" not in controller.output()


def command(plane, name, *arguments, exits):
    done = cli.addons(name, "-A", "--kubeconfig", plane.kubeconfig, release.INSTALL_FLAG, *arguments)
    assert done.returncode == exits, done.stdout + done.stderr
    return done


def make_trouble(api):
    """Returns objects that go wrong, each with the condition's type and the reason that it should get."""

    def config(name, spec=None, **cluster_options):
        return fleet.create_pair(api, "fleet", name, spec, **cluster_options)[1]

    install = {"format": "Carvel", "install": {"package": "other.example.com", "version": "1.0.0"}}
    api.create(fleet.secret_of(fleet.cluster("frozen"), {"values.yaml": "old"}) | {"immutable": True})
    spare = fleet.config("spare", labels={fleet.CLUSTER_LABEL: "plain"})
    return [
        (api.create(fleet.config("alone")), "Ready", "NoCluster"),
        (api.create(spare), "Ready", "Conflict"),
        (config("no-range", cidr=None), "Ready", "InvalidInput"),
        (config("no-ca", fleet.ca_source("absent")), "Ready", "MissingReference"),
        (config("frozen"), "Ready", "WriteFailed"),
        (config("held", annotations={fleet.PAUSED: ""}), "Paused", "Paused"),
        (config("warned", fleet.settings(httpProxy="not a proxy")), "Ready", "Rendered"),
        (config("unlisted", install), "Installed", "NotAllowed"),
        (api.create(fleet.profile("unused", {}, labels={"site": "none"})), "Ready", "Applied"),
        (api.create(trees.sub("fleet", "org")), "Stalled", "Conflict"),
    ]


def test_output_fields_and_exit_statuses(restored, tmp_path):
    plane = restored()
    api, run = plane.api, functools.partial(command, plane)
    run("diff", exits=1)  # the corrected values of the one install
    api.delete(fleet.config_for(fleet.cluster("carvel")))
    run("diff", exits=0)
    run("status", "--wait", exits=0)
    run("diff", tmp_path / "absent.yaml", exits=2)
    run("explain", "absent", exits=2)
    proposed = tmp_path / "proposed.yaml"
    proposed.write_text(yaml.safe_dump(fleet.config_for(fleet.cluster("plain"), fleet.deployment(apiPort=1))))
    run("diff", proposed, exits=1)

    make_trouble(api)
    api.create(fleet.cluster("bare"))
    api.delete(fleet.create_pair(api, "fleet", "going", finalizers=["example.com/hold"])[0])
    edited = {
        "data": {"values.yaml": fleet.b64("namespace: edited\n")},
        "metadata": {"ownerReferences": None},
    }
    api.patch(fleet.secret_of(fleet.cluster("layered", "org-dev")), edited)
    api.patch(fleet.secret_of(fleet.cluster("plain")), {"metadata": edited["metadata"]})

    run("status", "--wait", "--timeout=1ms", exits=1)
    rows = json.loads(run("status", "-o", "json", exits=0).stdout)["items"]
    release.assert_kept("reasons", "commands.md", [row["reason"] for row in rows])
    assert {"values", "metadata", "none"} <= {row["drift"] for row in rows}
    release.assert_output_kept("status", functools.partial(run, "status", exits=0))
    release.assert_output_kept("diff", functools.partial(run, "diff", exits=1))
    # The changelog has the upgrade step: one Cluster is under `items` too.
    [explained] = json.loads(run("explain", "layered", "-o", "json", exits=0).stdout)["items"]
    release.assert_kept("output", "explain NAME", release.fields(explained))
    release.assert_output_kept("explain -l", functools.partial(run, "explain", "-l", "!absent", exits=0))


def test_reasons_metrics_and_the_exit_on_a_signal(restored, start_controller):
    plane = restored()
    api = plane.api
    troubles = make_trouble(api)
    election = ("--leader-elect", "--leader-elect-namespace", manifests.NAMESPACE)
    controller = start_controller(plane, *release.RUN_FLAGS, *election)

    for obj, type_, reason in troubles:
        eventually(lambda o=obj, t=type_, r=reason: fleet.condition(api.get(o), t)["reason"] == r)
    api.delete(fleet.secret_of(fleet.cluster("plain")))
    eventually(lambda: fleet.events(api, fleet.config_for(fleet.cluster("plain")), "Repaired"))

    samples = controller.samples()
    # The label `addon` is new, and has its upgrade step.
    names = [" ".join([one.name, *sorted(one.labels.keys() - {"addon"})]) for one in samples]
    release.assert_kept("metrics", "names", names)
    for label in ("reason", "result"):
        release.assert_kept("metrics", label, [one.labels[label] for one in samples if label in one.labels])
    assert controller.probe("/healthz") == 200
    assert controller.stop() == 0


@pytest.mark.flavours("ours")
def test_the_example_addon(plane, api, namespace, tmp_path):
    (tmp_path / "example.py").write_text((release.FOLDER / "example.py").read_text() + REGISTRATION)
    ranges = ref("v1", "ConfigMap", "one-ranges", namespace)
    api.create(fleet.cluster("none", namespace, cidr=None))
    cluster = api.create(fleet.cluster("one", namespace))
    flags = ["--kubeconfig", plane.kubeconfig, "--health-addr=0", "--metrics-bind-addr=0"]
    with processes.Child([sys.executable, tmp_path / "example.py", *flags], tmp_path / "log") as child:
        child.wait_until(lambda: api.find(ranges))
        api.patch(ranges, {"data": {"services": "edited"}})
        eventually(lambda: fleet.events(api, cluster, "Repaired"))
    assert api.get(ranges)["data"] == {"services": "100.64.0.0/13"}


def test_a_rollout_that_is_there_first_stages_what_an_upgrade_corrects(restored, start_controller):
    plane = restored()
    rollout = plane.api.create(staging.rollout("first", paused=True, waves=[staging.REST]))
    before = take_the_install(everything(plane.api))

    start_controller(plane, *release.RUN_FLAGS)
    fleet.wait_for_reason(plane.api, before["package"], "Held")
    eventually(lambda: fleet.condition(plane.api.get(rollout))["reason"] == "Paused")
    after = take_the_install(everything(plane.api))
    named = after["addon"]["spec"]["values"][0]["secretRef"]["name"].rpartition("-")[2]
    assert after[named]["data"] == after["data-values"]["data"] == before["data-values"]["data"]

    plane.api.patch(rollout, {"spec": {"paused": False}})
    eventually(lambda: "updateStrategy" in fleet.text_in(plane.api.get(before["data-values"])))
