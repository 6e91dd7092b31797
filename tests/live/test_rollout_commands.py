"""`addons rollout`, and what `status`, `explain` and `diff` say of governed clusters."""

import contextlib
import datetime
import json
import signal
import subprocess

import pytest

from addons.core import objects
from addons.sandbox import pki
from addons.sandbox.api import ApiError, ref
from tests.support import cli, fleet, offline, paths, staging, trees
from tests.support.controller import Controller
from tests.support.plane import Plane
from tests.support.staging import AVAILABLE, CANARY, REST, Stage
from tests.support.waiting import eventually

EVERYONE = ("canary", "a", "b")


@pytest.fixture(scope="module")
def running():
    with Plane(garbage_collector=False) as plane:
        plane.install_crds(*paths.CARVEL_CRDS)
        with plane.components("install"), Controller(plane, "--install-packages=kc") as controller:
            yield plane, controller.wait_ready()


@pytest.fixture
def plane(running):
    return running[0]


@pytest.fixture
def stage(api, namespace):
    return Stage(api, namespace, fleet.settings(httpProxy="http://first:3128"))


@pytest.fixture
def addons(plane):
    return lambda *args: offline.addons(*args, "--kubeconfig", plane.kubeconfig)


@pytest.fixture
def user(plane, namespace):
    """`user(kind, **rule)` runs commands with the rights of a Role in this namespace, or a ClusterRole."""

    def make(kind, **rule):
        api, name = plane.api, f"{namespace}-{kind.lower()}"
        place = [namespace] if kind == "Role" else []
        api.create(ref("v1", "ServiceAccount", name, namespace))
        api.create(ref(f"{trees.RBAC}/v1", kind, name, *place) | {"rules": [{"apiGroups": ["*"], **rule}]})
        role = {"apiGroup": trees.RBAC, "kind": kind, "name": name}
        subjects = [{"kind": "ServiceAccount", "name": name, "namespace": namespace}]
        api.create(
            ref(f"{trees.RBAC}/v1", f"{kind}Binding", name, *place) | {"roleRef": role, "subjects": subjects}
        )
        account = f"system:serviceaccount:{namespace}:{name}"
        eventually(lambda: plane.allows("get", rule["resources"][0], user=account, namespace=namespace))
        kubeconfig = plane.kubeconfig_for(plane.service_account_token(namespace, name), namespace=namespace)
        return lambda *args: offline.addons(*args, "--kubeconfig", kubeconfig)

    return make


@pytest.fixture
def rollout(addons, namespace):
    return lambda verb, *args: addons("rollout", verb, namespace, *args)


@pytest.fixture
def controller_down(running):
    @contextlib.contextmanager
    def down():
        running[1].send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            running[1].send_signal(signal.SIGCONT)

    return down


def said(done, code=0):
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout if code < 2 else done.stderr


def states(done):
    waves = json.loads(done.stdout)["waves"]
    return {each["name"]: {state: n for state, n in each["states"].items() if n} for each in waves}


def test_a_window_a_pin_and_one_addons_approval(api, stage, addons):
    for each in api.list(*staging.ROLLOUT):
        api.delete(each)
    eventually(lambda: not api.list(*staging.ROLLOUT))
    assert "there is no AddonRollout" in said(addons("rollout", "status"), 2)
    hour = (datetime.datetime.now(datetime.UTC).hour + 12) % 24
    rest = staging.APPROVED | {"window": {"cron": f"0 {hour} * * *", "duration": "1h"}}
    stage.govern(waves=[CANARY, rest])
    stage.annotate(fleet.generated_for(stage.rest[1]), "addons.internal/rollout", "skip")
    stage.set_proxy("second")
    stage.becomes("AwaitingApproval")
    approved = said(addons("rollout", "approve", stage.namespace, "--addon=kapp-controller"))
    assert "releases kapp-controller to 1 cluster of wave rest, once its window opens at" in approved
    stage.becomes("WaitingForWindow", f"T{hour:02}:00:00Z")
    text = said(addons("rollout", "status", "--addon=kapp-controller"))
    assert ": WaitingForWindow\n" in text and "1 pending, 1 left out; window opens " in text
    assert stage.having("second") == ["canary"]

    rest["window"]["cron"] = "* * * * *"
    api.patch(stage.rollout, {"spec": {"waves": [CANARY, rest]}})
    stage.becomes("ClustersHeld", "/b (its config is skipped)")
    assert stage.having("second") == ["canary", "a"]
    api.create(staging.rollout("another", labels={"no": "cluster"}))
    assert "name one of the AddonRollouts: another, " in said(addons("rollout", "status"), 2)


