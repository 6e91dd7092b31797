"""What a GitOps tool makes of each kind, and what a profile's `Ready` stands for."""

import pytest

from addons.api import schema, wire
from addons.controllers import parts
from addons.core import kstatus as ours
from addons.core import objects
from addons.core.conditions import Condition
from addons.core.objects import Key, Kind, with_metadata
from addons.core.plan import Again, Postponed
from addons.core.reader import Backlog
from addons.preview import simulator
from addons.rollout import status as rollout_status
from addons.sandbox.api import ref
from addons.tenancy.subnamespaces import SubNamespaceController
from tests.support import carvel, fleet, kstatus, offline, templated, trees
from tests.support.kstatus import CURRENT, FAILED, IN_PROGRESS
from tests.support.offline import KAPP, TEMPLATED
from tests.support.templated import cel

ONE, TWO = (offline.stored(fleet.cluster(name)) for name in ("one", "two"))
PAUSED = with_metadata(TWO, annotations={fleet.PAUSED: ""})
GOING = "2030-01-01T00:00:00Z"
PLAIN, KAPP_PLAIN = templated.profile("p", {"n": 1}), fleet.profile("p", {})
INSTALL, APP = (ref(*kind, "one-app-addon", "fleet") for kind in (carvel.INSTALL, carvel.APP))


def defaulted(obj):
    """As the API server would give it back."""
    kind = Kind(objects.group_of(obj), obj["kind"])
    return with_metadata(schema.with_defaults(obj, schema.of(kind)), generation=1)


def controllers(profile, **options):
    return parts.controllers(TEMPLATED if profile["kind"] == "AddonProfile" else KAPP, **options)


def settle(world, profile, **options):
    """The profile, after its controllers have run."""
    simulator.settle(world, controllers(profile, **options))
    return offline.now_in(world, profile)


def said(obj):
    return kstatus.of(obj), fleet.condition(obj)["reason"]


# An AddonController is the controller's own record, which nobody applies or waits for.
APPLIED = sorted(set(schema.crd_folder().glob("*.yaml")) - {schema.crd_folder() / "addoncontrollers.yaml"})


@pytest.mark.parametrize("path", APPLIED, ids=lambda path: path.stem)
@pytest.mark.parametrize("stored", [{}, {"status": {}}])
def test_no_kind_is_current_before_a_controller_has_seen_it(path, stored):
    obj = defaulted(ref("a/v1", path.stem.removesuffix("s"), "new") | stored)
    assert (kstatus.of(obj), ours.is_reported(obj)) == (IN_PROGRESS, False)


STALLING = {"Conflict", "InvalidInput", "ProfilesChanged", "InstallFailed", "NotAllowed", "ManagedByTanzu"}
STALLING |= {"Forbidden"}


@pytest.mark.parametrize("reason", [*wire.Reason, *wire.InstallReason])
def test_each_reason_of_a_config(reason):
    well = reason in ("Rendered", "InstallSucceeded", "Uninstalled")
    wanted = [Condition("Ready", True, "Rendered", ""), Condition("Installed", well, reason, "why")]
    config = defaulted(fleet.config_for(ONE))
    status = wire.VERDICTS.status(config, offline.NOW, wanted) | {"observedGeneration": 1}
    expected = CURRENT if well else FAILED if reason in STALLING else IN_PROGRESS
    assert kstatus.of(config | {"status": status}) == expected


def test_a_fix_that_waits_for_its_wave_is_not_failed_by_the_revision_before_it():
    wanted = [Condition("Ready", False, "Held", ""), Condition("Installed", False, "InstallFailed", "")]
    assert wire.VERDICTS.summary(wanted)[:3] == ("Reconciling", True, "Held")


def test_each_reason_of_a_rollout_replaces_the_one_before():
    rollout, found = ref("addons.internal/v1alpha1", "AddonRollout", "r"), {}
    for reason in wire.RolloutReason:
        ready = Condition("Ready", reason == "Complete", reason, "")
        rollout |= {"status": rollout_status.report(rollout, offline.world(), ready, []).status}
        found.setdefault(kstatus.of(rollout), set()).add(reason)
    assert found[CURRENT] == {"Complete"}
    assert found[FAILED] == {"Unsupported", "Halted", "RolledBack", "NoCanary"}


@pytest.mark.parametrize(
    ("others", "expected"),
    [
        ([], CURRENT),
        ([trees.namespace("a")], FAILED),
        ([trees.namespace("a", {trees.PARENT: "root"})], CURRENT),
        ([with_metadata(trees.namespace("a", {trees.PARENT: "root"}), deletionTimestamp=GOING)], IN_PROGRESS),
        ([with_metadata(trees.namespace("root"), deletionTimestamp=GOING)], IN_PROGRESS),
    ],
)
def test_a_sub_namespace(others, expected):
    sub = defaulted(trees.sub("a", "root"))
    world = offline.world(sub, *others)
    offline.reconcile(world, SubNamespaceController(), sub)
    after = offline.now_in(world, sub)
    assert (kstatus.of(after), objects.finalizers(after)) == (expected, [trees.FINALIZER])


def test_a_sub_namespace_whose_namespace_is_refused_is_not_current():
    sub, controller = (
        defaulted(trees.sub("a", "root", finalizers=[trees.FINALIZER])),
        SubNamespaceController(),
    )
    world = offline.world(sub)
    plan = world.step(controller, objects.key(sub)).plan
    status = controller.failed(sub, world, plan, plan.writes[0], "quota").status | {"observedGeneration": 1}
    assert kstatus.of(sub | {"status": status}) == IN_PROGRESS


BROKEN = templated.profile("p", {"n": cel("cluster.metadata.labels.absent")})
NO_CA = fleet.profile("p", fleet.ca_source())
NO_CIDR = fleet.cluster("two", cidr=None)
NOT_ALLOWED = templated.profile("p", {}, install={"package": "other", "version": "1.0.0"})
PROFILES = {
    # The profile and the fleet; then the verdict, the reason, and a part of the message.
    "well": (PLAIN, [ONE, TWO], CURRENT, "Applied", "valid config"),
    "well, for kapp-controller": (KAPP_PLAIN, [ONE, TWO], CURRENT, "Applied", "valid config"),
    "no Cluster": (PLAIN, [], CURRENT, "Applied", "no Cluster"),
    "fails everywhere": (BROKEN, [ONE, TWO], FAILED, "InvalidInput", "2 of 2 Clusters. Cluster fleet/one"),
    "does not compile": (templated.profile("p", {"n": cel("(")}), [], FAILED, "InvalidInput", "values.n"),
    "one fails": (KAPP_PLAIN, [ONE, NO_CIDR], FAILED, "InvalidInput", "1 of 2 Clusters. Cluster fleet/two"),
    "a failure comes before a wait": (
        BROKEN,
        [with_metadata(ONE, annotations={fleet.PAUSED: ""}), TWO],
        FAILED,
        "InvalidInput",
        "2 of 2 Clusters. Cluster fleet/two",
    ),
    "a missing Secret": (NO_CA, [ONE], IN_PROGRESS, "MissingReference", "corp-ca"),
    "paused": (PLAIN, [ONE, PAUSED], IN_PROGRESS, "Paused", "1 of 2"),
    "being deleted": (PLAIN, [ONE, with_metadata(TWO, deletionTimestamp=GOING)], CURRENT, "Applied", ""),
    "installing": (fleet.profile("p", carvel.spec()), [ONE], IN_PROGRESS, "Installing", "1 of 1"),
    "may not install": (NOT_ALLOWED, [ONE], FAILED, "NotAllowed", "--install-packages"),
    "own config": (KAPP_PLAIN, [ONE, fleet.config_for(ONE)], CURRENT, "Applied", ""),
    "own config fails": (KAPP_PLAIN, [NO_CIDR, fleet.config_for(TWO)], FAILED, "InvalidInput", "1 of 1"),
    "its config's name is taken": (
        KAPP_PLAIN,
        [ONE, fleet.config("one-kapp-controller-profile")],
        FAILED,
        "Conflict",
        "is needed for",
    ),
}


@pytest.mark.parametrize(("profile", "others", "verdict", "reason", "text"), PROFILES.values(), ids=PROFILES)
def test_a_profile(profile, others, verdict, reason, text):
    after = settle(offline.world(defaulted(profile), *others), profile)
    ready = fleet.condition(after)
    assert (*said(after), ready["status"]) == (verdict, reason, str(verdict == CURRENT))
    assert text in ready["message"]


def test_beside_tanzu_a_failure_shows_though_the_config_keeps_only_its_secret_ref():
    world = offline.world(KAPP_PLAIN, TWO, offline.TANZU_CRD)
    assert said(settle(world, KAPP_PLAIN)) == (CURRENT, "Applied")
    world.put(offline.stored(NO_CIDR))
    assert said(settle(world, KAPP_PLAIN)) == (FAILED, "InvalidInput")
    assert offline.now_in(world, fleet.generated_for(TWO))["status"].keys() == {"secretRef"}
    world.put(TWO)
    assert said(settle(world, KAPP_PLAIN)) == (CURRENT, "Applied")


def with_backlog(profile, name, backlog):
    world = offline.world(profile, ONE, TWO)
    settle(world, profile)
    world.backlog = lambda controller: backlog if controller == name else Backlog()
    return world.step(controllers(profile)[-1], objects.key(profile)).plan


@pytest.mark.parametrize("profile", [PLAIN, KAPP_PLAIN])
def test_nothing_is_said_while_an_edit_is_being_worked_on(profile):
    name = profile["kind"].lower().removesuffix("profile") + "config"
    plan = with_backlog(profile, name, Backlog(busy=["addon/app", "addon/kapp-controller"]))
    assert (plan.status, type(plan.outcome)) == (None, Postponed)


@pytest.mark.parametrize(("flow", "waits"), [("addon/app", True), ("addon/costly", False)])
def test_a_profile_waits_only_for_the_work_on_its_own_addon(flow, waits):
    plan = with_backlog(PLAIN, "addonconfig", Backlog(busy=[flow]))
    assert (plan.status is None) == waits