def test_the_category_lists_our_kinds(api):
    found = api.list("apiextensions.k8s.io/v1", "CustomResourceDefinition")
    names = (each["status"]["acceptedNames"] for each in found)
    assert {each["kind"] for each in names if "addons" in each.get("categories", ())} == {
        *(addon + kind for addon in ("Addon", "KappController") for kind in ("Config", "Profile")),
        "AddonController",
        "AddonRollout",
    }


def test_a_change_is_followed_approved_and_undone(stage, rollout, user, controller_down):
    stage.govern(waves=[CANARY, REST | {"approval": True}], checks=[AVAILABLE])
    assert "it has had no run" in said(rollout("undo"), 2)
    with controller_down():
        stage.set_proxy("second")
        unnoticed = rollout("status", "--wait", "--timeout=2s", "-ojson")
        assert json.loads(said(unnoticed, 1))["reason"] == "Progressing"
        assert states(unnoticed) == {"canary": {"pending": 1}, "rest": {"pending": 2}}
        assert stage.ready["reason"] == "Complete"

    stage.reaches("second", "canary")
    text = said(rollout("status"))
    assert (
        "  canary  [>>>>>>>>>>>>>>>>>>>>]  1 updating\n  rest    [....................]  2 pending\n" in text
    )
    assert "/canary (a check does not hold: the Cluster's condition Available is absent)" in text
    assert "no wave is waiting for approval" in said(rollout("approve"), 2)

    for cluster in stage.clusters:
        stage.set_available(cluster, True)
    stage.becomes("AwaitingApproval")
    approver = user("ClusterRole", resources=["addonrollouts"], verbs=["get", "patch"])
    with controller_down():
        assert "wave rest approved" in said(approver("rollout", "approve", stage.namespace))
        assert "already approved" in said(rollout("approve"), 2)
    assert "forbidden" in said(approver("rollout", "status", stage.namespace), 2)
    assert ": Complete\n" in said(rollout("status", "--wait", "--timeout=30s"))
    assert stage.having("second") == list(EVERYONE)
    (run,) = json.loads(said(rollout("history", "-ojson")))["items"]
    assert run["outcome"] == "Proven"
    assert [each["fields"] for each in run["changes"]] == [["kappController.config.httpProxy"]] * 3

    assert "the last run" in said(rollout("undo"))
    assert ": RolledBack\n" in said(rollout("status", "--wait", "--timeout=30s"), 1)
    assert stage.having("first") == list(EVERYONE)
    assert "already being rolled back" in said(rollout("undo"), 2)
    assert "RolledBack\n  proven, then rolled back: " in said(rollout("history"))
    stage.set_proxy("first")
    said(rollout("status", "--wait", "--timeout=30s"))
    assert "no cluster still has a change from its last run" in said(rollout("undo"), 2)


def with_proxy(stage, host):
    return fleet.profile(
        stage.namespace, fleet.settings(httpProxy=f"http://{host}:3128"), labels=stage.labels
    )


def waves(done):
    found = json.loads(said(done, 1))["waves"]
    return [(each["wave"], each["first"], len(each["clusters"]), " | ".join(each["notes"])) for each in found]


def test_a_halt_is_shown_and_resumed(stage, rollout, addons, manifest, controller_down):
    stage.govern(checks=[AVAILABLE], timeout="1s", onFailure="Rollback")
    assert "nothing to resume" in said(rollout("resume"), 2)
    stage.set_proxy("typo")
    ended = rollout("status", "--wait", "--timeout=30s", "-ojson")
    assert json.loads(said(ended, 1))["reason"] == "RolledBack"
    assert states(ended) == {"canary": {"failed": 1}, "rest": {"rejected": 2}}
    assert stage.having("first") == list(EVERYONE)
    rows = json.loads(said(addons("status", "-n", stage.namespace, "-ojson")))["items"]
    assert [(row["cluster"], row["reason"]) for row in rows] == [
        ("canary", "RolledBack"),
        ("a", "Held"),
        ("b", "Held"),
    ]
    assert "Available" in rows[0]["failure"]["cause"]
    summed = said(addons("status", "-n", stage.namespace, "--by=addon"))
    assert summed.startswith(f"kapp-controller has failed on {stage.namespace}/canary\n")
    assert said(addons("explain", f"{stage.namespace}/canary")).splitlines()[1].startswith("Failed at ")
    assert "+ http://typo:3128" in said(addons("explain", f"{stage.namespace}/a"))
    assert "  failed, then rolled back: " in said(rollout("history"))

    for _, first, _, notes in waves(addons("diff", "-n", stage.namespace, "-ojson")):
        assert not first and "stays halted" in notes and "rejected at a halt" in notes
    canary, rest = waves(addons("diff", manifest(with_proxy(stage, "fixed")), "-ojson"))
    assert canary[:3] == ("canary", True, 1) and "ends the rollout's halt" in canary[3]
    assert rest[:3] == ("rest", False, 2) and "rejected" not in rest[3]

    for cluster in stage.clusters:
        stage.set_available(cluster, True)
    with controller_down():
        assert "rejected revisions get another try" in said(rollout("resume"))
        assert stage.ready["reason"] == "RolledBack"
        assert ": Progressing\n" in said(rollout("status"))
    said(rollout("status", "--wait", "--timeout=30s"))
    assert stage.having("typo") == list(EVERYONE)


def test_a_held_cluster_is_neither_ready_nor_drifted_nor_safe(stage, rollout, addons, user, manifest):
    name, here = stage.namespace, ("-n", stage.namespace)
    assert "held" not in json.loads(said(addons("explain", "a", *here, "-ojson")))["items"][0]
    stage.govern()
    assert said(rollout("pause")) == f"AddonRollout {name}: paused\n"
    assert "already paused" in said(rollout("pause"), 2)
    team = user("Role", resources=["secrets", "*"], verbs=["get", "list"])
    said(team("status", "--wait", "--timeout=20s"))
    stage.set_proxy("second")
    for cluster in stage.clusters:
        stage.wait_for(cluster, "Held")

    for run in (addons, team):
        rows = json.loads(said(run("status", *here, "--wait", "--timeout=1s", "-ojson"), 1))["items"]
        assert [(row["ready"], row["reason"], row["drift"]) for row in rows] == [(False, "Held", "none")] * 3
        assert f"held by AddonRollout {name}" in rows[0]["message"] and "grant" not in rows[0]["message"]
        assert "values would change on 3" in said(run("diff", *here), 1)
    text = said(addons("explain", "a", *here))
    assert f"AddonRollout {name}, wave rest\n  The rollout is Paused: " in text
    held = json.loads(said(team("explain", "a", "-ojson")))["items"][0]["held"]
    assert (held["rollout"], held["wave"], held["reason"]) == (name, None, None)
    assert all("paused" in notes for *_, notes in waves(addons("diff", *here, "-ojson")))

    # This file changes no input, and yet it lets the change through.
    unpaused = manifest(staging.rollout(name, labels=stage.labels, waves=[REST | {"name": "all"}]))
    ((wave, first, count, notes),) = waves(addons("diff", unpaused, "-ojson"))
    assert (wave, first, count) == ("all", True, 3) and "paused" not in notes
    said(rollout("resume"))
    said(rollout("status", "--wait", "--timeout=30s"))
    assert stage.having("second") == list(EVERYONE)


def test_a_diff_goes_by_the_rollout_that_it_creates(stage, addons, manifest, plane):
    change = with_proxy(stage, "second")
    assert "waves" not in json.loads(said(addons("diff", manifest(change), "-ojson"), 1))
    new = staging.rollout(stage.namespace, labels=stage.labels, waves=[CANARY, REST | {"approval": True}])
    assert "no values would change" in said(addons("diff", manifest(new)))
    joining = fleet.cluster("joining", stage.namespace, labels=stage.labels)
    text = said(addons("diff", manifest(new, change, joining)), 1)
    of = f"of AddonRollout {stage.namespace}"
    assert [line.split(":")[0] for line in text.splitlines() if line.startswith(("  At once", "  Wave"))] == [
        "  At once, with no wave",
        f"  Wave canary {of}, which goes first",
        f"  Wave rest {of}",
    ]
    assert text.count("  note: needs approval\n") == 1 and "the rollout is new" in text
    assert text.partition("Metadata")[0].count("+ http://second:3128") == 2

    said(offline.addons("render", manifest(new, change, joining)))
    exists = {"matchExpressions": [{"key": "ring", "operator": "In"}]}
    for spec, cause in (
        ({"settle": "soon"}, "spec.settle: must be a duration"),
        ({"checks": [{}]}, "needs exactly one of cluster and workload"),
        ({"checks": [{"workload": {"apiVersion": "v1", "kind": "Node"}}]}, "needs a condition such as Ready"),
        ({"waves": [{"name": "x", "clusterSelector": exists}]}, "In and NotIn need values"),
    ):
        bad = staging.rollout("bad", **spec)
        assert cause in said(addons("diff", manifest(bad)), 2)
        done = offline.addons("render", manifest(bad))
        assert done.returncode == 1 and cause in done.stderr
        with pytest.raises(ApiError, match="is invalid"):
            plane.api.create(bad)