def test_ready_is_withdrawn_without_waiting_for_the_rest_of_the_work():
    zoned = templated.profile("p", {"zone": cel("cluster.metadata.labels.zone")})
    world = offline.world(zoned, with_metadata(ONE, labels={"zone": "a"}))
    assert said(settle(world, zoned)) == (CURRENT, "Applied")
    world.backlog = lambda controller: Backlog(busy=["addon/app"])
    world.put(ONE)
    assert said(settle(world, zoned)) == (FAILED, "InvalidInput")


def test_an_old_ready_on_a_config_that_could_not_be_reconciled_does_not_count():
    plan = with_backlog(PLAIN, "addonconfig", Backlog(failing=[Key("fleet", "two/app")]))
    ready = fleet.condition({"status": plan.status})
    assert (ready["reason"], plan.status["readyClusters"], type(plan.outcome)) == ("PlanFailed", 1, Again)
    assert "1 of 2 Clusters. Cluster fleet/two" in ready["message"]


def test_a_shard_withdraws_what_it_cannot_know():
    world = offline.world(PLAIN, ONE)
    settle(world, PLAIN)
    after = settle(world, PLAIN, sharded=True)
    assert said(after) == (FAILED, "Unsupported")
    assert after["status"].keys() == {"conditions", "observedGeneration"}


def result(type_, **fields):
    return {"observedGeneration": 1, "conditions": [{"type": type_, "status": "True"}], **fields}


KBLD, CUE = [{"kbld": {}}], [{"cue": {"valuesFrom": [{"secretRef": {"name": "its-own"}}]}}, {"sops": {}}]
EARLIER = [{"cue": {"valuesFrom": [{"secretRef": {"name": "one-app-0123456789"}}]}}]
PACKAGE, MANUAL = "packaging.carvel.dev/package-ref-name", "ext.packaging.carvel.dev/manually-controlled"
DONE, RESOLVED = result(carvel.SUCCEEDED), result(carvel.SUCCEEDED, version="1.0.0")
PACKAGES = {
    # The values, the version, the App's steps, annotations and status, and the PackageInstall's status.
    "values are dropped": ({"n": 1}, "1.0.0", KBLD, {}, DONE, DONE, "InstallFailed"),
    "also by cue and sops": ({"n": 1}, "1.0.0", CUE, {}, DONE, DONE, "InstallFailed"),
    "also with no step": ({"n": 1}, "1.0.0", [], {}, DONE, DONE, "InstallFailed"),
    "a cue that takes them": ({"n": 1}, "1.0.0", EARLIER, {}, DONE, DONE, "Installing"),
    "the next version may take them": ({"n": 1}, "2.0.0", KBLD, {}, DONE, RESOLVED, "Installing"),
    "no values": ({}, "1.0.0", KBLD, {}, DONE, DONE, "InstallSucceeded"),
    "no values, at work": ({}, "1.0.0", KBLD, {}, result(carvel.RECONCILING), DONE, "Installing"),
    "no values, failed": ({}, "1.0.0", KBLD, {}, result(carvel.FAILED), DONE, "InstallFailed"),
    "another version": ({}, "2.0.0", KBLD, {}, DONE, RESOLVED, "Installing"),
    "another package": ({}, "1.0.0", KBLD, {PACKAGE: "other"}, DONE, DONE, "Installing"),
    "a range": ({}, ">=1.0.0", KBLD, {}, DONE, RESOLVED, "InstallSucceeded"),
    "a range, not seen": ({}, ">=2.0.0", KBLD, {}, DONE, RESOLVED | {"observedGeneration": 0}, "Installing"),
    "a range, not passed on": ({}, ">=2.0.0", KBLD, {}, DONE, RESOLVED | {"version": "2.0.0"}, "Installing"),
    "a range, unmet": ({}, ">=2.0.0", KBLD, {}, DONE, RESOLVED | result(carvel.FAILED), "InstallFailed"),
    "taken over by hand": ({"n": 1}, "1.0.0", [{"ytt": {}}], {MANUAL: ""}, DONE, DONE, "InstallPaused"),
}


@pytest.mark.parametrize("case", PACKAGES.values(), ids=PACKAGES)
def test_an_app_that_never_names_the_values(case):
    values, version, steps, annotations, of_app, of_install, reason = case
    profile = templated.profile("p", values, install={"package": "kc", "version": version})
    world = offline.world(profile, ONE, carvel.kubeconfig_of(ONE))
    settle(world, profile)
    world.put(with_metadata(offline.now_in(world, INSTALL), generation=1) | {"status": of_install})
    app = with_metadata(APP, generation=1, annotations={carvel.VERSION: "1.0.0", PACKAGE: "kc"} | annotations)
    world.put(app | {"spec": {"template": steps}, "status": of_app})
    assert fleet.condition(settle(world, profile))["reason"] == reason.replace("InstallSucceeded", "Applied")
    assert fleet.condition(offline.now_in(world, templated.config_of(ONE)), "Installed")["reason"] == reason