def test_a_copy_on_its_way_is_not_complete(api, new_namespace, addons):
    """The controller runs without tenancy, so the copy stays behind until the test brings it."""
    old, new = pki.ca_pem("Old Root"), pki.ca_pem("New Root")
    root = new_namespace(labels={trees.TYPE: "root"})
    child = new_namespace(labels={trees.PARENT: root})
    api.apply(trees.source("corp-ca", root, data={"ca.crt": old}))
    api.apply(trees.copy("corp-ca", child, root, data={"ca.crt": old}))
    stage = Stage(api, child, fleet.ca_source()).govern()
    assert ": Complete\n" in said(addons("rollout", "status", child))

    api.apply(trees.source("corp-ca", root, data={"ca.crt": new}))
    text = said(addons("rollout", "status", child))
    assert ": Progressing\n" in text and f"Tenancy has yet to update Secret {child}/corp-ca." in text
    api.apply(trees.copy("corp-ca", child, root, data={"ca.crt": new}))
    said(addons("rollout", "status", child, "--wait", "--timeout=30s"))
    assert stage.having(new.splitlines()[1]) == list(EVERYONE)


def test_an_install_is_not_judged_by_the_users_flags(stage, rollout, addons):
    stage.govern()
    stage.edit({"install": {"package": "kc", "version": "1.0.0"}})
    stage.becomes("Progressing", f"waiting for {stage.namespace}/canary (")
    told = json.loads(said(addons("-o=json", "rollout", "status", stage.namespace)))
    assert (told["reason"], told["wave"], told["notes"]) == ("Progressing", "canary", [])

    def overridden():
        return addons("rollout", "status", stage.namespace, "--install-packages=")

    eventually(lambda: f"The controller last said: {told['message']}\n" in said(overridden()))


def test_status_cannot_tell_where_settings_that_are_not_known_decide(api, stage, rollout, controller_down):
    stage.edit(fleet.settings(httpProxy=None, dangerousSkipTLSVerify="registry.corp"))
    stage.reaches("first")
    stage.govern()
    said(rollout("status", "--wait", "--timeout=30s"))
    with controller_down():
        api.delete(ref("addons.internal/v1alpha1", "AddonController", "fleet"))
        unsure = rollout("status", "--wait", "--timeout=2s")
        assert (unsure.returncode, ": CannotTell\n" in unsure.stdout) == (2, True)
        assert "no controller has published its settings" in unsure.stdout
        assert ": Complete\n" in said(rollout("status", "--wait", "--no-honor-skip-tls-verify"))
    said(rollout("status", "--wait", "--timeout=30s"))


def test_only_the_controller_knows_that_it_cannot_check(api, namespace, rollout, plane):
    assert f"there is no AddonRollout {namespace}" in said(rollout("status", "--wait"), 2)
    check = {"workload": {"apiVersion": "v1", "kind": "Node", "condition": "Ready"}}
    made = api.create(staging.rollout(namespace, labels={"fleet": namespace}, checks=[check]))
    done = rollout("status", "--wait", "--timeout=30s")
    assert done.returncode == 2 and "--workload-checks" in done.stdout

    environment = cli.environment({"PATH": cli.search_path(), "KUBECONFIG": plane.kubeconfig})
    for words, offered in ((["rollout", "ap"], "approve"), (["rollout", "undo", ""], objects.name(made))):
        command = ["kubectl_complete-addons", *words]
        assert subprocess.check_output(command, env=environment, text=True) == f"{offered}\n:4\n"
